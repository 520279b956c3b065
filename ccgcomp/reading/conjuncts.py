"""The items of a list, and how far along it a denial reaches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from ccgcomp.english import negation
from ccgcomp.english.connectives import (
    ADVERSATIVE,
    ALTERNATIVE,
    CONCESSIVES,
    CONJUNCTIONS,
    COORDINATING_WORDS,
)
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.pronouns import DEMONSTRATIVES, POSSESSIVES
from ccgcomp.english.punctuation import LABEL
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Arc, Node, Reading

_DETERMINERS = ARTICLES | DEMONSTRATIVES | POSSESSIVES
_REACH = 12  # tokens beside some stray items, within which their list is sought


def join_lists(reading: Reading) -> None:
    """Give a list the items that were parsed apart from it, as those of a very long one are."""
    runs: list[list[Node]] = []
    for root in sorted(node for node in reading.roots if not (node.form or node.is_copy)):
        if runs and _are_neighbours(reading, runs[-1][-1], root):
            runs[-1].append(root)
        else:
            runs.append([root])
    joined = set()
    for run in (run for run in runs if len(run) > 2):
        start, stop = extent(reading, run[0]).start, extent(reading, run[-1]).stop
        nearby = [(n, run[0]) for n in reading.tokens[max(0, start - _REACH) : start]]
        nearby += [(run[-1], n) for n in reading.tokens[stop : stop + _REACH]]
        for left, right in nearby:
            item = right if left is run[-1] else left
            arcs = [(role, head) for role, head in item.governors if role in lists(head.dependants)]
            if arcs and _are_neighbours(reading, left, right):
                for (role, head), node in product(arcs, run):
                    head.attach(role, node)
                joined.update(run)
                break
    reading.roots = [root for root in reading.roots if root not in joined]


def _are_neighbours(reading: Reading, left: Node, right: Node) -> bool:
    words = _between(reading, left, right)
    return bool(words) and CONJUNCTIONS.issuperset(words)


def _between(reading: Reading, left: Node, right: Node) -> list[str]:
    start, stop = extent(reading, left, right.token).stop, extent(reading, right, left.token).start
    return reading.words(start, stop)


def lists(arcs: Iterable[Arc]) -> dict[str, list[Node]]:
    """Return, in the order of the text, the phrases of each role that has several."""
    items: dict[str, dict[object, Node]] = defaultdict(dict)
    for role, node in arcs:
        if role != "modifier" or node.quantity:
            items[role].setdefault(node.quantity or node, node)
    return {role: sorted(each.values()) for role, each in items.items() if len(each) > 1}


def joiner(reading: Reading, left: Node, right: Node) -> str | None:
    """Return the conjunction between two phrases, or a comma, or None if they are no list."""
    words = _between(reading, left, right)
    if not CONCESSIVES.isdisjoint(words):
        return ADVERSATIVE
    conjunctions = (word for word in words if word in COORDINATING_WORDS | {negation.CONJUNCTION})
    return next(conjunctions, "," if any(w == "," or LABEL.fullmatch(w) for w in words) else None)


def covered(reading: Reading, first: Node, later: Iterable[Node]) -> Iterator[Node]:
    """Yield the items of a list that share the "no" or the "not" of the item before them.

    It covers "soap" in "no towels or soap", and not "a shed" in "no garage and a shed".
    """
    for node in later:
        word = joiner(reading, first, node)
        if word in (None, ADVERSATIVE) or node.quantifier in negation.QUANTIFIERS:
            return
        is_whole = node.quantifier or node.value or node.about is not node
        has_article = any(each.word in _DETERMINERS and each < node for each in node.markers)
        if (is_whole or has_article) and word not in (ALTERNATIVE, negation.CONJUNCTION):
            return
        yield (first := node)


def with_covered(reading: Reading, head: Node) -> list[Node]:
    """Return the head of a phrase, and the later items of its list that share its polarity."""
    for role, governor in head.governors:
        if items := lists(governor.dependants).get(role):
            return [head, *covered(reading, head, (node for node in items if node > head))]
    return [head]
