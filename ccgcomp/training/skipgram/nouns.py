"""The case of no arguments: plain skipgram from scratch, a shard at a time.

Its steps are too small for torch to be quick at on a CPU, so there they are compiled. Threads never
share a row, so a seed gives the same vectors every time. Words are dealt into as many lanes as
there are threads. In each round a thread trains the vectors of one lane against the context vectors
of another, and over the rounds every lane meets every lane.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.corpus.sparse import lemma_counts
from ccgcomp.english.lemmas import normalised
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.kernels import in_threads, jit
from ccgcomp.training.fitting import Trainer, check_memory, seeded
from ccgcomp.training.skipgram.pairs import keep_chances
from ccgcomp.training.skipgram.settings import Skipgram
from ccgcomp.training.sources import commonest_lemmas

_NOISE_TABLE = 1 << 20
_HELD_OUT = 50  # one sentence in this many of the first shard
_MOST_LANES = 8
_CUDA_BATCH = 8192
_FEWEST_BATCHES = 200  # in an epoch, before subsampling


class Windows(NamedTuple):
    """The words left by subsampling, and the span of each word's window."""

    tokens: Ids
    starts: Ids
    ends: Ids


class Groups(NamedTuple):
    """Words, each with the contexts in its window and the negatives that those contexts share."""

    words: Tensor
    """(groups,)"""
    contexts: Tensor
    """(groups, contexts and negatives)"""
    labels: Tensor
    """1 for a true context, and 0 for a negative."""
    weights: Tensor
    """0 for padding, 1 for a true context, and for a negative the number of true contexts."""


