"""Datasets: the registry's benchmarks and their files, users' files, and two sets that ship."""

import logging
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random
from typing import Any

from ccgcomp.corpus import paraphrases
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.paraphrases import Edit, Triple
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.evaluation.pairs import Dataset, Pair, pooled
from ccgcomp.evaluation.published import READERS
from ccgcomp.evaluation.rating_files import read_rated_pairs
from ccgcomp.evaluation.structures import gapped, noun
from ccgcomp.support.resources import cache_folder, shipped
from ccgcomp.support.text_files import format_suffix, read_text

log = logging.getLogger(__name__)

ROLE_SWAP, HELD_OUT = "role-swap", "held-out-triples"

_PEOPLE = "actor baker coach dentist driver guard manager neighbour nurse pilot sailor student"
_VERBS = "admired blamed called followed greeted helped invited praised pushed rescued sued warned"
_SENTENCES = 50


@cache
def registry() -> dict[str, Any]:
    """Return the benchmarks and their files, as `evaluations/datasets.toml` lists them."""
    return tomllib.loads((shipped("evaluations") / "datasets.toml").read_text(encoding="utf-8"))


def benchmark_files(data_dir: Path | None = None) -> list[Path]:
    """List where every benchmark's files are, or would be fetched to."""
    return [_folder(data_dir) / name for name in registry()["files"]]


def at_hand(data_dir: Path | None = None) -> list[str]:
    """Name the datasets that need no download."""
    folder = _folder(data_dir)
    entries = registry()["datasets"].items()
    ready = [name for name, entry in entries if all((folder / f).is_file() for f in entry["files"])]
    return [ROLE_SWAP, HELD_OUT, *ready]


def catalogue(data_dir: Path | None = None) -> list[dict[str, Any]]:
    """Describe each benchmark, for `eval --list`."""
    own = {"task": "a passive against swapped roles", "citation": "generated", "licence": "MIT"}
    held_out = {
        "task": "a verb's object against another noun",
        "citation": "triples of UD EWT (Silveira and others 2014)",
        "licence": "CC BY-SA 4.0",
    }
    ready = at_hand(data_dir)
    return [
        {"dataset": name, "at_hand": name in ready} | {key: entry[key] for key in own}
        for name, entry in {ROLE_SWAP: own, HELD_OUT: held_out, **registry()["datasets"]}.items()
    ]


def load_dataset(
    name: str | Path, data_dir: Path | None = None, columns: Sequence[str] = ()
) -> Dataset:
    """Load a benchmark by name, or a file of triples, edits, or ratings in some `columns`."""
    key, known = str(name).lower(), registry()["datasets"]
    if key in (ROLE_SWAP, HELD_OUT):
        return role_swap() if key == ROLE_SWAP else held_out_triples()
    if key in known and isinstance(name, str):
        entry = known[key]
        paths = [benchmark_file(file, data_dir) for file in entry["files"]]
        if entry["reader"] == "paws":
            return of_edits(key, paraphrases.read_paws(*paths), "auc")
        if entry["reader"] == "sugarcrepe":
            return of_triples(key, paraphrases.read_sugarcrepe(*paths))
        if entry["reader"] == "inferences":
            return of_inferences(key, paraphrases.read_inferences(paths[0], is_rated=True))
        ratings = READERS[entry["reader"]](paths)
        # Where a file has a row for each pair, a pair that comes twice counts twice, as published.
        has_raters = any(rating.rater for rating in ratings)
        pairs = pooled(ratings) if has_raters else [Pair(a, b, [("", x)]) for a, b, x, _ in ratings]
        dataset = Dataset(key, pairs, "map" if entry["reader"] == "relpron" else "spearman")
    elif Path(name).is_file():
        own = None if columns else _read_paraphrases(Path(name))
        dataset = own or read_rated_pairs(Path(name), columns)
    elif Path(name).suffix or Path(name).exists():
        raise CcgcompError(f"{name}: no such file")
    else:
        hint = (
            suggestion(key, [*known, ROLE_SWAP, HELD_OUT]) or "; `ccgcomp eval --list` names them"
        )
        raise CcgcompError(f"unknown dataset {str(name)!r}{hint}")
    if len({pair.mean for pair in dataset.pairs}) < 2:
        raise CcgcompError(f"{name}: there must be at least two pairs with different scores")
    return dataset


def _folder(data_dir: Path | None) -> Path:
    return data_dir or cache_folder() / "eval"


