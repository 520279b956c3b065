r"""The combinatory rules: what two categories make, and which rule made a given step.

>>> from ccgcomp.syntax.category import parse_category as c
>>> [(str(result), str(rule)) for result, rule in combine(c(r"S/(S\NP)"), c(r"S[dcl]\NP/NP"))]
[('S[dcl]/NP', '>B')]
"""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from ccgcomp.syntax.category import CONJ, Atom, Category, Functor, S

_MAX_DEGREE = 2  # of the compositions that `combine` offers; `identify` knows any


class Combinator(StrEnum):
    APPLICATION = ""
    COMPOSITION = "B"
    SUBSTITUTION = "S"
    RAISING = "T"
    COORDINATION = "conj"
    PUNCTUATION = "punct"
    TYPE_CHANGING = "lex"
    FRAGMENTS = "fragments"
    SEQUENCE = "sequence"


SERIES = (Combinator.FRAGMENTS, Combinator.SEQUENCE)
"""These set any number of phrases side by side, where no grammar joins them."""


class Rule(NamedTuple):
    """`forward` says that the functor, the conjunction or the punctuation is on the left."""

    combinator: Combinator
    forward: bool = True
    degree: int = 1
    crossed: bool = False

    def __str__(self) -> str:
        if self.combinator.islower():
            return self.combinator.value
        degree = self.degree if self.degree > 1 else ""
        return f"{'>' if self.forward else '<'}{self.combinator}{degree}{'x' * self.crossed}"


def unifies(one: Category, other: Category) -> bool:
    """Tell whether two categories are the same wherever both state a feature."""
    if isinstance(one, Functor) and isinstance(other, Functor):
        return (
            one.bare is other.bare
            and unifies(one.result, other.result)
            and unifies(one.argument, other.argument)
        )
    features = {one.target.feature, other.target.feature} - {None, "X", "nb"}
    return one.bare is other.bare and len(features) < 2


@lru_cache(maxsize=1 << 18)
def combine(left: Category, right: Category) -> tuple[tuple[Category, Rule], ...]:
    """Everything that the binary combinators make of two neighbours."""
    made = [*_functional(left, right, True), *_functional(right, left, False)]
    if left.is_punctuation:
        made.append((right, Rule(Combinator.PUNCTUATION)))
    elif right.is_punctuation:
        made.append((left, Rule(Combinator.PUNCTUATION, forward=False)))
    joins = left is CONJ or str(left) in (",", ";")
    if joins and not right.is_punctuation and right is not CONJ:
        made.append((Functor(right, "\\", right), Rule(Combinator.COORDINATION)))
    return tuple(made)


@lru_cache(maxsize=1 << 16)
def identify(result: Category, *children: Category) -> Rule:
    """Return the rule that takes the children to the result; type-changing if none does.

    Features are left aside: parsers differ over them, and no meaning depends on them here.
    """
    result, *parts = (category.bare for category in (result, *children))
    if len(parts) == 1:
        match result:
            case Functor(outer, slash, Functor(inner, _, raised)):
                if outer is inner and raised is parts[0]:
                    return Rule(Combinator.RAISING, forward=slash == "/")
        return Rule(Combinator.TYPE_CHANGING)
    left, right = parts
    for primary, secondary, forward in ((left, right, True), (right, left, False)):
        for made, rule in _functional(primary, secondary, forward, len(secondary.arguments)):
            # Some parsers turn a slash of a generalised composition, which changes no meaning.
            if made is result or (rule.degree > 1 and _same_but_for_slashes(made, result)):
                return rule
    for mark, rest, forward in ((left, right, True), (right, left, False)):
        if mark.is_punctuation or mark is CONJ:
            if result is rest:
                return Rule(Combinator.PUNCTUATION, forward)
            if forward and result is Functor(rest, "\\", rest):
                return Rule(Combinator.COORDINATION)
    return Rule(Combinator.TYPE_CHANGING)


def _functional(
    primary: Category, secondary: Category, forward: bool, max_degree: int = _MAX_DEGREE
) -> Iterator[tuple[Category, Rule]]:
    """Application, composition and substitution, in either direction."""
    if not isinstance(primary, Functor):
        return
    slash = "/" if forward else "\\"
    if primary.slash == slash:
        inner: Category = secondary
        tail: list[Functor] = []
        while True:
            if unifies(primary.argument, inner):
                crossed = bool(tail) and tail[0].slash != slash
                kind = Combinator.COMPOSITION if tail else Combinator.APPLICATION
                yield _apply(primary, inner, tail), Rule(kind, forward, len(tail) or 1, crossed)
            if not isinstance(inner, Functor) or len(tail) == max_degree:
                break
            tail = [inner, *tail]
            inner = inner.result
    match primary.result, secondary:
        case Functor() as functor, Functor(inner, shared_slash, shared) if (
            (functor.slash, primary.slash) == (slash, shared_slash)
            and unifies(primary.argument, shared)
            and unifies(functor.argument, inner)
        ):
            rule = Rule(Combinator.SUBSTITUTION, forward, crossed=shared_slash != slash)
            yield _apply(functor, inner, [primary]), rule


def _apply(functor: Functor, argument: Category, tail: list[Functor]) -> Category:
    """Return the functor's result, still waiting for the arguments of `tail`.

    A featureless S on one side takes the feature that it meets on the other.
    """
    wanted, given = functor.argument.target, argument.target
    if functor.is_modifier and wanted.feature in (None, "X"):
        result = argument
    else:
        result = _bind(functor.result, wanted, given)
    for waiting in tail:
        result = Functor(result, waiting.slash, _bind(waiting.argument, given, wanted))
    return result


def _bind(category: Category, variable: Atom, value: Atom) -> Category:
    if variable.bare is not S or variable.feature not in (None, "X") or not value.feature:
        return category
    return category.map_atoms(lambda atom: value if atom is variable else atom)


def _same_but_for_slashes(one: Category, other: Category) -> bool:
    return (one.target, one.arguments) == (other.target, other.arguments)
