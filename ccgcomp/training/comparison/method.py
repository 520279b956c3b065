"""The method `comparison`: fit what each conflict weighs, and then `similarity`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
import torch
from scipy.optimize import least_squares
from scipy.special import expit

from ccgcomp.comparison import agreement as agreement_file
from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.comparer import shipped_folder
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.weights import Weights, likeness_features
from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import shipped
from ccgcomp.training.comparison.examples import (
    Rated,
    Sources,
    examples,
    read_ratings,
    split,
)
from ccgcomp.training.comparison.network import Judged, Shape, fit_weights
from ccgcomp.training.recipes import Job

_RIDGE = 0.1


class ComparisonSettings(Sources, Shape):
    pass


class _Analyses:
    """Analyses each text once. One that cannot be composed is left out."""

    def __init__(self, composer: Composer, agreement: Agreement) -> None:
        self.composer, self.agreement = composer, agreement
        self.known: dict[str, Analysis] = {}

    def __call__(self, texts: Iterable[str]) -> dict[str, Analysis]:
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        results = self.composer.pipe(new, return_errors=True)
        for result in progress(results, total=len(new), desc="analysing", delay=2):
            if not isinstance(result, CcgcompError):
                self.known[result.text] = Analysis(result, self.composer.lexicon, self.agreement)
        return self.known

    def evidence(self, first: str, second: str) -> Evidence:
        return Evidence(self.known[first], self.known[second], self.agreement)


def train(values: dict[str, Any], job: Job) -> str:
    """Write the weights, for the output folder's table of agreement or else the shipped one."""
    settings = ComparisonSettings.read(values)
    torch.manual_seed(job.seed)
    is_new = (job.output / agreement_file.FILE).is_file()
    agreement = Agreement.open(job.output if is_new else shipped_folder())
    analyse = _Analyses(Composer.load(lexicon=job.lexicon, device="cpu"), agreement)
    written = shipped("trainers") / "examples" / "comparison.tsv"
    chosen = list(examples(settings, job.data_dir, written, analyse, agreement, Random(job.seed)))
    rated = split(read_ratings(job.data_dir / settings.ratings)).fitted
    pairs = [*(pair for example in chosen for pair in example.pairs), *rated]
    known = analyse(text for pair in pairs for text in pair[:2])
    judged = [
        Judged(
            [analyse.evidence(a, b) for a, b, _ in pairs], [label for *_, label in pairs], weight
        )
        for pairs, weight in progress(chosen, desc="aligning", delay=2)
        if all(a in known and b in known for a, b, _ in pairs)
    ]
    weights = fit_weights(judged, settings)
    rated = [pair for pair in rated if pair.first in known and pair.second in known]
    evidence = [analyse.evidence(first, second) for first, second, _ in rated]
    with_likeness(weights, evidence, rated).save(job.output)
    return f"cp {job.output}/*.npz lexicon/comparison"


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
