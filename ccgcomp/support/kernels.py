"""Functions that numba compiles, and threads to run them on."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

from ccgcomp.support.devices import most_threads

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# References to arrays are not counted, so a kernel cannot allocate any.
_KERNEL: dict[str, Any] = {"fastmath": True, "_nrt": False}
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(FunctionCache):
    """numba's cache on disk, read without first importing all that only compiling needs."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def jit(function: F, **options: Any) -> F:
    """Compile a function at its first call, to run without the GIL, and keep the code on disk."""
    compiled: Any = njit(**_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # neither the package's folder nor the user's cache can be written
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function as `jit` does, for an inner loop that works in its caller's arrays."""
    return jit(function, **_KERNEL)


def subroutine(function: F) -> F:
    """Compile a function that only kernels call, which is quicker as Python needs no way in."""
    options: Any = _OPTIONS | _KERNEL | {"no_cpython_wrapper": True}
    return cast(F, njit(**options)(function))


def in_threads(function: Callable[[T], object], shares: Sequence[T]) -> None:
    """Call the function on every share at once. No thread outlives the call, so forking is safe."""
    if len(shares) == 1:
        function(shares[0])
        return
    with ThreadPoolExecutor(len(shares) - 1) as pool:
        others = [pool.submit(function, share) for share in shares[1:]]
        function(shares[0])
    for other in others:
        other.result()


def ahead(tasks: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Yield each task's result in order, while spare threads work on the later tasks.

    So a kernel runs beside the Python that makes its inputs and uses its results. Rather than wait
    for a result, this thread takes the next task that no other has begun.
    """
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if len(first) < 2 or most_threads() < 2:
        yield from (task() for task in chain(first, tasks))
        return
    pool = ThreadPoolExecutor(most_threads() - 1)
    try:
        waiting = deque((task, pool.submit(task)) for task in chain(first, tasks))
        own: dict[Future[T], T] = {}
        while waiting:
            due = waiting[0][1]
            for task, future in waiting:
                if not due.done() and future not in own and future.cancel():
                    own[future] = task()
            waiting.popleft()
            yield own.pop(due) if due in own else due.result()
    finally:
        pool.shutdown(cancel_futures=True)
