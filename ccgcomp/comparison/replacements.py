"""The edits of content words that stand for one another: in another form, or another word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal

from ccgcomp.comparison.agreement import breadth, hypernyms
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Features
from ccgcomp.comparison.edits import (
    EQUIVALENT,
    OPPOSED,
    OTHER,
    UNKNOWN,
    Edit,
    Finding,
    Texts,
    whole_name,
)
from ccgcomp.comparison.literals import keeps_case
from ccgcomp.comparison.records import Kind, Relation
from ccgcomp.comparison.words import OPEN_CLASSES, Word
from ccgcomp.english import negation, prepositions, pronouns
from ccgcomp.english.auxiliaries import ABILITY, COPULA, LIGHT_VERBS, MANY_SIDED
from ccgcomp.english.determiners import AMOUNTS, INDEFINITE, SHIFTED_BY_ARTICLE, UNIVERSAL
from ccgcomp.english.inflection import COLLECTIVE_PLURALS, PAST, are_two_parties, has_degree
from ccgcomp.english.lemmas import base_form
from ccgcomp.english.monotonicity import EXISTENTIAL, FOCUSING, SCALES
from ccgcomp.lexicon.spelling import standard
from ccgcomp.reading.knowledge import word_classes
from ccgcomp.reading.symbols import is_code
from ccgcomp.support.arrays import unit_rows

_PADDED = re.compile(r"0\d+|\d+\.\d*0")  # as a code or a version is
_GRADED = "adjective", "adverb"
_UNJUDGED = FOCUSING | SHIFTED_BY_ARTICLE
_AGREES = 0.35  # the strength in the table of agreement, below which two words do not agree


def replacement_edits(texts: Texts) -> Iterator[Edit]:
    """Yield an edit for each pair of aligned words that are not spelt alike."""
    first, second = texts.sides
    for position, partner in enumerate(first.partners):
        if partner < 0:
            continue
        one, other = first.words[position], second.words[partner]
        conflict = texts.conflict_of(position, "replaced")
        kind: Kind = "quantity" if one.value or one.is_plural != other.is_plural else "participant"
        typed = [
            s.analysis.text[w.start : w.end] for s, w in zip(texts.sides, (one, other), strict=True)
        ]
        if (
            typed[0] != typed[1]
            and typed[0].lower() == typed[1].lower()
            and _keep_case(texts, one, other)
        ) or (one.key == other.key == pronouns.HEARER and _is_other_person(texts, one, other)):
            finding = UNKNOWN
        elif one.value and other.value:
            finding = _of_values(texts, one, other, *typed)
        elif typed[0].lower() == typed[1].lower() and not _differ_unseen(one, other):
            if typed[0] == typed[1] and not conflict:
                continue
            finding = EQUIVALENT
        elif conflict:
            finding = _of_words(texts, position, partner, conflict.features)
        elif one.key != other.key and one.is_auxiliary and other.is_auxiliary:
            finding = _of_auxiliaries(one, other)
        elif one.node.leaf.word != other.node.leaf.word:
            finding = _of_forms(texts, position, one, other)
        else:
            continue
        extents = whole_name(first, one), whole_name(second, other)
        kind = conflict.kind if conflict else kind
        yield Edit("word", kind, [*extents], ([position], [partner]), finding)


def _is_other_person(texts: Texts, *words: Word) -> bool:
    """Tell the "your" of "how do you find your file" from that of "how do I find your file"."""
    return len({side.analysis.is_asker(words[side.index]) for side in texts.sides}) > 1


def _differ_unseen(*words: Word) -> bool:
    """Tell "us" from "US", and the verb of "turn it on" from that of "turn it"."""
    return words[0].key != words[1].key and any(
        word.word_class == "pronoun" or word.has_loose_particle for word in words
    )


def _keep_case(texts: Texts, *words: Word) -> bool:
    """Tell whether capitals matter in two words that differ in nothing else, as "MB" and "Mb"."""
    places = [(s.analysis.text, w.start, w.end) for s, w in zip(texts.sides, words, strict=True)]
    if any(text.isupper() for text, _, _ in places):
        return False
    typed = (text[start:end] for text, start, end in places)
    is_mixed = not (words[0].value or any(each.istitle() or each.islower() for each in typed))
    return is_mixed or any(keeps_case(*place) for place in places)


def _of_values(texts: Texts, one: Word, other: Word, ours: str, theirs: str) -> Finding:
    assert one.value and other.value
    relation = other.value.relation(one.value)
    if ours == theirs and (one.key == other.key or relation == "equal"):
        return EQUIVALENT
    if relation in ("narrower", "wider"):
        return Finding(relation, matters=True)
    if relation != "equal":  # the "3" of "3 or 4 years" may be "3 years"
        is_alike = one.value.amount == other.value.amount is not None
        is_part = is_alike and (ours in theirs or theirs in ours)
        return UNKNOWN if is_part and bool(one.value.unit) != bool(other.value.unit) else OTHER
    is_padded = any(map(_PADDED.fullmatch, (ours, theirs))) and one.value.amount is not None
    if is_padded and ours[0].isdigit() and theirs[0].isdigit():
        return OTHER
    rests = {
        _outside_value(side, word) for side, word in zip(texts.sides, (one, other), strict=True)
    }
    return EQUIVALENT if len(rests) == 1 else UNKNOWN


def _outside_value(side: Side, word: Word) -> str:
    """Return the characters of a value's tokens that neither it nor another word accounts for."""
    text, own = side.analysis.text, word.node.quantity
    rest = text[word.start : own.start] + text[own.end : word.end] if own else ""
    return "" if rest[:1] == "-" and rest[1:].isalpha() else rest.lower().strip(". ")


