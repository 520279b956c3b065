r"""The default scheme, which gives any category a meaning.

A word takes all its arguments. Each that is a function is handed the other arguments that it
shares, and neutral for the rest; the word is then merged with what comes back. So an adverb,
(S\NP)\(S\NP), is `fun vp subj -> merge(vp(subj), word)`. A handed argument is not merged again.
"""

from functools import lru_cache
from typing import NamedTuple

from ccgcomp.syntax.category import NP, Atom, Category, Functor, N, S

WORD = -1  # as a source: the word itself fills the slot, as "who" does in "who runs"

_NON_FINITE = ("to", "b", "ng", "pss", "pt", "adj")


class Part(NamedTuple):
    """An argument whose result is merged."""

    place: int
    category: Category
    sources: tuple[int | None, ...]
    """For each of its slots, the argument handed to it, `WORD`, or None for neutral."""


class Plan(NamedTuple):
    category: Category
    arguments: tuple[Category, ...]
    slashes: tuple[str, ...]
    target: Atom
    parts: tuple[Part, ...]
    """The host first."""
    host: int | None
    """The argument that the word modifies, if it is a modifier."""
    fills_gap: bool


@lru_cache(maxsize=1 << 14)
def plan_for(category: Category, *children: Category, subject_control: bool = False) -> Plan:
    """For a word of this category, or for a silent one that makes it from a step's children."""
    arguments, slashes = (*children, *category.arguments), ["/"] * len(children)
    rest = category
    while isinstance(rest, Functor):
        slashes.append(rest.slash)
        rest = rest.result
    target = category.target
    hosts = (i for i in range(len(arguments)) if _is_host(arguments, i, target, bool(children)))
    host = next(hosts, None)
    parts: list[Part] = []
    handed: set[int | None] = set()
    for place, argument in enumerate(arguments):
        if place in handed:
            continue
        sources = _shared(arguments, place)
        before = place - 1
        is_controlled = slashes[before] == slashes[place] == "/" and place != host
        if place and before not in handed and _is_nominal(arguments[before]) and sources:
            # "Persuade Ben to go", "does Ben go", "which book Ben read".
            if is_controlled and _is_nominal(argument.arguments[-1]) and not subject_control:
                slot = 0 if argument.target.feature not in _NON_FINITE else len(sources) - 1
                sources[slot] = before if _is_nominal(argument.arguments[slot]) else sources[slot]
        elif sources[:1] == [None] and not children and _has_gap(arguments, place, target):
            sources[0] = WORD
        handed.update(sources)
        parts.append(Part(place, argument, tuple(sources)))
    parts = sorted((p for p in parts if p.place not in handed), key=lambda p: p.place != host)
    return Plan(category, arguments, tuple(slashes), target, tuple(parts), host, WORD in handed)


def _is_nominal(category: Category) -> bool:
    return category.bare is NP or category.bare is N


def _same_shape(one: Category, other: Category) -> bool:
    return one.bare is other.bare or (_is_nominal(one) and _is_nominal(other))


def _is_result(category: Category, later: tuple[Category, ...], target: Atom) -> bool:
    return category.target.bare is target.bare and [a.bare for a in category.arguments] == [
        a.bare for a in later
    ]


def _is_host(arguments: tuple[Category, ...], place: int, target: Atom, is_silent: bool) -> bool:
    """Verbs state their features, which tells "help", (S[b]\\NP)/(S[b]\\NP), from an adverb."""
    argument = arguments[place]
    return _is_result(argument, arguments[place + 1 :], target) and (
        is_silent
        or target.bare is not S
        or (argument.target is target and target.feature in (None, "X", "adj"))
    )


def _shared(arguments: tuple[Category, ...], place: int) -> list[int | None]:
    """Slots are paired with later arguments from the last back, so subject meets subject."""
    slots = arguments[place].arguments
    sources: list[int | None] = [None] * len(slots)
    end = len(arguments)
    for slot in reversed(range(len(slots))):
        alike = (i for i in range(end - 1, place, -1) if _same_shape(arguments[i], slots[slot]))
        sources[slot] = found = next(alike, None)
        end = found or end
    # In "easy to please" and "a book to read", what is shared is the infinitive's object.
    lacks_object = len(slots) == 2 and sources[0] is None and all(map(_is_nominal, slots))
    return sources[::-1] if lacks_object and arguments[place].target.feature == "to" else sources


def _has_gap(arguments: tuple[Category, ...], place: int, target: Atom) -> bool:
    """Whether the word is a question word, a free relative, or a noun phrase born raised."""
    argument = arguments[place]
    if not (isinstance(argument, Functor) and _is_nominal(argument.argument)):
        return False
    if argument.target.bare is not S or argument.target.feature in _NON_FINITE:
        return False
    return target.bare is NP or _is_result(argument.result, arguments[place + 1 :], target)
