"""The executor: each batch of a program as one torch call, and gradients in one reverse sweep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ccgcomp.compiler.fused import Buffer, run_fused
from ccgcomp.compiler.operations import Operation
from ccgcomp.compiler.primitives import PRIMITIVES
from ccgcomp.compiler.program import Program, Segment
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense, Parts

_CPU_CALL_NUMBERS = 1 << 18  # in one call, so that wide operands stay in the cache
_GPU_CALL_NUMBERS = 1 << 22
_SIGNS = {"add": (1, 1), "subtract": (1, -1), "negate": (-1,)}

Params = Mapping[str, float | Tensor]
Buffers = dict[int, Tensor]
"""For each width, a row for each node that has it."""


class _Call(NamedTuple):
    """A batch, or as much of one as runs at once."""

    operation: Operation
    slots: slice
    rows: Any
    """For a table or an unknown word, the row of each node."""
    operands: Sequence[Tensor]
    """For each operand, the slot of each node's."""


def execute(program: Program, lexicon: Lexicon, params: Params, width: int) -> Tensor:
    """Return a row for each text, with gradients to the tables and parameters that want them."""
    executor = Executor(program, lexicon, params, width)
    if torch._C._are_functorch_transforms_active():  # `torch.func` sees only torch's operations
        return executor.forward()
    if not torch.is_grad_enabled() or not (inputs := executor.trainable()):
        return executor.forward(fused=True)
    rows: Tensor = _Sweep.apply(executor, *inputs)
    return rows


class Executor:
    """One run of a program. Where autograd is on, `forward` is differentiable too, but slowly."""

    def __init__(self, program: Program, lexicon: Lexicon, params: Params, width: int) -> None:
        self.program, self.lexicon, self.params, self.width = program, lexicon, params, width
        self.indices = program.indices.to(lexicon.device)
        self._call_numbers = _CPU_CALL_NUMBERS if self.indices.is_cpu else _GPU_CALL_NUMBERS
        names = [name for name, keys in program.signature.keys if keys]
        self.tables = {name: lexicon.tables[name] for name in names}
        # Read now, as `functional_call` puts a module's own back before the backward pass.
        self.weights = {
            name: {array: rows.values for array, rows in table.arrays.items()}
            for name, table in self.tables.items()
        }

    def trainable(self) -> list[Tensor]:
        """Return the tables' arrays and the parameters that require gradients."""
        arrays = [values for table in self.weights.values() for values in table.values()]
        params = [value for value in self.params.values() if isinstance(value, Tensor)]
        return [tensor for tensor in dict.fromkeys(arrays + params) if tensor.requires_grad]

    def forward(self, kept: list[Buffers] | None = None, *, fused: bool = False) -> Tensor:
        """Return a row for each text, and add each segment's buffers to `kept`.

        With `fused`, a kernel does much of the CPU's work, which autograd then cannot follow.
        """
        device = self.indices.device
        rows = torch.empty(len(self.program), self.width, dtype=torch.float32, device=device)
        first = 0
        for segment in self.program.segments:
            buffers = {width: rows.new_empty(n, width) for width, n in segment.buffers.items()}
            self._fill(segment, buffers, fused and device.type == "cpu")
            rows[first : first + segment.texts] = buffers[self.width].index_select(
                0, self._roots(segment)
            )
            first += segment.texts
            if kept is not None:
                kept.append(buffers)
        return rows

    def backward(self, kept: list[Buffers], of_rows: Tensor) -> dict[Tensor, Tensor]:
        """Return the gradient of each trainable tensor that the rows depend on."""
        totals: dict[Tensor, Tensor] = {}
        segments = self.program.segments
        parts = of_rows.split([segment.texts for segment in segments]) if segments else ()
        for segment, buffers, of_roots in zip(segments, kept, parts, strict=True):
            gradients = {width: torch.zeros_like(buffer) for width, buffer in buffers.items()}
            gradients[self.width].index_add_(0, self._roots(segment), of_roots)
            calls = [c for batch in segment.batches.tolist() for c in self._calls(segment, *batch)]
            for call in reversed(calls):
                self._pull_back(call, buffers, gradients, totals)
        return totals

    def _roots(self, segment: Segment) -> Tensor:
        return self.indices[segment.end - segment.texts : segment.end]

    @cached_property
    def _matrices(self) -> dict[str, Buffer]:
        """The tables in which each word has a whole matrix of its own, in float32."""
        matrices = {}
        for name, table in self.tables.items():
            if isinstance(table, Dense) and not table.is_shared("weights"):
                values = self.weights[name]["weights"]
                if values.dim() == 3 and values.dtype is torch.float32:
                    matrices[name] = values.detach().numpy()
        return matrices

    def _fill(self, segment: Segment, buffers: Buffers, fused: bool) -> None:
        """Run a segment's batches in order."""
        operations = self.program.graph.operations
        if fused:
            arrays = {width: buffer.numpy() for width, buffer in buffers.items()}
            run = partial(run_fused, arrays, self._matrices)
            indices = self.indices.numpy()[segment.start :]
        for number, size, slot, start in segment.batches.tolist():
            if not (fused and run(operations[number], slot, size, indices[start:])):
                for call in self._calls(segment, number, size, slot, start):
                    self._run(call, segment, buffers)

    def _calls(
        self, segment: Segment, number: int, size: int, slot: int, start: int
    ) -> Iterator[_Call]:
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
            yield _Call(operation, slots, columns[0] if has_rows else None, columns[has_rows:])

    def _run(self, call: _Call, segment: Segment, buffers: Buffers) -> None:
        operation = call.operation
        result: float | Tensor
        match operation.name:
            case "constant":
                result = operation.detail
            case "parameter":
                value = self.params[operation.detail]
                result = value if isinstance(value, Tensor) else float(value)
            case "basis":
                result = (
                    torch.arange(operation.width, device=self.indices.device) == operation.detail
                )
            case "unknown":
                result = self.lexicon.unknown(segment.words).index_select(0, call.rows)
            case _:
                result = self._compute(operation, self._parts(call), _operands(call, buffers))
        buffers[operation.width][call.slots] = result

    def _parts(self, call: _Call) -> Parts:
        """Return what a call reads of each array of its table."""
        if call.operation.name != "table":
            return {}
        table, weights = self.tables[call.operation.detail], self.weights[call.operation.detail]
        return {
            array: rows(None if table.is_shared(array) else call.rows, weights[array])
            for array, rows in table.arrays.items()
        }

    def _compute(self, operation: Operation, parts: Parts, operands: list[Tensor]) -> Tensor:
        if operation.name == "table":
            table = self.tables[operation.detail]
            return table.contract(parts, *operands) if operands else table.expand(parts).flatten(1)
        return PRIMITIVES[operation.name](*operands, *operation.detail)

    def _pull_back(
        self, call: _Call, buffers: Buffers, gradients: Buffers, totals: dict[Tensor, Tensor]
    ) -> None:
        """Add what a call's gradient contributes to those of its operands and its weights."""
        name, width, detail, inputs = call.operation
        gradient = gradients[width][call.slots].clone()
        if name == "parameter":
            value = self.params[detail]
            if isinstance(value, Tensor) and value.requires_grad:
                _total(totals, value).add_(gradient.sum().to(value.device))
        elif name in _SIGNS:
            for slots, sign in zip(call.operands, _SIGNS[name], strict=True):
                gradients[width].index_add_(0, slots, gradient, alpha=sign)
        elif (trained := self._trained(call.operation)) or inputs:
            parts, operands = dict(self._parts(call)), _operands(call, buffers)
            parts |= {array: parts[array].detach() for array in trained}
            leaves = [leaf.requires_grad_() for leaf in operands + [parts[a] for a in trained]]
            with torch.enable_grad():
                result = self._compute(call.operation, parts, operands)
            pulled = torch.autograd.grad(result, leaves, gradient, materialize_grads=True)
            for own_width, slots, part in zip(inputs, call.operands, pulled, strict=False):
                gradients[own_width].index_add_(0, slots, part)
            for array, part in zip(trained, pulled[len(inputs) :], strict=True):
                total = _total(totals, self.weights[detail][array])
                if self.tables[detail].is_shared(array):
                    total.add_(part)
                else:
                    total.index_add_(0, call.rows, part)

    def _trained(self, operation: Operation) -> list[str]:
        """Return the names of the trainable arrays that an operation reads."""
        weights = self.weights[operation.detail] if operation.name == "table" else {}
        return [array for array, values in weights.items() if values.requires_grad]


