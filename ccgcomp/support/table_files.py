"""A table's file as rows of cells: delimited text, JSON Lines or a workbook.

chardet finds a text's encoding, CleverCSV its separator, and calamine reads workbooks.
"""

import csv
import io
import json
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.text_files import checked, format_suffix, opened

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000
MAX_CELLS = 50_000_000  # in a workbook or JSON, whose empty ones take no bytes
SEPARATORS = "\t;,|"

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", *WORKBOOKS)

_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"  # those in which Excel saves text
_COMMENT = re.compile(r"^(?://|# |```).*", re.MULTILINE)
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*"\s*:')
# Markdown's fence around a table and its rule under a header, and the line that Excel reads.
_MARKUP = re.compile(r"```\w*|sep=.?|(?::?-{3,}:?)++")
PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d)")
"""Commas and semicolons that stand as they do in prose, and so seldom part cells."""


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


class Grid(NamedTuple):
    """All that a table's file holds, with its titles, header and empty rows."""

    rows: list[Row]
    lines: list[str]
    """As they were typed or, in a workbook or JSON, the cells parted by tabs."""
    separator: str = ""
    """Empty in a workbook or JSON."""
    is_json: bool = False
    """If so, the first row has the keys."""

    def listed(self, comment: str = "# ") -> list[tuple[int, str]]:
        """Return the numbered lines of a list, but for those that are empty, comments or markup."""
        marks, lines = (comment, "```", "sep="), enumerate(self.lines, 1 - self.is_json)
        return [(n, x) for n, x in lines if x.strip('\t,;|" ') and not x.lstrip().startswith(marks)]


def read_grid(path: Path, separator: str = ",") -> Grid:
    """Read a table. `separator` parts numbers from words in a text that shows no other."""
    if format_suffix(path) in (".numbers", ".parquet"):
        raise CcgcompError(f"{path} is a kind of table that is not read: save it as CSV")
    with opened(path, binary=True) as file:
        _check_size(path, len(data := file.read(MAX_FILE_BYTES + 1)))
    text = "" if format_suffix(path) in WORKBOOKS else _decoded(data, path)
    if is_json := bool(_JSON.match(_COMMENT.sub("", text[:10_000]))):
        rows = _json_rows(_COMMENT.sub("", text), path)
    elif format_suffix(path) in WORKBOOKS:
        rows = _workbook_rows(data, path)
    else:
        separator = _separator_of(text, separator)
        return Grid(list(_text_rows(text, separator, path)), text.split("\n"), separator)
    lines = ["\t".join(" ".join(cell.split()) for cell in row.cells).rstrip() for row in rows]
    return Grid(rows, lines, is_json=is_json)


def _separator_of(text: str, otherwise: str = ",") -> str:
    r"""Return what parts a table's cells, or `otherwise` if it has numbers and nothing does.

    >>> _separator_of("red, green, blue;1,5\nhot, dry, still;2,5")
    ';'
    """
    from clevercsv import Detector

    if re.match(r'"[^"\n]*" "', text):  # as R's write.table starts
        return " "
    lines = text[:100_000].split("\n")
    sample = list(islice((x for x in lines if x.strip() and not _MARKUP.fullmatch(x)), 100))
    # The detector knows nothing of prose, and would part texts at their own commas.
    for shown in ([PUNCTUATION.sub(" ", line) for line in sample], sample):
        usual = [each for each in SEPARATORS if 3 * sum(each in x for x in shown) > len(shown)]
        if usual:
            dialect = Detector().detect("\n".join(shown), usual)
            return (dialect and dialect.delimiter) or usual[0]
    return otherwise if re.search(r"\d", "".join(sample)) else ","


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"{path}: a table may have at most {MAX_FILE_BYTES:,} bytes, unpacked")


def _decoded(data: bytes, path: Path) -> str:
    from chardet import detect

    encoding = detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding == "Windows-1252":
        log.info("%s is not UTF-8, and is read as %s.", path, encoding)
    text = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8", "surrogateescape")
    try:
        return checked(text.read(), path)
    except UnicodeError:
        raise CcgcompError(f"{path} is damaged text: save it as UTF-8") from None


