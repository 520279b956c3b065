"""Sentences drawn from a corpus, and a teacher's vectors for them."""

import hashlib
import heapq
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.scorers import load_encoder
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder
from ccgcomp.training import resuming

# A stop after a whole word or number, and before a capital: not that of "Dr." or of an initial.
_SENTENCE_END = re.compile(r"(?<=[a-z\d)][a-z\d)][.!?])(?<!Mrs\.)\s+(?=[\"“]?[A-Z])")
_ENCODED_AT_ONCE = 2000


def sample_sentences(
    paths: Sequence[Path], count: int, max_length: int, seed: int = 0
) -> list[str]:
    """Return distinct sentences, in equal shares from each path as far as each has enough.

    The draw depends on each sentence's hash, so a larger sample holds a smaller one.
    """

    def draw(sentence: str) -> bytes:
        return hashlib.blake2b(f"{seed} {sentence}".encode(), digest_size=8).digest()

    def drawn(path: Path) -> list[str]:
        kept: list[str] = []
        for file in corpus_files([path]):
            for sentences in _sentences(file):
                short = (text for text in sentences if text.count(" ") < max_length)
                kept += short
                if len(kept) > 4 * count:
                    kept = heapq.nsmallest(count, set(kept), draw)
        return heapq.nsmallest(count, set(kept), draw)

    in_turn = filter(None, chain.from_iterable(zip_longest(*map(drawn, paths))))
    sentences = list(dict.fromkeys(in_turn))[:count]
    if len(sentences) < 2:
        raise CcgcompError(f"the corpus has fewer than two sentences of up to {max_length} words")
    return sentences


def _sentences(path: Path) -> Iterator[list[str]]:
    for chunk in chunks(path):
        if chunk.parsed:
            cells = (line.split("\t") for line in chunk.lines if not line.startswith("#"))
            words = (
                c[1] if c[0].isdecimal() and c[1:] else "\n" * (not c[0].strip()) for c in cells
            )
            yield [" ".join(line.split()) for line in " ".join(words).split("\n") if line.strip()]
        else:
            yield [text for line in chunk.lines for text in _SENTENCE_END.split(line)]


def teacher_vectors(
    texts: Sequence[str], teacher: str, device: torch.device, precision: str = "float32"
) -> NDArray[np.float32]:
    """Return a sentence encoder's unit vector for each text. Each is encoded once, and cached."""
    identity = resuming.digest(Path(teacher)) if Path(teacher).is_dir() else teacher
    key = hashlib.sha256(f"{identity} {precision}".encode()).hexdigest()[:32]
    path = cache_folder() / "teachers" / f"{key}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")

            def cached(text: str) -> Any:
                return cache.execute("SELECT vector FROM vectors WHERE text = ?", [text]).fetchone()

            if missing := [text for text in texts if not cached(text)]:
                encoder = load_encoder(teacher, str(device)).to(getattr(torch, precision))
                for start in progress(range(0, len(missing), _ENCODED_AT_ONCE), desc="teacher"):
                    some = missing[start : start + _ENCODED_AT_ONCE]
                    vectors = encoder.encode(
                        some, normalize_embeddings=True, show_progress_bar=False
                    )
                    rows = zip(some, map(bytes, vectors.astype(np.float16)), strict=True)
                    with cache:
                        cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            return np.array(
                [np.frombuffer(cached(text)[0], np.float16) for text in texts], np.float32
            )
    except sqlite3.Error as error:
        raise CcgcompError(f"the cache {path} cannot be used ({error}): delete it") from None
