"""The primitives as emitters of graph nodes, with records and neutral values worked away.

Neutral is whatever changes nothing: it drops out of a sum or a product, and a function of it
alone is neutral again.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from ccgcomp.language.types import SCALAR, Data, Product, Record, Space, size

NO_ROW = -1


class Operation(NamedTuple):
    """What a node computes. Nodes with equal operations can run as one batch."""

    name: str
    width: int
    """How many numbers its result has."""
    detail: Any = None
    """A table's name, a parameter's name, a constant, or the sizes that a primitive needs."""
    inputs: tuple[int, ...] = ()
    """The width of each operand."""


class Builder:
    """The nodes of a template, numbered as they are emitted. Equal nodes are one."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[Operation, tuple[int, ...], int], int] = {}

    def emit(self, operation: Operation, operands: tuple[int, ...] = (), row: int = NO_ROW) -> int:
        return self.nodes.setdefault((operation, operands, row), len(self.nodes))


Emitter = Callable[..., Any]
"""Takes a `Builder` and each operand's value: None, a node, or a tuple of those for a record."""


def record(fields: list[Any]) -> tuple[Any, ...] | None:
    """Return a record's value, which is neutral if all its fields are."""
    return None if fields.count(None) == len(fields) else tuple(fields)


class Operations:
    """Makes emitters for a lexicon with `dim` dimensions. Equal requests get the same function."""

    def __init__(self, dim: int) -> None:
        self.dim = dim
        self.emitter = cache(self._emitter)
        self.source = cache(self._source)

    def _source(self, operation: Operation, row: int = NO_ROW, *inputs: Space) -> Emitter:
        """Return the emitter of a constant, a parameter, or a table's tensor with its arguments."""
        ones = [self.ones(space) for space in inputs]

        def emit(builder: Builder, *arguments: int | None) -> int | None:
            if arguments and arguments.count(None) == len(arguments):
                return None
            pairs = zip(arguments, ones, strict=True)
            nodes = tuple([builder.emit(one) if node is None else node for node, one in pairs])
            return builder.emit(operation, nodes, row)

        return emit

    def constant(self, value: float, space: Space = SCALAR) -> Operation:
        return Operation("constant", size(space, self.dim), value)

    def ones(self, space: Space) -> Operation:
        """Return what stands for neutral in an outer product or a contraction."""
        return self.constant(size(space, self.dim) ** -0.5, space)

    def _emitter(self, name: str, types: tuple[Data, ...], result: Data) -> Emitter:
        if name == "first":
            return self._fieldwise(name, types, result) if isinstance(result, Record) else _first
        if name == "given":
            return lambda _, witness, value: None if witness is None else value
        if name == "concat":
            return self._concat(types, result)
        if isinstance(result, Record):
            return self._fieldwise(name, types, result)
        widths = tuple(size(type_, self.dim) for type_ in types)
        width, matrix = size(result, self.dim), types[0]
        sizes: tuple[int, ...] = (width,) if name == "broadcast" else ()
        if name in ("matmul", "sqrtm", "trace", "transpose") and isinstance(matrix, Product):
            sizes = (size(matrix.right, self.dim),)
        operation = Operation(name, width, sizes, widths)
        if len(types) == 1:
            return lambda builder, a: a if a is None else builder.emit(operation, (a,))
        if name == "mix":
            add = self.emitter("add", types[1:], result)
            return lambda builder, *all_: (
                add(builder, *all_[1:]) if None in all_ else builder.emit(operation, all_)
            )
        without_left, without_right = self._with_neutral(name, operation, types)

        def emit(builder: Builder, a: Any, b: Any) -> Any:
            if a is None:
                return b if b is None else without_left(builder, b)
            return without_right(builder, a) if b is None else builder.emit(operation, (a, b))

        return emit

    def _with_neutral(
        self, name: str, operation: Operation, types: tuple[Any, ...]
    ) -> tuple[Emitter, Emitter]:
        """Return what an operation makes of its right operand alone, and of its left alone."""
        left, right = types
        if name == "matmul":  # a square matrix drops out, as the identity does
            return (
                _keep if left.left == left.right else _drop,
                _keep if right.left == right.right else _drop,
            )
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
            index = is_record.index(True)
            emitters = [_strict(emit, index) for emit in emitters]

        def add(builder: Builder, a: Any, b: Any) -> Any:
            if a is None or b is None:
                return a or b
            fields = zip(emitters, a, b, strict=True)
            return tuple(
                [
                    y if x is None else x if y is None else emit(builder, x, y)
                    for emit, x, y in fields
                ]
            )

        def emit(builder: Builder, *operands: Any) -> Any:
            columns = [
                operand if has_fields and operand else (operand,) * len(emitters)
                for operand, has_fields in zip(operands, is_record, strict=True)
            ]
            return record(
                [emit(builder, *row) for emit, *row in zip(emitters, *columns, strict=True)]
            )

        return add if name == "add" else emit  # sums are most of a model's work

    def _concat(self, types: tuple[Data, ...], result: Data) -> Emitter:
        spaces = [[s for _, s in t.fields] if isinstance(t, Record) else [t] for t in types]
        zeros = [self.constant(0.0, space) for group in spaces for space in group]
        operation = Operation("concat", size(result, self.dim), (), tuple(z.width for z in zeros))

        def emit(builder: Builder, *operands: Any) -> Any:
            parts: list[Any] = []
            for operand, group in zip(operands, spaces, strict=True):
                parts += operand if isinstance(operand, tuple) else [operand] * len(group)
            if len(parts) == 1 or record(parts) is None:
                return parts[0]
            nodes = [builder.emit(z) if p is None else p for p, z in zip(parts, zeros, strict=True)]
            return builder.emit(operation, tuple(nodes))

        return emit


@cache
def field_of(index: int) -> Emitter:
    """Return the emitter that takes one field of a record."""
    return lambda _, fields: fields and fields[index]


def record_of(_: Builder, *fields: Any) -> Any:
    return record(list(fields))


def unless_neutral(_: Builder, head: Any, dependant: Any, converted: Any, both: Any) -> Any:
    """Give `both` if neither a head nor its dependant is neutral, and otherwise the other."""
    return head if dependant is None else converted if head is None else both


def if_present(_: Builder, value: Any, otherwise: Any, *witnesses: Any) -> Any:
    """Give `value` where it and any of the witnesses are not neutral."""
    return otherwise if value is None or witnesses.count(None) == len(witnesses) else value


def _first(_: Builder, a: Any, b: Any) -> Any:
    return b if a is None else a


def _keep(_: Builder, value: Any) -> Any:
    return value


def _drop(_: Builder, value: Any) -> None:
    return None


def _strict(emit: Emitter, index: int) -> Emitter:
    """Return an emitter that gives neutral whenever the operand at `index` is neutral."""
    return lambda builder, *operands: None if operands[index] is None else emit(builder, *operands)