def _text_rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    """Split a text as CSV. Where a quote has no mate, or a false one, each line is split alone."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    lines, start = io.StringIO(text).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while start < len(lines):
        records = []
        with suppress(csv.Error):
            records = [next(reader)]
        own = lines[start : reader.line_num]
        if not records or (own[1:] and _are_rows(own, separator, len(records[0]))):
            records = [_split_line(line, separator) for line in own]
            if own[1:]:
                log.warning("%s:%d: a quote has no mate, and is read as text", path, start + 1)
        for line, cells in enumerate(records, start + 1):
            stripped = [cell.strip() for cell in cells]
            if not _MARKUP.fullmatch("".join(stripped)):
                yield Row(line, stripped)
        start = reader.line_num


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Say whether each line of a quoted cell could be a row, as between two stray quotes."""
    counts = (PUNCTUATION.sub("", line).count(separator) for line in lines if line.strip())
    return min(counts) >= max(1, width - 1)


def _split_line(line: str, separator: str) -> list[str]:
    """Split one line. In a text, CSV doubles a quote, R escapes it, and TSV leaves it alone."""
    options: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True, "strict": True}
    for escape in (None, "\\"):
        with suppress(csv.Error):
            return next(csv.reader([line], escapechar=escape, **options))
    return line.split(separator)


def _workbook_rows(data: bytes, path: Path) -> list[Row]:
    """Return the rows of the first visible sheet, or of the next if that is only a cover."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with suppress(BadZipFile):
        _check_size(path, sum(each.file_size for each in ZipFile(io.BytesIO(data)).infolist()))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        shown = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheets = [sheet for sheet in shown if sheet.height]
    except CalamineError as error:
        raise CcgcompError(f"{path} cannot be read as a workbook: {error}") from None
    if sheets[1:]:
        if sheets[0].width == 1 and sheets[0].height < min(6, sheets[1].height):
            sheets.append(sheets.pop(0))
        log.warning("%s has %d sheets, and only %r is read", path, len(sheets), sheets[0].name)
    if sheets and sheets[0].total_height * sheets[0].total_width > MAX_CELLS:
        raise LimitError(f"{path}: a sheet may have at most {MAX_CELLS:,} cells")
    values = sheets[0].to_python(skip_empty_area=False) if sheets else []
    return [Row(line, list(map(_cell, row))) for line, row in enumerate(values, 1)]


def _json_rows(text: str, path: Path) -> list[Row]:
    """Return the keys as a header, and a row for each line's object, or for each of a list's."""
    records: dict[int, dict[str, str]] = {}
    is_list, line = text.lstrip().startswith("["), 1
    try:
        for line, item in enumerate(json.loads(text) if is_list else text.rstrip().split("\n"), 1):
            if is_list or item.strip():
                fields: Any = item if is_list else json.loads(item)
                records[line] = dict(cell for pair in fields.items() for cell in _flattened(*pair))
    except (AttributeError, RecursionError, ValueError) as error:
        cause = f" ({error.msg.lower()})" if isinstance(error, json.JSONDecodeError) else ""
        raise CcgcompError(
            f"{path}:{getattr(error, 'lineno', line) if is_list else line}: the file is JSON, and"
            f" needs one whole object on each line, or a list of objects{cause}"
        ) from None
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    if len(keys) * len(records) > MAX_CELLS:
        raise LimitError(f"{path} has {len(keys):,} keys, and so over {MAX_CELLS:,} cells")
    rows = (Row(line, [record.get(key, "") for key in keys]) for line, record in records.items())
    return [Row(0, keys), *rows]


def _flattened(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Yield a value's cells. A list's are headed `key`, `key 2`, and an object's `key.name`."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _flattened(f"{key}.{name}", part)
    elif isinstance(value, list):
        for number, part in enumerate(value, 1):
            yield from _flattened(f"{key} {number}" if number > 1 else key, part)
    else:
        yield key, _cell(value)


def _cell(value: object) -> str:
    """Spell a value as a spreadsheet shows it: 1.0 is 1, and a missing value is empty."""
    if isinstance(value, float):
        return "" if value != value else repr(value).removesuffix(".0")
    return "" if value is None else str(value).encode(errors="replace").decode().strip()
