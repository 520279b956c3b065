"""The built-in supertagger's network: a BiLSTM that scores each word's category and head."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ccgcomp.english.lemmas import dictionary_lemmas, normalised
from ccgcomp.english.verbs import transitivity

FORBIDDEN = -1e4
BANDS = (1, 2, 3, 4, 6, 9, 15)
"""The greatest distance from a word to its head in each band but the last."""

Weights = Mapping[str, NDArray[np.float32]]
"""A network's arrays, under the names that torch gives them."""


@dataclass(frozen=True)
class Sizes:
    vector: int = 80
    spelling: int = 64
    hidden: int = 160
    layers: int = 2
    arc: int = 96

    def shapes(self, spellings: int, categories: int) -> dict[str, tuple[int, ...]]:
        """Return the shape of each of the weights."""
        width, gates = 2 * self.hidden, 4 * self.hidden
        layers = {
            "tag.{}": (categories, width),
            "arcs.{}": (2 * self.arc, width),
            "biaffine.{}": (self.arc, self.arc),
            "distance.{}": (len(BANDS) + 1, self.arc),
        }
        for layer, direction in product(range(self.layers), ("", "_reverse")):
            inputs = width if layer else self.vector + self.spelling
            layers[f"lstm.{{}}_ih_l{layer}{direction}"] = gates, inputs
            layers[f"lstm.{{}}_hh_l{layer}{direction}"] = gates, self.hidden
        return {
            "spelling.weight": (spellings, self.spelling),
            **{name.format("weight"): shape for name, shape in layers.items()},
            **{name.format("bias"): shape[:1] for name, shape in layers.items()},
        }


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
