"""Comparing two texts: from their compositions to a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import cast
from weakref import WeakKeyDictionary

from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.edits import Texts
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.glossary import Glossary
from ccgcomp.comparison.judge import Judge
from ccgcomp.comparison.records import Comparison
from ccgcomp.comparison.report import compared
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.comparison.weights import Weights
from ccgcomp.composition import Composition
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.resources import shipped
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.term import Term

MAX_TOKENS = 2000
"""Of each text. Aligning costs the product of the two lengths."""
_TOO_LONG = f"a text to compare may have at most {MAX_TOKENS:,} tokens"

_TEXTS_KEPT, _LONGEST_KEPT = 1000, 600  # the second in characters

Text = str | Derivation | Term | Composition
Outcome = Analysis | CcgcompError | None
Compose = Callable[[Sequence[str | Derivation | Term]], Sequence[Composition | CcgcompError]]


def shipped_folder() -> Path:
    return shipped("lexicon") / "comparison"


@cache
def _knowledge() -> tuple[Agreement, Weights, Judge]:
    folder = shipped_folder()
    return Agreement.open(folder), Weights.open(folder), Judge.open(folder)


class Comparer:
    """Compares texts. It keeps the analysis of each live composition, and of recent short texts."""

    def __init__(self, lexicon: Lexicon, glossary: Glossary | None = None) -> None:
        self._vectors, self.glossary = WordVectors(lexicon), glossary
        self._agreement, self._weights, self._judge = _knowledge()
        self._of_compositions: WeakKeyDictionary[Composition, Analysis] = WeakKeyDictionary()
        self._of_texts: dict[str, Analysis] = {}

    def compare(
        self, pairs: Sequence[tuple[Text, Text]], compose: Compose
    ) -> list[Comparison | CcgcompError]:
        """Return each pair's comparison or its error. `compose` is given the new texts at once."""
        known = {text: self._known(text) for pair in pairs for text in pair}
        new = [text for text, analysis in known.items() if not analysis]
        raw = [text for text in new if not isinstance(text, Composition)]
        composed = iter(compose(raw) if raw else ())
        for text in new:
            own = text if isinstance(text, Composition) else next(composed)
            known[text] = self._analysed(text, own)
        return [self._compared(known[first], known[second]) for first, second in pairs]

    def _compared(self, first: Outcome, second: Outcome) -> Comparison | CcgcompError:
        for outcome in (first, second):
            if isinstance(outcome, CcgcompError):
                return outcome
        evidence = Evidence(cast("Analysis", first), cast("Analysis", second), self._agreement)
        return compared(Texts(evidence, self.glossary), self._weights, self._judge)

    def _known(self, text: Text) -> Outcome:
        if isinstance(text, Composition):
            return self._of_compositions.get(text)
        if isinstance(text, str) and len(text.split(None, MAX_TOKENS)) > MAX_TOKENS:
            return LimitError(_TOO_LONG)
        return self._of_texts.get(text) if isinstance(text, str) else None

    def _analysed(self, text: Text, composition: Composition | CcgcompError) -> Outcome:
        if isinstance(composition, CcgcompError):
            return composition
        if len(composition.term.leaves) > MAX_TOKENS:
            return LimitError(_TOO_LONG)
        analysis = Analysis(composition, self._vectors, self._agreement, self.glossary)
        if text is composition:
            self._of_compositions[composition] = analysis
        elif isinstance(text, str) and len(text) <= _LONGEST_KEPT:
            if len(self._of_texts) >= _TEXTS_KEPT:
                self._of_texts.clear()
            self._of_texts[text] = analysis
        return analysis
