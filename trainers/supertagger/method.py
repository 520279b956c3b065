"""The `supertagger` method: fit the network, and save it as `--parser builtin:FOLDER` reads it."""

import logging
import shlex
from collections import Counter
from typing import Any

import torch
from pydantic import Field
from torch import Tensor, nn

from ccgcomp.english.lemmas import normalised
from ccgcomp.lexicon.vector_files import read_vectors
from ccgcomp.parsers.builtin import BuiltinTagger
from ccgcomp.parsers.network import Sizes, Vocabulary, features
from ccgcomp.support.devices import pick_device
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import Category
from ccgcomp.training.fitting import fit
from ccgcomp.training.recipes import Job
from ccgcomp_data.trainers.supertagger.data import Data, TrainingSet
from ccgcomp_data.trainers.supertagger.network import Network
from ccgcomp_data.trainers.supertagger.trainer import Schedule, TaggerTrainer, WordVectors

log = logging.getLogger("ccgcomp.trainers")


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
    kept: float = Field(default=0, ge=0, le=1)
    """With `--lexicon`, the share of its weights that is averaged into the result."""


def train(values: dict[str, Any], job: Job) -> str:
    settings = Supertagger.read(values)
    torch.manual_seed(job.seed)
    torch.set_flush_denormal(True)  # they are many in an LSTM's gradients, and slow
    data = TrainingSet(settings, job.data_dir, job.seed)
    log.info("Training on about %s words in each epoch.", f"{data.words:,}")
    examples = data.epoch(0)
    tags = Counter(category for example in examples for category in example.categories)
    categories = [category for category, _ in tags.most_common(settings.categories)]
    counts = Counter(word for example in examples for word in example.words)
    spellings = _spellings(counts, settings.spellings)
    if job.lexicon:  # a supertagger to go on from, whose word vectors then stay as they are
        start = BuiltinTagger.open(job.lexicon)
        spellings = list(dict.fromkeys([*start.vocabulary.spellings, *spellings]))
        vocabulary = Vocabulary(start.vocabulary.words, spellings)
        sizes, vectors = start.sizes, WordVectors(start.vectors(), None)
        network = Network(sizes, len(spellings), len(categories), settings.dropout)
        _inherit(network, categories, start)
    else:
        words, pretrained = _words(counts, settings)
        vocabulary, sizes = Vocabulary(words, spellings), settings.sizes
        network = Network(sizes, len(spellings), len(categories), settings.dropout)
        vectors = WordVectors(pretrained, sizes.vector)

    device = pick_device(job.device)
    schedule = Schedule(settings.epochs, settings.batch_words, settings.learning_rate, job.seed)
    trainer = TaggerTrainer(
        network.to(device), vectors.to(device), vocabulary, categories, data, schedule
    )
    first = [weight.detach().clone() for weight in network.parameters()]
    losses = fit(trainer, "supertagger", settings.epochs, job, settings)
    for weight, before in zip(network.parameters(), first, strict=True):
        weight.detach().lerp_(before, settings.kept if job.lexicon else 0)
    table = Rows(vectors.cpu()(torch.arange(len(vocabulary.words))).detach())
    provenance = {"seed": job.seed, "held_out_loss": losses, **settings.model_dump()}
    tagger = BuiltinTagger(network.weights(), sizes, table, vocabulary, categories)
    tagger.save(job.output, provenance)
    return f'ccgcomp parse --parser {shlex.quote(f"builtin:{job.output}")} "dogs chase cats"'


@torch.no_grad()
def _inherit(network: Network, categories: list[Category], start: BuiltinTagger) -> None:
    """Copy a supertagger's weights into a network with more spellings and other categories.

    A new category starts as a less likely copy of one that differs only in features, if any does.
    """
    weights = {name: torch.from_numpy(array) for name, array in start.weights.items()}
    rows = {category.bare: row for row, category in reversed(list(enumerate(start.categories)))}
    rows |= {category: row for row, category in enumerate(start.categories)}
    order = [rows.get(category, rows.get(category.bare, -1)) for category in categories]
    is_new = torch.tensor([category not in start.categories for category in categories])
    added = network.spelling.num_embeddings - len(weights["spelling.weight"])
    weights |= {
        "tag.weight": weights["tag.weight"][order],
        "tag.bias": weights["tag.bias"][order] - is_new.float(),
        "spelling.weight": nn.functional.pad(weights["spelling.weight"], (0, 0, 0, added)),
    }
    network.load_state_dict(weights)


def _spellings(counts: Counter[str], limit: int) -> list[str]:
    """Return the commonest features of the words' spelling, after a row for unknown ones."""
    spellings: Counter[str] = Counter()
    for word, count in counts.items():
        spellings.update(dict.fromkeys(features(word), count))
    return ["", *(feature for feature, _ in spellings.most_common(limit))]


def _words(counts: Counter[str], settings: Supertagger) -> tuple[list[str], Tensor]:
    """Return the words that are frequent in training or in the vectors, and their vectors."""
    table = read_vectors(settings.vectors, limit=300_000)
    rows: dict[str, int] = {}
    for row, word in enumerate(table.keys):
        rows.setdefault(normalised(word), row)
    shares = {word: 0.08 / (rank + 1) for rank, word in enumerate(rows)}
    total = counts.total()
    for word, count in counts.items():
        if normalised(word) in shares:
            shares[normalised(word)] += count / total
    words = sorted(shares, key=lambda word: -shares[word])[: settings.words]
    vectors = nn.functional.normalize(table.dense(torch.tensor([rows[word] for word in words])))
    vectors = (vectors - vectors.mean(0)) / vectors.std()
    return ["", *words], nn.functional.pad(vectors, (0, 0, 1, 0))
