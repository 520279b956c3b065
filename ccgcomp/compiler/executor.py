"""The executor: each batch of a program as one call to a kernel or to an array library."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ccgcomp.compiler.fused import Buffer, run_fused
from ccgcomp.compiler.operations import Operation
from ccgcomp.compiler.primitives import PRIMITIVES
from ccgcomp.compiler.program import Program, Segment
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Parts
from ccgcomp.support.arrays import Array, as_array, flat, is_tensor, library, take

_CPU_CALL_NUMBERS = 1 << 18  # in one call, so that wide operands stay in the cache
_GPU_CALL_NUMBERS = 1 << 22

Params = Mapping[str, float | Array]
Buffers = dict[int, Array]
"""For each width, a row for each node that has it."""


class Call(NamedTuple):
    """A batch, or as much of one as runs at once."""

    operation: Operation
    slots: slice
    rows: Any
    """For a table or an unknown word, the row of each node."""
    operands: Sequence[Array]
    """For each operand, the slot of each node's."""

    def gather(self, buffers: Buffers) -> list[Array]:
        """Return a copy of each operand."""
        pairs = zip(self.operation.inputs, self.operands, strict=True)
        return [take(buffers[width], slots) for width, slots in pairs]


class Executor:
    """One run of a program, on numpy's arrays or, if its `indices` are a tensor, on torch's."""

    def __init__(
        self, program: Program, lexicon: Lexicon, params: Params, width: int, indices: Array = None
    ) -> None:
        self.program, self.lexicon, self.params, self.width = program, lexicon, params, width
        self.indices = as_array(program.indices) if indices is None else indices
        self._is_cpu = getattr(self.indices, "is_cpu", True)
        self._call_numbers = _CPU_CALL_NUMBERS if self._is_cpu else _GPU_CALL_NUMBERS
        names = [name for name, keys in program.signature.keys if keys]
        self.tables = {name: lexicon.tables[name] for name in names}

    @np.errstate(all="ignore")  # the caller looks for numbers that are not finite
    def forward(self, kept: list[Buffers] | None = None, *, fused: bool = False) -> Array:
        """Return a row for each text, and add each segment's buffers to `kept`.

        With `fused`, a kernel does much of the CPU's work, which autograd then cannot follow.
        """
        xp = library(self.indices)
        empty = partial(xp.empty, dtype=xp.float32, device=self.indices.device)
        rows = empty((len(self.program), self.width))
        first = 0
        for segment in self.program.segments:
            buffers = {width: empty((n, width)) for width, n in segment.buffers.items()}
            self._fill(segment, buffers, fused and self._is_cpu)
            rows[first : first + segment.texts] = take(buffers[self.width], self._roots(segment))
            first += segment.texts
            if kept is not None:
                kept.append(buffers)
        return rows

    def _roots(self, segment: Segment) -> Array:
        return self.indices[segment.end - segment.texts : segment.end]

    @cached_property
    def _matrices(self) -> dict[str, Buffer]:
        """The tables in which each word has a whole matrix of its own, in float32."""
        matrices = {}
        for name, table in self.tables.items():
            if isinstance(table, Dense) and not table.is_shared("weights"):
                values = table.arrays["weights"].held.values
                if values.ndim == 3 and values.dtype == library(values).float32:
                    matrices[name] = as_array(values)
        return matrices

    def _fill(self, segment: Segment, buffers: Buffers, fused: bool) -> None:
        """Run a segment's batches in order."""
        operations = self.program.graph.operations
        if fused:
            arrays = {width: as_array(buffer) for width, buffer in buffers.items()}
            run = partial(run_fused, arrays, self._matrices)
            indices = as_array(self.indices)[segment.start :]
        for number, size, slot, start in segment.batches.tolist():
            if not (fused and run(operations[number], slot, size, indices[start:])):
                for call in self._calls(segment, number, size, slot, start):
                    self._run(call, segment, buffers)

    def _calls(
        self, segment: Segment, number: int, size: int, slot: int, start: int
    ) -> Iterator[Call]:
        """Yield the call of one of a segment's batches, or several calls if it is large."""
        name, width, detail, inputs = operation = self.program.graph.operations[number]
        has_rows = name in ("table", "unknown")
        own = self.tables[detail].numbers_per_row if name == "table" else 1
        step = max(1, self._call_numbers // max(width, own, *inputs))
        for first in range(0, size, step):
            count, begin = min(step, size - first), segment.start + start + first
            starts = range(begin, begin + size * (has_rows + len(inputs)), size)
            columns = [self.indices[column : column + count] for column in starts]
            slots = slice(slot + first, slot + first + count)
            yield Call(operation, slots, columns[0] if has_rows else None, columns[has_rows:])

    def _run(self, call: Call, segment: Segment, buffers: Buffers) -> None:
        operation = call.operation
        result: Array
        match operation.name:
            case "constant":
                result = operation.detail
            case "parameter":
                value = self.params[operation.detail]
                result = value if is_tensor(value) else float(value)
            case "basis":
                axes = library(self.indices).arange(operation.width, device=self.indices.device)
                result = axes == operation.detail
            case "unknown":
                made = self.lexicon.unknown(
                    segment.words, convert_to_numpy=not is_tensor(call.rows)
                )
                result = take(made, call.rows)
            case _:
                result = self._compute(operation, self._parts(call), call.gather(buffers))
        buffers[operation.width][call.slots] = result

    def _parts(self, call: Call) -> Parts:
        """Return what a call reads of each array of its table."""
        if call.operation.name != "table":
            return {}
        name = call.operation.detail
        table = self.tables[name]
        return {
            array: self._read(name, array, None if table.is_shared(array) else call.rows)
            for array in table.arrays
        }

    def _read(self, table: str, array: str, rows: Array | None) -> Array:
        return self.tables[table].arrays[array].numpy(rows)

    def _compute(self, operation: Operation, parts: Parts, operands: list[Array]) -> Array:
        if operation.name == "table":
            table = self.tables[operation.detail]
            return table.contract(parts, *operands) if operands else flat(table.expand(parts))
        return PRIMITIVES[operation.name](*operands, *operation.detail)
