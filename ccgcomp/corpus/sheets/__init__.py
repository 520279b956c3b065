r"""Users' tables of texts, scores and labels, as people, spreadsheets and programs save them.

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
from ccgcomp.errors import CcgcompError
from ccgcomp.support.table_files import PUNCTUATION, Grid, Row, read_grid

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
    grid = read_grid(path, separator)
    if not (rows := [row for row in grid.rows if any(row.cells)]):
        raise CcgcompError(f"{path} is empty")
    width, wanted = _usual_width(rows), {words_of(name) for name in names if not name.isdecimal()}
    position = 0 if grid.is_json else _evident_header(rows, wanted, 2)
    if position is None and _is_one_column(rows, grid, may_be_prose=not record):
        # A comma in its texts need not be quoted.
        whole = ([grid.lines[r.line - 1].strip()] if r.filled[1:] else r.filled for r in rows)
        rows = [Row(row.line, cells) for row, cells in zip(rows, whole, strict=True)]
        width, position = 1, _evident_header(rows, wanted, 1)
    if record and width == 1 and rows[position or 0].width == 1:
        advice = ": part columns by , ; | or tabs" if grid.separator else ""
        raise CcgcompError(f"{path} has only one column, so no row has {record}{advice}")
    header, data = _split_header(path, rows, position, width)
    width = max(row.width for row in data) if is_ragged else _usual_width(data)
    headings = header.cells[: header.width] or [""] * width
    if header.cells[header.width :] or not grid.separator:  # a spreadsheet's unnamed columns
        _warn_of_spills(path, [row for row in data if row.width > len(headings) >= width])
        headings += [""] * (max(row.width for row in data) - len(headings))
    elif width == header.width + 1 > 1 and all(cells[0].isdecimal() for _, cells in data):
        headings = ["", *headings]  # R gives its row numbers no heading
    for row in data:
        if any(row.cells[len(headings) :]):
            raise CcgcompError(
                f"{path}:{row.line}: {row.width} columns, not {len(headings)}:"
                f" quote any text that holds the separator, {grid.separator!r}"
            )
        row.cells[:] = (row.cells + [""] * len(headings))[: len(headings)]
    start = header.line or data[0].line * (data[0].line > rows[0].line)
    inner = (row for row in grid.rows if start < row.line < data[-1].line and not any(row.cells))
    gaps = [row.line for row in inner if len(row.cells) > 1 or len(headings) == 1]
    return Sheet(path, grid.separator, headings, data, gaps)


def _usual_width(rows: list[Row]) -> int:
    """Return the commonest width of the rows that have several cells."""
    widths = Counter(width for row in rows[:1000] if (width := row.width) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _warn_of_spills(path: Path, rows: list[Row]) -> None:
    if rows:
        message = "%s:%d spills into columns with no heading, so its text may be cut short%s"
        log.warning(
            message, path, rows[0].line, f", as may {len(rows) - 1:,} more" * bool(rows[1:])
        )


def _is_one_column(rows: list[Row], grid: Grid, may_be_prose: bool) -> bool:
    """Say whether a table has one column, so that any separators are its texts' punctuation."""
    sample = rows[:1000]
    if not grid.separator:
        return all(len(row.filled) == 1 for row in sample)
    if 2 * sum(row.width == 1 for row in sample) > len(sample):
        return True
    parted = [f"{grid.lines[row.line - 1]} " for row in sample if row.width > 1]
    tight = [line for line in parted if grid.separator in PUNCTUATION.sub("", line)]
    is_prose = 2 * len(tight) < len(parted)
    is_uneven = len({row.width for row in sample}) > 1
    has_heading = any(row.width == 1 and is_heading(row.cells[0]) for row in rows[:3])
    return is_prose and (has_heading or (may_be_prose and is_uneven))


def _evident_header(rows: list[Row], wanted: set[str], least: int) -> int | None:
    """Return the index of a row near the top that has only names, `least` of them known."""
    for index, row in enumerate(rows[:HEADER_LINES]):
        cells, below = row.filled, rows[index + 1 : index + HEADER_LINES]
        is_named = bool(wanted) and wanted <= set(map(words_of, cells)) and len(cells) >= least
        if is_named or (cells[2:] and cells == list(map(str, range(len(cells)))) and not index):
            return index  # pandas numbers the columns that have no names
        is_sentence = len(cells[-1]) > 4 and cells[-1].endswith((".", "!"))
        if is_sentence or any(is_number(c) or is_blank(c) or c.count(" ") > 3 for c in cells):
            continue
        is_title = below and below[0].line > row.line + 1 and all(map(is_heading, below[0].filled))
        # Alone, "Quick question" is likelier a text than a heading, but "Input text" is not.
        is_text = least == 1 and " " in cells[0] and "text" not in words_of(cells[0]).split()
        if is_title or is_text or sum(map(is_heading, cells)) < least:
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
) -> tuple[Row, list[Row]]:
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
            return Row(0, []), data
        position = rows.index(data[first])
        if width < 3 or not any(map(is_heading, data[first].cells)):
            log.warning("%s:%d is taken for the header", path, data[first].line)
    header = rows[position]
    if (rivals := _rows_as_full(rows, position)) and rivals[-1].line == header.line - 1:
        log.warning("%s:%d is above the header, and is left out", path, rivals[-1].line)
    below = [row for row in data if row.line > header.line]
    if not (below := [row for row in below if row.cells != header.cells or width == 1]):
        raise CcgcompError(f"{path} has no row of data below its header")
    return header, below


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
