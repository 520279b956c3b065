"""The supertagger's training loop."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ccgcomp.parsers.network import Vocabulary
from ccgcomp.syntax.category import Category
from ccgcomp.training.fitting import Trainer
from ccgcomp.training.optimiser import Adam
from ccgcomp_data.trainers.supertagger.data import TrainingSet
from ccgcomp_data.trainers.supertagger.examples import Example
from ccgcomp_data.trainers.supertagger.network import Network
from ccgcomp_data.trainers.supertagger.precision import mixed_precision

_IGNORED = -100
_BATCHES_PER_STEP = 2  # a batch has sentences of one length, and so of much the same kind
_HIDDEN_WORDS = 0.03
_WARMING_BATCHES = 60
_WEIGHT_DECAY = 0.02


class Schedule(NamedTuple):
    epochs: int
    batch_words: int
    learning_rate: float
    seed: int


class WordVectors(nn.Module):
    """Pretrained vectors under a small learnt network. Only its results are saved."""

    def __init__(self, pretrained: Tensor, size: int | None) -> None:
        """With no size, the vectors stay as they are."""
        super().__init__()
        self.pretrained = nn.Buffer(pretrained, persistent=False)
        width = pretrained.shape[1]
        self.paths = nn.ModuleList()
        if size:
            deep = nn.Sequential(nn.Linear(width, 3 * size), nn.ReLU(), nn.Linear(3 * size, size))
            self.paths += [nn.Linear(width, size), deep]

    def forward(self, rows: Tensor) -> Tensor:
        distinct, positions = rows.unique(return_inverse=True)
        vectors = self.pretrained[distinct]
        if self.paths:
            vectors = self.paths[0](vectors) + self.paths[1](vectors)
        return nn.functional.embedding(positions, vectors)


class TaggerTrainer(Trainer):
    """Fits a network to each word's category and head."""

    unit = "words"

    def __init__(
        self,
        network: Network,
        vectors: WordVectors,
        vocabulary: Vocabulary,
        categories: Sequence[Category],
        data: TrainingSet,
        schedule: Schedule,
    ) -> None:
        self.network, self.vectors, self.vocabulary = network, vectors, vocabulary
        self.data, self.schedule, self.size = data, schedule, data.words
        self.numbers = {category: number for number, category in enumerate(categories)}
        self.weights = dict(network.named_parameters()) | dict(vectors.named_parameters())
        self.adam, rate = Adam(), schedule.learning_rate
        for name, weight in self.weights.items():
            self.adam.add(name, weight, rate, decay=rate * _WEIGHT_DECAY * (weight.ndim == 2))
        self.state = self.adam.state

    def batches(self, epoch: int) -> list[Tensor]:
        """Return an epoch's batches, which depend only on its number and the seed."""
        return self._batches(self.data.epoch(epoch), Random(f"{self.schedule.seed} {epoch}"))

    def epoch(self, number: int) -> Iterator[int]:
        batches = self.batches(number)
        torch.manual_seed(Random(f"{self.schedule.seed} dropout {number}").getrandbits(32))
        self.network.train()
        for start in range(0, len(batches), _BATCHES_PER_STEP):
            group = batches[start : start + _BATCHES_PER_STEP]
            self.network.zero_grad()
            self.vectors.zero_grad()
            for batch in group:
                loss = self._loss(batch, hidden=_HIDDEN_WORDS)
                (loss / (_BATCHES_PER_STEP * self.schedule.batch_words)).backward()
            # The rate warms up, holds, and falls to nothing at the end.
            warmth = 1 if number else (start + len(group)) / _WARMING_BATCHES
            left = 1 - (number + start / len(batches)) / self.schedule.epochs
            nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
            uses = self.adam.whole()
            self.adam.step(uses, [use.values.grad for use in uses], min(warmth, 1, 1.4 * left))
            yield sum(batch[:, :, 0].numel() for batch in group)

    @torch.no_grad()
    def held_out_loss(self) -> float:
        self.network.eval()
        batches = self._batches(self.data.held_out, Random(0))
        words = sum(batch[:, :, 0].numel() for batch in batches)
        return sum(self._loss(batch).item() for batch in batches) / max(1, words)

    def _loss(self, batch: Tensor, hidden: float = 0.0) -> Tensor:
        """Return a batch's loss. Hiding a share of the words teaches it to do without vectors."""
        batch = batch.to(self.vectors.pretrained.device).long()
        batch[:, :, 2:4] *= torch.rand((*batch.shape[:2], 1), device=batch.device) >= hidden
        with mixed_precision():
            logits = self.network(self.vectors(batch[:, :, 2]), batch[:, :, 3:])
        tags, heads = (
            cross_entropy(
                scores.float().flatten(0, 1), batch[:, :, column].flatten(), reduction="sum"
            )
            for column, scores in enumerate(logits)
        )
        return tags + heads

    def _batches(self, examples: list[Example], random: Random) -> list[Tensor]:
        """Return batches of (sentences, words, columns): a category, a head and the word's rows."""
        by_length = defaultdict(list)
        for example in random.sample(examples, len(examples)):
            by_length[len(example.words)].append(example)
        batches = []
        for length, group in by_length.items():
            step = max(1, self.schedule.batch_words // length)
            for start in range(0, len(group), step):
                rows = [
                    (self.numbers.get(category, _IGNORED), head, *self.vocabulary.rows(word))
                    for example in group[start : start + step]
                    for word, category, head in zip(*example, strict=True)
                ]
                batches.append(
                    torch.from_numpy(np.array(rows, np.int32)).unflatten(0, (-1, length))
                )
        random.shuffle(batches)
        return batches
