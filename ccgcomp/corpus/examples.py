"""Users' files of examples: texts alone, in pairs or with labels, and groups of paraphrases."""

import logging
import re
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets import read_sheet
from ccgcomp.corpus.sheets.columns import Sheet, are_numbers, column_names, is_short, repeats
from ccgcomp.corpus.sheets.headings import Holds, pair_member, words_of
from ccgcomp.corpus.sheets.numbers import is_blank
from ccgcomp.errors import CcgcompError
from ccgcomp.support.table_files import TABLES, Row, read_grid
from ccgcomp.support.text_files import format_suffix, opened

log = logging.getLogger(__name__)

_LABEL_FIRST = re.compile(r"(-?\d+|__label__\S+)(?:[^\S\t]+([^\t]*\S))?")
_TAG = re.compile(r"(?<=\S)_[A-Z]+\b")
_USAGE = "TEXT,LABEL or FIRST,SECOND,LABEL"


class Labelled(NamedTuple):
    rows: list[tuple[tuple[str, ...], str]]
    """For each example its one or two texts, and its label."""
    columns: tuple[str, ...] | None = None
    """The columns that the examples came from, if there was a choice."""


def read_texts(path: Path, count: int, columns: str | Sequence[str] = ()) -> list[Row]:
    """Read one or two texts from each row of a table, from columns that are named or evident.

    An empty row gives empty texts, so that results can stand beside their inputs.
    """
    columns, usage = column_names(columns), "TEXT" if count == 1 else "FIRST,SECOND"
    if len(columns) not in (0, count):
        raise CcgcompError(f"give --columns as {usage}, by heading or by number")
    sheet = read_sheet(path, columns, None if count == 1 else "two texts")
    texts = sheet.named(columns) or sheet.prose(count)
    if len(texts) > count:
        texts = [index for index in texts if not repeats(sheet.column(index))] or texts
    sheet.exactly(count, texts, "texts", usage)
    rows = [Row(line, [cells[index] for index in texts]) for line, cells in sheet.rows]
    return sorted(rows + [Row(line, [""] * count) for line in sheet.gaps])


def read_labelled(path: Path, columns: Sequence[str] = ()) -> Labelled:
    """Read a table of texts and labels, or lines that each start with a label, as lambeq's do."""
    if not columns and (rows := _label_first(path)):
        return Labelled(rows)
    if len(columns) not in (0, 2, 3):
        raise CcgcompError(f"--columns takes two or three names or numbers, as {_USAGE}")
    sheet = read_sheet(path, columns, "a text and a label")
    *texts, label = sheet.named(columns) or _labelled_columns(sheet)
    sheet.require(texts)
    for line, cells in sheet.rows:
        if is_blank(cells[label]):
            raise CcgcompError(f"{path}:{line}: the label is missing")
    rows = [(tuple(cells[i] for i in texts), _label(cells[label])) for _, cells in sheet.rows]
    _warn_of_lookalikes(path, {label for _, label in rows})
    had_choice = columns or len(sheet.headings) > len(texts) + 1
    return Labelled(rows, tuple(map(sheet.name, (*texts, label))) if had_choice else None)


def texts_after_labels(path: Path, labels: Collection[str]) -> list[str]:
    """Return a file's texts if each line starts with one of `labels`, or else an empty list."""
    with opened(path) as file:
        first = _LABEL_FIRST.match(file.readline(100).strip())
    if not (first and first[1].removeprefix("__label__") in labels):
        return []
    try:
        rows = _label_first(path)
    except CcgcompError as error:
        log.warning("%s; so each line is read whole, with any label", error)
        return []
    if all(label in labels for _, label in rows):
        return [text for (text,), _ in rows]
    log.warning("%s has labels that the model lacks, so each line is read whole", path)
    return []


def holds_ratings(path: Path, columns: Sequence[str] = ()) -> bool:
    """Say whether a file of pairs has a score for each pair, and not only texts."""
    sheet = read_sheet(path, columns, "two texts", is_ragged=True)
    if columns:
        return are_numbers(sheet.column(sheet.index(columns[-1])))
    return bool(sheet.scores()) and len(sheet.headings) > 2 and not sheet.headed(Holds.NEAR_MISSES)


