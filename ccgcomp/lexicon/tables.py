"""Tables: a tensor for each lemma, held whole or as factors.

A shape is the result's size and then the arguments', last taken first. So a verb's cube is
(sentence, subject, object), and is applied to the object and then the subject.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ccgcomp.support.rows import Precision, Rows

Parts = Mapping[str, Tensor]
"""Of each array of a table, the rows of some lemmas; or all of it, if lemmas share it."""


class Table(nn.Module):
    """A tensor for each key. A tensor that all words share has the one key ""."""

    form: ClassVar[str]

    def __init__(
        self,
        keys: Sequence[str],
        arrays: Mapping[str, Tensor | Rows],
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.keys = list(keys)
        self.provenance = dict(provenance or {})
        self.arrays: dict[str, Rows] = {}
        for name, array in arrays.items():
            self.arrays[name] = array if isinstance(array, Rows) else Rows(array)
            self.add_module(name, self.arrays[name])

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, so that equal tables pickle alike."""
        state = super().__getstate__()
        return {name: value for name, value in state.items() if not _is_cached(self, name)}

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

    def contract(self, parts: Parts, *arguments: Tensor) -> Tensor:
        """Return each selected tensor, applied to its own row of each argument."""
        groups = [argument.unsqueeze(1) for argument in arguments]
        return self.contract_groups(parts, *groups).squeeze(1)

    def contract_groups(self, parts: Parts, *arguments: Tensor) -> Tensor:
        """Apply each selected tensor to a group of vectors: arguments are (rows, group, size)."""
        raise NotImplementedError

    def expand(self, parts: Parts) -> Tensor:
        """Return each selected tensor in full."""
        raise NotImplementedError

    def select(self, rows: Tensor) -> Parts:
        arrays = self.arrays.items()
        return {name: array(None if self.is_shared(name) else rows) for name, array in arrays}

    @cached_property
    def numbers_per_row(self) -> int:
        """How many numbers `select` copies for each row."""
        arrays = self.arrays.items()
        return sum(a.values.shape[1:].numel() for name, a in arrays if not self.is_shared(name))

    def forward(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        """Return each row's tensor, applied to its own row of each argument."""
        step = max(1, (1 << 20) // max(1, self.numbers_per_row))
        chunks = zip(*(tensor.split(step) for tensor in (rows, *arguments)), strict=True)
        return torch.cat([self.contract(self.select(some), *own) for some, *own in chunks])

    def dense(self, rows: Tensor) -> Tensor:
        """Return each row's tensor in full."""
        return self.expand(self.select(rows))

    def whole(self) -> Tensor:
        """Return every row's tensor."""
        device = next(iter(self.arrays.values())).values.device
        return self.dense(torch.arange(len(self.keys), device=device))

    def stored_as(self, precision: Precision) -> "Table":
        arrays = {name: array.stored_as(precision) for name, array in self.arrays.items()}
        return type(self)(self.keys, arrays, self.provenance)


class Dense(Table):
    """`weights` is (lemmas, *shape)."""

    form = "dense"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.arrays["weights"].values.shape[1:])

    def is_consistent(self) -> bool:
        return bool(self.shape) and len(self.arrays["weights"].values) == len(self.keys)

    def is_shared(self, array: str) -> bool:
        return len(self.keys) == 1

    def contract_groups(self, parts: Parts, *arguments: Tensor) -> Tensor:
        result = parts["weights"]
        if not arguments:
            return result.flatten(1).unsqueeze(1)
        count = len(result)  # of matrices: at first one for a whole group, or for all groups
        for argument in arguments:
            rows, group, size = argument.shape
            if count == 1:
                result = linear(argument, result.reshape(-1, size))
            else:
                vectors = argument if count == rows else argument.reshape(count, 1, size)
                result = vectors.bmm(result.reshape(count, -1, size).mT)
            count = rows * group
        return result if len(result) == rows else result.view(rows, group, -1)

    def expand(self, parts: Parts) -> Tensor:
        return parts["weights"]

    def dense(self, rows: Tensor) -> Tensor:
        weights: Tensor = self.arrays["weights"](rows)
        return weights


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
        return tuple(factor.values.shape[-1] for factor in self.factors)

    def _outer(self, first: Tensor, others: Sequence[Tensor]) -> Tensor:
        """Sum the outer products of a (rows, rank, size) factor and others of any batch shape."""
        *middle, last = others
        for factor in middle:
            first = (first[..., :, None] * factor[..., None, :]).flatten(2)
        return (first.transpose(1, 2) @ last).unflatten(1, self.shape[:-1])


class LowRank(_Factored):
    """Each lemma has factors of its own: (lemmas, rank, size)."""

    form = "low-rank"

    def is_consistent(self) -> bool:
        starts = {factor.values.shape[:-1] for factor in self.factors}
        return len(self.factors) > 1 and [(s[0], len(s)) for s in starts] == [(len(self.keys), 2)]

    def contract_groups(self, parts: Parts, *arguments: Tensor) -> Tensor:
        result, *inputs = (parts[axis] for axis in self.axes)
        weights = result.new_ones(())
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * (argument @ factor.mT)
        return weights @ result

    def expand(self, parts: Parts) -> Tensor:
        first, *others = (parts[axis] for axis in self.axes)
        return self._outer(first, others)


class NearIdentity(LowRank):
    """A square map that is the identity plus low-rank factors."""

    form = "near-identity"

    def is_consistent(self) -> bool:
        return super().is_consistent() and self.shape == self.shape[:1] * 2

    def contract_groups(self, parts: Parts, *arguments: Tensor) -> Tensor:
        return super().contract_groups(parts, *arguments) + arguments[0]

    def expand(self, parts: Parts) -> Tensor:
        change = super().expand(parts)
        return change + torch.eye(self.shape[0], device=change.device)


class SharedFactor(_Factored):
    """All lemmas share the factors, (rank, size), and differ in their `weights`, (lemmas, rank)."""

    form = "shared-factor"

    def is_consistent(self) -> bool:
        wanted = {(len(self.keys), *factor.values.shape[:-1]) for factor in self.factors}
        return len(self.factors) > 1 and wanted == {tuple(self.arrays["weights"].values.shape)}

    def is_shared(self, array: str) -> bool:
        return array != "weights"

    def contract_groups(self, parts: Parts, *arguments: Tensor) -> Tensor:
        result, *inputs = (parts[axis] for axis in self.axes)
        weights = parts["weights"][:, None]
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * (argument @ factor.T)
        return weights @ result

    def expand(self, parts: Parts) -> Tensor:
        first, *others = (parts[axis] for axis in self.axes)
        return self._outer(parts["weights"][:, :, None] * first, others)


def _is_cached(table: Table, name: str) -> bool:
    return isinstance(getattr(type(table), name, None), cached_property)


FORMS: dict[str, type[Table]] = {
    table.form: table for table in (Dense, LowRank, NearIdentity, SharedFactor)
}
