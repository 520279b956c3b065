"""From paired units to changes.

`compare` judges the prose. What it cannot see is checked here: code, links' targets, references
and the structure of lists. Such a check can make a status graver, and never lighter.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest
from typing import Literal, get_args

from ccgcomp.comparison.documents.markup import HIDDEN, LITERAL, NEWLINE, Layout, Range, visible
from ccgcomp.comparison.documents.pairing import Pair, WordVectors, aligned, pair_units
from ccgcomp.comparison.documents.units import Clause, Unit, split
from ccgcomp.comparison.records import Comparison, Span
from ccgcomp.errors import CcgcompError
from ccgcomp.support.collector import collector_paused

Status = Literal["changed", "unsure", "added", "deleted", "reworded", "moved"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""The gravest first."""
HARMLESS = "reworded", "moved"
Compare = Callable[[list[tuple[str, str]]], Iterable[Comparison | CcgcompError]]

_WORD = re.compile(r"\w+(?:[.,'’]\w+)*|[^\s\0]")
_CODE_WORD = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of a document, as it is written there. `end` is exclusive; lines count from 1."""

    text: str
    start: int
    end: int
    line: int


@dataclass(frozen=True, slots=True)
class Difference:
    """A difference as `compare` gives it, but with offsets into the documents, and more kinds."""

    kind: str
    first: Span | None
    second: Span | None
    relation: str = "unknown"


@dataclass(frozen=True, slots=True)
class Change:
    """What became of some text. Its fields are its JSON keys."""

    status: Status
    old: Passage | None
    """None if the text was `added`."""
    new: Passage | None
    """None if the text was `deleted`."""
    entailment: str | None
    """As in a comparison, or None if the text was added or deleted."""
    differences: list[Difference]


class Excerpt:
    """Stretches of a document as one tidy text for `compare`, which knows where each part was."""

    def __init__(self, units: list[Unit], ranges: list[Range]) -> None:
        self._layout = units[0].layout
        self._places: list[Range] = []
        prose, characters = self._layout.prose, [" "]
        respelt = {r.span.start: r for unit in units for r in unit.references}
        for at, end in ranges:
            while at <= end:
                stop, spelling = at + 1, prose[at] if at < end and not prose[at].isspace() else " "
                if at in respelt and spelling not in (" ", HIDDEN):
                    stop, spelling = respelt[at].span.end, respelt[at].spelling
                if spelling != HIDDEN and (spelling, characters[-1]) != (" ", " "):
                    characters += spelling
                    self._places += [(at, stop)] * len(spelling)
                at = stop
        self.text = "".join(characters).strip()

    def placed(self, span: Span | None, within: Range) -> Span | None:
        """Return a span of this text as a span of the document, cut to a range that it overlaps."""
        offsets = range(span.start, span.end) if span else ()
        places = [self._places[at] for at in offsets if self.text[at] != " "]
        places = [each for each in places if within[0] <= each[0] < within[1]] or places
        return self._layout.span(places[0][0], places[-1][1]) if places else None


@dataclass(slots=True)
class Finding:
    """What is known so far of a pair of units."""

    old: list[Unit]
    new: list[Unit]
    is_moved: bool
    status: Status = "moved"
    differences: list[Difference] = field(default_factory=list)
    entailments: set[str] = field(default_factory=set)
    questions: list[tuple[Excerpt, Excerpt]] = field(default_factory=list)
    """The texts that `compare` is to judge."""

    def note(self, status: Status, *differences: Difference, entailment: str = "none") -> None:
        self.status = min(self.status, status, key=STATUSES.index)
        self.differences += dict.fromkeys(differences)
        self.entailments.add(entailment)


class Diff:
    """The changes between two versions of a document, with what is needed to show them."""

    def __init__(self, old: Layout, new: Layout, compare: Compare, vectors: WordVectors) -> None:
        with collector_paused():
            self.layouts, self.units = (old, new), split(old, new)
            self.pairs = pair_units(*self.units, vectors)
            findings = [
                Finding(
                    [self.units[0][i] for i in p.old], [self.units[1][j] for j in p.new], p.is_moved
                )
                for p in self.pairs
            ]
            fates = {unit: finding for finding in findings for unit in finding.old + finding.new}
            for finding in findings:
                _examine(finding, fates)
        answers = iter(compare([(a.text, b.text) for f in findings for a, b in f.questions]))
        for finding in findings:
            _judge(finding, list(islice(answers, len(finding.questions))), fates)
        self.findings = list(_gathered(self.pairs, findings))
        lines = [[0, *(each.end() for each in NEWLINE.finditer(d.text))] for d in (old, new)]
        self.changes = [_change(finding, lines) for finding in self.findings]


Fates = dict[Unit, Finding]


def differing_words(old: list[Unit], new: list[Unit], reach: int = 0) -> list[Difference]:
    """Return every run of words in which old and new units differ. Runs within reach are one."""
    is_code = bool(old) and old[0].block.kind == "code"
    pattern, kind = (_CODE_WORD, "code") if is_code else (_WORD, "wording")
    first, second = (
        [word for u in units for word in pattern.finditer(u.layout.plain, u.start, u.end)]
        for units in (old, new)
    )

    def span(units: list[Unit], words: list[re.Match[str]], at: range) -> Span | None:
        return units[0].layout.span(words[at[0]].start(), words[at[-1]].end()) if at else None

    runs: list[tuple[range, range]] = []
    for same, a, b in aligned([word[0] for word in first], [word[0] for word in second]):
        if not same and runs and a.start - runs[-1][0].stop <= reach:
            runs[-1] = range(runs[-1][0].start, a.stop), range(runs[-1][1].start, b.stop)
        elif not same:
            runs.append((a, b))
    return [Difference(kind, span(old, first, a), span(new, second, b)) for a, b in runs]


def _examine(finding: Finding, fates: Fates) -> None:
    """Note what can be told of a pair without parsing it, and what to ask `compare`."""
    old, new = finding.old, finding.new
    if not (old and new):
        finding.note("deleted" if old else "added")
    elif old[0].block.kind != "code":
        _check_references(finding, fates)
        _check_list(finding, fates)
        if not _are_identical(old, new):
            finding.note("reworded", entailment="both")
            _check_literals(finding)
        if not _are_identical(old[0].stems + old, new[0].stems + new):
            _ask(finding)
    elif not _are_identical(old, new):
        finding.note("changed", *differing_words(old, new))
    elif finding.is_moved and old[0].block.listing != new[0].block.listing:
        finding.note("unsure", Difference("order", _whole(old), _whole(new)))


def _check_references(finding: Finding, fates: Fates) -> None:
    """Respell each reference that followed its target, and note each that was left behind."""
    old, new = ([r for u in units for r in u.references] for units in (finding.old, finding.new))
    for first, second in zip(old, new, strict=True) if len(old) == len(new) else ():
        if was := first.target:
            became = _counterpart(was, fates)
            if became and became is second.target:
                first.spelling = second.spelling
            elif first.spelling == second.spelling and (
                became.number != was.number
                if became
                else second.target and _counterpart(second.target, fates)
            ):
                finding.note("unsure", Difference("reference", first.span, second.span))


def _counterpart(clause: Clause, fates: Fates) -> Clause | None:
    """Return the other version's clause that has the first of a clause's units to be in both."""
    others = (fates[u].new if u in fates[u].old else fates[u].old for u in clause.units)
    return next((units[0].clause for units in others if units), None)


def _check_literals(finding: Finding) -> None:
    """Note the code, targets, tags and references that one side has more of."""
    sides: list[dict[str, list[tuple[str, Span]]]] = [defaultdict(list), defaultdict(list)]
    for found, units in zip(sides, (finding.old, finding.new), strict=True):
        for unit in units:
            found["reference"] += [(each.spelling, each.span) for each in unit.references]
        layout = units[0].layout
        for each in LITERAL.finditer(layout.plain, units[0].start, units[-1].end):
            found[str(each.lastgroup)].append((visible(each[0]), layout.span(*each.span())))
    for kind in sorted(sides[0] | sides[1]):
        old, new = (Counter(text for text, _ in side[kind]) for side in sides)
        lost = (span for text, span in sides[0][kind] if old[text] > new[text])
        gained = (span for text, span in sides[1][kind] if new[text] > old[text])
        for spans in zip_longest(lost, gained):
            is_sure = all(spans) and kind != "markup"
            finding.note("changed" if is_sure else "unsure", Difference(kind, *spans))
        if old == new and list(old) != list(new) and kind in ("target", "markup"):
            finding.note("unsure")  # they are on other words


def _check_list(finding: Finding, fates: Fates) -> None:
    """Note an item whose list has another connective, or that is under another heading."""
    old, new = finding.old[-1], finding.new[-1]
    was, now = old.clause.connectives, new.clause.connectives
    first, second = (unit.tail.lstrip(".,; ") for unit in (old, new))
    if first != second and (was.keys() != now.keys() or len(was) > 1):
        lost = was.get(first) or next(iter(was.values()), None)
        gained = now.get(second) or next(iter(now.values()), None)
        finding.note("changed" if was and now else "unsure", Difference("link", lost, gained))
    if old.stem and new.stem and not (old.is_read_with_stem and new.is_read_with_stem):
        fate, origin = fates[old.stem], fates[new.stem]
        is_elsewhere = fate is not origin and (finding.is_moved or (fate.new and origin.old))
        if is_elsewhere and old.stem.key != new.stem.key:
            finding.note("unsure", Difference("stem", _whole([old.stem]), _whole([new.stem])))


def _ask(finding: Finding) -> None:
    """Choose the texts for `compare`: a row's cells one by one, or the units with their stems."""
    old, new = finding.old, finding.new
    is_restemmed = not _are_identical(old[0].stems, new[0].stems)
    cells = old[0].block.cells, new[0].block.cells
    if len(cells[0]) != len(cells[1]):
        finding.note("changed", *differing_words(old, new))
        return
    parts = [([one], [other]) for one, other in zip(*cells, strict=True)]
    for one, other in parts or [(_spoken(old, is_restemmed), _spoken(new, is_restemmed))]:
        first, second = Excerpt(old[0].stems + old, one), Excerpt(new[0].stems + new, other)
        if first.text.removesuffix(".") != second.text.removesuffix("."):
            finding.questions.append((first, second))
    if not finding.questions and len(old) == len(new) and old[0].key != new[0].key:
        finding.note("unsure")  # the words are the same, so markup has moved among them


