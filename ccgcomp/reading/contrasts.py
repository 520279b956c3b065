"""Two events in one clause: "used butter, not oil" and "did not use oil but butter"."""

from ccgcomp.english import negation
from ccgcomp.english.connectives import ADVERSATIVE, AFTER_CORRELATIVE
from ccgcomp.reading.graph import Arc, Node, Reading, events_of
from ccgcomp.reading.nominals import is_denied_quantifier

_REACH = 12  # tokens after a cue, within which the head of its phrase is sought


def rejected_phrase(reading: Reading, node: Node) -> tuple[range, Node] | None:
    """Return the cue and the head of Y, if a node starts "not Y", "instead of Y" or the like."""
    if node.is_copy:
        return None
    if (node.word, node.after.word) in negation.SUBSTITUTIONS:
        cue = range(node.token, node.token + 2)
    elif node.word == negation.PLAIN and node.before.word in negation.BEFORE_CONTRAST:
        is_ellipsis = any(host.is_copy for host in node.hosts)
        if is_ellipsis or node.after.word in negation.FOCUSING or is_denied_quantifier(node):
            return None
        cue = range(node.token, node.token + 1)
    else:
        return None
    head = _head_after(reading, cue)
    return (cue, head) if head else None


def chosen_phrase(reading: Reading, node: Node) -> Node | None:
    """Return the head of Y, if a token is the "but" of "not X but Y" and starts no clause."""
    if node.word != ADVERSATIVE or node.after.word in AFTER_CORRELATIVE:
        return None
    head = _head_after(reading, range(node.token, node.token + 1))
    if not head or head.form:
        return None
    is_joined = node.before.word in negation.PRONOUNS or head in node.conjuncts
    return head if is_joined or all(governor < node for _, governor in head.governors) else None


def _head_after(reading: Reading, cue: range) -> Node | None:
    """Return the head of the phrase that follows some tokens."""
    for head in reading.tokens[cue.stop : cue.stop + _REACH]:
        if head.form or any(
            governor.index < cue.start or (governor.form and role != "modifier")
            for role, governor in head.governors
        ):
            return head
    return None


def split_off(reading: Reading, head: Node, denial: Node | None) -> bool:
    """Move a phrase to a copy of its event, with the other polarity, and tell if there is one."""
    is_split = False
    for role, governor in head.governors:
        verbs = [governor] if governor.form else [node for _, node in governor.governors]
        for event in events_of(*verbs):
            rivals = _rivals(event, Arc(role, head), None if governor.form else governor)
            if rivals and bool(event.denial) != bool(denial):
                event.arguments = [arc for arc in event.arguments if arc.node is not head]
                arcs = [arc for arc in event.arguments if arc not in rivals]
                reading.repeat_event(event, [*arcs, Arc(rivals[0].role, head)]).denial = denial
                is_split = True
    return is_split


def _rivals(event: Node, contrasted: Arc, noun: Node | None) -> list[Arc]:
    """Return the arguments in whose place a phrase stands. It may depend on one, as a noun."""
    others = [arc for arc in event.arguments if arc.node is not contrasted.node]
    if noun:
        return [arc for arc in others if arc.node is noun]
    if contrasted.role in negation.CONTRAST_ROLES:
        return [arc for arc in others if arc.node < contrasted.node][-1:] or others[-1:]
    return [arc for arc in others if arc.role == contrasted.role]
