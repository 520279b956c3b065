"""Two events in one clause: "used butter, not oil", "not oil but butter", "all except oil"."""

from collections.abc import Iterator

from ccgcomp.english import negation
from ccgcomp.english.connectives import ADVERSATIVE, AFTER_CORRELATIVE, RESTRICTIVES
from ccgcomp.english.determiners import UNIVERSAL
from ccgcomp.english.pronouns import QUANTIFIED
from ccgcomp.reading.conjuncts import joiner
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Arc, Node, Reading, events_of
from ccgcomp.reading.nominals import is_denied_quantifier

_EXCEPTING = {role.split()[0] for role in negation.EXCEPTIONS | negation.OTHER_EXCEPTIONS}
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
    is_restrictive = node.word == "," and node.after.word in RESTRICTIVES
    if not (node.word == ADVERSATIVE or is_restrictive) or node.after.word in AFTER_CORRELATIVE:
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


def split_off(reading: Reading, heads: list[Node], denial: Node | None) -> bool:
    """Move phrases to a copy of their event, with the other polarity, and tell if there is one."""
    is_split, head = False, heads[0]
    for role, governor in head.governors:
        verbs = [governor] if governor.form else [node for _, node in governor.governors]
        for event in events_of(*verbs):
            if governor.form and all(arc.node is not head for arc in event.arguments):
                continue
            kept = [arc for arc in event.arguments if arc.node not in heads]
            rivals = _rivals(kept, Arc(role, head), None if governor.form else governor)
            if rivals and bool(event.denial) != bool(denial):
                event.arguments = kept
                _repeat(reading, event, rivals, heads).denial = denial
                is_split = True
    return is_split


def read_exceptions(reading: Reading) -> None:
    """Give "Ben" an event of the other polarity in "all except Ben left" and "none but Ben did"."""
    has_cue = any(node.word in _EXCEPTING for node in reading.tokens)
    for event in list(reading.predicates) if has_cue else ():
        for whole, role, heads in list(_exceptions(reading, event)):
            start = extent(reading, heads[0]).start
            nearby = reversed(reading.tokens[max(0, start - _REACH) : start])
            cue = next((node for node in nearby if node.word in _EXCEPTING), None)
            if cue and whole:
                rivals = [arc for arc in event.arguments if arc.node is whole or arc.node in heads]
                rivals.sort(key=lambda arc: arc.node is not whole)
                _repeat(reading, event, rivals, heads).denial = None if event.denial else cue
            if cue and not event.denial:
                event.arguments = [
                    Arc(role, a.node) if a.node in heads else a for a in event.arguments
                ]
                for head in heads:
                    head.denial = head.denial or cue


def _exceptions(reading: Reading, event: Node) -> Iterator[tuple[Node | None, str, list[Node]]]:
    """Yield each phrase of an event that has exceptions, if it is known, with their role."""
    outer = (node for _, node in event.arguments if event.token not in extent(reading, node))
    totals = [node for node in outer if node.quantifier in negation.TOTALS]
    places = [(node, node.modifiers) for _, node in event.arguments if node is not event]
    for whole, arcs in [*places, (totals[0] if len(totals) == 1 else None, event.arguments)]:
        roles = negation.EXCEPTIONS | (negation.OTHER_EXCEPTIONS if whole in totals else set())
        heads = [node for role, node in arcs if role in roles and not node.form]
        if heads and all(node.quantifier not in negation.QUANTIFIERS for node in heads):
            yield (
                whole if whole in totals else None,
                next(role for role, node in arcs if node is heads[0]),
                heads,
            )
    for role, whole in (arc for arc in event.arguments if arc.node in totals and not event.denial):
        others = [node for node in event.fillers(role) if node > whole]
        is_total = whole.word in QUANTIFIED.keys() | {UNIVERSAL} or whole.after.after in others
        if is_total and others and joiner(reading, whole, others[0]) == ADVERSATIVE:
            yield whole, negation.EXCEPTION, others


def _repeat(reading: Reading, event: Node, rivals: list[Arc], heads: list[Node]) -> Node:
    arcs = [arc for arc in event.arguments if arc not in rivals]
    return reading.repeat_event(event, [*arcs, *(Arc(rivals[0].role, head) for head in heads)])


def _rivals(others: list[Arc], contrasted: Arc, noun: Node | None) -> list[Arc]:
    """Return the arguments in whose place a phrase stands. It may depend on one, as a noun."""
    if noun:
        return [arc for arc in others if arc.node is noun]
    if contrasted.role in negation.CONTRAST_ROLES:
        return [arc for arc in others if arc.node < contrasted.node][-1:] or others[-1:]
    return [arc for arc in others if arc.role == contrasted.role]
