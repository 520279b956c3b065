"""Recipes: TOML files that name a training method and hold its settings."""

import logging
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ccgcomp.corpus.readers import corpus_files
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.manifest import CHECKPOINTS, check_folder, shipped_lexicon
from ccgcomp.lexicon.owners import owner_name
from ccgcomp.support.devices import Device, pick_device
from ccgcomp.support.resources import shipped
from ccgcomp.support.text_files import read_text
from ccgcomp.training import resuming

log = logging.getLogger(__name__)

_TRAINERS = import_module("ccgcomp_data.trainers")

LEARNING_METHODS = ("classify", "pairs", "distil", "regression", "skipgram", "code")
_LEARNING = "ccgcomp.training.learning.methods"
DATA_FILES = ("data", "dev", "test")  # the settings that name files of examples
# Each method's `module:function`. The function takes the recipe's settings and a Job,
# writes `job.output`, and returns a command that uses what it wrote.
METHODS = {
    **{name: f"{_LEARNING}:{name}" for name in LEARNING_METHODS},
    # With no model, these two train tables of their own.
    "skipgram": "ccgcomp.training.skipgram.method:train",
    "code": "ccgcomp.training.code:train_code",
    "glove": "ccgcomp.training.code:train_glove",
    "kronecker": "ccgcomp.training.analytic:train_kronecker",
    "relational": "ccgcomp.training.analytic:train_relational",
    "centring": "ccgcomp.training.analytic:train_centring",
    **_TRAINERS.METHODS,
}
# The flags that a method does not read.
_UNUSED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("classify", "pairs"), ("corpus", "words")),
    **dict.fromkeys(("distil", "regression"), ("words",)),
    **_TRAINERS.UNUSED_FLAGS,
}
# The fields of a Job that say where and how it runs, and so may change before a resume.
_NOT_INPUTS = ("output", "lexicon", "data_dir", "resume", "cluster", "step", "report")


@dataclass(frozen=True)
class Job:
    """What a run takes from the command line, because it differs between machines."""

    output: Path
    corpus: tuple[Path, ...] = ()
    data_dir: Path = Path()
    lexicon: Path | None = None
    words: frozenset[str] | None = None
    device: Device = "auto"
    seed: int = 0
    resume: bool = False
    cluster: str | None = None
    step: str = ""
    """The name of this step's folder of checkpoints."""
    report: Callable[[str], object] = log.info
    """Takes the figures of a model that has been trained."""

    @property
    def checkpoints(self) -> Path:
        return self.output / CHECKPOINTS / self.step

    @property
    def corpus_names(self) -> list[str]:
        """The corpus's names for provenance, which should not say where its files were."""
        return [path.resolve().name for path in self.corpus] or ["the shipped counts"]

    def provenance(self, method: str, losses: list[float], settings: "Settings") -> dict[str, Any]:
        """Return the provenance of a table that this job trained."""
        return {
            "method": method,
            "corpus": self.corpus_names,
            "seed": self.seed,
            "held_out_loss": [round(loss, 4) for loss in losses],
            "settings": settings.model_dump(exclude_none=True, exclude={"predict"}),
        }


class Settings(BaseModel):
    """The base of a method's settings, which are its annotated fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def read(cls, values: Mapping[str, Any], others: Iterable[str] = ()) -> Self:
        """Check some settings. `others` are further names that a mistyped one may have meant."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            detail = error.errors()[0]
            name = str(detail["loc"][0])
            if detail["type"] == "missing":
                raise CcgcompError(f"the setting {name!r} must be given") from None
            if detail["type"] == "extra_forbidden":
                known = [*cls.model_fields, *others]
                hint = suggestion(name, known) or f": use {', '.join(known)}"
                raise CcgcompError(f"unknown setting {name!r}{hint}") from None
            raise CcgcompError(f"setting {name!r}: {detail['msg'].lower()}") from None


def read_recipe(name: str | Path) -> dict[str, Any]:
    """Read a recipe file, or the shipped recipe of that name."""
    known = {path.stem: path for path in sorted(shipped("trainers").glob("*.toml"))}
    path = Path(name) if Path(name).is_file() else known.get(str(name))
    if path is None:
        raise CcgcompError(f"{name}: no such recipe; the shipped ones are {', '.join(known)}")
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CcgcompError(f"{path} is not TOML: {error}") from None


class _Header(Settings):
    """The keys that every recipe may have, whatever its method."""

    method: str = "skipgram"
    corpus: list[str] = Field(default_factory=list)
    seed: int = Field(default=0, ge=0, lt=2**32)
    verbs_of: list[str] = Field(default_factory=list)
    """Benchmarks whose verbs are the words to train."""


