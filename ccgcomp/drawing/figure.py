"""A derivation laid out as the field draws it: words on top, and a line under each step's span."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from ccgcomp.drawing.escaping import printable
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node

GAP = 2  # characters between columns


class Step(NamedTuple):
    start: int
    end: int
    row: int
    rule: str
    category: str


@dataclass(frozen=True)
class Figure:
    derivation: Derivation
    space: Callable[[Category], str] | None = None
    notes: Sequence[str] = ()
    glosses: Sequence[str] = ()
    """What to write under each word, if anything."""

    def column(self, leaf: Leaf, position: int) -> list[str]:
        """Return the cells of the word at a position."""
        space = [self.space(leaf.category)] if self.space else []
        return [
            printable(leaf.word),
            *self.glosses[position : position + 1],
            str(leaf.category),
            *space,
        ]

    def sentences(self) -> list["Figure"]:
        """Return a figure for each sentence, with the notes under the last."""
        whole = self.derivation
        is_several = isinstance(whole, Node) and whole.rule.combinator is Combinator.SEQUENCE
        parts = whole.children if is_several else [whole]
        ends = accumulate(part.size for part in parts)
        return [
            Figure(
                part,
                self.space,
                self.notes if end == whole.size else (),
                self.glosses[end - part.size : end],
            )
            for part, end in zip(parts, ends, strict=True)
        ]

    def layout(self) -> "Layout":
        columns: list[list[str]] = []
        steps: list[Step] = []

        def leaf(leaf: Leaf) -> Step:
            columns.append(self.column(leaf, len(columns)))
            return Step(len(columns) - 1, len(columns), -1, "", "")

        def node(node: Node, below: list[Step]) -> Step:
            row = 1 + max(step.row for step in below)
            steps.append(
                Step(below[0].start, below[-1].end, row, str(node.rule), str(node.category))
            )
            return steps[-1]

        self.derivation.fold(leaf, node)
        widths = [max(map(width, column)) for column in columns]
        for step in steps:  # the narrowest come first, and widen their last column if they must
            room = sum(widths[step.start : step.end]) + GAP * (step.end - step.start - 1)
            widths[step.end - 1] += max(0, len(step.category) - room, len(step.rule) + 1 - room)
        return Layout(columns, steps, [0, *accumulate(w + GAP for w in widths)])


class Layout(NamedTuple):
    columns: list[list[str]]
    steps: list[Step]
    edges: list[int]
    """In characters, where each column starts, and where one more would."""

    @property
    def rows(self) -> list[list[Step]]:
        rows: list[list[Step]] = [[] for _ in range(self.steps[-1].row + 1 if self.steps else 0)]
        for step in self.steps:
            rows[step.row].append(step)
        return rows


def width(text: str) -> int:
    """Return how many cells of a terminal a text takes."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(unicodedata.category(c) in ("Mn", "Me", "Cf") for c in text)
