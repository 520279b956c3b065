"""GloVe's weighted least squares, for any focal rows and one table of contexts."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from ccgcomp.training.fitting import Trainer, seeded

_HELD_OUT = 0.01
_MOST_HELD_OUT = 100_000
_BATCH = {"cpu": 1024, "cuda": 65_536}
_TURN = 200  # batches of one table, before the next has its turn


class Cells(NamedTuple):
    """The cells of a matrix that are not zero."""

    focal: Tensor
    contexts: Tensor
    values: Tensor

    def take(self, which: Tensor | slice) -> "Cells":
        return Cells(*(column[which] for column in self))


class Side:
    """Vectors with their biases, and AdaGrad's sums: one for each vector and one for each bias."""

    def __init__(self, vectors: Tensor, *, is_frozen: bool = False) -> None:
        self.vectors, self.is_frozen = vectors, is_frozen
        self.biases = vectors.new_zeros(len(vectors))
        self.squares = vectors.new_full((2, len(vectors)), 1e-8)

    def update(self, rows: Tensor, errors: Tensor, others: Tensor, rate: float) -> None:
        """Step some rows. A bias's gradient is its error, and a vector's that times `others`."""
        self.squares[1].index_add_(0, rows, errors.square())
        self.biases.index_add_(0, rows, errors * self.squares[1][rows].rsqrt(), alpha=-0.2 * rate)
        if not self.is_frozen:
            self.squares[0].index_add_(
                0, rows, (errors * torch.linalg.vector_norm(others, dim=1)).square()
            )
            steps = errors * self.squares[0][rows].rsqrt()
            self.vectors.index_add_(0, rows, others.mul_(steps[:, None]), alpha=-rate)


class GloveTrainer(Trainer):
    """Minimises the sum of f(X) (w · c + b + b' - log X)², where f(X) = min(1, (X / x_max)^power).

    Each list of cells is a focal table's, and the tables take turns.
    """

    unit = "cells"

    def __init__(
        self,
        tables: list[Cells],
        focal: Side,
        contexts: Side,
        *,
        x_max: float,
        power: float,
        rate: float,
        seed: int,
        unseen: int = 0,
    ) -> None:
        """For each cell, an epoch adds `unseen` with another's context and X = 1."""
        self.unseen = unseen
        self.focal, self.contexts = focal, contexts
        self.x_max, self.power, self.rate, self.seed = x_max, power, rate, seed
        self.device = focal.vectors.device
        self.tables, held = [], []
        for cells in tables:
            cells = self._shuffled(cells, seeded(self.device, seed))
            count = min(int(_HELD_OUT * len(cells.values)), _MOST_HELD_OUT // len(tables))
            self.tables.append(cells.take(slice(count, None)))
            held.append(cells.take(slice(count or 1)))  # a tiny table has none to spare
        self.held_out = self._padded(_joined(held), seeded(self.device, seed))
        self.size = (1 + unseen) * sum(len(cells.values) for cells in self.tables)
        sides = {"focal": focal, "contexts": contexts}
        parts = "vectors", "biases", "squares"
        self.state = {
            f"{name}.{p}": getattr(side, p) for name, side in sides.items() for p in parts
        }

    def epoch(self, number: int) -> Iterator[int]:
        random = seeded(self.device, self.seed, number)
        batch = max(1, min(_BATCH[self.device.type], self.size // 50))
        turns = max(1, self.size // (batch * _TURN * len(self.tables)))
        shuffled = [self._shuffled(self._padded(cells, random), random) for cells in self.tables]
        for turn in range(turns):
            for cells in shuffled:
                count = len(cells.values)
                start, end = count * turn // turns, count * (turn + 1) // turns
                for first in range(start, end, batch):
                    self.step(cells.take(slice(first, min(first + batch, end))))
                yield end - start

    def step(self, cells: Cells) -> None:
        weights, differences, focal, contexts = self._terms(cells)
        errors = 2 * weights * differences
        self.focal.update(cells.focal, errors, contexts, self.rate)
        self.contexts.update(cells.contexts, errors, focal, self.rate)

    def loss(self, cells: Cells) -> Tensor:
        weights, differences, _, _ = self._terms(cells)
        return (weights * differences.square()).sum()

    def held_out_loss(self) -> float:
        """Return the loss for each unit of weight, which does not depend on `x_max`."""
        return float(self.loss(self.held_out) / self._terms(self.held_out)[0].sum())

    def _terms(self, cells: Cells) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        focal = self.focal.vectors.index_select(0, cells.focal)
        contexts = self.contexts.vectors.index_select(0, cells.contexts)
        biases = self.focal.biases[cells.focal] + self.contexts.biases[cells.contexts]
        differences = torch.linalg.vecdot(focal, contexts) + biases - cells.values.log()
        return (cells.values / self.x_max).clamp_max(1) ** self.power, differences, focal, contexts

    def _padded(self, cells: Cells, random: torch.Generator) -> Cells:
        ones = torch.ones_like(cells.values)
        others = (self._shuffled(cells, random).contexts for _ in range(self.unseen))
        return _joined([cells, *(Cells(cells.focal, contexts, ones) for contexts in others)])

    def _shuffled(self, cells: Cells, random: torch.Generator) -> Cells:
        return cells.take(torch.randperm(len(cells.values), generator=random, device=self.device))


def _joined(parts: list[Cells]) -> Cells:
    return Cells(*map(torch.cat, zip(*parts, strict=True)))
