"""Rated pairs of phrases."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.syntax.derivation import Derivation


class Rating(NamedTuple):
    """One row of a benchmark. A phrase is a derivation where its structure is known."""

    first: str | Derivation
    second: str | Derivation
    score: float
    rater: str = ""


@dataclass(frozen=True)
class Pair:
    """Two phrases, and each of their ratings with the name of its rater."""

    first: str | Derivation
    second: str | Derivation
    ratings: list[tuple[str, float]]
    is_inference: bool = False
    """Whether a rating says if the second follows from the first, and not how alike they are."""

    @property
    def mean(self) -> float:
        return fmean(score for _, score in self.ratings)

    @property
    def texts(self) -> tuple[str, str]:
        return text_of(self.first), text_of(self.second)


@dataclass(frozen=True)
class Dataset:
    """Rated pairs, and the name of the metric that they are scored by."""

    name: str
    pairs: list[Pair]
    metric: str = "spearman"
    is_generated: bool = False
    columns: tuple[str, ...] | None = None
    """The columns of a user's file that the texts and scores came from, if there was a choice."""

    @property
    def is_structured(self) -> bool:
        return isinstance(self.pairs[0].first, Derivation)

    def scored_part(self, scores: NDArray[np.float64]) -> tuple["Dataset", NDArray[np.float64]]:
        """Return the dataset and the scores, without the pairs whose score is NaN."""
        together = 3 if self.metric == "triples" else 1
        is_kept = ~np.isnan(scores).reshape(-1, together).any(1).repeat(together)
        kept = [pair for pair, has_score in zip(self.pairs, is_kept, strict=True) if has_score]
        return self if is_kept.all() else replace(self, pairs=kept), scores[is_kept]

    def as_text(self) -> "Dataset":
        """Return the dataset with texts in place of its derivations."""
        pairs = [Pair(*pair.texts, pair.ratings, pair.is_inference) for pair in self.pairs]
        return replace(self, pairs=pairs)


def text_of(phrase: str | Derivation) -> str:
    return phrase if isinstance(phrase, str) else phrase.text


def pooled(ratings: Iterable[Rating]) -> list[Pair]:
    """Merge the ratings that have the same two phrases into one pair."""
    pairs: dict[tuple[str, str], Pair] = {}
    for first, second, score, rater in ratings:
        pair = pairs.setdefault((text_of(first), text_of(second)), Pair(first, second, []))
        pair.ratings.append((rater, score))
    return list(pairs.values())
