"""Tables as safetensors files, and writes to a lexicon folder that are all or nothing.

A table's file is named by its content and is never changed. A write adds files, replaces the
manifest in one step, and only then removes the files that nothing lists.
"""

import hashlib
import json
import logging
import os
from collections.abc import Mapping
from pathlib import Path

import torch
from filelock import FileLock
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ccgcomp.lexicon.manifest import (
    MANIFEST,
    TABLE_FILE,
    VECTORS,
    LexiconError,
    Listing,
    manifest_text,
    read_manifest,
    shipped_lexicon,
)
from ccgcomp.lexicon.tables import FORMS, Table
from ccgcomp.support.rows import Rows

log = logging.getLogger(__name__)


def read_table(folder: Path, listing: Listing) -> Table:
    path = folder / listing.file
    try:
        with path.open("rb") as file:
            is_whole = hashlib.file_digest(file, "sha256").hexdigest() == listing.checksum
    except FileNotFoundError:
        raise LexiconError(f"{path} is missing from the lexicon") from None
    try:
        stored = load_file(path)
        keys = json.loads(stored.pop("keys").numpy().tobytes())
        arrays = {n: Rows(t, stored.get(f"{n}.scales")) for n, t in stored.items() if "." not in n}
        table = FORMS[listing.form](keys, arrays, listing.provenance)
        if is_whole and table.is_consistent() and list(table.shape) == listing.shape:
            return table
    except (KeyError, SafetensorError, TypeError, ValueError):
        pass
    raise LexiconError(f"{path} is damaged or cut short")


def check_writable(folder: Path, base: str | None) -> dict[str, Listing]:
    """What the folder lists, if it can take tables of these base vectors, or new vectors (None)."""
    if folder.resolve().is_relative_to(shipped_lexicon().parent.resolve()):
        raise LexiconError("the shipped lexicon is never written to: choose another --output")
    if folder.exists() and not folder.is_dir():
        raise LexiconError(f"{folder} is a file, and a lexicon is a folder")
    listings = read_manifest(folder) if (folder / MANIFEST).exists() else {}
    if listings and listings[VECTORS].checksum != base:
        raise LexiconError(
            f"{folder} holds a lexicon with other base vectors: choose another --output"
            + (f", or train against those with --lexicon {folder}" if base else "")
        )
    return listings


def write_tables(
    folder: Path, tables: Mapping[str, Table], extends: Path | None = None, *, afresh: bool = False
) -> None:
    """Add tables to a folder, or replace them.

    They hold the base vectors themselves, or were trained against those of `extends`. Its tables
    are then copied in too, so that the result outlives any change to it. With `afresh`, they take
    the place of all that the folder held.
    """
    inherited = read_manifest(extends) if extends else {}
    contents = {name: _encode(name, table) for name, table in tables.items()}
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    base = checksums.get(VECTORS) or inherited[VECTORS].checksum
    if not afresh:
        check_writable(folder, base)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        listings = {} if afresh else dict(check_writable(folder, base))
        try:
            for name, listing in inherited.items():
                if extends and name not in listings and name not in tables:
                    _write(folder / listing.file, (extends / listing.file).read_bytes())
                    listings[name] = listing
            for name, table in tables.items():
                file = f"{name}.{checksums[name][:16]}.safetensors"
                _write(folder / file, contents[name])
                against = None if name == VECTORS else base
                size = list(table.shape), len(table.keys)
                old = listings.get(name) or inherited.get(name)
                if old and len(table.keys) < 0.9 * old.rows:
                    log.warning(
                        "%s had %s lemmas, and is replaced by a table of %s",
                        *(name, f"{old.rows:,}", f"{len(table.keys):,}"),
                    )
                listings[name] = Listing(
                    file, table.form, *size, checksums[name], against, table.provenance
                )
            _write(folder / MANIFEST, manifest_text(listings).encode())
        finally:
            _remove_unlisted(folder)


def _encode(name: str, table: Table) -> bytes:
    if not name.isidentifier():
        raise LexiconError(f"{name!r} cannot name a table: use letters, digits and _")
    keys = bytearray(json.dumps(table.keys, separators=(",", ":")).encode())
    stored = {"keys": torch.frombuffer(keys, dtype=torch.uint8)}
    for part, rows in table.arrays.items():
        stored[part] = rows.values
        if rows.scales is not None:
            stored[f"{part}.scales"] = rows.scales
    if not all(tensor.isfinite().all() for tensor in stored.values()):
        raise LexiconError(f"table {name!r} holds numbers that are not finite, and is not saved")
    return save({part: tensor.detach().cpu().contiguous() for part, tensor in stored.items()})


def _write(path: Path, data: bytes) -> None:
    partial = path.with_name(".partial")  # the lock keeps this to one writer
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _remove_unlisted(folder: Path) -> None:
    listings = read_manifest(folder) if (folder / MANIFEST).exists() else {}
    listed = {listing.file for listing in listings.values()}
    for path in folder.iterdir():
        if TABLE_FILE.fullmatch(path.name) and path.name not in listed:
            path.unlink()
