"""The torch device that `--device` names."""

import torch

from ccgcomp.errors import CcgcompError


def pick_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is a GPU, else the CPU."""
    if name not in ("auto", "cpu", "cuda"):
        raise CcgcompError(f"unknown device {name!r}: choose auto, cpu or cuda")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise CcgcompError("torch finds no CUDA device here: use --device cpu")
    return torch.device("cpu")
