"""What nouns stand for: a time, or a person, thing or group, as the `pronouns` recipe finds."""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.lists import words
from ccgcomp.support.resources import shipped

_DATES = words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may"
    " june july august september october november december today tonight tomorrow yesterday"
)
TIMES = _DATES | words("year month week day night morning evening decade century time")
TIMES |= words("once twice before")
AHEAD = words("tomorrow tonight next soon")
"""With one of these, a present tense speaks of the future."""
TIMES_AND_AMOUNTS = _DATES | words("noon midday midnight now then a.m. p.m. am pm o'clock")
TIMES_AND_AMOUNTS |= words("% percent $ £ € ¥")
"""No "by" phrase with one of these for its head names an agent."""
CIRCUMSTANCES = words("day instant minute moment night place reason time way week year")
"""A clause after one of these nouns need have no gap: "the day she left"."""
KINDS_FILE = "nouns.tsv.gz"


class Kind(NamedTuple):
    """What a noun stands for. Each field is a probability."""

    person: float
    female: float
    """If it is a person."""
    thing: float
    """That it is something which a text goes on to call "it", as a date seldom is."""
    collective: float
    """That it is called "they" though it is singular."""


Kinds = Mapping[str, Kind]
"""The kinds of common nouns, in lower case, and of the capitalised words of names."""


class _SavedKinds(Mapping[str, Kind]):
    """The rows of a file, each converted when it is asked for, as a text needs few of them."""

    def __init__(self, rows: dict[str, str]) -> None:
        self._rows = rows

    def __getitem__(self, word: str) -> Kind:
        return Kind(*[int(cell) / 100 for cell in self._rows[word].split("\t")])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


def read_kinds(path: Path) -> Kinds:
    """Read the kinds that `write_kinds` wrote."""
    _, *lines = gzip.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")
    return _SavedKinds(dict(line.split("\t", 1) for line in lines))


def write_kinds(kinds: Kinds, path: Path) -> None:
    """Write a row of percentages for each word."""
    rows: list[tuple[str, ...]] = [("word", *Kind._fields)]
    for word, kind in sorted(kinds.items()):
        rows.append((word, *[str(round(100 * share)) for share in kind]))
    text = "".join("\t".join(row) + "\n" for row in rows)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


@cache
def shipped_kinds() -> Kinds:
    return read_kinds(shipped("lexicon") / "pronouns" / KINDS_FILE)


def names_person(word: str) -> bool:
    """Tell whether a word is a person's name, as one with a capital is if nothing else is known."""
    kind = shipped_kinds().get(word)
    return word.istitle() and (kind.person > 0.5 if kind else not dictionary_lemmas(word.lower()))


def may_act(word: str) -> bool:
    """Tell whether a word may stand for a person or a group, as any but a noun for a thing may.

    >>> may_act("bakers"), may_act("Norvex"), may_act("kettle")
    (True, True, False)
    """
    lemmas = dictionary_lemmas(word.lower())
    kind = shipped_kinds().get(lemmas["NOUN"][0]) if "NOUN" in lemmas else None
    return not kind or names_person(word) or kind.person + kind.collective > 0.03
