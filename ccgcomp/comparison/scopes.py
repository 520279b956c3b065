"""A last check of texts whose edits are each harmless: that together they regroup nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.edits import Edit, Texts, hull
from ccgcomp.english.connectives import CAUSE, COMPLEMENTISER, CONDITIONS, JUNCTIONS
from ccgcomp.english.prepositions import ATTRIBUTION

_COVERING = CONDITIONS | {ATTRIBUTION}
_REPORTED = "complement", "object", COMPLEMENTISER


def scope_edits(texts: Texts) -> Iterator[Edit]:
    """Yield the words that stand in another sentence, or in the scope of other words."""
    first, second = texts.sides
    written = range(second.analysis.written)
    kept = [p for p in range(first.analysis.written) if first.partners[p] in written]
    for positions in _regrouped(first, second, kept):
        partners = [first.partners[position] for position in positions]
        extents = [hull(first.words[p] for p in positions), hull(second.words[p] for p in partners)]
        yield Edit("move", "link", extents, (positions, partners))
    for side, other in (texts.sides, texts.sides[::-1]):
        theirs = {other.partners[position] for position in _parted(other)}
        for position in _parted(side) - theirs:
            words = [position], [side.partners[position]]
            own = words[::-1] if side.index else words
            extents = [hull(s.words[p] for p in ps) for s, ps in zip(texts.sides, own, strict=True)]
            yield Edit("mark", "link", extents, own)


def _regrouped(first: Side, second: Side, kept: list[int]) -> Iterator[list[int]]:
    """Yield the words that have gone to another sentence, or joined one that may cover them."""
    groups = defaultdict(list)
    for position in kept:
        sentences = first.words[position].sentence, second.words[first.partners[position]].sentence
        groups[sentences].append(position)
    ours, theirs = (Counter(sentences[index] for sentences in groups) for index in (0, 1))
    for (one, other), own in groups.items():
        is_split, is_joined = ours[one] > 1, theirs[other] > 1
        side, sentence = (first, one) if is_split else (second, other)
        if (is_split and is_joined) or ((is_split or is_joined) and _has_scope(side, sentence)):
            yield own


def _has_scope(side: Side, sentence: int) -> bool:
    """Tell whether a sentence has a condition, a source or a reported clause."""
    return any(
        role in _COVERING
        or (role in _REPORTED and word.word_class == "verb" and word.tense is not None)
        for word in side.words
        if word.sentence == sentence
        for role, _ in word.governors
    )


def _parted(side: Side) -> set[int]:
    """Return the words after a comma that sets a scope: "A and B, or C"; "not A, because B"."""
    keys = {mark.key for mark in side.analysis.marks}
    bounded = (JUNCTIONS if keys >= JUNCTIONS else set()) | (
        {CAUSE} if side.analysis.negations else set()
    )
    marks = (m for m in side.analysis.marks if m.key in bounded and m.node.before.word == ",")
    return {m.next for m in marks if m.next < len(side.words) and side.partners[m.next] >= 0}
