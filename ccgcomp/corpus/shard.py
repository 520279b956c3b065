"""Many dependency trees as a few arrays, in memory and on disk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ccgcomp.corpus.archive import read_archive, write_archive
from ccgcomp.parsers.dependency import ROOT, DependencyTree, Scheme

COLUMNS = ("words", "lemmas", "pos", "tags", "labels")

Ids = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """A string for each token, as the distinct strings and an index into them."""

    strings: list[str]
    ids: Ids

    @classmethod
    def of(cls, values: Iterable[str]) -> Self:
        index: dict[str, int] = {}
        ids = np.fromiter((index.setdefault(value, len(index)) for value in values), np.int32)
        return cls(list(index), ids)

    def among(self, *strings: str) -> Mask:
        """Return a mask of the tokens whose value is among `strings`."""
        return np.array([string in strings for string in self.strings], bool)[self.ids]

    def numbered(self, number: Callable[[str], int]) -> Ids:
        """Number each token's value, and append -1, so that a missing token (-1) stays -1."""
        numbers = np.fromiter(map(number, self.strings), np.int32, len(self.strings))
        return np.append(numbers[self.ids], np.int32(-1))

    def tolist(self) -> list[str]:
        return [self.strings[i] for i in self.ids.tolist()]


@dataclass(frozen=True)
class Shard:
    """Sentences end to end. Sentence i is tokens `bounds[i]:bounds[i + 1]`.

    Heads index the whole shard, and a root is its own head, so `heads[heads]` is always safe.
    """

    words: Column
    lemmas: Column
    pos: Column
    tags: Column
    labels: Column
    heads: Ids
    bounds: Ids
    scheme: Scheme
    is_partial: bool = False
    """Whether the trees have only the arcs that the named categories need."""

    def __len__(self) -> int:
        return len(self.heads)

    @classmethod
    def of(cls, trees: Sequence[DependencyTree], *, is_partial: bool = False) -> Self:
        columns = {
            name: Column.of(chain.from_iterable(getattr(tree, name) for tree in trees))
            for name in COLUMNS
        }
        bounds = np.cumsum([0, *map(len, trees)], dtype=np.int32)
        local = np.fromiter(chain.from_iterable(tree.heads for tree in trees), np.int32)
        starts = np.repeat(bounds[:-1], np.diff(bounds))
        heads = np.where(local == ROOT, np.arange(len(local), dtype=np.int32), local + starts)
        scheme = trees[0].scheme if trees else "spacy"
        return cls(**columns, heads=heads, bounds=bounds, scheme=scheme, is_partial=is_partial)

    def sentences(self) -> NDArray[np.intp]:
        """Return the number of each token's sentence."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def trees(self) -> Iterator[DependencyTree]:
        columns = {name: getattr(self, name).tolist() for name in COLUMNS}
        starts = self.bounds[self.sentences()]
        heads = np.where(self.heads == np.arange(len(self)), ROOT, self.heads - starts).tolist()
        for start, end in pairwise(self.bounds.tolist()):
            fields = {name: tuple(values[start:end]) for name, values in columns.items()}
            yield DependencyTree(**fields, heads=tuple(heads[start:end]), scheme=self.scheme)

    def save(self, path: Path) -> None:
        header = {name: getattr(self, name).strings for name in COLUMNS}
        arrays = {name: getattr(self, name).ids for name in COLUMNS}
        # Distances and lengths are small numbers, so they compress where positions would not.
        arrays["distances"] = self.heads - np.arange(len(self), dtype=np.int32)
        arrays["lengths"] = np.diff(self.bounds)
        write_archive(path, {**header, "scheme": self.scheme, "partial": self.is_partial}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = read_archive(path)
        distances = arrays["distances"]
        return cls(
            **{name: Column(header[name], arrays[name].astype(np.int32)) for name in COLUMNS},
            heads=np.arange(len(distances), dtype=np.int32) + distances.astype(np.int32),
            bounds=np.concatenate([[0], np.cumsum(arrays["lengths"])]).astype(np.int32),
            scheme=header["scheme"],
            is_partial=header.get("partial", False),
        )
