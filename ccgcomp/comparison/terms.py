"""A user's table of terms that are the same, or that must never be."""

import re
from pathlib import Path

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.table_files import Row, read_grid

MAX_TERM_WORDS = 12

_SAME = re.compile(r"(?:is |the )?(?:same|synonym|alias|equivalent|equal)(?:s|es)?(?: as| to)?|=+")
_APART = re.compile(
    r"(?:is |must )?(?:different|distinct|never|not)(?: be)?(?: the)?(?: same| equal| confused)?"
    r"(?: as| from| to| with)?|!=|≠"
)
_HEADING = re.compile(
    r"(?:(?:preferred|other|our|their|first|second) )?(?:term|word|phrase|name|text|abbreviation"
    r"|acronym|expansion|meaning|variant|canonical|relation|verdict|label|expected|note|comment)s?"
    r"(?: ?[12ab])?|first|second|other"
)
_VERDICTS = re.compile("relation|verdict|label|expected")
_NOTES = re.compile("notes?|comments?")


def read_terms(path: Path) -> list[tuple[str, str, bool]]:
    r"""Read pairs of terms, each with whether they are the same.

    A row has two terms and perhaps `same` or `different`. Without that, they are what the header
    says, or else the same.

    >>> path = getfixture("tmp_path") / "terms.csv"
    >>> _ = path.write_text("term,other\nMI,heart attack\nMI,angina,different\n")
    >>> read_terms(path)
    [('MI', 'heart attack', True), ('MI', 'angina', False)]
    """
    rows = [row for row in read_grid(path).rows if row.filled and row.filled[0][:2] != "# "]
    while rows[1:] and len(rows[0].filled) == 1:  # a title
        del rows[0]
    header = rows.pop(0).cells if rows and _is_header(rows[0]) else []
    if not rows:
        raise CcgcompError(f"{path} lists no terms")
    names = list(map(_words, header))
    has_verdicts = any(map(_VERDICTS.fullmatch, names))  # then no other column can hold one
    notes = {
        index
        for index, name in enumerate(names)
        if _NOTES.fullmatch(name) or (has_verdicts and not _HEADING.fullmatch(name))
    }
    return [pair for row in rows for pair in _pairs(row, header, notes, f"{path}:{row.line}")]


def _relation(cell: str) -> bool | None:
    """Return whether a cell says that terms are the same, or None if it says neither."""
    words = _words(cell) or cell
    return True if _SAME.fullmatch(words) else False if _APART.fullmatch(words) else None


def _is_header(row: Row) -> bool:
    named = [_words(cell) for cell in row.filled if _relation(cell) is None]
    known = sum(bool(_HEADING.fullmatch(name)) for name in named)
    return known > 2 or (known == len(named) and len(row.filled) > 1)


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def _pairs(row: Row, header: list[str], notes: set[int], where: str) -> list[tuple[str, str, bool]]:
    cells = [(index, cell) for index, cell in enumerate(row.cells) if cell and index not in notes]
    if any(len(cell.split()) > MAX_TERM_WORDS for _, cell in cells):
        raise LimitError(f"{where}: a term may have at most {MAX_TERM_WORDS} words")
    headed = [_relation(cell) for cell in header] + [None] * len(row.cells)
    terms = [(index, cell) for index, cell in cells if _relation(cell) is None]
    stated = [_relation(cell) is True for _, cell in cells if _relation(cell) is not None]
    if len(terms) == 2 and len(stated) == 1:
        return [(terms[0][1], terms[1][1], stated[0])]
    others = [(cell, headed[index]) for index, cell in cells[1:]]
    if others and not stated and (len(others) == 1 or all(x is not None for _, x in others)):
        return [(cells[0][1], cell, is_same is not False) for cell, is_same in others]
    raise CcgcompError(f"{where}: a row needs two terms, and may then say same or different")