class _Sweep(torch.autograd.Function):
    """A program as one step of autograd, which would copy a whole buffer for each write to it."""

    @staticmethod
    def forward(ctx: Any, executor: Executor, *inputs: Tensor) -> Tensor:
        kept: list[Buffers] = []
        rows = executor.forward(kept, fused=True)
        ctx.executor, ctx.widths = executor, [list(buffers) for buffers in kept]
        ctx.save_for_backward(*inputs, *(b for buffers in kept for b in buffers.values()))
        return rows

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        executor, saved = ctx.executor, iter(ctx.saved_tensors)
        inputs = [next(saved) for _ in ctx.needs_input_grad[1:]]
        if torch.is_grad_enabled():  # a gradient of the gradient is wanted
            rows = executor.forward()
            options: Any = {"create_graph": True, "allow_unused": True}
            return None, *torch.autograd.grad(rows, inputs, gradients, **options)
        kept = [{width: next(saved) for width in widths} for widths in ctx.widths]
        totals = executor.backward(kept, gradients[0])
        return None, *map(totals.get, inputs)


def _operands(call: _Call, buffers: Buffers) -> list[Tensor]:
    pairs = zip(call.operation.inputs, call.operands, strict=True)
    return [buffers[width].index_select(0, slots) for width, slots in pairs]


def _total(totals: dict[Tensor, Tensor], tensor: Tensor) -> Tensor:
    """Return a tensor's gradient so far. It is float32, and autograd casts it at the end."""
    if tensor not in totals:
        totals[tensor] = torch.zeros_like(tensor, dtype=torch.float32)
    return totals[tensor]
