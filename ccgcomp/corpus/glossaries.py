"""Users' lists of words, and glossaries, in which a word may have a description."""

import logging
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets import HEADER_LINES, read_sheet
from ccgcomp.corpus.sheets.numbers import is_number
from ccgcomp.english.lemmas import normalised
from ccgcomp.errors import CcgcompError
from ccgcomp.support.table_files import read_grid

log = logging.getLogger(__name__)

MAX_TERM_WORDS = 6

_WORDS = ("word", "words", "term", "terms", "lemma", "name", "acronym", "abbreviation")
_MEANINGS = ("description", "definition", "meaning", "gloss", "explanation", "expansion")
_BREAK = re.compile(r"[\t,;]|: ")
_LISTED_WORD = re.compile(r"""'([^\s,;']+)'(?!\w)|([^\s,;"\[\]]+)""")


class _Entry(NamedTuple):
    line: int
    word: str
    description: str


def read_words(path: Path) -> frozenset[str]:
    """Read lemmas that are parted by line ends, spaces, commas or semicolons.

    Comments are left out, and so are a column of counts and the descriptions after a tab.
    """
    lines = [unicodedata.normalize("NFC", line).lower() for _, line in _lines(path)]
    if any(re.match(r"\S+\t+\S+ \S", line) for line in lines):
        lines = [line.partition("\t")[0] for line in lines]
    listed = map(_LISTED_WORD.findall, lines)
    rows = [[quoted or bare for quoted, bare in row] for row in listed if row]
    if rows[1:] and all(row[1:] and is_number(row[-1]) for row in rows[1:]):
        rows = [row[:-1] for row in rows if is_number(row[-1])]
    if not (words := frozenset(word for row in rows for word in row)):
        raise CcgcompError(f"{path} lists no words")
    return words


def read_descriptions(path: Path) -> dict[str, str]:
    """Read a glossary, and return each of its words with its description, which may be empty."""
    lines = _lines(path)
    descriptions: dict[str, str] = {}
    for line, typed, description in _headed_entries(path, lines) or _listed_entries(path, lines):
        word = " ".join(normalised(unicodedata.normalize("NFC", typed)).split())
        if len(word.split()) > (MAX_TERM_WORDS if description else 1):
            cause = "put a tab before a description, which a term of several words needs"
            cause = f"a term may have at most {MAX_TERM_WORDS} words" if description else cause
            raise CcgcompError(f"{path}:{line}: {word[:40]!r} is not one word: {cause}")
        if word:
            described = f"{descriptions.get(word, '')} {description}".strip()
            descriptions[word] = unicodedata.normalize("NFC", described)
        elif description:
            raise CcgcompError(f"{path}:{line}: the description has no word")
    if not descriptions:
        raise CcgcompError(f"{path} lists no words")
    return descriptions


def _lines(path: Path) -> list[tuple[int, str]]:
    """Return a list's numbered lines. In JSON, a line is a word and any description."""
    grid = read_grid(path)
    if not grid.is_json:
        return grid.listed()
    keys = [key.lower() for key in grid.rows[0].cells]
    words, meanings = ([i for i, k in enumerate(keys) if k in each] for each in (_WORDS, _MEANINGS))
    if not words:
        raise CcgcompError(f"{path} is JSON, and none of its objects has the key 'word'")
    chosen = words[:1] + meanings[:1]
    return [(line, "\t".join(cells[index] for index in chosen)) for line, cells in grid.rows[1:]]


def _headed_entries(path: Path, lines: list[tuple[int, str]]) -> list[_Entry]:
    """Return the entries of a table whose header names words and descriptions; or else nothing."""
    for _, line in lines[:HEADER_LINES]:
        cells = [_unquoted(cell).lower() for cell in re.split(r"[\t,;|]", line)]
        words, meanings = ([c for c in cells if c in names] for names in (_WORDS, _MEANINGS))
        if words and meanings:
            names = words[0], meanings[0]
            with suppress(CcgcompError):  # a list typed by hand may have a header, yet be no table
                sheet = read_sheet(path, names)
                word, meaning = map(sheet.index, names)
                return [_Entry(number, row[word], row[meaning]) for number, row in sheet.rows]
    return []


def _listed_entries(path: Path, lines: list[tuple[int, str]]) -> list[_Entry]:
    """Return a word from each line, and any description after a tab, comma, colon or semicolon."""
    entries = [_entry(*line) for line in lines]
    if _has_title(entries):
        message = "%s:%d: %r is taken for a title: if it is a word, describe it or move it down"
        log.warning(message, path, *entries.pop(0)[:2])
    if entries and entries[0].word.lower() in _WORDS:
        del entries[0]
    if entries[1:] and all(each.word == str(each.line - entries[0].line + 1) for each in entries):
        return [_entry(each.line, each.description) for each in entries]  # the rows are numbered
    is_reversed = all(" " in each.word and len(each.description.split()) == 1 for each in entries)
    if entries[1:] and is_reversed:
        return [_Entry(line, description, word) for line, word, description in entries]
    if wide := next((each for each in entries if "\t" in each.description), None):
        message = "%s:%d: every column after the first is read as the description: to choose one,"
        log.warning(f"{message} head two columns 'word' and 'meaning'", path, wide.line)
    return entries


def _entry(number: int, line: str) -> _Entry:
    """Split a line at its first tab or, if it has none, at its first break outside quotes."""
    start = line.find('"', 1) + 1 if line.startswith('"') else 0
    mark = re.search("\t", line.rstrip()) or _BREAK.search(line, start)
    word, description = (line[: mark.start()], line[mark.end() :]) if mark else (line, "")
    return _Entry(number, _unquoted(word), _unquoted(description.strip("\t,; ")))


def _has_title(entries: list[_Entry]) -> bool:
    """Say whether the first line has a capital, and is set apart or alone has no description."""
    if len(entries) < 3 or entries[0].description or not entries[0].word[:1].isupper():
        return False
    first, *rest = entries
    is_set_apart = rest[0].line > first.line + 1 and rest[-1].line - rest[0].line < len(rest)
    return is_set_apart or 2 * sum(bool(each.description) for each in rest) > len(rest)


def _unquoted(cell: str) -> str:
    text = cell.strip()
    return text.strip("\"'").strip() if text.startswith(('"', "'")) else text
