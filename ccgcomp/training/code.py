"""The `code` method, which fits offset vectors to an APT space, and the `glove` baseline.

Both minimise GloVe's weighted least squares, for some focal rows and one table of contexts.
"""

import logging
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import torch
from pydantic import BeforeValidator, Field
from scipy.sparse import csr_array
from torch import Tensor

from ccgcomp.corpus import paths
from ccgcomp.corpus.apt import Apts, offset_table, path_counts, ppmi
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.sparse import lemma_counts, window_counts
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_writable, write_tables
from ccgcomp.lexicon.manifest import APTS, VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.devices import pick_device
from ccgcomp.training.fitting import Trainer, check_memory, fit, seeded
from ccgcomp.training.recipes import Job
from ccgcomp.training.sources import CorpusSettings, base_lexicon, commonest_lemmas

log = logging.getLogger(__name__)

_Relations = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda x: x.replace(",", " ").split() if isinstance(x, str) else x),
]

_HELD_OUT = 0.01
_MOST_HELD_OUT = 100_000
_CPU_BATCH, _GPU_BATCH = 1024, 65_536
_TURN = 200  # batches of one table, before the next has its turn


class Glove(CorpusSettings):
    category: str | None = None
    """Taken and ignored: every word is trained."""
    dim: int = Field(default=300, ge=1, le=10_000)
    epochs: int = Field(default=10, ge=1)
    max_words: int = Field(default=28_000, ge=2)
    min_cell: float = Field(default=1, ge=0)
    """The least count of a word with a context."""
    window: int = Field(default=5, ge=1, le=100)
    x_max: float = Field(default=100, gt=0)
    power: float = Field(default=0.75, ge=0)
    learning_rate: float = Field(default=0.5, gt=0)


class Code(Glove):
    relations: _Relations = ("amod", "dobj", "nsubj", "nmod", "compound")
    path_length: int = Field(default=2, ge=1, le=2)
    shift: float = Field(default=1, ge=1)
    values: Literal["ratio", "ppmi", "counts"] = "ratio"
    """X, in the objective. A ratio is e to the PPMI, so that PPMI itself is what is fitted."""
    unseen: int = Field(default=2, ge=0, le=50)
    """With ratios: random cells of no association for each real one. Without any, nothing tells
    a word's contexts from all other words, and an offset's neighbours are noise."""
    x_max: float = Field(default=3, gt=0)
    min_contexts: int = Field(default=3, ge=1)
    """The fewest contexts that a focal row may have."""
    max_offsets: int = Field(default=150_000, ge=1)
    keep_apts: bool = True


def train_glove(values: dict[str, Any], job: Job) -> str:
    settings = Glove.read(values)
    if job.lexicon:
        raise CcgcompError("GloVe is trained from scratch, and takes no --lexicon")
    shards, lemmas = _corpus(settings, job, None)
    counts = window_counts(shards, lemmas, settings.window).tocoo()
    kept = counts.data >= settings.min_cell
    cells = [part[kept] for part in (counts.row, counts.col, counts.data)]
    focal, contexts, provenance = _fit("glove", [cells], len(lemmas), lemmas, None, settings, job)
    table = Dense(lemmas, {"weights": focal + contexts}, provenance)
    write_tables(job.output, {VECTORS: table.stored_as(settings.precision)})
    return f"ccgcomp neighbours --lexicon {shlex.quote(str(job.output))} {shlex.quote(lemmas[-1])}"


def train_code(values: dict[str, Any], job: Job) -> str:
    """Fit offsets from scratch or, given a lexicon, with its base vectors as frozen contexts."""
    settings = Code.read(values)
    wanted = [paths.path_named(name.removeprefix("_")) for name in settings.relations]
    steps = [step for relation in wanted for step in (relation, paths.inverse(relation))]
    trained = [*map(offset_table, steps), *(["paths"] if settings.path_length > 1 else []), APTS]
    base = base_lexicon(job, trained) if job.lexicon else None
    shards, lemmas = _corpus(settings, job, base)
    counts = path_counts(shards, lemmas)
    apts = Apts(lemmas, ppmi(counts, settings.shift, settings.min_cell))
    matrix = counts * (apts.weights > 0) if settings.values == "counts" else apts.weights.copy()
    matrix.data = np.exp(matrix.data) if settings.values == "ratio" else matrix.data
    del counts
    rows, cells = _focal_rows(matrix, wanted, settings)
    focal, contexts, provenance = _fit("code", cells, len(rows), lemmas, base, settings, job)
    if base:
        focal *= contexts.norm(dim=1).median() / focal.norm(dim=1, keepdim=True).clamp_min(1e-12)

    keys: dict[str, dict[str, int]] = {}
    for row, (word, path) in enumerate(zip(*np.divmod(rows, paths.PATHS), strict=True)):
        name = offset_table(int(path))
        key = lemmas[word] + (f"^{paths.path_name(path)}" if name == "paths" else "")
        keys.setdefault(name, {})[key] = row
    rows_of = {name: (list(own), focal[list(own.values())]) for name, own in keys.items()}
    rows_of |= {} if base else {VECTORS: (lemmas, contexts)}
    tables: dict[str, Table] = {
        name: Dense(own, {"weights": weights}, provenance).stored_as(settings.precision)
        for name, (own, weights) in rows_of.items()
    }
    space = apts.to_bytes() if settings.keep_apts else b""
    write_tables(job.output, tables, extends=base.folder if base else None, apts=space)
    return f'ccgcomp compose --lexicon {shlex.quote(str(job.output))} --model code "white clothes"'


