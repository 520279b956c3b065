"""Changes shown as text, as JSON lines, or as a page of HTML."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from itertools import groupby, pairwise
from typing import NamedTuple

import click
from jinja2 import Environment, Template

from ccgcomp.comparison.documents.changes import (
    HARMLESS,
    STATUSES,
    Change,
    Diff,
    Difference,
    differing_words,
)
from ccgcomp.comparison.documents.markup import HIDDEN, Layout, Range
from ccgcomp.comparison.documents.units import Unit
from ccgcomp.drawing.escaping import printable

_COLOURS = dict(zip(STATUSES, ("red", "yellow", "green", "red", "cyan", "blue"), strict=True))
_ENTAILMENTS = {
    "forward": "the new text says less",
    "backward": "the new text says more",
    "contradiction": "the two contradict each other",
}
_BRACKETS = ("[-", "-]", "red"), ("{+", "+}", "green")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")  # which could disguise a change


class Entry(NamedTuple):
    """A change, with all that a view says of it."""

    number: int
    change: Change
    units: tuple[list[Unit], list[Unit]]
    where: str
    words: list[Difference]
    """Every run of words that differs, whether it matters or not."""
    account: list[str]


class Row(NamedTuple):
    """Paragraphs side by side. A piece is a text, its entry, and whether it is marked."""

    sides: list[list[tuple[str, Entry | None, bool]]]
    entries: list[Entry]

    def stems(self, side: int) -> str:
        """Return the stems of the row's item, which may be folded away."""
        units = next((entry.units[side] for entry in self.entries if entry.units[side]), None)
        return (
            " ".join(_line(s.layout.text[s.start : s.end], 200) for s in units[0].stems)
            if units
            else ""
        )


def as_json(diff: Diff) -> Iterator[str]:
    """Yield a line for each change, in the order of the documents."""
    return (json.dumps(asdict(change), ensure_ascii=False) + "\n" for change in diff.changes)


def as_text(diff: Diff) -> Iterator[str]:
    """Yield the counts, the changes that matter, and then a line for each that does not."""
    counts = ", ".join(f"{count:,} {status}" for status, count in _counts(diff))
    yield click.style(counts or "no changes", bold=True) + "\n"
    entries = list(_entries(diff))
    for entry in entries:
        if entry.change.status not in HARMLESS:
            yield f"\n{_title(entry)}\n"
            for side, units in enumerate(entry.units):
                if units:
                    text = " ".join(_bracketed(u, entry, side) for u in units[0].stems + units)
                    yield f"  {'-+'[side]} {text}\n"
            yield from (f"  {line}\n" for line in entry.account)
    harmless = [entry for entry in entries if entry.change.status in HARMLESS]
    yield "\n" * bool(harmless)
    yield from (f"{_title(entry)}: {_summary(entry)}\n" for entry in harmless)


def as_html(diff: Diff, names: tuple[str, str]) -> Iterator[str]:
    """Yield a page that needs no other file and runs no script."""
    entries = list(_entries(diff))
    rows = groupby(_rows(diff, entries), lambda row: bool(row.entries))
    return _page().generate(
        names=names,
        statuses=_counts(diff),
        entries=[
            (entry, _summary(entry))
            for entry in sorted(entries, key=lambda e: e.change.status in HARMLESS)
        ],
        runs=[(is_changed, list(run)) for is_changed, run in rows],
    )


@cache
def _page() -> Template:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["safely"] = _safely
    return environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))


def _counts(diff: Diff) -> list[tuple[str, int]]:
    counts = Counter(change.status for change in diff.changes)
    return [(status, counts[status]) for status in STATUSES if counts[status]]


def _entries(diff: Diff) -> Iterator[Entry]:
    for number, (change, finding) in enumerate(zip(diff.changes, diff.findings, strict=True), 1):
        old, new = units = finding.old, finding.new
        sides = zip((change.old, change.new), units, strict=True)
        places = [(passage.line, own[0].clause.shown) for passage, own in sides if passage]
        where = "line " + " -> ".join(dict.fromkeys(str(line) for line, _ in places))
        if clauses := " -> ".join(dict.fromkeys(clause for _, clause in places if clause)):
            where += f", {'' if clauses[0].isalpha() else 'clause '}{_line(clauses)}"
        words = [each for each in change.differences if each.kind in ("reference", "stem")]
        if old and new and change.status != "moved":
            words += differing_words(old[0].stems, new[0].stems) + differing_words(old, new)
        account = list(dict.fromkeys(f"{_named(d)}: {_contrast(d)}" for d in change.differences))
        account += [_ENTAILMENTS[change.entailment]] if change.entailment in _ENTAILMENTS else []
        yield Entry(number, change, units, where, words, account)


def _named(difference: Difference) -> str:
    is_directed = difference.relation in ("narrower", "wider")
    return difference.relation if is_directed else difference.kind


