"""Training pairs: a word with its inputs, and a context that they were seen with."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.frames import frames
from ccgcomp.corpus.shard import Ids, Shard
from ccgcomp.english.lemmas import normalised
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training.skipgram.objective import Objective
from ccgcomp.training.skipgram.settings import Skipgram

_SENTENCE_REACH = 30  # words on each side
_LEFT_OUT = 0.15  # the share of clauses that lose each of their inputs, if they have several


class NoPairsError(CcgcompError):
    """The corpus has no usable example."""


class Pairs(NamedTuple):
    words: list[str]
    rows: Ids
    """The word's index in `words`, then the base vectors' rows for the inputs and the context.

    A neutral input has the row after the last.
    """


def collect(
    sources: Sequence[Path | Counts],
    objective: Objective,
    lexicon: Lexicon,
    settings: Skipgram,
    wanted: frozenset[str] | None,
    seed: int,
) -> Pairs:
    """Return the pairs in shard files and tables of counts, whose words all have base vectors."""
    random = np.random.default_rng(seed)

    def row(lemma: str) -> int:
        index = lexicon.find(VECTORS, normalised(lemma), lemma)
        return -1 if index is None else index

    keys = lexicon.vectors.keys
    is_wanted = np.array([*(wanted is None or key.lower() in wanted for key in keys), False])
    totals = np.zeros(len(keys), np.int64)

    def each_source() -> Iterator[Ids]:
        for source in sources:
            if isinstance(source, Counts):
                numbers = np.array([*map(row, source.lemmas), -1], np.int32)
                clauses = np.repeat(numbers[source.rows], source.counts, 0)
            else:
                shard = Shard.load(source)
                numbers, positions = shard.lemmas.numbered(row), frames(shard, objective.category)
                clauses = numbers[positions]
            usable = is_wanted[clauses[:, 0]] & (
                clauses[:, objective.columns(objective.inputs)] >= 0
            ).all(1)
            taken = clauses[usable][:, [0, *objective.columns(objective.inputs)]]
            if objective.predicts_words:
                assert not isinstance(source, Counts)
                contexts = _words_around(
                    shard, numbers, positions[usable], objective, settings, random
                )
            elif objective.predicts_arguments:
                contexts = clauses[usable][:, objective.columns(objective.contexts)]
            else:
                contexts = _with_gaps(clauses[usable], objective.columns(objective.inputs), random)
                taken = contexts[:, [0, *objective.columns(objective.inputs)]] % (len(keys) + 1)
            np.add.at(totals, taken[(contexts >= 0).any(1), 0], 1)
            frame, column = np.nonzero(contexts >= 0)
            yield np.column_stack([taken[frame], contexts[frame, column]])

    rows = _thinned(each_source(), settings.max_pairs, random)
    ranked = np.argsort(-totals, kind="stable")
    least = 1 if wanted else settings.min_count
    kept = ranked[totals[ranked] >= least][: settings.max_words]
    numbers = np.full(len(keys), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    rows[:, 0] = numbers[rows[:, 0]]
    rows = rows[rows[:, 0] >= 0]
    if len(rows) < 2:
        which = "none of the listed words" if wanted else "no word"
        raise NoPairsError(
            f"{which} is a {objective.category} {least} times or more, with arguments that the"
            " lexicon knows: give more text" + ("" if wanted else ", or --set min_count=1")
        )
    return Pairs([keys[row] for row in kept.tolist()], rows)


def _thinned(parts: Iterable[Ids], most: int, random: np.random.Generator) -> Ids:
    """Return an even sample of at most `most` rows, in memory that does not grow past its size."""
    kept: list[Ids] = []
    share, count = 1.0, 0
    for part in parts:
        kept.append(part if share == 1 else part[random.random(len(part)) < share])
        count += len(kept[-1])
        while count > most:
            kept = [rows[random.random(len(rows)) < 0.8] for rows in kept]
            share, count = share * 0.8, sum(map(len, kept))
    return np.concatenate(kept)


def _with_gaps(clauses: Ids, inputs: list[int], random: np.random.Generator) -> Ids:
    """Leave one input out of some clauses, so that a tensor learns what a neutral one means."""
    if len(inputs) > 1:
        draws = random.random(len(clauses)) // _LEFT_OUT
        for index, column in enumerate(inputs):
            clauses[draws == index, column] = -1
    return clauses


def _words_around(
    shard: Shard,
    numbers: Ids,
    positions: Ids,
    objective: Objective,
    settings: Skipgram,
    random: np.random.Generator,
) -> Ids:
    """Return the words near each frame but not in it. Frequent words are often left out."""
    is_word = (numbers[:-1] >= 0) & ~shard.pos.among("PUNCT")
    shares = np.bincount(numbers[:-1][is_word], minlength=numbers.max() + 2) / max(1, is_word.sum())
    chances = keep_chances(shares, settings.subsample, is_word.sum())
    is_kept = is_word & (random.random(len(shard)) < chances[numbers[:-1]])
    reach = settings.window if objective.contexts == ("window",) else _SENTENCE_REACH
    around = (positions[:, :1] + np.arange(-reach, reach + 1)).astype(np.int32)
    sentence = np.searchsorted(shard.bounds, positions[:, :1], "right")
    around[(around < shard.bounds[sentence - 1]) | (around >= shard.bounds[sentence])] = -1
    for column in (0, *objective.columns(objective.inputs)):
        around[around == positions[:, column, None]] = -1
    return np.where(np.append(is_kept, False), numbers, -1)[around]


def keep_chances(shares: NDArray[np.float64], subsample: float, total: int) -> NDArray[np.float64]:
    """Return each word's chance to survive word2vec's subsampling, which a small text eases."""
    if not subsample:
        return np.ones_like(shares)
    ratios = max(subsample, 10 / max(total, 1)) / np.maximum(shares, 1e-12)
    return np.minimum(np.sqrt(ratios) + ratios, 1)
