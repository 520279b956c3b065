"""Phrases that a derivation makes modifiers, read as what they are to their verb.

These are a passive's "by" phrase, a dative's "to" phrase, and a gerund that is about the object.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from ccgcomp.syntax.bracketing import rebracket, rebracket_above
from ccgcomp.syntax.category import NP, PP, VP, Atom, Category, Functor, N, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.ellipsis.words import is_verb
from ccgcomp.syntax.english import (
    AUXILIARIES,
    CIRCUMSTANCE,
    CONTROL_PREPOSITIONS,
    DATIVE_VERBS,
    PREDICATIVE,
    TIMES_AND_AMOUNTS,
    object_control,
)
from ccgcomp.syntax.participles import read_openers
from ccgcomp.syntax.phrases import Call, Phrase, Resolution
from ccgcomp.syntax.term import Neutral

_REACH = 12  # steps above a verb, within which its phrases are sought
_NUMBER = re.compile(r"[\d,:]+(?:\.\d+)?")
_ACTIVE = Atom("S", "dcl")
_GERUND = Functor(Atom("S", "ng"), "\\", NP)
_TRANSITIVE = Functor(VP, "/", NP)
# The default scheme hands the object to the gerund of a word that modifies a transitive verb.
_CONTROLLING = Functor(Functor(_TRANSITIVE, "\\", _TRANSITIVE), "/", _GERUND)

Slot = tuple[Category, Phrase | Neutral | int]


def resolve_alternations(resolution: Resolution) -> None:
    """Read each passive verb, and each dative with "to", as the active verb with its objects."""
    verbs, has_gerund = [], False
    for index, leaf in enumerate(resolution.leaves):
        lemma, category = leaf.lemma, leaf.category
        if lemma in DATIVE_VERBS or category.target.feature == "pss":
            verbs.append(index)
        if lemma in CONTROL_PREPOSITIONS and category.arguments[:1] == (_GERUND,):
            has_gerund = True
    for index in range(len(resolution.leaves)) if has_gerund else verbs:
        leaf = resolution.leaves[index]
        if _may_alternate(leaf.lemma, leaf.category):
            read_alternation(resolution.words[index])
    read_openers(resolution)


@lru_cache(maxsize=1 << 16)
def _may_alternate(lemma: str, category: Category) -> bool:
    """Tell whether a word is a passive, or a verb that can take a dative or control a gerund."""
    feature = category.target.feature
    if not is_verb(category) or feature == "adj":
        return False
    return feature == "pss" or lemma in DATIVE_VERBS or lemma in object_control()


def read_alternation(word: Phrase) -> None:
    """Give a word the active verb's frame, if it is a verb that alternates and has no reading."""
    if word.reading is None and _may_alternate(word.lemma, word.category):
        rebracket_above(word, _REACH)
        _Verb(word).read()


