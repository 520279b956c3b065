"""Datasets: the registry's benchmarks, whose readers are in `evaluations/`, and users' files."""

import logging
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ccgcomp.corpus import paraphrases
from ccgcomp.corpus.paraphrases import Edit, Triple
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.rating_files import read_rated_pairs
from ccgcomp.support.resources import cache_folder, shipped
from ccgcomp.support.text_files import format_suffix, read_text

log = logging.getLogger(__name__)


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
    return [name for name, entry in entries if all((folder / f).is_file() for f in entry["files"])]


def usual_datasets(data_dir: Path | None) -> list[str]:
    """Fetch the two papers' benchmarks, unless there is a folder, and name all that are at hand."""
    try:
        for name in () if data_dir else registry()["papers"]:
            for file in registry()["datasets"][name]["files"]:
                benchmark_file(file, None)
    except CcgcompError as error:  # at the first, as each may wait long for a network
        log.warning("only the sets at hand are scored, and not all the papers': %s", error)
    return at_hand(data_dir)


def catalogue(data_dir: Path | None = None) -> list[dict[str, Any]]:
    """Describe each benchmark, for `eval --list`."""
    ready, keys = at_hand(data_dir), ("task", "citation", "licence")
    return [
        {"dataset": name, "at_hand": name in ready} | {key: entry[key] for key in keys}
        for name, entry in registry()["datasets"].items()
    ]


def load_dataset(
    name: str | Path, data_dir: Path | None = None, columns: Sequence[str] = ()
) -> Dataset:
    """Load a benchmark by name, or a file of triples, edits, or ratings in some `columns`."""
    key, known = str(name).lower(), registry()["datasets"]
    if key in known and isinstance(name, str):
        paths = [benchmark_file(file, data_dir) for file in known[key]["files"]]
        published = import_module("ccgcomp_data.evaluations.published")
        dataset: Dataset = published.load(key, known[key]["reader"], paths)
    elif Path(name).is_file():
        own = None if columns else _read_paraphrases(Path(name))
        dataset = own or read_rated_pairs(Path(name), columns)
    elif Path(name).suffix or Path(name).exists():
        raise CcgcompError(f"{name}: no such file")
    else:
        hint = suggestion(key, known) or "; `ccgcomp eval --list` names them"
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
