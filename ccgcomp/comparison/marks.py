"""The edits of function words and of tense: what marks a word in one text and not in the other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from ccgcomp.comparison import phrase_marks, verb_marks
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.edits import EQUIVALENT, Edit, Extent, Finding, Texts, hull
from ccgcomp.comparison.literals import is_prose
from ccgcomp.comparison.mark_changes import Change
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.words import INFINITIVE_KEY, Mark, Word, marker_of
from ccgcomp.english import connectives, prepositions, pronouns
from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.reading.nominals import is_denied_quantifier

_FAMILIES: dict[str, tuple[Kind, Callable[[Change], Finding]]] = {
    "polarity": ("negation", verb_marks.judge_polarity),
    "modality": ("modality", verb_marks.judge_modality),
    "tense": ("modality", verb_marks.judge_tense),
    "role": ("circumstance", phrase_marks.judge_role),
    "link": ("link", phrase_marks.judge_link),
    "determiner": ("quantity", phrase_marks.judge_determiner),
    "punctuation": ("link", phrase_marks.judge_punctuation),
}
_TESTS_OF_PLACE = 4
_BESIDE = 4  # characters, within which a function word is shown together with its word


def mark_edits(texts: Texts, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Yield the edits of function words. Those of a phrase that one text lacks join its edit."""
    first, second = texts.sides
    groups: dict[tuple[int, str], tuple[list[Mark], list[Mark]]] = defaultdict(lambda: ([], []))
    for side, marks in zip(texts.sides, _unmatched(first, second), strict=True):
        lone = {p: e for e in edits for p in e.words[side.index] if side.partners[p] < 0}
        for mark in (each for each in marks if (side.index, each.node.token) not in texts.spent):
            anchor = _anchor(side, mark, lone)
            if anchor in lone and not (lone[anchor].is_equivalent and _is_weighty(mark)):
                _absorb(lone[anchor], side.index, mark)
            elif anchor < 0 or side.partners[anchor] < 0:
                yield _stray(side, mark)
            else:
                position = side.partners[anchor] if side.index else anchor
                groups[position, _family(mark)][side.index].append(mark)
    for position, partner in enumerate(first.partners):
        for family in _unlike(first.words[position], second.words[partner]) if partner >= 0 else ():
            groups.setdefault((position, family), ([], []))
    for (position, family), both in groups.items():
        partner = first.partners[position]
        words = first.words[position], second.words[partner]
        extents = [_extent(own, word, family) for own, word in zip(both, words, strict=True)]
        kind, judge = _FAMILIES[family]
        edit = Edit("mark", kind, extents, ([position], [partner]), marks=both)
        edit.finding = judge(Change(texts, edit, position, words, both))
        yield edit


def _unlike(one: Word, other: Word) -> Iterator[str]:
    """Yield the families in which two words differ, even if no function word shows it."""
    if bool(one.negation) != bool(other.negation):
        yield "polarity"
    if one.is_event and (one.node.word != other.node.word or one.tense != other.tense):
        yield "tense"
    if one.modality.keys() != other.modality.keys():
        yield "modality"


def _unmatched(first: Side, second: Side) -> tuple[list[Mark], list[Mark]]:
    """Return each text's function words that the other does not have in the same place."""
    ours, theirs = first.analysis.marks, second.analysis.marks
    for test in range(_TESTS_OF_PLACE):
        if not (ours and theirs):
            break
        waiting = defaultdict(list)
        for mark in theirs:
            waiting[mark.key, _place(second, mark, test)].append(mark)
        left = []
        for mark in ours:
            own = waiting.get((mark.key, _place(first, mark, test)))
            left += [] if own and own.pop(0) else [mark]
        ours, theirs = (
            left,
            sorted((m for own in waiting.values() for m in own), key=lambda m: m.node),
        )
    copulas = [[m for m in own if m.node.lemma == COPULA] for own in (ours, theirs)]
    is_alone = all(
        sum(m.node.lemma == COPULA for m in s.analysis.marks) == 1 for s in (first, second)
    )
    if is_alone and all(copulas) and copulas[0][0].key == copulas[1][0].key:  # it has only moved
        return [m for m in ours if m not in copulas[0]], [m for m in theirs if m not in copulas[1]]
    return ours, theirs


