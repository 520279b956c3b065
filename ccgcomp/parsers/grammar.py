"""The steps that the decoder may take."""

from collections.abc import Iterable
from functools import cache, lru_cache

from ccgcomp.syntax.category import (
    CONJ,
    NP,
    VP,
    Atom,
    Category,
    Functor,
    N,
    S,
    parse_category,
    verb_phrase,
)
from ccgcomp.syntax.combinators import Combinator, Rule, combine

_CLAUSES = ("dcl", "wq", "q", "qem", "em", "inv", "frg", "intj")
_PREDICATES = ("dcl", "b", "ng", "pss", "pt", "adj", "to")

_NOUN_MODIFIER, _ADVERB = r"NP\NP", r"(S\NP)\(S\NP)"
_UNARY = {
    "N": ["NP"],
    "NP": [r"S/(S\NP)", r"(S\NP)\((S\NP)/NP)", r"((S\NP)/NP)\(((S\NP)/NP)/NP)"],
    "PP": [r"(S\NP)\((S\NP)/PP)"],
    r"S[ng]\NP": [_NOUN_MODIFIER, _ADVERB, "S/S", "NP"],
    r"S[pss]\NP": [_NOUN_MODIFIER, _ADVERB, "S/S"],
    r"S[to]\NP": [_NOUN_MODIFIER, _ADVERB, "S/S"],
    r"S[adj]\NP": [_NOUN_MODIFIER],
    "S[dcl]/NP": [_NOUN_MODIFIER],
}
# For run-on sentences and the like, tried only where the others give no parse.
_LOOSE = {
    "NP": [_NOUN_MODIFIER, r"S\S", "S/S"],
    "S[dcl]": [r"S\S", _NOUN_MODIFIER, "NP"],
    "S[q]": [r"S\S"],
    "S[wq]": [r"S\S"],
    r"S[dcl]\NP": [r"S\S", _NOUN_MODIFIER],
    r"S[b]\NP": [r"S\S", _ADVERB],
}


def roots(*, loose: bool = False) -> list[Category]:
    """Return the categories of a whole sentence. Only a loose one may be a clause with no tense."""
    clauses = [Atom("S", feature) for feature in _CLAUSES + _PREDICATES * loose]
    predicates = [verb_phrase(feature) for feature in _PREDICATES]
    return [NP, Atom("NP", "nb"), N, Atom("PP"), *clauses, *predicates]


def unary(category: Category, *, loose: bool = False) -> tuple[Category, ...]:
    return _unary_rules(loose).get(NP if category.bare is NP else category, ())


@cache
def _unary_rules(loose: bool) -> dict[Category, tuple[Category, ...]]:
    tables = (_UNARY, _LOOSE) if loose else (_UNARY,)
    return {
        parse_category(child): tuple(parse_category(c) for t in tables for c in t.get(child, ()))
        for table in tables
        for child in table
    }


@lru_cache(maxsize=1 << 18)
def binary(left: Category, right: Category) -> tuple[Category, ...]:
    made: Iterable[Category] = (
        category
        for category, rule in combine(left, right)
        if category.size <= 16 and _is_english(rule, left, right)
    )
    return tuple(dict.fromkeys(made))


def _is_english(rule: Rule, left: Category, right: Category) -> bool:
    """Tell whether English allows a step. Free crossing would scramble any noun phrase."""
    if rule.combinator is Combinator.COORDINATION:
        is_coordinated = right.is_modifier and str(right).endswith(("\\S[dcl]", "\\N"))
        return left is CONJ or not is_coordinated
    if rule.combinator is Combinator.COMPOSITION and rule.degree > 1 and not rule.crossed:
        return rule.forward and isinstance(left, Functor) and left.argument.bare is VP
    if rule.crossed or rule.combinator is Combinator.SUBSTITUTION:
        return not rule.forward and left.target.bare is S and right.target.feature in (None, "X")
    return True
