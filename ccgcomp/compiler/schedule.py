"""The schedule: a graph's nodes in batches, each of one operation and needing no later batch."""

from typing import NamedTuple

import numpy as np

from ccgcomp.compiler.graph import OPERANDS, OPERATION, ROW, Graph, Indices
from ccgcomp.support.kernels import jit


class Schedule(NamedTuple):
    """Results of one width share a buffer, in which each batch has a run of rows: its slots."""

    batches: Indices
    """For each batch: its operation, its size, its first slot, and where its `indices` start."""
    indices: Indices
    """For each batch, its tables' rows and then the slots of each operand; last, the roots'."""
    buffers: dict[int, int]
    """For each width, the number of slots."""


def schedule(graph: Graph) -> Schedule:
    """Schedule a graph that has no node which its roots do not need."""
    widths = sorted({operation.width for operation in graph.operations})
    buffers = np.array([widths.index(each.width) for each in graph.operations], np.int32)
    order, ends = _order(graph.nodes, len(graph.operations))
    batches, indices, sizes = _lay_out(graph.nodes, graph.roots, order, ends, buffers)
    return Schedule(batches, indices, dict(zip(widths, sizes.tolist(), strict=False)))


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
