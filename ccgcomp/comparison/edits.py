"""Edits: all in which two aligned texts are not identical, each with how it bears on the meaning.

`replacements` and `lone` find the edits of content words, `marks` those of function words, and
`moves` those of order. Between them they cover every token that differs. `surface` then excuses
those that their tokens alone show to be harmless.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ccgcomp.comparison.agreement import RELATIONS
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Conflict, Features, Place
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.glossary import Glossary
from ccgcomp.comparison.records import Kind, Relation
from ccgcomp.comparison.words import Mark, Word
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.reading.graph import CORE_ROLES
from ccgcomp.reading.symbols import is_code

Extent = tuple[int, int]

_CORE = frozenset(f"role={role}" for role in CORE_ROLES)
_SURE_PARSE = 0.7
_SHORT = 8  # content words
_NEAR = 4  # words, within which an unchanged stretch of text has an unchanged meaning


class Finding(NamedTuple):
    """What the rules and the tables say of an edit."""

    relation: Relation | Literal["equivalent"] = "unknown"
    """Of the second text's side of it to the first's."""
    matters: bool = False
    """Whether it is shown to change the meaning."""
    features: Features | None = None
    """What the judge sees. An edit that has none is never the judge's to call equivalent."""


EQUIVALENT, UNKNOWN = Finding("equivalent"), Finding()
OTHER, OPPOSED = Finding("other", matters=True), Finding("opposed", matters=True)


@dataclass(eq=False, slots=True)
class Edit:
    """One way in which the second text is not the first."""

    source: Literal["word", "lone", "mark", "move"]
    kind: Kind
    extents: list[Extent | None]
    """Its offsets in each text."""
    words: tuple[list[int], list[int]]
    """In each text, the positions of the words that it changes or marks."""
    finding: Finding = UNKNOWN
    marks: tuple[list[Mark], list[Mark]] = field(default_factory=lambda: ([], []))
    """In each text, the function words that are part of it."""
    is_plausible: bool = False
    """Whether the judge takes it to be harmless, but is not sure."""

    @property
    def is_equivalent(self) -> bool:
        return self.finding.relation == "equivalent"


class Texts:
    """Two aligned texts, with what the finders of their edits share."""

    def __init__(self, evidence: Evidence, glossary: Glossary | None = None) -> None:
        self.evidence, self.glossary, self.sides = evidence, glossary, evidence.alignment.sides
        self.excused: set[int] = set()
        """The words of the first text whose polarity a replacement accounts for."""
        self.spent: set[tuple[int, int]] = set()
        """The particles, by side and token, that a replacement accounts for."""
        self._lost: dict[int, list[Conflict]] = defaultdict(list)
        for conflict in evidence.conflicts:
            if conflict.is_structural and not self._is_noise(conflict):
                for code in conflict.words:
                    position = self.sides[1].partners[code // 2] if code % 2 else code // 2
                    self._lost[position].append(conflict)

    def lost(self, *positions: int) -> list[Conflict]:
        """Return the conflicts of roles in which some words of the first text have a part."""
        return list({id(c): c for p in positions for c in self._lost.get(p, ())}.values())

    def forgive(self, conflicts: Iterable[Conflict]) -> None:
        """Forget some conflicts of roles, which a construction accounts for."""
        for conflict in conflicts:
            for own in self._lost.values():
                own[:] = [each for each in own if each is not conflict]

    def is_regrouped(self, conflicts: Iterable[Conflict]) -> bool:
        """Tell whether sure parses give a subject or an object another role."""
        is_sure = self.is_short or self.evidence.confidence > _SURE_PARSE
        return is_sure and any(map(is_core, conflicts))

    @property
    def is_short(self) -> bool:
        """Whether their sentences are too short for a parse or an order to be mere noise."""
        return all(len(side.words) < _SHORT * side.analysis.sentences for side in self.sides)

    def conflict_of(self, position: int, feature: str, side: int = 0) -> Conflict | None:
        """Return the conflict of one word that has a feature, if there is one."""
        own = self.evidence.by_word.get(2 * position + side, ())
        return next((conflict for conflict in own if feature in conflict.features), None)

    def strength(self, position: int, relation: str) -> float:
        """Return how far a word of the first text has one of `RELATIONS` to its counterpart."""
        own = self.evidence.alignment.relation(self.sides[0], position)
        return own[RELATIONS.index(relation)] if own else relation == "synonym"

    @cached_property
    def is_in_order(self) -> bool:
        """Whether no word has moved, so that where two parses differ, one of them is wrong."""
        first, second = self.sides
        written = range(second.analysis.written)
        partners = [p for p in first.partners[: first.analysis.written] if p in written]
        return partners == sorted(partners)

    def _is_noise(self, conflict: Conflict) -> bool:
        """Tell whether two parses only attach a phrase differently, though it has not moved."""
        side, other = self.sides[conflict.side], self.sides[1 - conflict.side]
        position, governor = (code // 2 for code in conflict.words)
        roles = {role for role, p in side.words[position].governors if p == governor}
        counterpart = other.words[side.partners[position]]
        roles |= {role for role, p in counterpart.governors if p == side.partners[governor]}
        if roles == {"subject", GENITIVE} and side.words[governor].word_class == "noun":
            return True  # "France's president", and "the president of France"
        if is_core(conflict):
            return False
        ours, theirs = side.words[position].marker, other.words[side.partners[position]].marker
        if ours and theirs and ours.sense == theirs.sense:
            while position and side.words[position - 1].start > ours.start:
                position -= 1
            before = side.partners[position - 1] if position else -1
            return before >= 0 and theirs in [
                w.marker for w in other.words[before + 1 : before + 2]
            ]
        return abs(position - governor) < _NEAR and all(
            side.partners[p] + 1 == side.partners[p + 1] > 0
            and side.words[p + 1].glue == other.words[side.partners[p + 1]].glue
            for p in range(min(position, governor), max(position, governor))
        )


def is_core(conflict: Conflict) -> bool:
    """Tell whether a conflict is of a subject, an object or a complement."""
    return not _CORE.isdisjoint(conflict.features)


def hull(places: Iterable[Place]) -> Extent | None:
    """Return the least extent that holds some words, or None if there are none."""
    offsets = [offset for place in places for offset in (place.start, place.end)]
    return (min(offsets), max(offsets)) if offsets else None


def whole_name(side: Side, word: Place) -> Extent:
    """Return the offsets of a word or, for a part of a name, of the whole name."""
    is_name = isinstance(word, Word) and word.word_class == "name" and not is_code(word.form)
    if isinstance(word, Word) and is_name and word.node.name and len(word.node.name) > 1:
        return side.analysis.reading.span(word.node.name)[1:]
    return word.start, word.end
