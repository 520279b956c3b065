"""A passive's "by" phrase and a dative's "to" phrase, read as arguments of the verb."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from ccgcomp.syntax.category import NP, PP, VP, Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.english import AUXILIARIES, DATIVE_VERBS
from ccgcomp.syntax.phrases import Call, Phrase, Resolution
from ccgcomp.syntax.term import Neutral

_REACH = 12  # steps above a verb, within which its phrases are sought
_ACTIVE = Atom("S", "dcl")

Slot = tuple[Category, Phrase | Neutral | int]


def resolve_alternations(resolution: Resolution) -> None:
    """Read each passive verb, and each dative with "to", as the active verb with its objects."""
    sites = [ellipsis.index for ellipsis in resolution.ellipses]
    for index, leaf in enumerate(resolution.leaves):
        category = leaf.category
        if (
            (category.target.feature == "pss" or leaf.lemma in DATIVE_VERBS)
            and _is_verb(category)
            and resolution.words[index].reading is None
        ):
            _Verb(resolution.words[index], sites).read()


def _is_verb(category: Category) -> bool:
    if category.is_modifier or category.target.feature in (None, "adj"):
        return False
    while isinstance(category, Functor) and category.slash == "/":
        category = category.result
    return category.bare is VP


class _Verb:
    """A verb's frame, as slots that name where each argument comes from. The subject is last."""

    def __init__(self, word: Phrase, sites: list[int]) -> None:
        self.word, self.sites = word, sites
        self.slots: list[Slot] = [(c, i) for i, c in enumerate(word.category.arguments)]

    def read(self) -> None:
        target, before = self.word.category.target, list(self.slots)
        if target.feature == "pss":
            agent = self._take("by")
            recipient = self._take("to") if self.word.lemma in DATIVE_VERBS else None
            if len(before) == 1 and not agent and not recipient:
                return  # S[pss]\NP, which a model may give an entry of its own
            target = _ACTIVE
            self.slots = [self.slots[-1], *self.slots[:-1], (NP, agent or Neutral(NP))]
        else:
            recipient = self._take("to") if self._objects() == 1 else None
        if recipient:
            self.slots.insert(0, (NP, recipient))
        if self.slots != before:
            frame = Functor(target, "\\", NP)
            for category, _ in reversed(self.slots[:-1]):
                frame = Functor(frame, "/", category)
            sources = tuple(source for _, source in self.slots)
            self.word.reading = Call(self.word.recast(frame), sources)

    def _objects(self) -> int:
        return sum(category.bare is NP for category, _ in self.slots[:-1])

    def _take(self, preposition: str) -> Phrase | None:
        """Return the object of the verb's preposition, and silence the prepositional phrase."""
        for phrase, argument in self._dependants():
            noun = _object_of(preposition, phrase)
            if noun is None or self._holds_ellipsis(phrase):
                continue
            if argument is not None:
                self.slots = [slot for slot in self.slots if slot != (PP, argument)]
            phrase.silence()
            return noun
        return None

    def _holds_ellipsis(self, phrase: Phrase) -> bool:
        """Tell whether a phrase has a site, whose antecedent could contain this very verb."""
        start = phrase.start
        return bisect_left(self.sites, start) < bisect_left(self.sites, start + phrase.size)

    def _dependants(self) -> Iterator[tuple[Phrase, int | None]]:
        """Yield the verb's modifiers, and its arguments with their numbers, the nearest first."""
        taken = 0
        for step, child in islice(self._ancestors(), _REACH):
            if len(step.children) != 2:
                return
            is_left = step.children[0] is child
            other, is_functor = step.children[is_left], step.is_forward == is_left
            if step.combinator in (Combinator.COORDINATION, Combinator.PUNCTUATION):
                continue
            if is_functor and step.combinator is Combinator.APPLICATION:
                if not child.category.is_modifier:  # as a second conjunct is
                    yield other, taken
                    taken += 1
            elif not is_functor and other.category.is_modifier:
                yield other, None
            elif is_functor or not _is_auxiliary(other):
                return

    def _ancestors(self) -> Iterator[tuple[Phrase, Phrase]]:
        child = self.word
        while step := child.parent:
            yield step, child
            child = step


def _is_auxiliary(phrase: Phrase) -> bool:
    return next(phrase.words()).lemma in AUXILIARIES


def _object_of(preposition: str, phrase: Phrase) -> Phrase | None:
    while phrase.combinator is Combinator.PUNCTUATION:
        phrase = phrase.children[phrase.is_forward]
    match phrase.children:
        case [first, noun] if (
            first.lemma == preposition
            and noun.category.bare is NP
            and (phrase.category is PP or phrase.category.target.bare is S)
            and not (noun.size == 1 and noun.text.isdigit())  # "by 1990"
        ):
            return noun
    return None
