"""Scoring classifiers on labelled texts, by accuracy and macro F1."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.corpus.examples import read_labelled
from ccgcomp.corpus.paraphrases import intended_columns
from ccgcomp.corpus.sheets.headings import Holds
from ccgcomp.corpus.sheets.numbers import is_number
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.datasets import load_dataset, registry
from ccgcomp.evaluation.metrics import Bootstrap, Statistic
from ccgcomp.evaluation.pairs import Dataset
from ccgcomp.evaluation.results import Result, lexicon_name
from ccgcomp.evaluation.scorers import ModelScorer, Scorer
from ccgcomp.nn import HEAD, Classifier

log = logging.getLogger(__name__)

METRICS = ("accuracy", "macro-f1")


@dataclass(frozen=True)
class LabelledSet:
    """A user's file of examples, each of one or two texts and a label."""

    name: str
    rows: list[tuple[tuple[str, ...], str]]
    columns: tuple[str, ...] | None


def load_for(
    scorers: Sequence[Scorer],
    name: str | Path,
    data_dir: Path | None,
    columns: Sequence[str],
    metric: str | None,
) -> Dataset | LabelledSet:
    """Load a dataset. A file that has both labels and scores gives its labels to classifiers."""
    if not Path(name).is_file() or str(name).lower() in registry()["datasets"]:
        return load_dataset(name, data_dir, columns)
    path, classify = Path(name), metric in (None, *METRICS) and all(map(_has_head, scorers))
    if classify:
        with suppress(CcgcompError):
            labelled = LabelledSet(path.name, *read_labelled(path, columns))
            labels = {label for _, label in labelled.rows}
            if all(labels <= set(_classifier(scorer).labels) for scorer in scorers):
                return labelled
    try:
        return load_dataset(name, data_dir, columns)
    except CcgcompError:
        if not (classify or _has_labels_alone(path, columns)):
            raise
    return LabelledSet(path.name, *read_labelled(path, columns))


def _has_labels_alone(path: Path, columns: Sequence[str]) -> bool:
    """Tell a file of labels from a faulty file of another kind, whose own error is better."""
    if intended_columns(path):
        return False
    try:
        labelled = read_labelled(path, columns)
    except CcgcompError:
        return False
    labels = [label for _, label in labelled.rows]
    if not 2 <= len(set(labels)) <= len(labels) / 2:
        return False
    if any(map(is_number, labels)):
        return len(labelled.rows[0][0]) == 1 and not labelled.columns
    return not labelled.columns or labelled.columns[-1] in Holds.LABELS


def score_labels(
    dataset: LabelledSet, scorers: Sequence[Scorer], metric: str | None, seed: int
) -> Iterator[Result]:
    """Yield each classifier's accuracy and macro F1, or only the metric that is named."""
    if metric not in (None, *METRICS):
        raise CcgcompError(f"{dataset.name} has labels, which are scored by accuracy or macro-f1")
    labels = [label for _, label in dataset.rows]
    bootstrap = Bootstrap(seed)
    for scorer in scorers:
        predicted, covered = _predicted(scorer, dataset)
        items = [
            (texts[0], "".join(texts[1:]), label, own)
            for (texts, label), own in zip(dataset.rows, predicted, strict=True)
        ]
        for name in [metric] if metric else METRICS:
            yield Result(
                dataset.name,
                scorer.name,
                lexicon_name(scorer),
                **bootstrap.figures(name, statistic(name, labels, predicted)),
                pairs=len(labels),
                coverage=covered,
                input="text",
                generated=False,
                agreement=None,
                items=items,
                columns=dataset.columns,
            )


def statistic(metric: str, labels: Sequence[str], predicted: Sequence[str]) -> Statistic:
    """Return accuracy, or the mean F1 of the labels that are given or predicted.

    >>> [round(statistic(name, "aaab", "aabb").value, 3) for name in METRICS]
    [0.75, 0.733]
    """
    names, classes = np.unique([*labels, *predicted], return_inverse=True)
    wanted, given = classes.reshape(2, -1)

    def macro_f1(times: NDArray[Any]) -> float:
        hits = np.bincount(wanted, times * (wanted == given), len(names))
        totals = np.bincount(wanted, times, len(names)) + np.bincount(given, times, len(names))
        return float(np.mean(2 * hits[totals > 0] / totals[totals > 0]))

    def accuracy(times: NDArray[Any]) -> float:
        return float(np.average(wanted == given, weights=times))

    return Statistic(len(wanted), accuracy if metric == "accuracy" else macro_f1)


def _has_head(scorer: Scorer) -> bool:
    return isinstance(scorer, ModelScorer) and HEAD in scorer.composer.lexicon.tables


def _classifier(scorer: Scorer) -> Classifier:
    if not isinstance(scorer, ModelScorer):
        raise CcgcompError(f"{scorer.name} scores pairs, and gives no labels")
    return Classifier(scorer.composer)


def _predicted(scorer: Scorer, dataset: LabelledSet) -> tuple[list[str], float]:
    """Return each example's likeliest label, and the share of examples with no unknown word."""
    classifier = _classifier(scorer)
    assert isinstance(scorer, ModelScorer)
    classifier.check_texts(len(dataset.rows[0][0]))
    if unseen := {label for _, label in dataset.rows} - set(classifier.labels):
        message = "%s has labels that model %s never gives, such as %r"
        log.warning(message, dataset.name, scorer.name, min(unseen))
    predicted, covered = [], 0
    for vectors, is_known in scorer.vectors([texts for texts, _ in dataset.rows]):
        predictions = classifier.from_vectors(torch.from_numpy(vectors).flatten(0, 1))
        predicted += [prediction.label for prediction in predictions]
        covered += int(is_known.sum())
    return predicted, covered / len(predicted)
