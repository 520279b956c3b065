"""Which columns of a sheet hold its texts and its scores. Where that is unclear, none is chosen."""

from collections.abc import Iterable, Sequence

from ccgcomp.corpus.sheets import headings
from ccgcomp.corpus.sheets.layout import Sheet
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.errors import CcgcompError


def column_names(columns: str | Iterable[object]) -> list[str]:
    """Return the names in a value of `--columns`, which commas part unless it is a list."""
    listed = columns.split(",") if isinstance(columns, str) and columns else columns
    return [str(column).strip() for column in listed]


def named_columns(sheet: Sheet, names: Sequence[str]) -> list[int]:
    """Return the indices of the columns that a user named, by heading or by number."""
    indices = [sheet.index(name) for name in names]
    if len(set(indices)) < len(indices):
        raise CcgcompError(f"{sheet.path}: --columns names one column twice")
    return indices


def text_columns(sheet: Sheet) -> list[int]:
    """Return the columns that could hold the texts: a headed pair in its order, if there is one."""
    candidates = [
        index
        for index in range(len(sheet.headings))
        if 2 * sum(map(bool, sheet.column(index))) > len(sheet.rows)
        and not is_numeric(sheet, index)
    ]
    members = [(headings.pair_member(sheet.headings[index]), index) for index in candidates]
    paired = sorted((member, index) for member, index in members if member)
    firsts = {name for (name, side), _ in paired if side == 0}
    pairs = firsts & {name for (name, side), _ in paired if side == 1}
    if pairs:
        return [index for (name, _), index in paired if name in pairs]
    halves = {(name, 1 - side) for (name, side), _ in paired}
    for index, heading in enumerate(sheet.headings):
        if headings.pair_member(heading) in halves and not any(sheet.column(index)):
            raise CcgcompError(f"{sheet.path}: the column {heading!r} is empty")
    if len(candidates) <= 2:
        return candidates
    texts = [index for index in candidates if not holds_notes(sheet, index)]
    return texts if len(texts) >= 2 else candidates


def holds_notes(sheet: Sheet, index: int) -> bool:
    """Say whether a column's heading names facts about the texts, such as their genre."""
    heading = sheet.headings[index]
    # Beside "neg", "pos" is short for "positive", and is no part of speech.
    is_positive = "pos" in headings.words_of(heading).split() and any(
        map(headings.names_near_misses, sheet.headings)
    )
    return headings.describes_texts(heading) and not is_positive


def score_columns(sheet: Sheet) -> list[int]:
    """Return the columns that could hold the scores."""
    candidates = [index for index in range(len(sheet.headings)) if is_numeric(sheet, index)]
    if len(sheet.headings) <= 3:
        return candidates
    candidates = [i for i in candidates if not headings.describes_scores(sheet.headings[i])]
    named = [index for index in candidates if headings.names_scores(sheet.headings[index])]
    return named or [i for i in candidates if i or not _counts_up(sheet.column(i))]


def rater_column(sheet: Sheet) -> int | None:
    """Return the column that says who gave each score, if a heading names one."""
    return next((i for i, text in enumerate(sheet.headings) if headings.names_raters(text)), None)


def exactly(count: int, candidates: list[int], sheet: Sheet, what: str, usage: str) -> list[int]:
    """Return the candidate columns if there are `count`, or else raise an error that names them."""
    if len(candidates) == count:
        return candidates
    names = ", ".join(map(sheet.name, candidates or range(len(sheet.headings))))
    if not candidates:
        cause = f"none of the columns ({names}) holds the {what}"
    elif len(candidates) < count:
        cause = f"two columns of {what} are needed, and only one ({names}) holds any"
    else:
        cause = f"{len(candidates)} columns ({names}) could hold the {what}"
    raise CcgcompError(
        f"{sheet.path}: {cause}: choose with --columns {usage}, by heading or by number"
    )


def is_numeric(sheet: Sheet, index: int) -> bool:
    """Say whether most of a column's first values are numbers."""
    cells = [cell for cell in sheet.column(index) if not is_blank(cell)][:1000]
    return 2 * sum(map(is_number, cells)) > len(cells)


def is_short(column: list[str]) -> bool:
    """Say whether each of a column's cells has at most four words."""
    return all(cell.count(" ") < 4 for cell in column)


def repeats(column: list[str]) -> bool:
    """Say whether a column looks like labels: a few short values, each of which recurs."""
    cells = [cell for cell in column if not is_blank(cell)]
    return 2 * len(cells) > len(column) and is_short(cells) and 2 * len(set(cells)) <= len(cells)


def _counts_up(column: list[str]) -> bool:
    cells = list(filter(is_number, column))  # a last row may be called Total
    return cells[0].isdecimal() and cells == [str(int(cells[0]) + n) for n in range(len(cells))]
