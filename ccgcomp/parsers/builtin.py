"""The built-in supertagger, and the folder that it is kept in."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.decoder import Scores
from ccgcomp.parsers.inference import CompiledNetwork
from ccgcomp.parsers.network import Sizes, Vocabulary, Weights
from ccgcomp.support.arrays import as_array
from ccgcomp.support.atomic import replacing
from ccgcomp.support.kernels import ahead
from ccgcomp.support.resources import shipped
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import Category, parse_category

TAGGER_FILE = "supertagger.safetensors"

_FEWEST_WORDS, _MOST_WORDS = 250, 1000  # that a thread scores at once


class BuiltinTagger:
    def __init__(
        self,
        weights: Weights,
        sizes: Sizes,
        vectors: Rows,
        vocabulary: Vocabulary,
        categories: Sequence[Category],
    ) -> None:
        self.weights, self.sizes, self.vectors = weights, sizes, vectors
        self.vocabulary, self.categories = vocabulary, categories
        self._compiled = CompiledNetwork(weights, sizes.layers)

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / TAGGER_FILE).is_file():
            raise CcgcompError(f"{folder} is not a supertagger: it has no {TAGGER_FILE}")
        try:
            stored = load_file(folder / TAGGER_FILE)
            header = json.loads(stored.pop("header").tobytes())
            vectors = Rows(stored.pop("vectors"), stored.pop("scales"))
            vocabulary = Vocabulary(header["words"], header["spellings"])
            categories = [parse_category(text) for text in header["categories"]]
            sizes = Sizes(**header["sizes"])
            shapes = {name: array.shape for name, array in stored.items()}
            if shapes != sizes.shapes(len(vocabulary.spellings), len(categories)):
                raise ValueError("the kernels would read beyond an array")
        except (KeyError, SafetensorError, TypeError, ValueError):
            raise CcgcompError(f"{folder / TAGGER_FILE} is damaged or cut short") from None
        weights = {name: array.astype(np.float32) for name, array in stored.items()}
        return cls(weights, sizes, vectors, vocabulary, categories)

    def save(self, folder: Path, provenance: Mapping[str, Any]) -> None:
        header = {
            "sizes": asdict(self.sizes),
            "provenance": provenance,
            "categories": list(map(str, self.categories)),
            "words": self.vocabulary.words,
            "spellings": self.vocabulary.spellings,
        }
        text = json.dumps(header, separators=(",", ":")).encode()
        vectors = self.vectors.stored_as("int8")
        stored: dict[str, Any] = {name: w.astype(np.float16) for name, w in self.weights.items()}
        stored |= {"vectors": as_array(vectors.values), "scales": as_array(vectors.scales)}
        stored["header"] = np.frombuffer(text, np.uint8)
        with replacing(folder / TAGGER_FILE) as partial:  # `save_file` would ignore the umask
            partial.write_bytes(save({name: np.ascontiguousarray(a) for name, a in stored.items()}))

    def scores(self, sentences: Iterable[Sequence[str]]) -> Iterator[Scores]:
        """Yield the scores of each word's categories and heads. No sentence's depend on another.

        While the caller works on some sentences, other threads score the next.
        """
        return chain.from_iterable(ahead(map(self._task, _runs(sentences))))

    def _task(self, sentences: Sequence[Sequence[str]]) -> Callable[[], list[Scores]]:
        """Look the words up, and return a function that does the rest."""
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        lengths = [len(sentences[index]) for index in order]
        words = [word for index in order for word in sentences[index]]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        rows = np.array(list(map(self.vocabulary.rows, numbers)))
        network = self._compiled.task(
            self.vectors.numpy(rows[:, 0]),
            rows[:, 1:].copy(),
            np.fromiter(map(numbers.__getitem__, words), np.int64, len(words)),
            lengths,
        )

        def score() -> list[Scores]:
            tags, heads = network()
            scores: dict[int, Scores] = {}
            start = head_start = 0
            for index, length in zip(order, lengths, strict=True):
                end, head_end = start + length, head_start + length * (length + 1)
                own_heads = heads[head_start:head_end].reshape(length, length + 1)
                scores[index] = Scores(sentences[index], tags[start:end], own_heads)
                start, head_start = end, head_end
            return [scores[index] for index in range(len(sentences))]

        return score


def _runs(sentences: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    """Yield ever longer runs: short runs set threads to work soon, and long runs cost less."""
    run: list[Sequence[str]] = []
    words = start = 0
    for sentence in sentences:
        run.append(sentence)
        words += len(sentence)
        if words - start >= min(max(start // 2, _FEWEST_WORDS), _MOST_WORDS):
            yield run
            run, start = [], words
    if run:
        yield run


def shipped_tagger() -> Path:
    return shipped("lexicon") / "supertagger"


def builtin_parser(folder: str = "") -> CcgParser:
    return CcgParser(BuiltinTagger.open(Path(folder) if folder else shipped_tagger()))
