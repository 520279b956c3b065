"""The objectives of the two papers, for any model: a phrase's vector predicts a word.

The word is one that is left out of the phrase, or one near it, and its base vector is the context.
Skipgram tells it from sampled words. CoDE fits its weight in the phrase's composed APT.
"""

import logging
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import softplus

from ccgcomp.compiler.tracer import Compiler
from ccgcomp.composer import Composer
from ccgcomp.corpus import frames
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.shard import Ids
from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.collector import collector_paused
from ccgcomp.syntax.category import Category
from ccgcomp.training.learning.clozes import GAP, Clozes, Phrases, clozes_of, covering_terms
from ccgcomp.training.learning.experiment import Experiment
from ccgcomp.training.learning.objectives import Batch, Objective, Setup
from ccgcomp.training.learning.preparation import prepare
from ccgcomp.training.learning.settings import Predict
from ccgcomp.training.learning.trainer import ModelTrainer
from ccgcomp.training.learning.weights import Minibatch, Weights, names_read
from ccgcomp.training.optimiser import Adam
from ccgcomp.training.skipgram.maps import Contexts
from ccgcomp.training.skipgram.settings import Skipgram

log = logging.getLogger(__name__)

_CONTEXT_LENGTH = 10.0  # for phrases about as long as a base vector
_CONTEXT_RATE = 0.15
_DRAWN = 256  # sampled words, which a batch shares
_MOST_HELD_OUT = 10_000
_EXAMPLES, _NUMBERS = 500_000, 10_000  # in an epoch, if the graph of each has up to so many numbers
_X_MAX, _POWER, _UNSEEN = 3.0, 0.75, 2  # as for the `code` method's own tables


