"""Clauses as ellipsis sees them: each verb with its complements, and what kind each noun is."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from ccgcomp.english import inflection, negation, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES, COPULA, MODALS
from ccgcomp.english.nouns import TIMES, shipped_kinds
from ccgcomp.syntax.category import NP, PP, VP, verb_phrase
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.copies import REACH
from ccgcomp.syntax.phrases import Phrase, Resolution, called

_WINDOW = 80  # tokens before a site, among which its antecedent is sought


@dataclass(eq=False)
class Predicate:
    """One verb, predicative adjective or stranded auxiliary of a derivation."""

    verb: Phrase
    top: Phrase
    """The largest phrase that is its own: its clause, or else its verb phrase."""
    complements: list[Phrase | None]
    """In the order in which it takes them. One that a question or a relative took is None."""
    modifiers: list[Phrase] = field(default_factory=list)
    auxiliaries: list[str] = field(default_factory=list)
    """The nearest first."""
    governor: Phrase | None = None
    """The verb whose complement it is, as "want" is in "want to go"."""
    subject: Phrase | None = None
    """Its own, or its governor's."""
    clause: Phrase | None = None
    coordination: Phrase | None = None
    """The smallest coordination of which its verb phrase is a conjunct."""
    is_negated: bool = False

    @property
    def form(self) -> str | None:
        return self.verb.category.target.feature

    @property
    def follows_be(self) -> bool:
        """Whether it is "be", or what "be" would leave out."""
        return (
            self.verb.lemma == COPULA
            or self.form in ("adj", "pss")
            or COPULA in self.auxiliaries[:1]
        )

    @property
    def object_index(self) -> int | None:
        arguments = self.verb.category.arguments[:-1]
        return max((i for i, each in enumerate(arguments) if each.bare is NP), default=None)

    def preposition_over(self, path: Collection[Phrase]) -> Phrase | None:
        """Return the preposition of the modifier that is among some phrases, if there is one."""
        held = (each for each in self.modifiers if each in path and preposition_of(each))
        return next(map(head_word, held), None)

    def takes(self, *features: str) -> bool:
        """Tell whether it has a clause or a verb phrase with one of these features."""
        return any(each.target.feature in features for each in self.verb.category.arguments[:-1])


def predicate_of(verb: Phrase) -> Predicate:
    """Climb from a verb to its subject, and note what each step gives it."""
    slots = len(verb.category.arguments) - verb.category.is_verb
    predicate = Predicate(verb, verb, [None] * slots)
    taken, child = 0, verb.reading if isinstance(verb.reading, Phrase) else verb
    for parent in islice(child.ancestors(), REACH):
        if len(parent.children) != 2 or parent.combinator is Combinator.SEQUENCE:
            break
        functor, argument = parent.functor_first
        if parent.combinator is Combinator.PUNCTUATION:
            pass
        elif parent.combinator is Combinator.COORDINATION:
            predicate.coordination = predicate.coordination or parent.parent
        elif functor is not child:
            if not _note_functor(predicate, functor, parent):
                break
        elif child.combinator is Combinator.COORDINATION:
            pass
        elif parent.combinator is not Combinator.APPLICATION:
            taken = slots  # what is still to come belongs to the complement
            if not parent.is_forward or parent.combinator is not Combinator.COMPOSITION:
                break
        elif not parent.is_forward:
            predicate.subject = argument
        elif taken < slots:
            predicate.complements[taken] = argument
            taken += 1
        child = parent
        predicate.top = predicate.top if predicate.governor else parent
        if predicate.subject and not parent.category.arguments:
            predicate.clause = parent
            break
    return predicate


def _note_functor(predicate: Predicate, functor: Phrase, parent: Phrase) -> bool:
    """Note a phrase that takes the verb's phrase, and tell whether the climb can go on."""
    words = list(islice(functor.words(), 4))
    if functor.combinator is Combinator.RAISING and functor.is_forward:
        predicate.subject = functor.children[0]
    elif functor.combinator is Combinator.COORDINATION:
        predicate.coordination = predicate.coordination or parent
    elif functor.is_adjunct:
        if words and words[-1].lemma in negation.ADVERBS and len(words) < 3:
            predicate.is_negated = True
        elif not predicate.governor and functor.category.arguments[0].bare is VP:
            predicate.modifiers.append(functor)
    elif predicate.subject or functor.category.target.feature in (None, "X", "wq", "em", "qem"):
        return False
    else:
        head = head_word(functor, past_auxiliaries=False)
        predicate.is_negated |= any(word.lemma in negation.ADVERBS for word in words)
        if not is_auxiliary(head):
            predicate.governor = predicate.governor or head
        elif not predicate.governor:
            predicate.auxiliaries.append(head.lemma)
        if not parent.category.arguments and functor.children:  # "did Anna" in a question
            predicate.subject = functor.children[-1]
    return True


