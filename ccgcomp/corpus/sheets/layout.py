"""The layout of a CSV or TSV file: its separator, its header and its rows."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ccgcomp.corpus.sheets.headings import is_known_heading, words_of
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.support.text_files import read_text

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000

_SEPARATORS = "\t;,|"
# CSV doubles a quote within a text, R puts a backslash before it, and TSV leaves it alone.
_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})

RecordTest = Callable[[list[str]], bool]
"""Says whether a row's cells are data, and not a title or a header."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """A table. Every row has a cell for each heading, and with no header the headings are empty."""

    path: Path
    separator: str
    headings: list[str]
    rows: list[Row]

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def name(self, index: int) -> str:
        """Return a column's heading or, if it has none, its number from 1."""
        return self.headings[index] or str(index + 1)

    def index(self, name: str) -> int:
        """Return the index of the column that a user names by heading, or by number from 1."""
        matches = [i for i, text in enumerate(self.headings) if text.lower() == name.lower()]
        if name and len(matches) == 1:
            return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.headings):
            return int(name) - 1
        if name and matches:
            raise CcgcompError(f"{self.path}: several columns are headed {name!r}: give a number")
        names = [self.name(index) for index in range(len(self.headings))]
        hint = suggestion(name, names) or f": it has {', '.join(names)}"
        raise CcgcompError(f"{self.path} has no column {name!r}{hint}")


def has_texts_and_number(cells: list[str]) -> bool:
    """Say whether a row could be a rated pair."""
    return sum(map(bool, cells)) >= 3 and any(map(is_number, cells))


def read_sheet(
    path: Path,
    names: Sequence[str] = (),
    is_record: RecordTest = has_texts_and_number,
    record: str = "two texts and a number",
    *,
    is_heading: Callable[[str], bool] = is_known_heading,
    is_ragged: bool = False,
    has_paragraphs: bool = False,
) -> Sheet:
    """Read a table. `names` are columns that the user named, which help to tell its header.

    `is_record` tells rows of data from titles, and `record` describes such a row in an error.
    A ragged table's rows may have any number of cells. With `has_paragraphs`, a quoted cell of a
    CSV file is one text even if some of its lines look like rows.
    """
    text = read_text(path, MAX_FILE_BYTES)
    tries = (
        (each, _rows(text, each, is_record, trusts_quotes=has_paragraphs and each != "\t"))
        for each in _SEPARATORS
    )
    fit = _count if is_ragged else _fit
    separator, rows = max(tries, key=lambda pair: fit(pair[1], is_record))
    is_guess = not _fit(rows, is_record)
    if is_guess or re.match(r'"[^"\n]*" "', text):  # as R's write.table starts
        separator, rows = " ", _rows(text, " ", is_record)
    no_records = f"{path}: no row has {record}, parted by , ; | or tabs"
    if not _fit(rows, is_record):
        raise CcgcompError(no_records)
    header, rows = _split_header(path, rows, names, is_record, is_heading)
    widths = Counter(len(cells) for _, cells in rows if is_record(cells))
    if not widths:
        raise CcgcompError(f"{path} has no row of data below its header")
    width = max(widths) if is_ragged else widths.most_common(1)[0][0]
    if header and width == len(header) + 1 and all(cells[0].isdecimal() for _, cells in rows):
        header = ["", *header]  # R gives its row numbers no heading
    headings = header or [""] * width
    for line, cells in rows:
        if len(cells) > len(headings):
            if is_guess and any(each in text for each in _SEPARATORS):
                raise CcgcompError(no_records)  # spaces were the wrong guess
            raise CcgcompError(
                f"{path}:{line}: {len(cells)} columns, not {len(headings)}:"
                " quote any text that holds the separator"
            )
        cells += [""] * (len(headings) - len(cells))
    return Sheet(path, separator, headings, rows)


def _rows(
    text: str, separator: str, is_record: RecordTest, *, trusts_quotes: bool = False
) -> list[Row]:
    """Split the text into rows, by the first way of quoting under which its quotes pair up."""
    for quoting in _QUOTINGS:
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, **quoting
        )
        try:
            rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        spanned = (cell.split("\n") for _, cells in rows for cell in cells if "\n" in cell)
        swallowed = (line.split(separator) for lines in spanned for line in lines)
        if not trusts_quotes and any(map(is_record, swallowed)):
            continue  # two stray quotes, with whole rows between them
        for _, cells in rows:
            while cells and not cells[-1]:
                cells.pop()
        return [row for row in rows if row.cells and not _is_comment(row.cells, is_record)]
    return []


def _is_comment(cells: list[str], is_record: RecordTest) -> bool:
    if len(cells) == 1 and re.fullmatch(r"```\w*", cells[0]):  # as Markdown puts around a table
        return True
    is_header = sum(map(is_known_heading, cells)) > 1
    return cells[0].startswith("#") and not (is_record(cells) or is_header)


def _fit(rows: list[Row], is_record: RecordTest) -> int:
    """Count the records that have the commonest number of columns."""
    return max(Counter(len(cells) for _, cells in rows if is_record(cells)).values(), default=0)


def _count(rows: list[Row], is_record: RecordTest) -> int:
    return sum(is_record(cells) for _, cells in rows)


def _split_header(
    path: Path,
    rows: list[Row],
    names: Sequence[str],
    is_record: RecordTest,
    is_heading: Callable[[str], bool],
) -> tuple[list[str], list[Row]]:
    """Return the header, which is empty if there is none, and the rows of data."""
    wanted = {words_of(name) or name for name in names if not name.isdecimal()}
    start = next(index for index, row in enumerate(rows) if is_record(row.cells))
    # A header has a word in every column, where a title or an unrated row has fewer.
    filled = [sum(not is_blank(cell) for cell in row.cells) for row in rows[: start + 1]]
    full = [index for index in range(start) if filled[index] >= min(3, filled[start])]

    def evidence(index: int) -> int:
        cells = list(filter(None, rows[index].cells))
        if cells[2:] and cells == list(map(str, range(len(cells)))):
            return len(cells)  # pandas numbers the columns that have no names
        if wanted and wanted <= {words_of(cell) or cell for cell in cells}:
            return len(cells) + len(wanted)
        count = sum(map(is_heading, cells))
        is_whole = count == len(cells) and (index == start or count > 1)
        return count if is_whole or index in full else 0

    position = max(range(start + 1), key=evidence)
    if not evidence(position):
        if not full:
            return [], [rows[i] for i in range(start) if filled[i] > 1] + rows[start:]
        position = full[-1]
        log.warning("%s:%d has no score, and is taken for the header", path, rows[position].line)
    header = rows[position].cells
    return header, [row for row in rows[position + 1 :] if row.cells != header]
