"""A* search for a sentence's best derivation, compiled.

The model is depccg's: a derivation costs the negative log-probabilities of its words' categories
and heads, and a penalty for each unary step. The estimate for the rest of the sentence is tighter
than depccg's, as it is the exact cost of the best bracketing around a phrase. Costs are integers,
so that ties are exact, and fall the same way whatever has been parsed before.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.parsers.rule_table import (
    ANY_RULE,
    APPLICATION,
    END,
    GIVES,
    PAIR_BITS,
    WANTS_LEFT,
    WANTS_RIGHT,
)
from ccgcomp.support.kernels import kernel, subroutine

UNARY_PENALTY = 0.1
MAX_TAGS = 16
STEPS_PER_WORD = 8
"""The room that each word has in the output. Derivations need about three steps for a word."""
FAILED, INCOMPLETE = -1, -2
"""A search finds no parse, or meets pairs of categories that its rules lack."""

_UNIT = 2**13  # the cost of a log-probability of -1
_UNARY_COST = round(UNARY_PENALTY * _UNIT)
_MAX_COST = 2**27

# An entry of the agenda is one integer: its estimated cost, and the two items that it would join.
# In place of the second, it may say that the first takes a unary step, or is a word's tag.
_ITEM_BITS = 17
_MASK = 2**_ITEM_BITS - 1
_ALONE, _TAG = np.int64(_MASK), np.int64(_MASK - 1)  # numba compiles anew for each plain int
_MAX_ITEMS = _MASK - 64
_LOOKS_PER_ENTRY = 8  # looking at a neighbour that cannot combine is about this much cheaper

# An item is a phrase in the chart. It is linked to the one before it with the same start, with the
# same end, and with both.
_CATEGORY, _START, _END, _COST, _LEFT, _RIGHT, _SAME_START, _SAME_END, _SAME_SPAN = range(9)
_NONE = -1


class Beam(NamedTuple):
    """How widely one try searches."""

    tags: int
    """The most categories that are tried for a word."""
    margin: float
    """How far a category's log-probability may be below that of the word's best."""
    entries: int
    """The most entries that the agenda takes for each word, which bounds the time."""
    unary: int
    """Which unary rules apply: `UNARY` or `LOOSE_UNARY`."""
    roots: NDArray[np.int64]


class Batch(NamedTuple):
    """Sentences' scores, laid end to end."""

    tags: NDArray[np.float32]
    categories: NDArray[np.int64]
    """The number of the category in each column of `tags`."""
    heads: NDArray[np.float32]
    starts: NDArray[np.int64]
    head_starts: NDArray[np.int64]


class Results(NamedTuple):
    """What the searches of a batch write."""

    sizes: NDArray[np.int64]
    """The number of steps in each sentence's derivation, or `FAILED` or `INCOMPLETE`."""
    tries: NDArray[np.int64]
    """How many beams have failed on each sentence."""
    scores: NDArray[np.float64]
    steps: NDArray[np.int32]
    """Four times a category's number, plus the number of children, in reverse postorder."""
    word_scores: NDArray[np.float32]
    """For each word, the log-probabilities of the category and of the head that it was given."""
    missing: NDArray[np.int64]
    """Keys that the rules lack, hashed among `END`s. A key that is overwritten is met again."""


class Chart(NamedTuple):
    """The memory that one thread searches in."""

    agenda: NDArray[np.int64]
    items: NDArray[np.int32]
    starting: NDArray[np.int32]
    ending: NDArray[np.int32]
    spanning: NDArray[np.int32]
    arcs: NDArray[np.int32]
    """The cost of each head, by row, for each dependant, by column."""
    inside: NDArray[np.int32]
    outside: NDArray[np.int32]
    columns: NDArray[np.int32]
    """Each word's categories, as columns of the batch's tags, best first."""
    costs: NDArray[np.int32]


def empty_chart(words: int, entries: int) -> Chart:
    """Allocate a chart for sentences of up to so many words, with so many entries for each."""
    edges, spans = words + 1, (words + 1, words + 1)
    shapes = (_MASK, 9), edges, edges, spans, spans, spans, spans, *[words * MAX_TAGS] * 2
    agenda = np.empty(words * (entries + MAX_TAGS) + 2, np.int64)
    return Chart(agenda, *(np.empty(shape, np.int32) for shape in shapes))


