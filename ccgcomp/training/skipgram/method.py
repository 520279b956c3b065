"""The `skipgram` method: from a job's settings to tables in its lexicon."""

import logging
import math
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import category_named
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_writable, write_tables
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.devices import pick_device
from ccgcomp.training.fitting import check_memory, fit, seeded
from ccgcomp.training.recipes import Job
from ccgcomp.training.skipgram import objective as objectives
from ccgcomp.training.skipgram.forms import FORMS
from ccgcomp.training.skipgram.maps import Contexts, MapTrainer
from ccgcomp.training.skipgram.nouns import NounTrainer
from ccgcomp.training.skipgram.objective import Objective
from ccgcomp.training.skipgram.pairs import Pairs, collect
from ccgcomp.training.skipgram.settings import Skipgram
from ccgcomp.training.skipgram.usage import usage
from ccgcomp.training.sources import base_lexicon, sources_of

log = logging.getLogger(__name__)

_LARGEST_DENSE = 10_000  # numbers in a word's tensor, past which `auto` shares factors
_CONTEXT_LENGTH = 20.0  # for inputs of length one, whose outputs then come out about as long


def train(values: dict[str, Any], job: Job) -> str:
    settings = Skipgram.read(values)
    category = category_named(settings.category)
    output = shlex.quote(str(job.output))
    if not category.arguments:
        _train_nouns(settings, job)
        corpus = " ".join(f"--corpus {shlex.quote(str(path))}" for path in job.corpus)
        return (
            f"ccgcomp train-lexicon --category verb {corpus} --lexicon {output} --output {output}"
        )
    chosen = [objectives.objective(category, text) for text in settings.predict]
    chosen = list(dict.fromkeys(chosen)) or objectives.usual(category)
    if settings.table and (len(chosen) > 1 or settings.table == VECTORS):
        raise CcgcompError(
            "`table` names the one map of a single --predict, and cannot be 'vector'"
        )
    if settings.table and not settings.table.isidentifier():
        raise CcgcompError(f"{settings.table!r} cannot name a table: use letters, digits and _")
    names = [settings.table or objective.table for objective in chosen]
    lexicon = base_lexicon(job, [*names, *(f"{name}_mean" for name in names)])
    needs_text = any(objective.predicts_words for objective in chosen)
    sources = sources_of(job, category, settings.parser, needs_text=needs_text)
    tables: dict[str, Table] = {}
    for objective in chosen:
        tables |= _train_map(objective, sources, lexicon, settings, job)
    write_tables(job.output, tables, extends=lexicon.folder)
    for name, table in tables.items():
        owners = "" if table.keys == [""] else f" of {category}"
        type_ = " -> ".join("V" * len(table.shape))
        log.info("A model declares it as: tensor %s%s : %s", name, owners, type_)
    model, text = usage(dict(zip(names, chosen, strict=True)), job.output)
    return f'ccgcomp compose --lexicon {output} --model {shlex.quote(model)} "{text}"'


def _train_nouns(settings: Skipgram, job: Job) -> None:
    if not job.corpus:
        raise CcgcompError("nouns are trained from scratch, on text: give a --corpus")
    if settings.predict not in ((), ("window",)) or job.lexicon:
        raise CcgcompError("nouns are trained from scratch, so take no --predict and no --lexicon")
    check_writable(job.output, None)
    shards = extract(job.corpus, settings.parser, cluster=job.cluster)
    trainer = NounTrainer(shards, settings, job.words, pick_device(job.device), job.seed)
    log.info(
        "Training vectors for %s lemmas on %s words.",
        f"{len(trainer.lemmas):,}",
        f"{trainer.size:,}",
    )
    losses = fit(trainer, VECTORS, trainer.epochs, job, settings)
    tables = trainer.tables()
    for name, table in tables.items():
        table.provenance = job.provenance("skipgram", losses, settings) | {"words": trainer.size}
        tables[name] = table if name == "frequency" else table.stored_as(settings.precision)
    write_tables(job.output, tables)


