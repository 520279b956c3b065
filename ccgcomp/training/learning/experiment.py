"""One experiment: examples parsed once, split, and learnt from with one seed or several."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple, cast

import numpy as np

from ccgcomp.compiler.batches import batches, checked
from ccgcomp.compiler.resolving import resolve_batch
from ccgcomp.composer import Composer, Item
from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Table
from ccgcomp.nn import HEAD, HIDDEN
from ccgcomp.support.collector import collector_paused
from ccgcomp.support.progress import progress
from ccgcomp.syntax.term import Term
from ccgcomp.training.fitting import Epoch, lowest, run_epochs
from ccgcomp.training.learning.objectives import Batch, Classification, Example, Objective, Setup
from ccgcomp.training.learning.preparation import chosen_names, prepare, with_blanks
from ccgcomp.training.learning.settings import Learning
from ccgcomp.training.learning.starts import with_tables
from ccgcomp.training.learning.trainer import Measure, ModelTrainer
from ccgcomp.training.learning.weights import Weights
from ccgcomp.training.optimiser import Adam
from ccgcomp.training.recipes import Job

log = logging.getLogger(__name__)

_MOST_HELD_OUT = 5000
_CHECKPOINT_SECONDS = 2
_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*")


class Data(NamedTuple):
    """With no `dev` examples, a share of the training examples is held out."""

    training: Sequence[Example]
    dev: Sequence[Example] = ()
    test: Sequence[Example] = ()


class Run(NamedTuple):
    """The figures of training with one seed."""

    seed: int
    curve: list[Epoch]
    kept: Epoch
    """The epoch whose weights were kept."""
    test: Measure | None
    holds_out: bool
    """If not, the curve's held-out figures are of training examples."""


@dataclass(frozen=True)
class Learnt:
    """What training gave. With several seeds, the weights are the first seed's.

    >>> from ccgcomp.training import learn
    >>> texts = ["bake bread", "write code"]
    >>> learnt = learn("additive", texts, ["food", "IT"], held_out=0, epochs=3, patience=0)
    >>> [epoch.epoch for epoch in learnt.curve], learnt.metric
    ([0, 1, 2, 3], 'accuracy')
    >>> learnt.summary().startswith("Epoch 3 of 3: training loss")
    True
    """

    composer: Composer
    """The model with its learnt tensors and parameters."""
    tables: Mapping[str, Table]
    params: Mapping[str, float]
    """The parameters that were learnt, or set for training."""
    runs: Sequence[Run]
    metric: str | None
    """The name of the runs' scores, such as accuracy."""

    @property
    def curve(self) -> list[Epoch]:
        """The first seed's figures before training, and then after each epoch."""
        return self.runs[0].curve

    def summary(self) -> str:
        """Return the figures as a sentence, with a mean and a standard deviation over seeds."""
        tests = [run.test for run in self.runs if run.test]
        part = "held-out" if self.runs[0].holds_out else "training"
        columns: dict[str, Sequence[float | None]] = {
            f"{part} loss": [run.kept.held_out_loss for run in self.runs],
            f"{part} {self.metric}": [run.kept.held_out_score for run in self.runs],
            "test loss": [test.loss for test in tests],
            f"test {self.metric}": [test.score for test in tests],
        }
        figures = [f"{name} {text}" for name, values in columns.items() if (text := _mean(values))]
        first = self.runs[0]
        start = f"Epoch {first.kept.epoch} of {len(first.curve) - 1}"
        if len(self.runs) > 1:
            start = f"Mean and standard deviation of {len(self.runs)} seeds"
        return f"{start}: {', '.join(figures)}."