def _of_auxiliaries(one: Word, other: Word) -> Finding:
    """Judge two verbs whose denial, modality or roles have been handed to other words."""
    keys = frozenset((one.key, other.key))
    is_alike = keys in word_classes().synonyms
    if one.folded == other.folded == "modal":
        is_alike = len(keys & ABILITY) != 1
    elif one.folded == other.folded == "light":  # "made a payment", and "received a payment"
        is_alike = len(set(map(LIGHT_VERBS.get, keys))) == 1 and keys.isdisjoint(MANY_SIDED)
    return EQUIVALENT if is_alike else UNKNOWN


def _of_forms(texts: Texts, position: int, one: Word, other: Word) -> Finding:
    """Judge two spellings of one word. A verb's tense is for `marks` to judge."""
    words, classes = (one, other), {one.word_class, other.word_class}
    forms = [
        standard(word.form if word.word_class in OPEN_CLASSES else word.node.word) for word in words
    ]
    if one.is_term or one.key != other.key:  # a phrase for a phrase, or a compound written apart
        return EQUIVALENT
    if forms[0] == forms[1]:  # the versions 2.1 and 2.10 have one key
        is_code_like = any(map(_PADDED.fullmatch, (one.node.word, other.node.word)))
        return OTHER if is_code_like and one.node.word != other.node.word else EQUIVALENT
    if classes == {"pronoun"}:
        return UNKNOWN if len(pronouns.REFLEXIVES.intersection(forms)) == 1 else EQUIVALENT
    if classes == {"quantifier"}:
        kinds = {
            form in pronouns.INDEFINITE_PERSONS for form in forms if form in pronouns.QUANTIFIED
        }
        if set(forms) <= AMOUNTS:  # "how much fish", and "how many fish"
            return UNKNOWN
        return OTHER if len(kinds) == 2 else EQUIVALENT
    if "verb" in classes and one.is_event and other.is_event:
        return UNKNOWN if len(classes) > 1 and texts.lost(position) else EQUIVALENT
    if one.is_plural != other.is_plural and "verb" not in classes:
        return _of_number(texts.sides[0], one, other)
    if classes & {*_GRADED} and any(map(has_degree, forms)):
        return OTHER
    if classes == {"name"}:
        return (
            EQUIVALENT
            if "".join(forms[0].split(".")) == "".join(forms[1].split(".")) or is_code(one.form)
            else UNKNOWN
        )
    features: Features = {"form": 1, f"forms={sorted(classes)}": 1}
    return UNKNOWN if texts.lost(position) else Finding(features=features)


