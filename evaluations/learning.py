"""Models trained on labels: agents, the MC and RP tasks beside lambeq, and SICK's entailment."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from itertools import permutations, product
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev
from typing import Any

import click
import torch

from ccgcomp.corpus.examples import read_labelled
from ccgcomp.errors import unless_error
from ccgcomp.integrations.lambeq_trees import to_lambeq
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import load_parser
from ccgcomp.syntax.category import NP, S
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.training import Learnt, learn
from ccgcomp.training.learning.experiment import Data, Experiment, parsed
from ccgcomp.training.learning.objectives import Classification, Example
from ccgcomp.training.learning.settings import Classify
from evaluations._harness import data_dir, report, timed

EXAMPLES = Path(__file__).parents[1] / "examples"
SEEDS = 5
# As in lambeq's tutorial on its classical pipeline.
LAMBEQ_EPOCHS, LAMBEQ_BATCH, LAMBEQ_RATE = 30, 30, 0.03

_NOUNS = ["farmer", "lawyer", "teacher", "doctor", "dog", "horse", "child", "soldier"]
_VERBS = ["chased", "followed", "helped", "pushed", "watched", "attacked"]
_TRANSITIVE = r"(S[dcl]\NP)/NP"
_CATEGORIES = {"N": "N", "ADJ": "N/N", "TV": _TRANSITIVE, "V": _TRANSITIVE}

Split = tuple[list[Any], list[str]]


@click.group()
def main() -> None:
    """Score the learning methods on test examples, which no training or stopping reads."""
    torch.set_num_threads(1)
    logging.disable()


@main.command()
def agents() -> None:
    """Name the agent of a clause that was not seen, in either voice, during training."""
    clauses = list(product(permutations(_NOUNS, 2), _VERBS))
    Random(0).shuffle(clauses)

    def split(some: Sequence[tuple[tuple[str, str], str]]) -> Split:
        texts = [
            text
            for (agent, patient), verb in some
            for text in (
                f"The {agent} {verb} the {patient}.",
                f"The {patient} was {verb} by the {agent}.",
            )
        ]
        return texts, [agent for (agent, _), _ in some for _ in range(2)]

    training, test = split(clauses[:150]), split(clauses[150:])
    for model in (EXAMPLES / "agents.ccg", "recursive", "additive"):
        learnt = learn(model, *training, test=test, seeds=SEEDS)
        report(f"accuracy on {len(test[0])} sentences, {Path(model).stem}", _accuracy(learnt))


@main.command()
@data_dir
@click.option("--model", default="entailment")
def sick(data_dir: Path, model: str) -> None:
    """Train on SICK's training split, and stop by its trial split."""
    names = "train", "trial", "test_annotated"
    training, dev, test = (_labelled(data_dir / f"eval/SICK/SICK_{name}.txt") for name in names)
    settings: dict[str, Any] = {"dropout": 0.3, "epochs": 8}
    learnt, seconds = timed(lambda: learn(model, *training, dev=dev, test=test, **settings))
    report(f"trial accuracy, {model}", f"{learnt.runs[0].kept.held_out_score:.3f}")
    report(f"test accuracy, {model}", _accuracy(learnt), ".80")
    report("seconds, with parsing", f"{seconds:.0f}")


@main.command()
@data_dir
@click.option("--model", "models", multiple=True, default=["recursive"])
@click.option("--lambeq-epochs", default=LAMBEQ_EPOCHS)
@click.option("--ansatz", "chosen", default="", help="Run only the ansätze that start so.")
def tasks(data_dir: Path, models: Sequence[str], lambeq_epochs: int, chosen: str) -> None:
    """Score MC and RP, beside lambeq. Both sides get the derivations that the tags imply."""
    for task in ("mc", "rp"):
        paths = {
            part: data_dir / f"labelled/{task}_{part}_data.txt" for part in ("train", "dev", "test")
        }
        paths = {part: path for part, path in paths.items() if path.exists()}
        trees = {part: _tagged(path) for part, path in paths.items()}
        texts = {part: _labelled(path) for part, path in paths.items()}
        for name, ansatz in _ansatze().items():
            if name.startswith(chosen):
                scores = [_Lambeq(ansatz, trees, n).accuracy(lambeq_epochs) for n in range(SEEDS)]
                report(f"{task}, lambeq with {name}", _spread(scores))
        for model, (kind, parts) in product(
            [str(EXAMPLES / "tensors.ccg"), *models], (("derivations", trees), ("text", texts))
        ):
            learnt = learn(
                model, *parts["train"], dev=parts.get("dev"), test=parts["test"], seeds=SEEDS
            )
            report(f"{task}, {Path(model).stem}, from {kind}", _accuracy(learnt))


