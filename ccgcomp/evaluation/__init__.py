"""Benchmarks, scorers, metrics and reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ccgcomp.composer import Composer
    from ccgcomp.evaluation.results import Result

__all__ = ["evaluate"]


def evaluate(
    datasets: Iterable[str | Path] = (),
    models: Sequence[str | Path | Composer] = (),
    *,
    data_dir: str | Path | None = None,
    lexicon: str | Path | None = None,
    parser: str = "builtin",
    device: str = "auto",
    params: Mapping[str, float] | None = None,
    parse: bool = False,
    metric: str | None = None,
    seed: int = 0,
) -> list[Result]:
    """As `ccgcomp eval`: a result for each dataset and model, with its JSON keys as attributes.

    A model may be a Composer, which keeps its own lexicon, parser and parameters.
    """
    from ccgcomp.evaluation import results
    from ccgcomp.evaluation.datasets import at_hand, load_dataset
    from ccgcomp.support.progress import progress

    folder = Path(data_dir) if data_dir else None
    names = [datasets] if isinstance(datasets, str | Path) else list(datasets)
    chosen = [load_dataset(name, folder) for name in names or at_hand(folder)]
    if len({dataset.name for dataset in chosen}) < len(chosen):  # files of one name, in two folders
        chosen = [replace(d, name=str(name)) for d, name in zip(chosen, names, strict=True)]
    chosen = [dataset.as_text() for dataset in chosen] if parse else chosen
    models = [models] if isinstance(models, str | Path) else models
    scorers = results.load_scorers(models or results.USUAL_MODELS, lexicon, parser, device, params)
    scoring = results.score(chosen, scorers, metric, seed)
    return list(progress(scoring, total=len(chosen) * len(scorers), desc="scoring", delay=3))
