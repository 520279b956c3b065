"""Tables as safetensors files, and writes to a lexicon folder that are all or nothing.

A table's file is named by its content and is never changed. A write adds files, replaces the
manifest in one step, and only then removes the files of the tables that it replaced.
"""

import filecmp
import hashlib
import json
import logging
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from filelock import FileLock
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ccgcomp.lexicon.manifest import (
    APTS,
    MANIFEST,
    VECTORS,
    LexiconError,
    Listing,
    check_folder,
    manifest_text,
    read_listings,
    read_manifest,
)
from ccgcomp.lexicon.owners import split_name
from ccgcomp.lexicon.tables import FORMS, Dense, Table
from ccgcomp.support.arrays import Array, as_array
from ccgcomp.support.atomic import replacing
from ccgcomp.support.rows import Precision, Rows

log = logging.getLogger(__name__)


def read_table(folder: Path, listing: Listing) -> Table:
    path = folder / listing.file
    try:
        with path.open("rb") as file:
            is_whole = hashlib.file_digest(file, "sha256").hexdigest() == listing.checksum
    except FileNotFoundError:
        raise LexiconError(f"{path} is missing from the lexicon") from None
    try:
        stored = _load(path)
        keys = json.loads(as_array(stored.pop("keys")).tobytes())
        arrays = {n: Rows(t, stored.get(f"{n}.scales")) for n, t in stored.items() if "." not in n}
        table = FORMS[listing.form](keys, arrays, listing.provenance)
        if is_whole and table.is_consistent() and list(table.shape) == listing.shape:
            return table
    except (KeyError, SafetensorError, TypeError, ValueError):
        pass
    raise LexiconError(f"{path} is damaged or cut short")


def _load(path: Path) -> dict[str, Array]:
    try:
        return load_file(path)
    except TypeError:  # numpy has no bfloat16, in which a module may have been trained
        import safetensors.torch

        return safetensors.torch.load_file(path)


def check_writable(folder: Path, base: str | None) -> dict[str, Listing]:
    """Return a folder's listings, if it can take tables for the vectors whose checksum is `base`.

    With None, the base vectors are new, so the folder must hold no lexicon.
    """
    check_folder(folder)
    listings = read_listings(folder)
    if listings and listings[VECTORS].checksum != base:
        raise LexiconError(
            f"{folder} holds a lexicon with other base vectors: choose another --output"
            + (f", or train against those with --lexicon {folder}" if base else "")
        )
    if not listings and (folder / APTS).exists():
        raise LexiconError(f"{folder / APTS} is in the way: move it, or choose another --output")
    return listings


def check_extension(folder: Path, extends: Path, trained: Collection[str]) -> list[str]:
    """Refuse a folder that cannot end as the lexicon `extends` plus what is `trained`.

    Returns the names of the folder's further tables, which it will keep. `APTS` counts as a table.
    """
    _check_links(extends)
    inherited = read_manifest(extends)
    listings = check_writable(folder, inherited[VECTORS].checksum)
    own = [name for name in [*listings, APTS] if name not in trained]
    own = [name for name in own if name in listings or (folder / APTS).exists()]

    def is_inherited(name: str) -> bool:
        return (extends / APTS).exists() if name == APTS else name in inherited

    def differs(name: str) -> bool:
        if name == APTS:
            return not filecmp.cmp(folder / APTS, extends / APTS, shallow=False)
        return listings[name].checksum != inherited[name].checksum

    if clashes := [name for name in own if is_inherited(name) and differs(name)]:
        raise LexiconError(
            f"{folder} has its own {', '.join(clashes)}, in the way of those of {extends}:"
            f" choose another --output, or add to it with --lexicon {folder}"
        )
    return [name for name in own if not is_inherited(name)]


