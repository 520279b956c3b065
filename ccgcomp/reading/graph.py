"""The `Reading` of a text, and its nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from ccgcomp.english.numbers import Value
from ccgcomp.syntax.category import Category, N
from ccgcomp.syntax.derivation import Derivation, Leaf
from ccgcomp.syntax.phrases import Resolution

CORE_ROLES = "subject", "object", "indirect-object", "complement"

Offsets = Sequence[tuple[int, int]]
Function = Literal[
    "role", "link", "polarity", "modality", "tense", "determiner", "part", "punctuation"
]


class Arc(NamedTuple):
    """A role or a link, and the node at the other end of it."""

    role: str
    node: Node


class Quantity(NamedTuple):
    """A value, and the tokens that give it."""

    tokens: range
    value: Value
    start: int
    end: int
    """The offsets of its characters, which in "four-lane" end within the token."""


class Referent(NamedTuple):
    """The noun phrase that a pronoun stands for, up to its head."""

    head: Node
    tokens: range


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """A token, or a copy of one that an ellipsis implies. Its fields are grouped by their pass."""

    index: int
    """Its place in `Reading.nodes`, which for a token as written is `token`."""
    token: int
    leaf: Leaf
    word: str
    """In lower case."""
    lemma: str
    category: Category
    start: int
    end: int
    is_copy: bool = False
    """Whether it repeats an antecedent's word, whose token and offsets it then has."""
    before: Node = None  # type: ignore[assignment]
    after: Node = None  # type: ignore[assignment]
    """The neighbours of its token. Past either end of the text is a node with no word."""

    form: str | None = None
    """The feature, such as `dcl` or `adj`, of a verb or a predicative adjective."""
    dependants: list[Arc] = field(default_factory=list)
    """The roles that the grammar gives to other nodes under it."""
    governors: list[Arc] = field(default_factory=list)
    markers: list[Node] = field(default_factory=list)
    """The auxiliaries, modifiers and other words that pass it on as their head, inmost first."""
    hosts: list[Node] = field(default_factory=list)
    """The nodes of which it is a marker."""
    conjuncts: list[Node] = field(default_factory=list)
    """The heads that it joins, if it is a conjunction."""
    projections: list[range] | None = None
    """The phrases that it heads, each within the next, once `extent` has been asked for one."""

    quantity: Quantity | None = None
    """The amount, date or time of which it is a token."""

    spelling: str = ""
    """As written, less the capitals of emphasis or of a headline."""
    is_name: bool = False
    name: range | None = None
    """The tokens of the whole name that it heads or is part of."""

    about: Node = None  # type: ignore[assignment]
    """The noun that its phrase is about: itself, or "seeds" for the "half" of "half of seeds"."""
    quantifier: str | None = None
    value: Value | None = None
    """What its phrase amounts to: its own quantity, or the count of a noun."""
    is_plural: bool = False
    modifiers: list[Arc] = field(default_factory=list)
    """A noun's dependants, less the words of its name, quantifier and value."""

    predicate: str | None = None
    """The verb or the quality of its event, if it is one."""
    kind: str = ""
    arguments: list[Arc] = field(default_factory=list)
    """An event's roles: its dependants, and those that are only implied."""
    elided: bool = False
    copula: Node | None = None
    """The "be" whose place it has taken as a predicate."""
    heirs: list[Node] = field(default_factory=list)
    """The predicates that have taken its place."""

    function: Function | None = None
    """What it is the source of, unless it is a content word. A `part` goes on a value or phrase."""
    sense: str = ""
    """What a function word stands for. Of a phrase such as "prior to", the first word has it."""
    owner: Node | None = None
    """The content word whose edge or attribute a function word gives."""

    denial: Node | None = None
    """The word that denies its event, or that denies it as a thing or a quality."""
    is_idle: bool = False
    """Whether it is a "not" that denies nothing, as in "not only" and "whether or not"."""
    is_excluded: bool = False
    """Whether its phrase is ruled out, as "oil" is in "butter, not oil"."""

    tense: str | None = None
    modality: list[str] = field(default_factory=list)
    links: list[Arc] = field(default_factory=list)
    happened: str = "unknown"
    """Whether the whole text says that its event holds: `yes`, `no` or `unknown`."""
    monotonicity: int = 1
    """1 if a wider word in its place keeps the text true, -1 if a narrower does, and else 0."""
    is_anaphor: bool = False
    referent: Referent | None = None

    def __repr__(self) -> str:
        return f"{self.word}@{self.index}"

    def __lt__(self, other: Node) -> bool:
        return self.index < other.index

    @property
    def verb(self) -> Node:
        """The node that bears its event's auxiliaries."""
        return self.copula or self

    @property
    def events(self) -> list[Node]:
        """The events that it heads: its own, or those of a copula's complements."""
        return [self] if self.predicate else self.heirs

    def fillers(self, *roles: str) -> list[Node]:
        """Return the heads of its event's arguments in some roles."""
        return [node for role, node in self.arguments if role in roles]

    def attach(self, role: str, dependant: Node) -> None:
        self.dependants.append(Arc(role, dependant))
        dependant.governors.append(Arc(role, self))

    def detach(self, role: str, dependant: Node) -> None:
        self.dependants.remove(Arc(role, dependant))
        dependant.governors.remove(Arc(role, self))


