"""The pass that says what a noun phrase is about, and how many or how much of it there is."""

from ccgcomp.english import negation
from ccgcomp.english.determiners import (
    ARTICLED_QUANTIFIERS,
    DENIABLE,
    QUANTIFIERS,
    QUANTITY_NOUNS,
)
from ccgcomp.english.inflection import is_plural
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.english.pronouns import PRO_NOUN, QUANTIFIED
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.graph import Arc, Node, Reading


def read_nominals(reading: Reading) -> None:
    """Set `about`, `quantifier`, `value`, `is_plural` and `modifiers`, for all but verbs."""
    nominals = [node for node in reading.nodes if not node.form]
    for node in nominals:
        _read_phrase(node)
    for node in nominals:
        wholes = [arc for arc in node.modifiers if arc.role == GENITIVE]
        if len(wholes) == 1 and _is_part(node):
            _read_partitive(node, wholes[0])


def is_denied_quantifier(node: Node) -> bool:
    """Tell whether a token is the "not" of "not all", which denies no event."""
    following = node.after.word
    return (
        node.word == negation.PLAIN
        and QUANTIFIED.get(following, following) in DENIABLE
        and node.before.category.target.feature not in ("dcl", "q")
    )


def _read_phrase(node: Node) -> None:
    """Describe a node's phrase, even if the node only says how much of something there is."""
    quantity = node.quantity
    node.is_plural = is_plural(node.word, node.lemma) and part_of_speech(node.category) == "NOUN"
    marked = node if node.word in QUANTIFIERS or node.word in QUANTIFIED else None
    for arc in _arcs_leaving(node, quantity.tokens if quantity else node.name):
        role, other = arc
        is_before = role == "modifier" and (other.token <= node.token or node.is_copy)
        if is_before and other.quantity and (not quantity or other.quantity == quantity):
            quantity = other.quantity
        elif is_before and other.word in QUANTIFIERS and not (marked or other.quantity):
            marked = other
        else:
            node.modifiers.append(arc)
    node.value = quantity and quantity.value
    if marked:
        node.quantifier = QUANTIFIERS.get(marked.word) or QUANTIFIED[marked.word]
        longer = f"{marked.before.word} {node.quantifier}"
        if is_denied_quantifier(marked.before):
            node.quantifier = longer
            node.modifiers = [arc for arc in node.modifiers if arc.node.lemma != negation.PLAIN]
        elif longer in ARTICLED_QUANTIFIERS:
            node.quantifier = longer
        if node.word == PRO_NOUN:
            node.value = None


def _arcs_leaving(node: Node, tokens: range | None) -> list[Arc]:
    """Return a node's dependants, with those of any that are among some tokens for them."""
    if not tokens or len(tokens) == 1:
        return node.dependants
    arcs, inside = [], [node]
    for member in inside:
        for arc in member.dependants:
            if arc.node.token not in tokens:
                arcs.append(arc)
            elif arc.node not in inside:
                inside.append(arc.node)
    return arcs


def _is_part(node: Node) -> bool:
    """Tell whether a word says how much, as in "most of", "every one of" and "3 kg of"."""
    is_amount = node.quantity and node.value and node.value.amount is not None
    is_quantifier = node.word in QUANTIFIERS or (node.word == PRO_NOUN and node.quantifier)
    return bool(is_amount or is_quantifier or _quantity_noun(node))


def _read_partitive(part: Node, arc: Arc) -> None:
    whole = part.about = arc.node
    part.quantifier = part.quantifier or _quantity_noun(part)
    part.value = whole.value if part.quantifier else part.value
    part.modifiers = whole.modifiers + [other for other in part.modifiers if other != arc]


def _quantity_noun(node: Node) -> str | None:
    """Return the quantifier that "a lot" or "thousands" stands for."""
    return QUANTITY_NOUNS.get(node.word) or QUANTITY_NOUNS.get(f"{node.before.word} {node.word}")
