"""The trainers' speed, quality and growth. Parse the corpora first, with `ccgcomp extract`."""

import json
import os
import resource
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import torch
from torch.nn.functional import softplus

from ccgcomp.composer import Composer
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import TRANSITIVE
from ccgcomp.corpus.readers import chunks
from ccgcomp.corpus.sparse import numbered_shards
from ccgcomp.evaluation.datasets import load_dataset
from ccgcomp.evaluation.results import score
from ccgcomp.evaluation.scorers import ModelScorer
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training.skipgram.maps import MapTrainer
from ccgcomp.training.skipgram.method import map_trainer
from ccgcomp.training.skipgram.nouns import NounTrainer
from ccgcomp.training.skipgram.objective import objective
from ccgcomp.training.skipgram.pairs import collect
from ccgcomp.training.skipgram.settings import Skipgram
from evaluations._harness import data_dir, peak_megabytes, report, timed

CPU = torch.device("cpu")
OPERATIONS = 46_000  # for a pair, at 100 dimensions with 10 negatives
parts = click.option(
    "--parts", default=4, help="Files of wikipedia-2018, of 1.4 million words each."
)


@click.group()
def main() -> None:
    pass


def _wikipedia(data_dir: Path, count: int) -> list[Path]:
    return sorted((data_dir / "corpora/wikipedia-2018").iterdir())[:count]


def _run(trainer: MapTrainer | NounTrainer) -> float:
    return timed(lambda: [list(trainer.epoch(number)) for number in range(trainer.epochs)])[1]


@main.command()
@data_dir
@parts
@click.option("--lexicon", "folder", required=True, type=Path, help="With 100-dimensional nouns.")
def maps(data_dir: Path, parts: int, folder: Path) -> None:
    """Compare the verb maps' rate with the machine's, and their loss with plain autograd's."""
    lexicon, wanted = Lexicon.open(folder), objective(TRANSITIVE, "object|subject")
    shards = extract(_wikipedia(data_dir, parts))

    def trainer(words: frozenset[str] | None) -> tuple[MapTrainer, list[str]]:
        settings = Skipgram(category="verb", max_words=1160)
        pairs = collect(shards[: 60 if words else None], wanted, lexicon, settings, words, 0)
        return map_trainer(wanted, pairs, lexicon, settings, CPU, 0), pairs.words

    matrix = torch.randn(2048, 2048)
    machine = 2 * 2048**3 / min(timed(lambda: matrix @ matrix)[1] for _ in range(5))
    fast, verbs = trainer(None)
    rate = fast.size * fast.epochs / _run(fast)
    report("float32 matrix product, GFLOP/s", f"{machine / 1e9:.0f}")
    report(f"pairs a second, {len(verbs):,} verbs and {fast.size:,} pairs", f"{rate:,.0f}")
    report("share of the machine's rate", f"{rate * OPERATIONS / machine:.1%}", "15%")

    fast, plain = (trainer(frozenset(verbs[10:110:4]))[0] for _ in range(2))
    _run(fast)
    losses = fast.held_out_loss(), _plain_loss(plain)
    report(f"held-out loss on 25 verbs, {fast.size:,} pairs", f"{losses[0]:.3f}")
    report("the same by autograd and Adam, at its best epoch", f"{losses[1]:.3f}")
    report("ratio", f"{losses[0] / losses[1]:.3f}", "1.02")


def _plain_loss(trainer: MapTrainer) -> float:
    """Return the loss of the objective written out, with each pair's own matrix and negatives."""
    matrices, contexts = trainer.form.weights["weights"], trainer.contexts.vectors
    optimiser = torch.optim.Adam(
        [matrices.requires_grad_(), contexts.requires_grad_()], 0.001, fused=True
    )
    torch.manual_seed(0)
    losses = []
    for _ in range(trainer.epochs):
        for batch in trainer.rows[torch.randperm(trainer.size)].long().split(256):
            verbs, subjects, objects = batch.T
            negatives = torch.searchsorted(
                trainer.noise, torch.rand(len(batch), 10) * trainer.noise[-1]
            )
            outputs = matrices.index_select(0, verbs) @ trainer.vectors[subjects, :, None]
            scores = (contexts[torch.column_stack([objects, negatives])] @ outputs)[:, :, 0]
            optimiser.zero_grad()
            (softplus(-scores[:, 0]) + softplus(scores[:, 1:]).sum(1)).mean().backward()
            optimiser.step()
        losses.append(trainer.held_out_loss())
    return min(losses)


