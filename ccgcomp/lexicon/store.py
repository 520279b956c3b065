"""A lexicon in memory: look-up, and vectors for words that it lacks."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ccgcomp.lexicon.files import read_table
from ccgcomp.lexicon.manifest import VECTORS, Listing, read_manifest, shipped_lexicon
from ccgcomp.lexicon.owners import PARAMETERS, OwnersView, find_owner
from ccgcomp.lexicon.spelling import standard
from ccgcomp.lexicon.tables import Table
from ccgcomp.lexicon.unknown import unknown_vectors
from ccgcomp.support.arrays import Array, as_tensor
from ccgcomp.support.devices import Device, pick_device

if TYPE_CHECKING:
    import torch


class _Folder(Mapping[str, Table]):
    """Tables that are read when first used, since a model needs only some."""

    def __init__(self, folder: Path, device: torch.device | None) -> None:
        self.folder, self.device = folder, device
        self.listings: dict[str, Listing] = read_manifest(folder)
        self.read: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self.read:
            table = read_table(self.folder, self.listings[name])
            self.read[name] = table.to(self.device) if self.device else table
        return self.read[name]

    def __contains__(self, name: object) -> bool:
        return name in self.listings

    def __iter__(self) -> Iterator[str]:
        return iter(self.listings)

    def __len__(self) -> int:
        return len(self.listings)


class Lexicon:
    """Tables by name. The one called "vector" holds the base vectors."""

    def __init__(self, tables: Mapping[str, Table], folder: Path | None = None) -> None:
        self.tables, self.folder = tables, folder
        self.vectors = tables[VECTORS]
        self.dim = self.vectors.shape[0]
        self.params: dict[str, float] = {}
        """The parameters that were learnt for the model which this lexicon is a view for."""
        self._whole: Lexicon | None = None

    @classmethod
    def open(cls, folder: str | Path | None = None, device: Device = None) -> Self:
        """Open a lexicon's folder, or by default the shipped lexicon."""
        folder = Path(folder or shipped_lexicon())
        is_cpu = device is None or str(device).lower() == "cpu"
        return cls(_Folder(folder, None if is_cpu else pick_device(device)), folder)

    def for_model(self, owner: str) -> Lexicon:
        """Return the lexicon as one model sees it, with what was learnt for that model."""
        whole = self._whole or self
        known = find_owner(owner, whole.tables)
        if known is None:
            return whole
        view = Lexicon(OwnersView(whole.tables, known), self.folder)
        if table := view.tables.get(PARAMETERS):
            values = table.dense(np.arange(len(table.keys)))[:, 0].tolist()
            view.params = dict(zip(table.keys, values, strict=True))
        view._whole = whole
        return view

    def stored_name(self, table: str) -> str:
        """Return the name under which the lexicon's folder holds one of its tables."""
        return self.tables.stored_names[table] if isinstance(self.tables, OwnersView) else table

    @property
    def device(self) -> torch.device:
        return self.vectors.arrays["weights"].values.device

    @property
    def is_on_cpu(self) -> bool:
        """Whether the device is the CPU, which is told without torch."""
        return getattr(self.vectors.arrays["weights"].held.values, "is_cpu", True)

    def find(self, table: str, *spellings: str) -> int | None:
        """Return the row of the first spelling that has one, or else of a variant of one."""
        return self.tables[table].find(variants(*spellings)) if table in self.tables else None

    def unknown(self, words: Sequence[str], *, convert_to_numpy: bool = False) -> Array:
        """Return vectors made from the known words in each word, and from its spelling.

        They are as long as a known word's, and the same on every machine.
        """
        spellings, place = (
            [standard(_lower(word)) for word in words],
            self._placer(convert_to_numpy),
        )
        return unknown_vectors(spellings, self.vectors, place) * self._typical_length

    def word_vectors(self, words: Sequence[str], *, convert_to_numpy: bool = False) -> Array:
        """Return the base vector of each word, known or not, as the rows of a tensor or an array.

        >>> Lexicon.open().word_vectors(["dog", "Norvex"]).shape
        torch.Size([2, 256])
        """
        rows = [self.find(VECTORS, word) for word in words]
        index = np.array([row or 0 for row in rows], np.int64)
        vectors = self.vectors.dense(self._placer(convert_to_numpy)(index))
        missing = [position for position, row in enumerate(rows) if row is None]
        unknown = [words[position] for position in missing]
        vectors[missing] = self.unknown(unknown, convert_to_numpy=convert_to_numpy)
        return vectors

    def _placer(self, convert_to_numpy: bool) -> Callable[[Array], Array]:
        return np.asarray if convert_to_numpy else partial(as_tensor, device=self.device)

    @cached_property
    def terms(self) -> dict[str, list[list[str]]]:
        """The terms of several words that `lexicon add` gave it, by first word, longest first."""
        records = (self._whole or self).vectors.provenance.get("added", ())
        added = (term.split() for record in records for term in record.get("terms", ()))
        terms: dict[str, list[list[str]]] = {}
        for words in sorted(added, key=len, reverse=True):
            terms.setdefault(words[0], []).append(words)
        return terms

    @cached_property
    def _typical_length(self) -> float:
        count = len(self.vectors.keys)
        sample = self.vectors.dense(np.arange(0, count, max(1, count // 500)))
        return float(np.sort(np.linalg.norm(sample, axis=1))[(len(sample) - 1) // 2]) or 1.0


def variants(*spellings: str) -> list[str]:
    """Return the keys to try for a word: as it is spelt, then in lower case, then unaccented."""
    keys, letters = list(spellings), "".join(spellings)
    if not (letters.isascii() and letters.islower()):
        for change in (str.lower,) if letters.isascii() else (_composed, _lower, _plain):
            keys += map(change, spellings)
    return list(dict.fromkeys(keys))


def _composed(word: str) -> str:
    """Join each accent to its letter, as it may also be written after it."""
    return unicodedata.normalize("NFC", word)


def _lower(word: str) -> str:
    return _composed(word).lower()


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.lower())
    return "".join(c for c in letters if not unicodedata.combining(c)) or word
