"""Splitting the text of a table into rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ccgcomp.corpus.sheets.headings import is_known_heading

SEPARATORS = "\t;,|"

# CSV doubles a quote within a text, R puts a backslash before it, and TSV leaves it alone.
_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})
# Markdown's fence around a table and its rule under a header, and the line that Excel reads.
_MARKUP = re.compile(r"```\w*|sep=.?|(?::?-{3,}:?)++")

RecordTest = Callable[[list[str]], bool]
"""Says whether a row's cells are data, and not a title or a header."""


class Row(NamedTuple):
    line: int
    cells: list[str]


def split_rows(
    text: str, separator: str, is_record: RecordTest, *, trusts_quotes: bool = False
) -> list[Row]:
    """Split the text into rows, by the first way of quoting under which its quotes pair up."""
    for rows in _readings(text, separator):
        spanned = (cell.split("\n") for _, cells in rows for cell in cells if "\n" in cell)
        swallowed = (line.split(separator) for lines in spanned for line in lines)
        if not trusts_quotes and any(map(is_record, swallowed)):
            continue  # two stray quotes, with whole rows between them
        return [_trimmed(row) for row in rows if not _is_comment(row.cells, is_record)]
    return []


def single_cells(text: str) -> list[Row]:
    """Return the rows of a file that has one column, in which a comma need not be quoted."""
    lines = text.split("\n")
    separator = next((each for each in SEPARATORS if each in lines[0][:1] + lines[0][-1:]), ",")
    rows = ((n, list(filter(None, cells))) for n, cells in next(_readings(text, separator), []))
    return [Row(n, [lines[n - 1].strip()] if cells[1:] else cells) for n, cells in rows]


def _readings(text: str, separator: str) -> Iterator[list[Row]]:
    """Yield the rows that hold anything, under each way of quoting that the text fits."""
    for quoting in _QUOTINGS:
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, **quoting
        )
        try:
            rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        yield [row for row in rows if any(row.cells) and not _MARKUP.fullmatch("".join(row.cells))]


def _trimmed(row: Row) -> Row:
    while not row.cells[-1]:
        row.cells.pop()
    return row


def _is_comment(cells: list[str], is_record: RecordTest) -> bool:
    if not cells[0].startswith("#"):
        return False
    is_hashtag = cells[0][1:2].isalnum() and len(cells) > 1
    return not (is_hashtag or is_record(cells) or sum(map(is_known_heading, cells)) > 1)
