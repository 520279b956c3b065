"""Scorers: whatever can say how alike the two phrases of a pair are."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.pairs import Pair, text_of
from ccgcomp.syntax.derivation import Derivation

log = logging.getLogger(__name__)

ENCODER = "sentence-transformers"

_NUMBERS_AT_ONCE = 1 << 26


class Scored(NamedTuple):
    scores: NDArray[np.float64]
    covered: NDArray[np.bool_]
    """Whether the scorer knew every word of the pair. It is scored either way."""


class Scorer(Protocol):
    name: str

    def score(self, pairs: Sequence[Pair]) -> Scored: ...


class ModelScorer:
    """The cosine of a composition model's vectors."""

    def __init__(self, composer: Composer, name: str | None = None) -> None:
        self.composer, self.name = composer, name or composer.model.name

    def score(self, pairs: Sequence[Pair]) -> Scored:
        step = max(1, _NUMBERS_AT_ONCE // (2 * self.composer.dim))
        parts = [self._score(pairs[start : start + step]) for start in range(0, len(pairs), step)]
        return Scored(*map(np.concatenate, zip(*parts, strict=True)))

    def _score(self, pairs: Sequence[Pair]) -> Scored:
        phrases: dict[str | Derivation, int] = {}
        sides = [phrase for pair in pairs for phrase in (pair.first, pair.second)]
        rows = [phrases.setdefault(phrase, len(phrases)) for phrase in sides]
        vectors = np.zeros((len(phrases), self.composer.dim), np.float32)
        is_known = np.zeros(len(phrases), bool)
        results = self.composer.pipe(phrases, return_errors=True)
        for row, (phrase, result) in enumerate(zip(phrases, results, strict=True)):
            if isinstance(result, CcgcompError):
                log.warning("%r is scored 0: %s", text_of(phrase)[:60], result)
            else:
                vectors[row], is_known[row] = result.vector, not result.unknown_words
        a, b = rows[::2], rows[1::2]
        return Scored(cosines(vectors[a], vectors[b]), is_known[a] & is_known[b])


class EncoderScorer:
    """The cosine of a sentence-transformers model's vectors."""

    def __init__(self, model: str, device: str) -> None:
        self._encoder = load_encoder(model, device)
        self.name = model.rpartition("/")[2]

    def score(self, pairs: Sequence[Pair]) -> Scored:
        texts = [pair.texts for pair in pairs]
        rows = {text: row for row, text in enumerate(dict.fromkeys(t for ts in texts for t in ts))}
        vectors = np.asarray(self._encoder.encode(list(rows), show_progress_bar=False))
        a, b = np.array([(rows[first], rows[second]) for first, second in texts]).T
        return Scored(cosines(vectors[a], vectors[b]), np.ones(len(pairs), bool))


def load_encoder(model: str, device: str) -> Any:
    """Return a sentence-transformers model, by its name or its folder."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise CcgcompError("a sentence encoder needs pip install 'ccgcomp[encoders]'") from None
    try:
        return SentenceTransformer(model, device=device)
    except (OSError, ValueError):
        raise CcgcompError(f"cannot load the sentence encoder {model!r}") from None


def cosines(a: NDArray[np.float32], b: NDArray[np.float32]) -> NDArray[np.float64]:
    """Row by row; zero for a zero vector."""
    ab, aa, bb = (
        np.einsum("ij,ij->i", x, y, dtype=np.float64) for x, y in ((a, b), (a, a), (b, b))
    )
    found: NDArray[np.float64] = ab / np.maximum(np.sqrt(aa * bb), 1e-300)
    return found