def _train_map(
    objective: Objective,
    sources: Sequence[Path | Counts],
    lexicon: Lexicon,
    settings: Skipgram,
    job: Job,
) -> dict[str, Table]:
    """Return the words' table and, for a matrix that predicts an argument, its mean output."""
    name = settings.table or objective.table
    pairs = collect(sources, objective, lexicon, settings, job.words, job.seed)
    if job.words and (missing := sorted(job.words - {word.lower() for word in pairs.words})):
        log.warning(
            "%s: no usable example of %s",
            name,
            ", ".join(missing[:10]) + " ..." * bool(missing[10:]),
        )
    trainer = map_trainer(objective, pairs, lexicon, settings, pick_device(job.device), job.seed)
    log.info(
        "%s (%s): %s words, %s pairs", name, objective, f"{len(pairs.words):,}", f"{trainer.size:,}"
    )
    losses = fit(trainer, name, trainer.epochs, job, (settings, objective, pairs.words))
    table = trainer.form.table(pairs.words)
    more = {"predict": str(objective), "pairs": len(pairs.rows)}
    table.provenance = job.provenance("skipgram", losses, settings) | more
    tables = {name: table.to("cpu").stored_as(settings.precision)}
    if len(objective.inputs) == 1 and objective.predicts_arguments:
        tables[f"{name}_mean"] = _mean(tables[name], pairs, lexicon)
    return tables


def _mean(table: Table, pairs: Pairs, lexicon: Lexicon) -> Table:
    """Return a map's mean output, which a model may subtract to leave what sets a word apart."""
    rows = torch.from_numpy(pairs.rows[:: 1 + len(pairs.rows) // 20_000]).long()
    outputs = torch.nn.functional.normalize(table(rows[:, 0], lexicon.vectors.dense(rows[:, 1])))
    provenance = {"method": "the mean of a map's outputs, at unit length, over its training pairs"}
    return Dense([""], {"weights": outputs.mean(0, keepdim=True)}, provenance)


def map_trainer(
    objective: Objective,
    pairs: Pairs,
    lexicon: Lexicon,
    settings: Skipgram,
    device: torch.device,
    seed: int,
) -> MapTrainer:
    shape = [lexicon.dim] * (1 + len(objective.inputs))
    kind = settings.form if objective.inputs else "dense"
    if kind == "auto":
        is_cube = objective.table == "cube" and objective.predicts_words  # whole, as in the paper
        kind = "dense" if math.prod(shape) <= _LARGEST_DENSE or is_cube else "shared-factor"
    rank = settings.rank or (lexicon.dim if kind == "shared-factor" else 8)
    numbers = FORMS[kind].numbers(len(pairs.words), shape, rank)
    what = f"{len(pairs.words):,} {kind} tensors of shape {' x '.join(map(str, shape))}"
    check_memory(numbers, device, what, ["list fewer with --words", "--set form=shared-factor"])
    form = FORMS[kind](len(pairs.words), shape, rank, seeded(device, seed, -2))
    vectors = lexicon.vectors.whole().to(device)
    return MapTrainer(
        form,
        torch.from_numpy(pairs.rows).to(device),
        torch.cat([vectors, vectors.new_full((1, lexicon.dim), lexicon.dim**-0.5)]),  # and neutral
        _contexts(objective, lexicon, vectors, settings, form.context_rate),
        negatives=settings.negatives,
        epochs=settings.epochs or (2 if kind == "shared-factor" else 5),
        rate=settings.learning_rate or form.rate,
        seed=seed,
    )


def _contexts(
    objective: Objective, lexicon: Lexicon, vectors: Tensor, settings: Skipgram, rate: float
) -> Contexts:
    """Return the context vectors: the noun model's for words around, or new vectors for arguments.

    New vectors start as the base vectors, which puts a map's outputs in the space of its inputs.
    Centred vectors have no direction in which to say that most contexts are false, so their
    scores are offset by the odds of that.
    """
    is_auto = settings.contexts == "auto"
    is_fixed = not objective.predicts_arguments if is_auto else settings.contexts == "fixed"
    rate = 0.0 if is_fixed else rate
    has_own = "context" in lexicon.tables
    if has_own and is_fixed:
        return Contexts(lexicon.tables["context"].whole().to(vectors.device), rate)
    length = float(vectors.norm(dim=1).median()) or 1.0
    offset = 0.0 if has_own else -math.log(settings.negatives)
    return Contexts(vectors * (_CONTEXT_LENGTH / length**2), rate, offset)
