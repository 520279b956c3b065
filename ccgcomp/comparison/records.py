"""The values that `Composer.compare` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["same", "different", "unsure"]
Entailment = Literal["both", "forward", "backward", "contradiction", "none"]
Relation = Literal["narrower", "wider", "opposed", "other", "unknown"]
Kind = Literal[
    "roles",
    "participant",
    "negation",
    "modality",
    "quantity",
    "circumstance",
    "opposite",
    "link",
    "added",
    "omitted",
]


@dataclass(frozen=True, slots=True)
class Span:
    """Some words of a text. Offsets count characters of the text as given; `end` is exclusive."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Difference:
    """One way in which two texts differ, and the words that show it in each."""

    kind: Kind
    first: Span | None
    """None where the second text `added` something."""
    second: Span | None
    """None where the second text `omitted` something."""
    relation: Relation = "unknown"
    """Of the second span to the first. `other` is for two of a kind, as Monday and Friday are."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """Whether two texts say the same, and where they do not. Its fields are its JSON keys.

    >>> from ccgcomp import Composer
    >>> comparison = Composer.load().compare("The buyer must pay.", "The buyer may pay.")
    >>> comparison.verdict, comparison.differences[0].kind, comparison.differences[0].second.text
    ('different', 'modality', 'may')
    """

    verdict: Verdict
    score: float
    """How likely the texts are to be paraphrases. One wrong number brings it near 0."""
    similarity: float
    """How alike people would rate the texts, from 0 to 1. One wrong number barely moves it."""
    differences: list[Difference]
    """Every edit that is not shown to be harmless, the weightiest first."""
    alignment: list[tuple[Span, Span]]
    """The words of the first text, in order, each with its counterpart in the second."""
    entailment: Entailment = "none"
    """`forward` if the second text follows from the first, and `backward` if the first does from
    the second. It is `both` exactly when the verdict is `same`, and `none` if nothing is shown."""
