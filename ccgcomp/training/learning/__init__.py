"""Learning whatever a model declares, through the executor.

`experiment` parses and splits the examples, `preparation` and `starts` make the missing tables,
and `trainer` steps the `weights` down one of the `objectives`. `methods` reads the command's files.
`prediction` has the two papers' objectives, which train on a corpus's `clozes`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from ccgcomp.composer import Item
from ccgcomp.errors import CcgcompError
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.owners import owner_name
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.devices import Device, pick_device
from ccgcomp.training import resuming
from ccgcomp.training.learning import objectives
from ccgcomp.training.learning.experiment import Data, Experiment, Learnt
from ccgcomp.training.learning.objectives import Example, Objective, Setup
from ccgcomp.training.learning.saving import Destination
from ccgcomp.training.learning.settings import Classify, Distil, Learning, Pairs, Regression
from ccgcomp.training.recipes import Job

__all__ = ["Learnt", "learn"]

Texts = Iterable[Item | Sequence[Item]]

_METHODS: dict[str, tuple[type[Learning], Callable[[Setup], Objective], Sequence[int]]] = {
    "classify": (Classify, objectives.Classification, (1, 2)),
    "pairs": (Pairs, objectives.Ratings, (2,)),
    "distil": (Distil, objectives.Distillation, (1,)),
    "regression": (Regression, objectives.LeastSquares, (1,)),
}


def learn(
    model: str | Path,
    texts: Texts,
    targets: Iterable[Any] | None = None,
    *,
    loss: str | Callable[..., Tensor] = "classify",
    near_misses: Iterable[Sequence[Item]] | None = None,
    dev: tuple[Any, ...] | None = None,
    test: tuple[Any, ...] | None = None,
    lexicon: str | Path | None = None,
    params: Mapping[str, float] | None = None,
    output: str | Path | None = None,
    device: Device = "auto",
    seed: int = 0,
    resume: bool = False,
    **settings: Any,
) -> Learnt:
    """Learn a model's tensors and parameters from examples.

    Args:
        model: A shipped model's name, or a `.ccg` file.
        texts: For each example a text, or a tuple of texts. Derivations and terms will do.
        targets: For each example its label (`classify`), score (`pairs`), teacher's vector
            (`distil`) or wanted vector (`regression`). With none, `pairs` takes each example for a
            group of paraphrases.
        loss: One of those four methods, or a function. That is given a tensor of a batch's vectors
            for each text of an example, and then the targets. A module's weights train too.
        near_misses: For each group of paraphrases, texts that do not say the same.
        dev: `(texts, targets)` to stop early by, in place of a held-out share. For groups it is
            `(texts, None, near_misses)`.
        test: The same, to be scored once at the end.
        lexicon: The lexicon to start from, with what this model has learnt there.
        params: Values at which to hold parameters, unless the setting `train` names them.
        output: A folder for the new lexicon, the learning curve and checkpoints.
        device, seed, resume, settings: As for `train-lexicon`, such as `epochs` and `train`.

    Returns:
        The trained `composer`, the learnt `params`, the learning `curve` and a `summary()`.

    >>> def distance(first, second):
    ...     return (first - second).square().sum(1)
    >>> pairs = [("owls hunt mice", "owls eat mice"), ("dogs chase cats", "dogs follow cats")]
    >>> learnt = learn("cas", pairs, loss=distance, train="alpha", held_out=0, epochs=5)
    >>> learnt.curve[-1].held_out_loss < learnt.curve[0].held_out_loss
    True
    """
    kind, objective, sizes = _method(loss)
    if loss == "pairs" and targets is None:
        objective = objectives.Contrast
    elif near_misses is not None:
        raise CcgcompError(
            "near_misses are for groups of paraphrases: loss='pairs', and no targets"
        )
    elif isinstance(loss, str) and targets is None:
        raise CcgcompError(f"the method {loss} needs a target for each example")
    parts = (texts, targets, near_misses), dev or ([],), test or ([],)
    data = Data(*(_examples(objective is objectives.Contrast, *part) for part in parts))
    counts = {len(example.texts) for part in data for example in part}
    if objective is not objectives.Contrast and (len(counts) > 1 or (sizes and counts - {*sizes})):
        wanted = " or ".join(map(str, sizes)) or "any"
        raise CcgcompError(f"the examples must all have one number of texts ({wanted})")
    checked, own = load_model(model, params), kind.read(settings)
    if output is None:
        if resume:
            raise CcgcompError("there are checkpoints to resume from only with an output folder")
        start = Lexicon.open(lexicon, pick_device(device))
        start = start.for_model(owner_name(checked.name, checked.source))
        return Experiment(checked, start, own, params or {}).learn(data, objective, seed)
    job = Job(Path(output), lexicon=Path(lexicon) if lexicon else None, device=device, seed=seed)
    destination = Destination(job, checked, own)
    method = loss if isinstance(loss, str) else "custom"
    inputs = {"model": destination.owner, "method": method, "seed": seed, "params": params or {}}
    inputs |= {"loss": getattr(loss, "__qualname__", loss), "examples": _spelt(data), **dict(own)}
    inputs["device"] = pick_device(device).type
    record = {name: resuming.describe("", value, Path()) for name, value in inputs.items()}
    assert destination.extends
    record |= resuming.describe_lexicon(destination.extends, job.output)
    (step,) = resuming.begin(job.output, [record], resume=resume)
    with step.running():
        job = replace(job, resume=resume, step=step.folder.name)
        experiment = Experiment(checked, destination.start, own, params or {})
        learnt = experiment.learn(data, objective, seed, job)
        destination.save(learnt, method, [f"{len(data.training):,} examples"])
    step.remove()
    return learnt


def _method(
    loss: str | Callable[..., Tensor],
) -> tuple[type[Learning], Callable[[Setup], Objective], Sequence[int]]:
    """Return a method's settings, its objective, and how many texts an example may have."""
    if callable(loss):
        return Learning, partial(objectives.UsersLoss, loss), ()
    if loss not in _METHODS:
        raise CcgcompError(f"unknown loss {loss!r}: give a function, or {', '.join(_METHODS)}")
    return _METHODS[loss]


