"""Each trainer's own step, beside its objective through autograd and the shared Adam.

Both sides have the same start, batches and held-out data, and Adam steps only the rows in use.
Times are processor time on one thread.
"""

import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, embedding

from ccgcomp.corpus.counts import Counts, shipped_counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import TRANSITIVE
from ccgcomp.corpus.sparse import lemma_counts, window_counts
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training.code import Cells, GloveTrainer, Side
from ccgcomp.training.fitting import Trainer, seeded
from ccgcomp.training.optimiser import Adam, WeightRows
from ccgcomp.training.skipgram.maps import Batch, losses
from ccgcomp.training.skipgram.method import map_trainer
from ccgcomp.training.skipgram.nouns import Groups, NounTrainer, Windows
from ccgcomp.training.skipgram.objective import objective
from ccgcomp.training.skipgram.pairs import Pairs, collect
from ccgcomp.training.skipgram.settings import Skipgram
from evaluations._harness import data_dir, report

CPU = torch.device("cpu")
TEXT = "corpora/ud-ewt/en_ewt-ud-train.conllu.gz"

Case = Callable[[Path, int, float | None], Trainer]
"""Takes the data folder, the epochs, and Adam's rate, or None for the trainer's own step."""


class Descent(Adam):
    """The shared Adam, which notes the rows that a loss reads and then steps those alone."""

    def __init__(self, weights: dict[str, Tensor], rate: float) -> None:
        super().__init__()
        self.uses: list[WeightRows] = []
        for name, weight in weights.items():
            self.add(name, weight.detach(), rate)

    def read(self, name: str, rows: Tensor) -> Tensor:
        distinct, positions = rows.long().unique(return_inverse=True)
        values = self.weights[name].detach().index_select(0, distinct).requires_grad_()
        self.uses.append(WeightRows(name, values, distinct))
        return values.index_select(0, positions.flatten()).unflatten(0, rows.shape)

    def minimise(self, loss: Tensor, share: float) -> None:
        self.descend(loss, self.uses, share)
        self.uses = []


def nouns(folder: Path, epochs: int, rate: float | None) -> Trainer:
    trainer = NounTrainer(
        extract([folder / TEXT]), Skipgram(category="noun", epochs=epochs), None, CPU, 0
    )
    if rate:
        adam = Descent(trainer.state, rate)

        def steps(_: Any, windows: Windows, centres: np.ndarray, pace: float, random: Any) -> None:
            trainer._batched_steps(windows, centres, pace / trainer.rate, random)

        def step(groups: Groups, share: float) -> None:
            vectors = adam.read("vectors", groups.words)
            scores = (adam.read("contexts", groups.contexts) @ vectors[:, :, None])[:, :, 0]
            adam.minimise(binary_cross_entropy_with_logits(scores, *groups[2:]), share)

        vars(trainer).update(_compiled_steps=steps, step=step)
    return trainer


@cache
def _verbs() -> tuple[Pairs, Lexicon]:
    """Return a sample of the shipped counts, and 100 dimensions of the shipped vectors."""
    table = Lexicon.open().vectors
    vectors = torch.nn.functional.normalize(table.whole()[:, :100])
    lexicon = Lexicon({"vector": Dense(table.keys, {"weights": vectors})})
    settings = Skipgram(category="verb", max_words=1160, max_pairs=500_000)
    wanted = objective(TRANSITIVE, "object|subject")
    return collect([Counts.load(shipped_counts())], wanted, lexicon, settings, None, 0), lexicon


