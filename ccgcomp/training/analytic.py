"""Tensors that are worked out and not trained: Kronecker, Relational, and the maps' centring."""

import shlex
from typing import Any, Literal

import numpy as np
import torch
from pydantic import Field

from ccgcomp.corpus.frames import TRANSITIVE, category_named
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, LowRank, Table
from ccgcomp.support.progress import progress
from ccgcomp.support.rows import Precision
from ccgcomp.training.fitting import check_memory
from ccgcomp.training.recipes import Job, Settings
from ccgcomp.training.skipgram.objective import objective
from ccgcomp.training.skipgram.pairs import Pairs, collect
from ccgcomp.training.skipgram.settings import Skipgram
from ccgcomp.training.sources import CorpusSettings, base_lexicon, sources_of


class _Stored(Settings):
    precision: Precision = "float32"


class Analytic(CorpusSettings):
    category: str = "verb"
    form: Literal["dense", "low-rank"] = "dense"
    rank: int = Field(default=16, ge=1)
    normalise: bool = False
    """Whether to scale each Relational matrix to norm one, or to leave it the plain sum."""


def train_kronecker(values: dict[str, Any], job: Job) -> str:
    """Save each verb's v ⊗ v, as its factors."""
    settings, lexicon, pairs = _prepare("kronecker", values, job)
    factor = lexicon.word_vectors(pairs.words)[:, None]
    table = LowRank(pairs.words, {"axis0": factor, "axis1": factor.clone()})
    return _write("kronecker", table, settings, lexicon, job)


def train_relational(values: dict[str, Any], job: Job) -> str:
    """Save each verb's sum of subject ⊗ object over its uses."""
    settings, lexicon, pairs = _prepare("relational", values, job)
    count, dim = len(pairs.words), lexicon.dim
    rank = min(settings.rank, dim)
    shape = (count, dim, dim) if settings.form == "dense" else (count, 2 * rank, dim)
    remedies = ["list fewer with --words", "--set form=low-rank"]
    check_memory(int(np.prod(shape)), torch.device("cpu"), f"{count:,} matrices", remedies)
    rows = torch.from_numpy(pairs.rows[pairs.rows[:, 0].argsort(kind="stable")]).long()
    weights = torch.zeros(shape)
    groups = rows[:, 1:].split(torch.bincount(rows[:, 0], minlength=count).tolist())
    for verb, uses in enumerate(progress(groups, desc="relational", unit=" verbs")):
        matrix = torch.zeros(dim, dim)
        for part in uses.split(20_000):
            subjects, objects = (lexicon.vectors.dense(column) for column in part.T)
            matrix += subjects.T @ objects
        if settings.normalise:
            matrix /= matrix.norm().clamp_min(1e-30)
        if settings.form == "low-rank":
            left, singular, right = torch.linalg.svd(matrix)
            matrix = torch.cat([(left * singular).T[:rank], right[:rank]])
        weights[verb] = matrix
    table: Table = Dense(pairs.words, {"weights": weights})
    if settings.form == "low-rank":
        table = LowRank(pairs.words, {"axis0": weights[:, :rank], "axis1": weights[:, rank:]})
    return _write("relational", table, settings, lexicon, job)


def train_centring(values: dict[str, Any], job: Job) -> str:
    """Save the projection that removes the direction of the verb maps' mean output."""
    settings, lexicon = _Stored.read(values), base_lexicon(job, ["centring"])
    names = "from_subject_mean", "from_object_mean"
    if missing := [name for name in names if name not in lexicon.tables]:
        raise CcgcompError(f"the lexicon has no {missing[0]}: train --category verb first")
    means = torch.cat([lexicon.tables[name].whole() for name in names])
    direction = torch.nn.functional.normalize(means.sum(0), dim=0)
    projection = torch.eye(lexicon.dim) - torch.outer(direction, direction)
    table = Dense([""], {"weights": projection[None]})
    return _write("centring", table, settings, lexicon, job, model="cas")


def _prepare(name: str, values: dict[str, Any], job: Job) -> tuple[Analytic, Lexicon, Pairs]:
    settings = Analytic.read(values)
    if category_named(settings.category) is not TRANSITIVE:
        raise CcgcompError("Kronecker and Relational matrices are for --category verb")
    lexicon = base_lexicon(job, [name])
    sources = sources_of(job, TRANSITIVE, settings.parser)
    limits = Skipgram(category="verb", min_count=settings.min_count, max_words=settings.max_words)
    pairs = collect(
        sources, objective(TRANSITIVE, "object|subject"), lexicon, limits, job.words, job.seed
    )
    return settings, lexicon, pairs


def _write(
    name: str,
    table: Table,
    settings: _Stored | Analytic,
    lexicon: Lexicon,
    job: Job,
    model: str = "",
) -> str:
    table.provenance = {
        "method": name,
        "corpus": job.corpus_names,
        "settings": settings.model_dump(),
    }
    write_tables(job.output, {name: table.stored_as(settings.precision)}, extends=lexicon.folder)
    output = shlex.quote(str(job.output))
    return f'ccgcomp compose --lexicon {output} --model {model or name} "children play ball"'
