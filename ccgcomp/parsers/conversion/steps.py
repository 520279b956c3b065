"""Single steps of a derivation, for code that builds one from categories it has chosen."""

from functools import lru_cache

from ccgcomp.syntax.category import VP, Category, Functor, S, modifier_of
from ccgcomp.syntax.combinators import Combinator, combine
from ccgcomp.syntax.derivation import Derivation, Node

RAISED_SUBJECT = Functor(S, "/", VP)


class NoStep(Exception):
    """No combinator joins these phrases."""


def forward(functor: Derivation, argument: Derivation) -> Derivation:
    """Combine two phrases by application or, if the argument still lacks something, composition."""
    return Node(_result(functor.category, argument.category, True), (functor, argument))


def backward(argument: Derivation, functor: Derivation) -> Derivation:
    return Node(_result(argument.category, functor.category, False), (argument, functor))


def predicated(subject: Derivation, predicate: Derivation) -> Derivation:
    """Combine a subject and its predicate, raising the subject if an object is still missing."""
    if predicate.category.looks_right:
        return forward(Node(RAISED_SUBJECT, (subject,)), predicate)
    return backward(subject, predicate)


def conjoined(first: Derivation, joiner: Derivation, second: Derivation) -> Derivation:
    rest = Node(modifier_of(second.category, "\\"), (joiner, second))
    return Node(first.category, (first, rest))


@lru_cache(maxsize=1 << 14)
def _result(left: Category, right: Category, is_forward: bool) -> Category:
    for category, rule in combine(left, right):
        is_plain = rule.combinator in (Combinator.APPLICATION, Combinator.COMPOSITION)
        if is_plain and rule.forward == is_forward:
            return category
    raise NoStep
