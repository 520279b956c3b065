"""Tables: a tensor for each lemma, held whole or as factors.

A shape is the result's size and then the arguments', last taken first. So a verb's cube is
(sentence, subject, object), and is applied to the object and then the subject.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from ccgcomp.support.rows import Precision, Rows


class Table(nn.Module):
    """A tensor that all words share has the one key ""."""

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

    @cached_property
    def index(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    @property
    def shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    def is_consistent(self) -> bool:
        """Whether its arrays fit one another and its keys."""
        raise NotImplementedError

    def forward(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        """Each row's tensor, applied to its own row of each argument."""
        raise NotImplementedError

    def dense(self, rows: Tensor) -> Tensor:
        raise NotImplementedError

    def whole(self) -> Tensor:
        """Every row's tensor."""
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

    def forward(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        step = max(1, (1 << 20) // self.arrays["weights"].values[0].numel())
        results = []
        for start in range(0, len(rows), step):
            result = self.dense(rows[start : start + step]).flatten(1)
            for argument in arguments:
                vectors = argument[start : start + step, :, None]
                result = (result.unflatten(1, (-1, vectors.shape[1])) @ vectors)[:, :, 0]
            results.append(result)
        return torch.cat(results)

    def dense(self, rows: Tensor) -> Tensor:
        weights: Tensor = self.arrays["weights"](rows)
        return weights


class _Factored(Table):
    """A sum of `rank` outer products, with a factor for each axis: `axis0`, `axis1` and so on."""

    @property
    def factors(self) -> list[Rows]:
        count = sum(name.startswith("axis") for name in self.arrays)
        return [self.arrays[f"axis{axis}"] for axis in range(count)]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(factor.values.shape[-1] for factor in self.factors)

    def _outer(self, first: Tensor, others: Sequence[Tensor]) -> Tensor:
        """From (rows, rank, size) and further factors of any batch shape, the summed products."""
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

    def forward(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        result, *inputs = self.factors
        weights = torch.ones((), device=rows.device)
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * (factor(rows) @ argument[:, :, None])
        products: Tensor = weights.transpose(1, 2) @ result(rows)
        return products[:, 0]

    def dense(self, rows: Tensor) -> Tensor:
        first, *others = (factor(rows) for factor in self.factors)
        return self._outer(first, others)


class SharedFactor(_Factored):
    """All lemmas share the factors, (rank, size), and differ in their `weights`, (lemmas, rank)."""

    form = "shared-factor"

    def is_consistent(self) -> bool:
        wanted = {(len(self.keys), *factor.values.shape[:-1]) for factor in self.factors}
        return len(self.factors) > 1 and wanted == {tuple(self.arrays["weights"].values.shape)}

    def forward(self, rows: Tensor, *arguments: Tensor) -> Tensor:
        result, *inputs = self.factors
        weights = self.arrays["weights"](rows)
        for factor, argument in zip(reversed(inputs), arguments, strict=True):
            weights = weights * (argument @ factor().T)
        products: Tensor = weights @ result()
        return products

    def dense(self, rows: Tensor) -> Tensor:
        first, *others = (factor() for factor in self.factors)
        return self._outer(self.arrays["weights"](rows)[:, :, None] * first, others)


FORMS: dict[str, type[Table]] = {table.form: table for table in (Dense, LowRank, SharedFactor)}
