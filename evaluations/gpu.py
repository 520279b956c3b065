"""Every trainer on a device against the same on the CPU: its held-out loss, and its time.

The data is made here, already parsed, so no network, corpus, parser or shipped table is needed.
Each device draws its own random numbers and has its own size of batch, so losses are not equal:
a trainer passes if its loss falls by about as much on both.
"""

import json
import os
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple

import click
import numpy as np
import torch
from safetensors.numpy import load_file

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import read_manifest
from ccgcomp.lexicon.tables import Dense
from ccgcomp.lexicon.vector_files import write_word2vec
from ccgcomp.support.devices import pick_device
from ccgcomp.syntax.category import NP, N, parse_category
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.training import learn, train

LEAST_SHARE, MOST_SHARE = 0.85, 1.15  # of the fall in the CPU's loss
TOPICS = 8
MODEL = """
import "function-words.ccg"
tensor W : V -> V
tensor acting of TV : V -> V else fun x -> x
tensor A of N/N : V -> V
param strength = 1
entry N/N = A
entry TV = fun obj subj -> W(subj) + word + strength * acting(obj)
"""
_WORDS = ["".join(letters) for letters in product("bdgkmnpt", "aiou", "bdgkmnpt", "aio")]
_CLAUSE, _PREDICATE, _VERB, _ADJECTIVE = map(
    parse_category, ("S[dcl]", r"S[dcl]\NP", r"(S[dcl]\NP)/NP", "N/N")
)


class Clause(NamedTuple):
    """A subject and a verb of one topic, then an adjective and an object of the next."""

    subject: str
    verb: str
    adjective: str
    object: str

    def conllu(self) -> str:
        analyses = ("NOUN NN 2 nsubj", "VERB VBP 0 root", "ADJ JJ 4 amod", "NOUN NN 2 obj")
        rows = zip("1234", self, map(str.split, analyses), strict=True)
        return "".join(
            f"{number}\t{word}\t{word}\t{pos}\t{tag}\t_\t{head}\t{label}\t_\t_\n"
            for number, word, (pos, tag, head, label) in rows
        )

    def derivation(self) -> Derivation:
        subject, verb, adjective, noun = map(Leaf, (N, _VERB, _ADJECTIVE, N), self, self)
        phrase = Node(NP, [Node(N, [adjective, noun])])
        return Node(_CLAUSE, [Node(NP, [subject]), Node(_PREDICATE, [verb, phrase])])


