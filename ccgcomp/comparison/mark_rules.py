"""What it means that a word's function words are not its counterpart's, family by family."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ccgcomp.comparison.agreement import hypernyms
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.conflicts import Features, modals_agree
from ccgcomp.comparison.edits import (
    EQUIVALENT,
    OPPOSED,
    OTHER,
    UNKNOWN,
    Edit,
    Finding,
    Texts,
    hull,
    is_core,
)
from ccgcomp.comparison.literals import is_prose
from ccgcomp.comparison.records import Kind
from ccgcomp.comparison.words import INFINITIVE_KEY, Mark, Word
from ccgcomp.english import auxiliaries, connectives, determiners, negation, prepositions, pronouns
from ccgcomp.english.inflection import PAST, is_past, verb_form
from ccgcomp.english.punctuation import QUOTES, STOPS
from ccgcomp.english.verbs import ASKING, EITHER_COMPLEMENT

KINDS: dict[str, Kind] = {
    "polarity": "negation",
    "modality": "modality",
    "tense": "modality",
    "role": "circumstance",
    "link": "link",
    "determiner": "quantity",
    "punctuation": "link",
}
_REVERSALS = {"role changed=object/subject", "role changed=indirect-object/subject"}


class Change(NamedTuple):
    """Two words that stand for one another, and the function words that only one of them has."""

    texts: Texts
    edit: Edit
    position: int
    """Of the first word."""
    words: tuple[Word, Word]
    marks: tuple[list[Mark], list[Mark]]

    @property
    def all_marks(self) -> list[Mark]:
        return [*self.marks[0], *self.marks[1]]

    @property
    def keys(self) -> set[str]:
        return {mark.key for mark in self.all_marks}


def judge_marks(family: str, change: Change) -> Finding:
    """Judge a change of one family. A rule may also give the edit a better kind or extent."""
    return _RULES[family](change)


def _polarity(change: Change) -> Finding:
    texts, (one, other) = change.texts, change.words
    ours, theirs = (sorted(mark.key for mark in own) for own in change.marks)
    is_plain = change.keys <= {negation.PLAIN}
    if change.position in texts.excused:
        return EQUIVALENT if is_plain else UNKNOWN
    if bool(one.negation) != bool(other.negation):
        if not (ours or theirs or _has_own_cue(change)):  # only the parses differ
            return EQUIVALENT if texts.is_in_order else UNKNOWN
        return OPPOSED if texts.strength(change.position, "synonym") > 0.5 else UNKNOWN
    if not one.negation:
        return UNKNOWN
    if is_plain and all(
        side.analysis.is_worded_as_question and side.words[0].key in pronouns.QUESTION_WORDS
        for side in texts.sides
    ):
        return EQUIVALENT  # "why isn't it", and "why is it not"
    if is_plain and any(word.folded for side in texts.sides for word in side.words):
        return EQUIVALENT  # "did not pay", and "failed to pay"
    if change.keys <= negation.BARE and ours != theirs:
        marked = (
            (m, word) for own, word in zip(change.marks, change.words, strict=True) for m in own
        )
        is_alike = all(
            mark.key == negation.PLAIN or _follows_verb(mark, word) for mark, word in marked
        )
        return EQUIVALENT if is_alike else UNKNOWN
    return (
        OTHER if ours != theirs and change.keys <= {*negation.PRONOUN_SENSES.values()} else UNKNOWN
    )


def _follows_verb(mark: Mark, word: Word) -> bool:
    """Tell "has no car", which is "does not have a car", from "no car starts"."""
    return mark.node.token > word.node.verb.token or mark.node.before.lemma == auxiliaries.COPULA


def _has_own_cue(change: Change) -> bool:
    """Tell whether a word is denied by a prefix or a verb, or by a cue that only it has."""
    cues = [
        [mark.node.start for mark in side.analysis.marks if mark.node.function == "polarity"]
        for side in change.texts.sides
    ]
    own = (
        word.negation.start in each
        for word, each in zip(change.words, cues, strict=True)
        if word.negation
    )
    return not all(own) or len(cues[0]) != len(cues[1])


def _modality(change: Change) -> Finding:
    texts, (one, other) = change.texts, change.words
    if auxiliaries.EPISTEMIC in change.keys and all(change.marks) and _has_agent(texts, one):
        return UNKNOWN
    is_flipped = bool(one.negation) != bool(other.negation)
    ours, theirs = (word.modality.keys() - {"question"} for word in change.words)
    agrees = all(
        any(modals_agree(sense, each, is_flipped) for each in rest)
        for own, rest in ((ours, theirs), (theirs, ours))
        for sense in own
    )
    is_accounted = all(
        mark.node.start in [marker.start for marker in word.modality.values()]
        for word, marks in zip(change.words, change.marks, strict=True)
        for mark in marks
    )
    has_cause = change.all_marks or any(w.is_auxiliary for side in texts.sides for w in side.words)
    has_cause = has_cause or len(set(map(_operators, texts.sides))) > 1
    if (agrees and is_accounted) or (not has_cause and texts.is_in_order):
        return EQUIVALENT
    is_near = agrees or frozenset(ours ^ theirs) in auxiliaries.NEAR_MODALITIES
    return OTHER if has_cause and not is_near else UNKNOWN


def _has_agent(texts: Texts, verb: Word) -> bool:
    """Tell whether a verb of the first text has a person for its subject."""
    subjects = (texts.sides[0].words[p] for role, p in verb.dependants if role == "subject")
    return any(
        word.word_class == "name"
        or (word.word_class == "pronoun" and word.node.word != pronouns.NEUTER)
        or pronouns.PERSON in hypernyms(word.key, "n")
        for word in subjects
    )


def _operators(side: Side) -> tuple[str, ...]:
    """Return a text's denials and modals. Their order tells "must not" from "not have to"."""
    return tuple(m.key for m in side.analysis.marks if m.node.function in ("polarity", "modality"))


