"""Proofs that one text follows from the other: edits that all point one way.

A narrower or a wider edit has a direction, by the monotonicity of its place (MacCartney and Manning
2009). A clause may be lifted out of another only if it happened.
"""

from __future__ import annotations

from collections.abc import Sequence

from ccgcomp.comparison.agreement import hypernyms
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import translated
from ccgcomp.comparison.conjuncts import coordinator, is_collective, offers_alternative
from ccgcomp.comparison.edits import Edit, Texts
from ccgcomp.comparison.records import Entailment, Relation
from ccgcomp.comparison.words import Word
from ccgcomp.english import auxiliaries, connectives, prepositions, pronouns
from ccgcomp.english.determiners import DEFINITE
from ccgcomp.english.inflection import PAST
from ccgcomp.english.monotonicity import DOWN, FOCUSING, NONE, SCALES, UP
from ccgcomp.english.numbers.words import ORDINALS
from ccgcomp.reading.extents import modifies
from ccgcomp.reading.graph import CORE_ROLES
from ccgcomp.reading.knowledge import word_classes

_WIDENING = {"wider": UP, "narrower": DOWN}
_SCALAR = frozenset(sense for scale in SCALES for sense in scale)
_EXCEPTING = connectives.CONDITIONS | prepositions.EXCEPTING


def entailment(texts: Texts, edits: Sequence[Edit]) -> Entailment:
    """Say what follows from what, given the edits that are not equivalent."""
    if not edits:
        return "both"
    if _is_contradiction(texts, edits):
        return "contradiction"
    directions = {_direction(texts, edit) for edit in edits} - {None}
    first, second = texts.sides
    if directions not in ({UP}, {DOWN}):
        return "none"
    # Two parses of one list often differ, but a whole item leaves the rest as it was.
    are_items = all(
        edit.source == "lone" and any(coordinator(side, edit) for side in texts.sides)
        for edit in edits
    )
    premise, conclusion = (first, second) if UP in directions else (second, first)
    if not (are_items or _keeps_structure(premise, conclusion)):
        return "none"
    return "forward" if UP in directions else "backward"


def lone_relation(side: Side, other: Side, edit: Edit) -> Relation:
    """Say how the second text stands to the first, as to a phrase that only one of them has."""
    run = edit.words[side.index]
    if joint := coordinator(side, edit):
        return "wider" if offers_alternative(side, run, joint) == bool(side.index) else "narrower"
    hosts = _hosts(side, run)
    roles = {role for role, _ in hosts}
    first = side.words[run[0]]
    if len(run) == 1 and first.node.word == pronouns.PRO_NOUN:  # "the man" is "one man"
        markers = (node for _, p in hosts for node in other.words[side.partners[p]].node.markers)
        if any(node.lemma == DEFINITE for node in markers):
            return "wider" if side.index else "narrower"
    is_rate = first.word_class == "adverb" or (
        first.marker and first.marker.sense in prepositions.RATES
    )
    if roles & _EXCEPTING or (is_rate and any(side.words[p].value for _, p in hosts)):
        return "unknown"
    if _may_be_main_verb(side, run[0]) or any(_shifts_meaning(side, p, hosts) for p in run):
        return "unknown"
    is_alternative = connectives.ALTERNATIVE in (_joiner(side, edit), *roles)
    return "wider" if is_alternative == bool(side.index) else "narrower"


def _is_indispensable(side: Side, edit: Edit, hosts: list[int]) -> bool:
    """Tell the phrases of "safe in small doses" and "$5 a day"."""
    own, classes = [side.words[p] for p in edit.words[side.index]], word_classes()
    rest = [word for word in side.words if word.sentence == own[0].sentence and word not in own]
    has_amount = any(word.value and word.value.amount for word in rest)
    # A parse may not put the clause of "it is illegal to sell" under its adjective.
    infinitives = (w.node.after for w in rest if w.node.after.word == auxiliaries.INFINITIVE)
    openers = (
        n.before.lemma for n in infinitives if n < own[0].node and n.after.monotonicity == UP
    )
    keys = [*openers, *(side.words[position].key for position in hosts)]
    is_governed = any(key in classes.opaque or key in classes.downward for key in keys)
    qualifies_amount = has_amount and (own[0].is_term or own[0].key in classes.collective)
    return is_governed or qualifies_amount or _is_rule(side, rest)


