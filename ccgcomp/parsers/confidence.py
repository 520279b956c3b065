"""The chance that a parse is right: that it misses no argument, and invents none.

Each word adds to a risk, by its kind and by the supertagger's doubt of its category and of its
head. The confidence is exp(-risk), so that of several sentences is the product of theirs.
`python -m evaluations.confidence --fit` fits the weights.
"""

import json
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.parsers.pipeline import DEFAULT_PIPELINE
from ccgcomp.support.resources import shipped
from ccgcomp.syntax.category import CONJ, Category, Functor, S
from ccgcomp.syntax.derivation import Derivation

KINDS = ("verb", "noun", "verb's preposition", "noun's preposition", "conjunction", "mark", "other")
CAUSES = ("word", "category", "head")

_SMALL = f"spacy:{DEFAULT_PIPELINE}"


def confidence(
    derivation: Derivation, parser: str | None, word_scores: NDArray[np.float32] | None
) -> float:
    """Return the chance that a derivation is right: 0 for fragments, and 1 with no parser."""
    if derivation.fallback or parser is None:
        return float(not derivation.fallback)
    weights = _weights()[_weights_name(parser, has_scores=word_scores is not None)]
    return float(np.exp(-(weights * risks(derivation, word_scores)).sum()))


def risks(derivation: Derivation, word_scores: NDArray[np.float32] | None) -> NDArray[np.float64]:
    """Return a row for each of the `KINDS` of word: their number, and their two summed doubts."""
    kinds = [_kind(leaf.category, leaf.is_punctuation) for leaf in derivation.leaves()]
    causes = np.zeros((len(kinds), len(CAUSES)))
    causes[:, 0] = 1
    if word_scores is not None:
        causes[:, 1:] = -np.expm1(np.minimum(word_scores, 0))
    return np.eye(len(KINDS))[:, kinds] @ causes


def _weights_name(parser: str, *, has_scores: bool) -> str:
    """Name the weights that serve a parser: its own, or else those of the parser most like it."""
    if has_scores:
        return "builtin"
    return parser if parser != "builtin" and parser in _weights() else _SMALL


def weights_file() -> Path:
    return shipped("lexicon") / "confidence.json"


@cache
def _weights() -> dict[str, NDArray[np.float64]]:
    fits = json.loads(weights_file().read_text(encoding="utf-8"))
    return {parser: np.array([fit[kind] for kind in KINDS]) for parser, fit in fits.items()}


@lru_cache(maxsize=1 << 12)
def _kind(category: Category, is_mark: bool) -> int:
    if is_mark or category is CONJ:
        kind = "mark" if is_mark else "conjunction"
    elif isinstance(category, Functor) and category.result.is_modifier and not category.is_modifier:
        kind = "verb's preposition" if category.target.bare is S else "noun's preposition"
    else:
        kind = {"VERB": "verb", "NOUN": "noun", "ADJ": "noun"}.get(
            part_of_speech(category), "other"
        )
    return KINDS.index(kind)
