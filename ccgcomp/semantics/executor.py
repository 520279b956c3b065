"""The executor: like operations of many sentences, run as one differentiable torch call."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ccgcomp.lexicon.store import Lexicon
from ccgcomp.semantics.graph import Graph, Operation

_BATCH_NUMBERS = 1 << 21  # in one call, so that wide operands stay in the cache
_TINY = 1e-30


def unit(vectors: Tensor) -> Tensor:
    """Rows of length one. They are scaled first, as their squares might underflow."""
    vectors = vectors / vectors.detach().abs().amax(-1, keepdim=True).clamp_min(_TINY)
    return torch.nn.functional.normalize(vectors, dim=-1)


def _flip(share: Tensor, vectors: Tensor) -> Tensor:
    """The flipped dimensions are spread evenly, since the first may carry more than the last."""
    marks = (torch.arange(vectors.shape[1] + 1, device=vectors.device) * share + 1e-4).floor()
    return torch.where(marks.diff() > 0, -vectors, vectors)


_KERNELS: dict[str, Callable[..., Tensor]] = {
    "add": torch.add,
    "subtract": torch.sub,
    "negate": torch.neg,
    "multiply": torch.mul,
    "divide": torch.div,
    "max": torch.maximum,
    "min": torch.minimum,
    "log": torch.log,
    "relu": torch.relu,
    "sqrt": torch.sqrt,
    "tanh": torch.tanh,
    "unit": unit,
    "flip": _flip,
    "mix": lambda weight, a, b: torch.lerp(b, a, weight),
    "dot": lambda a, b: (a * b).sum(1, keepdim=True),
    "concat": lambda *parts: torch.cat(parts, 1),
    "outer": lambda a, b: (a[:, :, None] * b[:, None, :]).flatten(1),
    "contract": lambda m, v: (m.unflatten(1, (-1, v.shape[1])) @ v[:, :, None])[:, :, 0],
}


def execute(graph: Graph, roots: list[int], lexicon: Lexicon) -> Tensor:
    """A row for each root. They must have one width."""
    batches = graph.batches(roots)
    device = lexicon.device
    # The results of each width share one buffer, in which each batch has a run of rows.
    slots = np.zeros(len(graph.nodes), np.int64)
    heights: Counter[int] = Counter()
    for operation, nodes in batches:
        slots[nodes] = heights[operation.width] + np.arange(len(nodes))
        heights[operation.width] += len(nodes)
    buffers = {
        width: torch.empty(height, width, device=device) for width, height in heights.items()
    }

    def gather(nodes: Any) -> Tensor:
        rows = torch.from_numpy(slots[nodes]).to(device)
        return buffers[graph.nodes[nodes[0]][0].width].index_select(0, rows)

    for operation, nodes in batches:
        widths = [graph.nodes[operand][0].width for operand in graph.nodes[nodes[0]][2]]
        step = max(1, _BATCH_NUMBERS // max([operation.width, *widths]))
        for start in range(0, len(nodes), step):
            _, rows, operands = zip(
                *(graph.nodes[n] for n in nodes[start : start + step]), strict=True
            )
            inputs = [gather(column) for column in np.array(operands, np.int64).T]
            first = int(slots[nodes[start]])
            buffers[operation.width][first : first + len(rows)] = _run(
                operation, rows, inputs, lexicon
            )
    return gather(roots)


def _run(operation: Operation, rows: Any, inputs: list[Tensor], lexicon: Lexicon) -> Tensor:
    match operation.name:
        case "constant":
            return torch.tensor(operation.detail, device=lexicon.device)
        case "unknown":
            return lexicon.unknown(rows)
        case "table":
            table = lexicon.tables[operation.detail]
            index = torch.tensor(rows, device=lexicon.device)
            return table(index, *inputs) if inputs else table.dense(index).flatten(1)
        case "transpose":
            return inputs[0].unflatten(1, operation.detail).transpose(1, 2).flatten(1)
    return _KERNELS[operation.name](*inputs)
