"""Arrays that are read by rows, in float32, float16 or int8."""

from typing import Literal

import torch
from torch import Tensor, nn

Precision = Literal["float32", "float16", "int8"]


class Rows(nn.Module):
    """An array that is read by rows, and may be stored small."""

    values: Tensor
    scales: Tensor | None

    def __init__(self, values: Tensor, scales: Tensor | None = None) -> None:
        super().__init__()
        self.register_buffer("values", values)
        self.register_buffer("scales", scales)

    def forward(self, rows: Tensor | None = None, values: Tensor | None = None) -> Tensor:
        """Return some rows, or all, in float32: of the array, or of `values` in its place."""
        values, scales = self.values if values is None else values, self.scales
        if rows is not None:
            values = _selected(values, rows)
            scales = None if scales is None else _selected(scales, rows)
        # No level of int8 stands for zero, which would wipe out a dimension of any product.
        return values.float() if scales is None else values.float().add_(0.5).mul_(scales)

    def stored_as(self, precision: Precision) -> "Rows":
        values = self().detach()
        if precision != "int8":
            return Rows(values.to(getattr(torch, precision)))
        scales = values.abs().amax(list(range(1, values.dim())), keepdim=True) / 127.5
        levels = (values / scales.clamp_min(1e-30)).floor().clamp(-128, 127)
        return Rows(levels.to(torch.int8), scales)

    def make_trainable(self) -> None:
        values = self().detach().clone()
        del self.values
        self.values, self.scales = nn.Parameter(values), None


def _selected(array: Tensor, rows: Tensor) -> Tensor:
    if rows.dim() == 1 and rows.device == array.device:
        return array.index_select(0, rows)  # several times as fast as indexing
    return array[rows]