def _spoken(units: list[Unit], with_stems: bool) -> list[Range]:
    """Return what to read for some units: "shall not:" and "(a) resell it; or" make a sentence."""
    first, last = units[0], units[-1]
    stems = first.stems if with_stems or first.key[:1].islower() else []
    return [
        *(
            (s.start, s.end - (s.key[-1:] == ":" and item.key[:1].islower()))
            for s, item in pairwise([*stems, first])
        ),
        *((unit.start, unit.end) for unit in units[:-1]),
        (last.start, last.end if last.tail == "." else last.body_end),
    ]


def _judge(finding: Finding, answers: list[Comparison | CcgcompError], fates: Fates) -> None:
    """Add to a finding the verdicts of `compare`, and what happened to its stem."""
    old, new, own = finding.old, finding.new, finding.differences[:]
    for (first, second), answer in zip(finding.questions, answers, strict=True):
        if isinstance(answer, CcgcompError):
            finding.note("unsure" if first.text and second.text else "changed")
        elif answer.verdict != "same":
            # A span that runs from a stem into its item would take in the items between them.
            cuts = [
                (0, u[0].start) if _are_identical(old, new) else (u[0].start, u[-1].end)
                for u in (old, new)
            ]
            found = (
                Difference(
                    each.kind,
                    first.placed(each.first, cuts[0]),
                    second.placed(each.second, cuts[1]),
                    each.relation,
                )
                for each in answer.differences
            )
            fresh = (each for each in found if not any(_repeats(each, other) for other in own))
            status: Status = "changed" if answer.verdict == "different" else "unsure"
            finding.note(status, *fresh, entailment=answer.entailment)
    if old and new and (was := old[0].stems) and (now := new[0].stems):
        stem = fates[was[-1]]
        is_graver = STATUSES.index(stem.status) < STATUSES.index(finding.status)
        if stem is fates[now[-1]] and stem.status not in HARMLESS and is_graver:
            finding.note(stem.status, *([] if finding.differences else stem.differences))
    if finding.status in ("changed", "unsure") and not finding.differences:
        finding.differences = differing_words(old[0].stems, new[0].stems) + differing_words(
            old, new
        )


