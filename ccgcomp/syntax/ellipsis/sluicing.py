"""Sluicing: "Someone stole the car but I do not know who", "Anna left. Why?"."""

from collections.abc import Iterable
from itertools import islice

from ccgcomp.english import elision, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.connectives import JUNCTIONS
from ccgcomp.english.determiners import INDEFINITE
from ccgcomp.syntax.category import DETERMINER, NP, VP, Atom, Functor, N, S, modifier_of
from ccgcomp.syntax.ellipsis.copies import REACH, Copier, Uncopyable, wording
from ccgcomp.syntax.ellipsis.predicates import (
    Predicate,
    hand_to,
    predicate_of,
    predicates_before,
    predicates_between,
)
from ccgcomp.syntax.phrases import Leaves, Phrase, Resolution, applied, silent

_QUESTION = Atom("S", "qem")
_WINDOW = 40  # tokens before a sluice, among which its correlate is sought


def resolve_sluice(resolution: Resolution, index: int) -> None:
    """Copy a clause for a question word that is all that is left of its question."""
    leaves = resolution.leaves
    end = index + 1 + (leaves.pair(index) in elision.ASKING_AMOUNT)
    end += not leaves.ends_clause(end) and _belongs_to_question(leaves, index, end)
    if not index or not leaves.ends_clause(end):
        return
    governor = _governor(leaves, index, end)
    is_alone = leaves.lemma(end) == "?" and resolution.sentence_at(index).start == index
    if governor is None and not is_alone:
        return
    word = resolution.words[index]
    copier = Copier(resolution, word)
    own = None if governor is None else predicate_of(resolution.words[governor])
    try:
        question = _question(copier, own, index, end)
    except Uncopyable:
        question = None
    if question and own:
        hand_to(resolution, own, question, index)
        for each in resolution.words[index:end]:
            each.silence()
    elif question:
        resolution.sentence_at(index).graft(question)
    resolution.report("sluicing", index, end, wording(question) if question else None)


def _belongs_to_question(leaves: Leaves, index: int, end: int) -> bool:
    """Tell whether a question word takes the next: "which book", "who else" or "how long"."""
    lemma, following = leaves[index].lemma, leaves[end]
    if lemma == elision.ASKING_DEGREE and end == index + 1:
        return following.lemma in elision.DEGREES
    is_noun = following.category is N and leaves[end - 1].category.arguments[:1] != (S,)
    return following.lemma == elision.ASKING_OTHER or (is_noun and lemma in elision.ASKING_NOUN)


def _governor(leaves: Leaves, index: int, end: int) -> int | None:
    """Return the position of the verb or adjective whose complement a question word could be."""
    word, mark = leaves[index], leaves.lemma(end)
    before = index - 1 - (index > 1 and leaves[index - 1].lemma in elision.BEFORE_SLUICE)
    verb = leaves[before]
    if not verb.category.is_verb or verb.lemma in AUXILIARIES:
        return None
    has_more = (
        leaves[end - 1].category.looks_right or leaves.lemma(end + 1) in pronouns.QUESTION_WORDS
    )
    goes_on = has_more and mark in (",", *JUNCTIONS)  # "when and where it was"
    is_echo = (
        mark == "?"
        and word.lemma not in pronouns.QUESTION_ADVERBS
        and verb.category.target.feature == "dcl"
    )
    return None if goes_on or is_echo else before


def _question(copier: Copier, own: Predicate | None, index: int, end: int) -> Phrase | None:
    """Return a copy of the antecedent clause, with the question word in its place."""
    resolution = copier.resolution
    word, last = resolution.words[index], resolution.words[end - 1]
    sentence = resolution.sentence_at(index)
    before = range(max(0, index - _WINDOW), index)
    nearby, clauses = (
        before[::-1],
        _clauses(copier, predicates_before(resolution, own.verb.start if own else index)),
    )
    if own and not any(each.verb.start >= sentence.start for each in clauses):
        after = range(end, min(sentence.end, end + _WINDOW))  # "I don't know why, but he left"
        if later := _clauses(copier, predicates_between(resolution, after.start, after.stop)):
            nearby, clauses = after, later[::-1]
    if not clauses:
        return None
    main, is_amount = _main(clauses, copier), resolution.leaves.pair(index) in elision.ASKING_AMOUNT
    if word.lemma in pronouns.QUESTION_ADVERBS and not is_amount:
        vague = (each for each in main.modifiers if each.lemma in elision.CORRELATES[word.lemma])
        clause = copier.phrase(
            main.clause or main.top, {each: silent(each.category) for each in vague}
        )
        if last is not word:
            clause = applied(last.recast(modifier_of(S, "/")), clause)
        return applied(word.recast(Functor(_QUESTION, "/", clause.category)), clause)
    correlate = _correlate([resolution.words[i] for i in nearby], word.lemma, is_amount)
    asked, determiner = word.recast(NP), resolution.words[index + is_amount].recast(DETERMINER)
    if last.lemma == elision.ASKING_OTHER:
        asked = applied(last.recast(modifier_of(NP, "\\")), asked)
    elif end > index + 1 + is_amount and last.lemma not in elision.PRO_NOUNS:
        asked = applied(determiner, last.recast(N))
    elif (
        correlate
        and word.lemma in elision.ASKING_NOUN
        and correlate.head_noun.lemma not in pronouns.INDEFINITES
    ):
        asked = applied(determiner, copier.word(correlate.head_noun, N))
    if correlate is None:
        return _with_object(copier, main, asked)
    whole = next((p for p in islice(correlate.ancestors(), REACH) if p.category.bare is S), None)
    return copier.phrase(whole, {correlate: asked}) if whole else None


def _clauses(copier: Copier, predicates: Iterable[Predicate]) -> list[Predicate]:
    """Return the predicates that have a clause of their own, of which the site is no complement."""
    return [each for each in predicates if each.clause and copier.path.isdisjoint(each.complements)]


def _main(clauses: list[Predicate], copier: Copier) -> Predicate:
    """Return the nearest predicate that is not inside the clause of another."""
    for each in clauses:
        above = set(islice(each.verb.ancestors(), REACH)) - copier.path - {each.clause}
        if not any(other.clause in above for other in clauses):
            return each
    return clauses[0]


def _correlate(nearby: list[Phrase], lemma: str, is_amount: bool) -> Phrase | None:
    """Return the nearest indefinite noun phrase that a question word could ask about."""
    exact = [w for w in nearby if w.lemma in elision.CORRELATES.get(lemma, ()) and not is_amount]
    vague = [w for w in nearby if w.lemma in elision.VAGUE or w.lemma.isdigit()]
    vague = [w for w in vague if w.lemma != INDEFINITE] or vague if is_amount else vague
    for word in exact or ([] if lemma in pronouns.FREE_RELATIVES else vague):
        phrases = [word, *islice(word.ancestors(), 6)]
        if noun := next((each for each in phrases if each.category.bare is NP), None):
            return noun
    return None


def _with_object(copier: Copier, antecedent: Predicate, noun: Phrase) -> Phrase | None:
    """Return a copy of a clause, with an object in place of its own or for want of one."""
    assert antecedent.clause
    verb, index = antecedent.verb, antecedent.object_index
    if index is not None and (old := antecedent.complements[index]):
        return copier.phrase(antecedent.clause, {old: noun})
    if verb.category.bare is not VP or (antecedent.follows_be and antecedent.form != "ng"):
        return None
    transitive = applied(copier.word(verb, Functor(verb.category, "/", NP)), noun)
    return copier.phrase(antecedent.clause, {verb: transitive})
