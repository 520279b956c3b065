"""The view of a reading as events, which are plain values, and their form in JSON.

Offsets count characters of the text as given, and `end` is exclusive. A token is an index into
`Composition.tokens`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ccgcomp.english import negation
from ccgcomp.english.numbers import Value
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Arc, Node, Reading

_EXCEPTIONS = negation.EXCEPTIONS | negation.OTHER_EXCEPTIONS
_ROOM = 1024  # shared out among an argument's dependants, so it limits their depth and number


@dataclass(frozen=True, slots=True)
class Argument:
    """A phrase in a role. Each conjunct of a coordination is an argument of its own.

    >>> from ccgcomp import Composer
    >>> (event,) = Composer.load().compose("Three ships were sold by Calder Energy.").events
    >>> seller, ships = event.arguments
    >>> (seller.role, seller.name), (ships.role, ships.head, str(ships.value))
    (('subject', 'Calder Energy'), ('object', 'ship', '3'))
    """

    role: str
    """`subject`, `object`, `indirect-object`, `complement`, `modifier`, `possessor`, or a
    preposition."""
    head: str
    """The lemma of the head token."""
    text: str
    """The whole phrase, less the preposition that is its role."""
    start: int
    end: int
    token: int
    """The head token."""
    tokens: range
    """The tokens of the whole phrase."""
    name: str | None = None
    """The whole proper name, if the head is part of one."""
    quantifier: str | None = None
    """Such as `all`, `some`, `most` or `no`."""
    value: Value | None = None
    event: int | None = None
    """The index of the event that the phrase is."""
    negated: bool = False
    """Whether the phrase is ruled out, as "oil" is in "without oil"."""
    dependants: tuple[Argument, ...] = ()
    """The modifiers, possessors and prepositional phrases of a head that is no verb or
    predicative adjective, less the words of its name, quantifier and value."""


@dataclass(frozen=True, slots=True)
class Link:
    """A tie to another event: "A because B" gives A the link `because`, to B.

    >>> from ccgcomp import Composer
    >>> events = Composer.load().compose("Anna sold the car because Ben bought a van.").events
    >>> [(link.kind, events[link.event].predicate) for link in events[0].links]
    [('because', 'buy')]
    """

    kind: str
    """One of `because`, `if`, `unless`, `before`, `after`, `although`, `or`, `when`, `while`,
    `until`, `since` and `purpose`."""
    event: int
    """The other event's index."""


@dataclass(frozen=True, slots=True)
class Event:
    """One use of a predicate, with its arguments.

    `start` and `end` are the predicate's offsets in the text.

    >>> from ccgcomp import Composer
    >>> (event,) = Composer.load().compose("The tenant must not sell the house.").events
    >>> event.predicate, event.negated, event.modality, (event.start, event.end)
    ('sell', True, ('must',), (20, 24))
    """

    predicate: str
    """A lemma, with its particle if it has one. A noun that names an event gives its verb."""
    start: int
    end: int
    token: int
    """The predicate's token. That of an elided event is its antecedent's."""
    kind: str = "verb"
    """`verb`, `adjective`, `noun` (as in "is a cyst"), `nominalisation`, `participle` (as in
    "rising prices"), or `light` for the first verb of "made a payment" or "is going to pay",
    whose meaning is all in another event too."""
    negated: bool = False
    tense: str | None = None
    """`past`, `present` or `future`, or None where the text gives none."""
    modality: tuple[str, ...] = ()
    """Modal verbs, and any of `question`, `conditional` and `reported`."""
    elided: bool = False
    """Whether the predicate is left out, and was copied from an antecedent."""
    arguments: tuple[Argument, ...] = ()
    links: tuple[Link, ...] = ()
    happened: str = "unknown"
    """What the whole text commits to: `yes`, `no` (as after "failed to") or `unknown`."""


def events(reading: Reading) -> list[Event]:
    """Return the events of a reading, in the order of the text."""
    indices = {event: index for index, event in enumerate(reading.predicates)}

    def arguments(arcs: list[Arc], governor: int, room: int) -> tuple[Argument, ...]:
        return tuple(argument(*arc, governor, room // max(2, len(arcs))) for arc in arcs)

    def argument(role: str, node: Node, governor: int, room: int) -> Argument:
        head, tokens = node.about, extent(reading, node, governor)
        for part in (head.name, node.quantity and node.quantity.tokens):
            if part and governor not in part:
                tokens = range(min(tokens.start, part.start), max(tokens.stop, part.stop))
        arcs = [arc for arc in node.modifiers if arc.node.token != governor]
        return Argument(
            role,
            head.lemma,
            *reading.span(tokens),
            head.token,
            tokens,
            reading.span(head.name)[0] if head.name else None,
            node.quantifier,
            node.value,
            indices.get(head.events[0]) if head.events and head.kind != "noun" else None,
            node.is_excluded
            or role == negation.PREPOSITION
            or bool(node.denial and role in _EXCEPTIONS),
            arguments(arcs, head.token, room) if 0 < len(arcs) <= room else (),
        )

    return [
        Event(
            str(node.predicate),
            node.start,
            node.end,
            node.token,
            node.kind,
            node.denial is not None,
            node.tense,
            tuple(dict.fromkeys(node.modality)),
            node.elided,
            arguments(node.arguments, node.verb.token, _ROOM),
            tuple(Link(kind, indices[other]) for kind, other in node.links if other in indices),
            node.happened,
        )
        for node in reading.predicates
    ]


def event_to_json(event: Event) -> dict[str, Any]:
    """Return an event with a key for each of its fields."""
    return _fields(event) | {
        "modality": list(event.modality),
        "arguments": list(map(_argument_to_json, event.arguments)),
        "links": list(map(_fields, event.links)),
    }


def event_from_json(fields: dict[str, Any]) -> Event:
    """Return the event that `event_to_json` was given."""
    nested: dict[str, Any] = {
        "modality": tuple(fields["modality"]),
        "arguments": tuple(map(_argument_from_json, fields["arguments"])),
        "links": tuple(Link(**link) for link in fields["links"]),
    }
    return Event(**fields | nested)


def _argument_to_json(argument: Argument) -> dict[str, Any]:
    return _fields(argument) | {
        "tokens": [argument.tokens.start, argument.tokens.stop],
        "value": argument.value and _fields(argument.value),
        "dependants": list(map(_argument_to_json, argument.dependants)),
    }


def _argument_from_json(fields: dict[str, Any]) -> Argument:
    nested: dict[str, Any] = {
        "tokens": range(*fields["tokens"]),
        "value": fields["value"] and Value(**fields["value"]),
        "dependants": tuple(map(_argument_from_json, fields["dependants"])),
    }
    return Argument(**fields | nested)


def _fields(record: Argument | Event | Link | Value) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__match_args__}
