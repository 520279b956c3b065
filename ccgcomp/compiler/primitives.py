"""The function of each primitive, for numpy's arrays and torch's tensors alike.

An operand has a row for each node of a batch, so a matrix comes flattened. A function that must
unflatten one takes its number of columns after the operands.
"""

import operator
from collections.abc import Callable

from ccgcomp.support.arrays import Array, detached, flat, is_tensor, library, unit_rows

_TINY = 1e-30


def _shared(name: str) -> Callable[..., Array]:
    """Return a function that both libraries have under one name."""
    return lambda *operands: getattr(library(operands[0]), name)(*operands)


def _norm(a: Array) -> Array:
    return library(a).linalg.vector_norm(a, axis=1, keepdims=True)


def _greatest(a: Array) -> Array:
    return library(a).amax(detached(a), 1, keepdims=True)


def _unit(a: Array) -> Array:
    """Return rows of length one. They are scaled first, as their squares might underflow."""
    return unit_rows(a / _greatest(abs(a)).clip(min=_TINY))


def _relu(a: Array) -> Array:
    return library(a).where(a <= 0, 0, a)


def _sigmoid(a: Array) -> Array:
    xp = library(a)
    return xp.exp(-xp.logaddexp(xp.zeros_like(a), -a))


def _softmax(a: Array) -> Array:
    powers = library(a).exp(a - _greatest(a))
    return powers / powers.sum(1, keepdims=True)


def _flip(share: Array, a: Array) -> Array:
    """Negate a share of the dimensions, spread evenly, as the first may carry the most."""
    xp = library(a)
    marks = xp.floor(xp.arange(a.shape[1] + 1, dtype=a.dtype, device=a.device) * share + 1e-4)
    return xp.where(xp.diff(marks) > 0, -a, a)


def _matrices(rows: Array, columns: int) -> Array:
    return rows.reshape(len(rows), -1, columns)


def _diag(a: Array) -> Array:
    xp = library(a)
    return flat(xp.where(xp.eye(a.shape[1], dtype=xp.bool, device=a.device), a[:, None], 0))


def _root(matrices: Array) -> Array:
    """Return the square roots of symmetric matrices, with any negative eigenvalue taken for 0."""
    xp = library(matrices)
    values, vectors = xp.linalg.eigh(matrices)
    return vectors * xp.sqrt(_relu(values))[:, None] @ vectors.mT


def _sqrtm(rows: Array, columns: int) -> Array:
    xp = library(rows)
    matrices = _matrices(xp.where(xp.isfinite(rows), rows, 0), columns)  # or `eigh` would raise
    if is_tensor(matrices):
        from ccgcomp.compiler.matrix_root import MatrixRoot

        root = MatrixRoot.apply((matrices.double() + matrices.mT) / 2, _root).to(rows)
    else:
        root = _root((matrices.astype(float) + matrices.mT) / 2).astype(rows.dtype)
    return xp.where(xp.isfinite(rows), flat(root), xp.nan)


PRIMITIVES: dict[str, Callable[..., Array]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "negate": operator.neg,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "max": _shared("maximum"),
    "min": _shared("minimum"),
    "abs": abs,
    "exp": _shared("exp"),
    "log": _shared("log"),
    "relu": _relu,
    "sigmoid": _sigmoid,
    "sqrt": _shared("sqrt"),
    "tanh": _shared("tanh"),
    "unit": _unit,
    "flip": _flip,
    "softmax": _softmax,
    "broadcast": lambda scalar, width: library(scalar).broadcast_to(scalar, (len(scalar), width)),
    "sum": lambda a: a.sum(1, keepdims=True),
    "norm": _norm,
    "mix": lambda weight, a, b: weight * a + (1 - weight) * b,
    "dot": lambda a, b: (a * b).sum(1, keepdims=True),
    "concat": lambda *parts: library(parts[0]).concat(parts, axis=1),
    "outer": lambda a, b: flat(a[:, :, None] * b[:, None, :]),
    "contract": lambda m, v: (_matrices(m, v.shape[1]) @ v[:, :, None])[:, :, 0],
    "diag": _diag,
    "matmul": lambda a, b, columns: flat(_matrices(a, columns) @ b.reshape(len(b), columns, -1)),
    "sqrtm": _sqrtm,
    "trace": lambda m, columns: m[:, :: columns + 1].sum(1, keepdims=True),
    "transpose": lambda m, columns: flat(_matrices(m, columns).mT),
}
