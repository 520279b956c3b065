"""A last check of texts whose edits are each harmless: that they are so where they stand.

Together they must regroup nothing, and no word may change whose very form is at stake.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import starmap

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.edits import Edit, Texts, hull
from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.connectives import CAUSE, COMPLEMENTISER, CONDITIONS, JUNCTIONS
from ccgcomp.english.inflection import PAST
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import ATTRIBUTION, DATIVE
from ccgcomp.english.punctuation import QUOTES
from ccgcomp.english.set_phrases import HOW_TO
from ccgcomp.english.verbs import SAYING
from ccgcomp.reading.knowledge import word_classes

_COVERING = CONDITIONS | {ATTRIBUTION}
_GIVING = COPULA, DATIVE, ":"
_REPORTED = "complement", "object", COMPLEMENTISER


def scope_edits(texts: Texts) -> Iterator[Edit]:
    """Yield the words that stand in another sentence, or in another scope, or that must stay."""
    first, second = texts.sides
    written = range(second.analysis.written)
    kept = [p for p in range(first.analysis.written) if first.partners[p] in written]
    for positions in _regrouped(first, second, kept):
        partners = [first.partners[position] for position in positions]
        extents = [hull(first.words[p] for p in positions), hull(second.words[p] for p in partners)]
        yield Edit("move", "link", extents, (positions, partners))
    for position in kept:
        partner = first.partners[position]
        if _differ_in_letter(texts, position, partner):
            extents = [hull([first.words[position]]), hull([second.words[partner]])]
            yield Edit("word", "participant", extents, ([position], [partner]))
    for side, other in (texts.sides, texts.sides[::-1]):
        theirs = {other.partners[position] for position in _parted(other)}
        for position in _parted(side) - theirs:
            words = [position], [side.partners[position]]
            own = words[::-1] if side.index else words
            extents = [hull(s.words[p] for p in ps) for s, ps in zip(texts.sides, own, strict=True)]
            yield Edit("mark", "link", extents, own)


def _differ_in_letter(texts: Texts, *positions: int) -> bool:
    """Tell whether two words differ where no synonym, spelling or capital may stand for another."""
    places = list(zip(texts.sides, positions, strict=True))
    one, other = words = [side.words[position] for side, position in places]
    typed = {s.analysis.text[w.start : w.end] for s, w in zip(texts.sides, words, strict=True)}
    if len(typed) > 1 and all(starmap(_is_typed_in, places)):
        return True
    if one.value or one.is_term or other.is_term:
        return False
    if one.form == other.form:
        is_cased = one.node.spelling != other.node.spelling
        return (
            is_cased
            and any(starmap(_has_telling_capital, places))
            and all(map(_uses_capitals, texts.sides))
        )
    if one.is_plural == other.is_plural and any(starmap(_is_spoken_of, places)):
        return True
    idioms = list(starmap(_is_part_of_kept_idiom, places))
    is_open = all(word.is_ordinary for word in words) and one.key != other.key
    return is_open and (idioms[0] != idioms[1] or any(s.analysis.asks_about(p) for s, p in places))


def _is_typed_in(side: Side, position: int) -> bool:
    """Tell the last words of "set the password to blue sky"."""
    near = side.words[max(0, position - 2) : position]
    names = (
        i for i, word in enumerate(near, position - len(near)) if word.key in word_classes().typed
    )
    return any(side.words[index + 1].glue in _GIVING for index in names)


def _is_spoken_of(side: Side, position: int) -> bool:
    """Tell the "colour" of "how do you spell colour", and any one word in quotes."""
    word = side.words[position]
    near = side.words[max(0, position - 2) : position + 2]
    naming = word_classes().naming
    is_named = word.key not in naming and any(each.key in naming for each in near)
    is_said = side.words[0].key == HOW_TO and position == 2 and side.words[1].key in SAYING
    return is_named or is_said or {word.node.before.word, word.node.after.word} <= QUOTES


def _is_part_of_kept_idiom(side: Side, position: int) -> bool:
    rests = (own - {position} for own in side.analysis.idioms if position in own)
    return any(rest and all(side.partners[p] >= 0 for p in rest) for rest in rests)


def _has_telling_capital(side: Side, position: int) -> bool:
    """Tell "Turkey", and the defined term of "pay for the Goods", from a name or a heading."""
    word = side.words[position]
    node, is_two_sided = word.node, word.key in word_classes().two_sided
    is_alone = node.before.word.isalpha() and not any(
        each.spelling.istitle() and each.token for each in (node.before, node.after)
    )
    is_rule = not side.analysis.is_worded_as_question and all(w.tense != PAST for w in side.words)
    is_common = "NOUN" in dictionary_lemmas(node.word)
    return node.spelling.istitle() and is_alone and (is_two_sided or (is_rule and is_common))


def _uses_capitals(side: Side) -> bool:
    return not (side.analysis.text.islower() or side.analysis.text.isupper())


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
