"""Base vectors from pretrained models: a sentence encoder's vector of each lemma alone, joined
with its vector in a spaCy pipeline, reduced by PCA, and drawn towards its senses in WordNet."""

import hashlib
import logging
import re
import shlex
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.nn.functional import normalize

from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.english.lemmas import base_form, dictionary_lemmas, normalised
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import check_writable, write_tables
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.lexicon.vector_files import read_vectors
from ccgcomp.support.atomic import replacing
from ccgcomp.support.devices import Device, pick_device
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.wordnet import PARTS, Senses, WordNet

log = logging.getLogger("ccgcomp.trainers")

_WORD = re.compile(r"[^\W_]+|[%$£€&+]")
_ENCODED_AT_ONCE = 2000


class BaseVectors(Settings):
    lemmas: int = Field(default=36_000, ge=10)
    dim: int = Field(default=256, ge=1)
    encoder: str = "sentence-transformers/all-mpnet-base-v2"
    vectors: str = "spacy:en_core_web_lg"
    """Word vectors in order of frequency, as `ccgcomp lexicon import` takes them."""
    encoder_weight: float = Field(default=0.65, ge=0, le=1)
    whitening: float = Field(default=0.75, ge=0, le=1)
    """For each source: 0 leaves its variances as they are, and 1 makes them equal."""
    wordnet: Path = Field(default=Path("/usr/share/wordnet"), exclude=True)
    wordnet_weight: float = Field(default=0.8, ge=0)
    verb_weight: float = Field(default=1.2, ge=0)
    """That of its senses as a verb, in a lemma's vector for that use."""


def train(values: dict[str, Any], job: Job) -> str:
    settings = BaseVectors.read(values)
    check_writable(job.output, None)
    if not job.corpus:
        raise CcgcompError("base vectors need a --corpus, to choose their lemmas")
    wordnet = WordNet(settings.wordnet)
    pretrained = read_vectors(settings.vectors, limit=300_000)
    counts = word_counts(job.corpus)
    shares = lemma_shares(counts, pretrained.keys)
    lemmas = sorted(shares, key=lambda lemma: (-shares[lemma], lemma))[: settings.lemmas]
    sources = (
        encoded(lemmas, settings.encoder, job.device),
        looked_up(lemmas, pretrained, counts),
    )
    provenance = {"method": "base-vectors", "corpus": job.corpus_names, **settings.model_dump()}
    frequency = torch.tensor([[shares[lemma]] for lemma in lemmas])
    joined = join(sources, settings)
    senses = Senses(wordnet, lemmas, joined, frequency[:, 0])
    vectors = _evened(normalize(joined + settings.wordnet_weight * senses.meanings(PARTS)))
    as_verbs = normalize(joined + settings.verb_weight * senses.meanings("v"))
    rows = [row for row, lemma in enumerate(lemmas) if ("v", lemma) in wordnet.senses]
    verbs = Dense([lemmas[row] for row in rows], {"weights": as_verbs[rows]}, provenance)
    tables = {
        "vector": Dense(lemmas, {"weights": vectors}, provenance).stored_as("int8"),
        "verb_senses": verbs.stored_as("int8"),
        "frequency": Dense(lemmas, {"weights": frequency}, provenance),
    }
    write_tables(job.output, tables)
    return f"ccgcomp train-lexicon --category verb --lexicon {shlex.quote(str(job.output))}"


def join(sources: tuple[Tensor, Tensor], settings: BaseVectors) -> Tensor:
    weights = settings.encoder_weight**0.5, (1 - settings.encoder_weight) ** 0.5
    parts = []
    for source, weight in zip(sources, weights, strict=True):
        is_known = source.any(1, keepdim=True)
        components, spreads = _principal(normalize(source))
        whitened = components / spreads.clamp_min(0.05 * spreads.median()) ** settings.whitening
        parts.append(normalize(whitened) * is_known * weight)
    return normalize(_principal(torch.cat(parts, 1))[0][:, : settings.dim])


def _evened(vectors: Tensor) -> Tensor:
    """Return the vectors whitened halfway, in the same axes."""
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    return normalize(centred @ (axes * variances.clamp_min(1e-6) ** -0.25) @ axes.T)


def _principal(vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Return the centred vectors in their principal axes, widest first, and each axis's spread."""
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh((centred.T @ centred / len(centred)).double())
    return centred @ axes.flip(1).float(), variances.flip(0).clamp_min(0).sqrt().float()


def word_counts(corpus: Iterable[Path]) -> Counter[str]:
    """Count the words of a corpus, as they are spelt."""
    counts: Counter[str] = Counter()
    for file in progress(corpus_files(corpus), desc="counting", unit="file"):
        for chunk in chunks(file):
            counts.update(_WORD.findall(" ".join(chunk.lines)))
    return counts


def lemma_shares(counts: Counter[str], ranked: list[str]) -> Counter[str]:
    """Return each lemma's share of text: the mean of the corpus's and the pretrained vectors'.

    Theirs follows from the rank by Zipf's law. It brings in the everyday words that an
    encyclopedia seldom uses.
    """
    words: Any = Counter()
    total = counts.total()
    for word, count in counts.items():
        words[normalised(word)] += count / total / 2
    zipf = 1 / (np.arange(len(ranked)) + 3.0)
    zipf[10_000:] *= (np.arange(10_000, len(ranked)) / 10_000) ** -0.7  # the tail falls faster
    for word, share in zip(ranked, (zipf / zipf.sum()).tolist(), strict=True):
        if _WORD.fullmatch(word):
            words[normalised(word)] += share / 2
    shares: Any = Counter()
    for word, share in words.most_common(200_000):
        parts = dictionary_lemmas(word)
        lemmas = {base_form(word, part) for part in parts} or {word}
        if not parts and word.endswith("s") and words[word[:-1]] > share / 4 and len(word) > 3:
            lemmas.add(word[:-1])
        for lemma in lemmas:
            shares[lemma] += share / (10 if word.isdigit() and len(word) > 2 else len(lemmas))
    return Counter(shares)


def looked_up(lemmas: list[str], pretrained: Table, counts: Counter[str]) -> Tensor:
    """Return each lemma's vector, or zeros, in the case that the corpus prefers: "Paris"."""
    rows = []
    for lemma in lemmas:
        is_name = counts[lemma] * 10 < max(counts[lemma.title()], counts[lemma.upper()])
        cased = sorted([lemma.title(), lemma.upper()], key=lambda word: -counts[word])
        spellings = [*cased, lemma] if is_name else [lemma, *cased]
        rows.append(next((pretrained.index[s] for s in spellings if s in pretrained.index), -1))
    index = torch.tensor(rows)
    return pretrained.dense(index.clamp_min(0)) * (index >= 0)[:, None]


def encoded(lemmas: list[str], name: str, device: Device) -> Tensor:
    """Return each lemma's vector in a sentence encoder. An interrupted run loses little."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise CcgcompError("this method needs pip install 'ccgcomp[encoders]'") from None
    encoder = SentenceTransformer(name, device=str(pick_device(device)))
    parts = []
    for start in progress(range(0, len(lemmas), _ENCODED_AT_ONCE), desc="encoding"):
        words = lemmas[start : start + _ENCODED_AT_ONCE]
        key = hashlib.sha256("\n".join([name, *words]).encode()).hexdigest()[:32]
        path = cache_folder() / "encoded" / f"{key}.npy"
        if not path.exists():
            with replacing(path) as partial, partial.open("wb") as file:
                np.save(file, encoder.encode(words, batch_size=200))
        parts.append(torch.from_numpy(np.load(path)))
    return torch.cat(parts)
