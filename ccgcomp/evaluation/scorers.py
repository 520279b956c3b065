"""Scorers: whatever can say how alike the two phrases of a pair are."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.composer import Composer, Program, Vectors
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.evaluation.pairs import Pair, text_of
from ccgcomp.support.settings import spelling
from ccgcomp.syntax.derivation import Derivation

log = logging.getLogger(__name__)

COMPARE = "compare"
ENCODER = "sentence-transformers"

_NUMBERS_AT_ONCE = 1 << 26

Phrase = str | Derivation
Mask = NDArray[np.bool_]


class Scored(NamedTuple):
    """A scorer's score for each pair."""

    scores: NDArray[np.float64]
    covered: NDArray[np.bool_]
    """Whether the scorer knew every word of the pair. It is scored either way."""


class Scorer(Protocol):
    """A named way to say how alike the two phrases of each pair are."""

    name: str

    def score(self, pairs: Sequence[Pair]) -> Scored: ...


class ModelScorer:
    """The cosine of a composition model's vectors."""

    def __init__(self, composer: Composer, name: str | None = None) -> None:
        self.composer, self.name = composer, name or composer.model.name
        self.params: Mapping[str, float] = {}
        self._programs: dict[tuple[Phrase, ...], _Compiled] = {}

    def at(self, params: Mapping[str, float]) -> "ModelScorer":
        """Return a scorer with other parameters, which shares this scorer's compiled programs."""
        scorer = copy(self)
        scorer.params = params
        scorer.name += "".join(f" {name}={spelling(value)}" for name, value in params.items())
        return scorer

    def score(self, pairs: Sequence[Pair]) -> Scored:
        parts = self.vectors([(pair.first, pair.second) for pair in pairs])
        scored = [(cosines(vectors[:, 0], vectors[:, 1]), covered) for vectors, covered in parts]
        return Scored(*map(np.concatenate, zip(*scored, strict=True)))

    def vectors(self, examples: Sequence[Sequence[Phrase]]) -> Iterator[tuple[Vectors, Mask]]:
        """Yield, for some examples at a time, their phrases' vectors and if all words are known."""
        step = max(1, _NUMBERS_AT_ONCE // (2 * self.composer.dim))
        for start in range(0, len(examples), step):
            phrases: dict[Phrase, int] = {}
            some = examples[start : start + step]
            rows = [[phrases.setdefault(phrase, len(phrases)) for phrase in own] for own in some]
            vectors, is_known = self._encoded(tuple(phrases))
            yield vectors[rows], np.asarray(is_known[rows].all(1))

    def _encoded(self, phrases: tuple[Phrase, ...]) -> tuple[Vectors, Mask]:
        vectors = np.zeros((len(phrases), self.composer.dim), np.float32)
        if phrases not in self._programs:
            is_known, terms = np.zeros(len(phrases), bool), {}
            results = self.composer.pipe(phrases, return_errors=True)
            for row, (phrase, result) in enumerate(zip(phrases, results, strict=True)):
                if isinstance(result, CcgcompError):
                    log.warning("%r is scored 0: %s", text_of(phrase)[:60], result)
                else:
                    vectors[row], is_known[row] = result.vector, not result.unknown_words
                    terms[row] = result.term
            if not self.params:
                return vectors, is_known
            program = self.composer.compile(terms.values())
            self._programs[phrases] = _Compiled(program, list(terms), is_known)
        program, rows, is_known = self._programs[phrases]
        with torch.no_grad():
            vectors[rows] = self.composer.run(program, self.params).cpu().numpy()
        if (failed := np.flatnonzero(~np.isfinite(vectors).all(1))).size:
            log.warning("%s gives numbers that are not finite, which are scored 0", self.name)
            vectors[failed] = 0
        return vectors, is_known


class _Compiled(NamedTuple):
    program: Program
    rows: list[int]
    """The positions of its texts among the phrases, some of which may have failed."""
    is_known: Mask


class ComparingScorer:
    """Scores by `compare`: its `similarity` for graded pairs, and its `score` for paraphrases.

    An inference scores 1 if the second text is shown to follow from the first, and otherwise 0.
    """

    def __init__(self, composer: Composer, name: str) -> None:
        self.composer, self.name = composer, name

    def score(self, pairs: Sequence[Pair]) -> Scored:
        is_graded = len({pair.mean for pair in pairs}) > 2
        scores, covered = np.zeros(len(pairs)), np.zeros(len(pairs), bool)
        stream = self.composer.pipe(
            (text for pair in pairs for text in (pair.first, pair.second)), return_errors=True
        )
        for index, outcomes in enumerate(zip(stream, stream, strict=True)):
            try:
                first, second = map(unless_error, outcomes)
                comparison = self.composer.compare(first, second)
            except CcgcompError as error:
                log.warning("%r is scored 0: %s", pairs[index].texts[0][:60], error)
            else:
                scores[index] = comparison.similarity if is_graded else comparison.score
                if pairs[index].is_inference:
                    scores[index] = comparison.entailment in ("both", "forward")
                covered[index] = not (first.unknown_words or second.unknown_words)
        return Scored(scores, covered)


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
    """Return the cosine of each row of `a` with that row of `b`, or 0 for a zero vector."""
    ab, aa, bb = (
        np.einsum("ij,ij->i", x, y, dtype=np.float64) for x, y in ((a, b), (a, a), (b, b))
    )
    return ab / np.maximum(np.sqrt(aa * bb), 1e-300)
