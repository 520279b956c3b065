"""Which words agree: a learnt model's verdicts, tabulated for the pairs that are related at all."""

from __future__ import annotations

import gzip
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgcomp.reading.knowledge import word_classes
from ccgcomp.support.atomic import replacing
from ccgcomp.support.resources import shipped

FILE = "agreement.npz"
HYPERNYMS_FILE = "hypernyms.txt.gz"
IDIOM = "i"
"""In that file, what stands before an idiom in place of a part of speech."""
LEVELS = 15
"""The stored value that stands for 1."""

RELATIONS = ("synonym", "wider", "exclusive", "opposite", "derived", "converse")
"""Each word implies the other; one implies the other; they cannot both hold; they are antonyms;
they have one root; they say the same once their roles are swapped."""

SYMMETRIES = "symmetric", "symmetric with", "reciprocal", "collective"
TRAITS = (
    *("rarity", "time", "place", "living", "physical"),
    *SYMMETRIES,
    *("denies", "affirms"),
)
"""A verb is symmetric by a teacher's verdict on its object, or on its "with" phrase. It is
reciprocal as far as "each other" follows it, and collective as far as it is said of two with no
object. The last two traits are what a word does to its infinitive, as "fail" and "manage" do."""

_SIEVE = 8_388_593  # a prime

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Agreement:
    """The relations between English lemmas, and each lemma's traits. Row 0 is any other word.

    >>> agreement = Agreement.open(shipped("lexicon") / "comparison")
    >>> agreement.between("big", "large")["synonym"] > 0.5
    True
    """

    lemmas: list[str]
    roots: Indices
    """For each lemma, the row of the word that it is derived from, or its own."""
    traits: NDArray[np.uint8]
    pairs: Indices
    """Sorted. A pair of rows is coded as `lower * len(lemmas) + higher`."""
    relations: NDArray[np.uint8]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.lemmas)}

    def related(self, first: Indices, second: Indices) -> Floats:
        """Return the relations of two broadcast arrays of rows: zeros, for an unrelated pair."""
        codes = np.minimum(first, second) * len(self.lemmas) + np.maximum(first, second)
        relations = np.zeros((*codes.shape, len(RELATIONS)), np.float32)
        likely = self._sieve[codes % _SIEVE].nonzero()
        codes = codes[likely]
        positions = self.pairs[:-1].searchsorted(codes)
        scale = (self.pairs[positions] == codes) * np.float32(1 / LEVELS)
        relations[likely] = self.relations[positions] * scale[:, None]
        return relations

    @cached_property
    def _sieve(self) -> NDArray[np.bool_]:
        """A hash table of the pairs, which spares most of the searching."""
        sieve = np.zeros(_SIEVE, bool)
        sieve[self.pairs % _SIEVE] = True
        return sieve

    def between(self, first: str, second: str) -> dict[str, float]:
        """Return the strength, from 0 to 1, of each relation between two lemmas."""
        one, other = (np.array([self.rows.get(lemma, 0)]) for lemma in (first, second))
        return dict(zip(RELATIONS, self.related(one, other)[0].tolist(), strict=True))

    @classmethod
    def open(cls, folder: Path) -> Agreement:
        with np.load(folder / FILE) as file:
            return cls(
                file["lemmas"].tobytes().decode().split("\n"),
                file["roots"].astype(np.int64),
                file["traits"].T.copy(),
                file["pairs"].astype(np.int64).cumsum(),
                file["relations"].T.copy(),
            )

    def save(self, folder: Path) -> None:
        """Write the table by columns, and its pairs as steps, since those compress best."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["lemmas"] = np.frombuffer("\n".join(self.lemmas).encode(), np.uint8)
        arrays["roots"] = self.roots.astype(np.int32)
        arrays["pairs"] = np.diff(self.pairs, prepend=0).astype(np.uint32)
        for name in ("traits", "relations"):
            arrays[name] = arrays[name].T.copy()
        with replacing(folder / FILE) as partial, partial.open("wb") as file:
            np.savez_compressed(file, **arrays)


def hypernyms(lemma: str, part: str) -> list[str]:
    """Return the words of which a noun (`n`) or a verb (`v`) is a kind, in its commonest sense.

    >>> "animal" in hypernyms("dog", "n"), "dog" in hypernyms("animal", "n")
    (True, False)
    """
    return _hypernyms().get((part, lemma), "").split()


def is_idiom(words: Sequence[str]) -> bool:
    """Tell whether a phrase, less its articles, means something else than its words do.

    >>> is_idiom(["sea", "lion"]), is_idiom(["oak", "tree"])
    (True, False)
    """
    phrase, classes = "_".join(words), word_classes()
    is_listed = (IDIOM, phrase) in _hypernyms() or phrase in classes.idioms
    return is_listed and words[-1] not in classes.persons  # "an old man" is a man in any sense


def breadth(lemma: str, part: str) -> int:
    """Count the words that are kinds of a noun or of a verb."""
    return _breadths()[part, lemma]


@cache
def _breadths() -> Counter[tuple[str, str]]:
    return Counter((part, word) for (part, _), own in _hypernyms().items() for word in own.split())


@cache
def _hypernyms() -> dict[tuple[str, str], str]:
    text = gzip.decompress(
        (shipped("lexicon") / "comparison" / HYPERNYMS_FILE).read_bytes()
    ).decode()
    rows = (line.split(" ", 2) for line in text.split("\n"))
    return {(part, lemma): wider for part, lemma, wider in rows}
