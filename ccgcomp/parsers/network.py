"""The built-in supertagger's network: a BiLSTM that scores each word's category and head."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor, nn

from ccgcomp.english.lemmas import dictionary_lemmas, normalised
from ccgcomp.english.verbs import transitivity

FORBIDDEN = -1e4
BANDS = (1, 2, 3, 4, 6, 9, 15)
"""The greatest distance from a word to its head in each band but the last."""


@dataclass(frozen=True)
class Sizes:
    vector: int = 80
    spelling: int = 64
    hidden: int = 160
    layers: int = 2
    arc: int = 96


def features(word: str) -> tuple[str, ...]:
    """Return a word's form, endings, shape, possible parts of speech, and transitivity."""
    form = normalised(word) if word.isalpha() else re.sub(r"\d", "0", normalised(word))
    last = form.rpartition("-")[2]
    lemmas = dictionary_lemmas(last)
    parts = " ".join([part + "=" * (last in lemmas[part]) for part in sorted(lemmas)])
    shape = _shape(word[:20])
    objects = round(5 * transitivity(lemmas["VERB"][0])) if "VERB" in lemmas else ""
    spelling = f"={form}", f"-{form[-3:]}", f"~{form[-2:]}", f"{form[:1]}~", f"#{shape}"
    return *spelling, f"@{parts}", f"^{objects}"


def _shape(word: str) -> str:
    """Return "Xx-0" for "Covid-19": the kind of each run of characters."""
    if word.isascii() and word.isalpha() and word[1:].islower():
        return "Xx" if word[0].isupper() else "x"
    kinds = re.sub(r"[^\W\d]", lambda letter: "xX"[letter[0].isupper()], word)
    return re.sub(r"\d+", "0", re.sub(r"(.)\1+", r"\1", kinds))


class Network(nn.Module):
    """Sentences of a batch have one length, so no padding makes one depend on another."""

    def __init__(self, sizes: Sizes, spellings: int, categories: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.sizes, width = sizes, 2 * sizes.hidden
        self.spelling = nn.EmbeddingBag(spellings, sizes.spelling, mode="sum", padding_idx=0)
        self.lstm = nn.LSTM(
            sizes.vector + sizes.spelling,
            sizes.hidden,
            sizes.layers,
            batch_first=True,
            bidirectional=True,
        )
        self.dropout = nn.Dropout(dropout)
        self.tag = nn.Linear(width, categories)
        self.arcs = nn.Linear(width, 2 * sizes.arc)
        self.biaffine = nn.Linear(sizes.arc, sizes.arc)
        self.distance = nn.Linear(sizes.arc, len(BANDS) + 1)
        nn.init.normal_(self.spelling.weight[1:], std=0.1)

    def forward(self, vectors: Tensor, spellings: Tensor) -> tuple[Tensor, Tensor]:
        """Return logits: tags as (batch, words, categories), heads as (batch, words, 1 + words)."""
        batch, length, _ = vectors.shape
        spelt = self.spelling(spellings.flatten(0, 1)).unflatten(0, (batch, length))
        states = self.dropout(self.lstm(self.dropout(torch.cat([vectors, spelt], 2)))[0])
        dependants, heads = nn.functional.elu(self.arcs(states)).chunk(2, 2)
        arcs = self.biaffine(dependants) @ heads.transpose(1, 2)
        positions = torch.arange(length, device=vectors.device)
        apart = positions[:, None] - positions
        bands = torch.bucketize(apart, positions.new_tensor(BANDS))
        arcs = arcs + self.distance(dependants).gather(2, bands.expand(batch, -1, -1))
        # The first word heads the sentence, and any other's head is to its left.
        root = torch.where(positions == 0, 0.0, FORBIDDEN).expand(batch, -1)[:, :, None]
        return self.tag(states), torch.cat([root, arcs.masked_fill(apart <= 0, FORBIDDEN)], 2)


class Vocabulary:
    """Row 0 of each table is for what is unknown."""

    def __init__(self, words: Sequence[str], spellings: Sequence[str]) -> None:
        self.words, self.spellings = list(words), list(spellings)
        self._words = {word: row for row, word in enumerate(words)}
        self._spellings = {feature: row for row, feature in enumerate(spellings)}
        self.rows = lru_cache(maxsize=1 << 17)(self._rows)

    def _rows(self, word: str) -> tuple[int, ...]:
        """Return the row of a word's vector, and the rows of its spelling's features.

        An unknown word with a hyphen takes the vector of its last part. All currencies are alike.
        """
        word = "$" if len(word) == 1 and unicodedata.category(word) == "Sc" else word
        form = normalised(word)
        row = self._words.get(form) or self._words.get(form.rpartition("-")[2], 0)
        return row, *[self._spellings.get(feature, 0) for feature in features(word)]
