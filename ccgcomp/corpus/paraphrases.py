"""Files of texts that say the same, or nearly: PAWS, SugarCrepe++, triples and edits."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets import columns as choose
from ccgcomp.corpus.sheets.headings import is_known_heading, words_of
from ccgcomp.corpus.sheets.layout import Row, read_sheet
from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import read_text

TRIPLE_COLUMNS = "sentence", "paraphrase", "near_miss"
EDIT_COLUMNS = "first", "second", "expected"

_USAGE = "FIRST,SECOND"
_VERDICTS = {"same": True, "different": False}


class Triple(NamedTuple):
    """Two texts that say the same, and a third that looks like the first but does not."""

    sentence: str
    paraphrase: str
    near_miss: str


class Edit(NamedTuple):
    """Two texts, and whether they say the same."""

    first: str
    second: str
    is_same: bool
    kind: str = ""
    """The kind of their main difference, where the file gives one."""


def read_columns(path: Path, names: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """Read some headed columns of a table. A missing column of `optional` is read as empty.

    A heading is matched by its words, so the name `near_miss` finds `Near miss` and `nearMiss`.
    """
    sheet = read_sheet(
        path, names, lambda cells: sum(map(bool, cells)) >= len(names), "enough columns"
    )
    headings = [words_of(heading).replace(" ", "_") for heading in sheet.headings]
    indices = [replace(sheet, headings=headings).index(name) for name in names]
    rows = []
    for line, cells in sheet.rows:
        required = [cells[index] for index in indices]
        if not all(required):
            raise CcgcompError(f"{path}:{line}: the {names[required.index('')]} is missing")
        others = [cells[headings.index(name)] if name in headings else "" for name in optional]
        rows.append(Row(line, required + others))
    return rows


def read_pairs(path: Path, columns: Sequence[str] = ()) -> list[Row]:
    """Read two texts from each row of a table, from the columns that are named or evident."""
    if columns and len(columns) != 2:
        raise CcgcompError(f"--columns takes two names or numbers, as {_USAGE}")

    def is_record(cells: list[str]) -> bool:
        return sum(map(bool, cells)) >= 2 and sum(map(is_known_heading, cells)) < 2

    sheet = read_sheet(path, columns, is_record, "two texts")
    if sheet.separator == " ":
        raise CcgcompError(f"{path}: no row has two texts, parted by , ; | or tabs")
    indices = choose.named_columns(sheet, columns) or choose.exactly(
        2, choose.text_columns(sheet), sheet, "texts", _USAGE
    )
    return [Row(line, [cells[index] for index in indices]) for line, cells in sheet.rows]


def read_triples(path: Path) -> list[Triple]:
    """Read a table with the columns of `TRIPLE_COLUMNS`."""
    return [Triple(*cells) for _, cells in read_columns(path, TRIPLE_COLUMNS)]


def read_edits(path: Path) -> list[Edit]:
    """Read a table with the columns of `EDIT_COLUMNS`, and perhaps `kind`."""
    edits = []
    for line, (first, second, verdict, kind) in read_columns(path, EDIT_COLUMNS, ["kind"]):
        plain = unicodedata.normalize("NFKC", verdict).lower().rstrip(".")
        if plain not in _VERDICTS:
            raise CcgcompError(f"{path}:{line}: expected same or different, found {verdict!r}")
        edits.append(Edit(first, second, _VERDICTS[plain], kind.lower()))
    return edits


def read_paws(path: Path) -> list[Edit]:
    """Read a published file of PAWS, whose quotation marks are all part of its texts."""
    edits = []
    for number, line in enumerate(read_text(path).rstrip().split("\n")[1:], 2):
        match line.strip().split("\t"):
            case [_, first, second, "0" | "1" as label]:
                edits.append(Edit(first, second, label == "1"))
            case _:
                raise CcgcompError(f"{path}:{number}: not a row of PAWS")
    return edits


def read_sugarcrepe(path: Path) -> list[Triple]:
    """Read a published file of SugarCrepe++."""
    keys = "caption", "caption2", "negative_caption"
    try:
        return [Triple(*(row[key].strip() for key in keys)) for row in json.loads(read_text(path))]
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise CcgcompError(f"{path} is not a file of SugarCrepe++") from None
