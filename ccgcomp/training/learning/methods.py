"""The methods that train a model, from files to a lexicon."""

import logging
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Generic, TypeVar

from ccgcomp.corpus.examples import holds_ratings, read_groups, read_labelled
from ccgcomp.corpus.frames import TRANSITIVE, category_named
from ccgcomp.corpus.sheets.columns import column_names
from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation.rating_files import read_rated_pairs
from ccgcomp.language.loader import load_model
from ccgcomp.syntax.term import Term
from ccgcomp.training.learning import objectives, prediction
from ccgcomp.training.learning.corpora import observed_phrases, sample_sentences, teacher_vectors
from ccgcomp.training.learning.experiment import Data, Experiment, Learnt, terms_of
from ccgcomp.training.learning.near_misses import with_near_misses
from ccgcomp.training.learning.objectives import Example, Objective, Setup
from ccgcomp.training.learning.saving import Destination
from ccgcomp.training.learning.settings import (
    Classify,
    Distil,
    Learning,
    Pairs,
    Predict,
    Regression,
)
from ccgcomp.training.recipes import DATA_FILES, Job
from ccgcomp.training.sources import sources_of

log = logging.getLogger(__name__)

S = TypeVar("S", bound=Learning)


def classify(values: dict[str, Any], job: Job) -> str:
    step = _Step("classify", Classify, values, job)

    def read(path: Path) -> list[Example]:
        labelled = read_labelled(path, step.columns)
        _log_columns(path, labelled.columns)
        return [Example(*row) for row in labelled.rows]

    data = step.read(read)
    step.destination.check_labels({str(each.target) for each in data.training})
    step.finish(data, objectives.Classification)
    return step.usage("predict", *map(str, data.training[0].texts))


def pairs(values: dict[str, Any], job: Job) -> str:
    step = _Step("pairs", Pairs, values, job)

    def rated(path: Path) -> list[Example]:
        dataset = read_rated_pairs(path, step.columns)
        _log_columns(path, dataset.columns)
        return [Example(pair.texts, pair.mean) for pair in dataset.pairs]

    def grouped(path: Path) -> list[Example]:
        groups = read_groups(path, step.columns)
        return [Example((*texts, *misses), len(misses)) for texts, misses in groups]

    kinds = {holds_ratings(path, step.columns) for paths in step.files for path in paths}
    if len(kinds) > 1:
        raise CcgcompError("some files have scores and some have none: train on each kind in turn")
    is_rated = True in kinds
    data, settings = step.read(rated if is_rated else grouped), step.settings
    if settings.examples:
        count = min(settings.examples, len(data.training))
        data = data._replace(training=Random(job.seed).sample(data.training, count))
    if wanted := settings.near_misses:
        if is_rated:
            raise CcgcompError(
                "near misses are generated for groups of paraphrases, not for scores"
            )
        composer = step.experiment.composer
        data = Data(*(with_near_misses(composer, part, wanted, job.seed) for part in data))
    step.finish(data, objectives.Ratings if is_rated else objectives.Contrast)
    return step.usage("similarity", *map(str, data.training[0].texts[:2]))


def _log_columns(path: Path, columns: tuple[str, ...] | None) -> None:
    """Name the columns that were read from a table which has others too."""
    if columns:
        log.info("%s: reading the columns %s. --columns chooses others.", path, ", ".join(columns))


def distil(values: dict[str, Any], job: Job) -> str:
    step = _Step("distil", Distil, values, job)
    settings, device = step.settings, step.experiment.lexicon.device
    texts = step.sentences(settings.sentences, settings.max_length)
    vectors = teacher_vectors(texts, settings.teacher, device, settings.teacher_precision)
    examples = [Example((text,), vector) for text, vector in zip(texts, vectors, strict=True)]
    step.finish(Data(examples), objectives.Distillation)
    return step.usage("similarity", "dogs chase cats", "a hound ran after a kitten")


