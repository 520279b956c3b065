"""A change of function words, as the rules of `verb_marks` and `phrase_marks` are given it.

A rule returns its finding, and may give the edit a better kind or extent.
"""

from __future__ import annotations

from typing import NamedTuple

from ccgcomp.comparison.edits import (
    OTHER,
    UNKNOWN,
    Edit,
    Finding,
    Texts,
    hull,
)
from ccgcomp.comparison.words import Mark, Word

_REVERSALS = {"role changed=object/subject", "role changed=indirect-object/subject"}


class Change(NamedTuple):
    """Two words that stand for one another, and the function words that only one of them has."""

    texts: Texts
    edit: Edit
    position: int
    """Of the first word."""
    words: tuple[Word, Word]
    marks: tuple[list[Mark], list[Mark]]

    @property
    def all_marks(self) -> list[Mark]:
        return [*self.marks[0], *self.marks[1]]

    @property
    def keys(self) -> set[str]:
        return {mark.key for mark in self.all_marks}


def regrouped(change: Change) -> Finding:
    """Show a change of voice or of preposition as the change of roles that it makes, if it does."""
    conflicts = change.texts.lost(change.position)
    swaps = [
        (c.here, c.there) for c in conflicts if "mutual" in c.features and not c.side and c.there
    ]
    if swaps:
        change.edit.kind = "roles"
        change.edit.extents = [hull([word]) for word in min(swaps, key=lambda pair: pair[0].start)]
        return OTHER
    if change.texts.is_regrouped(conflicts) or any(
        _REVERSALS & c.features.keys() for c in conflicts
    ):
        return UNKNOWN
    return Finding(features={"regrouped": 1, **{f"regrouped={key}": 1 for key in change.keys}})
