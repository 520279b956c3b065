"""Room on the stack, for the few jobs that recurse as deep as a derivation goes."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()


@contextmanager
def deep_stack(frames: int = 30_000) -> Iterator[None]:
    """Raise the recursion limit for a block. It is the whole process's, so threads take turns."""
    with _lock:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, frames))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)