def _contrast(difference: Difference) -> str:
    spans = difference.first, difference.second
    first, second = (span and (_line(span.text, 100) or repr(span.text)) for span in spans)
    if difference.kind == "target":
        first, second = (text and text.removeprefix("]") for text in (first, second))
    if first == second and difference.kind == "reference":
        return f"{first} no longer cites the same clause"
    if first and second:
        return f"{first} -> {second}"
    verb = "" if _named(difference) in ("added", "omitted") else "drops " if first else "adds "
    return f"{verb}{first or second}"


def _summary(entry: Entry) -> str:
    """Tell of a change in one line."""
    passage = entry.change.new or entry.change.old
    words = differing_words(*entry.units, reach=8) if entry.change.status == "reworded" else []
    parts = entry.account or [_contrast(each) for each in words]
    return _line("; ".join(parts), 160) or _line(passage.text if passage else "", 80)


def _title(entry: Entry) -> str:
    status = entry.change.status
    return f"{click.style(status, fg=_COLOURS[status], bold=True)} {entry.where}"


def _pieces(text: str, within: Range, entry: Entry, side: int) -> Iterator[tuple[str, bool]]:
    """Cut a stretch of one version into pieces, each with whether its words differ."""
    done, end = within
    spans = ((each.first, each.second)[side] for each in entry.words)
    for start, stop in sorted((max(s.start, done), min(s.end, end)) for s in spans if s):
        if stop > (start := max(start, done)):
            yield from ((text[done:start], False), (text[start:stop], True))
            done = stop
    yield text[done:end], False


def _bracketed(unit: Unit, entry: Entry, side: int) -> str:
    opening, closing, colour = _BRACKETS[side]
    text = ""
    for piece, is_marked in _pieces(unit.layout.plain, (unit.start, unit.end), entry, side):
        piece = piece.replace(HIDDEN, "")
        piece = _safely(piece if unit.block.kind == "code" else re.sub(r"\s+", " ", piece))
        text += click.style(opening + piece + closing, fg=colour) if is_marked else piece
    return text


def _rows(diff: Diff, entries: list[Entry]) -> Iterator[Row]:
    """Cut both versions wherever each is at the start of a paragraph."""
    cuts, done = [(0, 0)], [0, 0]
    for pair in diff.pairs:
        if pair.old and pair.new and not pair.is_moved:
            steps = [(pair.old.start, pair.new.start), (pair.old.stop, pair.new.stop)]
        else:
            steps = [(done[0], pair.new.stop) if pair.new else (pair.old.stop, done[1])]
        for done[0], done[1] in steps:
            old, new = (
                _line_start(*each) for each in zip(diff.layouts, diff.units, done, strict=True)
            )
            if old is not None and new is not None and (old, new) > cuts[-1]:
                cuts.append((old, new))
    ends = len(diff.layouts[0].text), len(diff.layouts[1].text)
    passages = [
        sorted((p.start, p.end, e) for e in entries if (p := (e.change.old, e.change.new)[side]))
        for side in (0, 1)
    ]
    for starts, stops in pairwise([*cuts, ends] if cuts[-1] != ends else cuts):
        row = Row([[], []], [])
        for side, (pieces, at, stop) in enumerate(zip(row.sides, starts, stops, strict=True)):
            text, own = diff.layouts[side].text, passages[side]
            first = bisect_right(own, at, key=lambda passage: passage[1])
            stop = at + len(text[at:stop].rstrip())
            for start, end, entry in own[first : bisect_right(own, stop - 1, key=lambda p: p[0])]:
                start, end = max(start, at), min(end, stop)
                pieces.append((text[at:start], None, False))
                pieces += [(t, entry, mark) for t, mark in _pieces(text, (start, end), entry, side)]
                row.entries.append(entry)
                at = end
            pieces.append((text[at:stop], None, False))
        if any(text for pieces in row.sides for text, _, _ in pieces):
            yield row._replace(entries=[*{entry.number: entry for entry in row.entries}.values()])


def _line_start(layout: Layout, units: list[Unit], at: int) -> int | None:
    """Return where a unit's line starts, or None if the unit is not the first of its clause."""
    if at == len(units):
        return len(layout.text)
    if units[at] is not units[at].clause.units[0]:
        return None
    before = units[at - 1].end if at else 0
    return max(before - 1, *(layout.text.rfind(end, before, units[at].start) for end in "\r\n")) + 1


def _line(text: str, longest: int = 1000) -> str:
    text = _safely(" ".join(text.split()))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _safely(text: str) -> str:
    """Return text without the characters that command a terminal or reorder a line."""
    pieces = re.split(r"([\r\n\t])", _REORDERING.sub("\ufffd", text))
    return "".join(piece if at % 2 else printable(piece) for at, piece in enumerate(pieces))
