"""The method `comparison`: fit what each conflict weighs, and then `similarity`."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
import torch
from scipy.optimize import least_squares, minimize_scalar
from scipy.special import expit

from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.weights import Weights, likeness_features
from ccgcomp.support.progress import progress
from ccgcomp.training.recipes import Job
from ccgcomp_data.trainers.comparison import examples
from ccgcomp_data.trainers.comparison.analyses import Analyses
from ccgcomp_data.trainers.comparison.network import Judged, Shape, fit_weights
from ccgcomp_data.trainers.comparison.splits import Rated, split_for_calibration, split_ratings

_RIDGE = 0.1
# The ratings that a harmless edit, and one wrong quantity, are taken to have.
_HARMLESS, _MISCOUNTED = 0.97, 0.88


class ComparisonSettings(examples.Sources, Shape):
    pass


def train(values: dict[str, Any], job: Job) -> str:
    """Write the weights, for the output folder's table of agreement or else the shipped one."""
    settings = ComparisonSettings.read(values)
    torch.manual_seed(job.seed)
    analyse = Analyses.of(job)
    folder, random, rows = job.data_dir, Random(job.seed), examples.written_rows()
    chosen = [
        *examples.published(settings, folder, random),
        *examples.written(settings, rows, random),
        *examples.of_captions(settings, folder, analyse, analyse.agreement, random),
        *examples.of_news(settings, folder, analyse.composer, random),
    ]
    rated = split_ratings(folder / settings.ratings).fitted
    rated += [Rated(row.sentence, row.edit, _HARMLESS) for row in rows[::3]]
    rated += [
        Rated(row.sentence, row.near_miss, _MISCOUNTED) for row in rows if row.kind == "quantity"
    ]
    spare = split_for_calibration(folder / settings.paws).held_out[: settings.calibration_pairs]
    pairs = [pair[:2] for example in chosen for pair in example.pairs]
    pairs += [pair[:2] for pair in rated] + [pair[:2] for pair in spare]
    known = analyse(text for pair in pairs for text in pair)
    judged = [
        Judged(
            [analyse.evidence(a, b) for a, b, _ in pairs], [label for *_, label in pairs], weight
        )
        for pairs, weight in progress(chosen, desc="aligning", delay=2)
        if all(a in known and b in known for a, b, _ in pairs)
    ]
    weights = fit_weights(judged, settings)
    spare = [pair for pair in spare if pair.first in known and pair.second in known]
    evidence = [analyse.evidence(pair.first, pair.second) for pair in spare]
    weights = calibrated(weights, evidence, [pair.is_same for pair in spare])
    rated = [pair for pair in rated if pair.first in known and pair.second in known]
    evidence = [analyse.evidence(first, second) for first, second, _ in rated]
    with_likeness(weights, evidence, rated).save(job.output)
    return f"cp {job.output}/*.npz lexicon/comparison"


def calibrated(weights: Weights, evidence: Sequence[Evidence], labels: Sequence[bool]) -> Weights:
    """Scale the log-odds to fit pairs that the networks never saw. No score crosses one half."""
    odds = np.array([weights.prior - weights.weigh(each).sum() for each in evidence], float)
    margins = np.where(labels, odds, -odds)
    scale = minimize_scalar(lambda s: np.logaddexp(0, -s * margins).sum(), bounds=(0.2, 2)).x
    return replace(
        weights, prior=weights.prior * np.float32(scale), scale=np.array(scale, np.float32)
    )


def with_likeness(
    weights: Weights, evidence: Sequence[Evidence], rated: Sequence[Rated]
) -> Weights:
    """Fit `similarity` to people's ratings, by least squares."""
    features = np.stack([likeness_features(each, weights.weigh(each)) for each in evidence])
    ratings = np.array([pair.rating for pair in rated])

    def errors(coefficients: Any) -> Any:
        return np.concatenate([expit(features @ coefficients) - ratings, _RIDGE * coefficients])

    fitted = least_squares(errors, np.zeros(features.shape[1])).x
    return replace(weights, likeness=fitted.astype(np.float32))
