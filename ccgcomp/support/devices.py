"""Where torch runs: the device that `--device` names, and its threads."""

import os

import torch

from ccgcomp.errors import CcgcompError

_FIRST_PROCESS = os.getpid()


def pick_device(name: str = "auto") -> torch.device:
    """Return the device with a name. `auto` is CUDA where there is a GPU, and else the CPU."""
    if name not in ("auto", "cpu", "cuda"):
        raise CcgcompError(f"unknown device {name!r}: choose auto, cpu or cuda")
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        raise CcgcompError("torch finds no CUDA device here: use --device cpu")
    return torch.device("cpu")


def survive_fork() -> None:
    """Keep a forked process to one thread, as OpenMP would wait for its parent's for ever."""
    if os.getpid() != _FIRST_PROCESS and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
