"""GAP (Webster, Recasens, Axelrod and Baldridge 2018): a pronoun and two names in each passage."""

import csv
from pathlib import Path
from typing import NamedTuple

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import read_text


class Name(NamedTuple):
    span: range
    """Its characters."""
    is_antecedent: bool


class Passage(NamedTuple):
    text: str
    pronoun: int
    """The offset of its first character."""
    names: tuple[Name, ...]


def read_gap(path: Path) -> list[Passage]:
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
