"""Scoring datasets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.evaluation import tensorsim
from ccgcomp.evaluation.metrics import Bootstrap, agreement, statistic
from ccgcomp.evaluation.pairs import Dataset
from ccgcomp.evaluation.scorers import (
    COMPARE,
    ENCODER,
    ComparingScorer,
    EncoderScorer,
    ModelScorer,
    Scorer,
)
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.devices import Device, pick_device

USUAL_MODELS = ("default", "additive", "verb-only")


@dataclass(frozen=True)
class Result:
    """One model's score on one dataset, as `evaluate` returns it.

    Its fields, apart from `items`, are the keys of `ccgcomp eval --format json`.
    """

    dataset: str
    model: str
    metric: str
    score: float
    interval: tuple[float, float]
    """The 95% interval of the score, by the bootstrap."""
    pairs: int
    coverage: float
    """The share of pairs that have no unknown word. The other pairs are scored too."""
    input: str
    """Whether phrases came with their "structure", or as "text" for the parser."""
    generated: bool
    agreement: float | None
    """The mean of each rater's rho with the mean of the other raters."""
    p_value: float | None
    """The p-value of the difference from the first model's score, by a paired bootstrap."""
    items: list[tuple[str, str, Any, Any]] = field(repr=False)
    """Each pair's phrases, mean rating and score; or its texts, label and predicted label."""
    columns: tuple[str, ...] | None = None
    """The columns of a user's file that the texts and scores came from, if there was a choice."""

    @property
    def is_labelled(self) -> bool:
        """Whether the items have labels, and not ratings."""
        return isinstance(self.items[0][2], str)

    def summary(self) -> dict[str, Any]:
        """Return every field but `items`, by name."""
        return {name: value for name, value in vars(self).items() if name != "items"}


def score(
    datasets: Iterable[Dataset], scorers: Sequence[Scorer], metric: str | None = None, seed: int = 0
) -> Iterator[Result]:
    """Yield each scorer's result on each dataset, with a p-value against the first scorer."""
    for dataset in datasets:
        bootstrap, raters = Bootstrap(seed), agreement(dataset)
        name = metric or dataset.metric
        for scorer in scorers:
            scores, covered = scorer.score(dataset.pairs)
            scored = zip(dataset.pairs, scores.tolist(), strict=True)
            yield Result(
                dataset.name,
                scorer.name,
                **bootstrap.figures(name, statistic(name, dataset, scores)),
                pairs=len(scores),
                coverage=float(covered.mean()),
                input="structure" if dataset.is_structured else "text",
                generated=dataset.is_generated,
                agreement=raters,
                items=[(*pair.texts, pair.mean, own) for pair, own in scored],
                columns=dataset.columns,
            )


def load_scorers(
    names: Sequence[str | Path | Composer],
    lexicon: str | Path | None = None,
    parser: str = "builtin",
    device: Device = None,
    params: Mapping[str, float] | None = None,
) -> list[Scorer]:
    """Load a scorer for each name, and give each parameter to the scorers that declare it."""
    tables, params = Lexicon.open(lexicon, pick_device(device)), params or {}
    taken: set[str] = set()

    def own(*declared: str) -> dict[str, Any]:
        taken.update(declared)
        return {name: value for name, value in params.items() if name in declared}

    def composer_of(name: str | Path) -> Composer:
        model = load_model(name)
        model = load_model(name, settings) if (settings := own(*model.params)) else model
        return Composer(model, tables, parser)

    scorers: list[Scorer] = []
    for name in names:
        kind, _, detail = str(name).partition(":")
        if isinstance(name, Composer):
            scorers.append(ModelScorer(name))
        elif kind == COMPARE:
            scorers.append(ComparingScorer(composer_of(detail or "default"), str(name)))
        elif kind == ENCODER or kind.startswith(f"{ENCODER}/"):
            scorers.append(EncoderScorer(detail or kind, str(tables.device)))
        elif kind in tensorsim.NAMES or kind == "tensorsim":
            settings = own("alpha", "clusters")
            settings["clusters"] = max(1, int(settings.get("clusters", 20)))
            fusion: tensorsim.Fusion = "middle" if kind.endswith("middle") else "late"
            used = tensorsim.NAMES.get(kind) or detail.split(",")[:2]
            scorers.append(
                tensorsim.TensorScorer(str(name), tables, used, fusion, parser=parser, **settings)
            )
        else:
            composer = composer_of(name)
            is_taken = any(scorer.name == composer.model.name for scorer in scorers)
            scorers.append(ModelScorer(composer, str(name) if is_taken else None))
    for name in params.keys() - taken:
        raise CcgcompError(f"no model here has a parameter {name!r}{suggestion(name, taken)}")
    return scorers