def _is_rule(side: Side, sentence: list[Word]) -> bool:
    """Tell an order or a permission, which holds only with all its conditions."""
    roots = side.analysis.reading.roots
    return any(
        (word.node in roots and word.node.form == "b" and not word.tense)
        or (auxiliaries.POSSIBLE in word.modality and not word.negation)
        for word in sentence
    )


def _shifts_meaning(side: Side, position: int, hosts: list[tuple[str, int]]) -> bool:
    """Tell whether a word does more than restrict: "former", "only", or "son" in "Bill's son"."""
    words, classes = side.words, word_classes()
    word, node = words[position], words[position].node
    amount = word.value.amount if word.value and not word.value.unit else None
    is_share = (amount is not None and amount < 1) or node.word in ORDINALS
    is_result = word.word_class == "adjective" and any(role == "complement" for role, _ in hosts)
    if (
        is_share
        or is_result
        or (node.word in classes.non_subsective and word.word_class != "verb" and hosts)
    ):
        return True
    if word.word_class == "noun" and word.key not in classes.collections and node.kind != "noun":
        is_listed = any(each.joiner for each in words[max(0, position - 1) : position + 2])
        is_head = any(side.partners[p] >= 0 and not words[p].node.form for _, p in word.dependants)
        if is_head and not is_listed:
            return True
    if word.is_event or (word.governors and all(side.partners[p] < 0 for _, p in word.governors)):
        return False
    if word.word_class == "quantifier":
        return word.key not in _SCALAR or node.after.monotonicity != node.monotonicity
    kinds = (kind for _, p in hosts for kind in (words[p].key, *hypernyms(words[p].key, "n")))
    if word.key in classes.materials and not classes.living.isdisjoint(kinds):
        return True  # "a stone lion"
    is_in_name = node.name and any(words[p].node.name == node.name for _, p in hosts)
    is_doubting = not classes.non_subsective.isdisjoint((word.key, word.form))
    return bool(is_in_name) or is_doubting or word.key in FOCUSING


def _may_be_main_verb(side: Side, position: int) -> bool:
    """Tell the last verb of "the man paid in the hall left", which makes "paid" a participle."""
    word = side.words[position]
    is_bare = word.word_class == "verb" and word.is_joined and word.node.form != "ng"
    return (is_bare and word.form != word.key) and any(
        partner >= 0
        and (each.sentence, each.tense) == (word.sentence, PAST)
        and each.is_joined
        and all(role != "object" for role, _ in each.dependants)
        for each, partner in zip(side.words[:position], side.partners, strict=False)
    )


def _hosts(side: Side, run: list[int]) -> list[tuple[str, int]]:
    """Return the kept words that a phrase depends on or describes, each with the phrase's role."""
    words, reading = side.words, side.analysis.reading
    hosts = [(role, p) for own in run for role, p in words[own].governors]
    hosts += [
        ("modifier", p)
        for own in run
        for _, p in words[own].dependants
        if modifies(reading, words[own].node.verb, words[p].node)
    ]
    return [(role, position) for role, position in hosts if side.partners[position] >= 0]


def _joiner(side: Side, edit: Edit) -> str | None:
    """Return the "and" or the "or" that joins a phrase to those that both texts have, if any."""
    run = edit.words[side.index]
    own = (m for m in edit.marks[side.index] if m.next in (run[0], run[-1] + 1))
    return next((mark.key for mark in own if mark.key in connectives.JUNCTIONS), None)


