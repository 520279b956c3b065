"""Tables: a tensor for each lemma, held whole or as factors.

A shape is the result's size and then the arguments', last taken first. So a verb's cube is
(sentence, subject, object), and is applied to the object and then the subject.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from ccgcomp.support.arrays import Array, as_tensor, flat, library
from ccgcomp.support.rows import Precision, Rows

if TYPE_CHECKING:
    from torch import Tensor, nn

Parts = Mapping[str, Array]
"""Of each array of a table, the rows of some lemmas; or all of it, if lemmas share it."""


class Table:
    """A tensor for each key. A tensor that all words share has the one key "".

    Given numpy's arrays, a method gives arrays, and given torch's tensors, tensors.
    """

    form: ClassVar[str]

    def __init__(
        self,
        keys: Sequence[str],
        arrays: Mapping[str, Array | Rows],
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        self.keys = list(keys)
        self.provenance = dict(provenance or {})
        self.arrays = {name: a if isinstance(a, Rows) else Rows(a) for name, a in arrays.items()}

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, so that equal tables pickle alike."""
        return {name: value for name, value in vars(self).items() if not _is_cached(self, name)}

    def module(self) -> nn.Module:
        """Return a torch module of the table's own numbers."""
        from torch import nn

        return nn.ModuleDict({name: array.module for name, array in self.arrays.items()})

    def to(self, device: Any) -> Self:
        """Move the table to a device."""
        self.module().to(device)
        return self

    @cached_property
    def index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @cached_property
    def keys_digest(self) -> str:
        return hashlib.sha256(json.dumps(self.keys).encode()).hexdigest()

    def find(self, keys: Iterable[str]) -> int | None:
        """Return the row of the first key that has one."""
        index = self.index
        for key in keys:
            if key in index:
                return index[key]
        return None

    @property
    def shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    def is_consistent(self) -> bool:
        """Tell whether the table's arrays fit one another and its keys."""
        raise NotImplementedError

    def is_shared(self, array: str) -> bool:
        """Tell whether every key uses the whole of an array, rather than a row of it."""
        return False

    def contract(self, parts: Parts, *arguments: Array) -> Array:
        """Return each selected tensor, applied to its own row of each argument."""
        groups = [argument[:, None] for argument in arguments]
        return self.contract_groups(parts, *groups)[:, 0]

    def contract_groups(self, parts: Parts, *arguments: Array) -> Array:
        """Apply each selected tensor to a group of vectors: arguments are (rows, group, size)."""
        raise NotImplementedError

    def expand(self, parts: Parts) -> Array:
        """Return each selected tensor in full."""
        raise NotImplementedError

    def select(self, rows: Array) -> Parts:
        read: Any = Rows.numpy if isinstance(rows, np.ndarray) else Rows.__call__
        return {n: read(a, None if self.is_shared(n) else rows) for n, a in self.arrays.items()}

    @cached_property
    def numbers_per_row(self) -> int:
        """How many numbers `select` copies for each row."""
        arrays = self.arrays.items()
        return sum(prod(a.shape[1:]) for name, a in arrays if not self.is_shared(name))

    def __call__(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        """Return each row's tensor, applied to its own row of each argument."""
        step = max(1, (1 << 20) // max(1, self.numbers_per_row))
        chunks = zip(*(tensor.split(step) for tensor in (rows, *arguments)), strict=True)
        return library(rows).concat([self.contract(self.select(r), *own) for r, *own in chunks])

    def dense(self, rows: Array) -> Array:
        """Return each row's tensor in full."""
        return self.expand(self.select(rows))

    def whole(self) -> Tensor:
        """Return every row's tensor."""
        device = next(iter(self.arrays.values())).values.device
        return self.dense(as_tensor(np.arange(len(self.keys)), device))

    def stored_as(self, precision: Precision) -> Table:
        arrays = {name: array.stored_as(precision) for name, array in self.arrays.items()}
        return type(self)(self.keys, arrays, self.provenance)


class Dense(Table):
    """`weights` is (lemmas, *shape)."""

    form = "dense"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.arrays["weights"].shape[1:]

    def is_consistent(self) -> bool:
        return bool(self.shape) and self.arrays["weights"].shape[0] == len(self.keys)

    def is_shared(self, array: str) -> bool:
        return len(self.keys) == 1

    def contract_groups(self, parts: Parts, *arguments: Array) -> Array:
        result = parts["weights"]
        if not arguments:
            return flat(result)[:, None]
        count = len(result)  # of matrices: at first one for a whole group, or for all groups
        for argument in arguments:
            rows, group, size = argument.shape
            if count == 1:
                result = _by_matrix(argument, result.reshape(-1, size).mT)
            else:
                vectors = argument if count == rows else argument.reshape(count, 1, size)
                result = vectors @ result.reshape(count, -1, size).mT
            count = rows * group
        return result if len(result) == rows else result.reshape(rows, group, -1)

    def expand(self, parts: Parts) -> Array:
        return parts["weights"]

    def dense(self, rows: Array) -> Array:
        weights = self.arrays["weights"]
        return weights.numpy(rows) if isinstance(rows, np.ndarray) else weights(rows)


class _Factored(Table):
    """A sum of `rank` outer products, with a factor for each axis: `axis0`, `axis1` and so on."""

    @cached_property
    def axes(self) -> list[str]:
        return [f"axis{axis}" for axis in range(sum(n.startswith("axis") for n in self.arrays))]

    @property
    def factors(self) -> list[Rows]:
        return [self.arrays[axis] for axis in self.axes]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(factor.shape[-1] for factor in self.factors)

    def _outer(self, first: Array, others: Sequence[Array]) -> Array:
        """Sum the outer products of a (rows, rank, size) factor and others of any batch shape."""
        *middle, last = others
        for factor in middle:
            first = flat(first[..., :, None] * factor[..., None, :], 2)
        return (first.mT @ last).reshape(len(first), *self.shape)


class LowRank(_Factored):
    """Each lemma has factors of its own: (lemmas, rank, size)."""

    form = "low-rank"

    def is_consistent(self) -> bool:
        starts = {factor.shape[:-1] for factor in self.factors}
        return len(self.factors) > 1 and [(s[0], len(s)) for s in starts] == [(len(self.keys), 2)]

    def contract_groups(self, parts: Parts, *arguments: Array) -> Array:
        result, *inputs = (parts[axis] for axis in self.axes)
        weights: Array = 1
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * (argument @ factor.mT)
        return weights @ result

    def expand(self, parts: Parts) -> Array:
        first, *others = (parts[axis] for axis in self.axes)
        return self._outer(first, others)


class NearIdentity(LowRank):
    """A square map that is the identity plus low-rank factors."""

    form = "near-identity"

    def is_consistent(self) -> bool:
        return super().is_consistent() and self.shape == self.shape[:1] * 2

    def contract_groups(self, parts: Parts, *arguments: Array) -> Array:
        return super().contract_groups(parts, *arguments) + arguments[0]

    def expand(self, parts: Parts) -> Array:
        change = super().expand(parts)
        return change + library(change).eye(self.shape[0], dtype=change.dtype, device=change.device)


class SharedFactor(_Factored):
    """All lemmas share the factors, (rank, size), and differ in their `weights`, (lemmas, rank)."""

    form = "shared-factor"

    def is_consistent(self) -> bool:
        wanted = {(len(self.keys), *factor.shape[:-1]) for factor in self.factors}
        return len(self.factors) > 1 and wanted == {self.arrays["weights"].shape}

    def is_shared(self, array: str) -> bool:
        return array != "weights"

    def contract_groups(self, parts: Parts, *arguments: Array) -> Array:
        result, *inputs = (parts[axis] for axis in self.axes)
        weights = parts["weights"][:, None]
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * _by_matrix(argument, factor.mT)
        return _by_matrix(weights, result)

    def expand(self, parts: Parts) -> Array:
        first, *others = (parts[axis] for axis in self.axes)
        return self._outer(parts["weights"][:, :, None] * first, others)


def _by_matrix(groups: Array, matrix: Array) -> Array:
    """Multiply every vector of every group by one matrix, in one product and not one a group."""
    product = groups.reshape(-1, len(matrix)) @ matrix
    return product.reshape(*groups.shape[:-1], matrix.shape[1])


def _is_cached(table: Table, name: str) -> bool:
    return isinstance(getattr(type(table), name, None), cached_property)


FORMS: dict[str, type[Table]] = {
    table.form: table for table in (Dense, LowRank, NearIdentity, SharedFactor)
}
