"""What WordNet says of each lemma, as a vector among the base vectors.

Vectors from text put words together that occur together. A dictionary knows which mean the same.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize

from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import read_text

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# Pointers, by their symbols in wninput(5): broader or similar, narrower, and derived.
_RELATIONS = ("@", "&", "$", "^"), ("~",), ("+",)
_COMMON = 1e-4  # a word this frequent counts half in a definition
_OWN_SHARE = 0.3  # what a word keeps of itself among its synonyms

Key = tuple[str, str]
"""A synset's part of speech and its offset, or a lemma's part of speech and its spelling."""


@dataclass(frozen=True)
class Synset:
    words: list[str]
    pointers: list[tuple[str, Key]]
    definition: list[str]
    file: int = 0
    """The number of its lexicographer's file, in lexnames(5): 4 holds acts, and 18 people."""
    lexical: tuple[tuple[str, int, Key, int], ...] = ()
    """The pointers between single words: a symbol, an index of `words`, a synset, and its word."""
    frames: frozenset[int] = frozenset()
    """A verb's sentence frames, as numbered in wninput(5)."""


class WordNet:
    """The database files of WordNet 3, in the format of wndb(5)."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[Key, Synset] = {}
        self.senses: dict[Key, list[Key]] = {}
        """The commonest first."""
        try:
            for part, name in PARTS.items():
                self.synsets.update(_synset(part, line) for line in _lines(folder / f"data.{name}"))
                for lemma, _, count, *rest in map(str.split, _lines(folder / f"index.{name}")):
                    self.senses[part, lemma] = [(part, offset) for offset in rest[-int(count) :]]
        except (FileNotFoundError, IndexError, ValueError):
            raise CcgcompError(
                f"{folder} does not hold WordNet's data.* and index.* files:"
                " install it (wordnet-base, on Debian) and --set wordnet=FOLDER"
            ) from None


def _lines(path: Path) -> Iterator[str]:
    return (line for line in read_text(path).splitlines() if line[:1].strip())  # not the licence


def _synset(part: str, line: str) -> tuple[Key, Synset]:
    head, _, gloss = line.partition("|")
    offset, file, _, count, *fields = head.split()
    end = 2 * int(count, 16)
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    pointers = [(fields[i], (fields[i + 2].replace("s", "a"), fields[i + 1])) for i in starts]
    ends = [divmod(int(fields[i + 3], 16), 256) for i in starts]
    synset = Synset(
        [word.lower().partition("(")[0] for word in fields[:end:2]],
        pointers,
        re.findall("[a-z]+", gloss.partition('"')[0].lower()),  # examples are in quotes
        int(file),
        tuple(
            (symbol, source - 1, key, target - 1)
            for (symbol, key), (source, target) in zip(pointers, ends, strict=True)
            if source
        ),
        frozenset(map(int, fields[starts.stop + 2 :: 3])),
    )
    return (part, offset), synset


class Senses:
    """Each synset as five vectors: its words, its definition, and three kinds of related synset."""

    def __init__(
        self, wordnet: WordNet, lemmas: Sequence[str], vectors: Tensor, frequency: Tensor
    ) -> None:
        self.wordnet, self.vectors = wordnet, vectors
        self.words = {lemma: row for row, lemma in enumerate(lemmas)}
        self.rows = {key: row for row, key in enumerate(wordnet.synsets)}
        synsets, count = wordnet.synsets.items(), len(self.rows)
        members = (
            (
                self.rows[key],
                self.words[word],
                (wordnet.senses[key[0], word].index(key) + 1) ** -0.5,
            )
            for key, synset in synsets
            for word in synset.words
            if word in self.words
        )
        weights = (_COMMON / (_COMMON + frequency)).tolist()
        defining = (
            (self.rows[key], row, weights[row])
            for key, synset in synsets
            for word in synset.definition
            if (row := self.words.get(word, self.words.get(word.removesuffix("s")))) is not None
        )
        self.views = [
            _summed(members, vectors, count),
            normalize(_summed(defining, vectors, count)),
        ]
        for symbols in _RELATIONS:
            links = (
                (self.rows[key], self.rows[other], 1.0)
                for key, synset in synsets
                for symbol, other in synset.pointers
                if symbol in symbols
            )
            self.views.append(normalize(_summed(links, normalize(self.views[0]), count)))

    def meanings(self, parts: Iterable[str]) -> Tensor:
        """Return each lemma's unit vector from its senses as these parts of speech, or zero."""
        senses = [
            (row, self.rows[key], len(keys) ** 0.5 / rank)
            for part in parts
            for lemma, row in self.words.items()
            for keys in [self.wordnet.senses.get((part, lemma), [])]
            for rank, key in enumerate(keys, 1)
        ]
        synonyms, *others = (_summed(senses, view, len(self.words)) for view in self.views)
        synonyms -= (1 - _OWN_SHARE) * (synonyms * self.vectors).sum(1, keepdim=True) * self.vectors
        return normalize(torch.stack([_centred(view) for view in (synonyms, *others)]).sum(0))


def _summed(cells: Iterable[tuple[int, int, float]], vectors: Tensor, count: int) -> Tensor:
    """Return the weighted sum of its columns' vectors for each row."""
    rows, columns, weights = np.array(list(cells)).reshape(-1, 3).T
    positions = rows.astype(int), columns.astype(int)
    matrix = csr_array((weights.astype(np.float32), positions), (count, len(vectors)))
    return torch.from_numpy(matrix @ vectors.numpy())


def _centred(vectors: Tensor) -> Tensor:
    """Centre the vectors, but leave rows of zeros as they are."""
    vectors, is_known = normalize(vectors), vectors.any(1, keepdim=True)
    return normalize(vectors - vectors.sum(0) / (1 + is_known.sum())) * is_known
