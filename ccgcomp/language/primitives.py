"""The built-in operations, and the type that each gives for the types it is given."""

from collections.abc import Callable, Sequence

from ccgcomp.language.types import SCALAR, Data, Product, Record, Space, concatenation


class Mismatch(Exception):
    """The operand at `index` is not what was `expected`."""

    def __init__(self, index: int, expected: object) -> None:
        self.index, self.expected = index, expected


def _alike(*types: Data) -> Data:
    for index, type_ in enumerate(types):
        if type_ != types[0]:
            raise Mismatch(index, types[0])
    return types[0]


def _multiply(a: Data, b: Data) -> Data:
    return b if a == SCALAR else a if b == SCALAR else _alike(a, b)


def _divide(a: Data, b: Data) -> Data:
    if b != SCALAR:
        raise Mismatch(1, SCALAR)
    return a


def _weighted(weight: Data, *types: Data) -> Data:
    if weight != SCALAR:
        raise Mismatch(0, SCALAR)
    if types[-1] != types[0]:
        raise Mismatch(len(types), types[0])
    return types[0]


def _spaces(*types: Data) -> list[Space]:
    for index, type_ in enumerate(types):
        if isinstance(type_, Record):
            raise Mismatch(index, "a vector")
    return [concatenation(type_) for type_ in types]


def _dot(a: Data, b: Data) -> Data:
    _alike(*_spaces(a, b))
    return SCALAR


def _transpose(matrix: Data) -> Data:
    if not isinstance(matrix, Product):
        raise Mismatch(0, "a matrix")
    return Product(matrix.right, matrix.left)


# Each with its number of operands, or None for any number.
FUNCTIONS: dict[str, tuple[int | None, Callable[..., Data]]] = {
    "concat": (None, concatenation),
    "dot": (2, _dot),
    "flip": (2, _weighted),
    "log": (1, _alike),
    "max": (2, _alike),
    "min": (2, _alike),
    "mix": (3, _weighted),
    "outer": (2, lambda a, b: Product(*_spaces(a, b))),
    "relu": (1, _alike),
    "sqrt": (1, _alike),
    "tanh": (1, _alike),
    "transpose": (1, _transpose),
    "unit": (1, _alike),
}
OPERATORS: dict[str, Callable[..., Data]] = {
    "add": _alike,
    "subtract": _alike,
    "negate": _alike,
    "first": _alike,
    "multiply": _multiply,
    "divide": _divide,
}


def result_type(name: str, types: Sequence[Data]) -> Data:
    return (OPERATORS.get(name) or FUNCTIONS[name][1])(*types)
