"""A program run on torch's tensors: on any device, and with gradients in one reverse sweep."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from ccgcomp.compiler.executor import Buffers, Call, Executor, Params
from ccgcomp.compiler.operations import Operation
from ccgcomp.compiler.program import Program
from ccgcomp.lexicon.store import Lexicon

_SIGNS = {"add": (1, 1), "subtract": (1, -1), "negate": (-1,)}


def execute(program: Program, lexicon: Lexicon, params: Params, width: int) -> Tensor:
    """Return a row for each text, with gradients to the tables and parameters that want them."""
    executor = TensorExecutor(program, lexicon, params, width)
    if torch._C._are_functorch_transforms_active():  # `torch.func` sees only torch's operations
        return executor.forward()
    if not torch.is_grad_enabled() or not (inputs := executor.trainable()):
        return executor.forward(fused=True)
    rows: Tensor = _Sweep.apply(executor, *inputs)
    return rows


class TensorExecutor(Executor):
    """Where autograd is on, `forward` is differentiable too, but slowly."""

    def __init__(self, program: Program, lexicon: Lexicon, params: Params, width: int) -> None:
        super().__init__(program, lexicon, params, width, program.to(lexicon.device).indices)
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

    def _read(self, table: str, array: str, rows: Tensor | None) -> Tensor:
        return self.tables[table].arrays[array](rows, self.weights[table][array])

    def _pull_back(
        self, call: Call, buffers: Buffers, gradients: Buffers, totals: dict[Tensor, Tensor]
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
            parts, operands = dict(self._parts(call)), call.gather(buffers)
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
    def forward(ctx: Any, executor: TensorExecutor, *inputs: Tensor) -> Tensor:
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


def _total(totals: dict[Tensor, Tensor], tensor: Tensor) -> Tensor:
    """Return a tensor's gradient so far. It is float32, and autograd casts it at the end."""
    if tensor not in totals:
        totals[tensor] = torch.zeros_like(tensor, dtype=torch.float32)
    return totals[tensor]