def read_groups(path: Path, columns: Sequence[str] = ()) -> list[tuple[list[str], list[str]]]:
    """Read each row's paraphrases, and its near misses from columns such as `near miss`."""
    sheet = read_sheet(path, columns, "two texts", is_ragged=True)
    indices = sheet.named(columns) or _group_columns(sheet)
    misses = [index for index in indices if sheet.headings[index] in Holds.NEAR_MISSES]
    groups = []
    for line, cells in sheet.rows:
        texts = [cells[index] for index in indices if cells[index] and index not in misses]
        groups.append((texts, others := [cells[index] for index in misses if cells[index]]))
        if not texts or len(texts + others) < 2:
            raise CcgcompError(f"{path}:{line}: a text needs a paraphrase or a near miss beside it")
    return groups


def _label_first(path: Path) -> list[tuple[tuple[str, ...], str]]:
    """Return the rows of a file whose lines are a label, a space and a text; or else nothing."""
    if format_suffix(path) in TABLES:
        return []
    matches = {n: _LABEL_FIRST.fullmatch(line.strip()) for n, line in read_grid(path).listed("#")}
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


def _group_columns(sheet: Sheet) -> list[int]:
    """Return the columns of a group's texts, starting with the text that the others paraphrase."""
    indices = [i for i in sheet.indices if not are_numbers(sheet.column(i))]
    indices = [i for i in indices if words_of(sheet.headings[i]) != "kind"]
    for index in indices if len(indices) > 2 else ():
        if _holds_verdicts(sheet, index):
            raise CcgcompError(
                f"{sheet.path}: the column {sheet.name(index)!r} holds labels, so some rows may be"
                " no paraphrases: use --method classify, or name the texts with --columns"
            )
    texts = sorted(set(indices) - set(sheet.notes()))
    return sorted(texts, key=lambda index: _names_second_text(sheet.headings[index]))


def _holds_verdicts(sheet: Sheet, index: int) -> bool:
    """Say whether a column sorts the rows into kinds, as `entailment` and `contradiction` do."""
    heading, cells = sheet.headings[index], sheet.column(index)
    if heading:
        is_labels = heading in Holds.LABELS and not pair_member(heading)
    else:
        has_phrases = any(" " in cell for cell in sheet.rows[0].cells)
        is_labels = has_phrases and repeats(cells) and " " not in "".join(cells)
    return is_labels and len(set(cells)) > 1


def _names_second_text(heading: str) -> bool:
    member = pair_member(heading)
    is_paraphrase = words_of(heading).startswith(("paraphrase", "pos"))
    return is_paraphrase or bool(member and member[1])


def _labelled_columns(sheet: Sheet) -> list[int]:
    """Return the columns of the texts, and then the column of the labels."""
    every, headed = sheet.indices, sheet.headed(Holds.LABELS)
    labels = [i for i in headed if is_short(sheet.column(i))]
    # Phrases under "label" are labels, but under "topic" or "target" they may be texts.
    labels = labels or [i for i in headed if re.search("(?i)label|class", sheet.headings[i])]
    labels = labels or [i for i in every if repeats(sheet.column(i))]
    labels = labels or [i for i in every if not any(" " in cell for cell in sheet.column(i))]
    (label,) = sheet.exactly(1, labels, "labels", _USAGE)
    texts = sheet.prose(1, label)
    return [*sheet.exactly(min(2, len(texts)) or 1, texts, "texts", _USAGE), label]


def _warn_of_lookalikes(path: Path, labels: set[str]) -> None:
    plain: dict[str, str] = {}
    for label in sorted(labels):
        other = plain.setdefault(unicodedata.normalize("NFKC", label).lower().rstrip("."), label)
        if other != label:
            log.warning("%s: %r and %r are read as different labels", path, other, label)


def _label(cell: str) -> str:
    """Return a cell's label, with its accents composed, and 1 for a spreadsheet's 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", unicodedata.normalize("NFC", cell))
