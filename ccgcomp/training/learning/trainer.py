"""The trainer that fits a model's weights to an objective, through compiled programs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccgcomp.training.learning.objectives import Batch, Objective
from ccgcomp.training.learning.settings import Learning
from ccgcomp.training.learning.weights import Minibatch, Weights
from ccgcomp.training.optimiser import GradientTrainer, WeightRows


class Measure(NamedTuple):
    """How well a model does on some examples."""

    loss: float
    score: float | None


class ModelTrainer(GradientTrainer[Batch]):
    """`texts` has, for each example, the positions of its texts in the weights' graph."""

    unit = "examples"

    def __init__(
        self,
        weights: Weights,
        objective: Objective,
        texts: Sequence[Sequence[int]],
        training: Batch,
        held_out: Batch,
        settings: Learning,
        seed: int,
    ) -> None:
        self.weights, self.objective, self.texts, self.seed = weights, objective, texts, seed
        self.optimiser, self.epochs = weights.optimiser, settings.epochs
        rate = settings.rates.get("head", settings.learning_rate)
        for name, weight in objective.weights.items():
            width = weight.shape[-1] if weight.dim() else 1
            self.optimiser.add(name, weight, rate / width**0.5, rate * settings.decay)
        self.training, self.size, self.state = training, len(training), self.optimiser.state
        self.holds_out = held_out[0] not in training
        self._held_out = self._fixed_batches(held_out)

    def batches(self, epoch: int) -> Sequence[Batch]:
        return self.objective.batches(self.training, np.random.default_rng([self.seed, 1, epoch]))

    def loss(self, batch: Batch) -> tuple[Tensor, Sequence[WeightRows]]:
        vectors, uses = self.weights.run(self._minibatch(batch))
        return self.objective.loss(vectors, batch), uses

    def held_out_loss(self) -> float:
        loss, self.held_out_score = self._measure(self._held_out)
        return loss

    def measure(self, examples: Batch) -> Measure:
        return self._measure(self._fixed_batches(examples))

    def _minibatch(self, batch: Batch) -> Minibatch:
        return self.weights.minibatch(np.array([t for e in batch.tolist() for t in self.texts[e]]))

    def _fixed_batches(self, examples: Batch) -> list[tuple[Batch, Minibatch]]:
        batches = self.objective.batches(examples, np.random.default_rng(0))
        return [(batch, self._minibatch(batch)) for batch in batches]

    @torch.no_grad()
    def _measure(self, batches: list[tuple[Batch, Minibatch]]) -> Measure:
        objective, losses, predictions = self.objective, [], []
        for batch, minibatch in batches:
            vectors, _ = self.weights.run(minibatch)
            losses.append(objective.loss(vectors, batch) * len(batch))
            if objective.metric:
                predictions.append(objective.predictions(vectors, batch))
        examples = np.concatenate([batch for batch, _ in batches])
        score = (
            objective.score(torch.cat(predictions).cpu().numpy(), examples) if predictions else None
        )
        return Measure(float(torch.stack(losses).sum()) / len(examples), score)
