"""Dependency trees, and CoNLL-U files of them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from ccgcomp.english.lemmas import lemma_of
from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import check_word

ROOT = -1

# The parts of speech that inflect, by their universal and their Penn tags.
_INFLECTED = re.compile(r"(?P<VERB>VERB|AUX|VB.?|MD)|(?P<NOUN>NOUN|NNS?)|(?P<ADJ>ADJ|JJ.?)")

Scheme = Literal["spacy", "ud"]


@dataclass(frozen=True, slots=True)
class DependencyTree:
    """One sentence. Heads count from 0; the root has the head `ROOT` and the label "root".

    `pos` holds universal parts of speech and `tags` the treebank's own. `scheme` says whose
    labels these are: those of spaCy's English pipelines, or Universal Dependencies'.
    """

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    pos: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]
    labels: tuple[str, ...]
    scheme: Scheme = "spacy"

    def __len__(self) -> int:
        return len(self.words)

    def children(self) -> list[list[int]]:
        """Return the dependants of each word, left to right."""
        children: list[list[int]] = [[] for _ in self.words]
        for index, head in enumerate(self.heads):
            if head != ROOT:
                children[head].append(index)
        return children


def read_conllu(
    lines: Iterable[str], source: str = "CoNLL-U", first_line: int = 1
) -> Iterator[DependencyTree | CcgcompError]:
    """Yield each basic tree of a CoNLL-U file or, for a bad one, an error that names its line.

    Multiword tokens and empty nodes are passed over, and missing lemmas are worked out.
    """
    rows: list[list[str]] = []
    start = first_line
    for number, line in enumerate(chain(lines, [""]), first_line):
        line = line.strip()
        if not line and rows:
            try:
                yield _tree_of(rows)
            except CcgcompError as error:
                yield CcgcompError(f"{source}:{start}: {error}")
            rows = []
        elif line and not line.startswith("#"):
            fields = line.split("\t") if "\t" in line else line.split()
            start = start if rows else number
            if not re.fullmatch(r"\d+[-.]\d+", fields[0]):
                rows.append([field.strip() for field in fields[:8]])


def _lemma(word: str, given: str, pos: str, tag: str) -> str:
    """Return the lemma that the file gives, or else work one out by the part of speech."""
    if given not in ("_", ""):
        return given
    part = _INFLECTED.fullmatch(pos.upper()) or _INFLECTED.fullmatch(tag.upper())
    return lemma_of(word.lower(), str(part and part.lastgroup))


def _tree_of(rows: list[list[str]]) -> DependencyTree:
    if (columns := min(map(len, rows))) < 8:
        raise CcgcompError(f"a line of this sentence has {columns} columns, and CoNLL-U has 10")
    if not all(row[1] for row in rows):
        raise CcgcompError("a word of this sentence is empty")
    for row in rows:
        check_word(row[1])
        check_word(row[2])
    ids, words, lemmas, pos, tags, _, heads, labels = zip(*rows, strict=True)
    numbers = {str(number): number - 1 for number in range(len(rows) + 1)}
    if list(ids) != list(numbers)[1:]:
        raise CcgcompError("the words of this sentence are not numbered 1, 2, 3 ...")
    if not numbers.keys() >= set(heads):
        raise CcgcompError("a head in this sentence is not one of its words, nor 0")
    tree = DependencyTree(
        words,
        tuple(map(_lemma, words, lemmas, pos, tags)),
        tuple(name.upper() for name in pos),
        tags,
        tuple(numbers[head] for head in heads),
        tuple(label.lower() for label in labels),
        "ud",
    )
    children = tree.children()
    reached = [index for index, head in enumerate(tree.heads) if head == ROOT]
    for index in reached:
        reached += children[index]
    if len(reached) != len(tree):
        raise CcgcompError("the heads of this sentence form a circle")
    return tree