def _place(side: Side, mark: Mark, test: int) -> Hashable:
    """Return where a function word stands, by one of a series of ever looser tests.

    A denial is in the same place only before the same word, since its scope starts there.
    """

    def seen(position: int) -> Hashable:
        if not 0 <= position < side.analysis.written:
            return "start" if position < 0 else "end"
        if side.index:
            return position
        return side.partners[position] if side.partners[position] >= 0 else object()

    following = mark.next
    if test == 0:
        return seen(following - 1), seen(following)
    if mark.node.function != "polarity":
        beside = (mark.owner, following, following - 1)[test - 1]
        return object() if test == 1 and mark.owner < 0 else seen(beside)
    while test > 1 and following < side.analysis.written and side.partners[following] < 0:
        is_listed = any(word.joiner for word in side.words[following + 1 : following + 2])
        if not (is_listed or side.words[following].node.hosts):  # only these are passed over
            break
        following += 1
    return seen(following)


def _anchor(side: Side, mark: Mark, lone: Mapping[int, Edit]) -> int:
    """Return the position of the word that a function word goes with, or -1 if there is none."""
    words, after = side.words, min(mark.next, side.analysis.written - 1)
    if after < 0 or mark.node.function in ("link", "punctuation") or mark.key in pronouns.RELATIVES:
        beside = (p for p in (after, mark.next - 1) if p in lone and not lone[p].is_equivalent)
        return next(beside, after)
    anchor = after if mark.owner < 0 or is_denied_quantifier(mark.node) else mark.owner
    if mark.node.function == "tense" and mark.owner < 0:
        own = (p for p, w in enumerate(words) if w.is_event and w.sentence == words[after].sentence)
        anchor = next(own, after)
    while anchor in side.covered:
        anchor += 1
    is_idle = anchor in lone and lone[anchor].is_equivalent
    if words[anchor].folded == "modal" or (is_idle and _is_weighty(mark)):
        heirs = [p for _, p in words[anchor].dependants if words[p].is_event and p > anchor]
        heirs += range(anchor + 1, side.analysis.written)
        return next((position for position in heirs if side.partners[position] >= 0), anchor)
    return anchor


def _is_weighty(mark: Mark) -> bool:
    """Tell whether a function word says something, even beside a word that says nothing new."""
    return mark.node.function in ("polarity", "modality") or mark.key in connectives.LINK_SENSES


def _absorb(edit: Edit, index: int, mark: Mark) -> None:
    edit.marks[index].append(mark)
    own, span = edit.extents[index], marker_of(mark.node)
    if own and not (is_prose(mark.node) and span.start >= own[1]):
        edit.extents[index] = min(own[0], span.start), max(own[1], span.end)
    if features := edit.finding.features:
        more = None if _is_weighty(mark) else features | {f"with={_family(mark)}": 1}
        edit.finding = edit.finding._replace(features=more)


def _stray(side: Side, mark: Mark) -> Edit:
    """Return the edit of a function word that goes with no word which both texts have."""
    edit = Edit("mark", "added" if side.index else "omitted", [None, None], ([], []))
    edit.extents[side.index] = hull([marker_of(mark.node)])
    if is_prose(mark.node) and side.words:
        edit.finding = EQUIVALENT
    return edit


def _family(mark: Mark) -> str:
    function = str(mark.node.function)
    if mark.key == INFINITIVE_KEY:
        return "tense"
    if function == "link" and not mark.key[0].isalnum():
        return "punctuation"
    return "role" if mark.key in prepositions.SENSES and function != "polarity" else function


def _extent(marks: list[Mark], word: Word, family: str) -> Extent | None:
    """Return the offsets of some function words, or of their word if there are none."""
    places = [marker_of(mark.node) for mark in marks]
    if family == "modality":
        places = places or list(word.modality.values())
    elif family == "polarity" and word.negation:
        places.append(word.negation)
    is_beside = places and 0 <= word.start - max(place.end for place in places) <= _BESIDE
    is_shown = not places or (is_beside and family in ("polarity", "tense"))
    return hull([*places, word] if is_shown else places)
