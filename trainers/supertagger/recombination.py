"""New sentences from the clauses of real trees, in constructions that text has too few of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random

from ccgcomp.english.verbs import is_intransitive, transitivity
from ccgcomp_data.trainers.supertagger.clauses import NOUNS, Clauses
from ccgcomp_data.trainers.supertagger.constructions import inflected
from ccgcomp_data.trainers.supertagger.trees import Tree, word

COMMA = word(",", ",", "punct")

# Seeds, from which the network generalises by its word vectors.
_SEEDS = {
    "giving": "give give pay pay send offer owe award grant charge show tell deny refund cost lend",
    "sending": "give send lend sell offer pass bring hand ship award pay show deliver serve",
    "acting": "leave call win lose pay agree object return move stop wait answer refuse resign",
    "naming": "call call name name title dub label term appoint elect declare nickname rename",
    "changing": "fall drop jump grow gain slip surge increase decline improve shrink double soar",
    "altering": "reduce increase lower lift boost trim extend delay improve widen exceed",
    "means": "air boat bus car card cheque courier fax hand letter mail phone post rail sea ship"
    " text telephone train truck transfer ballot decree vote mistake accident default force",
    "sort": "air bank express postal electronic registered debit direct freight",
    "time": "Monday Tuesday Wednesday Thursday Saturday Sunday March June October noon tomorrow",
    "margin": "margin majority vote factor third half",
    "boundary": "start close middle beginning deadline time date morning weekend",
    "period": "day week month quarter year season decade hour morning night",
    "unit": "% % % percent percent points cents",
}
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

    def seed(self, kind: str) -> str:
        return self.random.choice(_SEEDS[kind].split())

    def one_of(self, words: str, tag: str, label: str) -> Tree:
        return word(self.random.choice(words.split()), tag, label)

    def intransitive_verb(self, *, by_use: bool = False) -> Tree:
        """Return a verb that seldom has an object. Unless `by_use`, rare ones are as likely."""
        if by_use and is_intransitive((verb := self.draw("objectless")).lemma):
            return verb._replace(left=(), right=())
        return self.draw("intransitive verb")

    def amount(self, label: str) -> Tree:
        number = self.random.choice([self.random.randrange(2, 60), self.random.randrange(99) / 10])
        if self.chance(0.12):
            return self.draw("money").labelled(label)
        return word(self.seed("unit"), "NN", label).after(word(str(number), "CD", "nummod"))

    def when(self) -> Tree:
        opener = word(self.random.choice(["this", "last", "next", "every", "each"]), "DT", "det")
        return word(self.seed("period"), "NN", "npadvmod").after(opener)

    def no_agent(self) -> Tree:
        """Return a "by" phrase of a means, a time or an amount."""
        if self.chance(0.2):
            return self.draw("circumstance")
        the = word("the", "DT", "det")
        period = phrase("of", word(self.seed("period"), "NN", "pobj").after(the))
        boundary = word(self.seed("boundary"), "NN", "pobj").after(the)
        nouns = [
            *[word(self.seed("means"), "NN", "pobj")] * 3,
            word(self.seed("means"), "NN", "pobj").after(word(self.seed("sort"), "NN", "compound")),
            word(self.seed("time"), "NNP", "pobj"),
            *[boundary.before(*[period] * self.chance(0.8))] * 2,
            self.amount("pobj"),
            word(self.seed("margin"), "NN", "pobj").after(word("a", "DT", "det")),
            self.when(),
            self.draw("duration"),
        ]
        return phrase("by", self.random.choice(nouns))

    def passivised(self, clause: Tree, agent: float) -> Tree:
        """Return the passive of a clause whose first complement is a noun phrase."""
        if clause.lemma == "have" or transitivity(clause.lemma) < 0.3:
            raise NoMaterial
        patient, *rest = clause.right
        if self.chance(agent):
            noun = clause.left[0] if clause.left[0].pos in NOUNS else self.actor()
            by = phrase("by", noun).labelled("agent")
            is_tight = bool(rest) and rest[0].label in ("dobj", "oprd", "prt")
            rest.insert(self.random.choice([int(is_tight)] * 2 + [len(rest)]), by)
        plural = is_plural(patient)
        tenses = [["were" if plural else "was"]] * 4 + [["are" if plural else "is"]]
        tenses += [[modal, "be"] for modal in ("must", "will", "shall")]
        *modals, be = self.random.choice(tenses)
        helpers = *(word(m, "MD", "aux") for m in modals), word(be, "VBD", "auxpass", "be")
        left = patient.labelled("nsubjpass"), *helpers
        return in_form(clause, "VBN")._replace(left=left, right=tuple(rest))


def in_form(verb: Tree, tag: str) -> Tree:
    return verb._replace(word=inflected(verb.lemma, tag), tag=tag)


def phrase(preposition: str, noun: Tree) -> Tree:
    return word(preposition, "IN", "prep").before(noun.labelled("pobj"))


def is_plural(noun: Tree) -> bool:
    return noun.tag in ("NNS", "NNPS") or noun.word.lower() in _PLURAL_PRONOUNS
