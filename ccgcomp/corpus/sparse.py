"""Sparse counts, summed over the shards of a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.english.lemmas import normalised
from ccgcomp.english.punctuation import is_punctuation
from ccgcomp.support.progress import progress

Entries = tuple[Any, Any, Any]  # rows, columns and weights


def lemma_counts(shards: Sequence[Path]) -> Counter[str]:
    """Count the lemmas. Ties in `most_common` are alphabetical, whatever the shards' order."""
    spelt: Counter[str] = Counter()
    for path in shards:
        column = Shard.load(path).lemmas
        spelt.update(dict(zip(column.strings, np.bincount(column.ids).tolist(), strict=True)))
    counts: Counter[str] = Counter()
    for lemma, count in spelt.items():
        if not is_punctuation(lemma):
            counts[normalised(lemma)] += count
    return Counter(dict(sorted(counts.items())))


def numbered_shards(shards: Sequence[Path], lemmas: Sequence[str]) -> Iterator[tuple[Shard, Ids]]:
    """Load each shard, with every token's index in `lemmas`, or -1."""
    numbers = {lemma: number for number, lemma in enumerate(lemmas)}
    for path in progress(shards, desc="counting", unit="shard", delay=2):
        shard = Shard.load(path)
        yield shard, shard.lemmas.numbered(lambda lemma: numbers.get(normalised(lemma), -1))[:-1]


def summed(parts: Iterable[Entries], shape: tuple[int, int]) -> csr_array:
    """Add up sparse entries. Only sums of about one size meet, so the cost is n log n."""
    stack = [csr_array(shape, dtype=np.float32)]
    for rows, columns, weights in parts:
        indices = rows.astype(np.int32), columns.astype(np.int32)
        stack.append(coo_array((weights.astype(np.float32), indices), shape).tocsr())
        while len(stack) > 1 and 2 * stack[-1].nnz >= stack[-2].nnz:
            stack.append(stack.pop() + stack.pop())
    while len(stack) > 1:
        stack.append(stack.pop() + stack.pop())
    return stack[0]


def window_counts(shards: Sequence[Path], lemmas: Sequence[str], window: int) -> csr_array:
    """Count co-occurrences as GloVe does: in a sentence, weighted by one over the distance."""

    def entries() -> Iterator[Entries]:
        for shard, words in numbered_shards(shards, lemmas):
            sentences, words = shard.sentences()[words >= 0], words[words >= 0]
            parts = []
            for distance in range(1, window + 1):
                near = sentences[distance:] == sentences[:-distance]
                a, b = words[distance:][near], words[:-distance][near]
                parts.append((np.minimum(a, b), np.maximum(a, b), np.full(len(a), 1 / distance)))
            rows, columns, weights = map(np.concatenate, zip(*parts, strict=True))
            yield rows, columns, weights

    upper = summed(entries(), (len(lemmas), len(lemmas)))
    return (upper + upper.T).tocsr()
