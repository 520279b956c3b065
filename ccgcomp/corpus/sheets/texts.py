"""Tables of prose: texts alone, or beside labels or other texts, with no score to mark the data."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ccgcomp.corpus.sheets import columns as choose
from ccgcomp.corpus.sheets import headings
from ccgcomp.corpus.sheets.layout import HeadingTest, Sheet, read_sheet
from ccgcomp.corpus.sheets.numbers import is_number
from ccgcomp.corpus.sheets.rows import Row
from ccgcomp.english.determiners import COMMON_DETERMINERS
from ccgcomp.errors import CcgcompError

log = logging.getLogger(__name__)

_PHRASE = re.compile(rf"(?i)^(?:{'|'.join(COMMON_DETERMINERS)}) \w\w|[.?!]$")


def is_heading(cell: str) -> bool:
    """Say whether a cell is a usual heading in a table of texts."""
    if len(cell) >= 40 or _PHRASE.search(cell):
        return False
    is_note = " " not in cell and headings.describes_texts(cell)
    tests = headings.is_known_heading, headings.names_texts, headings.names_labels
    return is_note or any(test(cell) for test in tests)


def read_prose(
    path: Path,
    names: Sequence[str],
    record: str | None,
    *,
    is_known: HeadingTest = is_heading,
    is_ragged: bool = False,
) -> Sheet:
    """Read a table of texts.

    `record` describes a row in an error, as "two texts" does. If it is None, one column is enough.
    """
    named = {name.lower() for name in names if not name.isdecimal()}

    def heads(cell: str) -> bool:
        return cell.lower() in named or is_known(cell)

    def is_record(cells: list[str]) -> bool:
        return sum(map(bool, cells)) >= 2 and sum(len(c) < 40 and heads(c) for c in cells) < 2

    sheet = read_sheet(
        path,
        names,
        is_record,
        record or "a text",
        is_heading=heads,
        is_ragged=is_ragged,
        is_prose=True,
    )
    if record and len(sheet.headings) == 1:
        raise CcgcompError(
            f"{path} has only one column, so no row has {record}: part columns by , ; | or tabs"
        )
    if not any(sheet.headings) and _starts_with_header(sheet):
        log.warning("%s:%d is taken for the header", path, sheet.rows[0].line)
        return replace(sheet, headings=sheet.rows[0].cells, rows=sheet.rows[1:])
    return sheet


def read_texts(path: Path, count: int, columns: Sequence[str] = ()) -> list[Row]:
    """Read one or two texts from each row of a table, from columns that are named or evident."""
    usage = "TEXT" if count == 1 else "FIRST,SECOND"
    if len(columns) not in (0, count):
        raise CcgcompError(f"give --columns as {usage}, by heading or by number")
    sheet = read_prose(path, columns, None if count == 1 else "two texts")
    texts = choose.named_columns(sheet, columns) or prose_columns(sheet, count)
    if len(texts) > count:
        texts = [index for index in texts if not choose.repeats(sheet.column(index))] or texts
    choose.exactly(count, texts, sheet, "texts", usage)
    return [Row(line, [cells[index] for index in texts]) for line, cells in sheet.rows]


def prose_columns(sheet: Sheet, least: int, label: int | None = None) -> list[int]:
    """Return the columns that could hold the texts, trying for at least `least` of them."""
    texts = [index for index in choose.text_columns(sheet) if index != label]
    members = [headings.pair_member(sheet.headings[index]) for index in texts]
    if len(texts) > 1 and all(members):
        return texts
    named = [index for index in texts if headings.names_texts(sheet.headings[index])]
    others = [index for index in texts if _is_headed_otherwise(sheet, index)]
    plain = [index for index in texts if index not in others]
    # A column headed "comment" holds the texts if it has sentences, and too few others do.
    long = [index for index in texts if index in plain or not choose.is_short(sheet.column(index))]
    return next((each for each in (named, plain) if len(each) >= least), long)


def _is_headed_otherwise(sheet: Sheet, index: int) -> bool:
    return choose.holds_notes(sheet, index) or headings.names_labels(sheet.headings[index])


def _starts_with_header(sheet: Sheet) -> bool:
    """Say whether the first row is short names, above sentences, numbers or other labels."""
    first = sheet.rows[0].cells
    if any(cell.count(" ") > 1 or is_number(cell) for cell in first) or len(sheet.rows) < 3:
        return False
    columns = [(cell, sheet.column(index)[1:]) for index, cell in enumerate(first)]
    are_names = all(cell.isidentifier() and cell not in rest for cell, rest in columns)
    if are_names and any(_holds_phrases(rest) for _, rest in columns):
        return True
    return any(cell not in rest and _holds_values(rest) for cell, rest in columns)


def _holds_phrases(column: list[str]) -> bool:
    return any(column) and all(" " in cell for cell in column if cell)


def _holds_values(column: list[str]) -> bool:
    has_labels = choose.repeats(column) and min(Counter(column).values()) > 1
    return has_labels or all(map(is_number, column))
