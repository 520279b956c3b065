"""The layout of a CSV or TSV file: its separator, its header and its rows."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgcomp.corpus.sheets.headings import is_known_heading, words_of
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.corpus.sheets.rows import SEPARATORS, RecordTest, Row, single_cells, split_rows
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.support.text_files import format_suffix, read_text

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
HEADER_LINES = 10
"""The number of rows, from the top, among which a header is sought."""

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers", ".parquet")
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*"\s*:')

HeadingTest = Callable[[str], bool]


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
    is_heading: HeadingTest = is_known_heading,
    is_ragged: bool = False,
    is_prose: bool = False,
) -> Sheet:
    """Read a table. `names` are columns that the user named, which help to tell its header.

    `is_record` tells rows of data from titles, and `record` describes such a row in an error.
    A ragged table's rows may have any number of cells. A table of prose may have one column, which
    spaces do not part, and a quoted cell is one text even if some of its lines look like rows.
    """
    text = read_table_text(path)

    def merit(rows: list[Row]) -> tuple[bool, int]:
        fit = sum(is_record(cells) for _, cells in rows) if is_ragged else _fit(rows, is_record)
        return _evident_header(rows, is_heading) is not None, fit

    tries = (
        (each, split_rows(text, each, is_record, trusts_quotes=is_prose and each != "\t"))
        for each in SEPARATORS
    )
    separator, rows = max(tries, key=lambda pair: merit(pair[1]))
    if not rows:
        raise CcgcompError(f"{path} is empty")
    is_headed, fit = merit(rows)
    is_guess = not (is_headed or fit)
    if re.match(r'"[^"\n]*" "', text) or (is_guess and not is_prose):  # as R's write.table starts
        separator, rows = " ", split_rows(text, " ", is_record)
    elif is_prose and not is_headed and (is_guess or _is_one_column(rows)):
        return _one_column(path, single_cells(text), is_heading)
    no_records = f"{path}: no row has {record}, parted by , ; | or tabs"
    if not (is_headed or _fit(rows, is_record)):
        raise CcgcompError(no_records)
    header, rows = _split_header(path, rows, names, is_record, is_heading)
    widths = Counter(len(cells) for _, cells in rows if is_record(cells)) or Counter([len(header)])
    width = max(widths) if is_ragged else widths.most_common(1)[0][0]
    if header and width == len(header) + 1 and all(cells[0].isdecimal() for _, cells in rows):
        header = ["", *header]  # R gives its row numbers no heading
    headings = header or [""] * width
    for line, cells in rows:
        if len(cells) > len(headings):
            if is_guess and any(each in text for each in SEPARATORS):
                raise CcgcompError(no_records)  # spaces were the wrong guess
            raise CcgcompError(
                f"{path}:{line}: {len(cells)} columns, not {len(headings)}:"
                f" quote any text that holds the separator, {separator!r}"
            )
        cells += [""] * (len(headings) - len(cells))
    return Sheet(path, separator, headings, rows)


def read_table_text(path: Path) -> str:
    """Read a file's text, and refuse a workbook or JSON, which would be misread as a table."""
    if format_suffix(path) in _WORKBOOKS:
        raise CcgcompError(f"{path} is not a table in plain text: save it as CSV")
    text = read_text(path, MAX_FILE_BYTES)
    if _JSON.match(text):
        raise CcgcompError(f"{path} is JSON, and not a table: save it as CSV or TSV")
    return text


def _fit(rows: list[Row], is_record: RecordTest) -> int:
    """Count the records that have the commonest number of columns."""
    return max(Counter(len(cells) for _, cells in rows if is_record(cells)).values(), default=0)


def _is_one_column(rows: list[Row]) -> bool:
    """Say whether a table's separators are only the punctuation of some of its texts."""
    widths = [len(cells) for _, cells in rows]
    has_one_heading = widths[0] == 1 and is_known_heading(rows[0].cells[0])
    return 2 * widths.count(1) > len(rows) or (has_one_heading and len(set(widths[1:])) > 1)


def _one_column(path: Path, rows: list[Row], is_heading: HeadingTest) -> Sheet:
    position = _evident_header(rows, is_heading, least=1)
    header, rows = ([""], rows) if position is None else _split_at(path, rows, position)
    return Sheet(path, ",", header, rows)


def _evident_header(rows: list[Row], is_heading: HeadingTest, least: int = 2) -> int | None:
    """Return the index of a row near the top that has only names, some of them usual headings."""
    for index, (line, cells) in enumerate(rows[:HEADER_LINES]):
        if any(is_number(c) or c.count(" ") > 3 or set(c) & set(SEPARATORS) for c in cells):
            continue
        below = rows[index + 1 : index + HEADER_LINES]
        is_title = below and below[0].line > line + 1 and all(map(is_heading, below[0].cells))
        if is_title or sum(map(is_heading, cells)) < least:
            continue
        # In a list of words, "left" and "right" are data. Above phrases they are headings.
        has_phrases = below and all(" " in "".join(row.cells) for row in below)
        rivals = _rows_as_full(rows, index)
        if not rivals or (has_phrases and (len(rivals) == 1 or rivals[-1].line < line - 1)):
            return index
    return None


def _rows_as_full(rows: list[Row], index: int) -> list[Row]:
    """Return the rows above a header that could be data, as they fill as many cells as it does."""
    filled = sum(map(bool, rows[index].cells))
    above = (row for row in rows[:index] if not row.cells[0].startswith("#"))
    return [row for row in above if sum(map(bool, row.cells)) >= filled]


def _split_header(
    path: Path,
    rows: list[Row],
    names: Sequence[str],
    is_record: RecordTest,
    is_heading: HeadingTest,
) -> tuple[list[str], list[Row]]:
    """Return the header, which is empty if there is none, and the rows of data."""
    wanted = {words_of(name) or name for name in names if not name.isdecimal()}
    start = next((index for index, row in enumerate(rows) if is_record(row.cells)), None)
    evident = _evident_header(rows, is_heading)
    if start is None or (evident is not None and evident >= start):
        return _split_at(path, rows, evident or 0)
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
    return _split_at(path, rows, position)


def _split_at(path: Path, rows: list[Row], position: int) -> tuple[list[str], list[Row]]:
    """Return the header at a position, and the rows below it that do not repeat it."""
    line, header = rows[position]
    if (rivals := _rows_as_full(rows, position)) and rivals[-1].line == line - 1:
        log.warning("%s:%d is above the header, and is left out", path, rivals[-1].line)
    if not (below := [row for row in rows[position + 1 :] if row.cells != header]):
        raise CcgcompError(f"{path} has no row of data below its header")
    return header, below