def _direction(texts: Texts, edit: Edit) -> int | None:
    """Return UP if an edit keeps the first text's truth, DOWN if the second's, and else NONE.

    An edit that only comes with a lone phrase gives None, and the two texts' roles decide.
    """
    relation = edit.finding.relation
    if relation not in _WIDENING:
        is_one_sided = edit.kind == "link" or (edit.kind == "circumstance" and not all(edit.marks))
        is_side_effect = edit.source == "move" or (
            edit.source == "mark" and relation == "unknown" and is_one_sided
        )
        has_lone_words = any(min(side.partners, default=0) < 0 for side in texts.sides)
        is_weighty = any(
            m.key in _EXCEPTING | {connectives.ALTERNATIVE} for own in edit.marks for m in own
        )
        has_lone_words |= any(
            side.words[p].key in word_classes().outdoors
            for side, own in zip(texts.sides, edit.words, strict=True)
            for p in own
        )
        return None if is_side_effect and has_lone_words and not is_weighty else NONE
    places = set()
    for side, own in zip(texts.sides, edit.words, strict=True):
        if edit.source != "mark" and _is_bound(side, edit):
            return NONE
        if edit.source != "lone":
            places |= {side.words[position].node.monotonicity for position in own}
        elif own:
            places |= _places_of_phrase(side, edit)
    return _WIDENING[relation] * places.pop() if len(places) == 1 else NONE


def _is_bound(side: Side, edit: Edit) -> bool:
    """Tell whether words that stay depend for their sense on those of an edit.

    A sea lion is no lion, and a small elephant no small animal.
    """
    own, classes = set(edit.words[side.index]), word_classes()
    if any(own & idiom and idiom - own for idiom in side.analysis.idioms):
        return True
    nouns = [side.words[p] for p in own if edit.source == "word" and side.partners[p] >= 0]
    return any(
        side.partners[p] >= 0 and side.words[p].key in classes.relative
        for noun in nouns
        if noun.word_class == "noun" and noun.key not in classes.persons
        for _, p in noun.dependants + noun.governors
        if side.words[p].word_class != "verb"
    )


def _places_of_phrase(side: Side, edit: Edit) -> set[int]:
    """Return the monotonicity where a lone phrase is attached, rather than that within it."""
    run, joiner = edit.words[side.index], _joiner(side, edit)
    hosts = [position for _, position in _hosts(side, run)]
    if joint := coordinator(side, edit):
        is_either = offers_alternative(side, run, joint)
        place = (
            joint.before if is_either or joint.token > side.words[run[0]].node.token else joint
        ).monotonicity
        is_denied = place == DOWN or joint.before.monotonicity == DOWN == joint.after.monotonicity
        is_ambiguous = is_denied and side.analysis.negations
        return {NONE if not is_either and (is_ambiguous or is_collective(side, run)) else place}
    if _is_indispensable(side, edit, hosts) or (joiner and is_collective(side, run)):
        return {NONE}
    if not hosts and (not joiner or any(side.words[position].negation for position in run)):
        return {UP}  # a clause above or beside those that are kept
    if not joiner:
        return {side.words[position].node.monotonicity for position in hosts}
    own = side.words[run[-1]].node.monotonicity
    is_ambiguous = joiner == connectives.ADDITIVE and own == DOWN and side.analysis.negations
    return {NONE if is_ambiguous else own}  # "not A and B" may deny each


def _keeps_structure(premise: Side, conclusion: Side) -> bool:
    """Tell whether the premise has each role and each commitment that the conclusion has."""
    for side, other in ((conclusion, premise), (premise, conclusion)):
        for position, word in enumerate(side.words):
            is_claimed = (word.node.monotonicity == DOWN) == (side is premise)
            if (
                side.partners[position] >= 0
                and is_claimed
                and not _keeps_roles(side, other, position)
            ):
                return False
    pairs = [(partner, own) for own, partner in enumerate(conclusion.partners) if partner >= 0]
    return bool(pairs) and all(_is_committed(premise, conclusion, *pair) for pair in pairs)


