r"""Users' tables of texts, scores and labels, as people, spreadsheets and R save them.

`read_sheet` takes a file and gives a `Sheet`: its headings and its rows, without any title.

>>> path = getfixture("tmp_path") / "ratings.csv"
>>> _ = path.write_text("My ratings\nScore;Word 1;Word 2\n7,5;dog;cat\n")
>>> sheet = read_sheet(path)
>>> sheet.rows, sheet.texts(), sheet.scores()
([Row(line=3, cells=['7,5', 'dog', 'cat'])], [1, 2], [0])
"""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ccgcomp.corpus.sheets.columns import Sheet, are_numbers, repeats
from ccgcomp.corpus.sheets.headings import is_heading, words_of
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.corpus.sheets.rows import Row, read_table_text, separator_of, split_rows, usual_width
from ccgcomp.errors import CcgcompError

log = logging.getLogger(__name__)

HEADER_LINES = 10
"""The number of rows, from the top, among which a header is sought."""


def read_sheet(
    path: Path,
    names: Sequence[str] = (),
    record: str | None = None,
    *,
    is_ragged: bool = False,
    separator: str = ",",
) -> Sheet:
    """Read a table. `names` are columns that the user named, which help to tell its header.

    `record` describes a row in an error, as "two texts" does; if it is None, one column is enough.
    A ragged table's rows may have any number of cells. `separator` parts numbers from words in a
    file that shows no other.
    """
    text = read_table_text(path)
    separator = separator_of(text, separator)
    if not (rows := split_rows(text, separator)):
        raise CcgcompError(f"{path} is empty")
    width, wanted = usual_width(rows), {words_of(name) for name in names if not name.isdecimal()}
    position = _evident_header(rows, wanted, 2)
    if position is None and _is_one_column(rows, separator):
        if record:
            advice = "part columns by , ; | or tabs"
            raise CcgcompError(f"{path} has only one column, so no row has {record}: {advice}")
        lines = text.split("\n")  # a comma in its texts need not be quoted
        whole = ([lines[r.line - 1].strip()] if r.filled[1:] else r.filled for r in rows)
        rows = [Row(row.line, cells) for row, cells in zip(rows, whole, strict=True)]
        width, position = 1, _evident_header(rows, wanted, 1)
    header, rows = _split_header(path, rows, position, width)
    width = max(row.width for row in rows) if is_ragged else usual_width(rows)
    if header and width == len(header) + 1 and all(cells[0].isdecimal() for _, cells in rows):
        header = ["", *header]  # R gives its row numbers no heading
    headings = header or [""] * width
    for row in rows:
        if any(row.cells[len(headings) :]):
            raise CcgcompError(
                f"{path}:{row.line}: {row.width} columns, not {len(headings)}:"
                f" quote any text that holds the separator, {separator!r}"
            )
        row.cells[:] = (row.cells + [""] * len(headings))[: len(headings)]
    return Sheet(path, separator, headings, rows)


def _is_one_column(rows: list[Row], separator: str) -> bool:
    """Say whether a table's separators are only the punctuation of some of its texts."""
    widths = [row.width for row in rows[:1000]]
    has_one_heading = widths[0] == 1 and is_heading(rows[0].cells[0]) and separator == ","
    return 2 * widths.count(1) > len(widths) or (has_one_heading and len(set(widths[1:])) > 1)


def _evident_header(rows: list[Row], wanted: set[str], least: int) -> int | None:
    """Return the index of a row near the top that has only names, `least` of them known."""
    for index, row in enumerate(rows[:HEADER_LINES]):
        cells, below = row.filled, rows[index + 1 : index + HEADER_LINES]
        is_named = bool(wanted) and wanted <= set(map(words_of, cells)) and len(cells) >= least
        if is_named or (cells[2:] and cells == list(map(str, range(len(cells)))) and not index):
            return index  # pandas numbers the columns that have no names
        if any(is_number(cell) or is_blank(cell) or cell.count(" ") > 3 for cell in cells):
            continue
        is_title = below and below[0].line > row.line + 1 and all(map(is_heading, below[0].filled))
        if is_title or sum(map(is_heading, cells)) < least:
            continue
        # In a list of words, "left" and "right" are data. Above phrases they are headings.
        has_phrases = below and all(" " in "".join(each.cells) for each in below)
        rivals = _rows_as_full(rows, index)
        if not rivals or (has_phrases and (len(rivals) == 1 or rivals[-1].line < row.line - 1)):
            return index
    return None


def _rows_as_full(rows: list[Row], index: int) -> list[Row]:
    """Return the rows above a header that could be data, as they fill as many cells as it does."""
    above = (row for row in rows[:index] if not row.cells[0].startswith("#"))
    return [row for row in above if len(row.filled) >= len(rows[index].filled)]


def _split_header(
    path: Path, rows: list[Row], position: int | None, width: int
) -> tuple[list[str], list[Row]]:
    """Return the header, if it is at a known position or can be guessed, and the rows of data."""
    data = [row for row in rows if not (row.cells[0].startswith("# ") and row.width < width)]
    if position is None:
        first = next(index for index, row in enumerate(data) if row.width >= width)
        if not _differs_from_data(data[first].cells, data[first + 1 :]):
            # With no header, a title is a lone cell, and not a row that lacks its other text.
            while len(data[0].filled) == 1 < width and (width > 2 or len(data[0].cells) == 1):
                log.warning("%s:%d is taken for a title", path, data.pop(0).line)
                if not data:
                    raise CcgcompError(f"{path} has no row of data")
            return [], data
        position = rows.index(data[first])
        if width < 3 or not any(map(is_heading, data[first].cells)):
            log.warning("%s:%d is taken for the header", path, data[first].line)
    header = rows[position]
    if (rivals := _rows_as_full(rows, position)) and rivals[-1].line == header.line - 1:
        log.warning("%s:%d is above the header, and is left out", path, rivals[-1].line)
    if not (below := [row for row in data if row.line > header.line and row.cells != header.cells]):
        raise CcgcompError(f"{path} has no row of data below its header")
    return header.cells[: header.width], below


def _differs_from_data(first: list[str], rest: list[Row]) -> bool:
    """Say whether a first row is words above numbers, or short names above phrases or labels."""
    if any(is_number(name) or (name and is_blank(name)) for name in first):
        return False
    cells = [row.cells + [""] * len(first) for row in rest[:1000]]
    columns = [(name, [row[index] for row in cells]) for index, name in enumerate(first)]
    if first[2:] and any(name and are_numbers(own) for name, own in columns):
        return True
    if any(name.count(" ") > 1 for name in first) or len(rest) < 2:
        return False
    are_names = all(name.isidentifier() and name not in own for name, own in columns if any(own))
    has_phrases = any(any(own) and all(" " in c for c in own if c) for _, own in columns)
    has_values = any(name not in own and _are_values(own) for name, own in columns)
    return (are_names and has_phrases) or has_values


def _are_values(column: list[str]) -> bool:
    has_labels = repeats(column) and min(Counter(column).values()) > 1
    return has_labels or all(map(is_number, column))