def run(recipe: Mapping[str, Any], overrides: Mapping[str, Any], job: Job) -> str:
    """Train by the recipe, and return a command that uses the result.

    Each of its `steps` adds its own settings to the recipe's, and extends the step before's result.
    """
    shared = dict(recipe)
    steps = shared.pop("steps", [{}])
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise CcgcompError("a recipe's steps are tables, each under [[steps]]")
    check_folder(job.output)
    tasks = [
        _task({**shared, **step, **overrides}, replace(job, lexicon=job.output) if number else job)
        for number, step in enumerate(steps)
    ]
    _refuse_unused(job, tasks)
    if job.words and all(_trains_model(task.method, task.settings) for task in tasks):
        raise CcgcompError("a model is trained for every word that it reads, and takes no --words")
    records = [_record(task, is_first=task is tasks[0]) for task in tasks]
    recorded = resuming.begin(job.output, records, resume=job.resume)
    usages = [_run_step(task, step) for task, step in zip(tasks, recorded, strict=True)]
    for step in recorded:
        step.remove()
    return usages[-1]


class _Task(NamedTuple):
    """A step that is ready to run."""

    method: str
    settings: dict[str, Any]
    job: Job


def _task(settings: dict[str, Any], job: Job) -> _Task:
    header = _Header.read(
        {key: settings.pop(key) for key in _Header.model_fields & settings.keys()}
    )
    if header.method not in METHODS:
        raise CcgcompError(f"unknown method {header.method!r}: choose from {', '.join(METHODS)}")
    corpus = job.corpus or tuple(job.data_dir / path for path in header.corpus)
    if _trains_model(header.method, settings):
        settings = _with_files(header.method, settings, job.data_dir)
    for path in corpus:
        if not path.exists():
            raise CcgcompError(
                f"{path}: no such file or folder"
                if job.corpus
                else f"the recipe reads {path}, which is missing: give --data-dir"
            )
    if header.verbs_of and not job.words:
        job = replace(job, words=_verbs_of(tuple(header.verbs_of), job.data_dir / "eval"))
    # In one order however they were typed, so that the same files give the same result.
    ordered = sorted(corpus, key=lambda path: path.resolve().parts[::-1])
    return _Task(header.method, settings, replace(job, corpus=tuple(ordered), seed=header.seed))


@cache
def _verbs_of(benchmarks: tuple[str, ...], folder: Path) -> frozenset[str]:
    """Return the main verbs of some benchmarks, which are fetched if there is no such folder."""
    from ccgcomp.evaluation.datasets import load_dataset
    from ccgcomp.evaluation.tensorsim import main_verbs

    datasets = (load_dataset(name, folder if folder.is_dir() else None) for name in benchmarks)
    return frozenset(
        main_verbs([p for d in datasets for x in d.pairs for p in (x.first, x.second)])
    )


def _trains_model(method: str, settings: Mapping[str, Any]) -> bool:
    is_learning = METHODS[method].startswith(_LEARNING)
    return is_learning or (method in LEARNING_METHODS and "model" in settings)


def _with_files(method: str, settings: dict[str, Any], data_dir: Path) -> dict[str, Any]:
    """Return a learning method's settings, with a list of paths for each kind of data file."""
    if "model" not in settings:
        raise CcgcompError(f"the method {method} trains a model: name it with --model")
    files = {}
    for name in settings.keys() & DATA_FILES:
        given = settings[name] if isinstance(settings[name], list | tuple) else [settings[name]]
        files[name] = [data_dir / str(path) for path in given]
        if missing := [path for path in files[name] if not path.is_file()]:
            raise CcgcompError(f"{missing[0]}: no such file")
    return settings | files


def _refuse_unused(job: Job, tasks: list[_Task]) -> None:
    """Refuse a flag that no step would read. Only the first step reads `--lexicon`."""
    for flag, readers in (("corpus", tasks), ("words", tasks), ("lexicon", tasks[:1])):
        if getattr(job, flag) and all(flag in _UNUSED.get(task.method, ()) for task in readers):
            raise CcgcompError(f"the method {readers[0].method} takes no --{flag}")


def _record(task: _Task, *, is_first: bool) -> dict[str, str]:
    """Describe all that a step's result depends on, apart from the steps before it."""
    job = task.job
    inputs = {name: value for name, value in vars(job).items() if name not in _NOT_INPUTS}
    inputs |= {"method": task.method, "corpus": corpus_files(job.corpus, quiet=True)}
    inputs["device"] = pick_device(job.device).type  # each kind draws other random numbers
    if _trains_model(task.method, task.settings):
        model = load_model(task.settings["model"])
        inputs["model"] = owner_name(model.name, model.source)
    record = {
        name: resuming.describe(name, value, job.data_dir)
        for name, value in (task.settings | inputs).items()
        if value is not None
    }
    start = job.lexicon or shipped_lexicon()
    return record | (resuming.describe_lexicon(start, job.output) if is_first else {})


def _run_step(task: _Task, step: resuming.Step) -> str:
    if result := step.result:
        return str(result["usage"])
    module, function = METHODS[task.method].split(":")
    if _trains_model(task.method, task.settings):
        module, function = _LEARNING, task.method
    train: Callable[[dict[str, Any], Job], str] = getattr(import_module(module), function)
    with step.running():
        usage = train(task.settings, replace(task.job, step=step.folder.name))
    step.finish(usage)
    return usage
