"""Derivations: trees whose leaves are words and whose nodes are steps of the grammar."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from ccgcomp.english.punctuation import BULLET, is_punctuation
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.syntax.category import Category, S
from ccgcomp.syntax.combinators import Combinator, Rule, identify

if TYPE_CHECKING:
    from networkx import DiGraph

MAX_DEPTH = 1000
MAX_WORDS = 100_000


T = TypeVar("T")
_lock = threading.RLock()


class Derivation:
    """A `Leaf` or a `Node`. It is not changed once made, and no method of it recurses."""

    __slots__ = ("category", "children", "depth", "fallback", "has_lemmas", "size")

    category: Category
    children: tuple[Derivation, ...]
    size: int
    """The number of words."""
    depth: int
    fallback: bool
    """Whether some sentence in it is fragments, for want of a full parse."""
    has_lemmas: bool
    """Whether every word has its lemma."""

    def postorder(self) -> list[Derivation]:
        """Return every subtree, children before their parent and left before right."""
        trees, waiting = [], [self]
        while waiting:
            tree = waiting.pop()
            trees.append(tree)
            waiting += tree.children
        trees.reverse()
        return trees

    def leaves(self) -> list[Leaf]:
        return [tree for tree in self.postorder() if isinstance(tree, Leaf)]

    def fold(self, leaf: Callable[[Leaf], T], node: Callable[[Node, list[T]], T]) -> T:
        """Work a value up from the words: `node` gets a step and its children's values."""
        values: list[T] = []
        for tree in self.postorder():
            if isinstance(tree, Leaf):
                values.append(leaf(tree))
            elif isinstance(tree, Node):
                start = -len(tree.children)
                values[start:] = [node(tree, values[start:])]
        return values[0]

    @property
    def text(self) -> str:
        return " ".join(leaf.word for leaf in self.leaves())

    def to_networkx(self) -> DiGraph[int]:
        """Return the tree, numbered in postorder, with edges from each step to its children.

        >>> from ccgcomp import Composer
        >>> graph = Composer.load().compose("dogs bark").derivation.to_networkx()
        >>> sorted(graph.edges)
        [(1, 0), (3, 1), (3, 2)]
        """
        from networkx import DiGraph

        graph: DiGraph[int] = DiGraph()

        def add(tree: Derivation, children: Sequence[int] = (), **labels: str) -> int:
            number = len(graph)
            graph.add_node(number, category=str(tree.category), **labels)
            graph.add_edges_from((number, child) for child in children)
            return number

        self.fold(
            lambda leaf: add(leaf, word=leaf.word, lemma=leaf.lemma),
            lambda node, children: add(node, children, rule=str(node.rule)),
        )
        return graph

    def _content(self) -> Iterator[tuple[object, ...]]:
        for tree in self.postorder():
            if isinstance(tree, Leaf):
                yield tree.category, tree.word, tree.lemma, tree.pos
            elif isinstance(tree, Node):
                yield tree.category, tree.rule, len(tree.children)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Derivation) and [*self._content()] == [*other._content()]

    def __hash__(self) -> int:
        return hash(tuple(self._content()))

    def __deepcopy__(self, memo: object) -> Derivation:
        return self

    def __repr__(self) -> str:
        return self.fold(
            lambda leaf: f"{leaf.word}|{leaf.category}",
            lambda node, children: f"{{{node.category} {' '.join(children)}}}",
        )


class Leaf(Derivation):
    """A word with its category. The lemma is in lower case, or empty where it is not known."""

    __slots__ = ("lemma", "pos", "word")

    def __init__(self, category: Category, word: str, lemma: str = "", pos: str = "") -> None:
        self.category, self.word, self.lemma, self.pos = category, word, lemma, pos
        self.children, self.size, self.depth, self.fallback = (), 1, 0, False
        self.has_lemmas = bool(lemma)

    @property
    def is_punctuation(self) -> bool:
        """By its spelling, since parsers give real words a mark's category, and marks a word's."""
        return is_punctuation(self.word) or self.lemma == BULLET

    @property
    def is_name(self) -> bool:
        """Whether it has a capital and no inflection."""
        return self.word[:1].isupper() and self.word.lower() == self.lemma


class Node(Derivation):
    """A step. Its rule follows from the categories, so a step never contradicts them."""

    __slots__ = ("rule",)

    def __init__(self, category: Category, children: Sequence[Derivation]) -> None:
        if len(children) == 2:
            left, right = children
            self.rule = identify(category, left.category, right.category)
            self.size = left.size + right.size
            self.depth = max(left.depth, right.depth) + 1
            self.fallback = left.fallback or right.fallback
            self.has_lemmas = left.has_lemmas and right.has_lemmas
        elif len(children) == 1:
            (child,) = children
            self.rule = identify(category, child.category)
            self.size, self.depth, self.fallback = child.size, child.depth + 1, child.fallback
            self.has_lemmas = child.has_lemmas
        else:
            raise CcgcompError(f"a step to {category} has {len(children)} children, not 1 or 2")
        self.category, self.children = category, tuple(children)
        self._check_limits()

    def with_children(self, children: Sequence[Derivation]) -> Derivation:
        """Return the same step over other children."""
        return Node(self.category, children)

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would recurse once for each level, so it is given the tree in postorder.
        steps = [
            (tree.rule if isinstance(tree, _Series) else tree.category, len(tree.children))
            if tree.children
            else tree
            for tree in self.postorder()
        ]
        return _from_postorder, (steps,)

    def _check_limits(self) -> None:
        if self.depth > MAX_DEPTH:
            raise LimitError(f"a derivation may be at most {MAX_DEPTH:,} steps deep")
        if self.size > MAX_WORDS:
            raise LimitError(f"a derivation may have at most {MAX_WORDS:,} words")


class _Series(Node):
    """Any number of derivations side by side, which no grammar joins."""

    __slots__ = ()

    def __init__(self, rule: Rule, children: Sequence[Derivation]) -> None:
        self.category, self.rule, self.children = S, rule, tuple(children)
        self.size = sum(child.size for child in children)
        self.depth = max(child.depth for child in children) + 1
        glued = rule.combinator is Combinator.FRAGMENTS
        self.fallback = glued or any(child.fallback for child in children)
        self.has_lemmas = all(child.has_lemmas for child in children)
        self._check_limits()

    def with_children(self, children: Sequence[Derivation]) -> Derivation:
        return _Series(self.rule, children)


def _from_postorder(steps: Sequence[Leaf | tuple[Category | Rule, int]]) -> Derivation:
    stack: list[Derivation] = []
    for step in steps:
        if isinstance(step, Leaf):
            stack.append(step)
        else:
            label, count = step
            children = stack[-count:]
            made = _Series(label, children) if isinstance(label, Rule) else Node(label, children)
            stack[-count:] = [made]
    return stack[0]


def fragments(parts: Sequence[Derivation]) -> Derivation:
    """Join the pieces of a sentence that has no full parse."""
    return _Series(Rule(Combinator.FRAGMENTS), parts)


def sequence(sentences: Sequence[Derivation]) -> Derivation:
    """Join the sentences of one text."""
    return sentences[0] if len(sentences) == 1 else _Series(Rule(Combinator.SEQUENCE), sentences)


@contextmanager
def deep_stack(frames: int = 30_000) -> Iterator[None]:
    """Raise the recursion limit for a block. It is the whole process's, so threads take turns."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, frames))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
