"""Arrays that are read by rows, in float32, float16 or int8."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ccgcomp.support.arrays import Array, as_array, as_tensor, is_tensor, take

if TYPE_CHECKING:
    from torch import Tensor, nn

Precision = Literal["float32", "float16", "int8"]


class Rows:
    """An array that is read by rows, and may be stored small. It is a tensor once one is needed."""

    def __init__(self, values: Array, scales: Array | None = None) -> None:
        self.held: Any = SimpleNamespace(values=values, scales=scales)
        """The `values` and `scales` as they are now, whether arrays or tensors."""
        self.shape: tuple[int, ...] = tuple(values.shape)
        self._whole: NDArray[np.float32] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_whole": None}

    @property
    def module(self) -> nn.Module:
        """The torch module that holds the numbers from now on, to move them or to train them."""
        if isinstance(held := self.held, SimpleNamespace):
            from torch import nn

            module = nn.Module()
            for name, array in vars(held).items():
                is_array = isinstance(array, np.ndarray)
                module.register_buffer(name, as_tensor(array) if is_array else array)
            self.held, self._whole = module, None
        return self.held

    @property
    def values(self) -> Tensor:
        return self.module.values  # type: ignore[return-value]

    @property
    def scales(self) -> Tensor | None:
        return self.module.scales  # type: ignore[return-value]

    def __call__(self, rows: Tensor | None = None, values: Tensor | None = None) -> Tensor:
        """Return some rows, or all, in float32: of the array, or of `values` in its place."""
        return _widened(self.values if values is None else values, self.scales, rows)

    def numpy(self, rows: NDArray[np.integer] | None = None) -> NDArray[np.float32]:
        """Return some rows as a new float32 array, or all as one that must not be changed."""
        held = self.held
        if is_tensor(held.values):
            return as_array(self(None if rows is None else as_tensor(rows, held.values.device)))
        if rows is not None:
            return _widened(held.values, held.scales, rows)
        if (whole := self._whole) is None:  # kept, as numpy is slow to widen float16
            whole = self._whole = _widened(held.values, held.scales, None)
        return whole

    def stored_as(self, precision: Precision) -> Rows:
        import torch

        values = self().detach()
        if precision != "int8":
            return Rows(values.to(getattr(torch, precision)))
        scales = values.abs().amax(list(range(1, values.dim())), keepdim=True) / 127.5
        levels = (values / scales.clamp_min(1e-30)).floor().clamp(-128, 127)
        return Rows(levels.to(torch.int8), scales)

    def make_trainable(self) -> None:
        from torch import nn

        values = self().detach().clone()
        del self.held.values
        self.held.values, self.held.scales = nn.Parameter(values), None


def _widened(values: Array, scales: Array | None, rows: Array | None) -> Array:
    if rows is not None:
        values, scales = take(values, rows), None if scales is None else take(scales, rows)
    values = values.float() if is_tensor(values) else values.astype(np.float32, copy=False)
    if scales is not None:
        values += 0.5  # no level of int8 stands for zero, which would wipe out any product
        values *= scales
    return values
