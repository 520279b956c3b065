"""Users' files of examples: texts with labels, and groups of paraphrases with their near misses."""

import csv
import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets import columns as choose
from ccgcomp.corpus.sheets import headings
from ccgcomp.corpus.sheets.layout import MAX_FILE_BYTES, Row, Sheet, read_sheet
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import format_suffix, opened, read_text

log = logging.getLogger(__name__)

_LABEL = re.compile(
    r"(?:\w+ )*(?:labels?|class|category|sentiment|polarity|topic|intent|entailment|judge?ment)"
    r"|gold|target|tag|y"
)
_TEXT = re.compile(r"(?:\w+ )?(?:text|sentence|phrase|review|tweet|message|utterance|question)s?")
_PARAPHRASE = re.compile(
    r"(?:paraphrase|positive|anchor|original|caption|sentence|text)s?(?: ?\w)?"
)
_NEAR_MISS = re.compile(r"(?:near miss(?:es)?|(?:hard )?negatives?)(?: \w+)?")
_LABEL_FIRST = re.compile(r"(-?\d+|__label__\S+)(?: +([^\t]*\S))?")
_TAG = re.compile(r"(?<=\S)_[A-Z]+\b")
_USAGE = "TEXT,LABEL or FIRST,SECOND,LABEL"


class Labelled(NamedTuple):
    rows: list[tuple[tuple[str, ...], str]]
    """For each example its one or two texts, and its label."""
    columns: tuple[str, ...] | None = None
    """The columns that they came from, if there was a choice."""


def read_labelled(path: Path, columns: Sequence[str] = ()) -> Labelled:
    """Read a table of texts and labels, or lines that each start with a label, as lambeq's do."""
    if not columns and (rows := _label_first(path)):
        return Labelled(rows)
    if len(columns) not in (0, 2, 3):
        raise CcgcompError(f"--columns takes two or three names or numbers, as {_USAGE}")
    sheet = _sheet(path, columns, has_labels=True)
    *texts, label = choose.named_columns(sheet, columns) or _labelled_columns(sheet)
    first = sheet.rows[0].line - "".join(sheet.rows[0].cells).count("\n")
    if not any(sheet.headings) and (line := next(_lines(path), (first,))[0]) < first:
        raise CcgcompError(f"{path}:{line}: the label is missing")  # else it would pass for a title
    for line, cells in sheet.rows:
        if not all(cells[index] for index in texts):
            raise CcgcompError(f"{path}:{line}: a text is missing")
        if is_blank(cells[label]):
            raise CcgcompError(f"{path}:{line}: the label is missing")
    rows = [(tuple(cells[i] for i in texts), _label(cells[label])) for _, cells in sheet.rows]
    _warn_of_lookalikes(path, {label for _, label in rows})
    had_choice = columns or len(sheet.headings) > len(texts) + 1
    return Labelled(rows, tuple(map(sheet.name, (*texts, label))) if had_choice else None)


def read_texts(path: Path, count: int, columns: Sequence[str] = ()) -> list[Row]:
    """Read one or two texts from each row of a table, which may have labels too."""
    usage = ",".join(["TEXT"] * count)
    if len(columns) not in (0, count):
        raise CcgcompError(f"this model takes --columns {usage}, by heading or by number")
    if count == 1 and (rows := _single_column(path)):
        return rows
    sheet = _sheet(path, columns, has_labels=True)
    texts = choose.named_columns(sheet, columns) or _text_columns(sheet)
    if len(texts) > count:
        texts = [index for index in texts if not _repeats(sheet.column(index))] or texts
    choose.exactly(count, texts, sheet, "texts", usage)
    return [Row(line, [cells[index] for index in texts]) for line, cells in sheet.rows]


def texts_after_labels(path: Path, labels: Collection[str]) -> list[str]:
    """Return a file's texts if each of its lines starts with one of these labels, or else none."""
    with suppress(CcgcompError):
        with opened(path) as file:
            is_likely = _LABEL_FIRST.match(file.readline(100).strip())
        rows = _label_first(path) if is_likely else []
        if all(label in labels for _, label in rows):
            return [text for (text,), _ in rows]
    return []


