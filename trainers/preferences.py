"""Selectional preferences: how well a noun fits a verb, as its object or as its subject.

The fit is `dot(verb, relu(features(noun)))`, trained by skipgram's objective with one negative
for each pair, so it estimates their PMI. The features are shared, so any noun has a fit.
"""

import math
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field
from scipy.sparse import coo_array
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, relu, softplus

from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.frames import INTRANSITIVE, TRANSITIVE, category_named
from ccgcomp.corpus.shard import Ids
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.devices import pick_device
from ccgcomp.syntax.category import Category
from ccgcomp.training.fitting import fit, seeded
from ccgcomp.training.optimiser import Adam, GradientTrainer, WeightRows
from ccgcomp.training.recipes import Job
from ccgcomp.training.skipgram.objective import objective
from ccgcomp.training.skipgram.pairs import NoPairsError, Pairs, collect
from ccgcomp.training.skipgram.settings import Skipgram
from ccgcomp.training.sources import CorpusSettings, base_lexicon, sources_of

_TABLES = ("wants_object", "wants_subject", "object_features", "subject_features")
_NOUNS_AT_ONCE = 256
_HELD_OUT = 0.02
_DAMPING = 0.75  # the power to which a pair's count is raised


class Preferences(CorpusSettings):
    category: str = "verb"
    epochs: int = Field(default=20, ge=1)
    learning_rate: float = Field(default=0.03, gt=0)
    decay: float = Field(default=0.5, ge=0)


class PreferenceTrainer(GradientTrainer[Tensor]):
    """A step takes some nouns, each with every verb, so no negative needs to be drawn."""

    unit = "nouns"

    def __init__(self, pairs: Ids, vectors: Tensor, settings: Preferences, seed: int) -> None:
        self.vectors, self.epochs, self.seed = normalize(vectors), settings.epochs, seed
        device, (nouns, dim), verbs = vectors.device, vectors.shape, int(pairs[:, 0].max()) + 1
        is_held = np.random.default_rng(seed).random(len(pairs)) < _HELD_OUT
        is_held[:2] = True, False
        self.held = torch.from_numpy(pairs[is_held][:50_000]).long().to(device)
        kept = pairs[~is_held]
        ones = np.ones(len(kept), np.float32)
        self.counts = coo_array((ones, (kept[:, 1], kept[:, 0])), (nouns, verbs)).tocsr()
        self.counts.data **= _DAMPING
        self.noise = normalize(torch.from_numpy(self.counts.sum(0)) + 1, p=1, dim=0).to(device)
        self.chances = torch.from_numpy(self.counts.sum(1)).sqrt()
        self.steps = max(20, math.ceil(np.count_nonzero(self.chances) / _NOUNS_AT_ONCE / 2))
        self.size = self.steps * _NOUNS_AT_ONCE
        features = torch.randn(dim, dim, generator=seeded(device, seed), device=device) * 0.3
        self.optimiser, rate = Adam(betas=(0.9, 0.999)), settings.learning_rate
        self.optimiser.add("verbs", vectors.new_zeros(verbs, dim), rate, rate * settings.decay)
        self.optimiser.add("features", features, rate)
        self.weights, self.state = self.optimiser.weights, self.optimiser.state

    def features(self, nouns: Tensor) -> Tensor:
        return relu(self.vectors[nouns] @ self.weights["features"].T)

    def batches(self, epoch: int) -> Sequence[Tensor]:
        random = seeded(torch.device("cpu"), self.seed, epoch)
        return [
            torch.multinomial(self.chances, _NOUNS_AT_ONCE, True, generator=random)
            for _ in range(self.steps)
        ]

    def loss(self, batch: Tensor) -> tuple[Tensor, Sequence[WeightRows]]:
        device = self.vectors.device
        seen = torch.from_numpy(self.counts[batch.numpy()].toarray()).to(device)
        fits = self.features(batch.to(device)) @ self.weights["verbs"].T
        seen /= self.chances[batch, None].to(device)  # as a frequent noun is drawn more often
        both = seen + seen.sum(1, keepdim=True) * self.noise
        loss = binary_cross_entropy_with_logits(fits, seen / both, both, reduction="sum")
        return loss, self.optimiser.whole()

    @torch.no_grad()
    def held_out_loss(self) -> float:
        verbs, nouns = self.held.T
        random = seeded(verbs.device, self.seed, -1)
        noise = torch.multinomial(self.noise, len(verbs), True, generator=random)
        true, false = (
            (self.features(nouns) * self.weights["verbs"][rows]).sum(1) for rows in (verbs, noise)
        )
        return float((softplus(-true) + softplus(false)).mean())


def train(values: dict[str, Any], job: Job) -> str:
    settings = Preferences.read(values)
    if category_named(settings.category) is not TRANSITIVE:
        raise CcgcompError("preferences are for --category verb")
    lexicon = base_lexicon(job, _TABLES)
    sources = sources_of(job, TRANSITIVE, settings.parser, needs_text=True)
    vectors = lexicon.vectors.whole().to(pick_device(job.device))
    tables: dict[str, Table] = {}
    for role in ("object", "subject"):
        pairs = _pairs(role, sources, lexicon, settings, job)
        trainer = PreferenceTrainer(pairs.rows, vectors, settings, job.seed)
        losses = fit(trainer, f"wants_{role}", settings.epochs, job, (settings, pairs.words))
        provenance = job.provenance("preferences", [losses[0], losses[-1]], settings)
        weights = {name: weight.detach().cpu() for name, weight in trainer.weights.items()}
        wants = Dense(pairs.words, {"weights": weights["verbs"]}, provenance)
        features = Dense([""], {"weights": weights["features"][None]}, provenance)
        tables[f"wants_{role}"] = wants.stored_as(settings.precision)
        tables[f"{role}_features"] = features.stored_as("float16")
    write_tables(job.output, tables, extends=lexicon.folder)
    return f'ccgcomp compose --lexicon {shlex.quote(str(job.output))} "children play ball"'


def _pairs(
    role: str, sources: Sequence[Path | Counts], lexicon: Lexicon, settings: Preferences, job: Job
) -> Pairs:
    limits = Skipgram(category="verb", min_count=settings.min_count, max_words=settings.max_words)

    def of(category: Category) -> Pairs:
        return collect(sources, objective(category, role), lexicon, limits, job.words, job.seed)

    parts = [of(TRANSITIVE)]
    if role == "subject":
        with suppress(NoPairsError):
            parts.append(of(INTRANSITIVE))
    verbs: dict[str, int] = {}
    for part in parts:
        numbers = np.array([verbs.setdefault(verb, len(verbs)) for verb in part.words])
        part.rows[:, 0] = numbers[part.rows[:, 0]]
    return Pairs(list(verbs), np.concatenate([part.rows for part in parts]))
