"""What the models of nouns see: the features of a noun, and of each phrase that may have a role."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import AGENT, GENITIVE
from ccgcomp.english.pronouns import INANIMATE, NOMINAL, POSSESSIVES
from ccgcomp.reading.extents import extent, modifies
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.knowledge import Noun
from ccgcomp.syntax.category import NP, N

_MOST_NEIGHBOURS = 8  # of a noun, which keeps the cost linear under long coordinations
_REACH = 4  # phrases above a noun, within which a subject is sought
_GERUND = 3, -1
_AGENTS = "group", "person"
_THINGS = "animal", "artifact", "body", "food", "location", "object", "plant", "substance"
_MODIFIERS = "adjective", "number", "compound", "after"


class Candidate(NamedTuple):
    """A phrase that may be a noun's subject or its object."""

    node: Node
    path: str
    """How it is reached from the noun, such as `of`, `possessor` or `object>subject`."""
    features: list[str]

    @property
    def is_outside(self) -> bool:
        """Whether it lies outside the noun's own phrase."""
        return ">" in self.path


class NounUse:
    """One use of a noun that may name an event."""

    def __init__(
        self, reading: Reading, node: Node, noun: Noun, classes: Mapping[str, str]
    ) -> None:
        self.node, self.noun, self._reading, self._classes = node, noun, reading, classes
        self._class = classes.get(node.lemma)
        self._suffix = "none" if node.lemma == noun.verb else node.word.rstrip("s")[-3:]
        self._dependants = [
            Arc(self._marker(arc), arc.node) for arc in node.dependants[:_MOST_NEIGHBOURS]
        ]
        self._markers = sorted({marker for marker, _ in self._dependants})
        self._governors = [a for a in node.governors if not modifies(reading, a.node, node)][:2]

    @property
    def is_thing(self) -> bool:
        """Whether the noun is mostly for something that can be touched, as "filter" is."""
        return self._class in _THINGS

    def features(self) -> list[str]:
        """Return the features that say whether the noun names an event here."""
        node, reading = self.node, self._reading
        opener = reading.tokens[extent(reading, node).start].word
        features = [
            "bias",
            f"noun {node.lemma}",
            f"class {self._class}",
            f"suffix {self._suffix}",
            f"happening {self.noun.happening}",
            f"happening {self.noun.happening} {self._suffix}",
            f"opener {opener if opener in ARTICLES else 'bare'} {node.is_plural}",
            f"capital {node.leaf.word[0].isupper()}",
            *(f"has {marker}" for marker in self._markers),
            *(f"has {marker} {node.lemma}" for marker in self._markers),
        ]
        for role, governor in self._governors:
            features += [f"is {role}", f"is {role} {governor.lemma}"]
        return features

    def candidates(self) -> list[Candidate]:
        """Return the noun's own dependants, and the phrases around the words that govern it."""
        reached: dict[Node, Candidate] = {}
        for marker, node in self._dependants:
            if not node.form and node not in reached:
                context = [f"{marker} beside {each}" for each in self._markers if each != marker]
                context.insert(0, f"{marker} next {abs(node.token - self.node.token) < 2}")
                reached[node] = self._candidate(node, marker, context)
        for node in self._stray_agents():
            reached.setdefault(node, self._candidate(node, AGENT, ["stray"]))
        for path, node, via in self._outside():
            if node is not self.node and node not in reached and not node.form:
                context = [f"outside beside {marker}" for marker in self._markers]
                reached[node] = self._candidate(node, path, [f"{path} via {via}", *context])
        return [each for node, each in reached.items() if not _is_time(node)]

    def _stray_agents(self) -> Iterator[Node]:
        """Yield "Anna" in "the sale of the house by Anna", where "by" went to "house"."""
        for marker, node in self._dependants:
            if marker not in (*_MODIFIERS, "possessor", AGENT) and not node.form:
                for arc in node.dependants[:_MOST_NEIGHBOURS]:
                    inner = () if arc.node.form else arc.node.dependants[-1:]
                    yield from (other for role, other in (arc, *inner) if role == AGENT)

    def _outside(self) -> Iterator[tuple[str, Node, str]]:
        """Yield the path to each phrase near a governor, its node, and the governor's lemma."""
        for role, governor in self._governors:
            via = governor.lemma
            if not governor.form:
                yield f"{role}>head", governor, via
            if self._class in _AGENTS and via != COPULA:
                continue
            for arc in governor.dependants[:_MOST_NEIGHBOURS]:
                if (marker := self._marker(arc)) not in _MODIFIERS:
                    yield f"{role}>{marker}", arc.node, via
            steps = role if role in ("subject", "object", GENITIVE, "modifier") else "preposition"
            for height in range(_REACH):
                if not governor.governors:
                    break
                upper, governor = governor.governors[0]
                for own, node in governor.dependants[:_MOST_NEIGHBOURS]:
                    if own in ("subject", "possessor") or (own == "object" and not height):
                        yield f"{steps}>{'far' if height else upper}>{own}", node, via

    def _candidate(self, node: Node, path: str, context: list[str]) -> Candidate:
        kind, noun = self._kind(node), self.noun
        is_at_site = self.node.is_copy and not node.is_copy  # of the ellipsis that copied the noun
        side = "outside" if ">" in path else "inside"
        is_agent = kind in ("name", "pronoun", *_AGENTS)
        features = [
            "bias",
            f"{path}",
            f"{path} {kind}",
            f"{path} agent {is_agent} transitivity {noun.transitivity}",
            f"{path} before {is_at_site or node.token < self.node.token}",
            f"{path} transitivity {noun.transitivity}",
            f"{path} verb {noun.verb}",
            f"{path} suffix {self._suffix}",
            f"{path} class {self._class}",
            f"{side} {kind}",
            f"{side} agent {is_agent} class {self._class}",
            f"{side} agent {is_agent} verb {noun.verb}",
            f"{side} word {node.lemma}",
            *context,
        ]
        return Candidate(node, path, features)

    def _marker(self, arc: Arc) -> str:
        """Return an arc's role, with modifiers told apart."""
        role, node = arc
        if role != "modifier":
            return role
        if node.word in POSSESSIVES:
            return "possessor"
        if node.quantity:
            return "number"
        if node.token > self.node.token or node.form:
            return "after"
        parts = dictionary_lemmas(node.word)
        is_noun = node.is_name or not parts or ("NOUN" in parts and "ADJ" not in parts)
        return "compound" if is_noun else "adjective"

    def _kind(self, node: Node) -> str:
        if node.word in NOMINAL or node.word in POSSESSIVES:
            return "thing-pronoun" if node.word in INANIMATE else "pronoun"
        if node.quantity:
            return "value"
        return "name" if node.about.name else self._classes.get(node.about.lemma, "other")


def noun_uses(
    reading: Reading, nouns: Mapping[str, Noun], classes: Mapping[str, str]
) -> Iterator[NounUse]:
    """Yield the uses of nouns that go with a verb, but for those in names and values."""
    for node in reading.nodes:
        word = node.word
        if node.category.target.bare not in (N, NP) or node.quantity or node.name:
            continue
        if node.category.arguments and word != node.lemma and "ADJ" in dictionary_lemmas(word):
            continue  # as "warmer" is
        noun = nouns.get(word) or (not word.endswith("ed") and nouns.get(node.lemma))
        if word.endswith("ing") and word not in nouns:
            verbs = dictionary_lemmas(word).get("VERB")
            noun = Noun(verbs[0], *_GERUND) if verbs else noun
        if noun:
            yield NounUse(reading, node, noun, classes)


def _is_time(node: Node) -> bool:
    return node.quantity is not None and node.quantity.value.amount is None
