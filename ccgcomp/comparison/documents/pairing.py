"""Which units of one version became which of the other. Nothing is parsed.

Identical units are paired first, and the rest by their words' vectors, their spelling and their
order. A pair then takes in the other half of a sentence that was split, or of two that were joined.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from ccgcomp.comparison.documents.units import Unit
from ccgcomp.support.arrays import unit_rows

WordVectors = Callable[[list[str]], NDArray[np.float32]]

# The likeness, from 0 to 1, that pairs two units: anywhere, among a few, and in each other's place.
_ANYWHERE, _NEARBY, _IN_PLACE = 0.6, 0.35, 0.15
_FEW = 36  # pairs of units between two paired units
_WINDOW, _BATCH = 8192, 256  # the units among which a batch looks, so that the cost is linear


@dataclass(slots=True, eq=False)
class Pair:
    """The positions of old units and of the new units that they became. A side may be empty."""

    old: range
    new: range
    is_moved: bool = False


def pair_units(old: list[Unit], new: list[Unit], vectors: WordVectors) -> list[Pair]:
    """Return pairs that hold each unit once, in the order of the new version."""
    pairing = _Pairing(old, new)
    for key in (_in_context, _alone):
        pairing.pair_identical(key)
    if all(pairing.unpaired()):
        pairing.pair_alike(vectors)
    pairs: list[Pair] = []
    elsewhere = {pair.new.start: pair for pair in pairing.pairs}
    for olds, news, last in pairing.gaps():
        pairs += [Pair(range(i, i + 1), range(0)) for i in olds if i not in pairing.taken[0]]
        for j in news:
            if j not in pairing.taken[1]:
                pairs.append(Pair(range(0), range(j, j + 1)))
            elif j in elsewhere:
                pairs.append(Pair(elsewhere[j].old, elsewhere[j].new, is_moved=True))
        pairs += [last] if last.old else []
    return pairs


def aligned(
    old: Sequence[Hashable], new: Sequence[Hashable]
) -> Iterator[tuple[bool, range, range]]:
    """Yield the stretches of two sequences, each with whether the two agree in it.

    >>> [(same, len(old), len(new)) for same, old, new in aligned("abcd", "axyzd")]
    [(True, 1, 1), (False, 2, 3), (True, 1, 1)]
    """
    codes: dict[Hashable, int] = {}
    first, second = ([codes.setdefault(each, len(codes)) for each in side] for side in (old, new))
    i = j = 0
    for match in Levenshtein.editops(first, second, score_hint=64).as_matching_blocks():
        if (i, j) != (match.a, match.b):
            yield False, range(i, match.a), range(j, match.b)
        i, j = match.a + match.size, match.b + match.size
        if match.size:
            yield True, range(match.a, i), range(match.b, j)


def _alone(unit: Unit) -> Hashable:
    return _family(unit), unit.key


def _in_context(unit: Unit) -> Hashable:
    """Tell apart units of the same words by their stems, and by what their references cite."""
    cited = (
        r.target.units[0].key if r.target and r.target.units else r.spelling
        for r in unit.references
    )
    return _family(unit), unit.key, unit.stem and unit.stem.key, *cited


def _family(unit: Unit) -> str:
    return unit.block.kind if unit.block.kind in ("code", "row") else "prose"


class _Pairing:
    def __init__(self, old: list[Unit], new: list[Unit]) -> None:
        self.units = old, new
        self.pairs: list[Pair] = []
        self.taken = set[int](), set[int]()

    def unpaired(self) -> list[list[int]]:
        return [[i for i in range(len(self.units[s])) if i not in self.taken[s]] for s in (0, 1)]

    def take(self, i: int, j: int) -> None:
        if i not in self.taken[0] and j not in self.taken[1]:
            self.pairs.append(Pair(range(i, i + 1), range(j, j + 1)))
            self.taken[0].add(i)
            self.taken[1].add(j)

    def gaps(self) -> Iterator[tuple[range, range, Pair]]:
        """Yield each pair that kept its order, and a last empty one, with the units before it."""
        ends = Pair(*(range(len(units), len(units)) for units in self.units))  # type: ignore[arg-type]
        for before, pair in pairwise([Pair(range(0), range(0)), *_in_order(self.pairs), ends]):
            yield (
                range(before.old.stop, pair.old.start),
                range(before.new.stop, pair.new.start),
                pair,
            )

    def pair_identical(self, key: Callable[[Unit], Hashable]) -> None:
        """Pair equal units in their order, so that repeats stay put, and then wherever they are."""
        olds, news = self.unpaired()
        old, new = [key(self.units[0][i]) for i in olds], [key(self.units[1][j]) for j in news]
        for agree, first, second in aligned(old, new):
            for a, b in zip(first, second, strict=True) if agree else ():
                self.take(olds[a], news[b])
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for i, each in zip(olds, old, strict=True):
            if i not in self.taken[0]:
                waiting[each].append(i)
        for j, each in zip(news, new, strict=True):
            if j not in self.taken[1] and waiting[each]:
                self.take(waiting[each].popleft(), j)

    def pair_alike(self, vectors: WordVectors) -> None:
        """Pair units that are much alike wherever they are, and then their neighbours."""
        olds, news = self.unpaired()
        self.bags = [
            {i: _bag(self.units[s][i]) for i in left} for s, left in enumerate((olds, news))
        ]
        old, new = _summed([*self.bags[0].values(), *self.bags[1].values()], vectors, len(olds))
        self.vectors = dict(zip(olds, old, strict=True)), dict(zip(news, new, strict=True))
        far = {(olds[a], news[b]): _ANYWHERE for a, b in _nearest(old, new)}
        edited = len(self.pairs)
        for is_first in (True, False):
            near = dict(self._neighbours())
            least = dict.fromkeys([*far, *near], _ANYWHERE) if is_first else near
            scores = {each: self._likeness(*each) for each in least}
            for i, j in sorted(scores, key=lambda each: -scores[each] - 0.15 * (each in near)):
                if scores[i, j] >= least[i, j]:
                    self.take(i, j)
            for pair in self.pairs[edited:]:
                while self._widened(pair):
                    pass

    def _neighbours(self) -> Iterator[tuple[tuple[int, int], float]]:
        """Yield the units that stand in about the same place, with the likeness that they need."""
        for *gap, _ in self.gaps():
            olds, news = ([i for i in gap[s] if i not in self.taken[s]] for s in (0, 1))
            if len(olds) * len(news) > _FEW:
                yield from ((each, _ANYWHERE) for each in zip(olds, news, strict=False))
                continue
            kinds = Counter(self.units[s][i].block.kind for s in (0, 1) for i in (olds, news)[s])
            for i, j in product(olds, news):
                kind = self.units[0][i].block.kind
                if kind == self.units[1][j].block.kind and kinds[kind] == 2:
                    yield (i, j), 0 if kind == "heading" else _IN_PLACE
                else:
                    yield (i, j), _NEARBY

    def _likeness(self, i: int, j: int) -> float:
        if _family(self.units[0][i]) != _family(self.units[1][j]):
            return -1
        cosine = max(0.0, float(self.vectors[0][i] @ self.vectors[1][j]))
        return (cosine**2 + _overlap(self.bags[0][i], self.bags[1][j])) / 2

    def _widened(self, pair: Pair) -> bool:
        """Add to one side of a pair a sentence beside it, if the other side has half its words."""
        sides = [pair.old, pair.new]
        bags = [sum((self.bags[s][i] for i in sides[s]), Counter[str]()) for s in (0, 1)]
        for side, own in enumerate(sides):
            units, lacking = self.units[side], bags[1 - side] - bags[side]
            for at, beside in ((own.stop, own[-1]), (own.start - 1, own[0])):
                if at in self.taken[side] or at not in self.bags[side] or len(own) > 8:
                    continue
                if units[at].clause is units[beside].clause or (
                    units[at].block.kind == units[beside].block.kind == "paragraph"
                    and units[at].stem is units[beside].stem is None
                ):
                    extra = self.bags[side][at]
                    if (extra & lacking).total() > 0.4 * extra.total():
                        sides[side] = range(min(at, own.start), max(at + 1, own.stop))
                        pair.old, pair.new = sides
                        self.taken[side].add(at)
                        return True
        return False


def _in_order(pairs: list[Pair]) -> list[Pair]:
    """Return as many pairs as can be that are in the same order in both versions."""
    ends: list[Pair] = []  # of the best chain of each length
    before: dict[Pair, Pair | None] = {}
    for pair in sorted(pairs, key=lambda pair: pair.old.start):
        length = bisect_left(ends, pair.new.start, key=lambda end: end.new.start)
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and (earlier := before[chain[-1]]):
        chain.append(earlier)
    return chain[::-1]


def _bag(unit: Unit) -> Counter[str]:
    """Weigh a unit's words by their lengths, since short words say little."""
    bag = Counter[str]()
    for word in re.findall(r"\w{1,40}", unit.key.lower()):
        bag[word] += min(len(word) + 2 * word.isdigit(), 6) ** 2
    return bag


