"""Training examples: words, their categories, and their heads."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation, Leaf, Node


class Example(NamedTuple):
    words: Sequence[str]
    categories: Sequence[Category]
    heads: Sequence[int]
    """Counted from 1, with 0 for the root. A phrase's head is its leftmost word."""


def example_of(derivation: Derivation) -> Example:
    leaves: list[Leaf] = []
    heads = [0] * derivation.size

    def leaf(leaf: Leaf) -> int:
        leaves.append(leaf)
        return len(leaves)

    def node(_: Node, firsts: list[int]) -> int:
        heads[firsts[-1] - 1] = firsts[0] if len(firsts) == 2 else heads[firsts[0] - 1]
        return firsts[0]

    derivation.fold(leaf, node)
    return Example([w.word for w in leaves], [w.category for w in leaves], heads)


class Exclusion:
    """Keeps benchmark sentences out of training, whatever the layout of their files.

    A sentence is excluded if one line of some file holds all its words, in any order.
    """

    def __init__(self, files: Iterable[Path]) -> None:
        self._lines: dict[str, set[int]] = defaultdict(set)
        lines = {frozenset(_words(line)) for file in files for line in _text(file).splitlines()}
        for number, words in enumerate(lines):
            for word in words:
                self._lines[word].add(number)

    def excludes(self, words: Sequence[str]) -> bool:
        postings = sorted((self._lines.get(w, set()) for w in _words(" ".join(words))), key=len)
        return bool(postings and set.intersection(*postings))


def _text(file: Path) -> str:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return content.decode(errors="replace")


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower().replace("n't", " "))
