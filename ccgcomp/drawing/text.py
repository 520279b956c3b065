"""Derivations as aligned text."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import count

from ccgcomp.drawing.escaping import printable
from ccgcomp.drawing.figure import GAP, Figure, width
from ccgcomp.syntax.derivation import Leaf, Node


def draw_text(figure: Figure, columns: int = 100) -> str:
    """Draw a figure as text. A sentence wider than `columns` is an outline, a step on each line."""
    parts = ["\n".join(_sentence(sentence, columns)) for sentence in figure.sentences()]
    notes = [line for note in figure.notes for line in textwrap.wrap(printable(note), columns)]
    return "\n\n".join([*parts, "\n".join(notes)] if notes else parts)


def _sentence(figure: Figure, columns: int) -> Iterator[str]:
    layout = figure.layout() if figure.derivation.size <= columns else None
    if layout is None or layout.edges[-1] - GAP > columns:
        yield from _outline(figure, columns)
        return
    edges = layout.edges
    for cells in zip(*layout.columns, strict=True):
        yield _line(zip(edges, cells, strict=False))
    for row in layout.rows:
        yield _line(
            (edges[s.start], s.rule.rjust(edges[s.end] - edges[s.start] - GAP, "─")) for s in row
        )
        yield _line((edges[step.start], step.category) for step in row)


def _line(cells: Iterable[tuple[int, str]]) -> str:
    line = ""
    for start, text in cells:
        line += " " * (start - width(line)) + text
    return line


def _outline(figure: Figure, columns: int) -> Iterator[str]:
    waiting, positions = [(figure.derivation, 0)], count()
    while waiting:
        phrase, depth = waiting.pop()
        if isinstance(phrase, Node):
            text = f"{phrase.category}  {phrase.rule}"
            waiting += [(child, depth + 1) for child in reversed(phrase.children)]
        elif isinstance(phrase, Leaf):
            text = "  ".join(figure.column(phrase, next(positions)))
        indent = "│" * min(depth, max(1, columns - width(text) - 1)) + " " * bool(depth)
        yield from textwrap.wrap(text, columns, initial_indent=indent, subsequent_indent=indent)