def _of_number(side: Side, one: Word, other: Word) -> Finding:
    """Judge a plural for a singular. "Every bill" is "all bills", and a question leaves it open."""
    plural, singular = (one.node, other.node) if one.is_plural else (other.node, one.node)
    opener = side.words[0]
    nouns = (word for word in side.words if word.word_class == "noun" and not word.node.hosts)
    if one.key in word_classes().two_sided and not singular.quantifier:  # "glass", and "glasses"
        return UNKNOWN
    is_asked = opener.key in pronouns.QUESTION_WORDS and opener.node.after.lemma == COPULA
    is_asked &= all(word.word_class != "pronoun" for word in side.words[: side.words.index(one)])
    if (is_asked and next(nouns, None) is one) or (singular.quantifier and plural.quantifier):
        return EQUIVALENT
    if singular.category.is_modifier:  # "a drugs test", and "a drug test"
        return Finding(features={"plural": 1})
    has_article = any(node.lemma == INDEFINITE for node in singular.markers)
    is_open = opener.key.split()[0] in pronouns.QUESTION_WORDS and all(
        w.tense != PAST for w in side.words
    )
    if has_article and is_open and not any(n.function == "determiner" for n in plural.markers):
        return EQUIVALENT
    return Finding("wider" if one.is_plural else "narrower") if has_article else UNKNOWN


def _of_words(texts: Texts, position: int, partner: int, known: Features) -> Finding:
    """Judge two different words, given the features of their conflict."""
    first, second = texts.sides
    words = one, other = first.words[position], second.words[partner]
    classes, keys = {one.word_class, other.word_class}, (one.key, other.key)
    is_flipped = bool(one.negation) != bool(other.negation)
    if texts.glossary and texts.glossary.keeps_apart(*keys):
        return OTHER
    if is_flipped and (_are_complements(one, other) or _is_dual(texts, position, partner)):
        texts.excused.add(position)
        return EQUIVALENT
    if (
        position in first.turned
        or (first.analysis.is_asker(one) and second.analysis.is_asker(other))
        or (one.form == other.form and classes != {"verb"})  # one spelling, with two lemmas
        or _is_antecedent(first, position, other)
        or _is_antecedent(second, partner, one)
    ):
        return EQUIVALENT
    if (
        "light" in (one.folded, other.folded)
        or len({LIGHT_VERBS.get(key) for key in keys} - {None}) == 2
    ):  # "made a payment", and "received a payment"
        return UNKNOWN
    if not is_flipped and frozenset(keys) in word_classes().complements:
        return OPPOSED
    if relation := indefinite_relation(one, other):
        return Finding(relation)
    if classes == {"quantifier"}:
        scale = next((each for each in SCALES if set(keys) <= set(each)), None)
        is_wider = scale and scale.index(one.key) < scale.index(other.key)
        return Finding("wider" if is_wider else "narrower", matters=True) if scale else OTHER
    known = known | _with_particles(texts, one, other)
    is_turned = is_flipped or (known.get("turned") and "verb" in classes)
    is_plain = not is_turned and _are_inflected_alike(one, other)
    if is_plain and len(classes) == 1 and "name" not in classes and known.get("listed"):
        return EQUIVALENT
    if not all(word.is_ordinary for word in words):
        is_slip = known.get("spelt alike", 0) > 0.5 and one.is_ordinary != other.is_ordinary
        agrees = max(known.get("synonym", 0), known.get("wider", 0), known["refers"], is_slip)
        is_of_a_kind = len(classes) == 1 or (classes <= OPEN_CLASSES and known["in place"] == 1)
        is_of_a_kind |= "value" in classes and UNIVERSAL in keys  # "all", and "half"
        return OTHER if is_of_a_kind and agrees < 0.5 else UNKNOWN
    if is_turned:
        return UNKNOWN
    finding = _by_tables(one, other, known)
    is_barred = (
        not is_plain or known["exclusive"] > 0.3 or texts.strength(position, "converse") > 0.3
    )
    if is_barred or finding.relation == "opposed" or not _UNJUDGED.isdisjoint(keys):
        return finding
    is_inflected = base_form(one.form, "VERB") == base_form(other.form, "VERB")  # "bored", "boring"
    if (
        is_inflected
        or one.key.split()[0] == other.key.split()[0]
        or (len(classes) > 1 and texts.is_regrouped(texts.lost(position)))
    ):
        return finding
    fits = _fit(first, position), _fit(second, partner)
    features = {name: value for name, value in known.items() if " word=" not in name} | {
        f"pair={'/'.join(sorted(keys))}": 1,
        f"classes={'/'.join(sorted(classes))}": 1,
        "hypernym": finding.relation in ("wider", "narrower"),
        "sure synonym": max(0, known["synonym"] - 0.6) * 2.5,
        "least fit": min(fits),
        "change of fit": abs(fits[0] - fits[1]),
    }
    return finding._replace(features=features)


