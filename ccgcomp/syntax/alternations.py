"""A passive's "by" phrase and a dative's "to" phrase, read as arguments of the verb."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from ccgcomp.syntax.category import NP, PP, VP, Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.english import AUXILIARIES, DATIVE_VERBS
from ccgcomp.syntax.readings import Call, Recast, Resolution

_REACH = 12  # steps above a verb, within which its phrases are sought
_ACTIVE = Atom("S", "dcl")

Slot = tuple[Category, Derivation | int | None]


def resolve_alternations(resolution: Resolution) -> None:
    sites = [ellipsis.index for ellipsis in resolution.ellipses]
    for leaf in resolution.leaves:
        category = leaf.category
        if (
            (category.target.feature == "pss" or leaf.lemma in DATIVE_VERBS)
            and _is_verb(category)
            and id(leaf) not in resolution.readings
        ):
            _Verb(resolution, leaf, sites).read()


def _is_verb(category: Category) -> bool:
    if category.is_modifier or category.target.feature in (None, "adj"):
        return False
    while isinstance(category, Functor) and category.slash == "/":
        category = category.result
    return category.bare is VP


class _Verb:
    """A verb's frame, as slots that name where each argument comes from. The subject is last."""

    def __init__(self, resolution: Resolution, leaf: Leaf, sites: list[int]) -> None:
        self.resolution, self.leaf, self.sites = resolution, leaf, sites
        self.slots: list[Slot] = [(c, i) for i, c in enumerate(leaf.category.arguments)]

    def read(self) -> None:
        target, before = self.leaf.category.target, list(self.slots)
        if target.feature == "pss":
            agent = self._take("by")
            recipient = self._take("to") if self.leaf.lemma in DATIVE_VERBS else None
            if len(before) == 1 and not agent and not recipient:
                return  # S[pss]\NP, which a model may give an entry of its own
            target, self.slots = _ACTIVE, [self.slots[-1], *self.slots[:-1], (NP, agent)]
        else:
            recipient = self._take("to") if self._objects() == 1 else None
        if recipient:
            self.slots.insert(0, (NP, recipient))
        if self.slots != before:
            frame = Functor(target, "\\", NP)
            for category, _ in reversed(self.slots[:-1]):
                frame = Functor(frame, "/", category)
            sources = tuple(source for _, source in self.slots)
            self.resolution.read(self.leaf, Call(Recast(self.leaf, frame), sources))

    def _objects(self) -> int:
        return sum(category.bare is NP for category, _ in self.slots[:-1])

    def _take(self, preposition: str) -> Derivation | None:
        """The noun phrase after the verb's preposition. Their phrase then means nothing itself."""
        for phrase, argument in self._dependants():
            noun = _object_of(preposition, phrase)
            if noun is None or self._holds_ellipsis(phrase):
                continue
            if argument is not None:
                self.slots = [slot for slot in self.slots if slot != (PP, argument)]
            self.resolution.read(phrase, None)
            return noun
        return None

    def _holds_ellipsis(self, phrase: Derivation) -> bool:
        """Its antecedent may be this very verb, whose meaning would then contain itself."""
        start = self.resolution.start(phrase)
        return bisect_left(self.sites, start) < bisect_left(self.sites, start + phrase.size)

    def _dependants(self) -> Iterator[tuple[Derivation, int | None]]:
        """The verb's modifiers, and its arguments with their numbers, from the nearest out."""
        taken = 0
        for step, child in islice(self._ancestors(), _REACH):
            if len(step.children) != 2:
                return
            is_left = step.children[0] is child
            other, rule = step.children[is_left], step.rule
            is_functor = rule.forward == is_left
            if rule.combinator in (Combinator.COORDINATION, Combinator.PUNCTUATION):
                continue
            if is_functor and rule.combinator is Combinator.APPLICATION:
                if not child.category.is_modifier:  # as a second conjunct is
                    yield other, taken
                    taken += 1
            elif not is_functor and other.category.is_modifier:
                yield other, None
            elif is_functor or not _is_auxiliary(other):
                return

    def _ancestors(self) -> Iterator[tuple[Node, Derivation]]:
        child: Derivation = self.leaf
        while isinstance(step := self.resolution.parent(child), Node):
            yield step, child
            child = step


def _is_auxiliary(phrase: Derivation) -> bool:
    while phrase.children:
        phrase = phrase.children[0]
    return isinstance(phrase, Leaf) and phrase.lemma in AUXILIARIES


def _object_of(preposition: str, phrase: Derivation) -> Derivation | None:
    while isinstance(phrase, Node) and phrase.rule.combinator is Combinator.PUNCTUATION:
        phrase = phrase.children[phrase.rule.forward]
    match phrase:
        case Node(children=(Leaf(lemma=lemma), noun)) if (
            lemma == preposition
            and noun.category.bare is NP
            and (phrase.category is PP or phrase.category.target.bare is S)
            and not (noun.size == 1 and noun.text.isdigit())  # "by 1990"
        ):
            return noun
    return None
