"""Pausing Python's cycle collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Put off garbage collection while many objects are made that form no cycles.

    Making them would set off full collections, each of which walks every module and table.
    """
    if not gc.isenabled():  # perhaps by another thread, which may enable it at any moment
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