@main.command()
@data_dir
@parts
@click.option("--epochs", default=3)
def nouns(data_dir: Path, parts: int, epochs: int) -> None:
    """Against gensim, with the same lemmas, settings and threads. Its sentences are in memory."""
    from gensim.models import Word2Vec

    shards = extract(_wikipedia(data_dir, parts))
    settings = Skipgram(category="noun", epochs=epochs)
    _run(NounTrainer(shards[:1], settings, None, CPU, 0))  # compiles the inner loop
    trainer = NounTrainer(shards, settings, None, CPU, 0)
    ours = _run(trainer)

    lemmas = np.array(trainer.lemmas, object)
    sentences = [
        lemmas[words[a:b][words[a:b] >= 0]].tolist()
        for shard, words in numbered_shards(shards, trainer.lemmas)
        for a, b in pairwise(shard.bounds.tolist())
    ]
    options = {
        "vector_size": 100,
        "window": 5,
        "negative": 10,
        "sample": 1e-4,
        "alpha": trainer.rate,
    }
    peer = Word2Vec(sg=1, min_count=1, workers=torch.get_num_threads(), **options)
    peer.build_vocab(sentences)
    theirs = timed(lambda: peer.train(sentences, total_examples=len(sentences), epochs=epochs))[1]

    tables = (
        trainer.tables()["vector"],
        Dense(peer.wv.index_to_key, {"weights": torch.from_numpy(peer.wv.vectors)}),
    )
    scorers = [
        ModelScorer(Composer(load_model("additive"), Lexicon({"vector": t}))) for t in tables
    ]
    results = score([load_dataset("simlex", data_dir / "eval")], scorers)
    for name, seconds, result in zip(("ccgcomp", "gensim"), (ours, theirs), results, strict=True):
        report(
            f"words a second, {name}, on {trainer.size:,} words",
            f"{epochs * trainer.size / seconds:,.0f}",
        )
        report(f"SimLex-999, {name}", f"{result.score:.3f}", "gensim - 0.02" * (name == "ccgcomp"))
    report("ratio of speeds", f"{theirs / ours:.2f}", "1")


@main.command()
@data_dir
@click.option("--paragraphs", default=1500, help="In the smaller corpus.")
def scaling(data_dir: Path, paragraphs: int) -> None:
    """Time the way from raw text and an empty cache to verb maps, on one worker, at two sizes."""
    lines = [
        line for file in _wikipedia(data_dir, 2) for chunk in chunks(file) for line in chunk.lines
    ]
    seconds = []
    with TemporaryDirectory() as name:
        for count in (paragraphs, 10 * paragraphs):
            folder = Path(name, str(count))
            folder.mkdir()
            (folder / "corpus.jsonl").write_text(
                "\n".join(json.dumps({"text": t}) for t in lines[:count])
            )
            taken = _ccgcomp("extract corpus.jsonl --workers 1", folder, cache=folder)
            peak = peak_megabytes(resource.RUSAGE_CHILDREN)
            seconds.append(
                taken
                + _ccgcomp(
                    "train-lexicon --category verb --corpus corpus.jsonl", folder, cache=folder
                )
            )
            words = sum(len(line.split()) for line in lines[:count])
            report(f"seconds for {words:,} words", f"{seconds[-1]:.0f}")
            report("peak memory so far, MB", f"{peak:.0f}", "2000")
    report("ratio of times", f"{seconds[1] / seconds[0]:.1f}", "11")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, required=True)
def cost(arguments: tuple[str, ...]) -> None:
    """Measure the time and memory of `ccgcomp train-lexicon` with these arguments."""
    command = [sys.executable, "-m", "ccgcomp", "train-lexicon", *arguments]
    report("seconds", f"{timed(lambda: subprocess.check_call(command))[1]:.0f}")
    report("peak memory, MB", f"{peak_megabytes(resource.RUSAGE_CHILDREN):.0f}")


def _ccgcomp(arguments: str, folder: Path, cache: Path) -> float:
    command = [sys.executable, "-m", "ccgcomp", *arguments.split()]
    environment = {**os.environ, "CCGCOMP_CACHE": str(cache)}
    return timed(
        lambda: subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, check=True
        )
    )[1]


if __name__ == "__main__":
    main()
