"""The pass that links events: because, if, before, or and the like."""

from collections.abc import Sequence
from itertools import pairwise

from ccgcomp.english.auxiliaries import IDLE_WHEN_INVERTED, INFINITIVE, INVERTING
from ccgcomp.english.connectives import (
    ALTERNATIVE,
    BEFORE_RESULT,
    CAUSE,
    COMPLEMENTISER,
    CONDITION,
    CONDITIONS,
    LINKS,
    PROVISOS,
    PURPOSE,
    RESULT,
    RESULTS,
)
from ccgcomp.reading.graph import Arc, Node, Reading, events_of


def read_links(reading: Reading) -> None:
    """Turn subordinate clauses from arguments into `links`, and join alternatives."""
    for event in [each for each in reading.predicates if each.word in PROVISOS]:
        _read_proviso(reading, event)
    for event in reading.predicates:
        event.arguments = [arc for arc in event.arguments if not _link(event, arc)]
    for node in reading.nodes:
        if node.lemma == ALTERNATIVE:
            link_alternatives(events_of(*node.conjuncts))
        elif node.lemma == RESULT:
            for cause, effect in pairwise(events_of(*node.conjuncts)[-2:]):
                effect.links.append(Arc(CAUSE, cause))
    _link_results(reading)


def link_alternatives(events: Sequence[Node]) -> None:
    """Link each of some events to its neighbours by "or"."""
    for left, right in pairwise(events):
        left.links.append(Arc(ALTERNATIVE, right))
        right.links.append(Arc(ALTERNATIVE, left))


def _read_proviso(reading: Reading, proviso: Node) -> None:
    """Read "provided that" as "if", where it was taken for a verb."""
    conditions = [n for n in proviso.fillers("complement") if any(e.tense for e in n.events)]
    mains = events_of(*(node for _, node in proviso.governors))
    if proviso in reading.roots:  # the main clause was left beside it, as a fragment
        mains = events_of(*[root for root in reading.roots if root > proviso][:1])
    if conditions and mains and (not proviso.tense or not proviso.fillers("subject")):
        reading.remove_event(proviso)
        for condition in events_of(*conditions):
            condition.modality = [each for each in condition.modality if each != "reported"]
        for main in mains:
            main.arguments += [Arc(CONDITION, node) for node in conditions]


def _link_results(reading: Reading) -> None:
    """Give a clause with "so" or "therefore" the finite clause before it for its cause."""
    finite = (event for event in reading.predicates if event.tense and not event.elided)
    for cause, effect in pairwise(sorted(finite, key=lambda event: event.verb)):
        for arc in effect.arguments:
            if arc.node.lemma in RESULTS and cause.verb < arc.node < effect.verb:
                if arc.node.lemma != RESULT or arc.node.before.word in BEFORE_RESULT:
                    effect.links.append(Arc(CAUSE, cause))
                    effect.arguments.remove(arc)
                break


def _link(event: Node, arc: Arc) -> bool:
    """Make the links that an argument stands for, and tell whether they replace it."""
    role, node = arc
    if not node.events:
        return False
    others = [other for other in node.events if other is not event]
    kind = LINKS.get(role)
    if node.form and role == RESULT:
        if min(node.markers, default=node).word != COMPLEMENTISER:
            for other in others:
                other.links.append(Arc(CAUSE, event))
            return True
        kind = PURPOSE
    elif node.form and role == "modifier" and _is_inverted_condition(event, node):
        kind, idle = CONDITION, ("question", IDLE_WHEN_INVERTED)
        for other in others:
            other.modality = [each for each in other.modality if each not in idle]
    elif node.form and role == "modifier":
        kind = PURPOSE if any(marker.word == INFINITIVE for marker in node.markers) else None
    if kind is None:
        return False
    event.links += [Arc(kind, other) for other in others]
    if kind in CONDITIONS:
        for each in (event, *others):
            each.modality.append("conditional")
    return node.form is not None


def _is_inverted_condition(main: Node, verb: Node) -> bool:
    """Tell whether a verb is that of a condition with no "if": "had it rained, we would stay"."""
    return verb < main.verb and any(
        node.category.target.feature == "q" and node.word in INVERTING for node in verb.markers
    )
