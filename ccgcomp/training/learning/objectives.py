"""Objectives: what the vectors of some examples' texts should be like."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy, kl_div, normalize, softplus

from ccgcomp.composer import Item
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.metrics import spearman
from ccgcomp.lexicon.tables import Table
from ccgcomp.nn import HEAD, HIDDEN, Head, features
from ccgcomp.training.learning import settings as options

Batch = NDArray[np.intp]
"""The positions of some examples."""

_NEVER = -1e4  # a logit with no share of a softmax, and a finite gradient


class Example(NamedTuple):
    """Some texts, and their label, score or vector; for a group, its number of near misses."""

    texts: tuple[Item, ...]
    target: Any = None


class Setup(NamedTuple):
    """What an objective is made from."""

    examples: Sequence[Example]
    settings: Any
    dim: int
    """The size of the model's vectors."""
    device: torch.device
    seed: int


class Objective(ABC):
    """A loss. Its methods take the vectors of a batch's texts, example after example."""

    metric: str | None = None
    """The name of what `score` gives."""

    def __init__(self, setup: Setup) -> None:
        self.settings, self.device = setup.settings, setup.device
        self.targets = [example.target for example in setup.examples]
        self.sizes = np.array([len(example.texts) for example in setup.examples])
        self.weights: dict[str, Tensor] = {}
        """Its own tensors, which are trained with the model's."""

    @abstractmethod
    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        """Return the mean loss of a batch."""

    def predictions(self, vectors: Tensor, batch: Batch) -> Tensor:
        """Return what `score` needs of a batch."""
        raise NotImplementedError

    def score(self, predictions: NDArray[Any], examples: Batch) -> float:
        return float(predictions.mean())

    def batches(self, examples: Batch, random: np.random.Generator) -> list[Batch]:
        count = -(-len(examples) // self.settings.batch_size)
        return np.array_split(random.permutation(examples), count)

    def tables(self) -> dict[str, Table]:
        """Return what is saved of its own tensors."""
        return {}

    def _on_device(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def _start(self, name: str, rows: int, columns: int, random: np.random.Generator) -> None:
        weights = random.standard_normal((rows, columns), np.float32) / np.float32(columns**0.5)
        self.weights[name] = self._on_device(weights)


class Classification(Objective):
    """Cross-entropy, through a head."""

    metric = "accuracy"
    settings: options.Classify

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        labels, self.classes = np.unique(list(map(str, self.targets)), return_inverse=True)
        texts, random = int(self.sizes[0]), np.random.default_rng(setup.seed)
        width = features(torch.zeros(texts, setup.dim), texts).shape[1]
        if self.settings.hidden:
            self._start(HIDDEN, self.settings.hidden, width + 1, random)
        self._start(HEAD, len(labels), (self.settings.hidden or width) + 1, random)
        self.head = Head(labels.tolist(), texts, self.weights)
        self._random = random

    def batches(self, examples: Batch, random: np.random.Generator) -> list[Batch]:
        self._random = random  # so that an epoch's dropout is the same after a resume
        return super().batches(examples, random)

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        if (share := self.settings.dropout) and torch.is_grad_enabled():
            # The texts of a pair lose the same dimensions, so that they can still be compared.
            is_kept = self._random.random((len(batch), vectors.shape[1]), np.float32) >= share
            vectors = vectors * self._on_device(is_kept.repeat(self.head.texts, 0)) / (1 - share)
        return cross_entropy(self.head.logits(vectors), self._on_device(self.classes[batch]))

    def predictions(self, vectors: Tensor, batch: Batch) -> Tensor:
        return self.head.logits(vectors).argmax(1)

    def score(self, predictions: NDArray[Any], examples: Batch) -> float:
        return float((predictions == self.classes[examples]).mean())

    def tables(self) -> dict[str, Table]:
        return self.head.tables()


class Ratings(Objective):
    """The squared error of each pair's cosine, against its rating scaled to between 0 and 1."""

    metric = "spearman"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        ratings = np.array(self.targets, np.float32)
        if not (np.isfinite(ratings).all() and np.ptp(ratings)):
            raise CcgcompError("the pairs' scores must be numbers, and not all the same")
        self.ratings = (ratings - ratings.min()) / np.ptp(ratings)

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        errors = self.predictions(vectors, batch) - self._on_device(self.ratings[batch])
        return errors.square().mean()

    def predictions(self, vectors: Tensor, batch: Batch) -> Tensor:
        return cosine_similarity(vectors[::2], vectors[1::2])

    def score(self, predictions: NDArray[Any], examples: Batch) -> float:
        return spearman(predictions, self.ratings[examples])


class Contrast(Objective):
    """A text must be nearer each of its paraphrases than its near misses and the batch's others.

    A group of one text and some near misses has that text as its own paraphrase.
    """

    metric = "accuracy"

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        positive, negative = self._logits(vectors, batch)
        return softplus(negative.logsumexp(1) - positive).mean()

    def predictions(self, vectors: Tensor, batch: Batch) -> Tensor:
        positive, negative = self._logits(vectors, batch)
        return positive > negative.amax(1)

    def _logits(self, vectors: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return, for each text and each paraphrase of it, their logit and the text's rivals'."""
        sizes = self.sizes[batch]
        paraphrases = sizes - [self.targets[example] for example in batch]
        group = np.repeat(np.arange(len(batch)), sizes)
        is_paraphrase = np.arange(len(group)) - (sizes.cumsum() - sizes)[group] < paraphrases[group]
        agree = (group[:, None] == group) & is_paraphrase[:, None] & is_paraphrase
        is_itself = np.diag(paraphrases[group] > 1)
        anchors, others = self._on_device(np.stack((agree & ~is_itself).nonzero()))
        units = normalize(vectors)
        logits = units @ units.T / self.settings.temperature
        return logits[anchors, others], logits.masked_fill(self._on_device(agree), _NEVER)[anchors]


class Distillation(Objective):
    """The divergence of the softmax of a batch's cosines from the teacher's."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.teacher = normalize(torch.from_numpy(np.array(self.targets, np.float32))).numpy()

    def batches(self, examples: Batch, random: np.random.Generator) -> list[Batch]:
        """Return clusters of the teacher's neighbours, whose order is what is hard to learn."""
        waiting, clusters = [examples], []
        while waiting:
            cluster = waiting.pop()
            count = -(-len(cluster) // self.settings.batch_size)
            if count == 1:
                clusters.append(cluster)
                continue
            vectors, cut = self.teacher[cluster], len(cluster) * (count // 2) // count
            order = random.permutation(len(cluster))
            direction = vectors[order[0]] - vectors[order[1]]
            for _ in range(2):  # rounds of 2-means, with sides of a fixed size
                order = np.argsort(vectors @ direction, kind="stable")
                direction = vectors[order[cut:]].mean(0) - vectors[order[:cut]].mean(0)
            waiting += cluster[order[:cut]], cluster[order[cut:]]
        return [clusters[index] for index in random.permutation(len(clusters))]

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        is_itself = torch.eye(len(batch), dtype=torch.bool, device=vectors.device)
        student, teacher = (
            (units @ units.T / self.settings.temperature).masked_fill(is_itself, _NEVER)
            for units in (normalize(vectors), self._on_device(self.teacher[batch]))
        )
        return kl_div(student.log_softmax(1), teacher.softmax(1), reduction="batchmean")


class LeastSquares(Objective):
    """The squared distance to a given vector, through a learnt matrix if it has another size."""

    metric = "cosine"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.wanted = np.array(self.targets, np.float32).reshape(len(self.targets), -1)
        if self.wanted.shape[1] != setup.dim:
            random = np.random.default_rng(setup.seed)
            self._start("(readout)", self.wanted.shape[1], setup.dim, random)

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        errors = self._read_out(vectors) - self._on_device(self.wanted[batch])
        return errors.square().sum(1).mean()

    def predictions(self, vectors: Tensor, batch: Batch) -> Tensor:
        return cosine_similarity(self._read_out(vectors), self._on_device(self.wanted[batch]))

    def _read_out(self, vectors: Tensor) -> Tensor:
        return vectors @ self.weights["(readout)"].T if self.weights else vectors


class UsersLoss(Objective):
    """A function of a tensor for each text of the examples, and then of their targets, if any."""

    def __init__(self, function: Callable[..., Tensor], setup: Setup) -> None:
        super().__init__(setup)
        self.function, self.wanted = function, None
        if self.targets[0] is not None:
            wanted = np.array(self.targets)
            if wanted.dtype.kind not in "biuf":
                raise CcgcompError("the targets of a loss of your own must be numbers")
            self.wanted = wanted.astype(np.float32) if wanted.dtype.kind == "f" else wanted
        if isinstance(function, nn.Module):
            named = function.to(self.device).named_parameters()
            self.weights = {f"(loss).{name}": p for name, p in named if p.requires_grad}

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        if isinstance(self.function, nn.Module):
            self.function.train(torch.is_grad_enabled())
        columns = vectors.unflatten(0, (len(batch), -1)).unbind(1)
        targets = [] if self.wanted is None else [self._on_device(self.wanted[batch])]
        loss = self.function(*columns, *targets)
        if not isinstance(loss, Tensor) or (
            torch.is_grad_enabled() and vectors.requires_grad and not loss.requires_grad
        ):
            raise CcgcompError("the loss must return a tensor that is computed from the vectors")
        return loss.mean()
