"""An entailment cross-encoder, whose verdicts on short sentences are cached."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)

_MAX_TOKENS = 32
_BATCH = 256


class Teacher:
    """Says whether one sentence follows from another, or contradicts it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._path = cache_folder() / "verdicts" / f"{name.replace('/', '--')}.jsonl"
        self._known: dict[tuple[str, str], list[float]] = {}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        for line in self._path.read_text(encoding="utf-8").splitlines():
            with suppress(ValueError):  # a run was stopped within this line
                premise, hypothesis, *logits = json.loads(line)
                self._known[premise, hypothesis] = logits

    def has_judged(self, premise: str, hypothesis: str) -> bool:
        return (premise, hypothesis) in self._known

    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """Return the probabilities of entailment, neither and contradiction, for each pair."""
        new = sorted(set(pairs) - self._known.keys(), key=lambda pair: (len("".join(pair)), pair))
        for start in progress(range(0, len(new), _BATCH), desc="asking the teacher", delay=2):
            batch = new[start : start + _BATCH]
            with self._path.open("a", encoding="utf-8") as file:
                for pair, logits in zip(batch, self._logits(batch), strict=True):
                    self._known[pair] = [round(logit, 2) for logit in logits]
                    file.write(json.dumps([*pair, *self._known[pair]]) + "\n")
        return torch.tensor([self._known[pair] for pair in pairs]).view(-1, 3).softmax(1).numpy()

    @torch.inference_mode()
    def _logits(self, pairs: list[tuple[str, str]]) -> list[list[float]]:
        tokenizer, network = self._loaded
        sides = map(list, zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": _MAX_TOKENS}
        logits = network(**tokenizer(*sides, **options, return_tensors="pt")).logits
        columns = {label.lower(): column for column, label in network.config.id2label.items()}
        order = [columns[label] for label in ("entailment", "neutral", "contradiction")]
        return logits[:, order].float().tolist()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            from transformers import AutoModelForSequenceClassification, AutoTokenizer
        except ImportError:
            raise CcgcompError("a teacher needs pip install 'ccgcomp[encoders]'") from None
        try:
            tokenizer = AutoTokenizer.from_pretrained(self.name)
            load = AutoModelForSequenceClassification.from_pretrained
            network = load(self.name, dtype=torch.bfloat16).eval()
        except (OSError, ValueError):
            raise CcgcompError(f"cannot load the teacher {self.name!r}") from None
        if network.config.model_type == "deberta-v2":
            _drop_far_positions(network.deberta.encoder)
        return tokenizer, network


def _drop_far_positions(encoder: Any) -> None:
    """Keep only the relative positions that short texts use. The rest take most of the time."""
    table = encoder.rel_embeddings.weight
    middle = len(table) // 2
    table.data = table.data[middle - _MAX_TOKENS : middle + _MAX_TOKENS].clone()
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = _MAX_TOKENS
