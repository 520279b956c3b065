"""Fit the pronoun resolver, and save it as `lexicon/pronouns` holds it."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ccgcomp.composer import Composer
from ccgcomp.composition import Composition
from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.errors import CcgcompError
from ccgcomp.reading.references.agreement import Nouns
from ccgcomp.reading.references.features import Features
from ccgcomp.reading.references.resolver import Resolver
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.pronouns.gap import Passage, read_gap
from ccgcomp_data.trainers.pronouns.nouns import NameCounts, common_nouns
from ccgcomp_data.trainers.wordnet import WordNet

log = logging.getLogger("ccgcomp.trainers")

Choice = list[tuple[Features, bool]]
"""The candidates for one pronoun, and whether each is right."""


class Pronouns(Settings):
    gap: Path
    """Passages in the format of GAP, under the data folder."""
    wordnet: Path = Path("/usr/share/wordnet")
    min_count: int = Field(default=3, ge=1)
    penalty: float = Field(default=3, gt=0)
    """On the squares of the weights."""
    rounds: int = Field(default=3, ge=1)
    """Each resolves the other pronouns of a passage by the weights of the round before."""


def train(values: dict[str, Any], job: Job) -> str:
    settings = Pronouns.read(values)
    passages = read_gap(job.data_dir / settings.gap)
    nouns = count_nouns(job.corpus, WordNet(settings.wordnet), settings.min_count)
    compositions = list(Composer.load("additive").pipe(passage.text for passage in passages))
    fit_resolver(nouns, passages, compositions, settings.penalty, settings.rounds).save(job.output)
    return f"python -m evaluations.pronouns --data-dir {job.data_dir} --resolver {job.output}"


def count_nouns(corpus: Sequence[Path], wordnet: WordNet, min_count: int) -> Nouns:
    counts = NameCounts()
    for path in corpus_files(corpus):
        for chunk in chunks(path):
            counts.add("\n".join(chunk.lines))
    words = (word for word, count in counts.lower_case.items() if count >= min_count)
    return Nouns(common_nouns(wordnet, words) | counts.kinds(min_count))


def fit_resolver(
    nouns: Nouns,
    passages: Sequence[Passage],
    compositions: Sequence[Composition],
    penalty: float,
    rounds: int,
) -> Resolver:
    resolver = Resolver(nouns, {"log agreement": 1, "log words": -1, "function=subject": 1})
    for _ in range(rounds):
        pairs = zip(passages, compositions, strict=True)
        choices = [choice for pair in pairs for choice in _choices(resolver, *pair)]
        log.info("Fitting to %d of %d pronouns.", len(choices), len(passages))
        resolver = Resolver(nouns, _fit(choices, penalty))
    return resolver


def _choices(resolver: Resolver, passage: Passage, composition: Composition) -> Iterator[Choice]:
    """Yield the candidates for a passage's marked pronoun, if the right one is among them."""
    offsets = composition.offsets
    assert offsets
    for pronoun, candidates, _ in resolver.decisions(composition.reading):
        if offsets[pronoun.head][0] != passage.pronoun:
            continue
        named = {
            entity: name.is_antecedent
            for mention, entity, _ in candidates
            for name in passage.names
            if offsets[mention.head][0] in name.span
        }
        others = not any(name.is_antecedent for name in passage.names)
        choice = [(features, named.get(entity, others)) for _, entity, features in candidates]
        if any(is_right for _, is_right in choice):
            yield choice
        return


def _fit(choices: list[Choice], penalty: float) -> dict[str, float]:
    """Maximise the probability, by a softmax over candidates, that some right one is chosen."""
    if not choices:
        raise CcgcompError("no passage has its pronoun's antecedent among the candidates")
    rows = [row for choice in choices for row in choice]
    names = sorted({name for features, _ in rows for name in features})
    columns = {name: column for column, name in enumerate(names)}
    cells = [
        (i, columns[k], x) for i, (features, _) in enumerate(rows) for k, x in features.items()
    ]
    row_indices, column_indices, values = zip(*cells, strict=True)
    matrix = csr_array((values, (row_indices, column_indices)))
    groups = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
    is_right = np.array([is_right for _, is_right in rows])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(matrix @ weights)
        every, right = np.bincount(groups, odds), np.bincount(groups, odds * is_right)
        excess = odds / every[groups] - odds * is_right / right[groups]
        value = np.log(every / right).sum() + penalty * weights @ weights / 2
        return value, matrix.T @ excess + penalty * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(3).tolist(), strict=True))
