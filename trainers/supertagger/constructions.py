"""Generated sentences, for constructions that are rare in text or that a dependency parser
gets wrong: bare clauses, ellipsis, gapping, right node raising and argument clusters."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import NamedTuple

import lemminflect

from ccgcomp.english.verbs import DATIVE_VERBS, transitivity
from ccgcomp.parsers.conversion.steps import backward, conjoined, forward, predicated
from ccgcomp.parsers.dependency import DependencyTree
from ccgcomp.syntax.category import (
    CONJ,
    NP,
    PP,
    VP,
    Atom,
    Category,
    Functor,
    N,
    S,
    modifier_of,
    taking,
    verb_phrase,
)
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp_data.trainers.supertagger.clauses import ACTOR_ENDINGS

_ADVERB = modifier_of(VP, "\\")
_TRANSITIVE = taking(VP, NP)
_MODALS = ("will", "can", "should", "would", "could", "might", "must", "may")
_SHORT_MODALS = {"will": "wo", "can": "ca"}
_LETTERS = tuple("AAABBCDXYZ")
_PREPOSITIONAL = "go to, come from, live in, work at, sit on, talk to, move to, look at, wait for"
_PRONOUNS = ("I", "you", "he", "she", "we", "they")


class Noun(NamedTuple):
    lemma: str
    form: str
    is_plural: bool
    is_name: bool
    adjective: str | None


class Event(NamedTuple):
    subject: Noun
    verb: str
    object: Noun


def events_of(tree: DependencyTree) -> Iterator[Event]:
    """Yield the verbs of a spaCy tree that have nouns for a subject and an object."""
    children = tree.children()

    def dependant(head: int, label: str, *pos: str) -> int | None:
        matching = (c for c in children[head] if tree.labels[c] == label and tree.pos[c] in pos)
        return next((c for c in matching if tree.words[c].isalpha()), None)

    def noun(i: int) -> Noun:
        is_name, adjective = tree.pos[i] == "PROPN", dependant(i, "amod", "ADJ")
        form = tree.words[i] if is_name else tree.words[i].lower()
        modifier = None if adjective is None else tree.words[adjective].lower()
        return Noun(tree.lemmas[i], form, tree.tags[i] == "NNS", is_name, modifier)

    for verb in (i for i, pos in enumerate(tree.pos) if pos == "VERB"):
        subject, obj = dependant(verb, "nsubj", "NOUN", "PROPN"), dependant(verb, "dobj", "NOUN")
        lemma = tree.lemmas[verb].lower()
        if subject is not None and obj is not None and lemminflect.getAllLemmas(lemma, "VERB"):
            yield Event(noun(subject), lemma, noun(obj))


class Generator:
    """Fills constructions with a corpus's events. `names` stand in for some of the subjects."""

    def __init__(self, events: list[Event], names: list[str], random: Random) -> None:
        self.events, self.names, self.random = events, names or ["Kim"], random
        self.verbs = sorted({event.verb for event in events if transitivity(event.verb) > 0.3})
        self.verbs = self.verbs or [events[0].verb]
        self.deeds: dict[str, list[str]] = defaultdict(list)
        """What is done to each noun, by verbs that seldom lack an object."""
        for event in events:
            self.deeds[event.object.lemma] += [event.verb] * (transitivity(event.verb) > 0.6)
        self.style = "full"
        kinds: dict[Callable[[], Derivation], int] = {
            self._clause: 40,
            self._imperative: 3,
            self._relative: 8,
            self._passive: 7,
            self._verb_phrase_ellipsis: 16,
            self._inverted_ellipsis: 4,
            self._gapping: 9,
            self._prepositional_gapping: 3,
            self._stripping: 3,
            self._right_node_raising: 9,
            self._coordination: 9,
            self._dative: 6,
        }
        self._kinds, self._weights = list(kinds), list(kinds.values())

    def sentence(self) -> Derivation:
        (kind,) = self.random.choices(self._kinds, self._weights)
        may_be_bare = kind in (self._clause, self._imperative, self._relative)
        weights = (5, 3, 1) if may_be_bare else (1, 2, 7)
        (self.style,) = self.random.choices(["lemmas", "headline", "full"], weights)
        phrase = kind()
        if self.style == "full" and phrase.category is not NP:
            return Node(phrase.category, (phrase, Leaf(Atom("."), ".")))
        return phrase

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _event(self) -> Event:
        """Draw an event. Some mix several, since users try sentences that no corpus would hold."""
        event, other = self.random.choices(self.events, k=2)
        if self._chance(0.3):
            event = event._replace(verb=self.random.choice(self.verbs))
        if event.subject.is_name and self._chance(0.8):  # `_person` brings names back in
            return self._event()
        if self._chance(0.15):
            event = event._replace(subject=other.object)
        return event

    def _person(self, noun: Noun) -> Noun:
        if self.style == "lemmas" or self._chance(0.65):
            return noun
        (names,) = self.random.choices([self.names, _PRONOUNS, _LETTERS], [7, 2, 1])
        name = self.random.choice(names)
        return Noun(name, name, name in ("I", "you", "we", "they"), True, None)

    def _noun_phrase(self, noun: Noun) -> Derivation:
        if noun.form in _PRONOUNS:
            return Leaf(NP, noun.form)
        phrase: Derivation = Leaf(N, noun.lemma if self.style == "lemmas" else noun.form)
        if noun.adjective and self._chance(0.3):
            phrase = forward(Leaf(modifier_of(N, "/"), noun.adjective), phrase)
        if self.style != "full" or noun.is_name or self._chance(0.6 if noun.is_plural else 0.12):
            return Node(NP, (phrase,))
        indefinite = "an" if phrase.text[0] in "aeiou" else "a"
        article = "the" if noun.is_plural or self._chance(0.7) else indefinite
        return forward(Leaf(taking(NP, N), article), phrase)

    def _tense(self) -> str:
        return "VBD" if self.style != "lemmas" and self._chance(0.35) else "present"

    def _finite(self, verb: str, subject: Noun, tense: str, category: Category) -> Leaf:
        if self.style == "lemmas":
            return Leaf(category, verb)
        if verb == "be":
            forms = ("was", "were") if tense == "VBD" else ("is", "are")
            return Leaf(category, forms[subject.is_plural])
        tag = tense if tense == "VBD" else "VB" if subject.is_plural else "VBZ"
        return Leaf(category, inflected(verb, tag))

    def _predicate(self, event: Event, tense: str, helper: str = "do") -> Derivation:
        """Build an event's verb phrase, with the auxiliary unless that is "do"."""
        obj = self._noun_phrase(event.object)
        if helper == "do":
            return forward(
                self._finite(event.verb, event.subject, tense, verb_phrase("dcl", NP)), obj
            )
        feature, tag = {"be": ("ng", "VBG"), "have": ("pt", "VBN")}.get(helper, ("b", "VB"))
        phrase = forward(Leaf(verb_phrase(feature, NP), inflected(event.verb, tag)), obj)
        category = verb_phrase("dcl", phrase.category)
        return forward(self._helper(helper, event.subject, tense, category), phrase)

    def _helper(self, helper: str, subject: Noun, tense: str, category: Category) -> Leaf:
        if helper in _MODALS or self.style == "lemmas":
            return Leaf(category, "does" if helper == "do" else helper)
        return self._finite(helper, subject, tense, category)

    def _any_helper(self) -> str:
        if self.style == "lemmas" or self._chance(0.5):
            return "do"
        return self.random.choice(["be", "be", "have", self.random.choice(_MODALS), "will"])

    def _clause(
        self, event: Event | None = None, tense: str = "", helper: str = "do"
    ) -> Derivation:
        event = event or self._event()
        obj = self._person(event.object) if self._chance(0.25) else event.object
        obj = event.object if obj.form in _PRONOUNS else obj
        event = event._replace(subject=self._person(event.subject), object=obj)
        predicate = self._predicate(event, tense or self._tense(), helper)
        return predicated(self._noun_phrase(event.subject), predicate)

    def _imperative(self) -> Derivation:
        event = self.random.choice(self.events)
        return forward(Leaf(verb_phrase("b", NP), event.verb), self._noun_phrase(event.object))

    def _relative(self) -> Derivation:
        event, tense = self._event(), self._tense()
        if self._chance(0.5):
            head, clause = event.subject, self._predicate(event, tense)
        else:
            verb = self._finite(event.verb, event.subject, tense, verb_phrase("dcl", NP))
            head, clause = event.object, predicated(self._noun_phrase(event.subject), verb)
        word = self.random.choice(["that", "that", "which", "who"])
        pronoun = Leaf(taking(modifier_of(NP, "\\"), clause.category), word)
        return backward(self._noun_phrase(head), forward(pronoun, clause))

    def _passive(self) -> Derivation:
        """Build a passive clause, or a reduced relative, which reads at first as a past tense."""
        event, self.style = self._event(), "full" if self._chance(0.8) else "headline"
        agent = forward(
            Leaf(taking(_ADVERB, NP), "by"), self._noun_phrase(self._person(event.subject))
        )
        phrase = backward(Leaf(verb_phrase("pss"), inflected(event.verb, "VBN")), agent)
        patient = self._noun_phrase(event.object)
        if transitivity(event.verb) > 0.5 and self._chance(0.7):
            return backward(patient, Node(modifier_of(NP, "\\"), (phrase,)))
        helper = self._finite(
            "be", event.object, self._tense(), verb_phrase("dcl", phrase.category)
        )
        return predicated(patient, forward(helper, phrase))

    def _comma(self, phrase: Derivation, probability: float = 0.25) -> Derivation:
        has_comma = self.style != "lemmas" and self._chance(probability)
        return Node(phrase.category, (phrase, Leaf(Atom(","), ","))) if has_comma else phrase

    def _and(self, first: Derivation, second: Derivation, word: str = "and") -> Derivation:
        return conjoined(self._comma(first), Leaf(CONJ, word), second)

    def _verb_phrase_ellipsis(self) -> Derivation:
        tense, helper, subject = (
            self._tense(),
            self._any_helper(),
            self._person(self._event().subject),
        )
        is_negated = self.style != "lemmas" and self._chance(0.35)
        site: Derivation = self._helper(helper, subject, tense, verb_phrase("dcl"))
        if is_negated:
            is_short = self._chance(0.7) and helper not in ("may", "might")
            site = Leaf(site.category, _SHORT_MODALS.get(helper, site.text)) if is_short else site
            site = backward(site, Leaf(_ADVERB, "n't" if is_short else "not"))
        elif self._chance(0.9):
            site = backward(
                self._comma(site, 0.1), Leaf(_ADVERB, "too" if self._chance(0.9) else "also")
            )
        second = predicated(self._noun_phrase(subject), site)
        word = "but" if is_negated and self._chance(0.8) else "and"
        return self._and(self._clause(None, tense, helper), second, word)

    def _inverted_ellipsis(self) -> Derivation:
        tense, helper, subject = (
            self._tense(),
            self._any_helper(),
            self._person(self._event().subject),
        )
        site = self._helper(helper, subject, tense, taking(Atom("S", "dcl"), NP))
        second = forward(Leaf(modifier_of(S, "/"), "so"), forward(site, self._noun_phrase(subject)))
        return self._and(self._clause(None, tense, helper), second)

    def _with_remnants(self, *remnants: Derivation) -> Derivation:
        rest: Derivation = Leaf(taking(modifier_of(S, "\\"), *[NP] * len(remnants)), "and")
        for remnant in remnants:
            rest = forward(rest, remnant)
        helper = self._any_helper() if self._chance(0.3) else "do"
        return backward(self._comma(self._clause(helper=helper), 0.5 / len(remnants)), rest)

    def _gapping(self) -> Derivation:
        event = self._event()
        if self._chance(0.7):  # with no articles, "and files report" is far likelier a verb phrase
            self.style = "full"
        subject = self._comma(self._noun_phrase(self._person(event.subject)), 0.1)
        return self._with_remnants(subject, self._noun_phrase(event.object))

    def _prepositional_gapping(self) -> Derivation:
        verb, preposition = self.random.choice(_PREPOSITIONAL.split(", ")).split()
        subject, other = (self._person(self._event().subject) for _ in range(2))

        def phrase(category: Category) -> Derivation:
            noun = self._person(self._event().object)
            return forward(Leaf(taking(category, NP), preposition), self._noun_phrase(noun))

        action = self._finite(verb, subject, self._tense(), verb_phrase("dcl"))
        first = predicated(self._noun_phrase(subject), backward(action, phrase(_ADVERB)))
        joiner = Leaf(taking(modifier_of(S, "\\"), NP, PP), "and")
        rest = forward(forward(joiner, self._noun_phrase(other)), phrase(PP))
        return backward(self._comma(first), rest)

    def _stripping(self) -> Derivation:
        clause = self._with_remnants(self._noun_phrase(self._person(self._event().subject)))
        return backward(self._comma(clause, 0.1), Leaf(modifier_of(S, "\\"), "too"))

    def _right_node_raising(self) -> Derivation:
        """Build "Ann wrote and Ben signed the letter", whose first verb needs the object."""
        tense, first, last, halves = self._tense(), self._event(), self._event(), []
        if not (deeds := self.deeds[last.object.lemma]):
            return self._clause()
        events = first._replace(verb=self.random.choice(deeds)), last
        for event in events:
            name = self.random.choice(self.names)
            subject = self._person(event.subject)
            if not subject.lemma.endswith(ACTOR_ENDINGS) and self._chance(0.8):
                subject = Noun(name, name, False, True, None)  # a thing would more likely not act
            verb = self._finite(event.verb, subject, tense, verb_phrase("dcl", NP))
            halves.append(predicated(self._noun_phrase(subject), verb))
        both = self._and(halves[0], halves[1], "and" if self._chance(0.8) else "but")
        return forward(both, self._noun_phrase(events[1].object))

    def _coordination(self) -> Derivation:
        """Build a plain coordination, which gapping and ellipsis must not be mistaken for."""
        tense, first, second = self._tense(), self._event(), self._event()
        kind = self.random.random()
        if kind < 0.5:
            second = second._replace(verb="do") if kind < 0.06 else second
            second = second._replace(verb=first.verb) if kind > 0.35 else second
            return self._and(self._clause(first, tense), self._clause(second, tense))
        predicate = self._predicate(first, tense)
        if kind < 0.75:
            both = self._and(
                predicate, self._predicate(second._replace(subject=first.subject), tense)
            )
        else:
            verb, obj = predicate.children
            both = forward(
                verb, conjoined(obj, Leaf(CONJ, "and"), self._noun_phrase(second.object))
            )
        return predicated(self._noun_phrase(first.subject), both)

    def _dative(self) -> Derivation:
        """Build a clause with one pair of objects, or a cluster of two."""
        self.style = "full"
        common = ["give", "give", "send", "show", "offer", "hand", "tell", "lend"]
        lemma = self.random.choice(common if self._chance(0.7) else sorted(DATIVE_VERBS))
        tense, subject = self._tense(), self._person(self._event().subject)
        verb = self._finite(lemma, subject, tense, verb_phrase("dcl", NP, NP))
        pairs = []
        for event in (self._event(), self._event()):
            recipient = self._person(event.subject)
            recipient = event.subject if recipient.form in _PRONOUNS else recipient
            pairs.append((self._noun_phrase(recipient), self._noun_phrase(event.object)))
        kind = self.random.random()
        predicate = forward(forward(verb, pairs[0][0]), pairs[0][1])
        if kind < 0.2:
            other = self._person(subject) if self._chance(0.5) else subject
            again = forward(
                forward(self._finite(lemma, other, tense, verb.category), pairs[1][0]), pairs[1][1]
            )
            first = predicated(self._noun_phrase(subject), predicate)
            return self._and(first, predicated(self._noun_phrase(other), again))
        if kind > 0.4:
            predicate = backward(verb, self._and(_cluster(*pairs[0]), _cluster(*pairs[1])))
        return predicated(self._noun_phrase(subject), predicate)


def _cluster(recipient: Derivation, theme: Derivation) -> Derivation:
    first = Node(Functor(_TRANSITIVE, "\\", taking(_TRANSITIVE, NP)), (recipient,))
    return backward(first, Node(Functor(VP, "\\", _TRANSITIVE), (theme,)))


@cache
def inflected(verb: str, tag: str) -> str:
    """Return a verb's form for a Penn tag."""
    forms: tuple[str, ...] = lemminflect.getInflection(verb, tag)
    return forms[0] if forms else verb
