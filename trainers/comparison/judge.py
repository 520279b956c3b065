"""The method `judge`: learn which single edits keep the meaning, from pairs of whole texts.

Two texts say the same only if all their edits are equivalent, so the probability for a pair is the
product of its edits'. The threshold is then set by the rate of false `same` on other pairs.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import nn

from ccgcomp.comparison.agreement import Floats
from ccgcomp.comparison.conflicts import Features
from ccgcomp.comparison.edits import Texts
from ccgcomp.comparison.judge import Judge, is_of_words
from ccgcomp.comparison.report import find_edits
from ccgcomp.support.progress import progress
from ccgcomp.training.recipes import Job
from ccgcomp_data.trainers.comparison.analyses import Analyses
from ccgcomp_data.trainers.comparison.labelled import Labelled, Sources, development, fitted

log = logging.getLogger("ccgcomp.trainers")

_NOISE = 0.03  # the share of pairs whose labels are wrong


class JudgeSettings(Sources):
    width: PositiveInt = 48
    epochs: PositiveInt = 12
    batch: PositiveInt = 128
    learning_rate: PositiveFloat = 0.01
    decay: NonNegativeFloat = 0.3
    min_count: PositiveInt = 3
    """The fewest pairs that a feature must be met in."""
    false_same: dict[str, float] = Field({"PAWS": 0.045, "revisions": 0.012, "near misses": 0.01})
    """For each set of development pairs that differ, the most that may be called `same`."""
    least_word_threshold: float = 0.96
    """The development pairs have few near synonyms that matter, such as "kill" and "murder"."""


class Bag(NamedTuple):
    """The edits of a pair that are the judge's to decide."""

    edits: list[Features]
    vetoes: int
    """How many others no rule shows to be equivalent."""
    pair: Labelled


def train(values: dict[str, Any], job: Job) -> str:
    settings, analyses = JudgeSettings.read(values), Analyses.of(job)
    torch.manual_seed(job.seed)
    examples = fitted(settings, job.data_dir, analyses, Random(job.seed))
    judge = fit_judge(bags(examples, analyses), settings)
    held_out = bags(development(settings, job.data_dir), analyses)
    with_thresholds(judge, held_out, settings.false_same, settings.least_word_threshold).save(
        job.output
    )
    return f"cp {job.output}/judge.npz lexicon/comparison"


def bags(pairs: Iterable[Labelled], analyses: Analyses) -> list[Bag]:
    """Find the edits of some pairs. A pair that cannot be composed is left out."""
    pairs, found = list(pairs), []
    known = analyses(text for pair in pairs for text in pair[:2])
    for pair in progress(pairs, desc="aligning", delay=2):
        if pair.first in known and pair.second in known:
            edits = find_edits(Texts(analyses.evidence(pair.first, pair.second)))
            edits = [edit for edit in edits if not edit.is_equivalent]
            own = [edit.finding.features for edit in edits if edit.finding.features]
            found.append(Bag(own, len(edits) - len(own), pair))
    return found


def fit_judge(examples: Sequence[Bag], settings: JudgeSettings) -> Judge:
    """Fit the network, without pairs whose vetoes explain their label or twice contradict it."""
    examples = [bag for bag in examples if bag.edits and bag.vetoes <= bag.pair.is_same]
    counts = Counter(n for bag in examples for n in {n for e in bag.edits for n in e if e[n]})
    names = sorted(name for name, count in counts.items() if count >= settings.min_count)
    rows = {name: row for row, name in enumerate(names)}
    batches = [
        _batch([examples[index] for index in piece.tolist()], rows)
        for piece in torch.randperm(len(examples)).split(settings.batch)
    ]
    hidden = nn.EmbeddingBag(len(names), settings.width, mode="sum")
    nn.init.normal_(hidden.weight, std=0.02)
    bias, output = nn.Parameter(torch.full([settings.width], 0.1)), nn.Linear(settings.width, 1)
    weights = [hidden.weight, bias, *output.parameters()]
    optimiser = torch.optim.AdamW(weights, weight_decay=settings.decay, fused=True)
    order = torch.cat([torch.randperm(len(batches)) for _ in range(settings.epochs)]).tolist()
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, settings.learning_rate, len(order) + 2
    )
    for index in order:
        columns, starts, values, owners, labels, shares = batches[index]
        layer = nn.functional.dropout((hidden(columns, starts, values) + bias).relu(), 0.2)
        logs = nn.functional.logsigmoid(output(layer)[:, 0])
        beliefs = (
            _NOISE + (1 - 2 * _NOISE) * torch.zeros(len(labels)).index_add(0, owners, logs).exp()
        )
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy(beliefs, labels, shares).backward()
        optimiser.step()
        schedule.step()
    arrays = torch.cat([hidden.weight, bias[None]]), torch.cat([output.weight[0], output.bias])
    return Judge(names, *(array.detach().numpy() for array in arrays), *np.ones(2, np.float32))


def _batch(examples: Sequence[Bag], rows: Mapping[str, int]) -> tuple[torch.Tensor, ...]:
    edits = [{n: v for n, v in e.items() if n in rows} for bag in examples for e in bag.edits]
    return (
        torch.tensor([rows[name] for edit in edits for name in edit], dtype=torch.long),
        torch.tensor([0, *map(len, edits[:-1])]).cumsum(0),
        torch.tensor([float(value) for edit in edits for value in edit.values()]),
        torch.repeat_interleave(torch.tensor([len(bag.edits) for bag in examples])),
        torch.tensor([float(bag.pair.is_same) for bag in examples]),
        torch.tensor([float(bag.pair.weight) for bag in examples]),
    )


def with_thresholds(
    judge: Judge, held_out: Sequence[Bag], limits: Mapping[str, float], floor: float = 0.5
) -> Judge:
    """Set the least thresholds, of one half or more, at which the limits on false `same` hold.

    The near misses, of which most differ in one word, set the threshold for words, which is
    at least `floor`.
    """

    def least(source: str, belief: Callable[[Bag], float]) -> Floats:
        own = [bag for bag in held_out if bag.pair.source == source and not bag.pair.is_same]
        beliefs = sorted((0 if bag.vetoes else belief(bag) for bag in own), reverse=True)
        return np.array(max(0.5, beliefs[int(limits[source] * len(own))] + 1e-4), np.float32)

    def of_words(bag: Bag) -> float:
        return min(judge.probabilities([*filter(is_of_words, bag.edits)]), default=1)

    def of_all(bag: Bag) -> float:
        return prod(judge.probabilities(bag.edits)) * bool(of_words(bag) >= judge.word_threshold)

    own = least("near misses", lambda bag: of_words(bag) * any(map(is_of_words, bag.edits)))
    judge = replace(judge, word_threshold=np.maximum(own, np.float32(floor)))
    judge = replace(judge, threshold=max(least(source, of_all) for source in ("PAWS", "revisions")))
    log.info(
        "Thresholds: %.3f for a word, %.3f for a sentence", judge.word_threshold, judge.threshold
    )
    return judge
