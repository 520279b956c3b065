"""From a term to its reading: the passes, in their order."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from ccgcomp.reading.clusters import split_clusters
from ccgcomp.reading.conjuncts import join_lists
from ccgcomp.reading.dependencies import read_dependencies
from ccgcomp.reading.function_words import read_function_words
from ccgcomp.reading.graph import CORE_ROLES, Arc, Node, Offsets, Reading
from ccgcomp.reading.happened import read_happened
from ccgcomp.reading.implied import (
    attach_to_nouns,
    fill_from_nouns,
    join_prepositions,
    read_participles,
    share_objects,
)
from ccgcomp.reading.links import read_links
from ccgcomp.reading.monotonicity import read_monotonicity
from ccgcomp.reading.names import read_names
from ccgcomp.reading.nominalisations import read_light_verbs, read_nominalisations
from ccgcomp.reading.nominals import read_nominals
from ccgcomp.reading.polarity import read_polarity
from ccgcomp.reading.predicates import read_copulas, read_predicates
from ccgcomp.reading.references.resolver import read_references
from ccgcomp.reading.tense import read_tense
from ccgcomp.reading.values import read_values
from ccgcomp.syntax.term import Term

_RANKS = {role: rank for rank, role in enumerate(CORE_ROLES)}


def read(term: Term, text: str, offsets: Offsets | None = None) -> Reading:
    """Return the reading of a text.

    Args:
        term: The resolved derivation of the text.
        text: The text as it was given.
        offsets: The start and the end of each token in the text, or None if the text is the
            tokens with a space between each two.
    """
    if offsets is None:
        ends = accumulate(len(leaf.word) + 1 for leaf in term.leaves)
        offsets = [(start, end - 1) for start, end in pairwise([0, *ends])]
    reading = Reading(text, term.derivation, offsets)
    read_dependencies(reading, term)
    join_lists(reading)
    join_prepositions(reading)
    vacancies = attach_to_nouns(reading)
    read_values(reading)
    read_names(reading)
    read_nominals(reading)
    read_predicates(reading)
    read_nominalisations(reading)
    read_participles(reading)
    share_objects(reading)
    fill_from_nouns(vacancies)
    read_copulas(reading)
    read_function_words(reading)
    read_polarity(reading)
    read_tense(reading)
    read_links(reading)
    read_light_verbs(reading)
    split_clusters(reading)
    read_happened(reading)
    read_references(reading)
    read_monotonicity(reading)
    _put_in_order(reading)
    return reading


def _put_in_order(reading: Reading) -> None:
    """Sort the events and their arguments, and leave one arc for each value or name."""
    reading.predicates = dict.fromkeys(sorted(reading.predicates, key=_position))
    for event in reading.predicates:
        event.arguments.sort(key=lambda arc: _RANKS.get(arc.role, len(_RANKS)))
        event.arguments, event.links = _distinct(event.arguments), list(dict.fromkeys(event.links))
    for node in reading.nodes:
        if len(node.modifiers) > 1:
            node.modifiers = _distinct(node.modifiers)


def _position(event: Node) -> tuple[int, int]:
    """Return where an event stands. An elided event stands with its last written word."""
    if not event.elided:
        return event.token, 0
    nodes = [*(node for _, node in event.arguments), *event.verb.markers]
    return max([event.token, *(node.token for node in nodes if not node.is_copy)]), event.index


def _distinct(arcs: Iterable[Arc]) -> list[Arc]:
    def identity(arc: Arc) -> object:
        node = arc.node
        is_compound = node.category.is_modifier
        return node.quantity.tokens if node.quantity else (is_compound and node.name) or arc

    arcs = dict.fromkeys(arcs)
    # The last arc is kept, so that "at five to six" has the role of its first word.
    ranked = sorted(
        arcs,
        key=lambda a: (
            a.role != "modifier",
            a.role == "object",
            -a.node.token * bool(a.node.quantity),
        ),
    )
    chosen = set({identity(arc): arc for arc in ranked}.values())
    return [arc for arc in arcs if arc in chosen]
