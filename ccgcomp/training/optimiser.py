"""Gradient descent, for every trainer that has a differentiable loss."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor
from torch.optim.adam import adam

from ccgcomp.training.fitting import Trainer

Batch = TypeVar("Batch")


class WeightRows(NamedTuple):
    """The part of a weight that a loss was computed from."""

    name: str
    values: Tensor
    """The weight itself, or a copy of its `rows`."""
    rows: Tensor | None = None


class Adam:
    """Adam that can step some rows of a weight, at a cost that the other rows do not add to.

    `state` has the weights and their moments from the start, so that a checkpoint holds them.
    """

    def __init__(self, betas: tuple[float, float] = (0.9, 0.99)) -> None:
        self.betas = betas
        self.weights: dict[str, Tensor] = {}
        self.state: dict[str, Tensor] = {}
        self._rates: dict[str, float] = {}
        self._anchors: dict[str, tuple[Tensor, float]] = {}

    def add(self, name: str, weight: Tensor, rate: float, decay: float = 0) -> None:
        """Train a weight. A step also takes it `decay` of the way back to where it is now."""
        self.weights[name] = self.state[name] = weight.requires_grad_()
        self.state |= {f"{name}.{part}": torch.zeros_like(weight) for part in ("mean", "square")}
        self.state[f"{name}.step"] = weight.new_zeros(())
        self._rates[name] = rate
        if decay:
            self._anchors[name] = weight.detach().clone(), decay

    def whole(self) -> list[WeightRows]:
        return [WeightRows(name, weight) for name, weight in self.weights.items()]

    def descend(self, loss: Tensor, uses: Sequence[WeightRows], share: float = 1) -> None:
        """Take one step down a loss, at a share of each weight's rate."""
        if loss.requires_grad:
            gradients = torch.autograd.grad(loss, [use.values for use in uses], allow_unused=True)
            self.step(uses, gradients, share)

    @torch.no_grad()
    def step(
        self, uses: Sequence[WeightRows], gradients: Sequence[Tensor | None], share: float
    ) -> None:
        """Take one step down gradients that are already known, one for each use."""
        for use, gradient in zip(uses, gradients, strict=True):
            if gradient is not None:
                self._step(use, gradient.contiguous(), share)

    def _step(self, use: WeightRows, gradient: Tensor, share: float) -> None:
        name, values, rows = use

        def part(whole: Tensor) -> Tensor:
            return whole if rows is None else whole.index_select(0, rows)

        wholes = [self.state[name + suffix] for suffix in ("", ".mean", ".square")]
        mean, square = map(part, wholes[1:])
        adam(
            [values],
            [gradient],
            [mean],
            [square],
            [],
            [self.state[f"{name}.step"]],
            fused=True,
            amsgrad=False,
            beta1=self.betas[0],
            beta2=self.betas[1],
            lr=self._rates[name] * share,
            weight_decay=0,
            eps=1e-8,
            maximize=False,
        )
        if name in self._anchors:
            start, decay = self._anchors[name]
            values.lerp_(part(start), min(1, decay * share))
        if rows is not None:
            for whole, changed in zip(wholes, (values, mean, square), strict=True):
                whole.index_copy_(0, rows, changed)


class GradientTrainer(Trainer, Generic[Batch]):
    """A trainer that descends a loss batch by batch, at a rate that falls evenly to zero."""

    optimiser: Adam
    epochs: int

    @abstractmethod
    def batches(self, epoch: int) -> Sequence[Batch]:
        """Return an epoch's batches, which depend only on its number and the seed."""

    @abstractmethod
    def loss(self, batch: Batch) -> tuple[Tensor, Sequence[WeightRows]]:
        """Return a batch's loss, and the weights that it was computed from."""

    def learnt_weights(self) -> dict[str, Tensor]:
        return self.optimiser.weights

    def epoch(self, number: int) -> Iterator[int]:
        batches, total = self.batches(number), 0.0
        for step, batch in enumerate(batches):
            loss, uses = self.loss(batch)
            self.optimiser.descend(loss, uses, 1 - (number + step / len(batches)) / self.epochs)
            total += loss.detach()  # type: ignore[assignment]
            yield self.size * (step + 1) // len(batches) - self.size * step // len(batches)
        self.training_loss = float(total) / len(batches)