def is_auxiliary(word: Phrase) -> bool:
    """Tell whether a word is an auxiliary or a copula that has its verb phrase."""
    if word.lemma not in AUXILIARIES or word.category.target.feature in (None, "X"):
        return False
    return any(each.bare is VP for each in word.category.arguments[:2])


def head_word(phrase: Phrase, *, past_auxiliaries: bool = True) -> Phrase:
    """Return the word that heads a phrase, or the first conjunct of it."""
    while phrase.children:
        functor, *rest = phrase.functor_first
        is_mark = phrase.combinator in (Combinator.PUNCTUATION, Combinator.COORDINATION)
        is_passed = is_mark or functor.is_adjunct or functor.combinator is Combinator.RAISING
        if past_auxiliaries and functor.size < 4:
            is_passed |= is_auxiliary(next(functor.words(), phrase))
        phrase = rest[0] if rest and is_passed else functor
    return phrase


def predicates_between(resolution: Resolution, start: int, end: int) -> Iterator[Predicate]:
    """Yield the predicates of some tokens, the last first. Auxiliaries are none."""
    for word in reversed(resolution.words[max(0, start) : end]):
        category = word.category
        if category.is_verb and category.target.feature != "to" and not is_auxiliary(word):
            is_stranded = word.lemma in MODALS or (
                word.lemma in AUXILIARIES and category.bare is VP
            )
            if word in resolution.antecedents or not (word.reading or is_stranded):
                yield predicate_of(word)


def predicates_before(resolution: Resolution, index: int) -> Iterator[Predicate]:
    return predicates_between(resolution, index - _WINDOW, index)


def preposition_of(phrase: Phrase) -> str | None:
    """Return the preposition of a prepositional phrase, whatever it modifies."""
    word = head_word(phrase)
    arguments = word.category.arguments
    is_phrase = phrase.category is PP or phrase.is_adjunct
    return word.lemma if is_phrase and arguments[:1] and arguments[0].bare is NP else None


def hand_to(resolution: Resolution, predicate: Predicate, phrase: Phrase, start: int) -> None:
    """Make a phrase the last complement of a verb, in place of those from some token on."""
    verb, arguments = predicate.verb, predicate.verb.category.arguments
    kept = [i for i, each in enumerate(predicate.complements) if each and each.start < start]
    slots = [*(arguments[index] for index in kept), phrase.category]
    frame = verb.recast(verb_phrase(predicate.form, *slots))
    resolution.new_words.append(frame)
    verb.graft(called(verb.category, frame, *kept, phrase, len(arguments) - 1))


def is_name(phrase: Phrase) -> bool:
    """Tell whether a noun phrase is a name, or a pronoun for a person."""
    noun = phrase.head_noun
    if noun.leaf is None or noun.lemma in TIMES or noun.lemma in pronouns.EXPLETIVES:
        return False
    return noun.lemma in pronouns.ANIMATE or noun.leaf.is_name


def is_plural(phrase: Phrase) -> bool:
    noun = phrase.head_noun
    return noun.leaf is not None and inflection.is_plural(noun.leaf.word.lower(), noun.lemma)


def animacy(phrase: Phrase) -> float:
    """Return 1 for a noun phrase that could act, as people and animals do, and 0 for a thing."""
    noun = phrase.head_noun
    if noun.leaf is None or noun.lemma in pronouns.EXPLETIVES:
        return 0
    if noun.lemma in pronouns.ANIMATE:
        return 1
    kind = shipped_kinds().get(noun.leaf.word if is_name(phrase) else noun.lemma)
    if kind is None:
        return 0.5
    return kind.person if is_name(phrase) else min(1, 5 * kind.person + kind.collective)
