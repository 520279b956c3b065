"""Whether a lexicon has the tensors that a model declares, in the shapes that it declares."""

import hashlib
import logging
from math import prod
from typing import NamedTuple

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.language.terms import Tensor
from ccgcomp.language.types import Function, size, tensor_space, uncurried
from ccgcomp.lexicon.manifest import read_manifest, shipped_lexicon
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Table

log = logging.getLogger(__name__)


class Signature(NamedTuple):
    """All that a program assumes of a model and a lexicon. Weights and parameters may differ."""

    model: str
    source: str
    """A digest of the model's declarations."""
    dim: int
    keys: tuple[tuple[str, str | None], ...]
    """For each of the model's tensors, a digest of its table's keys, if the lexicon has one."""

    def check(self, other: "Signature") -> None:
        """Refuse to run a program of this signature with another."""
        if self.source != other.source:
            now = "has changed since" if self.model == other.model else f"is not {other.model}"
            cause = f"model {self.model}, which {now}"
        elif self.dim != other.dim:
            cause = f"a lexicon of {self.dim} dimensions, not {other.dim}"
        elif changed := [name for name, keys in self.keys if (name, keys) not in other.keys]:
            cause = f"a lexicon with other words in {', '.join(changed)}"
        else:
            return
        raise CcgcompError(f"the program was compiled for {cause}: compile the texts again")


def signature_of(model: Model, lexicon: Lexicon) -> Signature:
    """Return what a program that is compiled for a model and a lexicon assumes of them."""
    tables = bound_tables(model, lexicon)
    names = [tensor.name for tensor in model.tensors]
    keys = tuple((name, tables[name].keys_digest if name in tables else None) for name in names)
    source = hashlib.sha256(model.source.encode()).hexdigest()
    return Signature(model.name, source, lexicon.dim, keys)


def shape_of(tensor: Tensor, dim: int) -> tuple[int, ...]:
    """Return the shape of a table that would hold a tensor."""
    if isinstance(tensor.type, Function):
        return tuple(size(space, dim) for space in reversed(uncurried(tensor.type)))
    return tuple(size(space, dim) for space in tensor_space(tensor.type))


def bound_tables(model: Model, lexicon: Lexicon) -> dict[str, Table]:
    """Return the table of each of a model's tensors that the lexicon has.

    A table of another shape is an error, unless it is a shipped one. The model's tensor shadows
    that, so that shipping a new table breaks no model, and the table counts as missing.
    """
    tables = {}
    for tensor in model.tensors:
        if tensor.name not in lexicon.tables:
            continue
        table, wanted = lexicon.tables[tensor.name], shape_of(tensor, lexicon.dim)
        if wanted in (table.shape, (prod(table.shape),)):
            tables[tensor.name] = table
        elif not _is_shipped(tensor.name, table):
            raise CcgcompError(
                f"model {model.name} declares {tensor.name} : {tensor.type}, of shape {wanted},"
                f" but the lexicon's table has shape {table.shape}"
            )
    return tables


def check_fit(model: Model, lexicon: Lexicon) -> None:
    """Refuse a lexicon that a model cannot run on, and warn of tables that it backs off from."""
    tables = bound_tables(model, lexicon)
    for tensor in model.tensors:
        is_needed = not (tensor.category or tensor.backoff)
        if is_needed and (tensor.name not in tables or "" not in tables[tensor.name].index):
            raise CcgcompError(
                f"model {model.name} needs the shared tensor {tensor.name!r}, which the lexicon"
                " lacks: learn it with `ccgcomp train-lexicon --model`, and give that --lexicon"
            )
    missing = [
        t.name + f" of shape {shape_of(t, lexicon.dim)}" * (t.name in lexicon.tables)
        for t in model.tensors
        if t.name not in tables and not t.is_optional
    ]
    if missing:
        log.warning(
            "model %s backs off, as the lexicon has no %s: train what it lacks (see"
            " docs/training.md), or use --model additive, which needs only vectors",
            model.name,
            " or ".join(missing[:3]) + f", and lacks {len(missing) - 3} more" * (len(missing) > 3),
        )


def _is_shipped(name: str, table: Table) -> bool:
    listing = read_manifest(shipped_lexicon()).get(name)
    return listing is not None and listing.provenance == table.provenance