def _mean(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    spread = f" ± {stdev(known):.3f}" if len(known) > 1 else ""
    return f"{fmean(known):.3f}{spread}" if known else ""


class Experiment:
    """A model and a lexicon to start from. `params` are held fixed, unless `train` names them."""

    def __init__(
        self, model: Model, lexicon: Lexicon, settings: Learning, params: Mapping[str, float]
    ) -> None:
        self.params = {n: v for n, v in lexicon.params.items() if n in model.params} | dict(params)
        self.model = replace(model, params={**model.params, **self.params})
        self.lexicon, self.settings = lexicon, settings
        self.names = chosen_names(model, lexicon, settings, params)
        self.composer = Composer(self.model, with_blanks(model, lexicon), settings.parser)

    def learn(
        self, data: Data, objective: Callable[[Setup], Objective], seed: int, job: Job | None = None
    ) -> Learnt:
        """Train with each seed from `seed` on. The job says where checkpoints go."""
        is_labelled = objective is Classification
        if is_labelled:
            _check_labels(data)
        data = Data(*parsed(self.composer, data))
        if len(data.training) < 2:
            raise CcgcompError("there must be at least two examples to train on")
        if is_labelled:  # again, as a whole class may have been left out with its texts
            _check_labels(data)
        test = len(data.training) + len(data.dev) + np.arange(len(data.test))
        return self.repeat(partial(self.trainer, data, objective), seed, job, test)

    def repeat(
        self,
        make: Callable[[int], tuple[ModelTrainer, list[str]]],
        seed: int,
        job: Job | None,
        test: Batch | None = None,
    ) -> Learnt:
        """Run the trainer that is made for each seed, and score it on the examples `test`."""
        runs, first = [], None
        for own in range(seed, seed + self.settings.seeds):
            trainer, made = make(own)
            runs.append(self._run(trainer, test, job))
            first = first or self._learnt(trainer, made)
        assert first
        return replace(first, runs=runs)

    def trainer(
        self, data: Data, make: Callable[[Setup], Objective], seed: int
    ) -> tuple[ModelTrainer, list[str]]:
        """Return a trainer for some parsed data, and the names of the tables that were made."""
        examples, settings = [*data.training, *data.dev, *data.test], self.settings
        objective = make(Setup(examples, settings, self.composer.dim, self.lexicon.device, seed))
        numbers: dict[Item, int] = {}
        texts = [_numbers(example.texts, numbers) for example in examples]
        terms = cast(list[Term], list(numbers))
        training, held_out = _split(data, texts, settings.held_out, make is Classification, seed)
        seen = [terms[text] for text in sorted({t for index in training for t in texts[index]})]
        prepared = prepare(self.model, self.lexicon, seen, self.names, settings, seed)
        if not (prepared.tensors or prepared.params or objective.weights):
            raise CcgcompError(
                f"model {self.model.name} has nothing to learn from these texts: declare a tensor"
                " or a parameter, or train the base vectors with --set train=vector"
            )
        composer = Composer(self.model, prepared.lexicon, settings.parser)
        program = composer.compile(terms)
        weights = Weights(composer, program, prepared.tensors, prepared.params, Adam(), settings)
        trainer = ModelTrainer(weights, objective, texts, training, held_out, settings, seed)
        return trainer, prepared.made

    def _run(self, trainer: ModelTrainer, test: Batch | None, job: Job | None) -> Run:
        settings = self.settings
        name = self.model.name + f" (seed {trainer.seed})" * (settings.seeds > 1)
        if not math.isfinite(trainer.held_out_loss()):
            raise CcgcompError(f"model {name} gives numbers that are not finite, before training")
        if settings.held_out and not trainer.holds_out:
            log.warning("there are too few examples to hold any out, so every epoch is run")
        patience = settings.patience if trainer.holds_out else 0
        options = {"patience": patience, "interval": _CHECKPOINT_SECONDS}
        curve = run_epochs(trainer, name, settings.epochs, job, settings, **options)
        kept = lowest(curve) if patience else curve[-1]
        if not kept.epoch:
            log.warning("no epoch lowered the held-out loss: give more data, or lower the rate")
        measure = trainer.measure(test) if test is not None and len(test) else None
        return Run(trainer.seed, curve, kept, measure, trainer.holds_out)

    def _learnt(self, trainer: ModelTrainer, made: list[str]) -> Learnt:
        weights = trainer.weights
        lexicon = weights.composer.lexicon
        tables = {name: lexicon.tables[name] for name in made} | weights.tables()
        tables = {name: table.stored_as(self.settings.precision) for name, table in tables.items()}
        tables |= trainer.objective.tables()
        params = self.params | weights.params()
        model = replace(self.model, params={**self.model.params, **params})
        lexicon = with_tables(lexicon, tables, hidden=(HEAD, HIDDEN))  # an older head is stale
        composer = Composer(model, lexicon, self.settings.parser)
        return Learnt(composer, tables, params, [], trainer.objective.metric)


def terms_of(composer: Composer, texts: Sequence[Item]) -> list[Term | CcgcompError]:
    """Return each text's term, or the error that it alone met."""
    terms: list[Term | CcgcompError] = []
    with (
        progress(desc="parsing", total=len(texts), unit=" texts", delay=3) as bar,
        collector_paused(),
    ):
        for batch in batches(checked(texts), 1):
            terms += [each.term for each in resolve_batch(batch, composer.parser_name)]
            bar.update(len(batch))
    return terms


def parsed(composer: Composer, parts: Iterable[Sequence[Example]]) -> list[list[Example]]:
    """Replace the texts by terms. An example whose text fails is left out, and reported."""
    numbers: dict[Item, int] = {}
    numbered = [[(_numbers(each.texts, numbers), each.target) for each in part] for part in parts]
    texts = list(numbers)
    outcomes = terms_of(composer, texts)
    terms = {index: term for index, term in enumerate(outcomes) if isinstance(term, Term)}
    if failed := [index for index in range(len(texts)) if index not in terms]:
        message = "the examples of %d texts are left out, such as %r: %s"
        log.warning(message, len(failed), str(texts[failed[0]])[:60], outcomes[failed[0]])
    return [
        [
            Example(tuple(terms[index] for index in indices), target)
            for indices, target in part
            if all(index in terms for index in indices)
        ]
        for part in numbered
    ]


def _numbers(texts: Iterable[Item], numbers: dict[Item, int]) -> tuple[int, ...]:
    """Return each text's number, giving the next to any that is new. Equal texts share one."""
    return tuple(numbers.setdefault(text, len(numbers)) for text in texts)


def _check_labels(data: Data) -> None:
    labels = {str(example.target) for example in data.training}
    if len(labels) == 1:
        raise CcgcompError(f"every text has the label {min(labels)!r}: there must be two classes")
    if 2 * len(labels) > len(data.training) and any(map(_FRACTION.fullmatch, labels)):
        raise CcgcompError("the labels look like scores, and not classes: use --method pairs")
    if unseen := {str(example.target) for example in (*data.dev, *data.test)} - labels:
        raise CcgcompError(f"no training text has the label {min(unseen)!r}, but another text has")
    if len({len(example.texts) for part in data for example in part}) > 1:
        raise CcgcompError("some examples have one text and some have two: give all alike")


def _split(
    data: Data, texts: Sequence[tuple[int, ...]], share: float, is_labelled: bool, seed: int
) -> tuple[Batch, Batch]:
    """Return the training and the held-out examples, which are the same if none is held out.

    Each label gives its share and keeps an example, and copies of an example stay together.
    """
    everything = np.arange(len(data.training))
    if data.dev:
        return everything, len(everything) + np.arange(len(data.dev))
    keys = texts[: len(data.training)]
    strata: dict[str, dict[tuple[int, ...], None]] = {}
    for key, example in zip(keys, data.training, strict=True):
        strata.setdefault(str(example.target) if is_labelled else "", {})[key] = None
    random, share = np.random.default_rng([seed, 0]), min(share, _MOST_HELD_OUT / len(keys))
    held: set[tuple[int, ...]] = set()
    for members in map(list, strata.values()):
        count = min(math.ceil(share * len(members)), len(members) - 1)
        held.update(members[index] for index in random.permutation(len(members))[:count])
    is_held = np.array([key in held for key in keys])
    if is_held.all() or not is_held.any():
        return everything, everything[:_MOST_HELD_OUT]
    return everything[~is_held], everything[is_held]