def _are_inflected_alike(one: Word, other: Word) -> bool:
    """Tell whether two nouns have one number, or two adjectives one degree."""
    if one.word_class == other.word_class == "noun":
        return one.is_plural == other.is_plural
    endings = {
        w.form[-1:] if w.word_class in _GRADED and w.form != w.key and has_degree(w.form) else ""
        for w in (one, other)
    }
    return len(endings) == 1


def _by_tables(one: Word, other: Word, known: Features) -> Finding:
    """Judge two words of the dictionary by WordNet and the table of agreement."""
    if known["opposite"] > 0.5:
        return OPPOSED
    if are_two_parties(one.key, other.key) or known.get("hedges", 0) > 0.5:
        return OTHER
    is_in_place, keys = known["in place"] == 1, (one.key, other.key)
    is_listed = not word_classes().kinds.isdisjoint((keys, keys[::-1]))
    if (is_listed or known["exclusive"] < 0.6) and (
        relation := _lexical_relation(one, other, known)
    ):
        return Finding(relation, matters=is_in_place and known["synonym"] < 0.1)
    is_rival = known["exclusive"] > 0.6 and known["in place"] > 0
    is_far = known["cosine"] < 0.5 and is_in_place and known["same glue"] and known["same class"]
    agrees = max(known["synonym"], known["wider"], known["derived"])
    return OTHER if agrees < _AGREES and (is_rival or is_far) else UNKNOWN


def _lexical_relation(one: Word, other: Word, known: Features) -> Relation | None:
    """Say which of two words is wider, by their breadths. The table says only that one is."""
    if one.word_class != other.word_class:
        return None
    first, second = (COLLECTIVE_PLURALS.get(word.key, word.key) for word in (one, other))
    if {(first, second), (second, first)} & word_classes().kinds:
        return "wider" if (first, second) in word_classes().kinds else "narrower"
    # "Give up" is no way of giving.
    if one.word_class not in ("noun", "verb") or first.split()[0] == second.split()[0]:
        return None
    part = one.word_class[0]
    is_wider = second in hypernyms(first, part)
    if is_wider == (first in hypernyms(second, part)):
        if known["wider"] < 0.6 or known["exclusive"] > 0.3:
            return None
        ratio = (breadth(second, part) + 1) / (breadth(first, part) + 1)
        return "wider" if ratio >= 2 else "narrower" if ratio <= 0.5 else None
    return "wider" if is_wider else "narrower"


