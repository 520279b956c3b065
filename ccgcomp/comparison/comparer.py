"""Comparing two texts: from their compositions to a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from weakref import WeakKeyDictionary

from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.records import Comparison, Verdict
from ccgcomp.comparison.report import aligned_spans, differences
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.comparison.weights import Weights
from ccgcomp.composition import Composition
from ccgcomp.errors import CcgcompError, LimitError, unless_error
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.resources import shipped
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.term import Term

MAX_TOKENS = 2000
"""Of each text. Aligning costs the product of the two lengths."""

# A score this near one half is `unsure`, after the surest parse and after the most doubtful.
_MARGINS = 0.05, 0.2
_TEXTS_KEPT, _LONGEST_KEPT = 1000, 600  # the second in characters

Text = str | Derivation | Term | Composition
Compose = Callable[[Sequence[str | Derivation | Term]], Sequence[Composition | CcgcompError]]


def shipped_folder() -> Path:
    return shipped("lexicon") / "comparison"


@cache
def _knowledge() -> tuple[Agreement, Weights]:
    return Agreement.open(shipped_folder()), Weights.open(shipped_folder())


class Comparer:
    """Compares texts. It keeps the analysis of each live composition, and of recent short texts."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._vectors = WordVectors(lexicon)
        self._agreement, self._weights = _knowledge()
        self._of_compositions: WeakKeyDictionary[Composition, Analysis] = WeakKeyDictionary()
        self._of_texts: dict[str, Analysis] = {}

    def compare(self, first: Text, second: Text, compose: Compose) -> Comparison:
        """Compare two texts. `compose` is given those that are new, in one batch."""
        known = [self._known(first), self._known(second)]
        new = [text for text, analysis in zip((first, second), known, strict=True) if not analysis]
        raw = [text for text in new if not isinstance(text, Composition)]
        for text in raw:
            _check_length(len(text.split(None, MAX_TOKENS)) if isinstance(text, str) else 0)
        composed = iter(compose(raw) if raw else ())
        analyses = (
            self._analysed(text, text if isinstance(text, Composition) else next(composed))
            for text in new
        )
        one, other = (analysis or next(analyses) for analysis in known)
        return judged(Evidence(one, other, self._agreement), self._weights)

    def _known(self, text: Text) -> Analysis | None:
        if isinstance(text, Composition):
            return self._of_compositions.get(text)
        return self._of_texts.get(text) if isinstance(text, str) else None

    def _analysed(self, text: Text, outcome: Composition | CcgcompError) -> Analysis:
        composition = unless_error(outcome)
        _check_length(len(composition.term.leaves))
        analysis = Analysis(composition, self._vectors, self._agreement)
        if text is composition:
            self._of_compositions[composition] = analysis
        elif isinstance(text, str) and len(text) <= _LONGEST_KEPT:
            if len(self._of_texts) >= _TEXTS_KEPT:
                self._of_texts.clear()
            self._of_texts[text] = analysis
        return analysis


def judged(evidence: Evidence, model: Weights) -> Comparison:
    """Weigh the evidence of a pair of texts."""
    weights = model.weigh(evidence)
    score = 1.0 if evidence.is_identical else model.score(weights)
    verdict = _verdict(score, evidence.confidence)
    return Comparison(
        verdict,
        score,
        model.similarity(evidence, weights),
        differences(evidence, weights.tolist(), verdict == "same"),
        aligned_spans(evidence),
    )


def _check_length(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise LimitError(f"a text to compare may have at most {MAX_TOKENS:,} tokens")


def _verdict(score: float, confidence: float) -> Verdict:
    narrow, wide = _MARGINS
    if abs(score - 0.5) < wide + (narrow - wide) * confidence:
        return "unsure"
    return "same" if score > 0.5 else "different"
