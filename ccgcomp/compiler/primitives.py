"""The torch function of each primitive. Operands have a row for each node of a batch."""

from collections.abc import Callable

import torch
from torch import Tensor

_TINY = 1e-30


def unit(vectors: Tensor) -> Tensor:
    """Return rows of length one. They are scaled first, as their squares might underflow."""
    vectors = vectors / vectors.detach().abs().amax(-1, keepdim=True).clamp_min(_TINY)
    return torch.nn.functional.normalize(vectors, dim=-1)


def _flip(share: Tensor, vectors: Tensor) -> Tensor:
    """The flipped dimensions are spread evenly, since the first may carry more than the last."""
    marks = (torch.arange(vectors.shape[1] + 1, device=vectors.device) * share + 1e-4).floor()
    return torch.where(marks.diff() > 0, -vectors, vectors)


PRIMITIVES: dict[str, Callable[..., Tensor]] = {
    "add": torch.add,
    "subtract": torch.sub,
    "negate": torch.neg,
    "multiply": torch.mul,
    "divide": torch.div,
    "max": torch.maximum,
    "min": torch.minimum,
    "log": torch.log,
    "relu": torch.relu,
    "sqrt": torch.sqrt,
    "tanh": torch.tanh,
    "unit": unit,
    "flip": _flip,
    "mix": lambda weight, a, b: torch.lerp(b, a, weight),
    "dot": lambda a, b: (a * b).sum(1, keepdim=True),
    "concat": lambda *parts: torch.cat(parts, 1),
    "outer": lambda a, b: (a[:, :, None] * b[:, None, :]).flatten(1),
    "contract": lambda m, v: (m.unflatten(1, (-1, v.shape[1])) @ v[:, :, None])[:, :, 0],
}
