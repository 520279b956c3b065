"""Metrics. Each is a function of a sample of a dataset's units, so that it can be bootstrapped."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.pairs import Dataset

RESAMPLES = 1000

Floats = NDArray[np.float64]

_TIE = 1e-6  # cosines closer than this differ only by rounding
_MOST_RIVALS = 100


class Statistic(NamedTuple):
    """A metric of one model's scores, as a function of a sample of the dataset's units."""

    units: int
    of: Callable[[NDArray[Any]], float]
    """Returns the metric, given how many times each unit is in the sample."""

    @property
    def value(self) -> float:
        return self.of(np.ones(self.units))

    def resampled(self, seed: int) -> Floats:
        """Return the metric of bootstrap samples, which one seed draws alike for all models."""
        random = np.random.default_rng(seed)
        draws = (random.integers(self.units, size=self.units) for _ in range(RESAMPLES))
        return np.array([self.of(np.bincount(draw, minlength=self.units)) for draw in draws])


class Bootstrap:
    """Resamples one dataset alike for every model, and tests each against the first."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._firsts: dict[str, Floats] = {}

    def figures(self, metric: str, measure: Statistic) -> dict[str, Any]:
        """Return a result's `metric`, `score`, `interval` and two-sided `p_value`."""
        samples, p_value = measure.resampled(self.seed), None
        if (first := self._firsts.setdefault(metric, samples)) is not samples:
            tail = min((samples <= first).sum(), (samples >= first).sum())
            p_value = float(min(1, 2 * (tail + 1) / (len(samples) + 1)))
        interval = tuple(np.quantile(samples, [0.025, 0.975]).tolist())
        return {"metric": metric, "score": measure.value, "interval": interval, "p_value": p_value}


def statistic(metric: str, dataset: Dataset, scores: Floats) -> Statistic:
    """Return the named metric of a model's scores for a dataset's pairs."""
    if metric not in METRICS:
        raise CcgcompError(f"unknown metric {metric!r}: choose from {', '.join(METRICS)}")
    scores = np.round(scores / _TIE) * _TIE
    means = np.array([pair.mean for pair in dataset.pairs]).round(9)
    if metric == "pearson":
        return Statistic(len(means), lambda times: _pearson(means, scores, times))
    if metric == "spearman":
        return _spearman(means, scores, np.arange(len(means)))
    if metric == "spearman-single":
        owners = np.array([i for i, pair in enumerate(dataset.pairs) for _ in pair.ratings])
        singles = np.array([score for pair in dataset.pairs for _, score in pair.ratings])
        return _spearman(singles, scores[owners], owners)
    if metric in ("map", *_OF_LABELS) and len(set(means)) > 2:
        raise CcgcompError(
            f"{metric} needs pairs marked right or wrong, and {dataset.name} is graded"
        )
    if metric == "triples" and dataset.metric != metric:
        raise CcgcompError(f"{dataset.name} has no triples")
    if metric in _OF_LABELS:
        return _OF_LABELS[metric](means == means.max(), scores)
    groups = defaultdict(list)
    for index, pair in enumerate(dataset.pairs):
        groups[pair.texts[0]].append(index)
    values = np.array(_PER_GROUP[metric](list(groups.values()), means, scores), float)
    if not len(values):
        raise CcgcompError(
            f"{metric} needs phrases that have several rivals, and {dataset.name} has none"
        )
    return _mean(values)


def _mean(values: NDArray[Any]) -> Statistic:
    return Statistic(len(values), lambda times: float(values @ times / times.sum()))


def _area_under_curve(is_right: NDArray[np.bool_], scores: Floats) -> Statistic:
    """Return the chance that a right pair outscores a wrong one, with half for a tie."""
    ranks = np.unique(scores, return_inverse=True)[1]

    def area(times: NDArray[Any]) -> float:
        right, wrong = (np.bincount(ranks, times * marks) for marks in (is_right, ~is_right))
        return float(right @ (wrong.cumsum() - wrong / 2) / max(1, right.sum() * wrong.sum()))

    return Statistic(len(scores), area)


def _triples(_: NDArray[np.bool_], scores: Floats) -> Statistic:
    """Return the share of triples whose paraphrases are nearer than either is to the near miss."""
    rows = scores.reshape(-1, 3)
    return _mean(rows[:, 0] - rows[:, 1:].max(1) > 1.5 * _TIE)


def _verdicts(is_right: NDArray[np.bool_], scores: Floats) -> Statistic:
    """Return the share of pairs whose score is on the right side of one half."""
    return _mean((scores > 0.5) == is_right)


def _hits(groups: list[list[int]], means: Floats, scores: Floats) -> list[float]:
    """Tell, for each two rivals of a phrase, if the model strictly prefers the raters' choice."""
    return [
        (scores[a] - scores[b]) * np.sign(means[a] - means[b]) > 1.5 * _TIE
        for group in groups
        for a, b in combinations(group[:_MOST_RIVALS], 2)
        if means[a] != means[b]
    ]


def _average_precisions(groups: list[list[int]], means: Floats, scores: Floats) -> list[float]:
    """Return each group's average precision. In a tie, the wrong answers come first."""
    precisions = []
    for group in groups:
        is_right = means[group] == means.max()
        if is_right.any() and not is_right.all():
            ranks = np.flatnonzero(is_right[np.lexsort((is_right, -scores[group]))]) + 1
            precisions.append(float(np.mean(np.arange(1, len(ranks) + 1) / ranks)))
    return precisions


_PER_GROUP = {"accuracy": _hits, "map": _average_precisions}
_OF_LABELS = {"auc": _area_under_curve, "triples": _triples, "verdicts": _verdicts}
METRICS = ("spearman", "spearman-single", "pearson", *_PER_GROUP, *_OF_LABELS)


def spearman(x: NDArray[Any], y: NDArray[Any]) -> float:
    """Return Spearman's rho, which is zero if one side is constant."""
    return _spearman(x, y, np.arange(len(x))).value


def _spearman(x: Floats, y: Floats, owners: NDArray[Any]) -> Statistic:
    """Return rho as a statistic. Values are sorted once, and ranks follow from their counts."""
    levels = [np.unique(values, return_inverse=True)[1] for values in (x, y)]

    def of(times: NDArray[Any]) -> float:
        weights = times[owners]
        totals = (np.bincount(level, weights) for level in levels)
        a, b = ((t.cumsum() - t / 2)[level] for t, level in zip(totals, levels, strict=True))
        return _pearson(a, b, weights)

    return Statistic(int(owners.max()) + 1, of)


def _pearson(x: Floats, y: Floats, weights: NDArray[Any]) -> float:
    """Return the weighted correlation, which is zero if one side is constant."""
    x, y = (values - np.average(values, weights=weights) for values in (x, y))
    spread = np.sqrt((weights @ x**2) * (weights @ y**2))
    return float(weights @ (x * y) / spread) if spread > 1e-14 else 0.0


def agreement(dataset: Dataset) -> float | None:
    """Return the mean of each rater's rho with the mean of the other raters."""
    by_rater = defaultdict(list)
    for pair in dataset.pairs:
        total, count = sum(score for _, score in pair.ratings), len(pair.ratings)
        for rater, score in pair.ratings:
            if rater and count > 1:
                by_rater[rater].append((score, (total - score) / (count - 1)))
    rhos = [spearman(*np.array(rated).T) for rated in by_rater.values() if len(rated) > 2]
    return float(np.mean(rhos)) if rhos else None
