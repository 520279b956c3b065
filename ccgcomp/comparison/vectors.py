"""Unit vectors for words, from any lexicon, of which the recent ones are kept."""

from collections.abc import Sequence

import numpy as np

from ccgcomp.comparison.agreement import Floats
from ccgcomp.comparison.words import Word
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.unknown import from_spelling
from ccgcomp.support.arrays import unit_rows

_KEPT = 20_000
_OPAQUE = "name", "value"


class WordVectors:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._kept: dict[tuple[str, bool], Floats] = {}

    def of(self, words: Sequence[Word]) -> Floats:
        """Return a row for each word. An unknown name or value is not looked into for parts."""
        if len(self._kept) > _KEPT:
            self._kept = {}
        kept, lexicon = self._kept, self.lexicon
        keys = [
            (word.root if " " in word.key and word.root else word.key, word.word_class in _OPAQUE)
            for word in words
        ]
        rows = {}
        for key in set(keys).difference(kept):
            spelling, is_opaque = key
            if (row := lexicon.find(VECTORS, spelling)) is not None:
                rows[key] = row
            elif is_opaque:
                kept[key] = unit_rows(np.asarray(from_spelling(spelling, lexicon.dim), np.float32))
            else:
                kept[key] = unit_rows(lexicon.unknown([spelling], convert_to_numpy=True)[0])
        if rows:
            vectors = lexicon.vectors.dense(np.array(list(rows.values())))
            kept.update(zip(rows, unit_rows(vectors), strict=True))
        return np.array([kept[key] for key in keys], np.float32).reshape(-1, lexicon.dim)
