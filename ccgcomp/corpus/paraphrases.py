"""Files of texts that say the same, or nearly: triples, edits, inferences and SugarCrepe++."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ccgcomp.corpus.sheets import read_sheet
from ccgcomp.corpus.sheets.headings import Holds, pair_member, words_of
from ccgcomp.errors import CcgcompError
from ccgcomp.support.table_files import Row
from ccgcomp.support.text_files import read_text

TRIPLE_COLUMNS = "sentence", "paraphrase", "near_miss"
EDIT_COLUMNS = "first", "second", "expected"

_VERDICTS = {"same": True, "different": False}
_FOLLOWS = {"entailment", "entails", "entailed"}
_INFERENCES = _FOLLOWS | {"neutral", "contradiction", "not_entailment", "non_entailment"}


class Triple(NamedTuple):
    """Two texts that say the same, and a third that looks like the first but does not."""

    sentence: str
    paraphrase: str
    near_miss: str


class Edit(NamedTuple):
    """Two texts, and whether they say the same."""

    first: str
    second: str
    is_same: bool
    kind: str = ""
    """The kind of the texts' main difference, where the file gives one."""


def intended_columns(path: Path) -> Sequence[str]:
    """Return the columns of triples or of edits if a table's header has most of them, or else none.

    A table with a column of scores in place of a missing column is neither.
    """
    try:
        sheet = read_sheet(path)
    except CcgcompError:
        return ()
    headings = set(map(_name, sheet.headings)) - {""}
    has_verdicts = any(_name(cell) in _VERDICTS for row in sheet.rows[:10] for cell in row.cells)
    is_rated = sheet.headed(Holds.SCORES) or sheet.scores()
    for names in (TRIPLE_COLUMNS, EDIT_COLUMNS):
        is_whole = headings >= set(names) and (names is TRIPLE_COLUMNS or has_verdicts)
        is_meant = names[-1] in headings or headings <= {*names, "kind"}
        if is_whole or (len(headings & set(names)) > 1 and is_meant and not is_rated):
            return names
    return ()


def read_columns(path: Path, names: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """Read some headed columns of a table. A missing column of `optional` is read as empty.

    A heading is matched by its words, so the name `near_miss` finds `Near miss` and `nearMiss`.
    """
    sheet = read_sheet(path, names, _listed(names))
    headings = list(map(_name, sheet.headings))
    if missing := [name for name in names if name not in headings]:
        raise CcgcompError(f"{path} has no column {missing[0]!r}: it needs {_listed(names)}")
    indices = [replace(sheet, headings=headings).index(name) for name in names]
    for name, index in zip(names, indices, strict=True):
        sheet.require([index], f"the column {name!r} is empty")
    indices += [headings.index(name) if name in headings else -1 for name in optional]
    return [Row(line, [[*cells, ""][index] for index in indices]) for line, cells in sheet.rows]


def read_triples(path: Path) -> list[Triple]:
    """Read a table with the columns of `TRIPLE_COLUMNS`."""
    return [Triple(*cells) for _, cells in read_columns(path, TRIPLE_COLUMNS)]


def read_edits(path: Path) -> list[Edit]:
    """Read a table with the columns of `EDIT_COLUMNS`, and perhaps `kind`."""
    edits = []
    for line, (first, second, verdict, kind) in read_columns(path, EDIT_COLUMNS, ["kind"]):
        plain = unicodedata.normalize("NFKC", verdict).lower().rstrip(".")
        if plain not in _VERDICTS:
            raise CcgcompError(f"{path}:{line}: expected same or different, found {verdict!r}")
        edits.append(Edit(first, second, _VERDICTS[plain], kind.lower()))
    return edits


def read_inferences(path: Path, is_rated: bool = False) -> list[tuple[str, str, bool]]:
    """Read premises and hypotheses, each pair with whether it is labelled `entailment`.

    A table gives no pairs if it has no such labels or, unless `is_rated`, if it has scores too, as
    SICK has. A pair labelled "-", on which raters disagreed, is left out.
    """
    try:
        sheet = read_sheet(path)
    except CcgcompError:
        return []
    columns = ([_name(cell) for cell in sheet.column(index)] for index in sheet.indices)
    labelled = [own for own in columns if 2 * sum(x in _INFERENCES for x in own) > len(own)]
    if not labelled or (sheet.headed(Holds.SCORES) and sheet.scores() and not is_rated):
        return []
    texts = [index for index in sheet.prose(2) if _name(sheet.column(index)[0]) not in _INFERENCES]
    sides = {member[1]: i for i in sheet.indices if (member := pair_member(sheet.headings[i]))}
    first, second = (sides[0], sides[1]) if len(sides) == 2 else [*texts, -1, -1][:2]
    if second < 0 or (len(sides) < 2 and texts[2:]):
        raise CcgcompError(f"{path}: head the two columns of texts 'premise' and 'hypothesis'")
    sheet.require([first, second])
    rows = [(row, label) for row, label in zip(sheet.rows, labelled[0], strict=True) if label]
    for row, label in rows:
        if label not in _INFERENCES:
            expected = "expected entailment, neutral, contradiction or not_entailment"
            raise CcgcompError(f"{path}:{row.line}: {expected}, found {label!r}")
    return [(row.cells[first], row.cells[second], label in _FOLLOWS) for row, label in rows]


def read_sugarcrepe(path: Path) -> list[Triple]:
    """Read a published file of SugarCrepe++."""
    keys = "caption", "caption2", "negative_caption"
    try:
        rows = json.loads(read_text(path))
    except (RecursionError, ValueError) as error:
        raise CcgcompError(f"{path} is not JSON: {error}") from None
    triples = []
    for number, row in enumerate(rows if isinstance(rows, list) else [{}], 1):
        try:
            triples.append(Triple(*(row[key].strip() for key in keys)))
        except (AttributeError, KeyError, TypeError):
            raise CcgcompError(
                f"{path} is not a file of SugarCrepe++: item {number} of its list needs the texts"
                f" {_listed(keys)}"
            ) from None
    return triples


def _name(heading: str) -> str:
    return words_of(heading).replace(" ", "_")


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
