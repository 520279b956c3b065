"""What nouns and names stand for: a person, a thing or a group. The `pronouns` recipe finds out."""

import csv
import gzip
from collections.abc import Mapping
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


def read_kinds(path: Path) -> Kinds:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return {word: Kind(*[int(cell) / 100 for cell in cells]) for word, *cells in rows}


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