def _corpus(settings: Glove, job: Job, base: Lexicon | None) -> tuple[list[Path], list[str]]:
    if not job.corpus:
        raise CcgcompError("this method is trained on text: give a --corpus")
    if not base:
        check_writable(job.output, None)
    shards = extract(job.corpus, settings.parser, cluster=job.cluster)
    known = base.vectors.index if base else None
    return shards, commonest_lemmas(lemma_counts(shards), settings, job.words, known)


def _focal_rows(
    matrix: csr_array, relations: list[int], settings: Code
) -> tuple[Any, list[list[Any]]]:
    """Return the focal rows, each a lemma times `PATHS` plus a path, and each relation's cells."""
    size = matrix.shape[0]
    path, contexts = np.divmod(matrix.indices, size)
    first = paths.first_step(path)
    relation = first - (first % 2 == 0)
    usable = np.isin(relation, relations) & ((path == first) | (settings.path_length > 1))
    focal = np.repeat(np.arange(size, dtype=np.int32), np.diff(matrix.indptr)) * paths.PATHS + path
    counts = np.bincount(focal[usable], minlength=size * paths.PATHS)
    rows = np.flatnonzero(counts >= settings.min_contexts)
    # If there are too many, paths of one step come first: they are what models compose with.
    is_long = paths.first_step(rows % paths.PATHS) != rows % paths.PATHS
    rows = np.sort(rows[np.lexsort((-counts[rows], is_long))][: settings.max_offsets])
    numbers = np.full(len(counts), -1, np.int32)
    numbers[rows] = np.arange(len(rows))
    focal = numbers[focal]
    masks = ((relation == own) & (focal >= 0) for own in dict.fromkeys(relations))
    return rows, [
        [part[mask] for part in (focal, contexts, matrix.data)] for mask in masks if mask.any()
    ]


def _fit(
    name: str,
    cells: list[list[Any]],
    rows: int,
    lemmas: list[str],
    base: Lexicon | None,
    settings: Glove,
    job: Job,
) -> tuple[Tensor, Tensor, dict[str, Any]]:
    """Train, and return the focal vectors, the context vectors and their provenance."""
    if not any(len(values) for _, _, values in cells):
        raise CcgcompError("the corpus is too small: no word has enough contexts")
    device, dim = pick_device(job.device), base.dim if base else settings.dim
    check_memory((rows + len(lemmas)) * dim, device, "the vectors", ["--set max_words=..."])
    random = seeded(device, job.seed, -1)

    def small(count: int) -> Tensor:
        return (torch.rand(count, dim, generator=random, device=device) - 0.5) / dim

    contexts = (
        Side(base.word_vectors(lemmas).to(device), is_frozen=True)
        if base
        else Side(small(len(lemmas)))
    )
    trainer = GloveTrainer(
        [Cells(*(torch.from_numpy(part).to(device) for part in table)) for table in cells],
        Side(small(rows)),
        contexts,
        x_max=settings.x_max,
        power=settings.power,
        rate=settings.learning_rate,
        seed=job.seed,
        unseen=settings.unseen if isinstance(settings, Code) and settings.values == "ratio" else 0,
    )
    log.info("%s: %s focal rows, %s cells", name, f"{rows:,}", f"{trainer.size:,}")
    losses = fit(trainer, name, settings.epochs, job, settings)
    provenance = job.provenance(name, losses, settings)
    return trainer.focal.vectors.cpu(), contexts.vectors.cpu(), provenance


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
        most = _CPU_BATCH if self.device.type == "cpu" else _GPU_BATCH
        batch = max(1, min(most, self.size // 50))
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
