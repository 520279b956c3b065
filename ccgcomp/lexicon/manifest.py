"""The manifest of a lexicon folder. Reading it needs no torch."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ccgcomp.errors import CcgcompError
from ccgcomp.support.resources import is_shipped, shipped

FORMAT = 1
MANIFEST = "manifest.json"
APTS = "apt.npz"
CHECKPOINTS = ".checkpoints"
VECTORS = "vector"  # the table of base vectors
TABLE_FILE = re.compile(r"\w+\.[0-9a-f]{16}\.safetensors")


class LexiconError(CcgcompError):
    """A lexicon cannot be read or written."""


@dataclass(frozen=True)
class Listing:
    """What the manifest says of a table."""

    file: str
    form: str
    shape: list[int]
    rows: int
    checksum: str
    """The file's SHA-256."""
    base: str | None
    """The checksum of the base vectors that it was trained against."""
    provenance: dict[str, Any]


def shipped_lexicon() -> Path:
    return shipped("lexicon") / "english"


def check_folder(folder: Path) -> None:
    """Refuse a path that cannot be the folder of a new lexicon or supertagger."""
    if is_shipped(folder):
        raise LexiconError("the shipped lexicon is never written to: choose another --output")
    if folder.exists() and not folder.is_dir():
        raise LexiconError(f"{folder} is a file, and a lexicon is a folder")


def read_listings(folder: Path) -> dict[str, Listing]:
    """Return what a folder's manifest lists, or nothing if the folder is not yet a lexicon."""
    return read_manifest(folder) if (folder / MANIFEST).exists() else {}


def read_manifest(folder: Path) -> dict[str, Listing]:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"is not a lexicon: it has no {MANIFEST}" if folder.exists() else "does not exist"
        if folder.is_file():
            cause = "is a file: make a lexicon of word vectors with `ccgcomp lexicon import`"
        elif (folder / CHECKPOINTS).exists():
            cause = "is not trained to the end: run the same command with --resume"
        raise LexiconError(f"{folder} {cause}")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise LexiconError(
                f"{folder} is in lexicon format {manifest['format']}, and this ccgcomp reads up to"
                f" {FORMAT}: upgrade ccgcomp"
            )
        listings = {name: Listing(**fields) for name, fields in manifest["tables"].items()}
        is_whole = len(listings[VECTORS].shape) == 1 and all(
            TABLE_FILE.fullmatch(listing.file) and isinstance(listing.provenance, dict)
            for listing in listings.values()
        )
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        is_whole = False
    if not is_whole:
        raise LexiconError(f"{path} is damaged")
    for name, listing in listings.items():
        if name != VECTORS and listing.base != listings[VECTORS].checksum:
            raise LexiconError(f"{folder}: table {name!r} was trained against other base vectors")
    return listings


def manifest_text(listings: dict[str, Listing]) -> str:
    tables = {name: asdict(listing) for name, listing in sorted(listings.items())}
    manifest = {"format": FORMAT, "dim": listings[VECTORS].shape[0], "tables": tables}
    return json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"
