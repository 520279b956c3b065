"""Vectors for words that a lexicon lacks: from the known words in them, and from their spelling."""

import hashlib
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.english.inflection import FUSED_PREFIXES, SUFFIXES
from ccgcomp.lexicon.spelling import standard
from ccgcomp.lexicon.tables import Table
from ccgcomp.support.arrays import Array, detached, is_tensor, unit_rows

_LONGEST = 60  # letters of a word that are read
_CHUNK = re.compile(r"[^\W\d_]+|[0-9]+")
_OFTEN_DROPPED = "aeiouchnr"  # as is one of a doubled letter
_SHORT_WORD_ROWS = 8000  # a word of three letters is a part only if it is as common as this

# How much of a vector comes from the parts. The rest, from spelling, keeps such words apart.
_JOINED, _BUILT, _MISSPELT = 0.9, 0.7, 0.55


class Parts(NamedTuple):
    """The known words in an unknown one."""

    weights: dict[int, float]
    """The weight of each known word, by its row."""
    share: float
    """How much of the word's vector they give, from 0 to 1."""


def unknown_vectors(words: Sequence[str], known: Table, place: Callable[[Array], Array]) -> Array:
    """Return a unit vector for each word in lower case, given the vectors of the known words.

    `place` turns a numpy array into what the work is done on: itself, or a tensor on a device.
    """
    splits, dim = [parts_of(word, known.index) for word in words], known.shape[0]
    spelt = np.array([from_spelling(word, dim) for word in words], np.float32).reshape(-1, dim)
    cells = [(index, *cell) for index, parts in enumerate(splits) for cell in parts.weights.items()]
    if not cells:
        return place(spelt)
    owners, rows, weights = map(np.array, zip(*cells, strict=True))
    parts = unit_rows(detached(known.dense(place(rows)))) * place(np.float32(weights[:, None]))
    meanings = place(np.zeros_like(spelt))
    if is_tensor(meanings):
        meanings.index_add_(0, place(owners), parts)
    else:
        np.add.at(meanings, owners, parts)
    shares = np.array([[parts.share] for parts in splits], np.float32)
    meant = place(np.sqrt(shares)) * unit_rows(meanings)
    return unit_rows(meant + place(np.sqrt(1 - shares) * spelt))


def parts_of(word: str, rows: Mapping[str, int]) -> Parts:
    """Split a word in lower case into words that have rows, of which the commonest come first.

    >>> rows = {"dog": 0, "friend": 1, "walk": 2}
    >>> [list(parts_of(word, rows).weights) for word in ("dogwalkers", "freind", "zelinka")]
    [[0, 2], [1], []]
    """
    chunks = _CHUNK.findall(word[:_LONGEST])
    if (joined := "".join(chunks)).isalpha() and joined in rows:  # "e-mail"
        return Parts({rows[joined]: 1.0}, _JOINED)
    weights: dict[int, float] = {}
    shares = 0.0
    for chunk in chunks:
        parts = _chunk_parts(chunk, rows)
        shares += parts.share * len(chunk)
        for row, weight in parts.weights.items():
            rarity = math.log(2 + row / 100)
            weights[row] = weights.get(row, 0) + rarity * weight * parts.share
    # Numbers that share their digits, as 1.25 and 25.1 do, have little else in common.
    share = shares / len(joined) if weights else 0.0
    return Parts(weights, min(share, _MISSPELT) if joined.isdigit() else share)


def from_spelling(word: str, dim: int) -> NDArray[np.float32]:
    """Return a unit vector that is the same on every machine, and unlike any other word's.

    Words with letters in common are a little alike.
    """
    marked = f"<{word[:100]}>"
    pieces = [marked[start : start + 4] for start in range(len(marked) - 3)]
    vector = _noise(word, dim) * np.float32(max(1, len(pieces)) ** 0.5)
    for piece in pieces:
        vector += _noise(piece, dim)
    return vector / np.linalg.norm(vector)


def _noise(text: str, dim: int) -> NDArray[np.float32]:
    digest = hashlib.shake_128(text.encode(errors="replace")).digest(dim)
    return np.frombuffer(digest, np.int8) + np.float32(0.5)


def _chunk_parts(chunk: str, rows: Mapping[str, int]) -> Parts:
    if (row := rows.get(standard(chunk), rows.get(chunk))) is not None:
        return Parts({row: 1.0}, _JOINED)
    if chunk.isdigit():
        rounded = (chunk[:kept].ljust(len(chunk), "0") for kept in (3, 2, 1))
        known = [rows[number] for number in rounded if number in rows]
        return Parts(dict.fromkeys(known[:1], 1.0), _MISSPELT if known else 0.0)
    parts = _segmented(chunk, rows)
    if len(chunk) > 5 and not (parts.share == _BUILT and len(parts.weights) == 1):
        meant = [row for row in map(rows.get, _corrections(chunk)) if row is not None]
        if meant and (parts.share < _BUILT or len(chunk) > 8):
            return Parts({min(meant): 1.0}, _MISSPELT)
    return parts


class _Split(NamedTuple):
    """A way to read the start of a word."""

    score: float
    unread: int = 0
    """How many of its letters are in no word and no affix."""
    words: tuple[tuple[int, float], ...] = ()


def _segmented(word: str, rows: Mapping[str, int]) -> Parts:
    """Split a word into the fewest and longest words and affixes."""
    best = [_Split(0.0)]
    for end in range(1, len(word) + 1):
        score, unread, words = best[-1]
        splits = [_Split(score - 3, unread + 1, words)]
        for start in range(max(0, end - 20), end):
            piece = word[start:end]
            score, unread, words = best[start]
            if piece in (SUFFIXES if words else FUSED_PREFIXES):
                splits.append(_Split(score - 1, unread, words))
            if len(piece) > 2 and (row := _stem_row(piece, word[end:], rows)) is not None:
                gain = len(piece) ** 1.5 - 4 - math.log(2 + row / 1000)
                splits.append(_Split(score + gain, unread, (*words, (row, len(piece) / len(word)))))
        best.append(max(splits))
    _, unread, words = best[-1]
    share = _BUILT * (1 - unread / len(word)) ** 3
    return Parts(dict(words), share if words else 0.0)


def _stem_row(piece: str, rest: str, rows: Mapping[str, int]) -> int | None:
    """Return the row of a part, whose end a suffix may have changed: "hop(e)ing", "happi-ly"."""
    stems = [piece]
    if rest:
        if rest[0] in "aeiouy":
            stems += [piece + "e", piece[:-1]] if piece[-1] == piece[-2] else [piece + "e"]
        if piece[-1] == "i":
            stems.append(piece[:-1] + "y")
    commonest = None
    for stem in stems:
        row = rows.get(stem)
        if row is not None and (len(stem) > 3 or row < _SHORT_WORD_ROWS):
            commonest = row if commonest is None else min(row, commonest)
    return commonest


def _corrections(word: str) -> list[str]:
    """Return the word with a letter dropped, added, or traded with the next. The first stays."""
    cuts = [(word[:index], word[index:]) for index in range(1, len(word))]
    return [
        *[head + tail[1:] for head, tail in cuts],
        *[head + tail[1:2] + tail[0] + tail[2:] for head, tail in cuts],
        *[head + letter + tail for head, tail in cuts for letter in _OFTEN_DROPPED + head[-1]],
    ]