def _keeps_roles(side: Side, other: Side, position: int) -> bool:
    """Tell whether a word's counterpart has its roles under the words that both texts have."""
    partners, counterpart = side.partners, other.words[side.partners[position]]
    keys = translated(side, other, position), *side.analysis.keys_of(position)[1:]
    for role, governor in side.words[position].governors:
        is_idle = side.words[governor].is_auxiliary or governor in side.turned
        if partners[governor] < 0 or is_idle or (role, partners[governor]) in counterpart.governors:
            continue
        # Two prepositions that are not alike have an edit of their own.
        theirs = {each for each, p in counterpart.governors if p == partners[governor]}
        is_place = (
            role in prepositions.SENSES or side.words[position].key in word_classes().outdoors
        )
        if is_place and not theirs.isdisjoint(prepositions.SENSES):
            continue
        head = translated(side, other, governor)
        if len(other.analysis.by_key[head]) == 1 and other.analysis.has_role(head, role, keys):
            continue
        # Where the words are in the same order, two parses may attach a phrase differently.
        first = position
        while first and side.words[first].is_joined and side.words[first - 1].node.hosts:
            first -= 1
        follows_alike = first and partners[first - 1] == partners[first] - 1 >= 0
        precedes_alike = governor == position + 1 and partners[governor] == partners[position] + 1
        is_marked_alike = role not in CORE_ROLES and role in dict(counterpart.governors)
        if not (is_marked_alike and (follows_alike or precedes_alike)):
            return False
    return True


def _is_committed(premise: Side, conclusion: Side, position: int, partner: int) -> bool:
    """Tell whether the premise says of a word what the conclusion does, though it may embed it."""
    ours, theirs = premise.words[position], conclusion.words[partner]
    is_held = any(premise.partners[p] >= 0 for _, p in ours.governors)
    above = [] if is_held else [premise.words[p] for _, p in ours.governors]
    above = [word for word in above if not word.is_auxiliary]
    if not (ours.is_event and theirs.is_event) or theirs.node.kind == "nominalisation":
        is_real = all(not word.is_event or word.node.happened != "unknown" for word in above)
        return not above or ours.is_event or (is_real and ours.node.monotonicity == UP)
    if theirs.node.happened != "unknown" and theirs.tense:
        is_by_opposite = ours.key != theirs.key and bool(ours.negation) != bool(theirs.negation)
        is_alike = (ours.node.happened == theirs.node.happened) != is_by_opposite
        return is_alike and ours.node.happened != "unknown"
    is_lifted = any(word.is_event for word in above) and ours.node.happened == "unknown"
    is_sunk = any(
        role == "complement" and conclusion.partners[p] < 0 and conclusion.words[p].is_event
        for role, p in theirs.governors
    )
    return not (is_lifted or is_sunk)


def _is_contradiction(texts: Texts, edits: Sequence[Edit]) -> bool:
    """Tell whether the one edit denies, or replaces by its opposite, what a text states as fact."""
    edit, *others = edits
    if others or edit.finding.relation != "opposed" or edit.kind == "circumstance":
        return False
    words = [side.words[own[0]] for side, own in zip(texts.sides, edit.words, strict=True)]
    is_fact = all(word.is_event and word.node.happened != "unknown" for word in words)
    is_quantified = any(
        word.word_class == "quantifier" or (word.word_class == "value" and word.start < own.start)
        for side, own in zip(texts.sides, words, strict=True)
        for word in side.words
    )
    keys, classes = frozenset(word.key for word in words), word_classes()
    if edit.source == "word" and words[0].word_class == "verb":  # one may both buy and sell
        is_fact = is_fact and (keys in classes.complements or keys <= classes.measuring)
    return is_fact and not is_quantified and not all(word.negation for word in words)