def _single_column(path: Path) -> list[Row]:
    """Return the rows of a CSV file that has one column, less any header; or else nothing."""
    text = read_text(path, MAX_FILE_BYTES)
    try:
        rows = [Row(n, cells) for n, cells in enumerate(csv.reader(io.StringIO(text)), 1) if cells]
    except csv.Error:
        return []
    if (
        not rows
        or any(len(cells) > 1 for _, cells in rows)
        or re.search("[\t;|]", rows[0].cells[0])
    ):
        return []
    return rows[bool(_TEXT.fullmatch(rows[0].cells[0].strip().lower())) :]


def holds_ratings(path: Path, columns: Sequence[str] = ()) -> bool:
    """Tell whether a file of pairs has a score for each, rather than texts alone."""
    sheet = _sheet(path, columns)
    scores = choose.score_columns(sheet)
    if columns:
        return choose.is_numeric(sheet, sheet.index(columns[-1]))
    return bool(scores) and len(sheet.headings) > 2 and not any(map(_names_misses, sheet.headings))


def read_groups(path: Path, columns: Sequence[str] = ()) -> list[tuple[list[str], list[str]]]:
    """Read each row's paraphrases and near misses. A heading such as `near miss` marks those."""
    sheet = _sheet(path, columns)
    indices = choose.named_columns(sheet, columns) or [
        index
        for index, heading in enumerate(sheet.headings)
        if not choose.is_numeric(sheet, index) and not _describes_group(heading)
    ]
    misses = [index for index in indices if _names_misses(sheet.headings[index])]
    groups = []
    for line, cells in sheet.rows:
        texts = [cells[index] for index in indices if cells[index] and index not in misses]
        groups.append((texts, others := [cells[index] for index in misses if cells[index]]))
        if not texts or len(texts + others) < 2:
            raise CcgcompError(f"{path}:{line}: a text needs a paraphrase or a near miss beside it")
    return groups


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank or comments, with their numbers."""
    lines = enumerate(map(str.strip, read_text(path, MAX_FILE_BYTES).split("\n")), 1)
    return ((number, line) for number, line in lines if line.strip(",;| ") and line[0] != "#")


def _label_first(path: Path) -> list[tuple[tuple[str, ...], str]]:
    """Return the rows of a file whose lines are a label, a space and a text; or else nothing."""
    if format_suffix(path) in (".csv", ".tsv"):
        return []
    matches = {number: _LABEL_FIRST.fullmatch(line) for number, line in _lines(path)}
    if 2 * sum(bool(match and match[2]) for match in matches.values()) <= len(matches):
        return []
    rows: list[tuple[tuple[str, ...], str]] = []
    for line, match in matches.items():
        if not (match and match[2]):
            raise CcgcompError(f"{path}:{line}: the {'text' if match else 'label'} is missing")
        words = match[2].split()
        is_tagged = all(_TAG.search(word) for word in words if any(map(str.isalpha, word)))
        text = _TAG.sub("", " ".join(words)) if is_tagged else " ".join(words)
        rows.append(((text,), match[1].removeprefix("__label__")))
    return rows


def _sheet(path: Path, names: Sequence[str], *, has_labels: bool = False) -> Sheet:
    patterns = (_LABEL, _TEXT) if has_labels else (_PARAPHRASE, _NEAR_MISS)
    named = {name.lower() for name in names if not name.isdecimal()}
    record = "a text and a label" if has_labels else "two texts"

    def is_heading(cell: str) -> bool:
        is_known = headings.is_known_heading(cell) or cell.lower() in named
        return is_known or any(each.fullmatch(headings.words_of(cell)) for each in patterns)

    def is_record(cells: list[str]) -> bool:
        return sum(map(bool, cells)) >= 2 and sum(len(c) < 40 and is_heading(c) for c in cells) < 2

    sheet = read_sheet(
        path,
        names,
        is_record,
        record,
        is_heading=is_heading,
        is_ragged=not has_labels,
        has_paragraphs=True,
    )
    if not any(sheet.headings) and _starts_with_header(sheet):
        log.warning("%s:%d is taken for the header", path, sheet.rows[0].line)
        sheet = replace(sheet, headings=sheet.rows[0].cells, rows=sheet.rows[1:])
    if sheet.separator == " " and not any(sheet.headings):
        raise CcgcompError(f"{path}: no row has {record}, parted by , ; | or tabs")
    return sheet


def _starts_with_header(sheet: Sheet) -> bool:
    """Tell whether the first row is short words, with one above labels or numbers that is none."""
    first = sheet.rows[0].cells
    if any(cell.count(" ") > 1 or is_number(cell) for cell in first) or len(sheet.rows) < 3:
        return False
    columns = ((cell, sheet.column(index)[1:]) for index, cell in enumerate(first))
    return any(
        cell not in rest
        and (all(map(is_number, rest)) or (_repeats(rest) and min(Counter(rest).values()) > 1))
        for cell, rest in columns
    )


def names_labels(heading: str) -> bool:
    return _LABEL.fullmatch(headings.words_of(heading)) is not None


def _names_misses(heading: str) -> bool:
    return _NEAR_MISS.fullmatch(headings.words_of(heading)) is not None


def _describes_group(heading: str) -> bool:
    return headings.describes_texts(heading) or headings.words_of(heading) == "kind"


def _labelled_columns(sheet: Sheet) -> list[int]:
    """Return the columns of the texts, and then that of the labels."""
    every = range(len(sheet.headings))
    labels = [i for i in every if names_labels(sheet.headings[i]) and _is_short(sheet.column(i))]
    labels = labels or [i for i in every if _repeats(sheet.column(i))]
    labels = labels or [i for i in every if not any(" " in cell for cell in sheet.column(i))]
    (label,) = choose.exactly(1, labels, sheet, "labels", _USAGE)
    texts = _text_columns(sheet, label)
    pair = [index for index in every if headings.pair_member(sheet.headings[index])]
    if len(texts) == 1 and len(pair) == 2 and texts[0] in pair and label not in pair:
        empty = [index for index in pair if not any(sheet.column(index))]
        if empty:  # or a model of pairs would be trained on single texts
            raise CcgcompError(f"{sheet.path}: the column {sheet.name(empty[0])!r} is empty")
    return [*choose.exactly(min(2, len(texts)) or 1, texts, sheet, "texts", _USAGE), label]


def _text_columns(sheet: Sheet, label: int | None = None) -> list[int]:
    texts = [index for index in choose.text_columns(sheet) if index != label]
    if all(headings.pair_member(sheet.headings[index]) for index in texts):
        return texts
    named = [i for i in texts if _TEXT.fullmatch(headings.words_of(sheet.headings[i]))]
    return named or [i for i in texts if not headings.describes_texts(sheet.headings[i])]


def _is_short(column: list[str]) -> bool:
    return all(cell.count(" ") < 4 for cell in column)


def _repeats(column: list[str]) -> bool:
    """Tell whether a column looks like labels: a few short values, each of which recurs."""
    cells = [cell for cell in column if not is_blank(cell)]
    return 2 * len(cells) > len(column) and _is_short(cells) and 2 * len(set(cells)) <= len(cells)


def _warn_of_lookalikes(path: Path, labels: set[str]) -> None:
    plain: dict[str, str] = {}
    for label in sorted(labels):
        other = plain.setdefault(unicodedata.normalize("NFKC", label).lower().rstrip("."), label)
        if other != label:
            log.warning("%s: %r and %r are read as different labels", path, other, label)


def _label(cell: str) -> str:
    """Return a cell's label, less the decimals with which a spreadsheet saves 1 as 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell)
