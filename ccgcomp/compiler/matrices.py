"""Functions as tensors, so that a word's tensor can take a function, as that of "who" does.

A function's matrix has, as its columns, the function's values at the basis vectors. For a linear
function that is exact, and it costs one application for each dimension.
"""

from ccgcomp.compiler.operations import Operation, Operations
from ccgcomp.compiler.templates import Expressions
from ccgcomp.errors import LimitError
from ccgcomp.language.types import Base, Function, Product, Space, Type, size, uncurried
from ccgcomp.semantics.evaluator import Value

MAX_APPLICATIONS = 4096


class Matrices:
    """Converts between a function and the expression of its matrix."""

    def __init__(self, operations: Operations, expressions: Expressions) -> None:
        self._operations, self._apply = operations, expressions.apply

    def space(self, type_: Type) -> Space:
        """Return a space with as many dimensions as a type's tensors have numbers."""
        return _sized(size(type_, self._operations.dim))

    def matrix(self, value: Value, type_: Type) -> Value:
        """Return the matrix of a function, or any other value as it is."""
        if not isinstance(type_, Function):
            return value
        dim, emitter = self._operations.dim, self._operations.emitter
        if size(type_, dim) > MAX_APPLICATIONS * size(uncurried(type_)[-1], dim):
            raise LimitError(
                f"the matrix of a function {type_} would take over {MAX_APPLICATIONS:,}"
                " applications of it: declare smaller spaces"
            )
        count, height = size(type_.argument, dim), size(type_.result, dim)
        columns = []
        for index in range(count):
            basis = self._apply(self._operations.source(Operation("basis", count, index)))
            columns.append(self.matrix(value(self._function(basis, type_.argument)), type_.result))
        transpose = emitter(
            "transpose", (Product(_sized(count), _sized(height)),), self.space(type_)
        )
        return self._apply(transpose, self._joined(columns, height))

    def _joined(self, vectors: list[Value], width: int) -> Value:
        """Put vectors end to end, two by two, as a graph has room for its widest node in each."""
        if len(vectors) == 1:
            return vectors[0]
        halves = vectors[: len(vectors) // 2], vectors[len(vectors) // 2 :]
        types = tuple(_sized(width * len(half)) for half in halves)
        concat = self._operations.emitter("concat", types, _sized(width * len(vectors)))
        return self._apply(concat, *(self._joined(half, width) for half in halves))

    def _function(self, matrix: Value, type_: Type) -> Value:
        if not isinstance(type_, Function):
            return matrix
        result, argument = self.space(type_.result), self.space(type_.argument)
        contract = self._operations.emitter(
            "contract", (Product(result, argument), argument), result
        )
        return lambda given: self._function(
            self._apply(contract, matrix, self.matrix(given, type_.argument)), type_.result
        )


def _sized(dimensions: int) -> Space:
    return Base(str(dimensions), dimensions, str(dimensions))
