"""A user's own file of rated pairs."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ccgcomp.corpus.sheets import read_sheet
from ccgcomp.corpus.sheets.columns import Sheet
from ccgcomp.corpus.sheets.headings import Holds, words_of
from ccgcomp.corpus.sheets.numbers import is_blank, read_scores
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.pairs import Dataset, Rating, pooled

log = logging.getLogger(__name__)

_USAGE = "FIRST,SECOND,SCORE"
_PLAIN_HEADINGS = ["sentence 1", "sentence 2", "score"]


def read_rated_pairs(path: Path, columns: Sequence[str] = ()) -> Dataset:
    """Read two texts and a score from each row. `columns` names them, by heading or by number."""
    if columns and len(columns) != 3:
        raise CcgcompError(f"--columns takes three names or numbers, as {_USAGE}")
    sheet = read_sheet(path, columns, "two texts and a number", separator=" ")
    indices = sheet.named(columns) or [
        *sheet.exactly(2, sheet.texts(), "texts", _USAGE),
        *sheet.exactly(1, sheet.scores(), "scores", _USAGE),
    ]
    names = tuple(map(sheet.name, indices))
    is_plain = len(sheet.headings) == 3 or list(map(words_of, names)) == _PLAIN_HEADINGS
    pairs = pooled(_ratings(sheet, *indices))
    return Dataset(path.name, pairs, columns=None if is_plain and not columns else names)


def _ratings(sheet: Sheet, first: int, second: int, score: int) -> list[Rating]:
    sheet.require([first, second])
    rated = {line: cells for line, cells in sheet.rows if not is_blank(cells[score])}
    column = {line: cells[score] for line, cells in rated.items()}
    scores = read_scores(column, sheet.path, sheet.separator)
    _warn_of_unrated(sheet.path, [line for line, _ in sheet.rows if line not in rated])
    rater = next((index for index in sheet.headed(Holds.RATERS) if index != score), None)
    return [
        Rating(cells[first], cells[second], value, "" if rater is None else cells[rater])
        for cells, value in zip(rated.values(), scores, strict=True)
    ]


def _warn_of_unrated(path: Path, lines: list[int]) -> None:
    if len(lines) == 1:
        log.warning("%s:%d has no score, and is left out", path, *lines)
    elif lines:
        message = "%s: %s rows have no score, and are left out; the first is line %d"
        log.warning(message, path, f"{len(lines):,}", lines[0])
