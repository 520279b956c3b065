"""The built-in operations: the types that each takes and gives, and the term that it makes."""

from collections.abc import Callable, Sequence

from ccgcomp.language.terms import Constant, Lambda, Primitive, Term, Variable
from ccgcomp.language.types import (
    SCALAR,
    Data,
    Function,
    Product,
    Record,
    Space,
    Type,
    concatenation,
)

Operand = tuple[Term, Data]


class OperandError(Exception):
    """The operand at `index` is not what was `expected`."""

    def __init__(self, index: int, expected: object) -> None:
        self.index, self.expected = index, expected


def _alike(*types: Data) -> Data:
    for index, type_ in enumerate(types):
        if type_ != types[0]:
            raise OperandError(index, types[0])
    return types[0]


def _alike_or_scalar(a: Data, b: Data) -> Data:
    return b if a == SCALAR else a if b == SCALAR else _alike(a, b)


def _weighted(weight: Data, *types: Data) -> Data:
    if weight != SCALAR:
        raise OperandError(0, SCALAR)
    if types[-1] != types[0]:
        raise OperandError(len(types), types[0])
    return types[0]


def _spaces(*types: Data) -> list[Space]:
    for index, type_ in enumerate(types):
        if isinstance(type_, Record):
            raise OperandError(index, "a vector")
    return [concatenation(type_) for type_ in types]


def _to_scalar(*types: Data) -> Data:
    _alike(*_spaces(*types))
    return SCALAR


def _matrix(type_: Data) -> Product:
    if not isinstance(type_, Product):
        raise OperandError(0, "a matrix")
    return type_


def _transpose(matrix: Data) -> Product:
    return Product(_matrix(matrix).right, _matrix(matrix).left)


def _square(matrix: Data) -> Data:
    if matrix != _transpose(matrix):
        raise OperandError(0, "a square matrix")
    return matrix


# Each with its number of operands, or None for any number.
FUNCTIONS: dict[str, tuple[int | None, Callable[..., Data]]] = {
    "abs": (1, _alike),
    "concat": (None, concatenation),
    "diag": (1, lambda vector: Product(*_spaces(vector, vector))),
    "dot": (2, _to_scalar),
    "exp": (1, _alike),
    "flip": (2, _weighted),
    "given": (2, lambda _, value: value),
    "log": (1, _alike),
    "max": (2, _alike_or_scalar),
    "min": (2, _alike_or_scalar),
    "mix": (3, _weighted),
    "norm": (1, _to_scalar),
    "outer": (2, lambda a, b: Product(*_spaces(a, b))),
    "relu": (1, _alike),
    "sigmoid": (1, _alike),
    "softmax": (1, _alike),
    "sqrt": (1, _alike),
    "sqrtm": (1, _square),
    "sum": (1, _to_scalar),
    "tanh": (1, _alike),
    "trace": (1, lambda matrix: _to_scalar(_square(matrix))),
    "transpose": (1, _transpose),
    "unit": (1, _alike),
}
OPERATORS: dict[str, Callable[..., Data]] = {
    "add": _alike_or_scalar,
    "subtract": _alike_or_scalar,
    "negate": _alike,
    "first": _alike,
    "multiply": _alike_or_scalar,
    "divide": _alike_or_scalar,
}
CONSTANTS = "identity", "zeros"
"""Values of many types, which take the type that is expected of them."""
BUILT_INS = frozenset({*FUNCTIONS, *CONSTANTS, "merge", "scheme", "word"})


def application(name: str, *operands: Operand) -> Operand:
    """Return the term and the type of an operation, or raise `OperandError`."""
    if name == "matmul":
        return _matrix_product(*operands)
    result = (OPERATORS.get(name) or FUNCTIONS[name][1])(*(type_ for _, type_ in operands))
    if name in ("add", "subtract", "max", "min"):
        operands = tuple(_broadcast(operand, result) for operand in operands)
    elif name == "divide":
        operands = _broadcast(operands[0], result), operands[1]
    return _primitive(name, operands, result)


def constant(name: str, type_: Type, level: int) -> Term | None:
    """Return `zeros` or `identity` of a type, if it has one, as a term under `level` binders."""
    match name, type_:
        case "zeros", Function(_, result):
            body = constant(name, result, level + 1)
            return body and Lambda(body)
        case "zeros", _ if isinstance(type_, Data):
            return _broadcast((Constant(0.0), SCALAR), type_)[0]
        case "identity", Function(argument, result) if argument == result:
            return Lambda(Variable(level))
        case "identity", Product(left, right) if left == right:
            return application("diag", _broadcast((Constant(1.0), SCALAR), left))[0]
    return None


def _matrix_product(a: Operand, b: Operand) -> Operand:
    """Return `a @ b`. As in NumPy, either side may be a vector, or both."""
    left, right = a[1], b[1]
    if isinstance(left, Product) and left.right == right:
        return _primitive("contract", (a, b), left.left)
    if isinstance(right, Product) and right.left == left:
        return _primitive("contract", (application("transpose", b), a), right.right)
    if not isinstance(left, Product):
        if isinstance(right, Product):
            raise OperandError(0, right.left)
        return application("dot", a, b)
    if not (isinstance(right, Product) and right.left == left.right):
        raise OperandError(1, f"{left.right}, or a matrix that gives {left.right}")
    return _primitive("matmul", (a, b), Product(left.left, right.right))


def _broadcast(operand: Operand, type_: Data) -> Operand:
    return operand if operand[1] == type_ else _primitive("broadcast", (operand,), type_)


def _primitive(name: str, operands: Sequence[Operand], result: Data) -> Operand:
    terms, types = zip(*operands, strict=True)
    return Primitive(name, terms, types, result), result
