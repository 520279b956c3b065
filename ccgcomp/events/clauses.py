"""Events while they are worked out, and the first draft of them: the graph's predicates."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ccgcomp.events.arguments import Arguments
from ccgcomp.events.english import PARTICLES, PRONOUNS, SURE_PARTICLES
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.knowledge import knowledge


@dataclass(eq=False, slots=True)
class Clause:
    """An event whose arguments are still nodes, and whose links are still other clauses."""

    node: int
    predicate: str
    kind: str
    arcs: list[Arc]
    verb: int
    """The node that bears its auxiliaries: the copula's, if the predicate is a noun."""
    elided: bool = False
    negated: bool = False
    tense: str | None = None
    modality: list[str] = field(default_factory=list)
    links: list[tuple[str, "Clause"]] = field(default_factory=list)

    def nodes(self, *roles: str) -> list[int]:
        """Return the heads of the arguments in some roles."""
        return [node for role, node in self.arcs if role in roles]


def draft_clauses(graph: WordGraph, arguments: Arguments) -> dict[int, Clause]:
    """Return the clause of each verb and predicative adjective, by its node."""
    clauses = {}
    for node, feature in graph.predicates.items():
        if graph.leaves[node].is_punctuation or graph.tokens[node] in arguments.quantities:
            continue
        arcs = list(graph.dependants[node])
        kind = "adjective" if feature == "adj" else "verb"
        clause = Clause(node, graph.lemmas[node], kind, arcs, node, node >= graph.size)
        if kind == "verb":
            _join_particle(graph, clause)
        clauses[node] = clause
    return clauses


def _join_particle(graph: WordGraph, clause: Clause) -> None:
    """Make "call" and "off" one predicate, even if "off the merger" was read as one phrase."""
    following = graph.word(graph.tokens[clause.node] + 1)
    for arc in clause.arcs:
        is_adverb = arc.role in ("modifier", "complement") and not graph.dependants.get(arc.node)
        particle = graph.words[arc.node] if is_adverb else arc.role
        if particle not in PARTICLES or graph.tokens[arc.node] < graph.tokens[clause.node]:
            continue
        predicate = f"{clause.predicate} {particle}"
        is_known = predicate in knowledge().phrasal_verbs
        if is_adverb and (is_known or particle in ("up", "out", "off")):
            clause.arcs.remove(arc)
        elif is_known and particle == following and particle in SURE_PARTICLES:
            objects = clause.nodes("object")
            if objects and arc.node not in objects:
                continue
            arcs = (Arc("object", a.node) if a.role == particle else a for a in clause.arcs)
            clause.arcs = list(dict.fromkeys(arcs))
        else:
            continue
        clause.predicate = predicate
        return


def move_to_complements(graph: WordGraph, arguments: Arguments, clauses: dict[int, Clause]) -> None:
    """Make the noun of "is a cyst" the predicate. A name, value or pronoun leaves "be" as it is."""
    for copula in [clause for clause in clauses.values() if clause.predicate == "be"]:
        complements = copula.nodes("complement")
        others = [arc for arc in copula.arcs if arc.role != "complement"]
        adjectives = [
            clauses[n] for n in complements if graph.predicates.get(n) == "adj" and n in clauses
        ]
        nouns = [n for n in complements if n not in clauses and _is_common(graph, arguments, n)]
        heirs = []
        for adjective in adjectives:  # as in "it is easy to open the box"
            rest = [arc for arc in copula.arcs if graph.predicates.get(arc.node) != "adj"]
            adjective.arcs = list(dict.fromkeys(adjective.arcs + rest))
            heirs.append(adjective)
        if nouns == complements:
            for noun in nouns:
                arcs = [*others, Arc("complement", noun)]
                clauses[noun] = Clause(noun, graph.lemmas[noun], "noun", arcs, noun, copula.elided)
                heirs.append(clauses[noun])
        for heir in heirs:
            heir.verb = copula.node
        if heirs:
            del clauses[copula.node]


def _is_common(graph: WordGraph, arguments: Arguments, node: int) -> bool:
    nominal = arguments.nominal(node)
    is_value = graph.tokens[node] in arguments.quantities
    is_pronoun = graph.words[node] in PRONOUNS or nominal.head != node
    return not (nominal.name or is_value or is_pronoun or node in graph.predicates)


class Clauses:
    """A text's clauses, found by their own nodes or by those of their copulas."""

    def __init__(self, graph: WordGraph, clauses: dict[int, Clause]) -> None:
        self._graph = graph
        self.all = dict.fromkeys(clauses.values())
        self._by_node = {node: [clause] for node, clause in clauses.items()}
        for clause in self.all:
            if clause.verb != clause.node:
                self._by_node.setdefault(clause.verb, []).append(clause)

    def __contains__(self, node: int) -> bool:
        return node in self._by_node

    def at(self, *nodes: int) -> list[Clause]:
        """Return the clauses that some nodes head."""
        return [clause for node in nodes for clause in self._by_node.get(node, ())]

    def by_node(self) -> Iterator[tuple[int, Clause]]:
        """Yield each node whose phrase is a clause, with the first that it heads."""
        heads = ((node, clauses[0]) for node, clauses in self._by_node.items() if clauses)
        return ((n, clause) for n, clause in heads if clause.kind != "noun" or n != clause.node)

    def add_copy(self, clause: Clause) -> None:
        """Add a clause that no other is to point at."""
        self.all[clause] = None

    def remove(self, clause: Clause) -> None:
        """Drop a clause, and every argument that it is."""
        self._by_node[clause.node] = []
        self.all.pop(clause, None)
        for other in self.at(*(node for _, node in self._graph.governors.get(clause.node, ()))):
            other.arcs = [arc for arc in other.arcs if arc.node != clause.node]