def maps(form: str, folder: Path, epochs: int, rate: float | None) -> Trainer:
    settings = Skipgram.read({"category": "verb", "form": form, "epochs": epochs})
    trainer = map_trainer(objective(TRANSITIVE, "object|subject"), *_verbs(), settings, CPU, 0)
    if rate:
        parts = {name: w for name, w in trainer.form.weights.items() if name != "squares"}
        adam = Descent(parts | {"contexts": trainer.contexts.vectors}, rate)

        @torch.enable_grad()
        def step(batch: Batch, share: float) -> None:
            subjects, objects = batch.columns.unbind(2)
            outputs = trainer.form._contract(
                {name: adam.read(name, batch.words) for name in parts},
                embedding(subjects, trainer.vectors),
            )
            rows = objects.reshape(batch.weights.shape), batch.negatives
            contexts = adam.read("contexts", torch.cat(rows, 1))
            positives, negatives = contexts.split([part.shape[1] for part in rows], 1)
            offset = trainer.contexts.offset
            each = losses(outputs.view(positives.shape), positives, negatives, offset)
            adam.minimise((each * batch.weights).sum(), share)

        vars(trainer).update(step=step)
    return trainer


def glove(folder: Path, epochs: int, rate: float | None) -> Trainer:
    """CoDE has the same step, on other cells."""
    shards, random = extract([folder / TEXT]), seeded(CPU, 0)
    lemmas = [lemma for lemma, count in lemma_counts(shards).items() if count >= 5]
    counts = window_counts(shards, lemmas, 5).tocoo()
    kept = counts.data >= 1
    cells = Cells(*(torch.from_numpy(part[kept]) for part in (counts.row, counts.col, counts.data)))
    sides = (Side((torch.rand(len(lemmas), 300, generator=random) - 0.5) / 300) for _ in range(2))
    trainer = GloveTrainer([cells], *sides, x_max=100, power=0.75, rate=0.5, seed=0)
    if rate:
        adam = Descent({n: w for n, w in trainer.state.items() if "squares" not in n}, rate)
        left = total = epochs * trainer.size

        def step(cells: Cells) -> None:
            nonlocal left
            focal, contexts, *biases = (
                adam.read(f"{side}.{part}", getattr(cells, side))
                for part in ("vectors", "biases")
                for side in ("focal", "contexts")
            )
            errors = torch.linalg.vecdot(focal, contexts) + sum(biases) - cells.values.log()
            weights = (cells.values / trainer.x_max).clamp_max(1) ** trainer.power
            adam.minimise(weights @ errors.square(), left / total)
            left -= len(cells.values)

        vars(trainer).update(step=step)
    return trainer


CASES: dict[str, tuple[Case, int, tuple[float, ...]]] = {
    "nouns": (nouns, 5, (0.003, 0.01, 0.03)),
    "dense": (partial(maps, "dense"), 2, (0.001, 0.003)),
    "low-rank": (partial(maps, "low-rank"), 2, (0.003, 0.01)),
    "glove": (glove, 5, (0.001, 0.003)),
}
"""Each with its epochs, and the rates of which Adam is given the best."""


def _trained(case: Case, folder: Path, epochs: int, rate: float | None) -> tuple[float, float]:
    """Report and return the held-out loss, and the seconds that training took."""
    trainer = case(folder, epochs, rate)
    start = time.process_time()
    for number in range(epochs):
        list(trainer.epoch(number))
    seconds, loss = time.process_time() - start, trainer.held_out_loss()
    step = f"Adam at {rate}" if rate else "own step"
    what = f"  {step}, {epochs} x {trainer.size:,} {trainer.unit}: seconds; loss"
    report(what, f"{seconds:.2f}; {loss:.3f}")
    return loss, seconds


@click.command()
@data_dir
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
def main(data_dir: Path, names: tuple[str, ...]) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    list(nouns(data_dir, 1, None).epoch(0))  # compiles the inner loop
    for name in names or CASES:
        click.echo(name)
        case, epochs, rates = CASES[name]
        _, ours = _trained(case, data_dir, epochs, None)
        _, theirs = min(_trained(case, data_dir, epochs, rate) for rate in rates)
        report("  Adam's time over the own step's", f"{theirs / ours:.2f}", "1")


if __name__ == "__main__":
    main()
