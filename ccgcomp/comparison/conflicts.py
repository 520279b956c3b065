"""Conflicts: what may be a difference between two aligned texts, described for weighing.

This module finds those of single words, `structure` those of roles, and `order` those of order.
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from math import log1p
from typing import NamedTuple

from ccgcomp.comparison.agreement import RELATIONS, TRAITS
from ccgcomp.comparison.alignment import Alignment, Side
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.words import Marker, Word
from ccgcomp.english import auxiliaries, negation, prepositions
from ccgcomp.english.connectives import LINK_SENSES
from ccgcomp.english.inflection import are_two_parties
from ccgcomp.english.numbers import Value
from ccgcomp.english.numbers.words import DAYS
from ccgcomp.english.prepositions import DATIVE, SOURCE
from ccgcomp.reading.symbols import is_code

Features = dict[str, float]
Place = Word | Marker

_TIME, _PLACE = TRAITS.index("time"), TRAITS.index("place")
_LIVING, _AFFIRMS = TRAITS.index("living"), TRAITS.index("affirms")


class Conflict(NamedTuple):
    """Something that one text says and the other may not. Each text's are found in turn."""

    side: int
    """0 if it is the first text's, and 1 if it is the second's."""
    kind: Kind
    here: Place
    there: Place | None
    """What the other text has instead."""
    words: tuple[int, int]
    """The two words whose traits bear on it, each as `word_code` gives it, or -1."""
    features: Features
    is_structural: bool = False
    """Whether it rests on the parse."""


def word_code(side: Side, position: int) -> int:
    """Return one number for a word of either text."""
    return 2 * position + side.index


def word_conflicts(alignment: Alignment, side: Side, other: Side) -> Iterator[Conflict]:
    """Yield the words of one text that the other lacks, replaces, or marks differently."""
    markers = set()
    for position, word in enumerate(side.words):
        partner = side.partners[position]
        if word.joiner and position and (conflict := _rejoined(side, other, position)):
            yield conflict
        if word.is_auxiliary and (partner < 0 or other.words[partner].is_auxiliary):
            continue
        if partner < 0:
            if position not in side.covered and not is_said_elsewhere(side, other, position):
                yield _lacking(alignment, side, other, position)
            continue
        counterpart = other.words[partner]
        codes = word_code(side, position), word_code(other, partner)
        is_flipped = bool(word.negation) != bool(counterpart.negation)
        if relations := alignment.relation(side, position):
            conflict = _replaced(alignment, side, other, position, relations)
            is_flipped &= "cancelled" not in conflict.features
            yield conflict
        if _is_prevented_alike(side, other, word):
            continue
        for kind, here, there, features in _marks(side, other, word, counterpart, is_flipped):
            if here not in markers:
                markers.add(here)
                yield Conflict(
                    side.index, kind, here, there, codes, features | {"reworded": bool(relations)}
                )


def _rejoined(side: Side, other: Side, position: int) -> Conflict | None:
    """Return the conflict of an "and" before a word with an "or" in the other text, if any."""
    before, after = side.partners[position - 1 : position + 1]
    # Its place there is before the same word, after the word before, or where the two are swapped.
    places = (after, before + 1, before) if before >= 0 else (after,)
    partner = next((p for p in places if 0 <= p < len(other.words) and other.words[p].joiner), -1)
    ours, theirs = (
        side.words[position].joiner,
        other.words[partner].joiner if partner >= 0 else None,
    )
    if not (ours and theirs) or ours.sense == theirs.sense:
        return None
    features: Features = {"marker": 1, "opposite markers": 1, "marker in place": 1}
    codes = word_code(side, position), word_code(other, partner)
    return Conflict(side.index, "link", ours, theirs, codes, features)


def _is_prevented_alike(side: Side, other: Side, word: Word) -> bool:
    """Tell whether a word is denied by "bars it from", where the other text has just "bars"."""
    marker = word.modality.get(auxiliaries.FORBIDDEN)
    if not (marker and word.negation and word.negation.start == marker.start):
        return False
    partners = (side.partners[governor] for _, governor in word.governors)
    return any(p >= 0 and not other.words[p].is_auxiliary for p in partners)


