"""What the models of nouns see: the features of a noun, and of each phrase that may have a role."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from ccgcomp.events.arguments import Arguments
from ccgcomp.events.english import POSSESSIVES, PRONOUNS
from ccgcomp.events.graph import Arc
from ccgcomp.events.knowledge import Noun
from ccgcomp.parsers.lemmas import dictionary_lemmas
from ccgcomp.syntax.category import NP, N

_MOST_NEIGHBOURS = 8  # of a noun, which keeps the cost linear under long coordinations
_GERUND = 3, -1


class Candidate(NamedTuple):
    """A phrase that may be a noun's subject or its object."""

    node: int
    path: str
    """How it is reached from the noun, such as `of`, `possessor` or `object>subject`."""
    features: list[str]


class NounUse:
    """One use of a noun that may name an event."""

    def __init__(self, arguments: Arguments, node: int, noun: Noun, agents: Container[str]) -> None:
        self.node, self.noun = node, noun
        self._arguments, self._graph, self._agents = arguments, arguments.graph, agents
        graph = self._graph
        self._lemma = graph.lemmas[node]
        self._suffix = "none" if self._lemma == noun.verb else graph.words[node].rstrip("s")[-3:]
        self._dependants = [
            Arc(self._marker(arc), arc.node)
            for arc in arguments.arcs(node)[:_MOST_NEIGHBOURS]
            if arc.node not in graph.predicates
        ]
        self._markers = sorted({marker for marker, _ in self._dependants})
        self._governors = graph.governors.get(node, [])[:2]

    def features(self) -> list[str]:
        """Return the features that say whether the noun names an event here."""
        graph, token = self._graph, self._graph.tokens[self.node]
        is_plural = graph.words[token].endswith("s") and graph.words[token] != self._lemma
        start = self._arguments.extents.of(token).start
        opener = graph.word(start) if graph.word(start) in ("a", "an", "the") else "bare"
        features = [
            "bias",
            f"noun {self._lemma}",
            f"suffix {self._suffix}",
            f"happening {self.noun.happening}",
            f"happening {self.noun.happening} {self._suffix}",
            f"opener {opener} {is_plural}",
            f"agent {self._lemma in self._agents}",
            f"capital {graph.leaves[token].word[0].isupper()}",
            *(f"has {marker}" for marker in self._markers),
            *(f"has {marker} {self._lemma}" for marker in self._markers),
        ]
        for role, governor in self._governors:
            features += [f"is {role}", f"is {role} {graph.lemmas[governor]}"]
        return features

    def candidates(self) -> list[Candidate]:
        """Return the noun's own dependants, and the phrases around the words that govern it."""
        reached: dict[int, Candidate] = {}
        for marker, node in self._dependants:
            others = [f"{marker} beside {other}" for other in self._markers if other != marker]
            reached.setdefault(node, self._candidate(node, marker, others))
        for path, node, via in self._outside():
            if node != self.node and node not in reached and node not in self._graph.predicates:
                inner = [f"outside beside {marker}" for marker in self._markers]
                reached[node] = self._candidate(node, path, [f"{path} via {via}", *inner])
        return list(reached.values())

    def possessors(self) -> list[int]:
        """Return the heads of the noun's possessors."""
        owners = (node for marker, node in self._dependants if marker == "possessor")
        return [node for node in owners if not self._is_value(node)]  # not "a day's work"

    def _is_value(self, node: int) -> bool:
        return self._graph.tokens[node] in self._arguments.quantities

    def _outside(self) -> Iterator[tuple[str, int, str]]:
        """Yield the path to each phrase near a governor, its node, and the governor's lemma."""
        graph = self._graph
        for role, governor in self._governors:
            via = graph.lemmas[governor]
            if governor not in graph.predicates:
                yield f"{role}>head", governor, via
            for arc in graph.dependants.get(governor, [])[:_MOST_NEIGHBOURS]:
                marker = self._marker(arc)
                if marker not in ("adjective", "number", "compound", "after"):
                    yield f"{role}>{marker}", arc.node, via
            if governor not in graph.predicates:
                for upper, verb in graph.governors.get(governor, [])[:1]:
                    for arc in graph.dependants[verb][:_MOST_NEIGHBOURS]:
                        if arc.role in ("subject", "object") and arc.node != governor:
                            yield f"{role}>{upper}>{arc.role}", arc.node, via

    def _candidate(self, node: int, path: str, context: list[str]) -> Candidate:
        kind, noun = self._kind(node), self.noun
        is_before = self._graph.tokens[node] < self._graph.tokens[self.node]
        family = "outside" if ">" in path else "inside"
        features = [
            "bias",
            f"{path}",
            f"{path} {kind}",
            f"{path} {is_before}",
            f"{path} transitivity {noun.transitivity}",
            f"{path} verb {noun.verb}",
            f"{path} suffix {self._suffix}",
            f"{family} {kind}",
            f"{family} {kind} transitivity {noun.transitivity}",
            f"{family} {kind} verb {noun.verb}",
            f"{family} word {self._graph.lemmas[node]}",
            *context,
        ]
        return Candidate(node, path, features)

    def _marker(self, arc: Arc) -> str:
        """Return an arc's role, with modifiers told apart."""
        graph = self._graph
        if arc.role != "modifier":
            return arc.role
        word = graph.words[arc.node]
        if word in POSSESSIVES:
            return "possessor"
        if self._is_value(arc.node):
            return "number"
        if graph.tokens[arc.node] > graph.tokens[self.node]:
            return "after"
        parts = dictionary_lemmas(word)
        is_capitalised = graph.leaves[arc.node].word[0].isupper() and graph.tokens[arc.node] > 0
        is_noun = is_capitalised or not parts or ("NOUN" in parts and "ADJ" not in parts)
        return "compound" if is_noun else "adjective"

    def _kind(self, node: int) -> str:
        graph = self._graph
        word = graph.words[node]
        if word in PRONOUNS or word in POSSESSIVES:
            return "thing-pronoun" if word in ("it", "its", "this", "that") else "pronoun"
        if self._is_value(node):
            return "value"
        nominal = self._arguments.nominal(node)
        if nominal.name:
            return "name"
        return "agent" if graph.lemmas[nominal.head] in self._agents else "thing"


def noun_uses(
    arguments: Arguments, nouns: Mapping[str, Noun], agents: Container[str]
) -> Iterator[NounUse]:
    """Yield the uses of nouns that go with a verb, but for those in names and values."""
    graph = arguments.graph
    for node, leaf in enumerate(graph.leaves):
        word = graph.words[node]
        noun = nouns.get(word) or nouns.get(leaf.lemma)
        if not noun and word.endswith("ing") and (verbs := dictionary_lemmas(word).get("VERB")):
            noun = Noun(verbs[0], *_GERUND)
        if not noun or node in graph.predicates or leaf.category.target.bare not in (N, NP):
            continue
        if graph.tokens[node] not in arguments.quantities and not arguments.nominal(node).name:
            yield NounUse(arguments, node, noun, agents)