@kernel
def search(sentences: Any, batch: Any, rules: Any, beams: Any, chart: Any, results: Any) -> None:
    """Try ever wider beams on each of these sentences, until one gives a parse."""
    for sentence in sentences:
        start, end = batch.starts[sentence], batch.starts[sentence + 1]
        tags, heads = batch.tags[start:end], batch.heads[batch.head_starts[sentence] :]
        best = _estimate(heads, end - start, chart)
        goal = FAILED
        while goal == FAILED and results.tries[sentence] < len(beams):
            beam = beams[results.tries[sentence]]
            results.scores[sentence] = best + _choose_tags(tags, beam, chart)
            goal = _search(end - start, batch.categories, rules, beam, chart, results.missing)
            results.tries[sentence] += goal == FAILED
        results.sizes[sentence] = goal
        if goal >= 0:
            steps = results.steps[start * STEPS_PER_WORD : end * STEPS_PER_WORD]
            word_scores = results.word_scores[start:end]
            results.sizes[sentence] = _write_steps(goal, chart, tags, heads, steps, word_scores)
            results.scores[sentence] -= chart.items[goal, _COST] / _UNIT


@subroutine
def _estimate(heads: Any, length: int, chart: Any) -> float:
    """Work out the least cost of the arcs outside each span, whatever the categories are.

    Costs are counted from each word's best head. The sum of those heads' scores is returned.
    """
    arcs, inside, outside = chart.arcs, chart.inside, chart.outside
    total = np.float64(heads[0])
    for word in range(1, length):
        first = word * (length + 1) + 1
        best = heads[first]
        for head in range(word):
            best = heads[first + head] if heads[first + head] > best else best
        total += best
        for head in range(word):
            loss = best - heads[first + head]
            arcs[head, word] = (loss if loss < 500 else 500) * _UNIT
    for start in range(length - 1, -1, -1):
        for end in range(start + 1, length + 1):
            inside[start, end] = outside[start, end] = _MAX_COST
        inside[start, start + 1] = 0
        for middle in range(start + 1, length):
            left = inside[start, middle] + arcs[start, middle]
            for end in range(middle + 1, length + 1):
                cost = left + inside[middle, end]
                inside[start, end] = cost if cost < inside[start, end] else inside[start, end]
    outside[0, length] = 0
    for start in range(length):
        for middle in range(length - 1, start, -1):
            arc, least = arcs[start, middle], outside[start, middle]
            left = inside[start, middle] + arc
            for end in range(middle + 1, length + 1):
                cost = outside[start, end] + arc + inside[middle, end]
                least = cost if cost < least else least
                cost = outside[start, end] + left
                outside[middle, end] = cost if cost < outside[middle, end] else outside[middle, end]
            outside[start, middle] = least
    return total


@subroutine
def _choose_tags(tags: Any, beam: Any, chart: Any) -> float:
    """List each word's categories within the beam, and return the sum of the best ones' scores."""
    columns, costs, total = chart.columns, chart.costs, 0.0
    for word in range(len(tags)):
        best, first = tags[word, 0], word * MAX_TAGS
        for column in range(tags.shape[1]):
            best = tags[word, column] if tags[word, column] > best else best
        total += best
        for rank in range(beam.tags + 1):
            costs[first + rank] = _MAX_COST
        floor = np.float32(best - beam.margin)
        for column in range(tags.shape[1]):
            if tags[word, column] > floor:
                cost, slot = np.int32((best - tags[word, column]) * _UNIT), first + beam.tags
                while slot > first and costs[slot - 1] > cost:
                    columns[slot], costs[slot] = columns[slot - 1], costs[slot - 1]
                    slot -= 1
                columns[slot], costs[slot] = column, cost
    return total


