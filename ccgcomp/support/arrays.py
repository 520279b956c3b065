"""Code that serves numpy's arrays and torch's tensors alike.

torch takes seconds to import, so only gradients and devices use it. An operation is written once,
in the functions and methods that the two libraries share, and runs in that of its operands.
"""

from __future__ import annotations

import sys
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch import Tensor

Array: TypeAlias = Any
"""An array or a tensor."""


def is_tensor(value: object) -> TypeGuard[Tensor]:
    """Tell whether a value is a tensor, without importing torch."""
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def library(array: Array) -> Any:
    """Return the module whose functions take an array: numpy or torch."""
    return np if isinstance(array, np.ndarray) else sys.modules["torch"]


def as_array(array: Array) -> NDArray[Any]:
    """Return a numpy array, which shares the memory of a tensor on the CPU."""
    return array if isinstance(array, np.ndarray) else array.detach().cpu().numpy()


def as_tensor(array: Array, device: Any = "cpu") -> Tensor:
    """Return a tensor on a device. On the CPU it shares an array's memory."""
    import torch

    return (torch.from_numpy(array) if isinstance(array, np.ndarray) else array).to(device)


def detached(array: Array) -> Array:
    """Return the same numbers, with no gradient."""
    return array if isinstance(array, np.ndarray) else array.detach()


def take(array: Array, rows: Array) -> Array:
    """Return a copy of some rows. Both libraries have a faster way than indexing."""
    if isinstance(array, np.ndarray):
        return array.take(rows, 0)
    is_plain = rows.ndim == 1 and rows.device == array.device
    return array.index_select(0, rows) if is_plain else array[rows]


def flat(array: Array, start: int = 1) -> Array:
    """Join the axes from `start` on into one, even of an array with no rows."""
    return array.reshape(*array.shape[:start], prod(array.shape[start:]))


def unit_rows(rows: Array) -> Array:
    """Scale each row to length one. A row of zeros stays as it is."""
    return rows / library(rows).linalg.vector_norm(rows, axis=-1, keepdims=True).clip(min=1e-12)
