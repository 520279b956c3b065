"""New sentences from the clauses of real trees, in constructions that text has too few of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random

from ccgcomp_data.trainers.supertagger.clauses import NOUNS, Clauses
from ccgcomp_data.trainers.supertagger.constructions import inflected
from ccgcomp_data.trainers.supertagger.trees import Tree, word

COMMA = word(",", ",", "punct")

_PLURAL_PRONOUNS = ("i", "you", "we", "they")


class NoMaterial(Exception):
    """The treebank has no clause of a kind that a construction needs."""


class Recombiner(ABC):
    """A family of constructions. Each is a method that returns a sentence with no final mark."""

    def __init__(self, clauses: Clauses, random: Random) -> None:
        self.clauses, self.random = clauses, random
        self._weights = self.constructions()

    @abstractmethod
    def constructions(self) -> dict[Callable[[], Tree], int]:
        """Return each construction, with its weight."""

    def sentence(self) -> Tree:
        return self.random.choices(list(self._weights), list(self._weights.values()))[0]()

    def draw(self, kind: str) -> Tree:
        if not (pool := self.clauses.pools.get(kind)):
            raise NoMaterial
        return self.random.choice(pool)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def about(self, noun: Tree, label: str, kind: str) -> Tree:
        """Return a clause that has this noun in some role or, failing that, any of a kind."""
        alike = self.clauses.about.get((label, noun.lemma), [])
        return self.random.choice(alike) if len(alike) > 1 else self.draw(kind)

    def actor(self) -> Tree:
        """Return a short noun phrase of a kind that does things."""
        return self.draw("role" if self.chance(0.5) else "actor").labelled("nsubj")

    def conjunction(self) -> Tree:
        return word(self.random.choice(["and", "and", "and", "or", "but"]), "CC", "cc")

    def passivised(self, clause: Tree, agent: float) -> Tree:
        """Return the passive of a clause whose first complement is a noun phrase."""
        if clause.lemma == "have":
            raise NoMaterial
        patient, *rest = clause.right
        if self.chance(agent):
            noun = clause.left[0] if clause.left[0].pos in NOUNS else self.actor()
            phrase = word("by", "IN", "agent").before(noun.labelled("pobj"))
            is_tight = bool(rest) and rest[0].label in ("dobj", "oprd", "prt")
            rest.insert(self.random.choice([int(is_tight)] * 2 + [len(rest)]), phrase)
        plural = is_plural(patient)
        tenses = [["were" if plural else "was"]] * 4 + [["are" if plural else "is"]]
        tenses += [[modal, "be"] for modal in ("must", "will", "shall")]
        *modals, be = self.random.choice(tenses)
        helpers = *(word(m, "MD", "aux") for m in modals), word(be, "VBD", "auxpass", "be")
        left = patient.labelled("nsubjpass"), *helpers
        return in_form(clause, "VBN")._replace(left=left, right=tuple(rest))


def in_form(verb: Tree, tag: str) -> Tree:
    return verb._replace(word=inflected(verb.lemma, tag), tag=tag)


def is_plural(noun: Tree) -> bool:
    return noun.tag in ("NNS", "NNPS") or noun.word.lower() in _PLURAL_PRONOUNS