class Prediction(Objective):
    """Scores contexts. Examples are numbered set after set, and a batch is of one set."""

    settings: Predict

    def __init__(self, setup: Setup, sets: Sequence[Clozes], lexicon: Lexicon) -> None:
        super().__init__(setup)
        self.sets, self.seed, self.vectors = sets, setup.seed, lexicon.vectors
        self.starts = np.cumsum([0, *(len(each.contexts) for each in sets)])
        length = float(
            self.vectors.dense(self._on_device(sets[0].contexts[:1000])).norm(dim=1).mean()
        )
        self._scale = _CONTEXT_LENGTH / length**2
        self.contexts: Contexts | None = None
        """The context vectors, if they are trained. They take their own steps, row by row."""
        if self.settings.contexts == "trainable":
            rows = torch.arange(1 + max(each.contexts.max() for each in sets), device=self.device)
            self.contexts = Contexts(self._scale * self.vectors.dense(rows), _CONTEXT_RATE)
        self._noise = [(np.bincount(each.contexts) ** 0.75).cumsum() for each in sets]
        if setup.dim != lexicon.dim:
            self._start("(readout)", lexicon.dim, setup.dim, np.random.default_rng(setup.seed))
        # What all the phrases of a set predict is learnt apart, so that no tensor need carry it.
        for number in range(len(sets)):
            self.weights[f"(mean {number})"] = torch.zeros(lexicon.dim, device=self.device)

    def set_of(self, batch: Batch) -> tuple[int, Batch]:
        """Return the number of a batch's set, and the examples' positions in that."""
        number = int(self.starts.searchsorted(batch[0], "right")) - 1
        return number, batch - self.starts[number]

    def batches(self, examples: Batch, random: np.random.Generator) -> list[Batch]:
        """Return batches with an equal share of each set, as far as each has enough."""
        most, batches = -(-(self.settings.examples or 0) // len(self.sets)), []
        for own in np.split(examples, examples.searchsorted(self.starts[1:-1])):
            drawn = random.choice(own, min(len(own), most), replace=False)
            count = max(-(-len(drawn) // self.settings.batch_size), min(len(drawn) // 16, 20), 1)
            batches += np.array_split(drawn, count) if len(drawn) else []
        return [batches[index] for index in random.permutation(len(batches))]

    def scores(self, vectors: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each phrase's score for its own context, and for each of some sampled words."""
        number, positions = self.set_of(batch)
        noise, random = self._noise[number], np.random.default_rng([self.seed, *batch[:4]])
        drawn = noise.searchsorted(random.random(_DRAWN) * noise[-1], "right")
        words = self._on_device(np.concatenate([self.sets[number].contexts[positions], drawn]))
        if (readout := self.weights.get("(readout)")) is not None:
            vectors = vectors @ readout.T
        vectors = vectors + self.weights[f"(mean {number})"]
        sizes = [len(batch), _DRAWN]
        trained = self.contexts
        contexts = trained.vectors[words] if trained else self._scale * self.vectors.dense(words)
        own, others = contexts.split(sizes)
        biases = self.biases(number, words).split(sizes)
        right, wrong = (vectors * own).sum(1) + biases[0], vectors @ others.T + biases[1]
        if trained and right.requires_grad:
            summed, (seen, sampled) = len(batch) * vectors.detach(), words.split(sizes)
            right.register_hook(lambda g: trained.update(seen, g[:, None] * summed, trained.rate))
            wrong.register_hook(lambda g: trained.update(sampled, g.T @ summed, trained.rate))
        return right, wrong

    def biases(self, number: int, words: Tensor) -> Tensor:
        """Return what is added to the scores of some words, as contexts of a set."""
        return torch.zeros(len(words), device=self.device)


class NegativeSampling(Prediction):
    """Skipgram's loss: -log σ(phrase · context) - Σ log σ(-phrase · negative)."""

    def __init__(self, setup: Setup, sets: Sequence[Clozes], lexicon: Lexicon) -> None:
        super().__init__(setup, sets, lexicon)
        self._odds = []
        for each, noise in zip(sets, self._noise, strict=True):
            ratios = np.bincount(each.contexts).clip(1) ** 0.25 * noise[-1] / len(each.contexts)
            self._odds.append(self._on_device(np.log(ratios / self.settings.negatives)).float())

    def biases(self, number: int, words: Tensor) -> Tensor:
        """Return each word's log odds of being a true context, which leaves PMI to be learnt."""
        return self._odds[number][words]

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        own, others = self.scores(vectors, batch)
        return softplus(-own).mean() + self.settings.negatives * softplus(others).mean()


class WeightedLeastSquares(Prediction):
    """CoDE's loss, which is GloVe's. A phrase's APT is the sum of its words', aligned."""

    def __init__(self, setup: Setup, sets: Sequence[Clozes], lexicon: Lexicon) -> None:
        super().__init__(setup, sets, lexicon)
        weights = [sum(_ppmi(words, each.contexts) for words in each.phrases.T) for each in sets]
        self.wanted = np.concatenate(weights, dtype=np.float32)

    def loss(self, vectors: Tensor, batch: Batch) -> Tensor:
        own, others = self.scores(vectors, batch)
        wanted = self._on_device(self.wanted[batch])
        weights = (wanted.exp() / _X_MAX).clamp_max(1) ** _POWER
        unseen = _UNSEEN * _X_MAX**-_POWER * others.square().mean()
        return (weights * (own - wanted).square()).mean() + unseen


def _ppmi(words: Ids, contexts: Ids) -> NDArray[np.float64]:
    """Return the PPMI of each row's word with its context, which is zero for a gap."""
    joint, left, right = (
        np.bincount(kinds := np.unique(keys, return_inverse=True)[1])[kinds]
        for keys in (words * np.int64(contexts.max() + 1) + contexts, words, contexts)
    )
    return np.log(joint * len(words) / (left * right)).clip(0) * (words != GAP)


class ClozeTrainer(ModelTrainer):
    """Trains on clozes, whose graphs are made batch by batch."""

    objective: Prediction

    def __init__(
        self, weights: Weights, objective: Prediction, phrases: Sequence[Phrases], seed: int
    ) -> None:
        self._phrases, settings, count = phrases, objective.settings, int(objective.starts[-1])
        examples = np.random.default_rng([seed, 0]).permutation(count)
        cut = min(int(settings.held_out * count), _MOST_HELD_OUT)
        training, held_out = np.sort(examples[cut:]), np.sort(examples[: cut or _MOST_HELD_OUT])
        super().__init__(weights, objective, (), training, held_out, settings, seed)
        if contexts := objective.contexts:
            self.state = self.state | {"contexts": contexts.vectors, "squares": contexts.squares}
        self.size = sum(map(len, self.batches(0)))

    def _minibatch(self, batch: Batch) -> Minibatch:
        number, positions = self.objective.set_of(batch)
        graph = self._phrases[number].graph(positions)
        return self.weights.minibatch_of(graph, graph.roots)


def corpus_clozes(
    sources: Sequence[Path | Counts],
    kinds: Iterable[str],
    experiment: Experiment,
    settings: Predict,
    seed: int,
) -> list[Clozes]:
    """Return the clozes of the usual categories, and of those that the model has tensors for."""
    sets: list[Clozes] = []
    chosen = [frames.category_named(settings.category)] if settings.category else None
    shared = settings.model_dump(include={"min_count", "window", "max_pairs"})
    for kind in kinds:
        for category in chosen or _categories(experiment.model):
            has_counts = category is frames.TRANSITIVE and kind != "window"
            if own := [each for each in sources if has_counts or isinstance(each, Path)]:
                limits = Skipgram(category=str(category), **shared)
                sets += clozes_of(own, kind, experiment.lexicon, limits, seed)
    if not sets:
        raise CcgcompError(
            f"no word has known arguments {settings.min_count} times or more:"
            " give more text with --corpus, or --set min_count=1"
        )
    return sets


def _categories(model: Model) -> list[Category]:
    declared = [tensor.category for tensor in model.tensors if tensor.category]
    own = [frames.category_named(str(each)) for each in declared if frames.is_trainable(each)]
    return list(dict.fromkeys([*filter(frames.is_trainable, frames.NAMED.values()), *own]))


def cloze_trainer(
    experiment: Experiment, sets: Sequence[Clozes], kind: type[Prediction], seed: int
) -> tuple[ModelTrainer, list[str]]:
    """Return a trainer, and the names of the tables that were made."""
    model, lemmas, settings = experiment.model, experiment.lexicon.vectors.keys, experiment.settings
    assert isinstance(settings, Predict)
    with collector_paused():
        terms = [t for each in sets for t in covering_terms(each, lemmas, settings.min_count)]
    once = settings.model_copy(update={"min_count": 1})
    prepared = prepare(model, experiment.lexicon, terms, experiment.names, once, seed)
    composer = Composer(model, prepared.lexicon)
    compiler = Compiler(model, composer.lexicon)
    trained, reached = {*prepared.tensors, *prepared.params}, dict[str, set[str]]()
    kept, shapes = [], []
    for each in sets:
        phrases = Phrases(each, compiler, lemmas)
        # CoDE gives an offset one kind of context, so a later kind is only for what is left.
        is_sparing = kind is WeightedLeastSquares and not settings.predict
        done = [names for own, names in reached.items() if is_sparing and own != each.kind]
        if new := (names_read(phrases.shapes) & trained).difference(*done):
            reached.setdefault(each.kind, set()).update(new)
            kept.append(each)
            shapes.append(phrases)
    if not kept:
        raise CcgcompError(
            f"model {model.name} has nothing to learn from these phrases: declare a tensor, or give"
            " a --corpus, as the shipped counts have only transitive verbs"
        )
    numbers = fmean(each.numbers for each in shapes)
    examples = settings.examples or math.ceil(_EXAMPLES * min(1, _NUMBERS / numbers))
    settings = settings.model_copy(update={"examples": examples})
    lexicon = experiment.lexicon
    objective = kind(Setup((), settings, composer.dim, lexicon.device, seed), kept, lexicon)
    log.info(
        "%s phrases, of which an epoch takes up to %s.",
        f"{objective.starts[-1]:,}",
        f"{examples:,}",
    )
    weights = Weights(composer, None, prepared.tensors, prepared.params, Adam(), settings)
    return ClozeTrainer(weights, objective, shapes, seed), prepared.made
