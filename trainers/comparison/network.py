"""The networks that weigh conflicts, as torch modules, and their fit to examples."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, embedding_bag, softplus

from ccgcomp.comparison.agreement import Floats
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.weights import Weights, feature_matrix
from ccgcomp.support.progress import progress
from ccgcomp.training.recipes import Settings

_PRIOR = 5.0  # the log-odds of two texts with no conflict


class Shape(Settings):
    networks: PositiveInt = 6
    width: PositiveInt = 32
    epochs: PositiveInt = 8
    batch: PositiveInt = 64
    learning_rate: PositiveFloat = 0.01
    decay: NonNegativeFloat = 0.12
    word_decay: NonNegativeFloat = 2.0
    """The decay of the features that name a word."""
    min_count: PositiveInt = 12
    """The fewest examples that a feature must be met in."""
    ranking: NonNegativeFloat = 1.0
    """The weight of ranking a paraphrase over its near miss, beside that of judging each pair."""


class Judged(NamedTuple):
    """An example, with the evidence of each of its pairs."""

    evidence: list[Evidence]
    labels: list[bool]
    weight: float


class _Batch(NamedTuple):
    rows: Tensor
    values: Tensor
    starts: Tensor
    traits: Tensor
    trust: Tensor
    owners: Tensor
    """For each conflict, its pair."""
    context: Tensor
    labels: Tensor
    weights: Tensor
    rivals: Tensor
    """Pairs of pairs, of which the first should score higher."""


class _Networks(nn.Module):
    def __init__(self, features: int, batch: _Batch, shape: Shape) -> None:
        super().__init__()
        count, width = shape.networks, shape.width

        def weights(*size: int, scale: float) -> nn.Parameter:
            return nn.Parameter(scale * torch.randn(size))

        self.sparse = weights(features, count * width, scale=0.03)
        self.dense = weights(batch.traits.shape[1], count * width, scale=0.1)
        self.context = weights(batch.context.shape[1], count * width, scale=0.1)
        self.middle = weights(count, width + 1, width // 2, scale=width**-0.5)
        self.output = weights(count, width // 2 + 1, scale=width**-0.5)

    def forward(self, batch: _Batch) -> Tensor:
        """Return each network's log-odds for each pair."""
        hidden = embedding_bag(
            batch.rows, self.sparse, batch.starts, mode="sum", per_sample_weights=batch.values
        )
        hidden = hidden + batch.traits @ self.dense + (batch.context @ self.context)[batch.owners]
        hidden = hidden.relu().unflatten(1, (len(self.middle), -1)).transpose(0, 1)
        hidden = torch.baddbmm(self.middle[:, -1:], hidden, self.middle[:, :-1]).relu()
        outputs = torch.baddbmm(self.output[:, -1:, None], hidden, self.output[:, :-1, None])
        weights = softplus(outputs[..., 0] - 1) * batch.trust
        return _PRIOR - torch.zeros(len(weights), len(batch.labels)).index_add(
            1, batch.owners, weights
        )


def fit_weights(examples: Sequence[Judged], shape: Shape) -> Weights:
    """Fit the networks. The result is still to be calibrated, and to have `similarity` fitted."""
    counts = Counter(
        name
        for example in examples
        for name in {
            n for e in example.evidence for c in e.conflicts for n, v in c.features.items() if v
        }
    )
    names = sorted(name for name, count in counts.items() if count >= shape.min_count)
    rows = {name: row for row, name in enumerate(names)}
    pieces = torch.randperm(len(examples)).split(shape.batch)
    batches = [_batch([examples[index] for index in piece.tolist()], rows) for piece in pieces]
    networks = _Networks(len(names), batches[0], shape)
    optimiser = torch.optim.AdamW(networks.parameters(), weight_decay=shape.decay, fused=True)
    order = torch.cat([torch.randperm(len(batches)) for _ in range(shape.epochs)]).tolist()
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, shape.learning_rate, len(order) + 2, pct_start=0.1
    )
    is_word = torch.tensor([" word=" in name for name in names])[:, None]
    for index in progress(order, desc="fitting", delay=2):
        batch = batches[index]
        logits = networks(batch)
        labels = batch.labels.expand_as(logits)
        loss = binary_cross_entropy_with_logits(logits, labels, batch.weights, reduction="sum")
        better, worse = batch.rivals
        loss += (
            shape.ranking
            * (softplus(logits[:, worse] - logits[:, better]) * batch.weights[better]).sum()
        )
        optimiser.zero_grad()
        (loss / shape.batch).backward()
        optimiser.step()
        networks.sparse.data *= 1 - is_word * (shape.word_decay * schedule.get_last_lr()[0])
        schedule.step()
    arrays: dict[str, Floats] = {
        name: p.detach().numpy() for name, p in networks.named_parameters()
    }
    arrays["output"][:, -1] -= 1
    return Weights(
        names,
        **arrays,
        prior=np.array(_PRIOR, np.float32),
        scale=np.ones((), np.float32),
        likeness=np.zeros(0, np.float32),
    )


def _batch(examples: Sequence[Judged], rows: dict[str, int]) -> _Batch:
    pairs = [evidence for example in examples for evidence in example.evidence]
    features = feature_matrix([conflict for pair in pairs for conflict in pair.conflicts], rows)
    rivals, first = [], 0
    for example in examples:
        rivals += [(first, first + step) for step in range(1, len(example.evidence))]
        first += len(example.evidence)
    return _Batch(
        torch.from_numpy(features.indices).long(),
        torch.from_numpy(features.data),
        torch.from_numpy(features.indptr[:-1]).long(),
        torch.from_numpy(np.concatenate([pair.traits for pair in pairs])),
        torch.from_numpy(np.concatenate([pair.trust for pair in pairs])),
        torch.repeat_interleave(torch.tensor([len(pair.conflicts) for pair in pairs])),
        torch.from_numpy(np.stack([pair.context for pair in pairs])),
        torch.tensor([float(label) for example in examples for label in example.labels]),
        torch.tensor([example.weight for example in examples for _ in example.labels]).float(),
        torch.tensor(rivals, dtype=torch.long).view(-1, 2).T,
    )
