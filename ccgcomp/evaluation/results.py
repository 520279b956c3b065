"""Models by name, loaded as scorers, and their results on datasets."""

import logging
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
from ccgcomp.language.loader import load_model, readers_of
from ccgcomp.language.source import shipped_models
from ccgcomp.lexicon.manifest import read_manifest, shipped_lexicon
from ccgcomp.lexicon.owners import split_name
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.devices import Device, pick_device

log = logging.getLogger(__name__)

SHIPPED = "shipped"
USUAL_MODELS = ("default", "additive", "verb-only")


@dataclass(frozen=True)
class Result:
    """One model's score on one dataset, as `evaluate` returns it.

    Its fields, apart from `items`, are the keys of `ccgcomp eval --format json`.
    """

    dataset: str
    model: str
    lexicon: str | None
    """The lexicon's path, or "shipped". An encoder has none."""
    metric: str
    score: float
    interval: tuple[float, float]
    """The 95% interval of the score, by the bootstrap."""
    pairs: int
    coverage: float
    """The share of pairs that have no unknown word. The other pairs are scored too.

    For a similarity of tensors, it is the share whose verbs have them. No other is scored.
    """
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
            part, scores = dataset.scored_part(scores)
            if part is not dataset and len({pair.mean for pair in part.pairs}) < 2:
                log.warning("%s has the tensors of too few verbs of %s", scorer.name, dataset.name)
                continue
            sampler = bootstrap if part is dataset else Bootstrap(seed)  # which gives no p-value
            scored = zip(part.pairs, scores.tolist(), strict=True)
            yield Result(
                dataset.name,
                scorer.name,
                lexicon_name(scorer),
                **sampler.figures(name, statistic(name, part, scores)),
                pairs=len(scores),
                coverage=float(covered.mean()),
                input="structure" if dataset.is_structured else "text",
                generated=dataset.is_generated,
                agreement=raters,
                items=[(*pair.texts, pair.mean, own) for pair, own in scored],
                columns=dataset.columns,
            )


def lexicon_name(scorer: Scorer) -> str | None:
    """Return the path of a scorer's lexicon, or `shipped`. An encoder has none."""
    folder = getattr(getattr(getattr(scorer, "composer", scorer), "lexicon", None), "folder", None)
    return folder and (SHIPPED if folder == shipped_lexicon() else str(folder))


def load_scorers(
    names: Sequence[str | Path | Composer],
    lexicons: Sequence[str | Path] = (SHIPPED,),
    parser: str = "builtin",
    device: Device = None,
    params: Mapping[str, float] | None = None,
) -> list[Scorer]:
    """Load a scorer for each name on each lexicon that has its tables, with its own parameters."""
    folders = (None if str(each) == SHIPPED else each for each in dict.fromkeys(lexicons))
    opened, params = [Lexicon.open(folder, pick_device(device)) for folder in folders], params or {}
    taken: set[str] = set()

    def own(*declared: str) -> dict[str, Any]:
        taken.update(declared)
        return {name: value for name, value in params.items() if name in declared}

    def composer_of(name: str | Path, tables: Lexicon) -> Composer:
        model = load_model(name)
        model = load_model(name, settings) if (settings := own(*model.params)) else model
        return Composer(model, tables, parser)

    def scorer_of(name: str | Path, tables: Lexicon) -> Scorer:
        kind, _, detail = str(name).partition(":")
        if kind == COMPARE:
            return ComparingScorer(composer_of(detail or "default", tables), str(name))
        if kind in tensorsim.NAMES or kind == "tensorsim":
            settings = own("alpha", "clusters")
            settings["clusters"] = max(1, int(settings.get("clusters", 20)))
            fusion: tensorsim.Fusion = "middle" if kind.endswith("middle") else "late"
            used = tensorsim.NAMES.get(kind) or detail.split(",")[:2]
            return tensorsim.TensorScorer(
                str(name), tables, used, fusion, parser=parser, **settings
            )
        composer = composer_of(name, tables)
        is_taken = any(scorer.name == composer.model.name for scorer in scorers)
        return ModelScorer(composer, str(name) if is_taken else None)

    scorers: list[Scorer] = []
    for name in names:
        kind, _, detail = str(name).partition(":")
        if isinstance(name, Composer):
            scorers.append(ModelScorer(name))
        elif kind == ENCODER or kind.startswith(f"{ENCODER}/"):
            scorers.append(EncoderScorer(detail or kind, str(opened[0].device)))
        else:
            loaded, errors = [], []
            for tables in opened:
                try:
                    loaded.append(scorer_of(name, tables))
                except CcgcompError as error:
                    errors.append(error)
            if not loaded:
                raise errors[-1]
            scorers += loaded
    for name in params.keys() - taken:
        raise CcgcompError(f"no model here has a parameter {name!r}{suggestion(name, taken)}")
    return scorers


def trained_models(folder: Path) -> list[str]:
    """Name the models that read what a lexicon has and the shipped lexicon lacks.

    A model of the user's own is found if its file is in the current folder.
    """
    shipped = {(name, each.checksum) for name, each in read_manifest(shipped_lexicon()).items()}
    new = [
        name for name, each in read_manifest(folder).items() if (name, each.checksum) not in shipped
    ]
    owners = dict.fromkeys(split_name(name)[0].rpartition("@")[0] for name in new)
    files = (f"{owner}.ccg" if Path(f"{owner}.ccg").is_file() else owner for owner in owners)
    return [*(f for f in files if f.endswith(".ccg") or f in shipped_models()), *readers_of(new)]