def _tense(change: Change) -> Finding:
    words = one, other = change.words
    tenses, keys = {one.tense, other.tense}, change.keys
    forms = {verb_form(word.node.word, word.node.lemma) for word in words}
    is_modal = any(word.modality.keys() - {"question"} for word in words)
    perfects = {any(m.node.lemma == auxiliaries.PERFECT for m in own) for own in change.marks}
    copulas = [{is_past(m.node.word) for m in own if _is_finite_copula(m)} for own in change.marks]
    if not keys and (len(forms) == 1 or one.node.word == other.node.word):
        return EQUIVALENT  # only the parses differ
    if not keys and change.position in change.texts.excused and one.tense == other.tense:
        return EQUIVALENT  # "is not open", and "is closed"
    if all(copulas) and copulas[0] != copulas[1]:
        return OTHER
    if len(perfects) == 2 if is_modal else len(tenses - {None}) == 2:
        return UNKNOWN if is_modal and INFINITIVE_KEY in keys else OTHER
    if len(perfects) == 2 if tenses == {"future"} else auxiliaries.FUTURE in keys:
        return UNKNOWN
    if change.texts.lost(change.position):
        return _regrouped(change)
    is_relative = any(word.glue in pronouns.RELATIVES for word in words)
    if is_relative and not keys and "ing" in forms and tenses == {None, "present"}:
        return EQUIVALENT  # "foods that contain nuts", and "foods containing nuts"
    kinds = {one.node.kind, other.node.kind}
    if "ing" in forms and (
        kinds == {"verb", "adjective"} or (keys <= {INFINITIVE_KEY} and len(kinds) == 1)
    ):
        heads = {change.texts.sides[0].words[p].key for _, p in one.governors}
        return EQUIVALENT if keys and heads and heads <= EITHER_COMPLEMENT else UNKNOWN
    voices = {word.node.category.target.feature == "pss" for word in words}
    is_unfinished = "ing" in forms and len(forms) == 2 and one.tense and other.tense
    is_ordered = _changes_aspect(change, bool(is_unfinished))
    is_under_way = (
        voices == {True} and auxiliaries.PASSIVE_GERUND in keys and one.tense and other.tense
    )
    if (
        is_ordered
        or is_under_way
        or (len(voices) == 2 and not (one.dependants and other.dependants))
    ):
        return UNKNOWN
    is_nominal = sum(word.node.kind == "nominalisation" for word in words) == 1
    if len(tenses) == 1 or tenses == {None, "present"} or is_modal or is_nominal:
        return EQUIVALENT
    features: Features = {"tense": 1, f"tenses={sorted(map(str, tenses))}": 1}
    return Finding(features=features | {f"auxiliary={key}": 1 for key in keys})


def _changes_aspect(change: Change, is_unfinished: bool) -> bool:
    """Tell "was dying" from "died", "had left when" from "left when", "has been" from "had been".

    `is_unfinished` says that only one of the two verbs is progressive.
    """
    ours, theirs = (
        {mark.key for mark in own if mark.node.lemma == auxiliaries.PERFECT} for own in change.marks
    )
    if bool(ours) == bool(theirs):
        return ours != theirs or (is_unfinished and change.words[0].tense == PAST and not ours)
    roles = {role for word in change.words for role, _ in word.dependants}
    has_period = not roles.isdisjoint(prepositions.LASTING)
    return is_unfinished or has_period or any(word.node.links for word in change.words)


def _is_finite_copula(mark: Mark) -> bool:
    node = mark.node
    return node.lemma == auxiliaries.COPULA and node.category.target.feature in ("dcl", "q")


