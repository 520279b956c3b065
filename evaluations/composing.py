"""Derivations to vectors at 100 dimensions, against lambeq; and the cost of length."""

import json
import logging
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click

from evaluations._harness import data_dir, peak_megabytes, report, timed

DIM = 100
_WARM_UP_TREES = 300
_ROUNDS = 5  # in which the sides take turns, as a machine's speed drifts
_TREES = "ccg/langpro-sick-trial/SICK_trial.depccg.trihf.json"


@click.command()
@data_dir
@click.option("--lambeq-python", default=sys.executable, help="A Python that has lambeq.")
@click.option("--sample", default=200, help="Derivations for each of lambeq's ansätze.")
@click.option("--side", type=click.Choice(["ours", "lambeq"]), hidden=True)
def main(data_dir: Path, lambeq_python: str, sample: int, side: str | None) -> None:
    """Time each side on one thread in a new process, after a warm-up on other derivations.

    Imports, reading the file, the lemmas and making the random tensors are not timed. Each side's
    rate is that of its fastest round, as other work on the machine can only slow one.
    """
    if side:
        click.echo(json.dumps(ours(data_dir) if side == "ours" else lambeqs(data_dir, sample)))
        return

    def run(python: str, side: str) -> dict[str, float]:
        command = [
            python,
            "-m",
            "evaluations.composing",
            f"--data-dir={data_dir}",
            f"--sample={sample}",
            f"--side={side}",
        ]
        return dict(json.loads(subprocess.check_output(command).splitlines()[-1]))

    rounds = [(run(sys.executable, "ours"), run(lambeq_python, "lambeq")) for _ in range(_ROUNDS)]
    my_runs, their_runs = zip(*rounds, strict=True)
    mine = {name: median(run[name] for run in my_runs) for name in my_runs[0]}
    mine["rate"] = max(run["rate"] for run in my_runs)
    theirs = {name: max(run[name] for run in their_runs) for name in their_runs[0]}
    report("derivations a second, ccgcomp with cas", f"{mine['rate']:,.0f}")
    for name, rate in theirs.items():
        report(f"derivations a second, lambeq with {name}", f"{rate:,.1f}")
    report("ratio to lambeq's fastest", f"{mine['rate'] / max(theirs.values()):.0f}", "400")
    report("peak memory, MB", f"{mine['megabytes']:.0f}", "1000")
    report("time for one text of 1,000 sentences, over that for 100", f"{mine['time']:.1f}", "10")
    report("memory for the same", f"{mine['memory']:.1f}", "10")


def ours(data_dir: Path) -> dict[str, float]:
    import torch

    from ccgcomp.composer import Composer
    from ccgcomp.errors import unless_error
    from ccgcomp.language.loader import load_model
    from ccgcomp.lexicon.store import Lexicon
    from ccgcomp.lexicon.tables import Dense
    from ccgcomp.parsers.lemmas import lemmatised
    from ccgcomp.syntax.derivation import sequence
    from ccgcomp.syntax.formats import read_derivations

    torch.set_num_threads(1)
    trees = [lemmatised(unless_error(tree)) for tree in read_derivations(data_dir / _TREES)]
    words = sorted({leaf.lemma for tree in trees for leaf in tree.leaves()})
    shapes = {"vector": [DIM], "from_subject": [DIM, DIM], "from_object": [DIM, DIM]}
    tables = {
        n: Dense(words, {"weights": torch.randn(len(words), *s) / 10}) for n, s in shapes.items()
    }
    composer = Composer(load_model("cas"), Lexicon(tables))
    seen = set(trees[:_WARM_UP_TREES])
    composer.encode(seen)
    unseen = [tree for tree in dict.fromkeys(trees) if tree not in seen]
    rate, megabytes = len(unseen) / timed(lambda: composer.encode(unseen))[1], peak_megabytes()

    texts = sequence(trees[::10]), sequence(trees)
    short, long = (
        min(timed(partial(composer.encode, text))[1] for _ in range(3)) for text in texts
    )
    peaks = []
    for text in texts:
        tracemalloc.start()
        composer.encode(text)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    return {
        "rate": rate,
        "megabytes": megabytes,
        "time": long / short,
        "memory": peaks[1] / peaks[0],
    }


def lambeqs(data_dir: Path, sample: int) -> dict[str, float]:
    """Time lambeq at 5 dimensions, as its dense tensors do not fit in memory at 100."""
    import lambeq
    import torch
    from lambeq.backend.tensor import Dim

    torch.set_num_threads(1)
    logging.disable()
    rules = {"fa": "FA", "ba": "BA", "fc": "FC", "bx": "BX", "conj": "CONJ", "lp": "LP", "rp": "RP"}

    def tree_of(node: dict[str, Any]) -> Any:
        category = lambeq.CCGType.parse(node["cat"], _atom)
        if "word" in node:
            return lambeq.CCGTree(node["word"], rule="L", biclosed_type=category)
        children = list(map(tree_of, node["children"]))
        return lambeq.CCGTree(
            rule=rules.get(node["type"], "U"), biclosed_type=category, children=children
        )

    lines = (data_dir / _TREES).read_text(encoding="utf-8").splitlines()
    first, unseen = tree_of(json.loads(lines[0])), lines[_WARM_UP_TREES:]
    trees = [tree_of(json.loads(line)) for line in unseen[:: len(unseen) // sample]]
    atoms = list(lambeq.AtomicType)
    ansatze = {
        "dense tensors at 5 dimensions": lambeq.TensorAnsatz(dict.fromkeys(atoms, Dim(5))),
        "spiders at 100": lambeq.SpiderAnsatz(dict.fromkeys(atoms, Dim(DIM))),
    }
    rates = {}
    for name, ansatz in ansatze.items():
        warm_up = [ansatz(first.to_diagram())]
        diagrams, seconds = timed(lambda: [ansatz(tree.to_diagram()) for tree in trees])  # noqa: B023
        model = lambeq.PytorchModel.from_diagrams(warm_up + diagrams)
        model.initialise_weights()
        with torch.no_grad():
            model(warm_up)
            seconds += timed(partial(list, map(model, [[each] for each in diagrams])))[1]
        rates[name] = len(trees) / seconds
    return rates


def _atom(name: str) -> str:
    return {"S": "s", "N": "n", "NP": "n", "PP": "p", "conj": "conj"}.get(
        name.partition("[")[0], "punc"
    )


if __name__ == "__main__":
    main()
