"""More words for a lexicon. Its rows stay as they are, so its other tables stay valid."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import torch

from ccgcomp.lexicon.files import check_writable, write_tables
from ccgcomp.lexicon.manifest import APTS, VECTORS, LexiconError, read_listings, read_manifest
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.rows import Precision, Rows


def check_output(source: Path, output: Path) -> None:
    """Refuse an output that is another lexicon than the source, as it would be replaced."""
    if read_listings(output) and output.resolve() != source.resolve():
        raise LexiconError(
            f"{output} holds another lexicon: choose another --output,"
            f" or add to that one with --lexicon {output}"
        )
    check_writable(output, read_manifest(source)[VECTORS].checksum)


def write_extended(
    source: Path, output: Path, additions: Mapping[str, Dense], record: Mapping[str, Any]
) -> None:
    """Write a lexicon with further rows in some of its tables, and a record of them in each."""
    check_output(source, output)
    tables = dict(Lexicon.open(source).tables)
    for name in additions.keys() & tables.keys():
        tables[name] = _appended(tables[name], additions[name], record)
    # Tables that were trained against the vectors before this addition fit them after it too.
    provenance = tables[VECTORS].provenance
    provenance["extends"] = [
        *provenance.get("extends", ()),
        read_manifest(source)[VECTORS].checksum,
    ]
    apts = (source / APTS).read_bytes() if (source / APTS).exists() else None
    write_tables(output, tables, afresh=True, apts=apts)


def _appended(table: Table, addition: Dense, record: Mapping[str, Any]) -> Dense:
    old = table.arrays["weights"]
    precision = cast(Precision, str(old.values.dtype).removeprefix("torch."))
    new = addition.arrays["weights"].stored_as(precision)
    scales = (
        None if old.scales is None or new.scales is None else torch.cat([old.scales, new.scales])
    )
    added = [*table.provenance.get("added", ()), {**record, "rows": len(addition.keys)}]
    weights = Rows(torch.cat([old.values, new.values]), scales)
    return Dense(
        table.keys + addition.keys, {"weights": weights}, {**table.provenance, "added": added}
    )