@subroutine
def _search(length: int, categories: Any, rules: Any, beam: Any, chart: Any, missing: Any) -> int:
    """Return the best item that is a whole sentence, or `FAILED` or `INCOMPLETE`."""
    agenda, items, starting, ending, spanning, arcs, _, outside, columns, costs = chart
    keys, rule_starts, made, masks = rules
    agenda[0] = 0
    for start in range(length + 1):
        starting[start] = ending[start] = _NONE
        for end in range(start, length + 1):
            spanning[start, end] = _NONE
    for word in range(length):
        for tag in range(word * MAX_TAGS, word * MAX_TAGS + beam.tags):
            _push(agenda, costs[tag] + outside[word, word + 1], tag, _TAG)

    count, misses, budget = 0, 0, beam.entries * length * _LOOKS_PER_ENTRY
    while agenda[0] and budget > 0 and count < _MAX_ITEMS:
        entry = _pop(agenda)
        left, right = entry >> _ITEM_BITS & _MASK, entry & _MASK
        if right == _TAG:
            start, end = left // MAX_TAGS, left // MAX_TAGS + 1
            category, following = categories[columns[left]], 0
        else:
            start, end = items[left, _START], items[left if right == _ALONE else right, _END]
            key = items[left, _CATEGORY] << PAIR_BITS
            key += beam.unary if right == _ALONE else items[right, _CATEGORY]
            rule = _position(keys, key)
            if keys[rule] != key:
                missing[key % len(missing)] = key
                misses += 1
                # Going on finds more that are missing, but strays from the real search.
                if misses > 4 * length + count // 4:
                    break
                continue
            category, following = made[rule_starts[rule]], rule_starts[rule] + 1
        cost = (entry >> 2 * _ITEM_BITS) - outside[start, end]

        while category != END:
            rival = spanning[start, end]
            while rival != _NONE and items[rival, _CATEGORY] != category:
                rival = items[rival, _SAME_SPAN]
            if rival == _NONE:
                item, count = count, count + 1
                items[item, _CATEGORY], items[item, _COST] = category, cost
                items[item, _START], items[item, _END] = start, end
                items[item, _LEFT], items[item, _RIGHT] = left, right
                items[item, _SAME_START], starting[start] = starting[start], item
                items[item, _SAME_END], ending[end] = ending[end], item
                items[item, _SAME_SPAN], spanning[start, end] = spanning[start, end], item
                if end - start == length:
                    for root in beam.roots:
                        if root == category:
                            return INCOMPLETE if misses else item
                if (end - start < length or length == 1) and budget > 0:
                    _push(agenda, cost + _UNARY_COST + outside[start, end], item, _ALONE)
                    budget -= _LOOKS_PER_ENTRY
                for side in range(2):
                    other = starting[end] if side else ending[start]
                    while other != _NONE and budget > 0:
                        first, second = (item, other) if side else (other, item)
                        a, b = items[first, _CATEGORY], items[second, _CATEGORY]
                        budget -= 1
                        if _may_combine(masks, ANY_RULE, a, b):
                            head = items[first, _START]
                            joined = cost + items[other, _COST] + arcs[head, items[first, _END]]
                            joined += outside[head, items[second, _END]]
                            # Of two derivations that tie, the one that composes less wins.
                            joined += not _may_combine(masks, APPLICATION, a, b)
                            _push(agenda, joined, first, second)
                            budget -= _LOOKS_PER_ENTRY
                        other = items[other, _SAME_START if side else _SAME_END]
            category, following = made[following], following + 1
    return INCOMPLETE if misses else FAILED


@subroutine
def _may_combine(masks: Any, rules: int, left: int, right: int) -> bool:
    forward = masks[left, rules, WANTS_RIGHT] & masks[right, rules, GIVES]
    return (forward | masks[left, rules, GIVES] & masks[right, rules, WANTS_LEFT]) != 0


@subroutine
def _write_steps(goal: int, chart: Any, tags: Any, heads: Any, steps: Any, scores: Any) -> int:
    """Write an item's derivation and its words' scores, and return its number of steps."""
    items, stack = chart.items, chart.agenda
    stack[0], depth, size = goal, 1, 0
    scores[0, 1] = heads[0]
    while depth:
        if size == len(steps):
            return FAILED
        item = stack[depth - 1]
        children = 0 if items[item, _RIGHT] == _TAG else 1 if items[item, _RIGHT] == _ALONE else 2
        start = items[item, _START]
        if children == 0:
            scores[start, 0] = tags[start, chart.columns[items[item, _LEFT]]]
        elif children == 2:
            word = items[items[item, _RIGHT], _START]
            scores[word, 1] = heads[word * (len(tags) + 1) + 1 + start]
        stack[depth - 1], stack[depth] = items[item, _LEFT], items[item, _RIGHT]
        steps[size] = 4 * items[item, _CATEGORY] + children
        depth, size = depth - 1 + children, size + 1
    return size


@subroutine
def _position(keys: Any, key: int) -> int:
    """Return the index of the first of the keys that is not below `key`."""
    low, count = 0, len(keys)
    while count > 1:
        half = count >> 1
        low += half if keys[low + half - 1] < key else 0
        count -= half
    return low


@subroutine
def _push(heap: Any, cost: int, left: int, right: Any) -> None:
    """Add an entry to a binary heap, whose first element is its size."""
    if cost < _MAX_COST:
        entry = (cost << _ITEM_BITS | left) << _ITEM_BITS | right
        heap[0] += 1
        slot = heap[0]
        while slot > 1 and heap[slot >> 1] > entry:
            heap[slot] = heap[slot >> 1]
            slot >>= 1
        heap[slot] = entry


@subroutine
def _pop(heap: Any) -> int:
    """Remove and return the least entry of a binary heap."""
    least, last, size, slot = heap[1], heap[heap[0]], heap[0] - 1, 1
    heap[0] = size
    while 2 * slot <= size:
        child = 2 * slot + (heap[2 * slot + 1] < heap[2 * slot])
        if heap[child] >= last:
            break
        heap[slot], slot = heap[child], child
    heap[slot] = last
    return least