class World:
    """An invented language, as a treebank, word vectors and a model, in a folder."""

    def __init__(self, folder: Path, sentences: int, dim: int) -> None:
        self.folder, self.dim, self._random = folder, dim, np.random.default_rng(0)
        verbs = TOPICS * min(1 + sentences // 2500, 9)  # few enough not to be overfitted
        self._verbs, self._adjectives = _WORDS[:verbs], _WORDS[verbs : 2 * verbs]
        self._nouns = _WORDS[2 * verbs : 10 * verbs]
        self.topics = self._random.integers(TOPICS, size=sentences)
        self.clauses = [self._clause(topic) for topic in self.topics]
        self.corpus, self.lexicon = folder / "corpus.conllu", folder / "lexicon"
        self.vectors, self.model = folder / "vectors.txt", folder / "toy.ccg"
        self.corpus.write_text("\n".join(clause.conllu() for clause in self.clauses) + "\n")
        self.model.write_text(MODEL)
        self.centres = self._random.standard_normal((TOPICS, dim), np.float32) / dim**0.5
        noise = self._random.standard_normal((len(_WORDS), dim), np.float32) / dim**0.5
        weights = (self.centres[np.arange(len(_WORDS)) % TOPICS] + noise) / 2**0.5
        table = Dense(_WORDS, {"weights": torch.from_numpy(weights)})
        write_tables(self.lexicon, {"vector": table})
        with self.vectors.open("wb") as file:
            write_word2vec(table, file)

    def _clause(self, topic: int) -> Clause:
        def drawn(words: list[str], topic: int) -> str:
            own = words[topic % TOPICS :: TOPICS]
            return own[int(len(own) * self._random.random() ** 2)]  # the first are the commonest

        kinds = self._nouns, self._verbs, self._adjectives, self._nouns
        return Clause(*map(drawn, kinds, (topic, topic, topic + 1, topic + 1)))

    def output(self) -> Path:
        return Path(mkdtemp(dir=self.folder))


def _table(table: str, settings: dict[str, Any], world: World, **options: Any) -> list[float]:
    is_new = table in ("vector", "as_amod")
    options |= {"dim": world.dim} if is_new else {"lexicon": world.lexicon}
    train(output := world.output(), corpus=[world.corpus], **settings | options)
    return read_manifest(output)[table].provenance["held_out_loss"]


def _supertagger(world: World, **options: Any) -> list[float]:
    settings: dict[str, Any] = {
        "method": "supertagger",
        "sources": [{"path": str(world.corpus), "words": len(world.clauses)}],
        "vectors": str(world.vectors),
        "sizes": dict.fromkeys(("vector", "spelling", "hidden", "arc"), world.dim) | {"layers": 2},
        "batch_words": len(world.clauses) // 40,
        "epochs": 2,
    }
    train(output := world.output(), **settings | options)
    header = load_file(output / "supertagger.safetensors")["header"]
    return json.loads(header.tobytes())["provenance"]["held_out_loss"]


def _model(kind: str, world: World, **options: Any) -> list[float]:
    """Learn the world's model from a twentieth as many examples as it has sentences."""
    topics = world.topics[::20]
    clauses = world.clauses[::20]
    texts = [clause.derivation() for clause in clauses]
    # About half of the pairs are of one topic.
    order = np.argsort(topics, kind="stable")
    others = np.where(np.arange(len(order)) % 2, np.roll(order, 1), order[::-1])
    pairs = [(texts[a], texts[b]) for a, b in zip(order, others, strict=True)]
    agree = topics[order] == topics[others]
    groups = [pair for pair, same in zip(pairs, agree, strict=True) if same]
    swaps = [c._replace(subject=c.object, object=c.subject).derivation() for c in clauses]
    examples: dict[str, Any] = {
        "labels": {"loss": "classify", "texts": texts, "targets": topics.astype(str)},
        "labelled-pairs": {"loss": "classify", "texts": pairs, "targets": agree.astype(str)},
        "ratings": {"loss": "pairs", "texts": pairs, "targets": 1.0 + 4 * agree},
        "paraphrases": {
            "loss": "pairs",
            "texts": groups,
            "near_misses": [[swaps[index]] for index in order[agree]],
        },
        "distil": {"loss": "distil", "texts": texts, "targets": world.centres[topics]},
        "regression": {"loss": "regression", "texts": texts, "targets": world.centres[topics]},
    }[kind]
    settings = {"epochs": 4, "held_out": 0, "min_count": 1, "batch_size": len(texts) // 8}
    options = settings | options
    learnt = learn(world.model, lexicon=world.lexicon, **examples, **options)
    return [epoch.held_out_loss for epoch in learnt.curve]


def _prediction(method: str, world: World, **options: Any) -> list[float]:
    """Learn the world's model by one of the two papers' objectives."""
    settings: dict[str, Any] = {"method": method, "model": world.model, "lexicon": world.lexicon}
    settings |= {"patience": 0, "batch_size": len(world.clauses) // 20}
    train(output := world.output(), corpus=[world.corpus], **settings | options)
    learnt = next(table for name, table in read_manifest(output).items() if name.endswith(":W"))
    return learnt.provenance["held_out_loss"]


_MAP = {"category": "verb", "predict": "object|subject"}
_EXAMPLES = ("labels", "labelled-pairs", "ratings", "paraphrases", "distil", "regression")
# Each takes a world and settings such as `device`, and gives the loss before training and after.
TRAINERS: dict[str, Callable[..., list[float]]] = {
    "noun": partial(_table, "vector", {"category": "noun", "subsample": 0}),
    "glove": partial(_table, "vector", {"method": "glove"}),
    "code": partial(_table, "as_amod", {"method": "code"}),
    **{
        form: partial(_table, "from_subject", _MAP | {"form": form})
        for form in ("dense", "low-rank", "shared-factor")
    },
    "preferences": partial(_table, "wants_object", {"method": "preferences"}),
    "supertagger": _supertagger,
    **{kind: partial(_model, kind) for kind in _EXAMPLES},
    **{f"model-{method}": partial(_prediction, method) for method in ("skipgram", "code")},
}


def share_of_fall(on_cpu: list[float], on_device: list[float]) -> float:
    """Return how far a device's loss ended below the CPU's first, as a share of the CPU's fall."""
    fall = on_cpu[0] - on_cpu[-1]
    return (on_cpu[0] - on_device[-1]) / fall if fall > 0 else float("nan")


def _timed(name: str, world: World, device: torch.device) -> tuple[list[float], float]:
    TRAINERS[name](world, device=device, epochs=1)  # which imports, compiles and fills the cache
    start = time.perf_counter()
    return TRAINERS[name](world, device=device), time.perf_counter() - start


def check(name: str, world: World, device: torch.device) -> bool:
    """Print a trainer's figures on the CPU and the device, and say whether the losses agree."""
    try:
        with redirect_stderr(StringIO()):  # where progress bars go
            on_cpu, cpu_seconds = _timed(name, world, torch.device("cpu"))
            on_device, seconds = _timed(name, world, device)
    except Exception:  # the other trainers are still worth checking
        click.echo(f"{name:<16}FAILED\n{traceback.format_exc()}")
        return False
    share = share_of_fall(on_cpu, on_device)
    passes = LEAST_SHARE <= share <= MOST_SHARE
    figures = on_cpu[0], on_cpu[-1], on_device[-1], share, cpu_seconds, seconds
    cells = "".join(f"{figure:>12.3f}" for figure in figures)
    click.echo(f"{name:<16}{cells}  {'ok' if passes else 'FAILED'}")
    return passes


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TRAINERS)), metavar="[TRAINER]...")
@click.option("--device", "device_name", default="cuda", help="As torch names it.")
@click.option("--sentences", default=20_000, type=click.IntRange(1000), help="To train on.")
@click.option("--dim", default=100, type=click.IntRange(2), help="The size of a vector.")
def main(names: tuple[str, ...], device_name: str, sentences: int, dim: int) -> None:
    """Check these trainers, or all, against the CPU. A time is a whole run's, files included."""
    try:
        device = pick_device(device_name)
    except CcgcompError as error:
        raise click.ClickException(str(error)) from None
    card = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    click.echo(f"torch {torch.__version__}: {card}, against {torch.get_num_threads()} CPU threads")
    headings = "first loss", "CPU's last", "device's", "share", "CPU, s", "device, s"
    click.echo(" " * 16 + "".join(f"{heading:>12}" for heading in headings))
    with TemporaryDirectory() as folder:
        os.environ["CCGCOMP_CACHE"] = folder
        world = World(Path(folder), sentences, dim)
        failed = [name for name in names or TRAINERS if not check(name, world, device)]
    if failed:
        raise click.ClickException(f"these do not match the CPU: {', '.join(failed)}")


if __name__ == "__main__":
    main()
