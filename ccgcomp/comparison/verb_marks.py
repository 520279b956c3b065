"""What it means that a verb has another polarity, modality or tense than its counterpart."""

from __future__ import annotations

from ccgcomp.comparison.agreement import hypernyms
from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.conflicts import Features, modals_agree
from ccgcomp.comparison.edits import (
    EQUIVALENT,
    OPPOSED,
    OTHER,
    UNKNOWN,
    Finding,
    Texts,
)
from ccgcomp.comparison.mark_changes import Change, regrouped
from ccgcomp.comparison.words import INFINITIVE_KEY, Mark, Word
from ccgcomp.english import auxiliaries, negation, prepositions, pronouns
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.inflection import PAST, is_past, verb_form
from ccgcomp.english.set_phrases import HOW_TO
from ccgcomp.english.verbs import EITHER_COMPLEMENT


def judge_polarity(change: Change) -> Finding:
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


def judge_modality(change: Change) -> Finding:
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


def judge_tense(change: Change) -> Finding:
    words = one, other = change.words
    tenses, keys = {one.tense, other.tense}, change.keys
    forms = {verb_form(word.node.word, word.node.lemma) for word in words}
    is_modal = any(word.modality.keys() - {"question"} for word in words)
    perfects = {any(m.node.lemma == auxiliaries.PERFECT for m in own) for own in change.marks}
    copulas = [{is_past(m.node.word) for m in own if _is_finite_copula(m)} for own in change.marks]
    if not keys and (len(forms) == 1 or one.node.word == other.node.word):
        return EQUIVALENT  # only the parses differ
    if change.position == 1 and all(side.words[0].key == HOW_TO for side in change.texts.sides):
        return UNKNOWN if keys - {INFINITIVE_KEY} else EQUIVALENT  # "ways to pay", and "of paying"
    if not keys and change.position in change.texts.excused and one.tense == other.tense:
        return EQUIVALENT  # "is not open", and "is closed"
    supports = [{m.key for m in own if m.node.lemma == auxiliaries.DUMMY} for own in change.marks]
    if any(all(own) and own[0] != own[1] for own in (copulas, supports)):
        return OTHER
    if len(perfects) == 2 if is_modal else len(tenses - {None}) == 2:
        return UNKNOWN if is_modal and INFINITIVE_KEY in keys else OTHER
    if len(perfects) == 2 if tenses == {"future"} else auxiliaries.FUTURE in keys:
        return UNKNOWN
    if change.texts.lost(change.position):
        return regrouped(change)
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
    # "She smokes" is a habit, but "a man smokes" describes a scene, as "a man is smoking" does.
    opener = change.texts.sides[0].analysis.reading.tokens[0]
    is_scene = opener.lemma in ARTICLES or opener.quantity
    is_habit = is_unfinished and voices == {False} and not (is_scene or is_modal)
    is_under_way = (
        voices == {True} and auxiliaries.PASSIVE_GERUND in keys and one.tense and other.tense
    )
    if (
        is_ordered
        or (is_habit and _has_agent(change.texts, one))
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
