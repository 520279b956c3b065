"""One verb with several sets of arguments: "gave Tom a book and Sue a pen"."""

from dataclasses import replace
from itertools import pairwise

from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.graph import Arc, WordGraph

_JOINERS = frozenset({"and", "or", ",", ";"})


def split_clusters(graph: WordGraph, clauses: Clauses) -> None:
    """Give each later set of a verb's arguments an event of its own, which is an elided one."""
    for clause in [each for each in clauses.all if len(each.arcs) > 3 and not each.elided]:
        clusters = _clusters(graph, clause)
        shared = [arc for arc in clause.arcs if not any(arc in each for each in clusters)]
        events = [clause]
        for cluster in clusters[1:]:
            events.append(
                replace(clause, arcs=shared + cluster, elided=True, links=[*clause.links])
            )
            clauses.add_copy(events[-1])
        if not clusters:
            continue
        clause.arcs = shared + clusters[0]
        if "or" in _between(graph, *clusters[-2:]):
            for left, right in pairwise(events):
                left.links.append(("or", right))
                right.links.append(("or", left))


def _clusters(graph: WordGraph, clause: Clause) -> list[list[Arc]]:
    """Return the runs of two or more roles that repeat after a verb, or nothing."""
    arcs = [arc for arc in clause.arcs if clause.node < arc.node < graph.size]
    arcs.sort(key=lambda arc: arc.node)
    roles = [arc.role for arc in arcs]
    arcs = [arc for arc in arcs if roles.count(arc.role) > 1]
    roles = [arc.role for arc in arcs]
    size = len(set(roles))
    if size < 2 or roles != roles[:size] * (len(roles) // size):
        return []
    clusters = [arcs[start : start + size] for start in range(0, len(arcs), size)]
    is_joined = all(_JOINERS.intersection(_between(graph, *pair)) for pair in pairwise(clusters))
    return clusters if is_joined else []


def _between(graph: WordGraph, first: list[Arc], second: list[Arc]) -> list[str]:
    return graph.words[first[-1].node : second[0].node]
