"""Views of a reading: its relations, its references, and the whole as a networkx graph."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ccgcomp.reading.graph import CORE_ROLES, Node, Reading

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_RANKS = {role: rank for rank, role in enumerate(CORE_ROLES)}


class Relation(NamedTuple):
    """Lemmas in a role: subject, object, indirect-object, complement, modifier, possessor, or a
    preposition or conjunction."""

    predicate: str
    role: str
    argument: str


@dataclass(frozen=True)
class Antecedent:
    """A noun phrase that a pronoun stands for, up to its head noun: never another "he" or "it"."""

    text: str
    start: int
    end: int
    token: int
    """The position of its head noun; of the first, if it joins several."""
    tokens: range


@dataclass(frozen=True)
class Reference:
    """A third-person or reflexive pronoun. `start` and `end` count characters of the text."""

    text: str
    start: int
    end: int
    token: int
    antecedent: Antecedent | None
    """None if the text does not say who or what it is, or if it is an empty "it"."""

    def to_json(self) -> dict[str, Any]:
        def span(each: Reference | Antecedent) -> dict[str, Any]:
            return {"text": each.text, "start": each.start, "end": each.end}

        return span(self) | {"antecedent": self.antecedent and span(self.antecedent)}


def relations(reading: Reading) -> list[Relation]:
    """Return each relation once and in a fixed order, so that paraphrases give equal lists."""
    triples = {
        Relation(head.lemma, role, node.lemma)
        for head in reading.nodes
        for role, node in head.dependants
        if node.token != head.token
    }
    return sorted(triples, key=lambda r: (r.predicate, _RANKS.get(r.role, len(_RANKS)), r))


def references(reading: Reading) -> list[Reference]:
    """Return each third-person or reflexive pronoun, with its antecedent."""

    def antecedent(pronoun: Node) -> Antecedent | None:
        own = pronoun.referent
        return Antecedent(*reading.span(own.tokens), own.head.token, own.tokens) if own else None

    return [
        Reference(*reading.span(range(node.token, node.token + 1)), node.token, antecedent(node))
        for node in reading.tokens
        if node.is_anaphor
    ]


def as_networkx(reading: Reading) -> MultiDiGraph:
    """Return a graph of a reading's content words and events, each under its node's index.

    A function word is no node. It is among the `sources` of the node that it marks.
    """
    from networkx import MultiDiGraph

    graph = MultiDiGraph(text=reading.text)
    events = reading.predicates
    arcs = [
        (head, "modifier" if role == "modifier" else "role", role, node)
        for head in reading.nodes
        for role, node in (head.arguments if head in events else head.dependants * (not head.heirs))
    ]
    arcs += [(head, "link", *arc) for head in events for arc in head.links]
    arcs += [(n, "reference", "antecedent", n.referent.head) for n in reading.tokens if n.referent]
    arcs = [(*arc[:3], node) for arc in arcs for node in arc[3].heirs or [arc[3]]]
    joined = {node for head, *_, other in arcs for node in (head, other)} | events.keys()
    for node in reading.nodes:
        if node in joined or not (node.owner or (node.function and node.is_copy)):
            graph.add_node(node.index, **_attributes(reading, node))
    for node in reading.tokens:
        if node.index not in graph:
            first = node.owner if node.function == "part" and node.owner else node
            owner = first if first.index in graph else first.owner
            assert owner
            sources = graph.nodes[owner.index]["sources"]
            sources.setdefault(first.function or "value", []).append(node.token)
    for head, kind, role, node in arcs:
        if head is not node:
            graph.add_edge(head.index, node.index, kind=kind, role=role)
    return graph


def _attributes(reading: Reading, node: Node) -> dict[str, Any]:
    fields = "token", "start", "end", "lemma", "predicate", "tense", "quantifier", "value"
    return {name: getattr(node, name) for name in fields} | {
        "word": node.leaf.word,
        "name": reading.span(node.name)[0] if node.name else None,
        "elided": node.is_copy or node.elided,
        "negated": node.denial is not None,
        "plural": node.is_plural,
        "happened": node.happened if node.predicate else None,
        "modality": tuple(dict.fromkeys(node.modality)),
        "sources": {},
    }
