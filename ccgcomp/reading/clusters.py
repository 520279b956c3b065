"""The pass for one verb with several sets of arguments: "gave Tom a book and Sue a pen",
"Dana and Ivo teach maths and music respectively"."""

from itertools import pairwise

from ccgcomp.english.connectives import ALTERNATIVE, CLUSTER_JOINERS, RESPECTIVELY
from ccgcomp.reading.conjuncts import lists
from ccgcomp.reading.graph import Arc, Node, Reading, events_of
from ccgcomp.reading.links import link_alternatives

_REACH = 4  # phrases above "respectively", within which its verb is sought


def split_clusters(reading: Reading) -> None:
    """Give each later set of a verb's arguments an event of its own, which is an elided one."""
    for verb in [e for e in reading.predicates if len(e.arguments) > 3 and not e.elided]:
        if clusters := _clusters(reading, verb):
            shared = [arc for arc in verb.arguments if not any(arc in each for each in clusters)]
            verb.arguments = shared + clusters[0]
            copies = [reading.repeat_event(verb, shared + cluster) for cluster in clusters[1:]]
            if ALTERNATIVE in _between(reading, *clusters[-2:]):
                link_alternatives([verb, *copies])
    for node in reading.tokens:
        if node.word == RESPECTIVELY:
            _pair_off(reading, _events_above(node))


def _events_above(adverb: Node) -> list[Node]:
    """Return the events of the clause in which "respectively" stands, wherever it was attached."""
    nodes = [head for _, head in adverb.governors] or adverb.hosts or [adverb.before.before]
    for _ in range(_REACH):
        if verbs := [node for node in nodes if node.form]:
            return sorted(set(events_of(*verbs)))
        nodes = list({head for node in nodes for _, head in node.governors})
    return []


def _pair_off(reading: Reading, events: list[Node]) -> None:
    """Give the nth item of each list to the nth event. One event is repeated for each item."""
    if len(events) == 1:
        sizes = [len(items) for items in lists(events[0].arguments).values()]
        if size := next((size for size in sizes if sizes.count(size) > 1), 0):
            events += [
                reading.repeat_event(events[0], events[0].arguments) for _ in range(size - 1)
            ]
    for place, event in enumerate(events if len(events) > 1 else ()):
        paired = (items for items in lists(event.arguments).values() if len(items) == len(events))
        others = {n.quantity or n for items in paired for n in items if n is not items[place]}
        event.arguments = [a for a in event.arguments if (a.node.quantity or a.node) not in others]
        if event.token not in (other.token for other in events if other is not event):
            for role, node in [arc for arc in event.dependants if arc.node in others]:
                event.detach(role, node)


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
