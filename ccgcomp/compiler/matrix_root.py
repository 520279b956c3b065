"""The one primitive whose gradient is not autograd's own."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

_TINY = 1e-30


class MatrixRoot(torch.autograd.Function):
    """The gradient of the square root of a symmetric matrix.

    Autograd's own gradient divides by the gaps between eigenvalues, so it fails on the identity.
    """

    @staticmethod
    def forward(ctx: Any, matrices: Tensor, root: Callable[[Tensor], Tensor]) -> Tensor:
        ctx.save_for_backward(matrices)
        return root(matrices)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        values, vectors = torch.linalg.eigh(*ctx.saved_tensors)
        roots, negative = values.relu().sqrt(), (-values).relu()
        sums = roots[:, :, None] + roots[:, None]
        floor = 1e-8 * values[:, -1:, None].abs() + _TINY  # the slope at zero is infinite
        slopes = sums / (sums**2 + negative[:, :, None] + negative[:, None] + floor)
        return vectors @ (slopes * (vectors.mT @ gradients[0] @ vectors)) @ vectors.mT, None
