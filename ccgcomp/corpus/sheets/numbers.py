"""Numbers as they are typed: with either decimal mark, grouped digits, or a per cent sign."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from ccgcomp.errors import CcgcompError

log = logging.getLogger(__name__)

_BLANKS = frozenset({"", "na", "n/a", "#n/a"})


def _spelling(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"\d{{1,30}}|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}}){{1,9}}"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d\d?)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def is_blank(cell: str) -> bool:
    """Say whether a cell is empty, or holds R's or a spreadsheet's mark for a missing value."""
    return cell.lower() in _BLANKS


def is_number(cell: str) -> bool:
    return len(cell) < 80 and bool(_readings(cell))


def read_scores(cells: Mapping[int, str], path: Path, separator: str) -> list[float]:
    """Read one column's cells, which are keyed by their lines, as numbers on one scale.

    `1,200` and `1.200` each have two readings, and the rest of the column decides between them.
    A workbook or JSON has no `separator`, and always a decimal point.
    """
    readings = {line: _readings(cell) for line, cell in cells.items()}
    first = next(iter(cells.values()), "")
    for line, cell in cells.items():
        if not readings[line]:
            raise CcgcompError(f"{path}:{line}: the score {cell!r} is not a number")
        if cell.endswith("%") != first.endswith("%"):
            raise CcgcompError(
                f"{path}:{line}: the scores {first!r} and {cell!r} are ambiguous together:"
                " write all as percentages, or none"
            )
    unclear = {line: cells[line] for line, each in readings.items() if len({*each.values()}) > 1}
    clear = [each for line, each in readings.items() if line not in unclear]
    mark = _decimal_mark(clear, unclear, path, separator) if unclear and separator else "."
    return [each[mark] if mark in each else each.popitem()[1] for each in readings.values()]


def _readings(cell: str) -> dict[str, float]:
    """Return the cell's value under each decimal mark that makes it a number."""
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").removesuffix("%").strip().lower()
    return {
        mark: float(re.sub(rf"[^-+\de{mark}]", "", text).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(text)
    }


def _decimal_mark(
    clear: list[dict[str, float]], unclear: Mapping[int, str], path: Path, separator: str
) -> str:
    """Choose the decimal mark of the cells that have two readings, by the cells that have one."""
    marks = {mark for readings in clear if len(readings) == 1 for mark in readings}
    if len(marks) == 1:
        return marks.pop()
    has_hundreds = any(abs(value) >= 100 for readings in clear for value in readings.values())
    line, cell = next(iter(unclear.items()))
    commas = ["," in text for text in unclear.values()]
    if not any(commas) and not has_hundreds:
        return "."
    readings = _readings(cell)
    # Semicolons part the columns where the comma is the decimal mark.
    if all(commas) and not marks and (has_hundreds or separator == ";"):
        mark = "." if has_hundreds else ","
        log.warning("%s:%d: the score %r is read as %g", path, line, cell, readings[mark])
        return mark
    low, high = sorted(readings.values(), key=abs)
    raise CcgcompError(
        f"{path}:{line}: the score {cell!r} is ambiguous: write it as {high:g} or as {low:.4f}"
    )