def _examples(
    are_groups: bool,
    texts: Texts,
    targets: Iterable[Any] | None = None,
    near_misses: Iterable[Sequence[Item]] | None = None,
) -> list[Example]:
    rows = _tuples([texts] if isinstance(texts, Item) else texts)
    if isinstance(targets, Tensor):
        targets = targets.detach().cpu().numpy()
    given = near_misses if are_groups else targets
    values: list[Any] = [() if are_groups else None] * len(rows) if given is None else list(given)
    if len(values) != len(rows):
        name = "lists of near misses" if are_groups else "targets"
        raise CcgcompError(f"there are {len(rows):,} examples, but {len(values):,} {name}")
    if are_groups:
        pairs = zip(rows, _tuples(values), strict=True)
        return [Example(row + misses, len(misses)) for row, misses in pairs]
    for index, value in enumerate(values if given is not None else ()):
        if value is None or (isinstance(value, float) and np.isnan(value)):
            raise CcgcompError(f"the example at index {index} has no label or score")
    return list(map(Example, rows, values))


def _tuples(rows: Iterable[Any]) -> list[tuple[Item, ...]]:
    return [
        (row,) if isinstance(row, str) or not isinstance(row, Iterable) else (*row,) for row in rows
    ]


def _spelt(data: Data) -> dict[str, str]:
    """Spell each example, so that a resumed run can tell whether its examples are the same."""
    return {
        f"{part} {index}": f"{example.texts!r} {np.asarray(example.target).tolist()}"
        for part, examples in zip(data._fields, data, strict=True)
        for index, example in enumerate(examples)
    }
