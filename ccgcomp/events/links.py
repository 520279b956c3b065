"""Links between events: because, if, before, or and the like."""

from itertools import pairwise

from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.english import LINKS, RESULTS
from ccgcomp.events.graph import Arc, WordGraph

_PROVIDED = "provided", "providing"
_INVERTING = "had", "should", "were"


def link_clauses(graph: WordGraph, clauses: Clauses) -> None:
    """Turn subordinate clauses from arguments into links, and join alternatives."""
    for clause in [each for each in clauses.all if graph.words[each.node] in _PROVIDED]:
        _read_proviso(graph, clauses, clause)
    for clause in clauses.all:
        clause.arcs = [arc for arc in clause.arcs if not _link(graph, clauses, clause, arc)]
    for conjunction, heads in graph.conjuncts.items():
        if graph.lemmas[conjunction] == "or":
            for left, right in pairwise(clauses.at(*heads)):
                left.links.append(("or", right))
                right.links.append(("or", left))
        elif graph.lemmas[conjunction] == "so":
            for cause, effect in pairwise(clauses.at(*heads)[-2:]):
                effect.links.append(("because", cause))
    _link_results(graph, clauses)


def _read_proviso(graph: WordGraph, clauses: Clauses, proviso: Clause) -> None:
    """Read "provided that" as "if", where it was taken for a verb."""
    conditions = [n for n in proviso.nodes("complement") if any(c.tense for c in clauses.at(n))]
    mains = clauses.at(*(node for _, node in graph.governors[proviso.node]))
    if proviso.node in graph.roots:  # the main clause was left beside it, as a fragment
        mains = clauses.at(*[root for root in graph.roots if root > proviso.node][:1])
    if conditions and mains and (not proviso.tense or not proviso.nodes("subject")):
        clauses.remove(proviso)
        for condition in clauses.at(*conditions):
            condition.modality = [each for each in condition.modality if each != "reported"]
        for main in mains:
            main.arcs += [Arc("if", node) for node in conditions]


def _link_results(graph: WordGraph, clauses: Clauses) -> None:
    """Give a clause with "so" or "therefore" the finite clause before it for its cause."""
    finite = sorted((c for c in clauses.all if c.tense and not c.elided), key=lambda c: c.verb)
    for cause, effect in pairwise(finite):
        for arc in effect.arcs:
            if graph.lemmas[arc.node] in RESULTS and cause.verb < arc.node < effect.verb:
                if graph.lemmas[arc.node] != "so" or graph.word(arc.node - 1) in (",", "and"):
                    effect.links.append(("because", cause))
                    effect.arcs.remove(arc)
                break


def _link(graph: WordGraph, clauses: Clauses, clause: Clause, arc: Arc) -> bool:
    """Make the links that an argument stands for, and tell whether they replace it."""
    if arc.node not in clauses:
        return False
    is_verbal = arc.node in graph.predicates
    others = [other for other in clauses.at(arc.node) if other is not clause]
    kind = LINKS.get(arc.role)
    if is_verbal and arc.role == "so":
        if graph.word(min(graph.markers.get(arc.node, ()), default=-1)) != "that":
            for other in others:
                other.links.append(("because", clause))
            return True
        kind = "purpose"
    elif is_verbal and arc.role == "modifier" and _is_inverted_condition(graph, clause, arc.node):
        kind = "if"
        for other in others:
            other.modality = [each for each in other.modality if each not in ("question", "should")]
    elif is_verbal and arc.role == "modifier":
        is_infinitive = any(graph.words[n] == "to" for n in graph.markers.get(arc.node, ()))
        kind = "purpose" if is_infinitive else None
    if kind is None:
        return False
    clause.links += [(kind, other) for other in others]
    if kind in ("if", "unless"):
        for each in (clause, *others):
            each.modality.append("conditional")
    return is_verbal


def _is_inverted_condition(graph: WordGraph, main: Clause, verb: int) -> bool:
    """Tell whether a verb is that of a condition with no "if": "had it rained, we would stay"."""
    return verb < main.verb and any(
        graph.leaves[node].category.target.feature == "q" and graph.words[node] in _INVERTING
        for node in graph.markers.get(verb, ())
    )
