"""Vectors for rarer lemmas, in the space of a lexicon's own.

A linear map from two pretrained sources to the lexicon's vectors is fitted on the words that it
has, and applied to those that it lacks.
"""

import logging
import shlex
from pathlib import Path
from typing import Any

import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import cosine_similarity, normalize, pad

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_output, write_extended
from ccgcomp.lexicon.manifest import VECTORS, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.lexicon.vector_files import read_vectors
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.base_vectors import encoded, lemma_shares, looked_up, word_counts
from ccgcomp_data.trainers.wordnet import PARTS, Senses, WordNet

log = logging.getLogger("ccgcomp.trainers")

_HELD_OUT = 20  # one example in so many


class Vocabulary(Settings):
    lemmas: int = Field(default=84_000, ge=1)
    """How many the lexicon will have in all."""
    examples: int = Field(default=18_000, ge=2)
    """How many of its own, spread evenly, the map is fitted to."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    vectors: str = "spacy:en_core_web_lg"
    wordnet: Path = Field(default=Path("/usr/share/wordnet"), exclude=True)
    wordnet_weight: float = Field(default=0.6, ge=0)


def train(values: dict[str, Any], job: Job) -> str:
    settings, source = Vocabulary.read(values), job.lexicon or shipped_lexicon()
    check_output(source, job.output)
    table = Lexicon.open(source).vectors
    if not job.corpus:
        raise CcgcompError("a vocabulary needs a --corpus, to choose its lemmas")
    wordnet = WordNet(settings.wordnet)
    pretrained, counts = read_vectors(settings.vectors, limit=300_000), word_counts(job.corpus)
    shares = lemma_shares(counts, pretrained.keys)
    lemmas = sorted(shares.keys() - table.index.keys(), key=lambda lemma: (-shares[lemma], lemma))
    lemmas = lemmas[: max(0, settings.lemmas - len(table.keys))]
    if not lemmas:
        raise CcgcompError(f"{source} has {len(table.keys):,} lemmas, and there are none to add")
    step = max(1, len(table.keys) // settings.examples)
    words, known = table.keys[::step] + lemmas, table.whole()
    sources = encoded(words, settings.encoder, job.device), looked_up(words, pretrained, counts)
    del pretrained
    vectors, cosine = _mapped(sources, normalize(known[::step]))
    frequency = torch.tensor([shares[lemma] for lemma in table.keys + lemmas])
    senses = Senses(wordnet, table.keys + lemmas, torch.cat([normalize(known), vectors]), frequency)
    vectors = normalize(vectors + settings.wordnet_weight * senses.meanings(PARTS)[len(known) :])
    additions = {
        VECTORS: Dense(lemmas, {"weights": vectors * known.norm(dim=1).median()}),
        "frequency": Dense(lemmas, {"weights": frequency[len(known) :, None]}),
    }
    record = {"method": "vocabulary", "held_out_cosine": round(cosine, 3), **settings.model_dump()}
    write_extended(source, job.output, additions, record)
    return f"ccgcomp lexicon info {shlex.quote(str(job.output))}"


def _mapped(sources: tuple[Tensor, Tensor], targets: Tensor) -> tuple[Tensor, float]:
    """Fit the first rows of the sources to the targets, and return the map of the other rows.

    Also returns the mean cosine on held-out targets. A word that the second source lacks is mapped
    from the first alone.
    """
    first, second = (pad(normalize(source), (0, 1), value=1) for source in sources)
    count, has_second = len(targets), sources[1].any(1, keepdim=True)
    is_fitted = torch.arange(count) % _HELD_OUT != 1
    alone, joined = (
        features @ _ridge(features[:count][is_fitted], targets[is_fitted])
        for features in (first, torch.cat([first, second], 1))
    )
    vectors = normalize(torch.where(has_second, joined, alone))
    cosine = cosine_similarity(vectors[:count], targets)[~is_fitted].mean()
    # Regression crowds words into the directions that it predicts best, so they are spread again.
    return normalize(vectors[count:] @ _root(vectors[:count], -0.5) @ _root(targets, 0.5)), float(
        cosine
    )


def _ridge(features: Tensor, targets: Tensor) -> Tensor:
    gram = features.T @ features + 0.1 * torch.eye(features.shape[1])
    solution: Tensor = torch.linalg.solve(gram, features.T @ targets)
    return solution


def _root(vectors: Tensor, power: float) -> Tensor:
    """Return a power of the vectors' matrix of second moments."""
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    return (axes * variances.clamp_min(1e-6) ** power) @ axes.T
