"""From a term to its events."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from ccgcomp.events.arguments import Arguments, Offsets
from ccgcomp.events.clauses import Clause, Clauses, draft_clauses, move_to_complements
from ccgcomp.events.clusters import split_clusters
from ccgcomp.events.english import CORE_ROLES
from ccgcomp.events.graph import Arc, WordGraph
from ccgcomp.events.implied import attach_to_nouns, fill_from_nouns, participles, share_objects
from ccgcomp.events.knowledge import noun_model
from ccgcomp.events.links import link_clauses
from ccgcomp.events.negation import Denials
from ccgcomp.events.nouns import Nominalisations
from ccgcomp.events.records import Argument, Event, Link
from ccgcomp.events.tense import mark_tense_and_modality
from ccgcomp.syntax.term import Term

_ROLE_ORDER = {role: rank for rank, role in enumerate(CORE_ROLES)}


class Reading(NamedTuple):
    """What a text says."""

    events: list[Event]
    phrases: list[Argument]
    """The phrases that depend on no other word and are no clause, as in a caption or a title.
    Their role is empty."""


def read_events(term: Term, text: str, offsets: Offsets | None) -> Reading:
    """Return the events of a term, in the order of the text.

    Args:
        term: The resolved derivation of the text.
        text: The text as it was given.
        offsets: The start and the end of each token in the text, or None if the text is the
            tokens with a space between each two.
    """
    if offsets is None:
        ends = accumulate(len(leaf.word) + 1 for leaf in term.leaves)
        offsets = [(start, end - 1) for start, end in pairwise([0, *ends])]
    arguments = Arguments(term, text, offsets)
    graph = arguments.graph
    vacancies = attach_to_nouns(arguments)
    drafts = draft_clauses(graph, arguments)
    nominalisations = Nominalisations(graph, arguments, drafts, noun_model())
    drafts |= nominalisations.clauses() | participles(arguments)
    share_objects(graph, drafts)
    fill_from_nouns(graph, drafts, vacancies)
    move_to_complements(graph, arguments, drafts)
    clauses = Clauses(graph, drafts)
    Denials(arguments, clauses).apply()
    mark_tense_and_modality(graph, clauses)
    link_clauses(graph, clauses)
    nominalisations.take_from_light_verbs()
    split_clusters(graph, clauses)

    ordered = sorted(clauses.all, key=lambda clause: _position(graph, clause))
    indices = {clause: index for index, clause in enumerate(ordered)}
    arguments.events = {node: indices[clause] for node, clause in clauses.by_node()}
    events = [_event(arguments, clause, indices, offsets) for clause in ordered]
    roots = (node for node in graph.roots if node not in graph.predicates)
    return Reading(events, [arguments.build([Arc("", node)])[0] for node in roots])


def _position(graph: WordGraph, clause: Clause) -> tuple[int, int]:
    """Return where an event stands. An elided event stands with its last written word."""
    token = graph.tokens[clause.node]
    if not clause.elided:
        return token, 0
    nodes = [*(node for _, node in clause.arcs), *graph.markers.get(clause.verb, ())]
    return max([token, *(node for node in nodes if node < graph.size)]), clause.node


def _event(
    arguments: Arguments, clause: Clause, indices: dict[Clause, int], offsets: Offsets
) -> Event:
    token = arguments.graph.tokens[clause.node]
    arcs = sorted(clause.arcs, key=lambda arc: _ROLE_ORDER.get(arc.role, len(CORE_ROLES)))
    links = dict.fromkeys(Link(kind, indices[other]) for kind, other in clause.links)
    return Event(
        clause.predicate,
        *offsets[token],
        token,
        clause.kind,
        clause.negated,
        clause.tense,
        tuple(dict.fromkeys(clause.modality)),
        clause.elided,
        tuple(arguments.build(arcs, arguments.graph.tokens[clause.verb])),
        tuple(links),
    )
