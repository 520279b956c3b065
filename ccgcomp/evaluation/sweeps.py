"""Sweeps: a model scored at several values of its parameters, and chosen on a development set."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

from ccgcomp.errors import CcgcompError, LimitError, suggestion
from ccgcomp.evaluation.results import Result, lexicon_name
from ccgcomp.evaluation.scorers import ModelScorer, Scorer
from ccgcomp.language.model import check_parameter_value

log = logging.getLogger(__name__)

MAX_POINTS = 1000


def variants(
    scorers: Sequence[Scorer], sweep: Mapping[str, Iterable[float]], fixed: Iterable[str]
) -> list[list[Scorer]]:
    """Return, for each scorer, one for each combination of the swept parameters that it has."""
    grid = {name: list(dict.fromkeys(values)) for name, values in sweep.items()}
    models = [scorer for scorer in scorers if isinstance(scorer, ModelScorer)]
    declared = {name for scorer in models for name in scorer.composer.model.params}
    for name, values in grid.items():
        if name in fixed:
            raise CcgcompError(f"{name} is given to both --set and --sweep: keep one")
        if name not in declared:
            raise CcgcompError(
                f"no model here has a parameter {name!r}{suggestion(name, declared)}"
            )
        if not values:
            raise CcgcompError(f"there are no values of {name} to sweep")
        for value in values:
            check_parameter_value(name, value)
    if prod(map(len, grid.values())) > MAX_POINTS:
        raise LimitError(f"a sweep may have at most {MAX_POINTS:,} combinations")

    def swept(scorer: Scorer) -> list[Scorer]:
        if not isinstance(scorer, ModelScorer):
            return [scorer]
        own = [name for name in grid if name in scorer.composer.model.params]
        points = (
            dict(zip(own, each, strict=True)) for each in product(*map(grid.__getitem__, own))
        )
        return [scorer.at(point) for point in points] if own else [scorer]

    return list(map(swept, scorers))


def best(candidates: Sequence[Scorer], results: Sequence[Result]) -> Scorer:
    """Return the first candidate with the highest score, by the first metric of the results."""
    kind = results[0].metric, lexicon_name(candidates[0])
    scores = {each.model: each.score for each in results if (each.metric, each.lexicon) == kind}
    chosen = max(candidates, key=lambda scorer: scores.get(scorer.name, 0))
    if len(candidates) > 1:
        log.info("%s is chosen on %s.", chosen.name, results[0].dataset)
    return chosen
