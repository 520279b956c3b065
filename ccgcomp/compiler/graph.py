"""The graph of tensor operations that is left of some terms, as arrays of integers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.operations import Operation
from ccgcomp.support.kernels import jit

Indices = NDArray[np.int32]

ARGUMENT = -1  # in a template, in place of an operation
OPERATION, ROW, OPERANDS = range(3)  # the columns of `Graph.nodes`


@dataclass(frozen=True, eq=False)
class Graph:
    """Each node comes after its operands."""

    operations: tuple[Operation, ...]
    nodes: Indices
    """For each node its operation, its table's row and its operands, with -1 for what it lacks."""
    roots: Indices
    """The node of each term's vector."""
    words: Sequence[str]
    """The row of an `unknown` operation is one of these."""

    def widths(self) -> NDArray[np.int64]:
        """Return how many numbers each node's result has."""
        widths = np.array([operation.width for operation in self.operations], np.int64)
        return widths[self.nodes[:, OPERATION]]

    def subgraph(self, roots: Indices, numbers: int = 1 << 62) -> Graph:
        """Return what the first roots need, with equal nodes merged.

        It takes roots until their nodes hold so many numbers, and at least one.
        """
        widths = np.array([operation.width for operation in self.operations], np.int64)
        needed, taken = _reach(self.nodes, roots, widths, numbers)
        needed.sort()
        nodes, new_roots = _merge(self.nodes, needed, roots[:taken])
        unknown = _unknown(self.operations, nodes)
        kept, nodes[unknown, ROW] = np.unique(nodes[unknown, ROW], return_inverse=True)
        return Graph(self.operations, nodes, new_roots, [self.words[word] for word in kept])


def expand(
    calls: Indices,
    results: Indices,
    rows: Indices,
    words: Sequence[str],
    templates: Indices,
    operations: tuple[Operation, ...],
) -> Graph:
    """Return the graph of a tracer's calls of templates, whose roots are those calls' `results`."""
    arities = np.array([len(operation.inputs) for operation in operations], np.int32)
    nodes, roots = _expand(calls, results, rows, templates, arities, int(arities.max(initial=0)))
    return Graph(operations, nodes, roots, words)


def concatenate(graphs: Sequence[Graph]) -> Graph:
    """Join graphs of one compiler, of which the last has all the operations of the others."""
    if len(graphs) == 1:
        return graphs[0]
    last = graphs[-1]
    nodes = np.full((sum(len(g.nodes) for g in graphs), last.nodes.shape[1]), -1, np.int32)
    roots, start = [], 0
    words: list[str] = []
    for graph in graphs:
        count, columns = graph.nodes.shape
        part = nodes[start : start + count]
        part[:, :columns] = graph.nodes
        part[:, OPERANDS:][part[:, OPERANDS:] >= 0] += start
        part[_unknown(last.operations, part), ROW] += len(words)
        roots.append(graph.roots + np.int32(start))
        words += graph.words
        start += count
    return replace(last, nodes=nodes, roots=np.concatenate(roots), words=words)


def _unknown(operations: Sequence[Operation], nodes: Indices) -> NDArray[np.intp]:
    """Return the nodes whose rows are unknown words."""
    is_unknown = np.array([operation.name == "unknown" for operation in operations], bool)
    return np.flatnonzero(is_unknown[nodes[:, OPERATION]])


@jit
def _expand(
    calls: Indices, results: Indices, rows: Indices, templates: Indices, arities: Indices, most: int
) -> tuple[Indices, Indices]:
    """Copy each call's template. A call is its presence, template, word and arguments."""
    size, values, call = 0, 0, 1
    while call < len(calls):
        template = calls[call + 1]
        size += templates[template + 1]
        values += templates[template + 2]
        call += 3 + templates[template]
    nodes = np.full((size, OPERANDS + most), -1, np.int32)
    local = np.empty(size, np.int32)  # for each node of a template, the graph's
    fields = np.empty(values, np.int32)  # the results of every call, end to end
    first_field = np.empty(len(calls), np.int32)
    size, values, call = 0, 0, 1
    while call < len(calls):
        template, word = calls[call + 1], calls[call + 2]
        cursor = template + 3
        for node in range(templates[template + 1]):
            operation, column = templates[cursor], templates[cursor + 1]
            if operation == ARGUMENT:
                local[node] = fields[first_field[calls[call + 3 + column]] + templates[cursor + 2]]
                cursor += 3
                continue
            nodes[size, OPERATION] = operation
            if column >= 0:
                nodes[size, ROW] = rows[word, column]
            for index in range(arities[operation]):
                nodes[size, OPERANDS + index] = local[templates[cursor + 2 + index]]
            local[node] = size
            size += 1
            cursor += 2 + arities[operation]
        first_field[call] = values
        for index in range(cursor, cursor + templates[template + 2]):
            fields[values] = local[templates[index]] if templates[index] >= 0 else -1
            values += 1
        call += 3 + templates[template]
    roots = np.empty(len(results), np.int32)
    for index in range(len(results)):
        roots[index] = fields[first_field[results[index]]]
    return nodes[:size], roots


@jit
def _reach(
    nodes: Indices, roots: Indices, widths: NDArray[np.int64], numbers: int
) -> tuple[Indices, int]:
    """Return the nodes that the first roots need, and how many roots that is."""
    is_reached = np.zeros(len(nodes), np.bool_)
    reached = np.empty(len(nodes), np.int32)
    count = done = taken = 0
    while taken < len(roots) and (numbers > 0 or not taken):
        if not is_reached[roots[taken]]:
            is_reached[roots[taken]] = True
            reached[count] = roots[taken]
            count += 1
        taken += 1
        while done < count:
            node = reached[done]
            done += 1
            numbers -= widths[nodes[node, OPERATION]]
            for column in range(OPERANDS, nodes.shape[1]):
                operand = nodes[node, column]
                if operand >= 0 and not is_reached[operand]:
                    is_reached[operand] = True
                    reached[count] = operand
                    count += 1
    return reached[:count], taken


@jit
def _merge(nodes: Indices, needed: Indices, roots: Indices) -> tuple[Indices, Indices]:
    """Copy the needed nodes, each once: a hash table with open addressing finds the equal ones."""
    columns = nodes.shape[1]
    merged = np.empty((len(needed), columns), np.int32)
    numbers = np.empty(len(nodes), np.int32)
    table = np.full(2 * len(needed) + 1, -1, np.int32)
    count = 0
    for node in needed:
        code = 0
        for column in range(columns):
            value = nodes[node, column]
            merged[count, column] = numbers[value] if column >= OPERANDS and value >= 0 else value
            code = (code + merged[count, column]) * 2654435761 & 0x7FFFFFFF
        slot = code % len(table)
        while table[slot] >= 0:
            column = 0
            while column < columns and merged[table[slot], column] == merged[count, column]:
                column += 1
            if column == columns:
                break
            slot = (slot + 1) % len(table)
        if table[slot] < 0:
            table[slot] = count
            count += 1
        numbers[node] = table[slot]
    new_roots = np.empty(len(roots), np.int32)
    for index in range(len(roots)):
        new_roots[index] = numbers[roots[index]]
    return merged[:count], new_roots
