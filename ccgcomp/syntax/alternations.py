"""Phrases that a derivation makes modifiers, read as what they are to their verb.

These are a passive's "by" phrase, a dative's "to" phrase, a gerund that is about the object, and a
participle or infinitive that opens a sentence and is about its subject.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise

from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.nouns import TIMES_AND_AMOUNTS
from ccgcomp.english.prepositions import AGENT, DATIVE
from ccgcomp.english.verbs import CONTROL_PREPOSITIONS, DATIVE_VERBS, object_control
from ccgcomp.syntax.category import (
    ADVERB,
    CIRCUMSTANCE,
    NP,
    PP,
    PREDICATIVE,
    VP,
    Category,
    Functor,
    N,
    S,
    verb_phrase,
)
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.phrases import (
    Call,
    Phrase,
    Resolution,
    Slot,
    joined,
    rebracket,
    rebracket_above,
)
from ccgcomp.syntax.term import Neutral

_REACH = 12  # steps above a verb, within which its phrases are sought
_NUMBER = re.compile(r"[\d,:]+(?:\.\d+)?")
_GERUND = verb_phrase("ng")
_TRANSITIVE = Functor(VP, "/", NP)
# The default scheme hands the object to the gerund of a word that modifies a transitive verb.
_CONTROLLING = Functor(Functor(_TRANSITIVE, "\\", _TRANSITIVE), "/", _GERUND)
_OPENER = Functor(S, "/", S)
_UNTENSED = ("ng", "pss", "to")
_OPENER_REACH = 8  # marks and modifiers that may stand between the phrase and its clause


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
    _read_openers(resolution)


@lru_cache(maxsize=1 << 16)
def _may_alternate(lemma: str, category: Category) -> bool:
    """Tell whether a word is a passive, or a verb that can take a dative or control a gerund."""
    feature = category.target.feature
    if not category.is_verb or feature == "adj":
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
        form, before = self.word.category.target.feature, list(self.slots)
        is_dative = self.word.lemma in DATIVE_VERBS
        if form == "pss":
            agent = self._take(AGENT)
            recipient = self._take(DATIVE) if is_dative else None
            if len(before) == 1 and agent is None and recipient is None:
                return  # S[pss]\NP, which a model may give an entry of its own
            form = "dcl"
            subject = Neutral(NP) if agent is None else agent
            self.slots = [self.slots[-1], *self.slots[:-1], (NP, subject)]
        else:
            recipient = self._take(DATIVE) if is_dative and self._objects() == 1 else None
        if recipient is not None:
            self.slots.insert(0, (NP, recipient))
        control = self._take_gerund()
        if self.slots != before or control:
            frame = verb_phrase(form, *[category for category, _ in self.slots[:-1]])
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
        for child, step in pairwise([self.word, *islice(self.word.ancestors(), _REACH)]):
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


def _read_openers(resolution: Resolution) -> None:
    """Give a reading to each participle or infinitive that opens a sentence."""
    if _OPENER not in [tree.category for tree in resolution.trees]:
        return
    if any(leaf.category.target.feature in _UNTENSED for leaf in resolution.leaves):
        for phrase in resolution.phrases:
            if phrase.category is _OPENER:
                _read_opener(phrase)


def _read_opener(phrase: Phrase) -> None:
    """Read "Having lost, they left" and "After losing, they left" as if the phrase came last."""
    adverb = _as_adverb(phrase) if phrase.reading is None else None
    if adverb and (predicate := _predicate_after(phrase)):
        alone = Phrase(
            predicate.category, predicate.start, predicate.leaf, predicate.children, predicate.rule
        )
        alone.size, alone.reading = predicate.size, predicate.reading
        alone.is_copy = predicate.is_copy
        predicate.reading = joined(predicate.category, [alone, adverb])
        phrase.silence()


def _is_untensed(category: Category) -> bool:
    return category.bare is VP and category.target.feature in _UNTENSED


def _as_adverb(phrase: Phrase) -> Phrase | None:
    match phrase.children:
        case [participle] if _is_untensed(participle.category):
            return joined(ADVERB, [participle])
        case [word, participle] if word.leaf and _is_untensed(participle.category):
            if word.category.arguments[1:] == (S,) and word.reading is None:
                opener = word.recast(Functor(ADVERB, "/", participle.category))
                return joined(ADVERB, [opener, participle])
    return None


def _predicate_after(phrase: Phrase) -> Phrase | None:
    """Return the verb phrase of the first clause that a sentence's modifier applies to."""
    while phrase.parent and phrase.parent.combinator is Combinator.PUNCTUATION:
        phrase = phrase.parent
    rebracket_above(phrase, _OPENER_REACH)
    step = phrase.parent
    if not step or step.combinator is not Combinator.APPLICATION or step.children[0] is not phrase:
        return None
    clause = step.children[1]
    for _ in range(_OPENER_REACH):
        rebracket(clause)
        if len(clause.children) != 2 or clause.reading is not None:
            return None
        left, right = clause.children
        if left.category.bare is NP and right.category.bare is VP:
            return right
        if not (left.category.bare is S or right.category.bare is S):
            return None
        clause = left if left.category.bare is S else right
    return None