def indefinite_relation(one: Word, other: Word) -> Relation | Literal["equivalent"] | None:
    """Say that "someone" is wider than "a man", "some" than "two", "outdoors" than a field."""
    classes = word_classes()
    for noun, pronoun in ((one, other), (other, one)):
        is_within = noun.marker and noun.marker.sense in prepositions.WITHIN
        if is_within and noun.key in classes.open_air and pronoun.key in classes.outdoors:
            return "wider" if noun is one else "narrower"
        count = noun.value if noun.value and not (noun.value.unit or noun.value.bound) else None
        if count and (count.amount or 0) > 1 and pronoun.node.word == EXISTENTIAL:
            return "wider" if noun is one else "narrower"
        is_plain = noun.word_class == "noun" and noun.node.quantifier in (None, EXISTENTIAL)
        if is_plain and pronouns.QUANTIFIED.get(pronoun.node.word) == EXISTENTIAL:
            kinds = COLLECTIVE_PLURALS.get(noun.key, noun.key), *hypernyms(noun.key, "n")
            if (pronouns.PERSON in kinds) == (pronoun.node.word in pronouns.INDEFINITE_PERSONS):
                if (noun.node.before.lemma, noun.form) == (INDEFINITE, pronouns.PERSON):
                    return "equivalent"
                return "wider" if noun is one else "narrower"
    return None


def _with_particles(texts: Texts, *words: Word) -> Features:
    """Return the relations of two words, with a verb's particle if they agree better so.

    The "on" of "switch on roaming" is often parsed as a preposition.
    """
    table, listed = texts.evidence.agreement, word_classes().synonyms
    choices = [
        [word.key, f"{word.key} {word.node.after.word}"][: 1 + _may_have_particle(word)]
        for word in words
    ]
    options = [
        table.between(*keys) | {"listed": frozenset(keys) in listed or keys[0] == keys[1]}
        for keys in product(*choices)
    ]
    best = max(options, key=lambda each: (each["listed"], each["synonym"]))
    keys = list(product(*choices))[options.index(best)]
    particles = frozenset(key.partition(" ")[2] for key in keys)
    if particles in prepositions.OPPOSITES:
        return {"opposite": 1, "listed": 0}
    if best is options[0] or not (best["listed"] or best["synonym"] > 0.3):
        return {"listed": options[0]["listed"]}
    own = (i for i, word in enumerate(words) if keys[i] != word.key)
    texts.spent.update((index, words[index].node.after.token) for index in own)
    return best | {"disagrees": 1 - best["wider"], "unrelated": 0, "phrasal": 1}


def _may_have_particle(word: Word) -> bool:
    following = word.node.after
    is_particle = following.word in prepositions.PARTICLES and following.function is not None
    return is_particle and word.word_class == "verb" and " " not in word.key


def _fit(side: Side, position: int) -> float:
    """Return how near a word is to those that it is tied to, which is a sign of its sense there."""
    text = side.analysis
    return float(text.vectors[position] @ unit_rows(text.neighbours[position] @ text.vectors))


def _is_antecedent(side: Side, position: int, other: Word) -> bool:
    """Tell whether a pronoun surely stands for a word: no other of its kind could be meant."""
    if side.analysis.keys_of(position)[1:] != (other.key,):
        return False
    heads = (w for w in side.words if w.word_class == other.word_class and not w.node.hosts)
    return all(word.key == other.key for word in heads if word.is_plural == other.is_plural)


def _are_complements(one: Word, other: Word) -> bool:
    """Tell whether denying one of two words gives the other."""
    are_qualities = all(word.is_ordinary and word.word_class != "verb" for word in (one, other))
    pairs = frozenset((one.key, other.key)), frozenset((one.form, other.form))
    is_listed = not word_classes().complements.isdisjoint(pairs)
    return is_listed or (are_qualities and negation.are_contradictories(one.form, other.form))


def _is_dual(texts: Texts, *positions: int) -> bool:
    """Tell "not all left" from "some did not leave", and excuse the polarity of their verb."""
    for side, other in (texts.sides, texts.sides[::-1]):
        position = positions[side.index]
        existential, universal = side.words[position], other.words[positions[other.index]]
        if (existential.key, universal.key) != (EXISTENTIAL, UNIVERSAL) or not universal.negation:
            continue
        heads = [position, *(p for _, p in existential.governors)]
        for verb in (p for head in heads for _, p in side.words[head].governors):
            partner = side.partners[verb]
            if side.words[verb].negation and partner >= 0 and not other.words[partner].negation:
                texts.excused.add(partner if side.index else verb)
                return True
    return False