def _regrouped(change: Change) -> Finding:
    """Show a change of voice or of preposition as the change of roles that it makes, if it does."""
    conflicts = change.texts.lost(change.position)
    swaps = [
        (c.here, c.there) for c in conflicts if "mutual" in c.features and not c.side and c.there
    ]
    if swaps:
        change.edit.kind = "roles"
        change.edit.extents = [hull([word]) for word in min(swaps, key=lambda pair: pair[0].start)]
        return OTHER
    if change.texts.is_regrouped(conflicts) or any(
        _REVERSALS & c.features.keys() for c in conflicts
    ):
        return UNKNOWN
    return Finding(features={"regrouped": 1, **{f"regrouped={key}": 1 for key in change.keys}})


def _role(change: Change) -> Finding:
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
    is_attached = not senses or all(word.governors for word in words)
    if senses <= prepositions.ALTERNATING and is_attached and not (is_replaced or lost):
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
    is_locating = is_named and not (is_replaced and (has_amount or senses & prepositions.RATES))
    groups = [prepositions.LOCATING] * is_locating + prepositions.NEAR_SENSES * (not has_value)
    if not any(senses <= group for group in groups):
        is_vague = senses <= (prepositions.NEAR_SENSES[0] if has_value else prepositions.VAGUE)
        return OTHER if is_replaced and not is_vague else UNKNOWN
    verbs = [texts.sides[0].words[position] for _, position in words[0].governors[:1]]
    has_object = any(role == "object" for verb in verbs for role, _ in verb.dependants)
    if is_replaced and prepositions.GOAL in senses and not has_object:
        return UNKNOWN  # "ran in the road", and "ran into the road"
    if lost and not is_replaced and (finding := _regrouped(change)).matters:
        return finding
    is_optional = is_named or senses <= prepositions.ALTERNATING or any(w.joiner for w in words)
    if not is_replaced and (not is_optional or texts.is_regrouped(lost)):
        return UNKNOWN  # as in "shot him", and "shot at him"
    name = "/".join(sorted(change.keys))
    names = ["preposition", f"prepositions={name}", f"preposition before={words[0].word_class}"]
    names += [f"preposition={sense}" for sense in senses]
    names += [f"prepositions={name} after={verb.key}" for verb in verbs]
    return Finding(features={**dict.fromkeys(names, 1), "one preposition": not is_replaced})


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


def _link(change: Change) -> Finding:
    keys = change.keys
    if connectives.ALTERNATIVE not in keys:
        if not all(_only_parts(change, index) for index in (0, 1)):
            return UNKNOWN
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
            if glue.isdisjoint(parting) and change.words[1 - index].start:
                return False
    return True


def _determiner(change: Change) -> Finding:
    keys, is_replaced = change.keys, all(change.marks)
    shifted = (mark.node.after.word in determiners.SHIFTED_BY_ARTICLE for mark in change.all_marks)
    noun = change.words[0]
    is_described = noun.word_class == "noun" and noun.key not in determiners.SHIFTED_BY_ARTICLE
    if any(shifted) and not (is_replaced and is_described and not noun.is_plural):
        return UNKNOWN if is_replaced else OTHER
    is_predicate = is_replaced and any(
        w.is_event and w.word_class == "noun" and w.tense for w in change.words
    )
    if keys <= determiners.ARTICLES and not is_predicate:
        return EQUIVALENT
    if len(keys & pronouns.DEMONSTRATIVES) > 1 or (is_predicate and change.texts.is_short):
        return UNKNOWN
    features = {f"determiners={'/'.join(sorted(keys))}": 1.0, "predicate determiner": is_predicate}
    return Finding(features=features)


def _punctuation(change: Change) -> Finding:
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
    if change.texts.is_regrouped(lost):
        return UNKNOWN
    return Finding(features=features) if any(map(is_core, lost)) else EQUIVALENT


def _quotes_participant(text: Analysis) -> bool:
    """Tell whether an "I" or a "you" is in quotes, where it is another person than outside."""
    quotes = [mark.next for mark in text.marks if mark.key in QUOTES]
    quoted = text.words[quotes[0] : quotes[-1]] if quotes else []
    return any(word.key in pronouns.PARTICIPANTS for word in quoted)


def _opens_aside(mark: Mark) -> bool:
    """Tell the comma of "staff, who are late, pay", without which only some of them do."""
    noun = mark.node.before
    is_one = noun.is_name or (
        not noun.is_plural and any(n.function == "determiner" for n in noun.markers)
    )
    return mark.key == "," and mark.node.after.word in pronouns.RELATIVES and not is_one


_RULES: dict[str, Callable[[Change], Finding]] = {
    "polarity": _polarity,
    "modality": _modality,
    "tense": _tense,
    "role": _role,
    "link": _link,
    "determiner": _determiner,
    "punctuation": _punctuation,
}