def is_said_elsewhere(side: Side, other: Side, position: int) -> bool:
    """Tell whether a word only repeats one that the other text gives once, in the same roles."""
    word, keys = side.words[position], side.analysis.keys_of(position)[-1:]
    if word.negation or not word.governors or keys[0] not in other.analysis.by_key:
        return False
    return all(
        other.analysis.has_role(translated(side, other, governor), role, keys)
        for role, governor in word.governors
    )


def translated(side: Side, other: Side, position: int) -> str:
    """Return the key of a word's counterpart, or its own if it has none."""
    partner = side.partners[position]
    return (side.words[position] if partner < 0 else other.words[partner]).key


def _lacking(alignment: Alignment, side: Side, other: Side, position: int) -> Conflict:
    word, partners = side.words[position], side.partners
    role, governor = word.governors[0] if word.governors else ("none", -1)
    is_held = governor >= 0 and partners[governor] >= 0
    features: Features = {
        "lacking": 1,
        f"lacking role={role}": 1,
        f"lacking word={word.key}": 1,
        "nearest": alignment.nearest[side.index][position],
        "agreed elsewhere": alignment.agreement[side.index][position],
        "repeated": word.key in other.analysis.by_key,
        "has antecedent": len(side.analysis.keys_of(position)) > 1,
        "governor aligned": is_held,
        "dependants aligned": log1p(sum(partners[p] >= 0 for _, p in word.dependants)),
        "after lacking": position > 0 and partners[position - 1] < 0,
        "before lacking": position + 1 < len(partners) and partners[position + 1] < 0,
        "has modality": bool(word.modality),
        "takes clause": any(
            r == "complement" and side.words[p].is_event for r, p in word.dependants
        ),
    }
    if is_held:
        rivals = [p for r, p in other.words[partners[governor]].dependants if r == role]
        features["role refilled"] = any(other.partners[p] < 0 for p in rivals)
        features["role taken"] = any(
            other.partners[p] >= 0
            and (role, governor) not in side.words[other.partners[p]].governors
            for p in rivals
        )
    code = word_code(side, position)
    if _takes_infinitive(side, position) and (partner := partners[position + 1]) >= 0:
        fact = other.words[partner]
        if fact.tense not in (None, "future") and not (fact.modality or fact.negation):
            features["hedges"] = 1 - side.analysis.features[position, _AFFIRMS]
            if features["hedges"] > 0.5:  # "hopes to sell", against "sold"
                codes = code, word_code(other, partner)
                return Conflict(side.index, "modality", word, fact, codes, features)
    kind: Kind = "added" if side.index else "omitted"
    return Conflict(side.index, kind, word, None, (code, -1), features)


def _takes_infinitive(side: Side, position: int) -> bool:
    """Tell whether a word is a predicate, and the next is its infinitive."""
    return side.words[position].word_class in ("verb", "adjective") and any(
        word.glue in auxiliaries.INFINITIVES and word.is_event and not word.marker
        for word in side.words[position + 1 : position + 2]
    )


