"""Two events in one clause: "used butter, not oil" and "did not use oil but butter"."""

from dataclasses import replace

from ccgcomp.events.arguments import Arguments, is_denied_quantifier
from ccgcomp.events.clauses import Clause, Clauses
from ccgcomp.events.english import FOCUSING
from ccgcomp.events.graph import Arc, WordGraph

_BEFORE_NOT = ",", "and", "but", "-", "–", "—", "("
_CUE_ROLES = "instead of", "rather than", "of", "than", "but", "modifier"
_REACH = 12  # tokens after a cue, within which the head of its phrase is sought


def rejected_phrase(graph: WordGraph, node: int) -> tuple[range, int] | None:
    """Return the cue and the head of Y, if a node starts "not Y", "instead of Y" or the like."""
    pair = graph.word(node), graph.word(node + 1)
    if pair in (("instead", "of"), ("rather", "than")):
        cue = range(node, node + 2)
    elif pair[0] == "not" and graph.word(node - 1) in _BEFORE_NOT:
        is_ellipsis = any(host >= graph.size for host in graph.hosts.get(node, ()))
        if is_ellipsis or pair[1] in FOCUSING or is_denied_quantifier(graph, node):
            return None
        cue = range(node, node + 1)
    else:
        return None
    head = head_after(graph, cue)
    return None if head is None else (cue, head)


def head_after(graph: WordGraph, cue: range) -> int | None:
    """Return the head of the phrase that follows some tokens."""
    for head in range(cue.stop, min(graph.size, cue.stop + _REACH)):
        if head in graph.predicates or any(
            governor < cue.start or (governor in graph.predicates and role != "modifier")
            for role, governor in graph.governors.get(head, ())
        ):
            return head
    return None


def split_off(arguments: Arguments, clauses: Clauses, head: int, *, negated: bool) -> bool:
    """Move a phrase to a copy of its clause, with the other polarity, and tell if there is one."""
    graph, is_split = arguments.graph, False
    for role, governor in graph.governors.get(head, ()):
        is_direct = governor in graph.predicates
        verbs = [governor] if is_direct else [node for _, node in graph.governors[governor]]
        for clause in clauses.at(*verbs):
            rivals = _rivals(clause, Arc(role, head), None if is_direct else governor)
            if rivals and clause.negated != negated:
                clause.arcs = [arc for arc in clause.arcs if arc.node != head]
                arcs = [arc for arc in clause.arcs if arc not in rivals]
                copy = replace(clause, negated=negated, elided=True, modality=[], links=[])
                copy.arcs = [*arcs, Arc(rivals[0].role, head)]
                clauses.add_copy(copy)
                is_split = True
    if is_split:
        arguments.drop({head})
    return is_split


def _rivals(clause: Clause, contrasted: Arc, noun: int | None) -> list[Arc]:
    """Return the arguments in whose place a phrase stands. It may depend on one, as a noun."""
    others = [arc for arc in clause.arcs if arc.node != contrasted.node]
    if noun is not None:
        return [arc for arc in others if arc.node == noun]
    if contrasted.role in _CUE_ROLES:
        return [arc for arc in others if arc.node < contrasted.node][-1:] or others[-1:]
    return [arc for arc in others if arc.role == contrasted.role]
