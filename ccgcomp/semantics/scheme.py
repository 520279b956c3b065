r"""The default scheme, which gives any category a meaning.

A word takes all its arguments. Each that is a function is handed the other arguments that it
shares, and neutral for the rest; the word is then merged with what comes back. So an adverb,
(S\NP)\(S\NP), is `fun vp subj -> merge(vp(subj), word)`. A handed argument is not merged again.
"""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ccgcomp.semantics.evaluator import Budget, Value, curry
from ccgcomp.syntax.category import NP, VP, Atom, Category, Functor, N, S

OWN_WORD = -1  # as a source: the word itself fills the slot, as "who" does in "who runs"

W = TypeVar("W")

_NON_FINITE = ("to", "b", "ng", "pss", "pt", "adj")
_TENSED = Functor(Atom("S", "dcl"), "\\", NP)


class Part(NamedTuple):
    """An argument whose result is merged."""

    position: int
    category: Category
    sources: tuple[int | None, ...]
    """For each of its slots, the argument handed to it, `OWN_WORD`, or None for neutral."""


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

    @property
    def extracts_subject(self) -> bool:
        """Whether its last object is really its clause's subject: "who she said had left"."""
        return any(
            part.category is _TENSED and part.sources == (len(self.arguments) - 2,)
            for part in self.parts
            if part.position == len(self.arguments) - 3
        )


class Scheme(ABC, Generic[W]):
    """Turns plans into values. A subclass says what atoms are; `W` is its account of a word."""

    budget: Budget

    @abstractmethod
    def alone(self, word: W, atom: Atom) -> Value:
        """Return the word as a value of an atom."""

    @abstractmethod
    def conclude(
        self, plan: Plan, word: W | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        """Return the value of the whole, given the result of each part of the plan."""

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        """Return a value of one atom as a value of another."""
        return value

    def scheme(self, plan: Plan, word: W | None) -> Value:
        """Return the meaning that a plan gives a word, or a silent word."""

        def finish(arguments: tuple[Value, ...]) -> Value:
            self.budget.spend()
            results = []
            for position, category, sources in plan.parts:
                value = arguments[position]
                for slot, source in zip(category.arguments, sources, strict=True):
                    if source is None or (source == OWN_WORD and word is None):
                        value = value(self.neutral(slot))
                    elif source == OWN_WORD and word is not None:
                        value = value(self.alone(word, slot.target))
                    elif slot.bare is plan.arguments[source].bare:
                        value = value(arguments[source])
                    else:
                        value = value(self.convert(arguments[source], plan.arguments[source], slot))
                results.append(value)
            return self.conclude(plan, word, arguments, results)

        return curry(finish, len(plan.arguments))

    def neutral(self, category: Category) -> Value:
        """Return the value that adds nothing. A functor's passes its arguments on, losing none."""
        return self.scheme(plan_for(category), None) if category.arguments else None


@lru_cache(maxsize=1 << 14)
def plan_for(category: Category, *children: Category, subject_control: bool = False) -> Plan:
    """Plan the meaning of a word of a category, or of a silent word that makes it from children."""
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
    for position, argument in enumerate(arguments):
        if position in handed:
            continue
        sources = _shared(arguments, position)
        before = position - 1
        is_controlled = slashes[before] == slashes[position] == "/" and position != host
        if position and before not in handed and _is_nominal(arguments[before]) and sources:
            # "Persuade Ben to go", "does Ben go", "which book Ben read".
            if is_controlled and _is_nominal(argument.arguments[-1]) and not subject_control:
                slot = 0 if argument.target.feature not in _NON_FINITE else len(sources) - 1
                sources[slot] = before if _is_nominal(argument.arguments[slot]) else sources[slot]
        elif sources[:1] == [None] and not children and _has_gap(arguments, position, target):
            sources[0] = OWN_WORD
        elif position != host and not (subject_control or children):
            later = _later_object(arguments, slashes, position, host)
            sources = [later] if later else sources
        handed.update(sources)
        parts.append(Part(position, argument, tuple(sources)))
    parts = sorted((p for p in parts if p.position not in handed), key=lambda p: p.position != host)
    return Plan(category, arguments, tuple(slashes), target, tuple(parts), host, OWN_WORD in handed)


def _later_object(
    arguments: tuple[Category, ...], slashes: list[str], position: int, host: int | None
) -> int | None:
    """Return the position of the object that a verb phrase is about, if that object comes later.

    It does in "who we asked to go" and "who we said had gone", and for a preposition that
    modifies a transitive verb, as in "stopped him from going".
    """
    index = position + 1 + (host == position + 1)
    is_verb_phrase = arguments[position].bare is VP and slashes[position] == "/"
    is_object = is_verb_phrase and slashes[index:] == ["/", "\\"]
    return index if is_object and arguments[index].bare is NP else None


def _is_nominal(category: Category) -> bool:
    return category.bare is NP or category.bare is N


def _same_shape(one: Category, other: Category) -> bool:
    return one.bare is other.bare or (_is_nominal(one) and _is_nominal(other))


def _is_result(category: Category, later: tuple[Category, ...], target: Atom) -> bool:
    return category.target.bare is target.bare and [a.bare for a in category.arguments] == [
        a.bare for a in later
    ]


def _is_host(arguments: tuple[Category, ...], position: int, target: Atom, is_silent: bool) -> bool:
    """Tell whether a word modifies an argument. A verb like "help" has features, and does not."""
    argument = arguments[position]
    return _is_result(argument, arguments[position + 1 :], target) and (
        is_silent
        or target.bare is not S
        or (argument.target is target and target.feature in (None, "X", "adj"))
    )


def _shared(arguments: tuple[Category, ...], position: int) -> list[int | None]:
    """Pair an argument's slots with later arguments from the last back: subject with subject."""
    slots = arguments[position].arguments
    sources: list[int | None] = [None] * len(slots)
    end = len(arguments)
    for slot in reversed(range(len(slots))):
        alike = (i for i in range(end - 1, position, -1) if _same_shape(arguments[i], slots[slot]))
        sources[slot] = source = next(alike, None)
        end = source or end
    # In "easy to please" and "a book to read", what is shared is the infinitive's object.
    lacks_object = len(slots) == 2 and sources[0] is None and all(map(_is_nominal, slots))
    return sources[::-1] if lacks_object and arguments[position].target.feature == "to" else sources


def _has_gap(arguments: tuple[Category, ...], position: int, target: Atom) -> bool:
    """Tell whether a word is a question word, a free relative, or a noun phrase born raised."""
    argument = arguments[position]
    if not (isinstance(argument, Functor) and _is_nominal(argument.argument)):
        return False
    if argument.target.bare is not S:
        return False
    if argument.target.feature in _NON_FINITE:  # only as in "what to do"
        return argument.slash == "/" and target.feature in ("wq", "qem")
    return target.bare is NP or _is_result(argument.result, arguments[position + 1 :], target)
