"""The built-in supertagger, and the folder that it is kept in."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.decoder import Scores
from ccgcomp.parsers.inference import CompiledNetwork
from ccgcomp.parsers.network import Network, Sizes, Vocabulary
from ccgcomp.support.atomic import replacing
from ccgcomp.support.resources import shipped
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import Category, parse_category

TAGGER_FILE = "supertagger.safetensors"


class BuiltinTagger:
    def __init__(
        self,
        network: Network,
        vectors: Rows,
        vocabulary: Vocabulary,
        categories: Sequence[Category],
    ) -> None:
        self.network, self.vectors = network.eval(), vectors
        self.vocabulary, self.categories = vocabulary, categories
        self._compiled = CompiledNetwork(network), vectors().numpy(force=True)

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / TAGGER_FILE).is_file():
            raise CcgcompError(f"{folder} is not a supertagger: it has no {TAGGER_FILE}")
        try:
            stored = load_file(folder / TAGGER_FILE)
            header = json.loads(stored.pop("header").numpy().tobytes())
            vectors = Rows(stored.pop("vectors"), stored.pop("scales"))
            vocabulary = Vocabulary(header["words"], header["spellings"])
            categories = [parse_category(text) for text in header["categories"]]
            network = Network(Sizes(**header["sizes"]), len(vocabulary.spellings), len(categories))
            network.load_state_dict(stored)
        except (KeyError, RuntimeError, SafetensorError, TypeError, ValueError):
            raise CcgcompError(f"{folder / TAGGER_FILE} is damaged or cut short") from None
        return cls(network, vectors, vocabulary, categories)

    def save(self, folder: Path, sizes: Sizes, provenance: Mapping[str, Any]) -> None:
        header = {
            "sizes": asdict(sizes),
            "provenance": provenance,
            "categories": list(map(str, self.categories)),
            "words": self.vocabulary.words,
            "spellings": self.vocabulary.spellings,
        }
        text = bytearray(json.dumps(header, separators=(",", ":")).encode())
        vectors = self.vectors.stored_as("int8")
        assert vectors.scales is not None
        stored = {name: weights.half() for name, weights in self.network.state_dict().items()}
        stored |= {"vectors": vectors.values, "scales": vectors.scales}
        stored["header"] = torch.frombuffer(text, dtype=torch.uint8)
        with replacing(folder / TAGGER_FILE) as partial:  # `save_file` would ignore the umask
            partial.write_bytes(save({name: t.cpu().contiguous() for name, t in stored.items()}))

    def scores(self, sentences: Sequence[Sequence[str]]) -> list[Scores]:
        """Score each word's categories and heads. No sentence's scores depend on another."""
        if not sentences:
            return []
        order = sorted(range(len(sentences)), key=lambda index: -len(sentences[index]))
        lengths = [len(sentences[index]) for index in order]
        words = [word for index in order for word in sentences[index]]
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        rows = np.array(list(map(self.vocabulary.rows, numbers)))
        network, vectors = self._compiled
        tags, heads = network(
            vectors[rows[:, 0]],
            rows[:, 1:].copy(),
            np.fromiter(map(numbers.__getitem__, words), np.int64, len(words)),
            lengths,
        )
        scores: dict[int, Scores] = {}
        start = head_start = 0
        for index, length in zip(order, lengths, strict=True):
            end, head_end = start + length, head_start + length * (length + 1)
            own_heads = heads[head_start:head_end].reshape(length, length + 1)
            scores[index] = Scores(sentences[index], tags[start:end], own_heads)
            start, head_start = end, head_end
        return [scores[index] for index in range(len(sentences))]


def shipped_tagger() -> Path:
    return shipped("lexicon") / "supertagger"


def builtin_parser(folder: str = "") -> CcgParser:
    return CcgParser(BuiltinTagger.open(Path(folder) if folder else shipped_tagger()))
