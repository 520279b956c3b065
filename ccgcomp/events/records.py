"""The values that `Composition.events` holds.

Offsets count characters of the text as given, and `end` is exclusive. A token is an index into
`Composition.tokens`.
"""

from __future__ import annotations

from dataclasses import dataclass

from ccgcomp.english.numbers.value import Value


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
