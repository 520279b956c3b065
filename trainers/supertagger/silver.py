"""Silver trees: a sample of corpora as a slow, accurate spaCy pipeline parses it.

The trees are cached in small shards, so a stopped run loses little, and several processes that
are started with one recipe share the work.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout
from pydantic import Field

from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.dependency import ROOT, DependencyTree
from ccgcomp.support.atomic import replacing
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder
from ccgcomp.training.recipes import Settings
from ccgcomp_data.trainers.supertagger.quantised import quantise
from ccgcomp_data.trainers.supertagger.sampling import RARE, sample

_SHARD_SENTENCES = 500
_BATCH_SENTENCES = 16
_CALIBRATION = (
    "The committee, which met on 4 May 1998, said that it would not publish the report.",
    '"Why didn\'t you tell me?" she asked (in French); nobody answered.',
    "Prices rose by 3.5% to $1,200 after Northern Mills Inc. closed two long-running plants.",
    "a man riding a horse on the beach",
)


class Corpus(Settings):
    path: str
    sentences: int = Field(ge=0)
    held_out: int = Field(default=0, ge=0)


class Silver(Settings):
    pipeline: str = "en_core_web_trf"
    corpora: list[Corpus] = Field(min_length=1)
    rare: int = Field(default=0, ge=0)
    """How many more sentences to draw for each rare construction."""


class Parsed(NamedTuple):
    text: str
    tree: DependencyTree


def held_out_trees(settings: Silver, folder: Path) -> list[Parsed]:
    """Return the trees that no supertagger trains on, parsing any that are not cached."""
    return _parsed(_sample(settings, folder)[0], settings.pipeline)


def training_trees(settings: Silver, folder: Path, limit: int | None = None) -> list[Parsed]:
    """Return the first trees to train on, parsing any that are not cached."""
    return _parsed(_sample(settings, folder)[1][:limit], settings.pipeline)


def _cached(suffix: str, *key: object) -> Path:
    folder = cache_folder() / "silver"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / (hashlib.sha256(repr(key).encode()).hexdigest()[:32] + suffix)


def _sample(settings: Silver, folder: Path) -> list[list[str]]:
    counts = {folder / corpus.path: corpus.sentences for corpus in settings.corpora}
    held_out = {folder / corpus.path: corpus.held_out for corpus in settings.corpora}
    path = _cached(".json", folder.resolve(), settings.corpora, settings.rare, RARE)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as partial:
                partial.write_text(json.dumps(sample(counts, held_out, settings.rare)))
    sentences: list[list[str]] = json.loads(path.read_text())
    return sentences


def _parsed(sentences: Sequence[str], pipeline: str) -> list[Parsed]:
    starts = range(0, len(sentences), _SHARD_SENTENCES)
    groups = [sorted(sentences[start : start + _SHARD_SENTENCES], key=len) for start in starts]
    shards = {_cached(".npz", pipeline, group): group for group in groups}
    # The first pass skips a shard that another process is parsing, and the second waits for it.
    for timeout in (0, -1):
        if missing := [path for path in shards if not path.exists()]:
            for path in progress(missing, desc="silver trees", unit="shard"):
                with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout):
                    if not path.exists():
                        Shard.of(_trees(shards[path], pipeline)).save(path)
    return [
        Parsed(text, tree)
        for path, group in shards.items()
        for text, tree in zip(group, Shard.load(path).trees(), strict=True)
    ]


def _trees(sentences: Sequence[str], pipeline: str) -> list[DependencyTree]:
    teacher = _teacher(pipeline)
    docs = [teacher.make_doc(sentence) for sentence in sentences]
    for token in (token for doc in docs for token in doc):
        token.is_sent_start = token.i == 0  # so that a sentence gives one tree
    return [
        DependencyTree(
            tuple(token.text for token in doc),
            tuple(token.lemma_ or token.text for token in doc),
            tuple(token.pos_ for token in doc),
            tuple(token.tag_ for token in doc),
            tuple(ROOT if token.head == token else token.head.i for token in doc),
            tuple(token.dep_.lower() for token in doc),
        )
        for doc in teacher.pipe(docs, batch_size=_BATCH_SENTENCES)
    ]


@cache
def _teacher(pipeline: str) -> Any:
    import spacy

    try:
        teacher: Any = spacy.load(pipeline, exclude=["ner"])
    except OSError:
        raise CcgcompError(f"silver trees need the spaCy pipeline {pipeline!r}") from None
    if "transformer" in teacher.pipe_names:
        (shim,) = (s for node in teacher.get_pipe("transformer").model.walk() for s in node.shims)
        quantise(shim._model, lambda: list(teacher.pipe(_CALIBRATION)))
    return teacher
