"""From weighed conflicts to the differences that a reader is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Conflict, Place
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.records import Difference, Kind, Span
from ccgcomp.comparison.words import Word
from ccgcomp.reading.graph import CORE_ROLES
from ccgcomp.reading.symbols import is_code

_LEAST_WEIGHT = 0.7  # of a difference that is shown
_LEAST_LACKING = 0.2
_IF_SAME = 3  # how many times weightier one must be, if the texts are the same
_NEGLIGIBLE = 0.02
_NEW_ROLE = "role changed", "reversed", "role taken"
_LACKING: tuple[Kind, Kind] = "omitted", "added"

Extent = tuple[int, int]


@dataclass(slots=True)
class _Group:
    """Conflicts that are one difference."""

    kind: Kind
    extents: list[Extent | None]
    """In each text."""
    weight: float
    is_vague: bool = False
    """Whether it is likely to be a side effect, which is shown only if nothing else is."""
    is_one_word: bool = False
    """Whether it points at a word and that word's own counterpart."""
    has_new_role: bool = False


def differences(evidence: Evidence, weights: list[float], is_same: bool) -> list[Difference]:
    """Return the differences, the weightiest first: at least one, unless the texts are the same."""
    sides = evidence.alignment.sides
    groups = _grouped(sides, evidence.conflicts, weights)
    lacking = list(_lacking_phrases(sides, evidence.conflicts, weights))
    # A text that says part of the other may order its words as it likes.
    is_part = len({group.kind for group in lacking}) == 1 and not evidence.alignment.relations
    for group in groups:
        if group.kind == "roles" and not group.has_new_role:
            group.is_vague |= is_part or group.is_one_word
    groups = sorted(groups + lacking, key=lambda group: (group.is_vague, -group.weight))
    factor = _IF_SAME if is_same else 1
    shown = [
        group
        for group in groups
        if group.weight >= factor * (_LEAST_LACKING if group.kind in _LACKING else _LEAST_WEIGHT)
        and not group.is_vague
    ]
    return [_difference(sides, group) for group in shown or groups[: not is_same]]


def _difference(sides: tuple[Side, ...], group: _Group) -> Difference:
    extents = zip(sides, group.extents, strict=True)
    first, second = (_span(side, *extent) if extent else None for side, extent in extents)
    return Difference(group.kind, first, second)


def _grouped(
    sides: tuple[Side, ...], conflicts: list[Conflict], weights: list[float]
) -> list[_Group]:
    """Join the conflicts that are about the same words. The most telling speaks for each group."""
    weighed = [
        (weight, conflict)
        for weight, conflict in zip(weights, conflicts, strict=True)
        if weight > _NEGLIGIBLE and conflict.kind not in _LACKING
    ]
    groups: list[_Group] = []
    owners: dict[tuple[str, int, int], _Group] = {}
    for weight, conflict in sorted(weighed, key=lambda pair: _precedence(*pair)):
        is_structure = conflict.words[0] % 2 == conflict.words[1] % 2
        family: str = "structure" if is_structure else conflict.kind
        if conflict.features.get("break in place"):  # only the function words between differ
            family = "glue"
        marks = [(family, *mark) for mark in _marks(sides, conflict, is_structure)]
        group = next((owners[mark] for mark in marks if mark in owners), None)
        if group is None:
            is_vague = "break" in conflict.features or _follows_marker(conflict, conflicts)
            is_vague |= conflict.features.get("converse", 0) > 0.5
            side, other = sides[conflict.side], sides[1 - conflict.side]
            partner = side.partners[conflict.words[0] // 2]
            is_one_word = partner >= 0 and other.words[partner] is conflict.there
            group = _Group(conflict.kind, _extents(sides, conflict), 0, is_vague, is_one_word)
            groups.append(group)
        elif conflict.kind == "link" and weight > 0.2 * group.weight:
            group.kind = "link"
        # "from" becomes "to" because "bought" became "sold", which is the thing to show first.
        group.weight += weight / 3 if conflict.features.get("marker follows head") else weight
        group.has_new_role |= any(name in conflict.features for name in _NEW_ROLE)
        for mark in marks:
            owners.setdefault(mark, group)
    return groups


def _follows_marker(conflict: Conflict, conflicts: list[Conflict]) -> bool:
    """Tell whether a role is lost only since a preposition or a conjunction is another."""
    is_renamed = any(
        name.startswith("role changed=") and not {*CORE_ROLES} & {*re.split("[=/]", name)}
        for name in conflict.features
    )
    is_renamed |= {"role=link", "detached"} <= conflict.features.keys()  # an "or" is now "and"
    is_renamed &= "role taken" not in conflict.features
    return is_renamed and any("marker" in each.features for each in conflicts)


def _precedence(weight: float, conflict: Conflict) -> tuple[float, ...]:
    """Put first the plain swaps, in the order of the first text, and last the mere breaks."""
    if "mutual" in conflict.features and weight > _LEAST_LACKING:
        return 0, conflict.side, conflict.here.start
    return 1 + ("break" in conflict.features), -weight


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
    anchors = (conflict.there, conflict.here) if conflict.side else (conflict.here, conflict.there)
    return [
        _extent(side, anchor) if anchor else None
        for side, anchor in zip(sides, anchors, strict=True)
    ]


def _extent(side: Side, anchor: Place) -> Extent:
    """Return the offsets of a word or a marker; or of the whole name, for a part of one."""
    if not (isinstance(anchor, Word) and anchor.word_class == "name") or is_code(anchor.form):
        return anchor.start, anchor.end
    words = side.words
    first = last = words.index(anchor)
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
