"""A table's file as rows of cells. CleverCSV finds its dialect, and `csv` splits it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import format_suffix, read_text

MAX_FILE_BYTES = 200_000_000
SEPARATORS = "\t;,|"

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers", ".parquet")
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*"\s*:')
# Markdown's fence around a table and its rule under a header, and the line that Excel reads.
_MARKUP = re.compile(r"```\w*|sep=.?|(?::?-{3,}:?)++")
_PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d)")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def width(self) -> int:
        """The number of its cells, without the empty ones at its end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width


def read_table_text(path: Path) -> str:
    """Read a file's text, and refuse a workbook or JSON, which would be misread as a table."""
    if format_suffix(path) in _WORKBOOKS:
        raise CcgcompError(f"{path} is not a table in plain text: save it as CSV")
    text = read_text(path, MAX_FILE_BYTES)
    if _JSON.match(text):
        raise CcgcompError(f"{path} is JSON, and not a table: save it as CSV or TSV")
    return text


def listed_lines(path: Path, comment: str = "# ") -> list[tuple[int, str]]:
    """Return the numbered lines of a list, but for those that are empty, comments or markup."""
    lines = enumerate(read_table_text(path).split("\n"), 1)
    marks = comment, "```", "sep="
    return [(n, x) for n, x in lines if x.strip('\t,;|" ') and not x.lstrip().startswith(marks)]


def separator_of(text: str, otherwise: str = ",") -> str:
    r"""Return what parts a table's cells, or `otherwise` if it has numbers and nothing does.

    >>> separator_of("red, green, blue;1,5\nhot, dry, still;2,5")
    ';'
    """
    from clevercsv import Detector

    if re.match(r'"[^"\n]*" "', text):  # as R's write.table starts
        return " "
    lines = text[:100_000].split("\n")
    sample = list(islice((x for x in lines if x.strip() and not _MARKUP.fullmatch(x)), 100))
    # The detector knows nothing of prose, and would part texts at their own commas.
    for shown in ([_PUNCTUATION.sub(" ", line) for line in sample], sample):
        usual = [each for each in SEPARATORS if 3 * sum(each in x for x in shown) > len(shown)]
        if usual:
            dialect = Detector().detect("\n".join(shown), usual)
            return (dialect and dialect.delimiter) or usual[0]
    return otherwise if re.search(r"\d", "".join(sample)) else ","


def split_rows(text: str, separator: str) -> list[Row]:
    """Return the rows that hold anything, each with the line that it starts on."""
    rows = (Row(line, [c.strip() for c in cells]) for line, cells in _records(text, separator))
    return [row for row in rows if (joined := "".join(row.cells)) and not _MARKUP.fullmatch(joined)]


def usual_width(rows: list[Row]) -> int:
    """Return the commonest width of the rows that have several cells."""
    widths = Counter(width for row in rows[:1000] if (width := row.width) > 1)
    return max(widths, key=widths.__getitem__, default=1)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Split a text as CSV. Where a quote has no mate, or a false one, each line is split alone."""
    lines, start = io.StringIO(text).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while start < len(lines):
        cells = None
        with suppress(csv.Error):
            cells = next(reader)
        own = lines[start : reader.line_num]
        if cells is None or (own[1:] and _are_rows(own, separator, len(cells))):
            yield from enumerate((split_line(line, separator) for line in own), start + 1)
        else:
            yield start + 1, cells
        start = reader.line_num


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Say whether each line of a quoted cell could be a row, as between two stray quotes."""
    counts = (_PUNCTUATION.sub("", line).count(separator) for line in lines if line.strip())
    return min(counts) >= max(1, width - 1)


def split_line(line: str, separator: str) -> list[str]:
    """Split one line. In a text, CSV doubles a quote, R escapes it, and TSV leaves it alone."""
    options: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True, "strict": True}
    for escape in (None, "\\"):
        with suppress(csv.Error):
            return next(csv.reader([line], escapechar=escape, **options))
    return line.split(separator)
