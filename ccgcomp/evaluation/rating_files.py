"""A user's own file of rated pairs, as people and spreadsheets save it."""

import csv
import io
import logging
import math
import re
from collections import Counter
from pathlib import Path

from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.pairs import Rating
from ccgcomp.support.text_files import read_text

log = logging.getLogger(__name__)

MAX_FILE_BYTES = 200_000_000

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"[-+−]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?%?")
_SCORE = re.compile(r"score|rating|similar|related|^sim|gold|label|mean|av(era)?g|human|judge?ment")
_ABOUT_SCORES = re.compile(
    r"(?<![a-z])(sd|se|std|stdev|deviation|var|variance|count|id)(?![a-z])|^(n|num|number|#)[ _.]"
)
_TEXT = re.compile(r"sent(?!.*id$)|text|phrase|word|first|second|premise|hypothesis|^[st]?[12ab]$")
_RATER = re.compile(r"rater|annotator|participant|worker")

Row = tuple[int, list[str]]


def number(text: str) -> float:
    """With a decimal point or a decimal comma."""
    value = float(text.replace(",", ".").replace("−", "-").removesuffix("%"))
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def read_ratings(path: Path) -> list[Rating]:
    """Two columns of text and one of numbers. A header is needed only to tell them from others."""
    text = read_text(path, MAX_FILE_BYTES)
    rows = max((_rows(text, separator) for separator in _SEPARATORS), key=_fit)
    start = next((i for i, (_, cells) in enumerate(rows) if _is_rated(cells)), None)
    if start is None:
        raise CcgcompError(f"{path}: no row has two texts and a number, parted by , ; | or tabs")
    above = [i for i in range(start) if sum(map(bool, rows[i][1])) >= 3]
    header = rows[above[0]][1] if above else []
    if header and not any(_SCORE.search(c.lower()) or _TEXT.search(c.lower()) for c in header):
        header = rows[above[-1]][1]
    named = [i for i in above if rows[i][1] is header]
    body = named[0] + 1 if named else start
    for line, cells in rows[:body]:
        is_header = cells is header and any(_SCORE.search(cell.lower()) for cell in cells)
        if sum(map(bool, cells)) > 1 and not is_header:
            log.warning("%s:%d has no score, and is taken for a heading", path, line)
    rows = [row for row in rows[body:] if row[1] != header]
    names = [name.lower() for name in header]
    first, second, score = _columns(path, names, [cells for _, cells in rows])
    rater = next((i for i, name in enumerate(names) if _RATER.search(name) and i != score), None)
    width = len(header) or Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    ratings = []
    for line, cells in rows:
        if len(cells) > width:
            raise CcgcompError(
                f"{path}:{line}: {len(cells)} columns, not {width}:"
                " quote any text that holds the separator"
            )
        cells = cells + [""] * width
        if not (cells[first] and cells[second]):
            raise CcgcompError(f"{path}:{line}: a text is missing")
        if not _is_number(cells[score]):
            raise CcgcompError(f"{path}:{line}: the score {cells[score]!r} is not a number")
        who = "" if rater is None else cells[rater]
        ratings.append(Rating(cells[first], cells[second], number(cells[score]), who))
    return ratings


def _rows(text: str, separator: str) -> list[Row]:
    """Quotes are CSV's if they pair up as CSV's do. Otherwise they are part of the text."""
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        reader = csv.reader(
            io.StringIO(text),
            delimiter=separator,
            quoting=quoting,
            skipinitialspace=True,
            strict=True,
        )
        try:
            rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        spanned = (c.split("\n") for _, cells in rows for c in cells if "\n" in c)
        if any(_is_rated(line.split(separator)) for lines in spanned for line in lines):
            continue  # two stray quotes, with whole rows between them
        for _, cells in rows:
            while cells and not cells[-1]:
                cells.pop()
        return [
            row
            for row in rows
            if row[1] and not (row[1][0].startswith("#") and not _is_rated(row[1]))
        ]
    return []


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _is_rated(cells: list[str]) -> bool:
    return sum(map(bool, cells)) >= 3 and any(map(_is_number, cells))


def _fit(rows: list[Row]) -> int:
    """How many rows have ratings, and the same number of columns."""
    return max(Counter(len(cells) for _, cells in rows if _is_rated(cells)).values(), default=0)


def _columns(path: Path, names: list[str], rows: list[list[str]]) -> tuple[int, int, int]:
    columns = [
        [cells[i] for cells in rows if cells[i:] and cells[i]] for i in range(max(map(len, rows)))
    ]
    numeric = [i for i, cells in enumerate(columns) if 2 * sum(map(_is_number, cells)) > len(cells)]
    texts = [
        i for i, cells in enumerate(columns) if 2 * len(cells) > len(rows) and i not in numeric
    ]

    def called(pattern: re.Pattern[str], among: list[int]) -> list[int]:
        return [i for i in among if i < len(names) and pattern.search(names[i])]

    def counts_up(index: int) -> bool:
        cells = list(filter(_is_number, columns[index]))  # a last row may be called Total
        return cells[0].isdigit() and cells == [str(int(cells[0]) + n) for n in range(len(cells))]

    if len(numeric) > 1:
        others = called(_ABOUT_SCORES, numeric)
        numeric = [i for i in numeric if i not in others] or numeric
        numeric = called(_SCORE, numeric) or [i for i in numeric if not counts_up(i)] or numeric
        if len(numeric) == 1:
            log.info("%s: the scores are taken from column %d", path, numeric[0] + 1)
    if len(texts) > 2:
        texts = called(_TEXT, texts) or texts
    for found, wanted, what in ((numeric, 1, "scores"), (texts, 2, "texts")):
        if len(found) != wanted:
            which = f" ({', '.join(str(i + 1) for i in found)})" * bool(found)
            raise CcgcompError(
                f"{path}: {len(found)} columns{which} could hold the {what}: keep only three"
                " columns, or head them sentence1, sentence2 and score"
            )
    return texts[0], texts[1], numeric[0]