def _gathered(pairs: list[Pair], findings: list[Finding]) -> Iterator[Finding]:
    """Yield the findings that are changes. The sentences of a paragraph that moved are one."""
    held, place = None, None
    for pair, finding in zip(pairs, findings, strict=True):
        if finding.status != "moved":
            yield finding
        elif finding.is_moved:
            paragraph = finding.new[0].block.listing or finding.new[0].clause
            if held and place == (pair.old.start, pair.new.start, paragraph):
                held.old += finding.old
                held.new += finding.new
            else:
                yield (held := finding)
            place = pair.old.stop, pair.new.stop, paragraph


def _change(finding: Finding, lines: list[list[int]]) -> Change:
    old, new = (
        Passage(span.text, span.start, span.end, bisect_right(starts, span.start))
        if units and (span := _whole(units))
        else None
        for units, starts in zip((finding.old, finding.new), lines, strict=True)
    )
    first, *others = finding.entailments - {"both"} or {"both"}
    entailment = ("none" if others else first) if old and new else None
    return Change(finding.status, old, new, entailment, finding.differences)


def _are_identical(old: list[Unit], new: list[Unit]) -> bool:
    return [unit.wording for unit in old] == [unit.wording for unit in new]


def _repeats(difference: Difference, other: Difference) -> bool:
    """Say whether a difference points at nothing that another does not."""
    return all(
        not span or (outer and outer.start <= span.start and span.end <= outer.end)
        for span, outer in ((difference.first, other.first), (difference.second, other.second))
    )


def _whole(units: list[Unit]) -> Span:
    return units[0].layout.span(units[0].start, units[-1].end)