def _check_links(folder: Path) -> None:
    """Refuse to copy a lexicon in which a link may lead to some other file of the user's."""
    for listing in read_manifest(folder).values():
        if (folder / listing.file).is_symlink():
            read_table(folder, listing)  # whose checksum vouches for it
    if not (folder / APTS).resolve().is_relative_to(folder.resolve()):
        raise LexiconError(f"{folder / APTS} is a link to a file outside the lexicon: copy it in")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Make a folder, and keep other writers out of it. A holder may take the lock again."""
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.resolve() / ".lock", is_singleton=True):
        yield


def write_tables(
    folder: Path,
    tables: Mapping[str, Table],
    extends: Path | None = None,
    *,
    afresh: bool = False,
    apts: bytes | None = None,
    without: Collection[str] = (),
) -> None:
    """Add tables to a lexicon folder, in place of any tables of the same names.

    The tables hold the base vectors themselves, or extend the lexicon `extends`, whose tables and
    APT space are then copied in too, so that the result outlives any change to it. With `afresh`,
    they replace all that the folder listed. `apts` is the content of a new APT file; if it is
    empty, the lexicon is left with none. The tables named in `without` are left out.
    """
    inherited = read_manifest(extends) if extends else {}
    stems = {name: _stem(name) for name in tables}
    contents = {name: _encode(name, table) for name, table in tables.items()}
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    base = checksums.get(VECTORS) or inherited[VECTORS].checksum
    with _locked(folder):
        if extends:
            check_extension(folder, extends, [*tables, *without, *[APTS] * (apts is not None)])
        listings = {} if afresh else dict(check_writable(folder, base))
        files: dict[str, bytes | Path] = {}
        for name, listing in inherited.items():
            if extends and name not in listings and name not in tables:
                files[listing.file], listings[name] = extends / listing.file, listing
        for name in listings.keys() & without:
            del listings[name]
        for name, table in tables.items():
            if name not in without:
                _warn_if_smaller(name, table, listings.get(name) or inherited.get(name))
            file = f"{stems[name]}.{checksums[name][:16]}.safetensors"
            size, against = (list(table.shape), len(table.keys)), None if name == VECTORS else base
            listing = Listing(file, table.form, *size, checksums[name], against, table.provenance)
            files[file], listings[name] = contents[name], listing
        if apts is None and extends and (extends / APTS).exists() and not (folder / APTS).exists():
            apts = (extends / APTS).read_bytes()
        _commit(folder, listings, files, apts)


def check_output(source: Path, output: Path) -> None:
    """Refuse an output that is another lexicon than the source, as it would be replaced."""
    if read_listings(output) and output.resolve() != source.resolve():
        raise LexiconError(
            f"{output} holds another lexicon: choose another --output,"
            f" or add to that one with --lexicon {output}"
        )
    check_writable(output, read_manifest(source)[VECTORS].checksum)
    _check_links(source)


def write_extended(
    source: Path, output: Path, additions: Mapping[str, Dense], record: Mapping[str, Any]
) -> None:
    """Write a lexicon with further rows in some of its tables, and a record of them in each.

    Its rows stay as they are, so its other tables stay valid. A model's own copy of a table gets
    the rows too. If another run has extended the source into the output meanwhile, both runs count.
    """
    with _locked(output):
        start, now = read_manifest(source)[VECTORS], read_listings(output).get(VECTORS)
        if now and start.checksum in now.provenance.get("extends", ()):
            source = output
        check_output(source, output)
        listings = read_manifest(source)
        tables = {name: read_table(source, listing) for name, listing in listings.items()}
        for name, table in tables.items():
            addition = additions.get(split_name(name)[1])
            if addition and addition.shape == table.shape and "" not in table.index:
                tables[name] = _appended(table, addition, record)
        # Tables that were trained against the vectors before this addition fit them after it too.
        provenance = tables[VECTORS].provenance
        provenance["extends"] = [*provenance.get("extends", ()), listings[VECTORS].checksum]
        apts = (source / APTS).read_bytes() if (source / APTS).exists() else None
        write_tables(output, tables, afresh=True, apts=apts)


def _appended(table: Table, addition: Dense, record: Mapping[str, Any]) -> Dense:
    import torch

    old = table.arrays["weights"]
    precision = cast(Precision, str(old.values.dtype).removeprefix("torch."))
    keys = [key for key in addition.keys if key not in table.index]
    rows = torch.tensor([addition.index[key] for key in keys], dtype=torch.long)
    new = Rows(addition.dense(rows)).stored_as(precision)
    scales = (
        None if old.scales is None or new.scales is None else torch.cat([old.scales, new.scales])
    )
    added = [*table.provenance.get("added", ()), {**record, "rows": len(keys)}]
    weights = Rows(torch.cat([old.values, new.values]), scales)
    return Dense(table.keys + keys, {"weights": weights}, {**table.provenance, "added": added})


def _warn_if_smaller(name: str, table: Table, old: Listing | None) -> None:
    if old and len(table.keys) < 0.9 * old.rows:
        message = "%s had %s lemmas, and is replaced by a table of %s"
        log.warning(message, name, f"{old.rows:,}", f"{len(table.keys):,}")


def _commit(
    folder: Path,
    listings: dict[str, Listing],
    files: Mapping[str, bytes | Path],
    apts: bytes | None,
) -> None:
    """Write the files and then the manifest. Only files that a write made are ever removed."""
    removable = {listing.file for listing in read_listings(folder).values()}
    removable |= {name for name in files if not (folder / name).exists()}
    try:
        for name in files.keys() & {listing.file for listing in listings.values()}:
            content = files[name]
            with replacing(folder / name) as partial:
                _write(partial, content.read_bytes() if isinstance(content, Path) else content)
        with ExitStack() as stack:  # both are written in full before either takes its name
            for name, data in ((APTS, apts), (MANIFEST, manifest_text(listings).encode())):
                if data:
                    _write(stack.enter_context(replacing(folder / name)), data)
        if apts == b"":
            (folder / APTS).unlink(missing_ok=True)
    finally:
        for name in removable - {listing.file for listing in read_listings(folder).values()}:
            (folder / name).unlink(missing_ok=True)


def _stem(name: str) -> str:
    """Return what a table's file name starts with."""
    owner, own = split_name(name)
    stem = own.strip("()") if owner else name
    if not stem.isidentifier():
        raise LexiconError(f"{name!r} cannot name a table: use letters, digits and _")
    return stem


def _encode(name: str, table: Table) -> bytes:
    import torch
    from safetensors.torch import save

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
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
