"""Anchored Packed Trees: each lemma as weights on (dependency path, lemma) features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from ccgcomp.corpus import paths
from ccgcomp.corpus.archive import DamagedArchiveError, archive_bytes, read_archive
from ccgcomp.corpus.sparse import numbered_shards, summed
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.lexicon.manifest import APTS

MAX_LEMMAS = 2**31 // paths.PATHS

Merge = Literal["union", "intersection"]

_LEVELS = 1000  # in a file, for each unit of PPMI
_ROWS_AT_ONCE = 500


def path_counts(shards: Sequence[Path], lemmas: Sequence[str]) -> csr_array:
    """Count each lemma's (path, lemma) features in the shards, in a row for each lemma."""
    size = len(lemmas)
    if size > MAX_LEMMAS:
        raise LimitError(f"an APT space may have at most {MAX_LEMMAS:,} lemmas")
    entries = (paths.path_entries(*pair, size) for pair in numbered_shards(shards, lemmas))
    return summed(entries, (size, paths.PATHS * size))


def ppmi(counts: csr_array, shift: float = 1.0, min_count: float = 1) -> csr_array:
    """Weigh counts, within each path, by max(0, log(P(w, c) / (P(w) P(c))) - log(shift)).

    A feature counted less than `min_count` times gets no weight, but is in the totals.
    """
    size = counts.shape[0]
    of_feature = np.asarray(counts.sum(0), np.float64)
    of_path = of_feature.reshape(paths.PATHS, size).sum(1)
    weights = np.zeros(counts.nnz, np.float32)
    for start in range(0, size, _ROWS_AT_ONCE):
        bounds = counts.indptr[start : start + _ROWS_AT_ONCE + 1]
        span = slice(bounds[0], bounds[-1])
        seen, columns = counts.data[span], counts.indices[span]
        path = columns // size
        focal = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)) * paths.PATHS + path
        expected = np.bincount(focal, seen)[focal] * of_feature[columns] / of_path[path]
        weights[span] = np.maximum(np.log(seen / expected / shift), 0) * (seen >= min_count)
    matrix = csr_array((weights, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    matrix.eliminate_zeros()
    return matrix


@dataclass(frozen=True, eq=False)
class Apts:
    """An APT space: a sparse row of feature weights for each lemma."""

    lemmas: list[str]
    weights: csr_array

    @cached_property
    def index(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.lemmas)}

    def vector(self, lemma: str, path: int = 0) -> csr_array:
        """Return a lemma's APT, anchored where a path leads: `_amod` gives an adjective's noun.

        That prepends the path's inverse to every feature's. An unknown lemma has no features.
        """
        size, shape = len(self.lemmas), (1, self.weights.shape[1])
        if lemma not in self.index:
            return csr_array(shape, dtype=np.float32)
        row = self.weights[[self.index[lemma]]]
        moved, contexts, weights = *np.divmod(row.indices, size), row.data
        for step in paths.steps(path):
            moved = paths.prepended(paths.inverse(step), moved)
            kept = moved != paths.NO_PATH
            moved, contexts, weights = moved[kept], contexts[kept], weights[kept]
        return coo_array((weights, (np.zeros_like(moved), moved * size + contexts)), shape).tocsr()

    def compose(self, head: str, dependant: str, path: int, merge: Merge = "union") -> csr_array:
        """Merge a head's APT with its dependant's, offset along a path; path 0 is no offset."""
        one, other = self.vector(head), self.vector(dependant, path)
        return one + other if merge == "union" else one.minimum(other)

    def cosines(self, vector: csr_array) -> np.ndarray:
        """Return the cosine of an APT with every lemma's APT."""
        products = self.weights @ vector.toarray()[0]
        return np.asarray(products / np.maximum(self._lengths * np.linalg.norm(vector.data), 1e-12))

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.asarray(self.weights.power(2).sum(1)))

    def to_bytes(self) -> bytes:
        """Return the content of a lexicon's APT file."""
        matrix = self.weights
        arrays = {"columns": matrix.indices, "bounds": matrix.indptr}
        arrays["weights"] = np.rint(matrix.data * _LEVELS).astype(np.int32)
        return archive_bytes({"lemmas": self.lemmas}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / APTS).is_file():
            raise CcgcompError(
                f"{folder} has no APT space: `ccgcomp train-lexicon --method code` makes one"
            )
        header, arrays = read_archive(folder / APTS)
        try:
            size, weights = len(header["lemmas"]), arrays["weights"].astype(np.float32) / _LEVELS
            parts = weights, arrays["columns"].astype(np.int32), arrays["bounds"].astype(np.int64)
            matrix = csr_array(parts, (size, paths.PATHS * size))
            matrix.check_format()
        except (KeyError, ValueError):
            raise DamagedArchiveError(f"{folder / APTS} is not an APT space") from None
        return cls(header["lemmas"], matrix)


def offset_table(path: int) -> str:
    """Name the table of a path's CoDE offsets: as_amod for `_amod`, with_dobj for `dobj`.

    Paths of two steps share one table, keyed as in `write^dobj.amod`.
    """
    name = paths.path_name(path)
    return "paths" if "." in name else f"as{name}" if name.startswith("_") else f"with_{name}"
