"""Programs: texts compiled for a model, which can be kept and run many times.

A program schedules a graph's nodes in batches, each of one operation and needing no later batch.
Results of one width share a buffer, in which each batch has a run of rows: its slots.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.binding import Signature
from ccgcomp.compiler.graph import OPERANDS, OPERATION, ROW, Graph, Indices, concatenate
from ccgcomp.support.arrays import Array, as_array, as_tensor, is_tensor
from ccgcomp.support.kernels import jit

if TYPE_CHECKING:
    import torch

_SEGMENT_NUMBERS = 1 << 23  # few enough that the allocator reuses one segment's buffers


class Segment(NamedTuple):
    """Some of a program's texts, which run together and share nothing with the others."""

    batches: Indices
    """For each batch: its operation, its size, its first slot, and where its indices start."""
    buffers: dict[int, int]
    """For each width, the number of slots."""
    start: int
    """Where its part of the program's `indices` starts."""
    end: int
    texts: int
    words: Sequence[str]
    """The words that need a vector from their spelling."""


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """Texts compiled to tensor operations, by `Composer.compile`, for `Composer.run`.

    It holds no weight and no parameter, so it stays valid while they are trained. It pickles,
    and `program[indices]` is the program of a minibatch.

    >>> from ccgcomp import Composer
    >>> composer = Composer.load()
    >>> program = composer.compile(["dogs bark", "cats sleep", "owls hunt mice"])
    >>> len(program), composer.run(program[[2, 0]]).shape
    (3, torch.Size([2, 768]))
    """

    signature: Signature
    graph: Graph
    segments: tuple[Segment, ...]
    indices: Array
    """For each batch, its tables' rows and each operand's slots; then its segment's roots'."""

    @classmethod
    def of(cls, graph: Graph, roots: Indices, signature: Signature) -> Program:
        """Schedule what some roots of a graph need."""
        parts, segments, indices = [], [], [np.zeros(0, np.int32)]
        start = 0
        while len(roots):
            parts.append(part := graph.subgraph(roots, _SEGMENT_NUMBERS))
            segment, own = _schedule(part, start)
            segments.append(segment)
            indices.append(own)
            start, roots = segment.end, roots[segment.texts :]
        whole = concatenate(parts or [graph.subgraph(roots)])
        return cls(signature, whole, tuple(segments), np.concatenate(indices))

    def to(self, device: torch.device | str) -> Program:
        """Return the same program with its indices on a device, where they go in one copy."""
        return replace(self, indices=as_tensor(self.indices, device))

    def __len__(self) -> int:
        return len(self.graph.roots)

    def __getitem__(
        self, texts: int | slice | Sequence[int] | NDArray[Any] | torch.Tensor
    ) -> Program:
        """Return the program of some texts: one, a slice, a list of positions, or a mask."""
        index: Any = as_array(texts) if is_tensor(texts) else texts
        roots = self.graph.roots[list(index) if isinstance(index, tuple) else index]
        program = Program.of(self.graph, np.array(roots).ravel(), self.signature)
        return program.to(self.indices.device) if is_tensor(self.indices) else program

    def __repr__(self) -> str:
        batches = sum(len(segment.batches) for segment in self.segments)
        return (
            f"<Program of {len(self):,} texts for model {self.signature.model}:"
            f" {len(self.graph.nodes):,} nodes in {batches:,} batches>"
        )


def _schedule(graph: Graph, start: int) -> tuple[Segment, Indices]:
    """Schedule a graph that has no node which its roots do not need, and give its indices."""
    widths = sorted({operation.width for operation in graph.operations})
    buffers = np.array([widths.index(each.width) for each in graph.operations], np.int32)
    order, ends = _order(graph.nodes, len(graph.operations))
    batches, indices, sizes = _lay_out(graph.nodes, graph.roots, order, ends, buffers)
    slots, end = dict(zip(widths, sizes.tolist(), strict=False)), start + len(indices)
    return Segment(batches.copy(), slots, start, end, len(graph.roots), graph.words), indices


@jit
def _order(nodes: Indices, operations: int) -> tuple[Indices, Indices]:
    """Return the nodes in the order of running, and where each batch ends.

    The next batch is all the ready nodes of the operation that has the longest chain waiting on
    one of them. So an operation waits, and gathers nodes, until it holds something up.
    """
    count, columns = nodes.shape
    heights = np.zeros(count, np.int32)
    missing = np.zeros(count, np.int32)  # operands that have not run
    # Linked lists: of the edges to each node's users, and of each operation's ready nodes.
    first_use, next_use = np.full(count, -1, np.int64), np.empty(count * columns, np.int64)
    first_ready, next_ready = np.full(operations, -1, np.int32), np.empty(count, np.int32)
    urgency = np.full(operations, -1, np.int32)

    def make_ready(node: int) -> None:
        operation = nodes[node, OPERATION]
        next_ready[node], first_ready[operation] = first_ready[operation], node
        urgency[operation] = max(urgency[operation], heights[node])

    for node in range(count - 1, -1, -1):
        for column in range(OPERANDS, columns):
            operand, edge = nodes[node, column], node * columns + column
            if operand >= 0:
                heights[operand] = max(heights[operand], heights[node] + 1)
                missing[node] += 1
                next_use[edge], first_use[operand] = first_use[operand], edge
        if not missing[node]:
            make_ready(node)
    order, ends = np.empty(count, np.int32), np.empty(count, np.int32)
    done = batches = 0
    while done < count:
        chosen, start = 0, done
        for other in range(operations):
            chosen = other if urgency[other] > urgency[chosen] else chosen
        ready = first_ready[chosen]
        first_ready[chosen] = urgency[chosen] = -1
        while ready >= 0:
            order[done], ready = ready, next_ready[ready]
            done += 1
        for position in range(start, done):
            use = first_use[order[position]]
            while use >= 0:
                user, use = use // columns, next_use[use]
                missing[user] -= 1
                if not missing[user]:
                    make_ready(user)
        ends[batches] = done
        batches += 1
    return order, ends[:batches]


@jit
def _lay_out(
    nodes: Indices, roots: Indices, order: Indices, ends: Indices, buffers: Indices
) -> tuple[Indices, Indices, Indices]:
    """Return the batches, their indices, and the size of each buffer."""
    batches = np.empty((len(ends), 4), np.int32)
    indices = np.empty(nodes.size + len(roots), np.int32)
    slots, sizes = np.empty(len(nodes), np.int32), np.zeros(len(buffers), np.int32)
    start = cursor = 0
    for batch in range(len(ends)):
        members = order[start : ends[batch]]
        operation = nodes[members[0], OPERATION]
        buffer = buffers[operation]
        batches[batch, 0], batches[batch, 1] = operation, len(members)
        batches[batch, 2], batches[batch, 3] = sizes[buffer], cursor
        for node in members:
            slots[node] = sizes[buffer]
            sizes[buffer] += 1
        for column in range(ROW, nodes.shape[1]):
            if nodes[members[0], column] >= 0:
                for node in members:
                    value = nodes[node, column]
                    indices[cursor] = value if column == ROW else slots[value]
                    cursor += 1
        start = ends[batch]
    for root in roots:
        indices[cursor] = slots[root]
        cursor += 1
    return batches, indices[:cursor], sizes
