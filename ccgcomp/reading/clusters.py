"""The pass for one verb with several sets of arguments: "gave Tom a book and Sue a pen"."""

from itertools import pairwise

from ccgcomp.english.connectives import ALTERNATIVE, CLUSTER_JOINERS
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.links import link_alternatives


def split_clusters(reading: Reading) -> None:
    """Give each later set of a verb's arguments an event of its own, which is an elided one."""
    for verb in [e for e in reading.predicates if len(e.arguments) > 3 and not e.elided]:
        if clusters := _clusters(reading, verb):
            shared = [arc for arc in verb.arguments if not any(arc in each for each in clusters)]
            verb.arguments = shared + clusters[0]
            copies = [reading.repeat_event(verb, shared + cluster) for cluster in clusters[1:]]
            if ALTERNATIVE in _between(reading, *clusters[-2:]):
                link_alternatives([verb, *copies])


def _clusters(reading: Reading, verb: Node) -> list[list[Arc]]:
    """Return the runs of two or more roles that repeat after a verb, or nothing."""
    arcs = [arc for arc in verb.arguments if verb < arc.node and not arc.node.is_copy]
    arcs.sort(key=lambda arc: arc.node)
    roles = [arc.role for arc in arcs]
    arcs = [arc for arc in arcs if roles.count(arc.role) > 1]
    roles = [arc.role for arc in arcs]
    size = len(set(roles))
    if size < 2 or roles != roles[:size] * (len(roles) // size):
        return []
    clusters = [arcs[start : start + size] for start in range(0, len(arcs), size)]
    gaps = (_between(reading, *pair) for pair in pairwise(clusters))
    return clusters if all(map(CLUSTER_JOINERS.intersection, gaps)) else []


def _between(reading: Reading, first: list[Arc], second: list[Arc]) -> list[str]:
    return reading.words(first[-1].node.token, second[0].node.token)
