"""Benchmarks of whether texts say the same: PAWS, SugarCrepe++, and files of triples or edits."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ccgcomp.composer import Composer
from ccgcomp.corpus import paraphrases
from ccgcomp.corpus.paraphrases import Edit, Triple
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.scorers import Scored
from ccgcomp.support.text_files import format_suffix

log = logging.getLogger(__name__)

COMPARE = "compare"
READERS = "paws", "sugarcrepe"


class ComparingScorer:
    """Scores by `compare`: its `similarity` for graded pairs, and its `score` for the rest."""

    def __init__(self, composer: Composer, name: str) -> None:
        self.composer, self.name = composer, name

    def score(self, pairs: Sequence[Pair]) -> Scored:
        is_graded = len({pair.mean for pair in pairs}) > 2
        scores, covered = np.zeros(len(pairs)), np.zeros(len(pairs), bool)
        stream = self.composer.pipe(
            (text for pair in pairs for text in (pair.first, pair.second)), return_errors=True
        )
        for index, outcomes in enumerate(zip(stream, stream, strict=True)):
            try:
                first, second = map(unless_error, outcomes)
                comparison = self.composer.compare(first, second)
            except CcgcompError as error:
                log.warning("%r is scored 0: %s", pairs[index].texts[0][:60], error)
            else:
                scores[index] = comparison.similarity if is_graded else comparison.score
                covered[index] = not (first.unknown_words or second.unknown_words)
        return Scored(scores, covered)


def read_published(name: str, reader: str, path: Path) -> Dataset:
    """Read a file of the registry, by one of `READERS`."""
    if reader == "paws":
        return of_edits(name, paraphrases.read_paws(path), "auc")
    return of_triples(name, paraphrases.read_sugarcrepe(path))


def read_own(path: Path) -> Dataset | None:
    """Read a user's file of triples, of edits or of SugarCrepe++. Any other file gives None."""
    if format_suffix(path) == ".json":
        return of_triples(path.name, paraphrases.read_sugarcrepe(path))
    match paraphrases.intended_columns(path):
        case paraphrases.TRIPLE_COLUMNS:
            return of_triples(path.name, paraphrases.read_triples(path))
        case paraphrases.EDIT_COLUMNS:
            return of_edits(path.name, paraphrases.read_edits(path))
    return None


def of_triples(name: str, triples: Iterable[Triple]) -> Dataset:
    """Return a dataset of three pairs for each triple, starting with its two paraphrases."""
    pairs = [
        Pair(first, second, [("", rating)])
        for sentence, paraphrase, near_miss in triples
        for first, second, rating in (
            (sentence, paraphrase, 1.0),
            (sentence, near_miss, 0.0),
            (paraphrase, near_miss, 0.0),
        )
    ]
    return Dataset(name, pairs, "triples")


def of_edits(name: str, edits: Iterable[Edit], metric: str = "verdicts") -> Dataset:
    """Return a dataset of pairs, rated 1 if their texts say the same and otherwise 0."""
    pairs = [Pair(edit.first, edit.second, [("", float(edit.is_same))]) for edit in edits]
    return Dataset(name, pairs, metric)