class _Verb:
    """A verb's frame, as slots that name where each argument comes from. The subject is last."""

    def __init__(self, word: Phrase) -> None:
        self.word = word
        self.slots: list[Slot] = [(c, i) for i, c in enumerate(word.category.arguments)]

    def read(self) -> None:
        target, before = self.word.category.target, list(self.slots)
        is_dative = self.word.lemma in DATIVE_VERBS
        if target.feature == "pss":
            agent = self._take("by")
            recipient = self._take("to") if is_dative else None
            if len(before) == 1 and agent is None and recipient is None:
                return  # S[pss]\NP, which a model may give an entry of its own
            target = _ACTIVE
            subject = Neutral(NP) if agent is None else agent
            self.slots = [self.slots[-1], *self.slots[:-1], (NP, subject)]
        else:
            recipient = self._take("to") if is_dative and self._objects() == 1 else None
        if recipient is not None:
            self.slots.insert(0, (NP, recipient))
        control = self._take_gerund()
        if self.slots != before or control:
            frame = Functor(target, "\\", NP)
            for category, _ in reversed(self.slots[:-1]):
                frame = Functor(frame, "/", category)
            verb, sources = self.word.recast(frame), tuple(source for _, source in self.slots)
            if control:
                preposition, gerund = control
                verb, sources = preposition.recast(_CONTROLLING), (gerund, verb, *sources)
            self.word.reading = Call(verb, sources)

    def _objects(self) -> int:
        return sum(category.bare is NP for category, _ in self.slots[:-1])

    def _take(self, preposition: str) -> Phrase | int | None:
        """Return the object of the verb's preposition, and silence the prepositional phrase.

        The object of a stranded preposition is returned as the number of an argument.
        """
        for phrase, argument in self._dependants():
            if argument is not None and phrase.leaf and phrase.parent:  # "who was it sent by"
                is_stranded = phrase.parent.combinator is Combinator.COMPOSITION
                if is_stranded and phrase.lemma == preposition and self._drop(argument):
                    phrase.parent.reading = phrase.parent.children[0]
                    return argument
            for candidate in (phrase, *_after_result(phrase)):
                match _opened(candidate):
                    case [word, noun] if (
                        word.lemma == preposition
                        and noun.category.bare is NP
                        and (candidate is not phrase or _is_of_verb(phrase))
                        and word.category.arguments[:1] != (CIRCUMSTANCE,)
                        and _is_party(noun)
                    ):
                        self._drop(argument)
                        candidate.silence()
                        return noun
        return None

    def _take_gerund(self) -> Sequence[Phrase]:
        """Return "from" and "going" of "stopped him from going", and silence their phrase."""
        prepositions = object_control().get(self.word.lemma, ())
        if not prepositions or [c.bare for c, _ in self.slots if c is not PP] != [NP, NP]:
            return ()
        for phrase, argument in self._dependants():
            match _opened(phrase):
                case [word, gerund] if (
                    word.lemma in prepositions
                    and gerund.category is _GERUND
                    and _is_of_verb(phrase)
                    and len(self.slots) == 2 + (argument is not None)
                ):
                    self._drop(argument)
                    phrase.silence()
                    return word, gerund
        return ()

    def _drop(self, argument: int | None) -> bool:
        """Remove the slot of an argument if it is a prepositional phrase, and tell if it was."""
        count = len(self.slots)
        self.slots = [slot for slot in self.slots if slot != (PP, argument)]
        return len(self.slots) < count

    def _dependants(self) -> Iterator[tuple[Phrase, int | None]]:
        """Yield the verb's modifiers, and its arguments with their numbers, the nearest first."""
        taken, is_alone = 0, True
        for step, child in islice(self._ancestors(), _REACH):
            if len(step.children) != 2:
                return
            is_left = step.children[0] is child
            other, is_functor = step.children[is_left], step.is_forward == is_left
            if step.combinator in (Combinator.COORDINATION, Combinator.PUNCTUATION):
                is_alone &= step.combinator is Combinator.PUNCTUATION
            elif is_functor and step.combinator is Combinator.APPLICATION:
                if not child.category.is_modifier:  # as a second conjunct is
                    yield other, taken
                    taken += 1
            elif not is_functor and other.category.is_modifier:
                is_alone &= other.combinator is not Combinator.COORDINATION
                yield other, None
            elif is_functor or not _is_auxiliary(other):
                if is_functor and is_alone and other.leaf and other.category.target is PP:
                    yield other, taken
                return

    def _ancestors(self) -> Iterator[tuple[Phrase, Phrase]]:
        child = self.word
        while step := child.parent:
            yield step, child
            child = step


def _is_auxiliary(phrase: Phrase) -> bool:
    return next(phrase.words(), phrase).lemma in AUXILIARIES


def _is_of_verb(phrase: Phrase) -> bool:
    return phrase.category is PP or phrase.category.target.bare is S


def _opened(phrase: Phrase) -> Sequence[Phrase]:
    """Return the children of a phrase's main step, which is the one inside its punctuation."""
    while phrase.combinator is Combinator.PUNCTUATION:
        phrase = phrase.children[phrase.is_forward]
    rebracket(phrase)
    return phrase.children


def _after_result(phrase: Phrase) -> Iterator[Phrase]:
    """Yield the modifiers that end a result, as "by the guard" ends "open by the guard"."""
    category = phrase.category
    taker = phrase.parent.children[0].category if phrase.parent else category
    is_adjective = category.target.feature == "adj" and category.bare is VP
    if is_adjective or (category.bare is NP and taker.arguments[:1] == (PREDICATIVE,)):
        while len(parts := _opened(phrase)) == 2 and parts[1].category.is_modifier:
            phrase, modifier = parts
            yield modifier


def _is_party(noun: Phrase) -> bool:
    """Tell whether a noun phrase could be a party to an event, as a time or an amount cannot."""
    heads = (word for word in noun.words() if word.category.bare in (N, NP))
    head = next(heads, None)
    if head is None:
        return True
    is_number = _NUMBER.fullmatch(head.lemma) and next(heads, None) is None  # not "2 of the dogs"
    return not (is_number or head.lemma in TIMES_AND_AMOUNTS)
