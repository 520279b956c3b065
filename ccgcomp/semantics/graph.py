"""The operation graph: what is left of a derivation's term when it is normalised."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Operation:
    """Made once for each use in a model, so nodes with the same one can run as a batch."""

    name: str
    width: int
    """How many numbers its result has."""
    detail: Any = None
    """A table's name, a constant, or a shape."""


class Graph:
    """A node is a number. Equal nodes are one, so shared subterms are computed once."""

    def __init__(self) -> None:
        self.nodes: list[tuple[Operation, Any, tuple[int, ...]]] = []
        self.numbers = 0
        """How many numbers all the results would hold."""
        self._index: dict[tuple[Operation, Any, tuple[int, ...]], int] = {}

    def emit(self, operation: Operation, operands: tuple[int, ...] = (), row: Any = None) -> int:
        key = operation, row, operands
        node = self._index.get(key)
        if node is None:
            node = self._index[key] = len(self.nodes)
            self.nodes.append(key)
            self.numbers += operation.width
        return node

    def batches(self, roots: list[int]) -> list[tuple[Operation, list[int]]]:
        """The nodes that the roots need, grouped so that no group needs a later one.

        A node runs as late as it can. That lines up the last steps of short and long sentences.
        """
        height = [-1] * len(self.nodes)
        for root in roots:
            height[root] = 0
        groups: dict[tuple[int, Operation], list[int]] = {}
        for node in range(len(self.nodes) - 1, -1, -1):
            if (own := height[node]) < 0:
                continue
            operation, _, operands = self.nodes[node]
            for operand in operands:
                if height[operand] <= own:
                    height[operand] = own + 1
            groups.setdefault((own if operands else len(height), operation), []).append(node)
        ordered = sorted(groups.items(), key=lambda group: -group[0][0])
        return [(operation, nodes) for (_, operation), nodes in ordered]
