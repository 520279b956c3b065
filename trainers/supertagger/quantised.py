"""A transformer's linear layers in 8-bit integers, which a processor multiplies twice as fast."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_LEVELS = 127


class QuantisedLinear(nn.Module):
    """A few of a transformer's features are far larger than the rest, and would use up the 8 bits.

    So part of each feature's size is moved into the weights (SmoothQuant, Xiao and others 2023),
    and each token is scaled by its own largest feature.
    """

    def __init__(self, layer: nn.Linear, largest_inputs: Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self.smoothing = (weight.abs().amax(0) / largest_inputs.clamp(min=1e-3)).sqrt()
        self.bias = layer.bias.detach()
        smoothed = weight / self.smoothing
        self.scales = smoothed.abs().amax(1) / _LEVELS
        self.levels = (smoothed.T / self.scales).round().to(torch.int8).contiguous()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2) * self.smoothing
        sizes = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        sizes.clamp_(min=1e-6).div_(_LEVELS)
        sums = torch._int_mm(rows.div_(sizes).round_().to(torch.int8), self.levels).float()
        outputs = torch.addcmul(self.bias, sums.mul_(sizes), self.scales, out=sums)
        return outputs.unflatten(0, inputs.shape[:-1])


def quantise(network: nn.Module, calibrate: Callable[[], object]) -> None:
    """Replace the network's linear layers. `calibrate` runs the network on typical input."""
    layers = {name: m for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    largest: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        sizes = inputs[0].abs().flatten(0, -2).amax(0)
        largest[layer] = torch.maximum(sizes, largest.get(layer, sizes))

    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    calibrate()
    for name, layer in layers.items():
        network.set_submodule(name, QuantisedLinear(layer, largest[layer]))
