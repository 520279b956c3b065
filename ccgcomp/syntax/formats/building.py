"""What the readers share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.syntax.category import Category, Functor, parse_category
from ccgcomp.syntax.derivation import MAX_DEPTH, Derivation, Leaf, Node, fragments, sequence

Pending = tuple[int, Callable[[], Derivation]]
"""The line on which a tree begins, and what builds it."""

T = TypeVar("T")

SERIES = {"fragments": fragments, "sequence": sequence}

_UNSTATED = ("", "XX", "_", "*", "None")


def category_of(text: object) -> Category:
    """CCGbank writes X[conj] for a conjunction with its second conjunct, which is X\\X."""
    if not isinstance(text, str):
        raise CcgcompError("a step or a word has no category")
    if text.endswith("[conj]"):
        conjunct = parse_category(text.removesuffix("[conj]"))
        return Functor(conjunct, "\\", conjunct)
    return parse_category(text)


def leaf(category: object, word: object, lemma: object = None, pos: object = None) -> Leaf:
    if not isinstance(word, str) or not word:
        raise CcgcompError("a leaf has no word")
    lemma, pos = (x if isinstance(x, str) and x not in _UNSTATED else "" for x in (lemma, pos))
    return Leaf(category_of(category), word, str(lemma).lower(), str(pos))


def step(category: object, children: Sequence[Derivation], rule: object = None) -> Derivation:
    if isinstance(rule, str) and rule in SERIES and children:
        return SERIES[rule](children)
    return Node(category_of(category), children)


def built(
    root: T, children: Callable[[T], Iterable[T]], make: Callable[[T, list[Derivation]], Derivation]
) -> Derivation:
    """A derivation from any tree, without recursion."""
    stack: list[tuple[T, Iterator[T], list[Derivation]]] = [(root, iter(children(root)), [])]
    while True:
        item, waiting, done = stack[-1]
        for child in waiting:
            stack.append((child, iter(children(child)), []))
            check_depth(len(stack))
            break
        else:
            stack.pop()
            if not stack:
                return make(item, done)
            stack[-1][2].append(make(item, done))


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH + 1:
        raise LimitError(f"a derivation may be at most {MAX_DEPTH:,} steps deep")


def blocks(text: str, opening: str) -> Iterator[tuple[int, str]]:
    """The text from each line that begins so to the next, with the number of that line."""
    starts = [match.start() for match in re.finditer(rf"^(?:{opening})", text, re.MULTILINE)]
    line, done = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, done = line + text.count("\n", done, start), start
        yield line, text[start:end]
