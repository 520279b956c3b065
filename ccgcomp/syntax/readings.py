"""Readings: what a phrase means where that is not what its own words and steps would say."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation, Leaf


@dataclass(frozen=True)
class Recast:
    """A word at another category."""

    leaf: Leaf
    category: Category


@dataclass(frozen=True)
class Call:
    """A word applied to other phrases, to neutral, or to the nth argument of the phrase read."""

    word: Recast
    arguments: tuple[Derivation | int | None, ...]


Reading = Derivation | Recast | Call | None
"""None is the neutral meaning of the phrase's category."""


@dataclass(frozen=True)
class ResolvedEllipsis:
    kind: str
    """One of "verb phrase", "stripping" and "gapping"."""
    site: str
    """The words that stand where something is left out."""
    meaning: str | None
    """What they were taken to say, or None if no antecedent was found."""
    index: int
    """The place of the site's first word."""

    def __str__(self) -> str:
        found = f'is "{self.meaning}"' if self.meaning else "has no antecedent"
        return f'{self.kind} ellipsis: "{self.site}" {found}'


@dataclass
class Resolution:
    """A derivation, with the readings of those of its phrases that need one, by their `id`."""

    derivation: Derivation
    readings: dict[int, Reading] = field(default_factory=dict)
    ellipses: list[ResolvedEllipsis] = field(default_factory=list)
    phrases: list[Derivation] = field(init=False)
    leaves: list[Leaf] = field(init=False)

    def __post_init__(self) -> None:
        self.phrases = self.derivation.postorder()
        self.leaves = [phrase for phrase in self.phrases if isinstance(phrase, Leaf)]
        self._read: list[Derivation] = []

    def read(self, phrase: Derivation, reading: Reading) -> None:
        self.readings[id(phrase)] = reading
        self._read.append(phrase)  # an id is unique only while its object lives

    def start(self, phrase: Derivation) -> int:
        """The place of a phrase's first word."""
        return self._starts[id(phrase)]

    def parent(self, phrase: Derivation) -> Derivation | None:
        return self._parents.get(id(phrase))

    @cached_property
    def _starts(self) -> dict[int, int]:
        starts = {id(leaf): index for index, leaf in enumerate(self.leaves)}
        for phrase in self.phrases:
            if phrase.children:
                starts[id(phrase)] = starts[id(phrase.children[0])]
        return starts

    @cached_property
    def _parents(self) -> dict[int, Derivation]:
        return {id(child): phrase for phrase in self.phrases for child in phrase.children}