def _replaced(
    alignment: Alignment, side: Side, other: Side, position: int, relations: list[float]
) -> Conflict:
    partner = side.partners[position]
    word, counterpart = side.words[position], other.words[partner]
    features: Features = dict(zip(RELATIONS, relations, strict=True))
    is_turned = any(
        role == "subject" != their_role and side.partners[ours] == theirs
        for role, ours in word.dependants
        for their_role, theirs in counterpart.dependants
    )
    features["converse"] *= is_turned
    features["turned"] = is_turned
    if bool(word.negation) != bool(counterpart.negation):
        are_qualities = "adjective" in (word.word_class, counterpart.word_class)
        denial = max(features["opposite"], features["exclusive"] * (0.7 if are_qualities else 0.5))
        if denial > 0.35:  # as in "not allowed" and "forbidden"
            features = {"cancelled": denial, "synonym": denial, "wider": denial}
    cosine = alignment.cosine(side, position, partner)
    agrees = max(features["wider"], features.get("derived", 0))
    ours = {(role, side.partners[p]) for role, p in word.governors + word.dependants}
    theirs = set(counterpart.governors + counterpart.dependants)
    beside = sum(_is_parallel(side, other, position + step, partner + step) for step in (-1, 1))
    features |= {
        "replaced": 1,
        f"replaced word={word.key}": 1,
        "cosine": cosine,
        "unrelated": not any(relations),
        "disagrees": 1 - agrees,
        "disagrees in place": (1 - agrees) * beside / 2,
        "in place": beside / 2,
        "same glue": word.glue == counterpart.glue,
        "same roles": len(ours & theirs) / max(1, len(ours), len(theirs)),
        "same class": word.word_class == counterpart.word_class,
        "repeated": word.key in other.analysis.by_key,
        "refers": not set(side.analysis.keys_of(position)).isdisjoint(
            other.analysis.keys_of(partner)
        ),
        "is core": any(role in ("subject", "object") for role, _ in word.governors),
    }
    if _takes_infinitive(side, position) and _takes_infinitive(other, partner):
        change = side.analysis.features[position] - other.analysis.features[partner]
        features["hedges"] = abs(change[_AFFIRMS])
    if word.value and counterpart.value:
        features |= _value_features(word.value, counterpart.value)
    elif is_code(word.form) and is_code(counterpart.form):
        features |= {"values clash": 1, "cosine": 0}
    elif word.word_class != "value" and not are_two_parties(word.key, counterpart.key):
        likeness = SequenceMatcher(None, word.key[:30], counterpart.key[:30])
        features["spelt alike"] = (
            likeness.quick_ratio() > 0.7 and max(0, likeness.ratio() - 0.6) * 2.5
        )
    codes = word_code(side, position), word_code(other, partner)
    return Conflict(
        side.index, _kind(side, other, position, features), word, counterpart, codes, features
    )


def _is_parallel(side: Side, other: Side, position: int, expected: int) -> bool:
    """Tell whether a word has its counterpart where it is expected, or both are past the edge."""
    if 0 <= position < side.analysis.written:
        return side.partners[position] == expected
    return not 0 <= expected < other.analysis.written


def _value_features(first: Value, second: Value) -> Features:
    """Say whether two values could be one, as "March 3" and "3 March 2020" could."""

    def fits(one: str | None, other: str | None) -> bool:
        if not (one and other) or (
            one[0].isalpha() != other[0].isalpha() and "-" in one and "-" in other
        ):
            return "-" in f"{one}{other}" or not (one and other)
        return len(one) == len(other) and all(
            a == b or "X" in (a, b) for a, b in zip(one, other, strict=True)
        )

    is_compatible = (
        first.amount == second.amount
        and fits(first.date, second.date)
        and fits(first.time, second.time)
        and (first.unit == second.unit or not (first.unit and second.unit))
    )
    bounds = {first.bound, second.bound}
    is_compatible &= len(bounds - {None, "about"}) == 0 or len(bounds) == 1
    return {"values fit": is_compatible, "values clash": not is_compatible, "cosine": 0}


def _kind(side: Side, other: Side, position: int, features: Features) -> Kind:
    """Name the difference between two words that stand for one another."""
    pair = (side, position), (other, side.partners[position])
    words = [each.words[p] for each, p in pair]
    traits = (side.analysis.features[position] + other.analysis.features[pair[1][1]]) / 2
    classes = {word.word_class for word in words}
    if features.get("hedges", 0) > 0.5:
        return "modality"
    if any(w.key in DAYS or (w.value and (w.value.date or w.value.time)) for w in words):
        return "circumstance"
    if classes & {"value", "quantifier"}:
        return "quantity"
    is_setting = all(word.marker and word.marker.sense in prepositions.SETTINGS for word in words)
    if traits[_TIME] > 0.4 and "verb" not in classes:
        return "circumstance"
    is_predicate = any(
        w.word_class in ("verb", "adverb") or (w.word_class == "adjective" and w.is_event)
        for w in words
    )
    if (
        features.get("opposite", 0) > 0.4 and not classes & {"noun", "name", "pronoun"}
    ) or is_predicate:
        return "opposite"
    if is_setting and ("name" in classes or traits[_PLACE] > 0.2 or not words[0].dependants):
        return "circumstance"
    is_thing = "name" in classes or traits[_LIVING] > 0.3  # as "mother" and "father" are
    return "opposite" if features.get("opposite", 0) > 0.5 and not is_thing else "participant"