class NounTrainer(Trainer):
    """Every lemma gets a vector, whatever its part of speech: maps need contexts too."""

    unit = "words"

    def __init__(
        self,
        shards: Sequence[Path],
        settings: Skipgram,
        wanted: frozenset[str] | None,
        device: torch.device,
        seed: int,
    ) -> None:
        self.shards, self.settings, self.device, self.seed = shards, settings, device, seed
        self.epochs, self.rate = settings.epochs or 5, settings.learning_rate or 0.04
        frequencies = lemma_counts(shards)
        self.lemmas = commonest_lemmas(frequencies, settings, wanted)
        count = len(self.lemmas)
        check_memory(2 * count * settings.dim, device, "the vectors", ["--set max_words=..."])
        self.numbers = {lemma: number for number, lemma in enumerate(self.lemmas)}
        counts = np.array([frequencies[lemma] for lemma in self.lemmas], np.float64)
        self.size, self.shares = int(counts.sum()), counts / frequencies.total()
        self.chances = keep_chances(counts / self.size, settings.subsample, self.size)
        self.lanes = min(torch.get_num_threads(), _MOST_LANES, max(1, count // 1000))
        self.noise = _noise_table(counts**0.75, np.arange(count))
        self.lane_noise = [
            _noise_table(counts[lane :: self.lanes] ** 0.75, np.arange(lane, count, self.lanes))
            for lane in range(self.lanes)
        ]
        start = torch.rand(count, settings.dim, generator=seeded(device, seed), device=device)
        self.vectors, self.contexts = (2 * start - 1) / settings.dim, torch.zeros_like(start)
        self.state = {"vectors": self.vectors, "contexts": self.contexts}

    def tables(self) -> dict[str, Table]:
        shares = torch.from_numpy(self.shares).float()[:, None]
        weights = {"vector": self.vectors, "context": self.contexts, "frequency": shares}
        return {name: Dense(self.lemmas, {"weights": w}) for name, w in weights.items()}

    def epoch(self, number: int) -> Iterator[int]:
        random = np.random.default_rng([self.seed, number])
        done = number * self.size
        steps = self._compiled_steps if self.device.type == "cpu" else self._batched_steps
        for index in random.permutation(len(self.shards)).tolist():
            windows, words = self._windows(index, random)
            pieces = np.array_split(np.arange(len(windows.tokens)), 8)
            for part, centres in enumerate(pieces):
                left = 1 - (done + words * part / len(pieces)) / (self.epochs * self.size)
                steps(windows, centres, self.rate * left, random)
            done += words
            yield words

    def _compiled_steps(
        self, windows: Windows, centres: np.ndarray, rate: float, random: np.random.Generator
    ) -> None:
        weights = self.vectors.numpy(), self.contexts.numpy()
        lanes = (windows.tokens % self.lanes).astype(np.int8)
        dealt = [centres[lanes[centres] == lane] for lane in range(self.lanes)]
        for turn in range(self.lanes):
            shares: list[tuple[Any, ...]] = []
            for lane in range(self.lanes):
                other, seed = (lane + turn) % self.lanes, int(random.integers(1 << 62))
                sampling = self.lane_noise[other], self.settings.negatives
                shares.append((lane, dealt[other], *sampling, rate, seed))
            in_threads(lambda share: train_lane(*weights, *windows, lanes, *share), shares)

    def _batched_steps(
        self, windows: Windows, centres: np.ndarray, rate: float, random: np.random.Generator
    ) -> None:
        groups = self._groups(windows, random.permutation(centres), random)
        batch = min(_CUDA_BATCH, max(1, self.size // _FEWEST_BATCHES))
        for columns in zip(*(column.split(batch) for column in groups), strict=True):
            self.step(Groups(*columns), rate)

    def step(self, groups: Groups, rate: float) -> None:
        """Take one step of SGD for a whole batch, as a GPU must, without a wait for the host."""
        vectors, contexts, scores = self._forward(groups)
        errors = (groups.labels - scores.sigmoid()) * groups.weights
        # An error bounds the loss's curvature, and descent is stable up to twice the ideal step.
        stiffness = rate * errors.abs() / 2
        _add_damped(
            self.vectors,
            groups.words,
            rate * (errors[:, None] @ contexts)[:, 0],
            (stiffness * contexts.square().sum(2)).sum(1),
        )
        _add_damped(
            self.contexts,
            groups.contexts.flatten(),
            ((rate * errors)[:, :, None] * vectors[:, None]).flatten(0, 1),
            (stiffness * vectors.square().sum(1, keepdim=True)).flatten(),
        )

    def held_out_loss(self) -> float:
        random = np.random.default_rng(self.seed)
        windows, _ = self._windows(0, random, held_out=True)
        groups = self._groups(windows, np.arange(len(windows.tokens)), random)
        _, _, scores = self._forward(groups)
        total = binary_cross_entropy_with_logits(
            scores, groups.labels, groups.weights, reduction="sum"
        )
        pairs = float((groups.labels * groups.weights).sum())
        return float(total) / pairs if pairs else 1.0

    def _forward(self, groups: Groups) -> tuple[Tensor, Tensor, Tensor]:
        """Return the words' vectors, their contexts' vectors, and the dot products of the two."""
        vectors, contexts = self.vectors[groups.words], self.contexts[groups.contexts]
        return vectors, contexts, (contexts @ vectors[:, :, None])[:, :, 0]

    def _groups(self, windows: Windows, centres: np.ndarray, random: np.random.Generator) -> Groups:
        tokens, starts, ends = windows
        reach = self.settings.window
        around = centres[:, None] + np.delete(np.arange(-reach, reach + 1), reach)
        inside = (around >= starts[centres, None]) & (around < ends[centres, None])
        negatives = random.choice(self.noise, (len(centres), self.settings.negatives))
        shares = np.broadcast_to(inside.sum(1, keepdims=True), negatives.shape)
        columns = (
            tokens[centres].astype(np.int64),
            np.hstack([tokens[around * inside], negatives], dtype=np.int64),
            np.hstack([inside, np.zeros_like(negatives)], dtype=np.float32, casting="unsafe"),
            np.hstack([inside, shares], dtype=np.float32, casting="unsafe"),
        )
        return Groups(*(torch.from_numpy(column).to(self.device) for column in columns))

    def _windows(
        self, index: int, random: np.random.Generator, *, held_out: bool = False
    ) -> tuple[Windows, int]:
        """Return a shard's windows, and the number of words that they were drawn from."""
        shard = Shard.load(self.shards[index])
        tokens = shard.lemmas.numbered(lambda lemma: self.numbers.get(normalised(lemma), -1))[:-1]
        sentences = shard.sentences()
        is_held = (sentences % _HELD_OUT == 1) & (index == 0)
        words = int((tokens >= 0).sum())
        is_drawn = held_out or random.random(len(tokens)) < self.chances[tokens]
        kept = (tokens >= 0) & (is_held == held_out) & is_drawn
        if held_out and kept.sum() > 1000:
            kept &= random.random(len(tokens)) < self.chances[tokens]
        tokens, sizes = tokens[kept], np.bincount(sentences[kept])
        ends = np.repeat(sizes.cumsum(), sizes)
        positions = np.arange(len(tokens))
        reach = random.integers(1, self.settings.window + 1, len(tokens))
        first = np.maximum(positions - reach, ends - np.repeat(sizes, sizes))
        last = np.minimum(positions + reach + 1, ends)
        return Windows(tokens, first.astype(np.int32), last.astype(np.int32)), words


@partial(jit, fastmath=True)
def train_lane(
    vectors: Any,
    contexts: Any,
    tokens: Any,
    starts: Any,
    ends: Any,
    lanes: Any,
    lane: int,
    centres: Any,
    noise: Any,
    negatives: int,
    rate: float,
    seed: int,
) -> None:
    """Train the words of `lane` in each centre's window, `starts` to `ends`, to predict it.

    They share the centre's negatives, whose rows then stay in the cache.
    """
    dim = vectors.shape[1]
    targets = np.empty(negatives + 1, np.int64)
    errors = np.empty(negatives + 1, np.float32)
    change = np.empty(dim, np.float32)
    state = np.uint64(seed)
    for centre in centres:
        count = 0
        for position in range(starts[centre], ends[centre]):
            if lanes[position] != lane or position == centre:
                continue
            if count == 0:
                targets[0], count = tokens[centre], 1
                for _ in range(negatives):
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    targets[count] = noise[
                        ((state >> np.uint64(32)) * np.uint64(len(noise))) >> np.uint64(32)
                    ]
                    count += targets[count] != targets[0]
            vector = vectors[tokens[position]]
            for k in range(count):
                context, score = contexts[targets[k]], np.float32(0)
                for i in range(dim):
                    score += vector[i] * context[i]
                errors[k] = score
            for k in range(count):
                chance = np.float32(1) / (
                    np.float32(1) + np.exp(-min(max(errors[k], np.float32(-20)), np.float32(20)))
                )
                errors[k] = (np.float32(k == 0) - chance) * np.float32(rate)
            change[:] = 0
            for k in range(count):
                context, error = contexts[targets[k]], errors[k]
                for i in range(dim):
                    change[i] += error * context[i]
                    context[i] += error * vector[i]
            for i in range(dim):
                vector[i] += change[i]


def _add_damped(table: Tensor, rows: Tensor, steps: Tensor, stiffness: Tensor) -> None:
    """Add steps to a table's rows, shrunk where one row takes many steps.

    A common word is in a batch hundreds of times, and all its steps are worked out from its old
    row, so their plain sum overshoots and diverges. Taken in turn, each would lessen the next by
    its `stiffness`: the learning rate times the loss's curvature. So steps whose stiffness adds up
    to s go (1 - e^-s) / s as far as their sum.
    """
    totals = stiffness.new_full((len(table),), 1e-12).index_add_(0, rows, stiffness)[rows]
    table.index_add_(0, rows, steps.mul_((-torch.expm1(-totals) / totals)[:, None]))


def _noise_table(weights: np.ndarray, words: np.ndarray) -> Ids:
    points = (np.arange(_NOISE_TABLE) + 0.5) / _NOISE_TABLE * weights.sum()
    return words[np.searchsorted(weights.cumsum(), points)].astype(np.int32)
