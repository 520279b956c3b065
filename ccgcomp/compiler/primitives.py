"""The torch function of each primitive.

An operand has a row for each node of a batch, so a matrix comes flattened. A function that must
unflatten one takes its number of columns after the operands.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

_TINY = 1e-30


def unit(vectors: Tensor) -> Tensor:
    """Return rows of length one. They are scaled first, as their squares might underflow."""
    vectors = vectors / vectors.detach().abs().amax(-1, keepdim=True).clamp_min(_TINY)
    return torch.nn.functional.normalize(vectors, dim=-1)


def _flip(share: Tensor, vectors: Tensor) -> Tensor:
    """Negate a share of the dimensions, spread evenly, as the first may carry the most."""
    marks = (torch.arange(vectors.shape[1] + 1, device=vectors.device) * share + 1e-4).floor()
    return torch.where(marks.diff() > 0, -vectors, vectors)


def _matrices(rows: Tensor, columns: int) -> Tensor:
    return rows.reshape(len(rows), -1, columns)


def _matmul(a: Tensor, b: Tensor, columns: int) -> Tensor:
    return (_matrices(a, columns) @ b.reshape(len(b), columns, -1)).flatten(1)


class _MatrixRoot(torch.autograd.Function):
    """The square root of a symmetric matrix, with any negative eigenvalue taken for zero.

    Autograd's own gradient divides by the gaps between eigenvalues, so it fails on the identity.
    """

    @staticmethod
    def forward(ctx: Any, matrices: Tensor) -> Tensor:
        ctx.save_for_backward(matrices)
        values, vectors = torch.linalg.eigh(matrices)
        root: Tensor = vectors * values.relu().sqrt()[:, None] @ vectors.mT
        return root

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        values, vectors = torch.linalg.eigh(*ctx.saved_tensors)
        roots, negative = values.relu().sqrt(), (-values).relu()
        sums = roots[:, :, None] + roots[:, None]
        floor = 1e-8 * values[:, -1:, None].abs() + _TINY  # the slope at zero is infinite
        slopes = sums / (sums**2 + negative[:, :, None] + negative[:, None] + floor)
        pulled: Tensor = vectors @ (slopes * (vectors.mT @ gradients[0] @ vectors)) @ vectors.mT
        return pulled


def _sqrtm(rows: Tensor, columns: int) -> Tensor:
    matrices = _matrices(rows, columns).double().nan_to_num(0, 0, 0)  # or `eigh` would raise
    root: Tensor = _MatrixRoot.apply((matrices + matrices.mT) / 2)
    return root.flatten(1).to(rows).where(rows.isfinite(), torch.nan)


PRIMITIVES: dict[str, Callable[..., Tensor]] = {
    "add": torch.add,
    "subtract": torch.sub,
    "negate": torch.neg,
    "multiply": torch.mul,
    "divide": torch.div,
    "max": torch.maximum,
    "min": torch.minimum,
    "abs": torch.abs,
    "exp": torch.exp,
    "log": torch.log,
    "relu": torch.relu,
    "sigmoid": torch.sigmoid,
    "sqrt": torch.sqrt,
    "tanh": torch.tanh,
    "unit": unit,
    "flip": _flip,
    "softmax": lambda a: a.softmax(1),
    "broadcast": lambda scalar, width: scalar.expand(-1, width),
    "sum": lambda a: a.sum(1, keepdim=True),
    "norm": lambda a: torch.linalg.vector_norm(a, dim=1, keepdim=True),
    "mix": lambda weight, a, b: torch.lerp(b, a, weight),
    "dot": lambda a, b: (a * b).sum(1, keepdim=True),
    "concat": lambda *parts: torch.cat(parts, 1),
    "outer": lambda a, b: (a[:, :, None] * b[:, None, :]).flatten(1),
    "contract": lambda m, v: (m.unflatten(1, (-1, v.shape[1])) @ v[:, :, None])[:, :, 0],
    "diag": lambda a: torch.diag_embed(a).flatten(1),
    "matmul": _matmul,
    "sqrtm": _sqrtm,
    "trace": lambda m, columns: m[:, :: columns + 1].sum(1, keepdim=True),
    "transpose": lambda m, columns: _matrices(m, columns).mT.flatten(1),
}
