r"""A document as units: sentences, headings, items, rows and lines of code.

>>> from ccgcomp.comparison.documents.markup import read_markup
>>> layout = read_markup("4.1 You shall not:\n(a) resell it; or\n(b) copy it.")
>>> [(u.clause.shown, u.key, u.stem and u.stem.key) for u in split(layout, layout)[0]][1:]
[('4.1(a)', 'resell it', 'You shall not:'), ('4.1(b)', 'copy it', 'You shall not:')]
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, pairwise

from ccgcomp.comparison.documents.markup import HIDDEN, Block, Layout, Range, visible
from ccgcomp.comparison.documents.numbering import (
    Label,
    Number,
    confirm_sequences,
    find_labels,
    find_references,
)
from ccgcomp.comparison.records import Span
from ccgcomp.english.boundaries import split_sentences
from ccgcomp.english.citations import ANNOUNCING, CONNECTIVE
from ccgcomp.errors import LimitError

MAX_UNITS = 300_000
_LONGEST_STEM = 5000  # in characters, since a stem is read again with each of its items

Sentences = Callable[[str], list[str]]

_TAIL = re.compile(rf"(?:\.|[;,]|[;,]?\s+({CONNECTIVE}))?[\s\0]*$")
_STEM = re.compile(rf"[:,–—-]$|{ANNOUNCING}")
_SENTENCE = re.compile(r"""[.!?:]["'”’)]*$""")
_BLANK = re.compile(r"(?:[\s\0]*\s)?")


@dataclass(slots=True, eq=False)
class Clause:
    """A heading, a paragraph or an item, under the clauses that it belongs to."""

    parent: Clause | None = None
    label: Label | None = None
    level: int = 0
    """A heading's depth, or else 0."""
    indent: int = 0
    number: Number = ()
    shown: str = ""
    """The number as it is cited: `3.1(b)`."""
    connectives: dict[str, Span] = field(default_factory=dict)
    """Where "and" or "or" joins the items of this item's list, which all share it."""
    units: list[Unit] = field(default_factory=list)


@dataclass(slots=True)
class Reference:
    """A number that cites a clause of the same document."""

    span: Span
    target: Clause | None
    """None unless just one clause has the number."""
    spelling: str
    """The number as written or, once it is known to have followed its target, the new number."""


@dataclass(slots=True, eq=False)
class Unit:
    """The least part of a document that is reported as changed."""

    layout: Layout
    block: Block
    clause: Clause
    start: int
    end: int
    body_end: int
    """Where the tail starts: a last stop or comma, or the "; and" of an item."""
    stem: Unit | None = None
    """What introduces an item's list, or the first row of a row's table."""
    is_read_with_stem: bool = False
    references: list[Reference] = field(default_factory=list)
    key: str = ""
    """The words before the tail, without wrapping, emphasis or the numbers of references."""
    tail: str = ""

    @property
    def wording(self) -> tuple[str, ...]:
        """All that must be equal in two units for them to be identical."""
        return self.key, self.tail, *(each.spelling for each in self.references)

    @property
    def stems(self) -> list[Unit]:
        """The stems that the unit is read with, the outermost first."""
        return [*self.stem.stems, self.stem] if self.stem and self.is_read_with_stem else []


def split(old: Layout, new: Layout) -> tuple[list[Unit], list[Unit]]:
    """Split two versions of a document. What is surely a label in one is a label in both."""
    both = [(layout, _labels(layout)) for layout in (old, new)]
    contexts = {
        label: (label.shown, visible(layout.plain[label.end : label.end + 80])[:20])
        for layout, labels in both
        for label in chain(*labels)
    }
    sure = {context for label, context in contexts.items() if label.is_sure}
    for label, context in contexts.items():
        label.is_sure = context in sure
    sentences = cache(split_sentences)  # since most paragraphs are in both
    return _Splitter(*both[0], sentences).units, _Splitter(*both[1], sentences).units


