"""The public data that `compare` is fitted to, each file with a quarter that is held out."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ccgcomp.corpus import paraphrases
from ccgcomp.evaluation.pairs import text_of
from ccgcomp.support.text_files import read_text
from ccgcomp_data.evaluations.published import READERS, read_paws

T = TypeVar("T")

_RARE = 60  # the most rows of PAWS that a word may be in, to show that they are of one family


class Rated(NamedTuple):
    first: str
    second: str
    rating: float
    """From 0 to 1."""


class Split(NamedTuple, Generic[T]):
    fitted: list[T]
    held_out: list[T]


def _split(rows: Sequence[T], groups: Iterable[int]) -> Split[T]:
    """Hold out every fourth group, given a number for the group of each row."""
    parts: Split[T] = Split([], [])
    for row, group in zip(rows, groups, strict=True):
        parts[group % 4 == 3].append(row)
    return parts


def split_paws(path: Path) -> Split[paraphrases.Edit]:
    """Split PAWS, keeping together the several rows that were made from one sentence."""
    return _split(*_families(path))


def split_for_calibration(path: Path) -> Split[paraphrases.Edit]:
    """Split again the part of PAWS that may be fitted."""
    rows, families = _families(path)
    kept = _split(list(zip(rows, families, strict=True)), families).fitted
    return _split([row for row, _ in kept], [family // 4 for _, family in kept])


@cache
def _families(path: Path) -> tuple[list[paraphrases.Edit], list[int]]:
    """Read PAWS, and number its rows so that those with many rare words in common agree."""
    rows = read_paws(path)
    bags = [set(f"{row.first} {row.second}".lower().split()) for row in rows]
    counts = Counter(word for bag in bags for word in bag)
    rare = {word: i for i, word in enumerate(word for word in counts if counts[word] <= _RARE)}
    cells = np.array(
        [(r, rare[word]) for r, bag in enumerate(bags) for word in bag if word in rare]
    )
    words = csr_array((np.ones(len(cells)), cells.T), (len(rows), len(rare)))
    words = words * np.maximum(words.sum(1), 1)[:, None] ** -0.5
    return rows, connected_components(words @ words.T > 0.45)[1].tolist()


def split_captions(path: Path) -> Split[paraphrases.Triple]:
    """Split a file of SugarCrepe++. A caption that is in several files is on one side in all."""
    rows = paraphrases.read_sugarcrepe(path)
    return _split(rows, [zlib.crc32(row.sentence.lower().encode()) for row in rows])


def split_ratings(path: Path) -> Split[Rated]:
    """Split a file of the STS benchmark."""
    rows = [Rated(text_of(a), text_of(b), score / 5) for a, b, score, _ in READERS["stsb"]([path])]
    return _split(rows, range(len(rows)))


def read_rows(path: Path) -> list[list[str]]:
    """Read a table of the sets for inference, which has a header, tabs and no quoting."""
    return [line.split("\t") for line in read_text(path).rstrip("\n").split("\n")[1:]]


def split_revisions(path: Path) -> Split[tuple[str, str]]:
    """Split the revisions. Those of one sentence mostly start alike, and so are on one side."""
    rows = [(first, second) for first, second in read_rows(path)]
    return _split(rows, [zlib.crc32(first[:20].encode()) for first, _ in rows])
