"""What nouns and names stand for: a person, a thing or a group. The `pronouns` recipe finds out."""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ccgcomp.support.resources import shipped

KINDS_FILE = "nouns.tsv.gz"


class Kind(NamedTuple):
    """What a noun stands for. Each field is a probability."""

    person: float
    female: float
    """If it is a person."""
    thing: float
    """That it is something which a text goes on to call "it", as a date seldom is."""
    collective: float
    """That it is called "they" though it is singular."""


Kinds = Mapping[str, Kind]
"""The kinds of common nouns, in lower case, and of the capitalised words of names."""


class _SavedKinds(Mapping[str, Kind]):
    """The rows of a file, each converted when it is asked for, as a text needs few of them."""

    def __init__(self, rows: dict[str, str]) -> None:
        self._rows = rows

    def __getitem__(self, word: str) -> Kind:
        return Kind(*[int(cell) / 100 for cell in self._rows[word].split("\t")])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def read_kinds(path: Path) -> Kinds:
    """Read the kinds that `write_kinds` wrote."""
    _, *lines = gzip.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")
    return _SavedKinds(dict(line.split("\t", 1) for line in lines))


def write_kinds(kinds: Kinds, path: Path) -> None:
    """Write a row of percentages for each word."""
    rows: list[tuple[str, ...]] = [("word", *Kind._fields)]
    for word, kind in sorted(kinds.items()):
        rows.append((word, *[str(round(100 * share)) for share in kind]))
    text = "".join("\t".join(row) + "\n" for row in rows)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


@cache
def shipped_kinds() -> Kinds:
    return read_kinds(shipped("lexicon") / "pronouns" / KINDS_FILE)
