"""What the models of nouns see: the features of a noun, and of each phrase that may have a role."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.events.arguments import Arguments
from ccgcomp.events.english import POSSESSIVES, PRONOUNS
from ccgcomp.events.graph import Arc
from ccgcomp.events.knowledge import Noun
from ccgcomp.syntax.category import NP, N

_MOST_NEIGHBOURS = 8  # of a noun, which keeps the cost linear under long coordinations
_REACH = 4  # phrases above a noun, within which a subject is sought
_GERUND = 3, -1
_AGENTS = "group", "person"
_THINGS = "animal", "artifact", "body", "food", "location", "object", "plant", "substance"
_MODIFIERS = "adjective", "number", "compound", "after"


class Candidate(NamedTuple):
    """A phrase that may be a noun's subject or its object."""

    node: int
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
        self, arguments: Arguments, node: int, noun: Noun, classes: Mapping[str, str]
    ) -> None:
        self.node, self.noun = node, noun
        self._arguments, self._graph, self._classes = arguments, arguments.graph, classes
        graph = self._graph
        self._lemma = graph.lemmas[node]
        self._class = classes.get(self._lemma)
        self._suffix = "none" if self._lemma == noun.verb else graph.words[node].rstrip("s")[-3:]
        self._dependants = [
            Arc(self._marker(arc), arc.node) for arc in graph.dependants[node][:_MOST_NEIGHBOURS]
        ]
        self._markers = sorted({marker for marker, _ in self._dependants})
        governors = graph.governors.get(node, ())
        self._governors = [arc for arc in governors if not modifies(arguments, arc.node, node)][:2]

    @property
    def is_agent(self) -> bool:
        """Whether the noun is mostly for a person or a group, as "owner" is."""
        return self._class in _AGENTS

    @property
    def is_thing(self) -> bool:
        """Whether the noun is mostly for something that can be touched, as "filter" is."""
        return self._class in _THINGS

    def features(self) -> list[str]:
        """Return the features that say whether the noun names an event here."""
        graph, token = self._graph, self._graph.tokens[self.node]
        is_plural = graph.words[token].endswith("s") and graph.words[token] != self._lemma
        start = self._arguments.extents.of(token).start
        opener = graph.word(start) if graph.word(start) in ("a", "an", "the") else "bare"
        features = [
            "bias",
            f"noun {self._lemma}",
            f"class {self._class}",
            f"suffix {self._suffix}",
            f"happening {self.noun.happening}",
            f"happening {self.noun.happening} {self._suffix}",
            f"opener {opener} {is_plural}",
            f"capital {graph.leaves[token].word[0].isupper()}",
            *(f"has {marker}" for marker in self._markers),
            *(f"has {marker} {self._lemma}" for marker in self._markers),
        ]
        for role, governor in self._governors:
            features += [f"is {role}", f"is {role} {graph.lemmas[governor]}"]
        return features

    def candidates(self) -> list[Candidate]:
        """Return the noun's own dependants, and the phrases around the words that govern it."""
        graph = self._graph
        reached: dict[int, Candidate] = {}
        for marker, node in self._dependants:
            if node not in graph.predicates and node not in reached:
                context = [f"{marker} beside {each}" for each in self._markers if each != marker]
                is_next = abs(graph.tokens[node] - graph.tokens[self.node]) < 2
                reached[node] = self._candidate(
                    node, marker, [f"{marker} next {is_next}", *context]
                )
        for node in self._stray_agents():
            reached.setdefault(node, self._candidate(node, "by", ["stray"]))
        for path, node, via in self._outside():
            if node != self.node and node not in reached and node not in graph.predicates:
                context = [f"outside beside {marker}" for marker in self._markers]
                reached[node] = self._candidate(node, path, [f"{path} via {via}", *context])
        return [each for each in reached.values() if not self._is_time(each.node)]

    def _stray_agents(self) -> Iterator[int]:
        """Yield "Anna" in "the sale of the house by Anna", where "by" went to "house"."""
        graph = self._graph
        for marker, node in self._dependants:
            if marker not in (*_MODIFIERS, "possessor", "by") and node not in graph.predicates:
                for arc in graph.dependants[node][:_MOST_NEIGHBOURS]:
                    inner = (
                        graph.dependants[arc.node][-1:] if arc.node not in graph.predicates else ()
                    )
                    yield from (other for role, other in (arc, *inner) if role == "by")

    def _is_time(self, node: int) -> bool:
        quantity = self._arguments.quantities.get(self._graph.tokens[node])
        return quantity is not None and quantity.value.amount is None

    def _outside(self) -> Iterator[tuple[str, int, str]]:
        """Yield the path to each phrase near a governor, its node, and the governor's lemma."""
        graph = self._graph
        for role, governor in self._governors:
            via = graph.lemmas[governor]
            if governor not in graph.predicates:
                yield f"{role}>head", governor, via
            if self.is_agent and via != "be":
                continue
            for arc in graph.dependants[governor][:_MOST_NEIGHBOURS]:
                if (marker := self._marker(arc)) not in _MODIFIERS:
                    yield f"{role}>{marker}", arc.node, via
            steps = role if role in ("subject", "object", "of", "modifier") else "preposition"
            for height in range(_REACH):
                if not (above := graph.governors.get(governor)):
                    break
                upper, governor = above[0]
                for arc in graph.dependants[governor][:_MOST_NEIGHBOURS]:
                    if arc.role in ("subject", "possessor") or (
                        arc.role == "object" and not height
                    ):
                        yield f"{steps}>{'far' if height else upper}>{arc.role}", arc.node, via

    def _candidate(self, node: int, path: str, context: list[str]) -> Candidate:
        kind, noun = self._kind(node), self.noun
        is_at_site = node < self._graph.size <= self.node  # of the ellipsis that copied the noun
        is_before = is_at_site or self._graph.tokens[node] < self._graph.tokens[self.node]
        side = "outside" if ">" in path else "inside"
        is_agent = kind in ("name", "pronoun", *_AGENTS)
        features = [
            "bias",
            f"{path}",
            f"{path} {kind}",
            f"{path} agent {is_agent} transitivity {noun.transitivity}",
            f"{path} before {is_before}",
            f"{path} transitivity {noun.transitivity}",
            f"{path} verb {noun.verb}",
            f"{path} suffix {self._suffix}",
            f"{path} class {self._class}",
            f"{side} {kind}",
            f"{side} agent {is_agent} class {self._class}",
            f"{side} agent {is_agent} verb {noun.verb}",
            f"{side} word {self._graph.lemmas[node]}",
            *context,
        ]
        return Candidate(node, path, features)

    def _marker(self, arc: Arc) -> str:
        """Return an arc's role, with modifiers told apart."""
        graph = self._graph
        if arc.role != "modifier":
            return arc.role
        word, token = graph.words[arc.node], graph.tokens[arc.node]
        if word in POSSESSIVES:
            return "possessor"
        if token in self._arguments.quantities:
            return "number"
        if token > graph.tokens[self.node] or arc.node in graph.predicates:
            return "after"
        parts = dictionary_lemmas(word)
        is_capitalised = graph.leaves[token].word[0].isupper() and token > 0
        is_noun = is_capitalised or not parts or ("NOUN" in parts and "ADJ" not in parts)
        return "compound" if is_noun else "adjective"

    def _kind(self, node: int) -> str:
        graph = self._graph
        word = graph.words[node]
        if word in PRONOUNS or word in POSSESSIVES:
            return "thing-pronoun" if word in ("it", "its", "this", "that") else "pronoun"
        if graph.tokens[node] in self._arguments.quantities:
            return "value"
        nominal = self._arguments.nominal(node)
        return "name" if nominal.name else self._classes.get(graph.lemmas[nominal.head], "other")