def regression(values: dict[str, Any], job: Job) -> str:
    step = _Step("regression", Regression, values, job)
    settings, experiment = step.settings, step.experiment
    terms = terms_of(experiment.composer, step.sentences(settings.sentences, settings.max_length))
    trees = [term.derivation for term in terms if isinstance(term, Term)]
    examples = observed_phrases(trees, experiment.lexicon, settings)
    log.info("%s phrases occur %d times or more.", f"{len(examples):,}", settings.phrase_count)
    step.finish(Data(examples), objectives.LeastSquares)
    return step.usage("compose", "red car")


def skipgram(values: dict[str, Any], job: Job) -> str:
    return _predict("skipgram", prediction.NegativeSampling, ["arguments"], values, job)


def code(values: dict[str, Any], job: Job) -> str:
    return _predict("code", prediction.WeightedLeastSquares, ["head", "arguments"], values, job)


def _predict(
    method: str,
    objective: type[prediction.Prediction],
    left_out: list[str],
    values: dict[str, Any],
    job: Job,
) -> str:
    step = _Step(method, Predict, values, job)
    settings, experiment = step.settings, step.experiment
    if any(step.files) or step.columns:
        raise CcgcompError(f"the method {method} reads a --corpus or the shipped counts, no table")
    parser = settings.parser if "parser" in settings.model_fields_set else "auto"
    sources = sources_of(job, TRANSITIVE, parser)
    has_text = any(isinstance(source, Path) for source in sources)
    category = category_named(settings.category or "verb")
    if not has_text and (category is not TRANSITIVE or settings.predict == ("window",)):
        raise CcgcompError(
            "counts have only transitive verbs and their arguments: give some text with --corpus"
        )
    kinds = settings.predict or [*left_out, "window" if has_text else "clause"]
    sets = prediction.corpus_clozes(sources, dict.fromkeys(kinds), experiment, settings, job.seed)
    make = partial(prediction.cloze_trainer, experiment, sets, objective)
    step.save(experiment.repeat(make, job.seed, job))
    return step.usage("compose", "children play ball")


class _Step(Generic[S]):
    """What the methods share: their flags, the lexicon that they start from, and their output."""

    def __init__(self, method: str, kind: type[S], values: dict[str, Any], job: Job) -> None:
        values = dict(values)
        self.method, self.job, self.model_name = method, job, str(values.pop("model"))
        self.files: list[Sequence[Path]] = [values.pop(name, ()) for name in DATA_FILES]
        self.columns = column_names(values.pop("columns", ()))
        model = load_model(self.model_name)
        self.settings, params = kind.read_with_params(values, model)
        model = load_model(self.model_name, params)
        self.destination = Destination(job, model, self.settings)
        curve = self.destination.curve(method)
        if curve.exists() and any(curve.samefile(path) for paths in self.files for path in paths):
            raise CcgcompError(f"{curve} is an input, and the learning curve goes there: rename it")
        self.experiment = Experiment(model, self.destination.start, self.settings, params)

    def read(self, reader: Callable[[Path], list[Example]]) -> Data:
        if not self.files[0]:
            raise CcgcompError(f"the method {self.method} needs a file of examples: give --data")
        return Data(*([row for path in paths for row in reader(path)] for paths in self.files))

    def sentences(self, count: int, max_length: int) -> list[str]:
        if any(self.files) or self.columns or not self.job.corpus:
            raise CcgcompError(f"the method {self.method} needs a --corpus, and reads no table")
        return sample_sentences(self.job.corpus, count, max_length, self.job.seed)

    def finish(self, data: Data, objective: Callable[[Setup], Objective]) -> None:
        self.save(self.experiment.learn(data, objective, self.job.seed, self.job))

    def save(self, learnt: Learnt) -> None:
        sources = [path.name for path in self.files[0]] or self.job.corpus_names
        self.destination.save(learnt, self.method, sources)
        self.job.report(learnt.summary())

    def usage(self, command: str, *texts: str) -> str:
        options = ["--model", self.model_name, "--lexicon", str(self.job.output)]
        if self.settings.parser != "builtin":
            options += "--parser", self.settings.parser
        return shlex.join(["ccgcomp", command, *options, *texts])
