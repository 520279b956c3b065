"""Counts: how often each word of a category has each tuple of arguments."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ccgcomp.corpus.archive import DamagedArchiveError, read_archive, write_archive
from ccgcomp.corpus.frames import frames, roles
from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.english.lemmas import normalised
from ccgcomp.support.resources import shipped
from ccgcomp.syntax.category import Category, parse_category


def shipped_counts() -> Path:
    return shipped("lexicon") / "verb-counts.npz"


@dataclass(frozen=True)
class Counts:
    """The frames of one category in a corpus, and how often each occurs."""

    category: Category
    lemmas: list[str]
    rows: Ids
    """Distinct frames in order, as indices into `lemmas`, with -1 for a missing argument."""
    counts: NDArray[np.int64]
    words: int
    """The size of the corpus, in tokens."""

    @classmethod
    def of(cls, shards: Iterable[Path], category: Category) -> Self:
        """Count a category's frames in some shard files."""
        index: dict[str, int] = {}
        parts = [tally(np.zeros((0, 1 + len(roles(category))), np.int32))]
        words = 0
        for shard in map(Shard.load, shards):
            words += len(shard)
            tokens = frames(shard, category)
            numbers = shard.lemmas.numbered(lambda s: index.setdefault(normalised(s), len(index)))
            parts.append(tally(numbers[tokens]))
            if sum(len(rows) for rows, _ in parts[1:]) > len(parts[0][0]):  # so the cost is n log n
                parts = [_merged(parts)]
        return cls(category, list(index), *_merged(parts), words)._by_frequency()

    def within(self, known: Container[str]) -> Self:
        """Return the counts of the complete frames whose lemmas are all in `known`."""
        is_known = np.array([*(lemma in known for lemma in self.lemmas), False])
        kept = is_known[self.rows].all(1)
        return type(self)(
            self.category, self.lemmas, self.rows[kept], self.counts[kept], self.words
        )._by_frequency()

    def _by_frequency(self) -> Self:
        """Renumber the lemmas, the most frequent first, which makes the file small."""
        weights = np.repeat(self.counts, self.rows.shape[1])
        totals = np.bincount(self.rows.ravel() + 1, weights, len(self.lemmas) + 1)[1:]
        order = sorted(np.flatnonzero(totals).tolist(), key=lambda i: (-totals[i], self.lemmas[i]))
        numbers = np.full(len(self.lemmas) + 1, -1, np.int32)
        numbers[order] = np.arange(len(order))
        lemmas = [self.lemmas[i] for i in order]
        return type(self)(
            self.category, lemmas, *tally(numbers[self.rows], self.counts), self.words
        )

    def save(self, path: Path) -> None:
        header = {"category": str(self.category), "lemmas": self.lemmas, "words": self.words}
        arrays = {f"column{i}": column + 1 for i, column in enumerate(self.rows.T)}
        write_archive(path, header, {**arrays, "counts": self.counts})

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = read_archive(path)
        try:
            category = parse_category(header["category"])
            columns = [arrays[f"column{i}"] for i in range(1 + len(roles(category)))]
            rows = np.stack(columns, 1).astype(np.int32) - 1
            return cls(
                category, header["lemmas"], rows, arrays["counts"].astype(np.int64), header["words"]
            )
        except (KeyError, TypeError, ValueError):
            raise DamagedArchiveError(
                f"{path} is not a table of counts from ccgcomp extract"
            ) from None


def tally(rows: Ids, counts: NDArray[Any] | None = None) -> tuple[Ids, NDArray[np.int64]]:
    """Return the distinct rows in order, and the sum of each row's counts."""
    order = np.lexsort(rows.T[::-1])
    rows = rows[order]
    weights = np.ones(len(rows), np.int64) if counts is None else counts[order]
    starts = np.flatnonzero(np.diff(rows, axis=0, prepend=-2).any(1))
    return rows[starts], np.add.reduceat(weights, starts) if len(rows) else weights


def _merged(parts: list[tuple[Ids, NDArray[np.int64]]]) -> tuple[Ids, NDArray[np.int64]]:
    rows, counts = zip(*parts, strict=True)
    return tally(np.concatenate(rows), np.concatenate(counts))
