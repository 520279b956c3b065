"""Where torch runs: the device that `--device` names, and its threads."""

import os

import torch

from ccgcomp.errors import CcgcompError

_FIRST_PROCESS = os.getpid()

Device = str | torch.device | None


def pick_device(name: Device = None) -> torch.device:
    """Return a device as torch names it. None is the CPU, and `auto` is a GPU if there is one.

    >>> pick_device(None), pick_device("CPU")
    (device(type='cpu'), device(type='cpu'))
    """
    name = name.lower() if isinstance(name, str) else name
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else None
    try:
        device = torch.device("cpu" if name is None else name)
        module = torch.get_device_module(device.type)
    except (RuntimeError, TypeError):
        advice = "choose cpu, auto, or one of torch's, such as cuda, cuda:1 or mps"
        raise CcgcompError(f"unknown device {name!r}: {advice}") from None
    if not module.is_available() or (device.index and device.index >= module.device_count()):
        raise CcgcompError(f"torch finds no {str(device).upper()} device here: use --device cpu")
    return device


def survive_fork() -> None:
    """Keep a forked process to one thread, as OpenMP would wait for its parent's for ever."""
    if os.getpid() != _FIRST_PROCESS and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
