"""The primitives as emitters of graph nodes, with records and neutral values worked away.

Neutral is whatever changes nothing: it drops out of a sum or a product, and a function of it
alone is neutral again.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from ccgcomp.language.types import SCALAR, Data, Product, Record, Space, size
from ccgcomp.semantics.graph import Graph, Operation

Emitter = Callable[..., Any]
"""Takes the graph and its operands' values, and gives the result's."""


def record(fields: list[Any]) -> tuple[Any, ...] | None:
    return None if fields.count(None) == len(fields) else tuple(fields)


class Operations:
    """Those of a lexicon with `dim` dimensions."""

    def __init__(self, dim: int) -> None:
        self.dim = dim
        self.operation: Callable[..., Operation] = cache(self._operation)

    def _operation(self, name: str, width: int, detail: Any = None, *_widths: int) -> Operation:
        return Operation(name, width, detail)

    def constant(self, value: float, space: Space = SCALAR) -> Operation:
        return self.operation("constant", size(space, self.dim), value)

    def ones(self, space: Space) -> Operation:
        """What stands for neutral in an outer product or a contraction."""
        return self.constant(size(space, self.dim) ** -0.5, space)

    def emitter(self, name: str, types: tuple[Data, ...], result: Data) -> Emitter:
        if name == "first":
            return self._fieldwise(name, types, result) if isinstance(result, Record) else _first
        if name == "concat":
            return self._concat(types, result)
        if isinstance(result, Record):
            return self._fieldwise(name, types, result)
        widths = [size(type_, self.dim) for type_ in types]
        matrix = types[0]
        shape = None
        if name == "transpose" and isinstance(matrix, Product):
            shape = size(matrix.left, self.dim), size(matrix.right, self.dim)
        operation = self.operation(name, size(result, self.dim), shape, *widths)
        if len(types) == 1:
            return lambda graph, a: a if a is None else graph.emit(operation, (a,))
        if name == "mix":
            add = self.emitter("add", types[1:], result)
            return lambda graph, *all_: (
                add(graph, *all_[1:]) if None in all_ else graph.emit(operation, all_)
            )
        without_left, without_right = self._with_neutral(name, operation, types)

        def emit(graph: Graph, a: Any, b: Any) -> Any:
            if a is None:
                return b if b is None else without_left(graph, b)
            return without_right(graph, a) if b is None else graph.emit(operation, (a, b))

        return emit

    def _with_neutral(
        self, name: str, operation: Operation, types: tuple[Any, ...]
    ) -> tuple[Emitter, Emitter]:
        """What an operation makes of its right operand alone, and of its left alone."""
        left, right = types
        if name in ("outer", "contract"):
            a, b = self.ones(left), self.ones(right)
            return (
                _drop if name == "contract" else lambda g, x: g.emit(operation, (g.emit(a), x)),
                lambda g, x: g.emit(operation, (x, g.emit(b))),
            )
        if name == "multiply" and left != right:
            return (_keep, _drop) if left == SCALAR else (_drop, _keep)
        if name == "subtract":
            return self.emitter("negate", (right,), right), _keep
        special = {"divide": (_drop, _keep), "flip": (_keep, _drop), "dot": (_drop, _drop)}
        return special.get(name, (_keep, _keep))

    def _fieldwise(self, name: str, types: tuple[Data, ...], result: Record) -> Emitter:
        """Any operand that is not a record is a scalar, which every field shares."""
        emitters = [
            self.emitter(name, tuple(space if type_ == result else type_ for type_ in types), space)
            for _, space in result.fields
        ]
        is_record = [type_ == result for type_ in types]
        if name in ("multiply", "divide") and not all(is_record):
            # A neutral field stays so when scaled, though it is a scalar itself.
            place = is_record.index(True)
            emitters = [_strict(emit, place) for emit in emitters]

        def add(graph: Graph, a: Any, b: Any) -> Any:
            if a is None or b is None:
                return a or b
            fields = zip(emitters, a, b, strict=True)
            return tuple(
                [y if x is None else x if y is None else emit(graph, x, y) for emit, x, y in fields]
            )

        def emit(graph: Graph, *operands: Any) -> Any:
            columns = [
                operand if has_fields and operand else (operand,) * len(emitters)
                for operand, has_fields in zip(operands, is_record, strict=True)
            ]
            return record(
                [emit(graph, *row) for emit, *row in zip(emitters, *columns, strict=True)]
            )

        return add if name == "add" else emit  # sums are most of a model's work

    def _concat(self, types: tuple[Data, ...], result: Data) -> Emitter:
        spaces = [[s for _, s in t.fields] if isinstance(t, Record) else [t] for t in types]
        zeros = [self.constant(0.0, space) for group in spaces for space in group]
        operation = self.operation(
            "concat", size(result, self.dim), None, *(z.width for z in zeros)
        )

        def emit(graph: Graph, *operands: Any) -> Any:
            parts: list[Any] = []
            for operand, group in zip(operands, spaces, strict=True):
                parts += operand if isinstance(operand, tuple) else [operand] * len(group)
            if len(parts) == 1 or record(parts) is None:
                return parts[0]
            nodes = [graph.emit(z) if p is None else p for p, z in zip(parts, zeros, strict=True)]
            return graph.emit(operation, tuple(nodes))

        return emit


def _first(_: Graph, a: Any, b: Any) -> Any:
    return b if a is None else a


def _keep(_: Graph, value: Any) -> Any:
    return value


def _drop(_: Graph, value: Any) -> None:
    return None


def _strict(emit: Emitter, place: int) -> Emitter:
    return lambda graph, *operands: None if operands[place] is None else emit(graph, *operands)
