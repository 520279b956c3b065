"""Where work runs: the device that `--device` names, and on how many threads."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    import torch

_FIRST_PROCESS = os.getpid()

Device: TypeAlias = "str | torch.device | None"


def pick_device(name: Device = None) -> torch.device:
    """Return a device as torch names it. None is the CPU, and `auto` is a GPU if there is one.

    >>> pick_device(None), pick_device("CPU")
    (device(type='cpu'), device(type='cpu'))
    """
    import torch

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
    """Keep torch to one thread in a fork, as OpenMP would wait for its parent's for ever."""
    torch = sys.modules.get("torch")
    if torch and os.getpid() != _FIRST_PROCESS and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def most_threads() -> int:
    """Return as many threads as torch may use or, without it, `OMP_NUM_THREADS` or every core."""
    if os.getpid() != _FIRST_PROCESS:
        return 1
    if get_num_threads := getattr(sys.modules.get("torch"), "get_num_threads", None):
        return get_num_threads()
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else _cores()


@cache
def _cores() -> int:
    from loky import cpu_count

    return cpu_count()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep numpy's products to one thread, as its others then spin on cores that kernels need."""
    # A library at one thread may have been set so by another caller, who will restore it.
    counts = [(each, count) for each in _blas_libraries() if (count := each.num_threads) > 1]
    for each, _ in counts:
        each.set_num_threads(1)
    try:
        yield
    finally:
        for each, count in counts:
            each.set_num_threads(count)


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(internal_api="openblas").lib_controllers
