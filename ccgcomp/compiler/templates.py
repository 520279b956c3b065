"""Expressions, and their templates: the nodes that each stands for, given its neutral operands.

An expression is a model's arithmetic, set aside until it is known which operands are neutral.

All templates lie end to end in one array of integers, which `graph.expand` reads. A template is
the numbers of its arguments, nodes and results; then for each node its operation, the column of
its word's row, and its operands; and then the node of each result. A node whose operation is
`ARGUMENT` is an argument's field, and has those two numbers in place of a column and an operand.
"""

from __future__ import annotations

from array import array
from threading import RLock
from typing import Any, NamedTuple

import numpy as np

from ccgcomp.compiler.graph import ARGUMENT, Indices
from ccgcomp.compiler.operations import NO_ROW, Builder, Emitter, Operation

Presence = bool | tuple[bool, ...]
"""Whether a value is other than neutral; for a record that is, whether each field is."""

_NODES_PER_STEP = 8


class Expression:
    """An emitter over other expressions and None, which is neutral; with no emitter, a variable."""

    __slots__ = ("emitter", "name", "number", "operands")

    def __init__(
        self, number: int, emitter: Emitter | None, operands: tuple[Operand, ...], name: str
    ) -> None:
        self.number, self.emitter, self.operands, self.name = number, emitter, operands, name


Operand = Expression | None


class Expressions:
    """Makes each expression once, so that words with equal arithmetic share their templates."""

    def __init__(self) -> None:
        self._made: dict[object, Expression] = {}

    def variable(self, name: str) -> Expression:
        return self._made.setdefault(name, Expression(len(self._made), None, (), name))

    def apply(self, emitter: Emitter, *operands: Operand) -> Operand:
        """Return an emitter applied to operands. A function of neutral alone is neutral."""
        if operands and not any(operands):
            return None
        made = Expression(len(self._made), emitter, operands, "")
        return self._made.setdefault((emitter, operands), made)


class Template(NamedTuple):
    presence: int
    """The number of its result's `Presence`, which is 0 if the result is neutral."""
    start: int
    """Where it lies in the library."""
    cost: int
    """How many evaluation steps a use of it counts for."""


class Library:
    """The templates of one model and one lexicon. It only grows, and threads may share it."""

    def __init__(self) -> None:
        self.lock = RLock()
        self._operations: dict[Operation, int] = {}
        self._presences: list[Presence] = [False]
        self._numbers: dict[Presence, int] = {False: 0}
        self._code = array("i")
        self._variants: dict[Expression, Variants] = {}

    def variants(self, expression: Expression) -> Variants:
        if expression not in self._variants:
            self._variants[expression] = Variants(self, expression)
        return self._variants[expression]

    def contents(self) -> tuple[Indices, tuple[Operation, ...]]:
        """Return the templates so far, and the operations that they name by number."""
        with self.lock:
            return np.array(self._code), tuple(self._operations)

    def add(self, variants: Variants, presences: tuple[int, ...]) -> Template:
        """Work an expression out for arguments with these presences, and keep its nodes."""
        builder = Builder()
        values: dict[Expression | None, Any] = {None: None}
        for index, variable in enumerate(variants.variables):
            values[variable] = _argument(builder, index, self._presences[presences[index]])
        for each in variants.compounds:
            assert each.emitter
            values[each] = each.emitter(builder, *[values[operand] for operand in each.operands])
        result = values[variants.compounds[-1]]
        if isinstance(result, tuple):
            presence: Presence = tuple(field is not None for field in result)
        else:
            presence, result = result is not None, (result,)
        with self.lock:
            if presence not in self._numbers:
                self._numbers[presence] = len(self._presences)
                self._presences.append(presence)
            start = len(self._code)
            count = self._pack(builder, len(presences), result)
            return Template(self._numbers[presence], start, 1 + count // _NODES_PER_STEP)

    def _pack(self, builder: Builder, arguments: int, results: tuple[int | None, ...]) -> int:
        """Append the nodes that the results need, and return how many there are."""
        nodes = list(builder.nodes)
        needed = {node for node in results if node is not None}
        for node in reversed(range(len(nodes))):
            if node in needed:
                needed.update(nodes[node][1])
        numbers = {node: number for number, node in enumerate(sorted(needed))}
        code = [arguments, len(numbers), len(results)]
        for node in numbers:
            operation, operands, column = nodes[node]
            if operation.name == "argument":
                code += ARGUMENT, *operation.detail
            else:
                number = self._operations.setdefault(operation, len(self._operations))
                code += number, column, *[numbers[operand] for operand in operands]
        code += [NO_ROW if node is None else numbers[node] for node in results]
        self._code.extend(code)
        return len(numbers)


class Variants(dict[tuple[int, ...], Template]):
    """The templates of one expression, by the presences of its variables, made on demand."""

    def __init__(self, library: Library, expression: Expression) -> None:
        self.library = library
        seen, parts = {expression}, [expression]
        for each in parts:
            new = set(filter(None, each.operands)) - seen
            seen |= new
            parts += new
        parts.sort(key=lambda each: each.number)  # so that each comes after its operands
        self.variables = [each for each in parts if not each.emitter]
        self.compounds = [each for each in parts if each.emitter]

    def __missing__(self, presences: tuple[int, ...]) -> Template:
        return self.setdefault(presences, self.library.add(self, presences))


def _argument(builder: Builder, index: int, presence: Presence) -> Any:
    def field(number: int, is_present: bool) -> int | None:
        return builder.emit(Operation("argument", 0, (index, number))) if is_present else None

    if isinstance(presence, bool):
        return field(0, presence)
    return tuple(field(number, is_present) for number, is_present in enumerate(presence))
