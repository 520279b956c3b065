"""What `distil` and `regression` learn from: sentences drawn from a corpus, and their targets.

A sentence's target is a teacher's vector. A phrase's is its observed vector (Baroni and Zamparelli
2010): the mean of the other words' vectors in its sentences, put in the lexicon's space by a matrix
that takes single words' contexts to their own vectors (Khodak and others 2018).
"""

import hashlib
import heapq
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_array

from ccgcomp.corpus.readers import chunks, corpus_files
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.scorers import load_encoder
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.arrays import unit_rows
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.training import resuming
from ccgcomp.training.learning.objectives import Example
from ccgcomp.training.learning.settings import Regression

# A stop after a whole word or number, and before a capital: not that of "Dr." or of an initial.
_SENTENCE_END = re.compile(r"(?<=[a-z\d)][a-z\d)][.!?])(?<!Mrs\.)\s+(?=[\"“]?[A-Z])")
_ENCODED_AT_ONCE = 2000

_COMMON = 1e-3  # a word this frequent counts half in a context
_RIDGE = 1e-2


def sample_sentences(
    paths: Sequence[Path], count: int, max_length: int, seed: int = 0
) -> list[str]:
    """Return distinct sentences, in equal shares from each path as far as each has enough.

    The draw depends on each sentence's hash, so a larger sample contains any smaller sample.
    """

    def draw(sentence: str) -> bytes:
        return hashlib.blake2b(f"{seed} {sentence}".encode(), digest_size=8).digest()

    def drawn(path: Path) -> list[str]:
        kept: list[str] = []
        for chunk in chain.from_iterable(map(chunks, corpus_files([path]))):
            for text in chunk.texts():
                sentences = [text] if chunk.parsed else _SENTENCE_END.split(text)
                kept += (each for each in sentences if each.count(" ") < max_length)
            if len(kept) > 4 * count:
                kept = heapq.nsmallest(count, set(kept), draw)
        return heapq.nsmallest(count, set(kept), draw)

    in_turn = filter(None, chain.from_iterable(zip_longest(*map(drawn, paths))))
    sentences = list(dict.fromkeys(in_turn))[:count]
    if len(sentences) < 2:
        raise CcgcompError(f"the corpus has fewer than two sentences of up to {max_length} words")
    return sentences


def teacher_vectors(
    texts: Sequence[str], teacher: str, device: torch.device, precision: str = "float32"
) -> NDArray[np.float32]:
    """Return a sentence encoder's unit vector for each text. Each is encoded once, and cached."""
    identity = resuming.digest(Path(teacher)) if Path(teacher).is_dir() else teacher
    key = hashlib.sha256(f"{identity} {precision}".encode()).hexdigest()[:32]
    path, known = cache_folder() / "teachers" / f"{key}.sqlite", dict[str, bytes]()
    with suppress(OSError, sqlite3.Error), _opened(path) as cache:
        for text in texts:
            known.update(cache.execute("SELECT * FROM vectors WHERE text = ?", [text]))
    if missing := [text for text in texts if text not in known]:
        encoder = load_encoder(teacher, str(device)).to(getattr(torch, precision))
        for start in progress(range(0, len(missing), _ENCODED_AT_ONCE), desc="teacher"):
            some = missing[start : start + _ENCODED_AT_ONCE]
            vectors = encoder.encode(some, normalize_embeddings=True, show_progress_bar=False)
            known.update(rows := list(zip(some, map(bytes, vectors.astype("<f2")), strict=True)))
            # A cache that is read-only or full only makes the next run slower.
            with suppress(OSError, sqlite3.Error), _opened(path) as cache, cache:
                cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
    return np.array([np.frombuffer(known[text], "<f2") for text in texts], np.float32)


def _opened(path: Path) -> AbstractContextManager[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    cache = sqlite3.connect(path, timeout=60)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
    return closing(cache)


def observed_phrases(
    sentences: Sequence[Derivation], lexicon: Lexicon, settings: Regression
) -> list[Example]:
    """Return each frequent short constituent, with the vector of its contexts."""
    rows: dict[str, int] = {}
    contents = [[rows.setdefault(w, len(rows)) for w in _lemmas(tree)] for tree in sentences]
    vectors = lexicon.word_vectors(list(rows)).cpu().numpy()
    counts = np.bincount([row for words in contents for row in words], minlength=len(rows))
    weights = _COMMON / (_COMMON + counts / counts.sum())
    weighted = (vectors - counts @ vectors / counts.sum()) * weights[:, None]
    words_in = _incidence(contents, len(rows))
    totals = words_in @ weighted

    trees: dict[tuple[object, ...], Derivation] = {}
    occurrences = defaultdict(list)
    for number, sentence in enumerate(sentences):
        for tree in _short_constituents(sentence, settings.phrase_length):
            if len(_lemmas(tree)) < len(contents[number]):
                key = tree.category, *_lemmas(tree)
                trees.setdefault(key, tree)
                occurrences[key].append(number)
    keys = [key for key, where in occurrences.items() if len(where) >= settings.phrase_count]
    if len(keys) < 2:
        raise CcgcompError(
            f"fewer than two phrases occur {settings.phrase_count} times: give more text"
        )
    times = np.array([len(occurrences[key]) for key in keys])[:, None]
    own = _incidence([[rows[w] for w in _lemmas(trees[key])] for key in keys], len(rows)) @ weighted
    contexts = _incidence([occurrences[key] for key in keys], len(sentences)) @ totals / times - own

    of_words = unit_rows(words_in.T @ totals / counts[:, None] - weighted)
    trusted = of_words.T * np.log1p(counts)
    gram = trusted @ of_words
    gram += _RIDGE * (np.trace(gram) / len(gram) or 1) * np.eye(len(gram))
    targets = unit_rows(unit_rows(contexts) @ np.linalg.solve(gram, trusted @ vectors))
    targets *= np.median(np.linalg.norm(vectors, axis=1))
    return [Example((trees[key],), target) for key, target in zip(keys, targets, strict=True)]


def _lemmas(tree: Derivation) -> list[str]:
    return [leaf.lemma for leaf in tree.leaves() if not leaf.is_punctuation]


def _short_constituents(sentence: Derivation, length: int) -> Iterator[Derivation]:
    for tree in sentence.postorder():
        if len(tree.children) == 2 and tree.size <= length and len(_lemmas(tree)) == tree.size:
            yield tree


def _incidence(members: Sequence[Sequence[int]], columns: int) -> coo_array:
    """Return a matrix that counts, in each row, the columns that are listed for it."""
    owners = np.repeat(np.arange(len(members)), [len(each) for each in members])
    listed = np.array([column for each in members for column in each], int)
    return coo_array((np.ones(len(listed)), (owners, listed)), (len(members), columns))