class Reading:
    """The one annotated graph of a text.

    Args:
        text: The text as it was given.
        derivation: Its parse.
        offsets: The start and the exclusive end of each token in the text.
    """

    def __init__(self, text: str, derivation: Derivation, offsets: Offsets) -> None:
        self.text = text
        self.phrases = Resolution(derivation)
        """The phrases that the tokens make up, as they are written."""
        self.tokens = [
            Node(token, token, leaf, leaf.word.lower(), leaf.lemma, leaf.category, *span)
            for token, (leaf, span) in enumerate(zip(self.phrases.leaves, offsets, strict=True))
        ]
        self.nodes = list(self.tokens)
        """The tokens, and then their copies."""
        self.roots: list[Node] = []
        """The heads of the whole text."""
        self.predicates: dict[Node, None] = {}
        """The events: once every pass has run, in the order of the text."""
        edge = Node(-1, -1, Leaf(N, ""), "", "", N, 0, 0)
        line = [edge, *self.tokens, edge]
        for before, node, after in zip(line, line[1:], line[2:], strict=False):
            node.before, node.after, node.about = before, after, node
        edge.before = edge.after = edge.about = edge

    def words(self, start: int, stop: int) -> list[str]:
        """Return some tokens in lower case."""
        return [node.word for node in self.tokens[max(start, 0) : stop]]

    def span(self, tokens: range) -> tuple[str, int, int]:
        """Return the text of some tokens, with its start and its end."""
        start, end = self.tokens[tokens.start].start, self.tokens[tokens.stop - 1].end
        return self.text[start:end], start, end

    def add_copy(self, token: int) -> Node:
        """Add a node, as yet with no edge, for a word that an ellipsis repeats."""
        own = self.tokens[token]
        fields = own.leaf, own.word, own.lemma, own.category, own.start, own.end
        copy = Node(len(self.nodes), token, *fields, True, own.before, own.after)
        copy.about = copy
        self.nodes.append(copy)
        return copy

    def add_event(self, node: Node, predicate: str, kind: str, arguments: list[Arc]) -> None:
        node.predicate, node.kind, node.arguments = predicate, kind, arguments
        node.elided = node.is_copy
        self.predicates[node] = None

    def repeat_event(self, event: Node, arguments: list[Arc]) -> Node:
        """Add an elided event that is another but for its arguments."""
        copy = replace(event, index=len(self.nodes), arguments=arguments, elided=True)
        copy.about, copy.modality, copy.links = copy, [*event.modality], [*event.links]
        self.nodes.append(copy)
        self.predicates[copy] = None
        self.roots += [copy] * (event in self.roots)
        return copy

    def remove_event(self, event: Node) -> None:
        """Make a node no event, and no argument of one."""
        event.predicate = None
        self.predicates.pop(event, None)
        for other in events_of(*(node for _, node in event.governors)):
            other.arguments = [arc for arc in other.arguments if arc.node is not event]


def events_of(*nodes: Node) -> list[Node]:
    """Return the events that some nodes head."""
    return [event for node in nodes for event in node.events]