def noun_uses(
    arguments: Arguments, nouns: Mapping[str, Noun], classes: Mapping[str, str]
) -> Iterator[NounUse]:
    """Yield the uses of nouns that go with a verb, but for those in names and values."""
    graph = arguments.graph
    for node, leaf in enumerate(graph.leaves):
        if leaf.category.target.bare not in (N, NP):
            continue
        word = graph.words[node]
        if leaf.category.arguments and "ADJ" in dictionary_lemmas(word) and word != leaf.lemma:
            continue  # as "warmer" is
        noun = nouns.get(word) or (not word.endswith("ed") and nouns.get(leaf.lemma))
        if word.endswith("ing") and word not in nouns:
            verbs = dictionary_lemmas(word).get("VERB")
            noun = Noun(verbs[0], *_GERUND) if verbs else noun
        if (
            noun
            and graph.tokens[node] not in arguments.quantities
            and not _is_in_name(arguments, node)
        ):
            yield NounUse(arguments, node, noun, classes)


def modifies(arguments: Arguments, verb: int, noun: int) -> bool:
    """Tell whether a verb lies in a noun's own phrase, as that of a relative clause does."""
    graph = arguments.graph
    return verb in graph.predicates and graph.tokens[verb] in arguments.extents.of(
        graph.tokens[noun]
    )


def _is_in_name(arguments: Arguments, node: int) -> bool:
    graph = arguments.graph
    if graph.leaves[node].word.islower():
        return False
    names = (arguments.nominal(head).name for head in (node, *graph.hosts.get(node, ())))
    return any(name and graph.tokens[node] in name for name in names)
