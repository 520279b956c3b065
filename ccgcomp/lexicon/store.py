"""A lexicon in memory: look-up, and vectors for words that it lacks."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from ccgcomp.lexicon.files import read_table
from ccgcomp.lexicon.manifest import VECTORS, Listing, read_manifest, shipped_lexicon
from ccgcomp.lexicon.owners import PARAMETERS, OwnersView, find_owner
from ccgcomp.lexicon.spelling import standard
from ccgcomp.lexicon.tables import Table
from ccgcomp.lexicon.unknown import unknown_vectors


class _Folder(Mapping[str, Table]):
    """Tables that are read when first used, since a model needs only some."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        self.folder, self.device = folder, device
        self.listings: dict[str, Listing] = read_manifest(folder)
        self.read: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self.read:
            self.read[name] = read_table(self.folder, self.listings[name]).to(self.device)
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
    def open(cls, folder: str | Path | None = None, device: torch.device | str = "cpu") -> Self:
        """Open a lexicon's folder, or by default the shipped lexicon."""
        folder = Path(folder or shipped_lexicon())
        return cls(_Folder(folder, torch.device(device)), folder)

    def for_model(self, owner: str) -> "Lexicon":
        """Return the lexicon as one model sees it, with what was learnt for that model."""
        whole = self._whole or self
        known = find_owner(owner, whole.tables)
        if known is None:
            return whole
        view = Lexicon(OwnersView(whole.tables, known), self.folder)
        if table := view.tables.get(PARAMETERS):
            view.params = dict(zip(table.keys, table.whole()[:, 0].tolist(), strict=True))
        view._whole = whole
        return view

    def stored_name(self, table: str) -> str:
        """Return the name under which the lexicon's folder holds one of its tables."""
        return self.tables.stored_names[table] if isinstance(self.tables, OwnersView) else table

    @property
    def device(self) -> torch.device:
        return self.vectors.arrays["weights"].values.device

    def find(self, table: str, *spellings: str) -> int | None:
        """Return the row of the first spelling that has one, or else of a variant of one."""
        return self.tables[table].find(variants(*spellings)) if table in self.tables else None

    def unknown(self, words: Sequence[str]) -> Tensor:
        """Return vectors made from the known words in each word, and from its spelling.

        They are as long as a known word's, and the same on every machine.
        """
        vectors = unknown_vectors([standard(_lower(word)) for word in words], self.vectors)
        return vectors * self._typical_length

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """Return the base vector of each word, known or not, as the rows of a tensor.

        >>> Lexicon.open().word_vectors(["dog", "Norvex"]).shape
        torch.Size([2, 256])
        """
        rows = [self.find(VECTORS, word) for word in words]
        index = torch.tensor([row or 0 for row in rows], dtype=torch.long, device=self.device)
        vectors = self.vectors.dense(index)
        missing = [position for position, row in enumerate(rows) if row is None]
        vectors[missing] = self.unknown([words[position] for position in missing])
        return vectors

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
        sample = torch.arange(0, count, max(1, count // 500), device=self.device)
        return float(self.vectors.dense(sample).detach().norm(dim=1).median()) or 1.0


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
