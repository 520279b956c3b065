"""Evaluation takes models and datasets of ratings or labels, and gives a `Result` for each.

`datasets` loads the pairs, `scorers` score them, `metrics` sets the scores against the ratings,
and `reports` writes the results out.

>>> (result,) = evaluate("role-swap", "additive")
>>> result.dataset, result.metric
('role-swap', 'accuracy')
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.composer import Composer
    from ccgcomp.evaluation.results import Result
    from ccgcomp.support.devices import Device

__all__ = ["evaluate"]


def evaluate(
    datasets: Iterable[str | Path] = (),
    models: Sequence[str | Path | Composer] = (),
    *,
    data_dir: str | Path | None = None,
    lexicon: str | Path | Sequence[str | Path] | None = None,
    parser: str = "builtin",
    device: Device = None,
    params: Mapping[str, float] | None = None,
    parse: bool = False,
    metric: str | None = None,
    seed: int = 0,
    columns: str | Sequence[str | int] = (),
    sweep: Mapping[str, Iterable[float]] | None = None,
    dev: str | Path | None = None,
) -> list[Result]:
    """Score models against human ratings or labels, as `ccgcomp eval` does.

    Args:
        datasets: Names of benchmarks, or files of rated pairs or of labelled texts. By default,
            the two papers' benchmarks, which are fetched, and all others that are at hand.
        models: Names or files of models. A `Composer` keeps its own lexicon, parser and parameters.
        data_dir: A folder of benchmarks, to use in place of the cache.
        lexicon: A folder, or several to score side by side. `shipped` names the shipped lexicon.
        parser, device, params: As for `Composer.load`.
        parse: Whether to parse even the phrases whose structure a benchmark states.
        metric: The name of a metric, to use in place of each dataset's own.
        seed: Seeds the bootstrap.
        columns: The columns of a file's first text, second text and score, by heading or number.
        sweep: Values to try for some parameters. Each combination is scored.
        dev: A dataset on which the sweep is run, so that only the best is scored on the others.

    Returns:
        A result for each dataset, model and lexicon, whose attributes are the keys of the JSON
        report. A classifier has two: its accuracy and its macro F1.

    >>> [result.pairs for result in evaluate("role-swap", "additive")]
    [100]
    """
    from ccgcomp.corpus.sheets.columns import column_names
    from ccgcomp.evaluation import results, sweeps
    from ccgcomp.evaluation.classification import LabelledSet, load_for, score_labels
    from ccgcomp.evaluation.datasets import usual_datasets
    from ccgcomp.support.progress import progress

    if dev and not sweep:
        raise CcgcompError("--dev chooses among the values of a --sweep, and there is none")
    folder = Path(data_dir) if data_dir else None
    names = [datasets] if isinstance(datasets, str | Path) else list(datasets)
    headings = column_names(columns)
    models = [models] if isinstance(models, str | Path) else models
    lexicons = [lexicon] if isinstance(lexicon, str | Path) else lexicon or [results.SHIPPED]
    scorers = results.load_scorers(models or results.USUAL_MODELS, lexicons, parser, device, params)
    groups = sweeps.variants(scorers, sweep or {}, params or {})
    names = names or [*usual_datasets(folder)]
    names = [*([dev] if dev else []), *(name for name in names if name != dev)]
    chosen = [load_for(scorers, name, folder, headings, metric) for name in names]
    if headings and not any(dataset.columns for dataset in chosen):
        raise CcgcompError("--columns is for a file of your own, and none is named")
    if len({dataset.name for dataset in chosen}) < len(chosen):  # files of one name, in two folders
        chosen = [replace(d, name=str(name)) for d, name in zip(chosen, names, strict=True)]
    scorers = [scorer for group in groups for scorer in group]
    scored: list[Result] = []
    for dataset in progress(chosen, desc="scoring", unit=" sets", delay=3):
        if isinstance(dataset, LabelledSet):
            scored += score_labels(dataset, scorers, metric, seed)
        else:
            scored += results.score(
                [dataset.as_text() if parse else dataset], scorers, metric, seed
            )
        if dev and dataset is chosen[0]:
            scorers = [sweeps.best(group, scored) for group in groups]
    return scored
