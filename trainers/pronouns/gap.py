"""GAP (Webster, Recasens, Axelrod and Baldridge 2018): a pronoun and two names in each passage."""

import csv
from pathlib import Path
from typing import NamedTuple

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import read_text


class Name(NamedTuple):
    """A name in a passage, which the pronoun may stand for."""

    span: range
    """The offsets of the name's characters."""
    is_antecedent: bool


class Passage(NamedTuple):
    """A text with a pronoun, and the two names that it may stand for."""

    text: str
    pronoun: int
    """The offset of the pronoun's first character."""
    names: tuple[Name, ...]


def read_gap(path: Path) -> list[Passage]:
    """Read a published file of GAP."""

    def name(row: dict[str, str], column: str) -> Name:
        start = int(row[f"{column}-offset"])
        return Name(
            range(start, start + len(row[column])), row[f"{column}-coref"].upper() == "TRUE"
        )

    if not path.is_file():
        raise CcgcompError(f"{path}: no such file")
    rows = csv.DictReader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    try:
        return [
            Passage(row["Text"], int(row["Pronoun-offset"]), (name(row, "A"), name(row, "B")))
            for row in rows
        ]
    except (AttributeError, KeyError, TypeError, ValueError):
        raise CcgcompError(f"{path}:{rows.line_num}: this is not a row of GAP") from None
