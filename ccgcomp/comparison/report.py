"""From weighed conflicts to the differences that a reader is shown."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Conflict, Place
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.records import Difference, Kind, Span
from ccgcomp.comparison.words import Word

_LEAST_WEIGHT = 0.8  # of a difference that is shown
_LEAST_LACKING = 0.25
_LACKING: tuple[Kind, Kind] = "omitted", "added"

Extent = tuple[int, int]


@dataclass(slots=True)
class _Group:
    """Conflicts that are one difference."""

    kind: Kind
    extents: list[Extent | None]
    """In each text."""
    weight: float


def differences(evidence: Evidence, weights: list[float], is_same: bool) -> list[Difference]:
    """Return the differences, the weightiest first: at least one, unless the texts are the same."""
    sides = evidence.alignment.sides
    weighed = sorted(zip(weights, evidence.conflicts, strict=True), key=lambda pair: -pair[0])
    groups: list[_Group] = []
    owners: dict[tuple[str, int, int], _Group] = {}
    for weight, conflict in weighed:
        if conflict.kind in _LACKING:
            continue
        family = "structure" if conflict.words[0] % 2 == conflict.words[1] % 2 else conflict.kind
        marks = [(family, *mark) for mark in _marks(sides, conflict, family == "structure")]
        group = next((owners[mark] for mark in marks if mark in owners), None)
        if group is None:
            groups.append(group := _Group(conflict.kind, _extents(sides, conflict), 0))
        elif conflict.kind == "link" and weight > 0.2 * group.weight:
            group.kind = "link"
        group.weight += weight
        for mark in marks:
            owners.setdefault(mark, group)
    groups += _lacking_phrases(sides, evidence.conflicts, weights)
    groups.sort(key=lambda group: -group.weight)
    shown = [
        g for g in groups if g.weight >= (_LEAST_LACKING if g.kind in _LACKING else _LEAST_WEIGHT)
    ]
    return [
        Difference(
            group.kind,
            *(
                extent and _span(side, *extent)
                for side, extent in zip(sides, group.extents, strict=True)
            ),
        )
        for group in shown or groups[: not is_same]
    ]


def aligned_spans(evidence: Evidence) -> list[tuple[Span, Span]]:
    """Return each pair of aligned words, in the order of the first text."""
    first, second = evidence.alignment.sides
    pairs = {
        (_with_covered(first, position), _with_covered(second, partner))
        for position, partner in enumerate(first.partners)
        if partner >= 0
    }
    return [(_span(first, *ours), _span(second, *theirs)) for ours, theirs in sorted(pairs)]


def _with_covered(side: Side, position: int) -> Extent:
    first = position
    while first - 1 in side.covered:
        first -= 1
    return side.words[first].start, side.words[position].end


def _span(side: Side, start: int, end: int) -> Span:
    return Span(side.analysis.text[start:end], start, end)


def _marks(
    sides: tuple[Side, ...], conflict: Conflict, is_structure: bool
) -> Iterator[tuple[int, int]]:
    """Yield the side and the start of each phrase that a conflict is about."""
    extents = _extents(sides, conflict)
    for index, extent in enumerate(extents):
        if extent:
            yield index, extent[0]
    if is_structure:  # the same words in the other text belong too
        for code in conflict.words[
            : 1 + ("break" in conflict.features or "trade" in conflict.features)
        ]:
            side, other = sides[code % 2], sides[1 - code % 2]
            yield side.index, _extent(side, side.words[code // 2])[0]
            yield other.index, _extent(other, other.words[side.partners[code // 2]])[0]


def _extents(sides: tuple[Side, ...], conflict: Conflict) -> list[Extent | None]:
    places = (conflict.there, conflict.here) if conflict.side else (conflict.here, conflict.there)
    return [
        _extent(side, place) if place else None for side, place in zip(sides, places, strict=True)
    ]


def _extent(side: Side, place: Place) -> Extent:
    """Return the offsets of a word or a marker; or of the whole name, for a part of one."""
    if not (isinstance(place, Word) and place.word_class == "name"):
        return place.start, place.end
    words = side.words
    first = last = words.index(place)
    while first and words[first].is_joined and words[first - 1].word_class == "name":
        first -= 1
    while (
        last + 1 < side.analysis.written
        and words[last + 1].is_joined
        and words[last + 1].word_class == "name"
    ):
        last += 1
    return words[first].start, words[last].end


def _lacking_phrases(
    sides: tuple[Side, ...], conflicts: list[Conflict], weights: list[float]
) -> Iterator[_Group]:
    """Join the words that only one text has into phrases, each with its preposition."""
    for side, kind in zip(sides, _LACKING, strict=True):
        lacking = zip(conflicts, weights, strict=True)
        weight_at = {each.words[0] // 2: weight for each, weight in lacking if each.kind == kind}
        phrases: list[list[int]] = []
        for position in weight_at:
            is_written = position < side.analysis.written
            if is_written and position - 1 in weight_at and "." not in side.words[position].glue:
                phrases[-1].append(position)
            else:
                phrases.append([position])
        for phrase in phrases:
            first, last = side.words[phrase[0]], side.words[phrase[-1]]
            opener = first.marker if first.marker and first.glue == first.marker.sense else first
            extents: list[Extent | None] = [None, None]
            extents[side.index] = opener.start, last.end
            yield _Group(kind, extents, sum(weight_at[position] for position in phrase))
