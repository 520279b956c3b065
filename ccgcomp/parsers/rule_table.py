"""The grammar's rules as arrays, for the compiled search.

Composition makes categories without end, so no table is complete. A search reports the pairs that
its table lacks, and is run again with a larger one.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ccgcomp.parsers import grammar
from ccgcomp.syntax.category import Category, Functor

PAIR_BITS = 24
"""A pair's key is its left category's number, shifted by this, plus its right category's."""
UNARY, LOOSE_UNARY = 2**PAIR_BITS - 1, 2**PAIR_BITS - 2
"""These stand for the right category in the keys of unary rules."""
END = -1
ANY_RULE, APPLICATION = range(2)
GIVES, WANTS_LEFT, WANTS_RIGHT = range(3)

_ANY = 2**63 - 1


class Rules(NamedTuple):
    """What each known pair of categories makes."""

    keys: NDArray[np.int64]
    """The pairs' keys in order, and then one that is above them all."""
    starts: NDArray[np.int64]
    """Where each pair's results start."""
    results: NDArray[np.int64]
    """Numbers of categories. Those of each pair are followed by `END`."""
    masks: NDArray[np.int64]
    """The `masks` of each category, for `ANY_RULE` and for `APPLICATION`."""


class RuleTable:
    """Numbered categories and their rules. It never changes, so threads share it with no lock."""

    def __init__(self, numbers: dict[Category, int], rules: Rules) -> None:
        self.numbers, self.categories, self.rules = numbers, list(numbers), rules

    @classmethod
    def empty(cls) -> Self:
        rules = [_ANY], [0], [END], np.empty((0, 2, 3))
        return cls({}, Rules(*(np.array(values, np.int64) for values in rules)))

    def with_categories(self, categories: Iterable[Category]) -> "RuleTable":
        """Return a table in which these categories have numbers too."""
        new = dict.fromkeys(category for category in categories if category not in self.numbers)
        if not new:
            return self
        numbers = self.numbers | {c: number for number, c in enumerate(new, len(self.numbers))}
        all_masks = np.concatenate([self.rules.masks, [(masks(c), masks(c, 0)) for c in new]])
        return RuleTable(numbers, self.rules._replace(masks=all_masks))

    def with_pairs(self, keys: list[int]) -> "RuleTable":
        """Return a table that also has the rules for these keys, which are new and in order."""
        made = [self._ask_grammar(*divmod(key, 2**PAIR_BITS)) for key in keys]
        table = self.with_categories(category for categories in made for category in categories)
        old, starts = table.rules, []
        results: list[int] = []
        for categories in made:
            starts.append(len(old.results) + len(results))
            results += [*map(table.numbers.__getitem__, categories), END]
        positions = old.keys.searchsorted(keys)
        rules = old._replace(
            keys=np.insert(old.keys, positions, keys),
            starts=np.insert(old.starts, positions, starts),
            results=np.concatenate([old.results, results]),
        )
        return RuleTable(table.numbers, rules)

    def _ask_grammar(self, left: int, right: int) -> tuple[Category, ...]:
        if right in (UNARY, LOOSE_UNARY):
            return grammar.unary(self.categories[left], loose=right == LOOSE_UNARY)
        return grammar.binary(self.categories[left], self.categories[right])


def masks(category: Category, degree: int = 2) -> tuple[int, int, int]:
    """Return what a category can give a neighbour, and wants on its left and right, as bits.

    Two neighbours can combine only if one gives something that the other wants from that side.
    Most pairs fail that test, and the grammar is never asked about them. The test allows for
    composition up to this degree, and substitution; at degree 0, only for application.
    """
    if category.is_punctuation or str(category) == "conj":
        return _ANY, _ANY, _ANY
    gives, wants = _bit(category), {"\\": 0, "/": 0}
    for _ in range(degree or 1):
        if isinstance(category, Functor):
            wants[category.slash] |= _bit(category.argument)
            category = category.result
            gives |= _bit(category) if degree else 0
    return gives, wants["\\"], wants["/"]


def _bit(category: Category) -> int:
    return 1 << crc32(str(category.bare).encode()) % 63