def _marks(
    side: Side, other: Side, word: Word, counterpart: Word, is_flipped: bool
) -> Iterator[tuple[Kind, Place, Place, Features]]:
    """Yield each way in which a word is marked, and its counterpart is not."""
    if is_flipped and word.negation:
        surplus = side.analysis.negations - other.analysis.negations
        features = {
            "negation": 1.0,
            f"negation={word.negation.sense}": 1,
            "negation moved": surplus <= 0,
        }
        yield "negation", _stretched(word.negation, word), counterpart, features
    for sense, marker in word.modality.items():
        if not any(modals_agree(sense, each, is_flipped) for each in counterpart.modality):
            theirs, instead = next(iter(counterpart.modality.items()), ("", None))
            is_moved = any(sense in each.modality for each in other.words)
            senses = "/".join(
                sorted(auxiliaries.PLAIN_MODALITIES.get(each, each) for each in (sense, theirs))
            )
            features = {"modality": 1, f"modality={senses}": 1, "modality moved": is_moved}
            features["modality replaced"] = bool(instead)
            yield "modality", marker, instead or counterpart, features
    if word.tense and counterpart.tense and word.tense != counterpart.tense:
        if not (word.modality or counterpart.modality):
            tenses = "/".join(sorted([word.tense, counterpart.tense]))
            yield "modality", word, counterpart, {"tense": 1, f"tense={tenses}": 1}
    elif word.is_plural and counterpart.word_class == "noun" and not counterpart.is_plural:
        yield "quantity", word, counterpart, {"plural": 1}
    yield from _marker_changes(side, other, word, counterpart)


def _marker_changes(
    side: Side, other: Side, word: Word, counterpart: Word
) -> Iterator[tuple[Kind, Place, Place, Features]]:
    """Yield the change of a word's preposition or conjunction, if its counterpart has another."""
    ours, theirs = word.marker, counterpart.marker
    if side.turned and ours and theirs and {ours.sense, theirs.sense} == {DATIVE, SOURCE}:
        return
    if ours and theirs and len({ours.sense, theirs.sense} - {negation.PREPOSITION}) == 2:
        senses = "/".join(sorted([ours.sense, theirs.sense]))
        is_opposite = frozenset((ours.sense, theirs.sense)) in prepositions.OPPOSITES
        position = side.words.index(word)
        features: Features = {
            "marker": 1,
            "plain markers": len(prepositions.VAGUE & {ours.sense, theirs.sense}),
            f"marker={ours.sense}": 1,
            f"marker={theirs.sense}": 1,
            f"markers={senses}": 1,
            "opposite markers": is_opposite,
            "marker follows head": any(
                side.partners[p] >= 0 and side.words[p].key != translated(side, other, p)
                for _, p in word.governors
            ),
            "marker in place": _is_parallel(side, other, position - 1, side.partners[position] - 1),
            "marker moved": any(
                each.marker and each.marker.sense == ours.sense for each in other.words
            ),
        }
        is_link = ours.sense in LINK_SENSES and theirs.sense in LINK_SENSES
        is_time = ours.sense in prepositions.SETTINGS and not any(
            w.is_event and w.tense for w in side.words[position : position + 3]
        )
        yield "link" if is_link and not is_time else "circumstance", ours, theirs, features


def modals_agree(first: str, second: str, is_flipped: bool) -> bool:
    """Tell whether two modalities are one, leaving aside that only one of them may be denied."""
    senses = {first, second}
    if is_flipped and senses == {auxiliaries.OPTIONAL, auxiliaries.NECESSARY}:
        return True
    is_forbidden = auxiliaries.FORBIDDEN in senses and not senses.isdisjoint(auxiliaries.FORBIDDING)
    return first == second or is_forbidden


def _stretched(marker: Marker, word: Word) -> Marker:
    """Return a marker together with its word, if the two stand side by side."""
    return marker._replace(end=word.end) if 0 <= word.start - marker.end <= 4 else marker
