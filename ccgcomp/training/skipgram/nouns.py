"""The case of no arguments: plain skipgram from scratch, a shard at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.corpus.sparse import lemma_counts
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.parsers.lemmas import normalised
from ccgcomp.training.fitting import Trainer, check_memory, seeded
from ccgcomp.training.skipgram.maps import gradients, losses
from ccgcomp.training.skipgram.pairs import keep_chances
from ccgcomp.training.skipgram.settings import Skipgram

_NOISE_TABLE = 1 << 20
_HELD_OUT = 50  # one sentence in so many of the first shard
_MOST_LANES = 8
_CUDA_BATCH = 2048


class Windows(NamedTuple):
    """The words left by subsampling, and the span of each one's window."""

    tokens: Ids
    starts: Ids
    ends: Ids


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
        found = lemma_counts(shards)
        ranked = [
            lemma
            for lemma, count in found.most_common()
            if (lemma in wanted if wanted else count >= settings.min_count)
        ]
        self.lemmas = ranked[: settings.max_words]
        if len(self.lemmas) < 2:
            cause = "are among the listed ones" if wanted else f"occur {settings.min_count} times"
            raise CcgcompError(
                f"fewer than two words {cause}: give more text, or --set min_count=1"
            )
        count = len(self.lemmas)
        check_memory(2 * count * settings.dim, device, "the vectors", ["--set max_words=..."])
        self.numbers = {lemma: number for number, lemma in enumerate(self.lemmas)}
        counts = np.array([found[lemma] for lemma in self.lemmas], np.float64)
        self.size, self.shares = int(counts.sum()), counts / found.total()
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
        with ThreadPoolExecutor(self.lanes) as pool:
            for index in random.permutation(len(self.shards)).tolist():
                windows, words = self._windows(index, random)
                pieces = np.array_split(np.arange(len(windows.tokens)), 8)
                for part, centres in enumerate(pieces):
                    left = 1 - (done + words * part / len(pieces)) / (self.epochs * self.size)
                    if self.device.type == "cpu":
                        self._compiled_steps(pool, windows, centres, self.rate * left, random)
                    else:
                        self.torch_steps(windows, centres, self.rate * left, random)
                done += words
                yield words

    def _compiled_steps(
        self,
        pool: ThreadPoolExecutor,
        windows: Windows,
        centres: np.ndarray,
        rate: float,
        random: np.random.Generator,
    ) -> None:
        from ccgcomp.training.skipgram.noun_kernel import train_lane

        weights = self.vectors.numpy(), self.contexts.numpy()
        lanes = (windows.tokens % self.lanes).astype(np.int8)
        dealt = [centres[lanes[centres] == lane] for lane in range(self.lanes)]
        for turn in range(self.lanes):
            jobs = []
            for lane in range(self.lanes):
                other = (lane + turn) % self.lanes
                sampling = self.lane_noise[other], self.settings.negatives
                given = *weights, *windows, lanes, lane, dealt[other], *sampling, rate
                jobs.append(pool.submit(train_lane, *given, int(random.integers(1 << 62))))
            for job in jobs:
                job.result()

    @torch.no_grad()
    def torch_steps(
        self, windows: Windows, centres: np.ndarray, rate: float, random: np.random.Generator
    ) -> None:
        """For a GPU: a group is a word with the contexts in its window."""
        found = self._groups(windows, random.permutation(centres), random)
        step = min(_CUDA_BATCH, max(1, len(self.lemmas) // 20))  # or frequent rows would overshoot
        for words, around, weights, negatives in zip(*(t.split(step) for t in found), strict=True):
            outputs = self.vectors[words][:, None].expand(-1, around.shape[1], -1)
            contexts = self.contexts[around], self.contexts[negatives]
            at_outputs, *at_contexts = gradients(outputs, *contexts, weights, 0.0)
            self.vectors.index_add_(0, words, at_outputs.sum(1), alpha=-rate)
            for rows, gradient in zip((around, negatives), at_contexts, strict=True):
                self.contexts.index_add_(0, rows.flatten(), gradient.flatten(0, 1), alpha=-rate)

    def held_out_loss(self) -> float:
        random = np.random.default_rng(self.seed)
        windows, _ = self._windows(0, random, held_out=True)
        found = self._groups(windows, np.arange(len(windows.tokens)), random)
        words, around, weights, negatives = found
        contexts = self.contexts[around], self.contexts[negatives]
        outputs = self.vectors[words][:, None].expand_as(contexts[0])
        total = (losses(outputs, *contexts, 0.0) * weights).sum()
        return float(total / weights.sum()) if weights.any() else 1.0

    def _groups(
        self, windows: Windows, centres: np.ndarray, random: np.random.Generator
    ) -> list[Tensor]:
        tokens, starts, ends = windows
        offsets = np.delete(
            np.arange(-self.settings.window, self.settings.window + 1), self.settings.window
        )
        around = centres[:, None] + offsets
        inside = (around >= starts[centres, None]) & (around < ends[centres, None])
        negatives = random.choice(self.noise, (len(centres), self.settings.negatives))
        rows = [
            torch.from_numpy(a).long()
            for a in (tokens[centres], tokens[around * inside], negatives)
        ]
        return [t.to(self.device) for t in (*rows[:2], torch.from_numpy(inside).float(), rows[2])]

    def _windows(
        self, index: int, random: np.random.Generator, *, held_out: bool = False
    ) -> tuple[Windows, int]:
        """And the number of words that they were taken from."""
        shard = Shard.load(self.shards[index])
        tokens = shard.lemmas.numbered(lambda lemma: self.numbers.get(normalised(lemma), -1))[:-1]
        sentences = np.repeat(np.arange(len(shard.bounds) - 1), np.diff(shard.bounds))
        is_held = (sentences % _HELD_OUT == 1) & (index == 0)
        words = int((tokens >= 0).sum())
        is_drawn = held_out or random.random(len(tokens)) < self.chances[tokens]
        kept = (tokens >= 0) & (is_held == held_out) & is_drawn
        if held_out and kept.sum() > 1000:
            kept &= random.random(len(tokens)) < self.chances[tokens]
        tokens, sizes = tokens[kept], np.bincount(sentences[kept])
        ends = np.repeat(sizes.cumsum(), sizes)
        places, reach = (
            np.arange(len(tokens)),
            random.integers(1, self.settings.window + 1, len(tokens)),
        )
        spans = (
            np.maximum(places - reach, ends - np.repeat(sizes, sizes)),
            np.minimum(places + reach + 1, ends),
        )
        return Windows(tokens, *(span.astype(np.int32) for span in spans)), words


def _noise_table(weights: np.ndarray, words: np.ndarray) -> Ids:
    points = (np.arange(_NOISE_TABLE) + 0.5) / _NOISE_TABLE * weights.sum()
    return words[np.searchsorted(weights.cumsum(), points)].astype(np.int32)
