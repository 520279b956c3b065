"""What it means that a phrase has another preposition, conjunction, determiner or punctuation."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import starmap

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.edits import (
    EQUIVALENT,
    OPPOSED,
    OTHER,
    UNKNOWN,
    Finding,
    Texts,
    hull,
    is_core,
)
from ccgcomp.comparison.literals import is_prose
from ccgcomp.comparison.mark_changes import Change, regrouped
from ccgcomp.comparison.phrases import are_listed_alike
from ccgcomp.comparison.words import Mark, Word
from ccgcomp.english import connectives, determiners, prepositions, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES, PASSIVE_GERUND
from ccgcomp.english.monotonicity import UP
from ccgcomp.english.punctuation import QUOTES, STOPS
from ccgcomp.english.verbs import ASKING
from ccgcomp.reading.graph import Node
from ccgcomp.reading.knowledge import knowledge, word_classes


def judge_role(change: Change) -> Finding:
    texts, words = change.texts, change.words
    ours, theirs = ({m.key for m in own if m.key in prepositions.SENSES} for own in change.marks)
    senses, is_replaced = frozenset(ours | theirs), bool(ours and theirs)
    lost, has_value = texts.lost(change.position), any(word.value for word in words)
    if senses and senses <= connectives.LINK_SENSES - prepositions.SETTINGS:
        change.edit.kind = "link"
    if texts.sides[0].turned and senses <= {prepositions.DATIVE, prepositions.SOURCE}:
        return EQUIVALENT
    if senses == {prepositions.SOURCE} and any(map(_is_prevented, texts.sides, words)):
        return EQUIVALENT
    if senses and senses <= {connectives.CAUSE, connectives.RESULT} and _has_same_causes(texts):
        return EQUIVALENT
    if _is_selected(change):
        return EQUIVALENT
    is_attached = not senses or all(word.governors for word in words)
    is_dative = all(any(role == prepositions.DATIVE for role, _ in w.governors) for w in words)
    if (
        (is_dative or senses <= prepositions.ALTERNATING)
        and is_attached
        and not (is_replaced or lost)
    ):
        return EQUIVALENT
    if is_replaced and senses in prepositions.OPPOSITES:
        return OPPOSED
    if senses == {connectives.RESULT, connectives.PURPOSE_PHRASE}:
        return UNKNOWN
    if senses == connectives.INTERROGATIVES:
        is_asked = all(mark.node.before.lemma in ASKING for mark in change.all_marks)
        return EQUIVALENT if is_asked else UNKNOWN
    is_named = has_value or any(word.word_class == "name" for word in words)
    has_amount = any(word.value and word.value.amount is not None for word in words)
    # An attack on Iraq is not one in Iraq, but a date is the same after either.
    is_same_date = has_value and not (has_amount or senses & prepositions.RATES)
    is_locating = is_same_date if is_replaced else is_named
    groups = [prepositions.LOCATING] * is_locating + prepositions.NEAR_SENSES * (not has_value)
    if not any(senses <= group for group in groups):
        is_vague = senses <= (prepositions.NEAR_SENSES[0] if has_value else prepositions.VAGUE)
        return OTHER if is_replaced and not is_vague else UNKNOWN
    verbs = [texts.sides[0].words[position] for _, position in words[0].governors[:1]]
    is_selected = prepositions.BENEFICIARY in senses or any(verb.node.form for verb in verbs)
    is_selected |= any(verb.key in word_classes().two_way for verb in verbs)
    if is_replaced and prepositions.GENITIVE in senses and (is_selected or is_named):
        return UNKNOWN  # "fear of them" and "fear for them"; "the price of Ether" and "in Ether"
    has_object = any(role == "object" for verb in verbs for role, _ in verb.dependants)
    if is_replaced and prepositions.GOAL in senses and not has_object:
        return UNKNOWN  # "ran in the road", and "ran into the road"
    if lost and not is_replaced and (finding := regrouped(change)).matters:
        return finding
    is_listed = any(word.joiner for word in words) and change.edit.kind != "link"
    is_object = any(role == "object" for word in words for role, _ in word.governors)
    is_bare_name = is_named and not (is_object or (has_value and senses & prepositions.RATES))
    is_optional = is_bare_name or is_listed or senses <= prepositions.ALTERNATING
    if not is_replaced and (not is_optional or texts.is_regrouped(lost)):
        return UNKNOWN  # as in "shot him", and "shot at him"
    name = "/".join(sorted(change.keys))
    names = ["preposition", f"prepositions={name}", f"preposition before={words[0].word_class}"]
    names += [f"preposition={sense}" for sense in senses]
    names += [f"prepositions={name} after={verb.key}" for verb in verbs]
    return Finding(features={**dict.fromkeys(names, 1), "one preposition": not is_replaced})


def _is_selected(change: Change) -> bool:
    """Tell whether two prepositions are listed as alike, before their noun or after its head."""
    first = change.texts.sides[0]
    heads = {first.partners[p]: first.words[p].key for _, p in change.words[0].governors}
    ours, theirs = ([mark.node.word for mark in own] for own in change.marks)
    own = [heads[p] for _, p in change.words[1].governors if p in heads]
    phrases = [([head, *ours], [head, *theirs]) for head in own]
    if not change.texts.lost(change.position):
        phrases.append(([*ours, change.words[0].key], [*theirs, change.words[1].key]))
    return bool(ours and theirs) and any(starmap(are_listed_alike, phrases))


def _has_same_causes(texts: Texts) -> bool:
    """Tell "A because B" from "B, so A", by what each text gives as the cause of what."""
    ours, theirs = (
        {(p, g) for p, w in enumerate(side.words) for r, g in w.governors if r == connectives.CAUSE}
        for side in texts.sides
    )
    partners = texts.sides[0].partners
    return bool(ours) and {(partners[p], partners[g]) for p, g in ours} == theirs


def _is_prevented(side: Side, word: Word) -> bool:
    """Tell the gerund of "barred from selling", which is read as "may not sell"."""
    return word.is_event and any(side.words[p].folded == "modal" for _, p in word.governors)


def judge_link(change: Change) -> Finding:
    keys = change.keys
    if connectives.ALTERNATIVE not in keys:
        if not all(_only_parts(change, index) for index in (0, 1)):
            return UNKNOWN
        added = (m.node.before for m in change.all_marks if m.key == connectives.FURTHER)
        if any(node.word not in connectives.COORDINATING_WORDS for node in added):
            return UNKNOWN  # "she also won" says that there was more
        if keys <= connectives.NEUTRAL:
            return EQUIVALENT
        is_light = keys <= connectives.NEUTRAL | connectives.LIGHT
        if connectives.SEQUEL in keys:  # which says nothing only after "if"
            is_light &= any(
                m.key == connectives.CONDITION for m in change.texts.sides[0].analysis.marks
            )
        return Finding(features={f"connective={key}": 1 for key in keys}) if is_light else UNKNOWN
    one, other = (word.joiner for word in change.words)
    joiners = [{w.joiner for w in side.words if w.joiner} for side in change.texts.sides]
    if all(len(own) == 1 for own in joiners):  # the items may have changed places too
        one, other = (own.pop() for own in joiners)
    if not (one and other) or one.sense == other.sense:
        return EQUIVALENT if one and other else UNKNOWN
    change.edit.extents = [hull([one]), hull([other])]
    if {one.sense, other.sense} != connectives.JUNCTIONS:
        return OTHER
    return Finding("wider" if other.sense == connectives.ALTERNATIVE else "narrower", matters=True)


def _only_parts(change: Change, index: int) -> bool:
    """Tell whether a mark does the work of an "and" or a "but" that only the other text has.

    Nothing does in "the car keys", nor does the comma of "my lawyer, Anna".
    """
    texts, glue = (
        [side.analysis for side in change.texts.sides],
        set(change.words[1 - index].glue.split()),
    )
    counts = {sum(m.key in connectives.COORDINATING_WORDS for m in text.marks) for text in texts}
    if (len(counts) == 1 and not change.texts.is_in_order) or texts[index].sentences < texts[
        1 - index
    ].sentences:
        return True  # the items have changed places, or are sentences
    for mark in change.marks[index]:
        if mark.key in connectives.COORDINATING_WORDS and mark.node.before.word not in ("", *STOPS):
            heads = mark.node.conjuncts
            is_list = len(heads) > 2 or any(head.form for head in heads)
            parting = connectives.COORDINATING_WORDS | STOPS | {";"} | ({","} if is_list else set())
            is_parted = not glue.isdisjoint(parting) or _describe_one_thing(change, heads, glue)
            if not is_parted and change.words[1 - index].start:
                return False
    return True


def _describe_one_thing(change: Change, heads: Sequence[Node], glue: set[str]) -> bool:
    """Tell the "and" of "a box that is old and heavy", and of "a man is sitting and reading".

    The other text has "an old heavy box", or "a man who is sitting is reading".
    """
    if not heads or change.texts.is_in_order or change.texts.lost(change.position):
        return False
    if all(head.form == "ng" for head in heads):
        subjects = [
            side.words[p].node
            for side, word in zip(change.texts.sides, change.words, strict=True)
            for role, p in word.dependants
            if role == "subject"
        ]
        is_one = all(not node.is_plural and node.monotonicity == UP for node in subjects)
        return bool(subjects) and is_one and not glue.isdisjoint(pronouns.RELATIVES)
    colors = sum(head.lemma in word_classes().colors for head in heads)
    return colors < 2 and all(head.form == "adj" for head in heads)


def judge_determiner(change: Change) -> Finding:
    keys, is_replaced = change.keys, all(change.marks)
    shifted = (mark.node.after.word in determiners.SHIFTED_BY_ARTICLE for mark in change.all_marks)
    noun = change.words[0]
    is_described = noun.word_class == "noun" and noun.key not in determiners.SHIFTED_BY_ARTICLE
    if any(shifted) and not (is_replaced and is_described and not noun.is_plural):
        return UNKNOWN if is_replaced else OTHER
    is_predicate = is_replaced and any(
        w.is_event and w.word_class == "noun" and w.tense for w in change.words
    )
    if keys <= determiners.ARTICLES and _is_article_telling(change):
        is_wider = is_replaced and change.marks[0][0].key == determiners.DEFINITE
        return Finding("wider" if is_wider else "narrower") if is_replaced else UNKNOWN
    if keys <= determiners.ARTICLES and not is_predicate:
        return EQUIVALENT
    if len(keys & pronouns.DEMONSTRATIVES) > 1 or (is_predicate and change.texts.is_short):
        return UNKNOWN
    features = {f"determiners={'/'.join(sorted(keys))}": 1.0, "predicate determiner": is_predicate}
    return Finding(features=features)


def _is_article_telling(change: Change) -> bool:
    """Tell whether it matters which article a noun has, or whether it has one.

    "A" is "the" only in a question, or where an opening sentence tells of one event or scene.
    """
    classes, nouns = word_classes(), change.words
    places = list(zip(change.texts.sides, nouns, strict=True))
    is_letter = any(
        mark.node.word == determiners.INDEFINITE and mark.node.before.lemma in classes.lettered
        for mark in change.all_marks
    )
    is_name = any(noun.word_class == "name" for noun in nouns)
    if is_letter or any(s.analysis.asks_about(s.words.index(noun)) for s, noun in places):
        return not is_name or change.keys != {determiners.DEFINITE}
    if not all(change.marks):
        return any(noun.key in classes.two_sided and not noun.dependants for noun in nouns)
    is_known = any(
        noun.sentence > 0
        or noun.key in classes.unique
        or (side.words[side.analysis.by_key[noun.key][0]] is not noun and not noun.dependants)
        for side, noun in places
    )
    return is_name or is_known or all(map(_is_general, change.texts.sides))


def _is_general(side: Side) -> bool:
    """Tell whether a text opens with an order, a rule or a denial."""
    sentence = [word for word in side.words if word.sentence == side.words[0].sentence]
    verbs = (w for w in sentence if w.word_class == "verb" and w.key not in AUXILIARIES)
    is_habit = any(verb.tense == "present" and verb.node.form == "dcl" for verb in verbs)
    is_habit &= all(word.node.before.word != PASSIVE_GERUND for word in sentence)  # "being cut"
    is_rule = sentence[0].node.form == "b" or any(w.negation or w.modality for w in sentence)
    return (is_habit or is_rule) and not side.analysis.is_worded_as_question


def judge_punctuation(change: Change) -> Finding:
    keys, texts = change.keys, [side.analysis for side in change.texts.sides]
    asks = [text.is_worded_as_question for text in texts]
    if "?" in keys and texts[0].questions != texts[1].questions and not all(asks):
        change.edit.kind = "modality"
        return (
            OTHER
            if len({bool(t.questions or own) for t, own in zip(texts, asks, strict=True)}) > 1
            else UNKNOWN
        )
    are_prose = [[is_prose(mark.node) for mark in own] for own in change.marks]
    if not all(map(all, are_prose)):
        change.edit.kind = "quantity"
        return OTHER if all(own and not any(own) for own in are_prose) else UNKNOWN
    if not keys.isdisjoint(QUOTES) and len(set(map(_quotes_participant, texts))) > 1:
        return UNKNOWN
    is_formula = any(text.has_signs for text in texts) and not keys <= STOPS | {","}
    ends_denial = any(mark.node.before.function == "polarity" for mark in change.all_marks)
    if (
        is_formula
        or (ends_denial and keys <= STOPS | {","})
        or any(map(_opens_aside, change.all_marks))
        or ("," in keys and _parts_verb(change))
    ):
        return UNKNOWN
    lost = change.texts.lost(change.position - 1, change.position)
    if (
        lost
        and keys & STOPS
        and change.texts.is_in_order
        and texts[0].sentences == texts[1].sentences
    ):
        return UNKNOWN  # a phrase has gone from one sentence to the next
    features = {"punctuation": 1.0, **{f"punctuation={key}": 1 for key in keys}}
    is_slight = keys == {"-"} or (keys <= {",", ":"} and not change.texts.is_in_order)
    if change.texts.is_regrouped(lost) and not is_slight:
        return UNKNOWN
    return Finding(features=features) if any(map(is_core, lost)) else EQUIVALENT


def _quotes_participant(text: Analysis) -> bool:
    """Tell whether an "I" or a "you" is in quotes, where it is another person than outside."""
    quotes = [mark.next for mark in text.marks if mark.key in QUOTES]
    quoted = text.words[quotes[0] : quotes[-1]] if quotes else []
    return any(word.key in pronouns.PARTICIPANTS for word in quoted)


def _parts_verb(change: Change) -> bool:
    """Tell the commas of "let us eat, grandma" and of "Anna, said Ben, lied"."""
    verbs = [word.node.before for word in change.words if word.is_joined and word.node.before.form]
    reporting = knowledge().reporting_verbs
    is_object = any(role == "object" for word in change.words for role, _ in word.governors)
    if is_object and any(verb.lemma not in reporting for verb in verbs):
        return True
    return any(
        w.is_joined and w.tense and w.key in reporting and w.node.after.is_name
        for w in change.words
    )


def _opens_aside(mark: Mark) -> bool:
    """Tell the comma of "staff, who are late, pay", without which only some of them do."""
    noun = mark.node.before
    is_one = noun.is_name or (
        not noun.is_plural and any(n.function == "determiner" for n in noun.markers)
    )
    return mark.key == "," and mark.node.after.word in pronouns.RELATIVES and not is_one
