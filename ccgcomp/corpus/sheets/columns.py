"""A table, and which of its columns hold what. Where that is unclear, no column is chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ccgcomp.corpus.sheets.headings import Holds, pair_member, words_of
from ccgcomp.corpus.sheets.numbers import is_blank, is_number
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.support.table_files import Row


@dataclass(frozen=True)
class Sheet:
    """A table. Every row has a cell for each heading, and with no header the headings are empty."""

    path: Path
    separator: str
    headings: list[str]
    rows: list[Row]
    gaps: list[int]
    """The lines of the empty rows that stand among them."""

    @property
    def indices(self) -> range:
        return range(len(self.headings))

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def name(self, index: int) -> str:
        """Return a column's heading or, if it has none, its number from 1."""
        return self.headings[index] or str(index + 1)

    def index(self, name: str) -> int:
        """Return the index of the column that a user names by heading, or by number from 1."""
        matches = [i for i, text in enumerate(self.headings) if text.lower() == name.lower()]
        if name and len(matches) == 1:
            return matches[0]
        if name.isdecimal() and 1 <= int(name) <= len(self.headings):
            return int(name) - 1
        if name and matches:
            raise CcgcompError(f"{self.path}: several columns are headed {name!r}: give a number")
        names = list(map(self.name, self.indices))
        hint = suggestion(name, names) or f": it has {', '.join(names)}"
        raise CcgcompError(f"{self.path} has no column {name!r}{hint}")

    def named(self, names: Sequence[str]) -> list[int]:
        """Return the indices of the columns that a user named."""
        indices = list(map(self.index, names))
        if len(set(indices)) < len(indices):
            raise CcgcompError(f"{self.path}: --columns names one column twice")
        return indices

    def headed(self, kind: Holds) -> list[int]:
        """Return the columns whose headings say that they hold one kind of thing."""
        return [index for index, heading in enumerate(self.headings) if heading in kind]

    def notes(self) -> list[int]:
        """Return the columns whose headings name facts about the texts, such as their genre."""
        notes = self.headed(Holds.NOTES)
        if self.headed(Holds.NEAR_MISSES):  # beside "neg", "pos" is no part of speech
            return [i for i in notes if "pos" not in words_of(self.headings[i]).split()]
        return notes

    def texts(self) -> list[int]:
        """Return the columns that could hold texts: a headed pair in its order, if there is one."""
        full = [i for i in self.indices if 2 * sum(map(bool, self.column(i))) > len(self.rows)]
        candidates = [index for index in full if not are_numbers(self.column(index))]
        paired = sorted((half, i) for i in candidates if (half := pair_member(self.headings[i])))
        mates = {(name, 1 - side) for (name, side), _ in paired}
        if whole := [index for half, index in paired if half in mates]:
            return whole
        for index, heading in enumerate(self.headings):
            if pair_member(heading) in mates and not any(self.column(index)):
                raise CcgcompError(f"{self.path}: the column {heading!r} is empty")
        texts = sorted(set(candidates) - set(self.notes()))
        return texts if len(texts) >= 2 else candidates

    def prose(self, least: int, label: int | None = None) -> list[int]:
        """Return the likeliest of `texts`, beside a `label` column, trying for `least` of them."""
        texts = [index for index in self.texts() if index != label]
        if len(texts) > 1 and all(pair_member(self.headings[index]) for index in texts):
            return texts
        named = [index for index in texts if self.headings[index] in Holds.TEXTS]
        plain = sorted(set(texts) - {*self.notes(), *self.headed(Holds.LABELS)})
        # A column headed "comment" holds the texts if it has sentences, and too few others do.
        long = [index for index in texts if index in plain or not is_short(self.column(index))]
        return next((each for each in (named, plain) if len(each) >= least), long)

    def scores(self) -> list[int]:
        """Return the columns that could hold the scores."""
        candidates = [index for index in self.indices if are_numbers(self.column(index))]
        if len(self.headings) <= 3:
            return [i for i in candidates if self.headings[i] not in Holds.IDS]
        candidates = [i for i in candidates if self.headings[i] not in Holds.OTHER_NUMBERS]
        named = [index for index in candidates if self.headings[index] in Holds.SCORES]
        return named or [i for i in candidates if i or not _counts_up(self.column(i))]

    def exactly(self, count: int, candidates: list[int], what: str, usage: str) -> list[int]:
        """Return the candidate columns if there are `count`, or raise an error that names them."""
        if len(candidates) == count:
            return candidates
        names = ", ".join(map(self.name, candidates or self.indices))
        if not candidates:
            cause = f"none of the columns ({names}) holds the {what}"
        elif len(candidates) < count:
            cause = f"two columns of {what} are needed, and only one ({names}) holds any"
        else:
            cause = f"{len(candidates)} columns ({names}) could hold the {what}"
        raise CcgcompError(
            f"{self.path}: {cause}: choose with --columns {usage}, by heading or by number"
        )

    def require(self, indices: Sequence[int], fault: str = "a text is missing") -> None:
        """Refuse the first row that leaves one of some columns empty."""
        for line, cells in self.rows:
            if not all(cells[index] for index in indices):
                raise CcgcompError(f"{self.path}:{line}: {fault}")


def column_names(columns: str | Iterable[object]) -> list[str]:
    """Return the names in a value of `--columns`, which commas part unless it is a list."""
    listed = columns.split(",") if isinstance(columns, str) and columns else columns
    return [str(column).strip() for column in listed]


def are_numbers(column: list[str]) -> bool:
    """Say whether most of a column's first values are numbers."""
    cells = [cell for cell in column if not is_blank(cell)][:1000]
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