class _Splitter:
    def __init__(self, layout: Layout, labels: list[list[Label]], sentences: Sentences) -> None:
        self._sentences = sentences
        self.layout, self.text, self.plain = layout, layout.text, layout.plain
        self.units: list[Unit] = []
        self._open = [Clause(level=-1)]
        self._numbered: dict[tuple[str, Number], list[Clause]] = defaultdict(list)
        for block, found in zip(layout.blocks, labels, strict=True):
            self._add_block(block, [label for label in found if label.is_sure])
        for unit in self.units:
            self._finish(unit)

    def _add_block(self, block: Block, labels: list[Label]) -> None:
        if block.kind in ("code", "row"):
            clause = Clause(shown=self._open[-1].shown)
            stem = (self.units[-1].stem or self.units[-1]) if block.level else None
            self._add(Unit(self.layout, block, clause, block.start, block.end, block.end, stem))
            return
        starts = [block.start, *(label.end for label in labels)]
        ends = [*(label.start for label in labels), block.end]
        for label, start, end in zip([None, *labels], starts, ends, strict=True):
            if label or visible(self.plain[start:end]):
                clause = self._opened(block, label)
                for sentence in _ranges(self.layout, start, end, self._sentences):
                    self._add(self._unit(block, clause, *sentence))

    def _add(self, unit: Unit) -> None:
        if len(self.units) == MAX_UNITS:
            raise LimitError(f"a document may have at most {MAX_UNITS:,} sentences")
        self.units.append(unit)
        unit.clause.units.append(unit)

    def _opened(self, block: Block, label: Label | None) -> Clause:
        """Start a clause, and close the clauses that it is not under."""
        at = label.start if label else block.start
        line = max(block.start - 1, *(self.text.rfind(c, max(0, at - 200), at) for c in "\r\n")) + 1
        opening = self.text[line : line + 200].expandtabs(4)
        indent = len(opening) - len(opening.lstrip(" >"))
        clause = Clause(None, label, block.level, indent)
        while _closes(clause, self._open[-1]):
            self._open.pop()
        if label and not block.level and (sibling := _sibling(label, indent, self._open)):
            clause.connectives = sibling.connectives
            del self._open[self._open.index(sibling) :]
        del self._open[40:]  # deeper lists are read as if they were at this depth
        parent = clause.parent = self._open[-1]
        clause.number, clause.shown = parent.number, parent.shown
        if label and label.number:
            is_whole = len(label.number) > 1 or label.series or block.level or not parent.number
            clause.number = label.number if is_whole else parent.number + label.number
            clause.shown = label.shown if is_whole else f"{parent.shown}({label.shown.strip('()')})"
            self._numbered[label.series, clause.number].append(clause)
            if not is_whole and label.shown.isdigit():  # paragraphs may run on through sections
                self._numbered["own", label.number].append(clause)
        self._open.append(clause)
        return clause

    def _unit(self, block: Block, clause: Clause, start: int, end: int) -> Unit:
        unit = Unit(self.layout, block, clause, start, end, end)
        tail = _TAIL.search(self.plain, max(start + 1, end - (40 if clause.label else 8)), end)
        if tail and (clause.label or not tail[1]):
            unit.body_end, unit.tail = tail.start(), visible(tail[0])
            if tail[1]:
                clause.connectives.setdefault(tail[1], self.layout.span(*tail.span(1)))
        is_item = clause.label and clause.label.series != "^" and not clause.level
        above = clause.parent if is_item else None
        while above and not above.units:
            above = above.parent
        if above and (stem := above.units[-1]).end - stem.start < _LONGEST_STEM:
            words, opening = (visible(self.plain[each.start : each.end]) for each in (unit, stem))
            goes_on = words[0].islower() and not (clause.units or above.level)
            unit.is_read_with_stem = goes_on or bool(_STEM.search(opening))
            unit.stem = stem if unit.is_read_with_stem or not _SENTENCE.search(words) else None
        return unit

    def _finish(self, unit: Unit) -> None:
        """Give a unit its references and its key, once every clause is numbered."""
        if unit.block.kind == "code":
            unit.key = self.text[unit.start : unit.end].rstrip()
            return
        cells = []
        for done, stop in unit.block.cells or [(unit.start, unit.body_end)]:
            pieces = []
            for start, end, series, number in find_references(self.plain, done, stop):
                span, around = self.layout.span(start, end), unit.clause.number
                names = [(series, number), (series or "own", number)]
                if span.text[0] == "(":  # "paragraph (b)" is the nearest (b)
                    names = [("", around[:n] + number) for n in range(len(around), -1, -1)]
                found = next((self._numbered[name] for name in names if name in self._numbered), [])
                unit.references.append(
                    Reference(span, found[0] if len(found) == 1 else None, span.text)
                )
                pieces.append(self.plain[done:start])
                done = end
            cells.append(visible("#".join([*pieces, self.plain[done:stop]])))
        unit.key = HIDDEN.join(cells)


def _ranges(layout: Layout, start: int, end: int, sentences: Sentences) -> Iterator[Range]:
    """Yield the sentences of a stretch, which between them hold all but its white space."""
    cuts, at = [start], start
    for sentence in sentences(visible(layout.prose[start:end]))[:-1]:
        left = len(sentence) - sentence.count(" ")
        while left:  # count off its characters, in a text that has more than them
            piece, at = layout.prose[at : at + left], at + left
            left -= len(visible(piece).replace(" ", ""))
        while layout.prose[at] == HIDDEN:  # such as the mark of a footnote
            at += 1
        cuts.append(at)
    for first, last in pairwise([*cuts, end]):
        piece = layout.plain[first:last]
        if visible(piece) and (blank := _BLANK.match(piece)):
            yield first + blank.end(), first + len(piece.rstrip())


def _labels(layout: Layout) -> list[list[Label]]:
    text = layout.plain.replace(HIDDEN, " ")
    labels = [
        find_labels(text, block.start, block.end, is_heading=block.kind == "heading")
        if block.kind in ("paragraph", "heading")
        else []
        for block in layout.blocks
    ]
    confirm_sequences(chain(*labels))
    return labels


def _closes(clause: Clause, earlier: Clause) -> bool:
    """Say whether a clause ends an earlier one, by its level or its indent alone."""
    if clause.level or earlier.level:
        return bool(clause.level) and not (earlier.level and earlier.level < clause.level)
    if not earlier.label:
        return not clause.label
    if not clause.label:  # a paragraph stays in a clause such as 3.1, but ends a list
        return len(earlier.label.number) < 2 and earlier.indent >= clause.indent
    return earlier.indent > clause.indent + 1 and len(earlier.label.number) < 2


def _sibling(label: Label, indent: int, open_: list[Clause]) -> Clause | None:
    """Return the open item whose list a label goes on with."""
    items = [(each, each.label) for each in reversed(open_) if each.label and not each.level]
    for item, other in items:
        is_nested = indent > item.indent + 1 and (label.is_first or not label.values)
        if label.style[1:] == other.style[1:] and label.follows(other) and not is_nested:
            label.style = other.style
            return item
        if label.style == other.style and not is_nested:
            return item
    return None
