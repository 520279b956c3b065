"""The `supertagger` method: fit the network, and save it as `--parser builtin:FOLDER` reads it."""

import logging
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from ccgcomp.lexicon.vector_files import read_vectors
from ccgcomp.parsers.builtin import BuiltinTagger
from ccgcomp.parsers.lemmas import normalised
from ccgcomp.parsers.network import Network, Sizes, Vocabulary, features
from ccgcomp.support.devices import pick_device
from ccgcomp.support.progress import progress
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import Category
from ccgcomp.training.recipes import Job
from ccgcomp.training.supertagger.data import Data, examples
from ccgcomp.training.supertagger.examples import Example

log = logging.getLogger(__name__)

_IGNORED = -100


class Supertagger(Data):
    vectors: str = "spacy:en_core_web_lg"
    """Word vectors in order of frequency. A learnt projection of them is saved."""
    words: int = Field(default=45_000, ge=1)
    spellings: int = Field(default=6000, ge=1)
    categories: int = Field(default=300, ge=1)
    sizes: Sizes = Sizes()
    epochs: int = Field(default=1, ge=1)
    batch_words: int = Field(default=1000, ge=1)
    learning_rate: float = Field(default=0.004, gt=0)
    dropout: float = Field(default=0.1, ge=0, lt=1)


def train(values: dict[str, Any], job: Job) -> str:
    settings = Supertagger.read(values)
    random = Random(job.seed)
    torch.manual_seed(job.seed)
    torch.set_flush_denormal(True)  # they are many in an LSTM's gradients, and slow
    found = examples(settings, job.data_dir, random)
    counts = Counter(word for example in found for word in example.words)
    log.info("Training on %s sentences, %s words.", f"{len(found):,}", f"{counts.total():,}")
    projection: nn.Module = nn.Identity()
    if job.lexicon:  # a supertagger to go on from, whose word vectors then stay as they are
        start = BuiltinTagger.open(job.lexicon)
        network, vocabulary, categories = start.network.train(), start.vocabulary, start.categories
        network.dropout.p, pretrained = settings.dropout, start.vectors()
    else:
        tags = Counter(category for example in found for category in example.categories)
        categories = [category for category, _ in tags.most_common(settings.categories)]
        vocabulary, pretrained = _vocabulary(counts, settings)
        sizes = len(vocabulary.spellings), len(categories)
        network = Network(settings.sizes, *sizes, settings.dropout)
        projection = nn.Linear(pretrained.shape[1], settings.sizes.vector)
    batches = _batches(found, vocabulary, categories, settings.batch_words, random)
    del found

    device = pick_device(job.device)
    _fit(
        network.to(device), projection.to(device), pretrained.to(device), batches, settings, random
    )
    vectors = Rows(projection.cpu()(pretrained).detach())
    provenance = {"seed": job.seed, **settings.model_dump()}
    tagger = BuiltinTagger(network.cpu(), vectors, vocabulary, categories)
    tagger.save(job.output, settings.sizes, provenance)
    return f'ccgcomp parse --parser {shlex.quote(f"builtin:{job.output}")} "dogs chase cats"'


def _vocabulary(counts: Counter[str], settings: Supertagger) -> tuple[Vocabulary, Tensor]:
    """Words that are frequent in training or by the vectors' order; and their vectors."""
    table = read_vectors(settings.vectors, limit=300_000)
    rows: dict[str, int] = {}
    for row, word in enumerate(table.keys):
        rows.setdefault(normalised(word), row)
    shares = {word: 0.08 / (rank + 1) for rank, word in enumerate(rows)}
    spellings: Counter[str] = Counter()
    total = counts.total()
    for word, count in counts.items():
        if normalised(word) in shares:
            shares[normalised(word)] += count / total
        spellings.update(dict.fromkeys(features(word), count))
    words = sorted(shares, key=lambda word: -shares[word])[: settings.words]
    vectors = nn.functional.normalize(table.dense(torch.tensor([rows[word] for word in words])))
    vectors = (vectors - vectors.mean(0)) / vectors.std()
    common = [feature for feature, _ in spellings.most_common(settings.spellings)]
    return Vocabulary(["", *words], ["", *common]), nn.functional.pad(vectors, (0, 0, 1, 0))


def _batches(
    found: list[Example],
    vocabulary: Vocabulary,
    categories: Sequence[Category],
    size: int,
    random: Random,
) -> list[Tensor]:
    """Each is (sentences, words, columns): a category, a head, and the word's rows."""
    numbers = {category: number for number, category in enumerate(categories)}
    random.shuffle(found)
    by_length = defaultdict(list)
    for example in found:
        by_length[len(example.words)].append(example)
    batches = []
    for length, group in by_length.items():
        step = max(1, size // length)
        for start in range(0, len(group), step):
            rows = [
                (numbers.get(category, _IGNORED), head, *vocabulary.rows(word))
                for example in group[start : start + step]
                for word, category, head in zip(*example, strict=True)
            ]
            batches.append(torch.from_numpy(np.array(rows, np.int32)).unflatten(0, (-1, length)))
    return batches


def _fit(
    network: Network,
    projection: nn.Module,
    pretrained: Tensor,
    batches: list[Tensor],
    settings: Supertagger,
    random: Random,
) -> None:
    weights = [*network.parameters(), *projection.parameters()]
    optimiser = torch.optim.AdamW(weights, settings.learning_rate, betas=(0.9, 0.98), fused=True)
    order = [b for _ in range(settings.epochs) for b in random.sample(batches, len(batches))]
    warm = max(1, len(order) // 50)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / warm, 1.4 * (1 - step / len(order)), 1)
    )
    with progress(order, desc="training", unit="batch") as bar:
        for batch in bar:
            batch = batch.to(pretrained.device).long()
            # Hiding a word now and then teaches the network to do without it.
            is_hidden = torch.rand(batch.shape[:2], device=batch.device) < 0.02
            batch[:, :, 2:4] *= ~is_hidden[:, :, None]
            tags, heads = network(projection(pretrained[batch[:, :, 2]]), batch[:, :, 3:])
            loss = cross_entropy(tags.flatten(0, 1), batch[:, :, 0].flatten(), reduction="sum")
            loss = loss + cross_entropy(
                heads.flatten(0, 1), batch[:, :, 1].flatten(), reduction="sum"
            )
            optimiser.zero_grad()
            (loss / settings.batch_words).backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
            bar.set_postfix(loss=f"{loss.item() / batch[:, :, 0].numel():.3f}", refresh=False)