def benchmark_file(name: str, data_dir: Path | None) -> Path:
    """Return a benchmark's file. With no folder it is the cache's, fetched if need be."""
    source = registry()["files"][name]
    path = _folder(data_dir) / name
    if path.is_file():
        return path
    if data_dir:
        raise CcgcompError(f"{path} is missing; it can be had from {source['url']}")
    import pooch

    log.info("Fetching %s", source["url"])
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        downloader = pooch.HTTPDownloader(timeout=20)
        pooch.retrieve(
            source["url"], source["sha256"], path.name, path.parent, downloader=downloader
        )
    except OSError:
        raise CcgcompError(f"cannot fetch {source['url']}: save that file as {path}") from None
    except ValueError:
        raise CcgcompError(
            f"{source['url']} is not the file expected: its SHA-256 differs"
        ) from None
    return path


def role_swap() -> Dataset:
    """Generate a set that asks if a sentence is nearer its passive than its roles swapped."""
    random = Random(0)
    pairs = []
    for one, other in random.sample(list(permutations(_PEOPLE.split(), 2)), _SENTENCES):
        verb = random.choice(_VERBS.split())
        sentence = f"The {one} {verb} the {other}."
        pairs.append(Pair(sentence, f"The {other} was {verb} by the {one}.", [("", 1.0)]))
        pairs.append(Pair(sentence, f"The {other} {verb} the {one}.", [("", 0.0)]))
    return Dataset(ROLE_SWAP, pairs, "accuracy", is_generated=True)


def held_out_triples() -> Dataset:
    """Return a set that asks if a subject and its verb are nearer their object than another's.

    The triples are of text that no shipped table was trained on.
    """
    counts = Counts.load(shipped("lexicon") / "held-out-counts.npz")
    objects: dict[tuple[str, str], list[str]] = {}
    for verb, obj, subject in (map(counts.lemmas.__getitem__, row) for row in counts.rows.tolist()):
        objects.setdefault((subject, verb), []).append(obj)
    random, pairs = Random(0), []
    chosen = [random.choice(own) for own in objects.values()]
    rivals = random.sample(chosen, len(chosen))  # so that a noun is as often wrong as right
    for (phrase, seen), right, wrong in zip(objects.items(), chosen, rivals, strict=True):
        for word, rating in ((right, 1.0), (wrong, 0.0)) if wrong not in seen else ():
            pairs.append(Pair(gapped(*phrase), noun(word), [("", rating)]))
    return Dataset(HELD_OUT, pairs, "accuracy")


def _read_paraphrases(path: Path) -> Dataset | None:
    """Read a user's file of triples, edits, inferences or SugarCrepe++. Any other gives None."""
    if format_suffix(path) == ".json" and '"negative_caption"' in read_text(path):
        return of_triples(path.name, paraphrases.read_sugarcrepe(path))
    match paraphrases.intended_columns(path):
        case paraphrases.TRIPLE_COLUMNS:
            return of_triples(path.name, paraphrases.read_triples(path))
        case paraphrases.EDIT_COLUMNS:
            return of_edits(path.name, paraphrases.read_edits(path))
    inferences = paraphrases.read_inferences(path)
    return of_inferences(path.name, inferences) if inferences else None


def of_triples(name: str, triples: Iterable[Triple]) -> Dataset:
    """Return a dataset of three pairs for each triple, starting with its two paraphrases."""
    pairs = [
        Pair(first, second, [("", rating)])
        for sentence, paraphrase, near_miss in triples
        for first, second, rating in (
            (sentence, paraphrase, 1.0),
            (sentence, near_miss, 0.0),
            (paraphrase, near_miss, 0.0),
        )
    ]
    return Dataset(name, pairs, "triples")


def of_edits(name: str, edits: Iterable[Edit], metric: str = "verdicts") -> Dataset:
    """Return a dataset of pairs, rated 1 if their texts say the same and otherwise 0."""
    pairs = [Pair(edit.first, edit.second, [("", float(edit.is_same))]) for edit in edits]
    return Dataset(name, pairs, metric)


def of_inferences(name: str, inferences: Iterable[tuple[str, str, bool]]) -> Dataset:
    """Return a dataset of pairs, rated 1 if the second text follows from the first, or else 0."""
    pairs = [Pair(a, b, [("", float(follows))], is_inference=True) for a, b, follows in inferences]
    return Dataset(name, pairs, "verdicts")