@main.command()
@data_dir
@click.option("--rounds", default=5)
def speed(data_dir: Path, rounds: int) -> None:
    """Time an epoch's steps, with two dimensions and one size of batch on both sides."""
    for task in ("mc", "rp"):
        training = _tagged(data_dir / f"labelled/{task}_train_data.txt")
        settings = Classify(batch_size=LAMBEQ_BATCH, held_out=0)
        experiment = Experiment(load_model(EXAMPLES / "tensors.ccg"), Lexicon.open(), settings, {})
        examples = [Example((tree,), label) for tree, label in zip(*training, strict=True)]
        trainer, _ = experiment.trainer(
            Data(*parsed(experiment.composer, [examples])), Classification, 0
        )
        epochs: dict[str, Callable[[], object]] = {"ccgcomp": lambda: list(trainer.epoch(0))}  # noqa: B023
        for name, ansatz in _ansatze().items():
            epochs[f"lambeq with {name}"] = _Lambeq(ansatz, {"train": training}, 0).epoch
        times = [
            {name: _second_time(epoch) for name, epoch in epochs.items()} for _ in range(rounds)
        ]
        seconds = {name: median(each[name] for each in times) for name in epochs}
        for name, each in seconds.items():
            report(f"{task}, milliseconds for an epoch, {name}", f"{1000 * each:.1f}")
        ours = seconds.pop("ccgcomp")
        report(f"{task}, ratio to lambeq's fastest", f"{min(seconds.values()) / ours:.0f}", "20")


class _Lambeq:
    """A lambeq model, and the steps of its own trainer without that trainer's logs or files."""

    def __init__(self, ansatz: Any, parts: dict[str, Split], seed: int) -> None:
        import lambeq

        torch.manual_seed(seed)
        self.data = {
            part: (
                [ansatz(to_lambeq(tree).to_diagram().normal_form()) for tree in trees],
                torch.eye(2)[list(map(int, labels))],
            )
            for part, (trees, labels) in parts.items()
        }
        self.model = lambeq.PytorchModel.from_diagrams(
            [d for own, _ in self.data.values() for d in own]
        )
        self.model.initialise_weights()
        self.optimiser = torch.optim.AdamW(self.model.parameters(), LAMBEQ_RATE)

    def epoch(self) -> None:
        diagrams, labels = self.data["train"]
        for batch in torch.randperm(len(diagrams)).split(LAMBEQ_BATCH):
            outputs = self.model([diagrams[index] for index in batch])
            self.optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(outputs, labels[batch]).backward()
            self.optimiser.step()

    def accuracy(self, epochs: int) -> float:
        for _ in range(epochs):
            self.epoch()
        diagrams, labels = self.data["test"]
        with torch.no_grad():
            return float((self.model(diagrams).argmax(1) == labels.argmax(1)).float().mean())


def _ansatze() -> dict[str, Any]:
    import lambeq
    from lambeq.backend.tensor import Dim

    sizes = dict.fromkeys([lambeq.AtomicType.NOUN, lambeq.AtomicType.SENTENCE], Dim(2))
    return {
        "dense tensors": lambeq.TensorAnsatz(sizes),
        "spiders": lambeq.SpiderAnsatz(sizes),
        "matrix product states": lambeq.MPSAnsatz(sizes, bond_dim=3),
    }


def _labelled(path: Path) -> Split:
    texts, labels = zip(*read_labelled(path).rows, strict=True)
    return list(texts), list(labels)


def _tagged(path: Path) -> Split:
    """Read a task's file as derivations, with the categories that its tags stand for."""
    lines = [line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines()]
    return [_derivation(text) for _, text in lines], [label for label, _ in lines]


def _derivation(tagged: str) -> Derivation:
    gap = "/" if tagged.strip().endswith("_V") else "\\"
    categories = _CATEGORIES | {"RPRON": rf"(NP\NP)/(S[dcl]{gap}NP)"}
    text = re.sub(r"_([A-Z]+)", lambda tag: f"|{categories[tag[1]]}", tagged)
    return unless_error(load_parser("builtin").parse([text], NP if "RPRON" in tagged else S)[0])


def _second_time(work: Callable[[], object]) -> float:
    """Return the processor time of some work, once it is warm."""
    work()
    start = time.process_time()
    work()
    return time.process_time() - start


def _accuracy(learnt: Learnt) -> str:
    return _spread([run.test.score or 0 for run in learnt.runs if run.test])


def _spread(scores: Sequence[float]) -> str:
    return f"{fmean(scores):.3f}" + (f" ± {stdev(scores):.3f}" if scores[1:] else "")


if __name__ == "__main__":
    main()