def _overlap(first: Counter[str], second: Counter[str]) -> float:
    shared = sum(min(first[word], second[word]) for word in first.keys() & second.keys())
    return 2 * shared / max(1, first.total() + second.total())


def _summed(bags: list[Counter[str]], vectors: WordVectors, cut: int) -> list[NDArray[np.float32]]:
    """Return the unit vectors of some bags of words, in two parts."""
    rows = {word: row for row, word in enumerate(dict.fromkeys(w for bag in bags for w in bag))}
    table = unit_rows(vectors([*rows, "."]))
    sums = [np.float32([*bag.values()]) @ table[[rows[word] for word in bag]] for bag in bags]  # type: ignore[arg-type]
    return np.split(unit_rows(np.stack(sums)), [cut])


def _nearest(old: NDArray[np.float32], new: NDArray[np.float32]) -> Iterator[tuple[int, int]]:
    """Yield each old row with the two new rows that are nearest to it."""
    for start in range(0, len(old), _BATCH):
        first = max(0, min(start * len(new) // len(old) - _WINDOW // 2, len(new) - _WINDOW))
        cosines = old[start : start + _BATCH] @ new[first : first + _WINDOW].T
        for _ in range(2):
            best = cosines.argmax(1)
            cosines[np.arange(len(best)), best] = -1
            yield from enumerate((best + first).tolist(), start)
