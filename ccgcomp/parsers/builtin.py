"""The built-in supertagger, and the folder that it is kept in."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.decoder import Scores
from ccgcomp.parsers.network import Network, Sizes, Vocabulary
from ccgcomp.support.atomic import replacing
from ccgcomp.support.resources import shipped
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import Category, parse_category

TAGGER_FILE = "supertagger.safetensors"
_BATCH_WORDS = 4000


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
        with replacing(folder / TAGGER_FILE) as partial:
            save_file({name: t.cpu().contiguous() for name, t in stored.items()}, partial)

    @torch.inference_mode()
    def scores(self, sentences: Sequence[Sequence[str]]) -> list[Scores]:
        by_length = defaultdict(list)
        for index, words in enumerate(sentences):
            by_length[len(words)].append(index)
        found: dict[int, Scores] = {}
        for length, indices in by_length.items():
            step = max(1, _BATCH_WORDS // length)
            for batch in (indices[start : start + step] for start in range(0, len(indices), step)):
                rows = torch.tensor([list(map(self.vocabulary.rows, sentences[i])) for i in batch])
                logits = self.network(self.vectors(rows[:, :, 0]), rows[:, :, 1:])
                tags, heads = (scores.log_softmax(2).numpy() for scores in logits)
                found |= {i: Scores(sentences[i], tags[n], heads[n]) for n, i in enumerate(batch)}
        return [found[index] for index in range(len(sentences))]


def shipped_tagger() -> Path:
    return shipped("lexicon") / "supertagger"


def builtin_parser(folder: str = "") -> CcgParser:
    return CcgParser(BuiltinTagger.open(Path(folder) if folder else shipped_tagger()))
