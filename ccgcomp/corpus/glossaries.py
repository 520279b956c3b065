"""Users' glossaries: a word on each line, perhaps with a description."""

import logging
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets.layout import HEADER_LINES, read_sheet
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.lemmas import normalised
from ccgcomp.support.text_files import read_text

log = logging.getLogger(__name__)

_WORDS = ("word", "words", "term", "terms", "lemma", "name", "acronym", "abbreviation")
_MEANINGS = ("description", "definition", "meaning", "gloss", "explanation", "expansion")
_BREAK = re.compile(r"[\t,;]|: ")


class _Entry(NamedTuple):
    line: int
    word: str
    description: str


def read_descriptions(path: Path) -> dict[str, str]:
    """Read a glossary, and return each of its words with its description, which may be empty."""
    text = read_text(path)
    descriptions: dict[str, str] = {}
    for line, typed, description in _headed_entries(path, text) or _listed_entries(path, text):
        word = normalised(unicodedata.normalize("NFC", typed))
        if len(word.split()) > 1:
            raise CcgcompError(
                f"{path}:{line}: {word[:40]!r} is not one word: put a tab before a description"
            )
        if word:
            described = f"{descriptions.get(word, '')} {description}".strip()
            descriptions[word] = unicodedata.normalize("NFC", described)
        elif description:
            raise CcgcompError(f"{path}:{line}: the description has no word")
    if not descriptions:
        raise CcgcompError(f"{path} lists no words")
    return descriptions


def _headed_entries(path: Path, text: str) -> list[_Entry]:
    """Return the entries of a table whose header names words and descriptions; or else nothing."""
    for line in text.splitlines()[:HEADER_LINES]:
        cells = [_unquoted(cell).lower() for cell in re.split(r"[\t,;|]", line)]
        words, meanings = ([c for c in cells if c in names] for names in (_WORDS, _MEANINGS))
        if words and meanings:
            names = words[0], meanings[0]
            with suppress(CcgcompError):  # a list typed by hand may have a header, yet be no table
                sheet = read_sheet(path, names, lambda row: any(row[1:]), is_prose=True)
                word, meaning = map(sheet.index, names)
                return [_Entry(number, row[word], row[meaning]) for number, row in sheet.rows]
    return []


def _listed_entries(path: Path, text: str) -> list[_Entry]:
    """Return a word from each line, and any description after a tab, comma, colon or semicolon."""
    entries = [
        _entry(number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip('\t,;" ') and not line.lstrip().lower().startswith(("# ", "```", "sep="))
    ]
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
    return cell.strip().strip("\"'").strip()
