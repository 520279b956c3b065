"""Which rows of which tables a graph reads."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.graph import OPERATION, ROW, Graph

Rows = dict[str, NDArray[np.int64]]


def narrow(graph: Graph, tables: Container[str]) -> Rows:
    """Return the rows that a graph reads of some tables, and renumber its nodes to index those."""
    numbers: dict[str, list[int]] = {}
    for number, operation in enumerate(graph.operations):
        if operation.name == "table" and operation.detail in tables:
            numbers.setdefault(operation.detail, []).append(number)
    reached: Rows = {}
    for name, own in numbers.items():
        nodes = np.flatnonzero(np.isin(graph.nodes[:, OPERATION], own))
        if len(nodes):
            rows, graph.nodes[nodes, ROW] = np.unique(graph.nodes[nodes, ROW], return_inverse=True)
            reached[name] = rows.astype(np.int64)
    return reached


def names_read(graph: Graph) -> set[str]:
    """Return the names of the tables and the parameters that a graph reads."""
    operations = (graph.operations[number] for number in np.unique(graph.nodes[:, OPERATION]))
    return {each.detail for each in operations if each.name in ("parameter", "table")}
