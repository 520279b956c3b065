"""Training by negative sampling, on batches grouped by word.

A word's tensor is read and written once for a whole group, and the group shares its negatives,
so the work is matrix products. Everything stays on the device, and no step waits for the host.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import softplus

from ccgcomp.training.fitting import Trainer, seeded
from ccgcomp.training.skipgram.forms import Form, Update

_HELD_OUT = 0.02
_MOST_HELD_OUT = 30_000
_LARGEST_SHARE = 16  # pairs that have the same negatives
_CUDA_GROUPS = 8  # times as many in a batch


@dataclass
class Contexts:
    vectors: Tensor
    rate: float
    """For AdaGrad, or 0 if they are fixed."""
    offset: float = 0.0
    """Added to every score."""

    def __post_init__(self) -> None:
        self.squares = self.vectors.new_zeros(len(self.vectors))

    def update(self, rows: Tensor, gradients: Tensor, rate: float) -> None:
        self.squares.index_add_(0, rows, gradients.square().sum(1))
        steps = -rate * (self.squares[rows] + 1).rsqrt()
        self.vectors.index_add_(0, rows, gradients.mul_(steps[:, None]))


@dataclass
class Batch:
    words: Tensor
    """(groups,)"""
    columns: Tensor
    """(groups, pairs, inputs + 1): rows of the inputs' vectors, and of the context's."""
    weights: Tensor
    """(shares, pairs of a share), with 0 for the padding of a word's last group."""
    negatives: Tensor
    """(shares, negatives). A large group is several shares, since each draw adds its own noise."""


def gradients(
    outputs: Tensor, positives: Tensor, negatives: Tensor, weights: Tensor, offset: float
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the summed loss's gradients at the outputs, the true contexts and the negatives."""
    missed = -torch.sigmoid(-torch.linalg.vecdot(outputs, positives) - offset) * weights
    taken = torch.sigmoid(outputs @ negatives.transpose(1, 2) + offset) * weights[:, :, None]
    at_outputs = (taken @ negatives).addcmul_(missed[:, :, None], positives)
    return at_outputs, missed[:, :, None] * outputs, taken.transpose(1, 2) @ outputs


def losses(outputs: Tensor, positives: Tensor, negatives: Tensor, offset: float) -> Tensor:
    """Return each pair's loss: -log σ(output · context) - Σ log σ(-output · negative)."""
    wrong = softplus(outputs @ negatives.transpose(1, 2) + offset).sum(2)
    return softplus(-(outputs * positives).sum(2) - offset) + wrong


class MapTrainer(Trainer):
    def __init__(
        self,
        form: Form,
        rows: Tensor,
        vectors: Tensor,
        contexts: Contexts,
        *,
        negatives: int,
        epochs: int,
        rate: float,
        seed: int,
    ) -> None:
        """`rows` are as in `Pairs`, and `vectors` are the frozen inputs."""
        self.form, self.vectors, self.contexts = form, vectors, contexts
        self.negatives, self.epochs, self.rate, self.seed = negatives, epochs, rate, seed
        self.device = rows.device
        random = seeded(self.device, seed)
        rows = rows[torch.randperm(len(rows), generator=random, device=self.device)]
        held = min(max(1, int(_HELD_OUT * len(rows))), _MOST_HELD_OUT)
        self.rows, self.held_out = rows[held:], rows[:held]
        self.noise = (torch.bincount(rows[:, -1]).double() ** 0.75).cumsum(0)
        self.size = len(self.rows)
        self.state = dict(form.state)
        if contexts.rate:
            self.state |= {"contexts": contexts.vectors, "contexts.squares": contexts.squares}

    @torch.no_grad()
    def epoch(self, number: int) -> Iterator[int]:
        batches = self.batches(self.rows, seeded(self.device, self.seed, number))
        done = 0
        for index, batch in enumerate(batches):
            left = 1 - (number + index / len(batches)) / self.epochs
            self.step(batch, min(1, 2 * left))
            yield (reached := self.size * (index + 1) // len(batches)) - done
            done = reached

    def step(self, batch: Batch, pace: float) -> None:
        outputs, update, positives, negatives = self._forward(batch)
        contexts = self.contexts
        at_outputs, *at_contexts = gradients(
            outputs, positives, negatives, batch.weights, contexts.offset
        )
        update(at_outputs.view(*batch.columns.shape[:2], -1), self.rate * pace)
        if contexts.rate:
            used = batch.columns[:, :, -1], batch.negatives
            for rows, gradient in zip(used, at_contexts, strict=True):
                contexts.update(rows.flatten().long(), gradient.flatten(0, 1), contexts.rate * pace)

    @torch.no_grad()
    def held_out_loss(self) -> float:
        total = self.vectors.new_zeros(())
        for batch in self.batches(self.held_out, seeded(self.device, self.seed, -1), group=4):
            outputs, _, positives, negatives = self._forward(batch)
            total += (
                losses(outputs, positives, negatives, self.contexts.offset) * batch.weights
            ).sum()
        return float(total) / len(self.held_out)

    def _forward(self, batch: Batch) -> tuple[Tensor, Update, Tensor, Tensor]:
        *inputs, context = batch.columns.unbind(2)
        embedding = torch.nn.functional.embedding
        given = [embedding(rows, self.vectors) for rows in inputs]
        outputs, update = self.form(batch.words, given, batch.columns.shape[1])
        positives = embedding(context.reshape(batch.weights.shape), self.contexts.vectors)
        negatives = embedding(batch.negatives, self.contexts.vectors)
        return outputs.reshape(positives.shape), update, positives, negatives

    def batches(self, rows: Tensor, random: torch.Generator, group: int = 0) -> list[Batch]:
        """Shuffle each word's pairs, cut them into groups, and return batches of any groups."""
        device = self.device
        rows = rows[torch.randperm(len(rows), generator=random, device=device)]
        rows = rows[rows[:, 0].argsort(stable=True)]
        counts = torch.bincount(rows[:, 0])
        # Groups are smaller where most words have few pairs, or padding would be most of the work.
        group = group or max(1, min(self.form.group, len(rows) // (2 * len(counts))))
        shares = -(-group // _LARGEST_SHARE)
        group -= group % shares
        sizes = (counts + group - 1) // group
        words = torch.repeat_interleave(sizes)
        within = torch.arange(len(words), device=device) - (sizes.cumsum(0) - sizes)[words]
        order = torch.randperm(len(words), generator=random, device=device)
        words, within = words[order], within[order]
        positions = within[:, None] * group + torch.arange(group, device=device)
        weights = positions < counts[words, None]
        columns = rows[:, 1:][(counts.cumsum(0) - counts)[words, None] + positions * weights]
        draws = torch.rand(len(words), shares, self.negatives, generator=random, device=device)
        negatives = torch.searchsorted(self.noise, draws * self.noise[-1], right=True)
        parts = (
            words,
            columns,
            weights.float().view(len(words), shares, -1),
            negatives.clamp_max(len(self.noise) - 1),
        )
        step = self.form.groups * (_CUDA_GROUPS if device.type == "cuda" else 1)
        step = max(
            1, min(step, len(words) // 50, (1 << 26) // self.form.numbers(1, self.form.shape, 1))
        )
        batches = zip(*(part.split(step) for part in parts), strict=True)
        return [Batch(a, b, c.flatten(0, 1), d.flatten(0, 1)) for a, b, c, d in batches]
