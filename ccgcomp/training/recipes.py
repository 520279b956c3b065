"""Recipes: TOML files that name a training method and hold its settings."""

import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.support.resources import shipped
from ccgcomp.support.text_files import read_text

# Each method's `module:function`. The function takes the recipe's settings and a Job,
# writes `job.output`, and returns a command that uses what it wrote.
METHODS = {
    "skipgram": "ccgcomp.training.skipgram.method:train",
    "code": "ccgcomp.training.code:train_code",
    "glove": "ccgcomp.training.code:train_glove",
    "kronecker": "ccgcomp.training.analytic:train_kronecker",
    "relational": "ccgcomp.training.analytic:train_relational",
    "preferences": "ccgcomp.training.preferences:train",
    "base-vectors": "ccgcomp.training.base_vectors:train",
    "supertagger": "ccgcomp.training.supertagger.method:train",
}


@dataclass(frozen=True)
class Job:
    """What a run takes from the command line, because it differs between machines."""

    output: Path
    corpus: tuple[Path, ...] = ()
    data_dir: Path = Path()
    lexicon: Path | None = None
    words: frozenset[str] | None = None
    device: str = "auto"
    seed: int = 0
    resume: bool = False
    cluster: str | None = None

    @property
    def corpus_names(self) -> list[str]:
        """For provenance, which should not say where on a machine its files were."""
        return [path.resolve().name for path in self.corpus] or ["the shipped counts"]

    def provenance(self, method: str, losses: list[float], settings: "Settings") -> dict[str, Any]:
        """That of a trained table."""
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
    def read(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0])
            if fault["type"] == "missing":
                raise CcgcompError(f"the setting {name!r} must be given") from None
            if fault["type"] == "extra_forbidden":
                hint = suggestion(name, cls.model_fields) or f": use {', '.join(cls.model_fields)}"
                raise CcgcompError(f"unknown setting {name!r}{hint}") from None
            raise CcgcompError(f"setting {name!r}: {fault['msg'].lower()}") from None


def read_recipe(name: str | Path) -> dict[str, Any]:
    """A recipe file, or the shipped recipe of that name."""
    known = {path.stem: path for path in sorted(shipped("trainers").glob("*.toml"))}
    path = Path(name) if Path(name).is_file() else known.get(str(name))
    if path is None:
        raise CcgcompError(f"{name}: no such recipe; the shipped ones are {', '.join(known)}")
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CcgcompError(f"{path} is not TOML: {error}") from None


def read_words(path: Path) -> frozenset[str]:
    """A list of lemmas, parted by line ends, spaces, commas or semicolons."""
    text = read_text(path)
    words = frozenset(re.findall(r'[^\s,;"]+', unicodedata.normalize("NFC", text).lower()))
    if not words:
        raise CcgcompError(f"{path} lists no words")
    return words


class _Header(Settings):
    """The keys that every recipe may have, whatever its method."""

    method: str = "skipgram"
    corpus: list[str] = Field(default_factory=list)
    seed: int = Field(default=0, ge=0, lt=2**32)


def run(recipe: Mapping[str, Any], overrides: Mapping[str, Any], job: Job) -> str:
    """Train by the recipe, and return a command that uses the result.

    Each of its `steps` adds its own settings to the recipe's, and extends the step before's result.
    """
    shared = dict(recipe)
    steps = shared.pop("steps", [{}])
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise CcgcompError("a recipe's steps are tables, each under [[steps]]")
    marker = job.output / ".steps-done"
    done = marker.read_text().split() if job.resume and marker.exists() else []
    usage = ""
    for number, step in enumerate(steps):
        settings = {**shared, **step, **overrides}
        key = hashlib.sha256(repr(settings).encode()).hexdigest()
        if key not in done:
            usage = _run_step(settings, replace(job, lexicon=job.output) if number else job)
            done.append(key)
            marker.write_text("\n".join(done))
    marker.unlink()
    return usage


def _run_step(settings: dict[str, Any], job: Job) -> str:
    header = _Header.read(
        {key: settings.pop(key) for key in _Header.model_fields & settings.keys()}
    )
    if header.method not in METHODS:
        raise CcgcompError(f"unknown method {header.method!r}: choose from {', '.join(METHODS)}")
    corpus = job.corpus or tuple(job.data_dir / path for path in header.corpus)
    for path in corpus:
        if not path.exists() and not job.corpus:
            raise CcgcompError(f"the recipe reads {path}, which is missing: give --data-dir")
    module, function = METHODS[header.method].split(":")
    train: Callable[[dict[str, Any], Job], str] = getattr(import_module(module), function)
    return train(settings, replace(job, corpus=corpus, seed=header.seed))
