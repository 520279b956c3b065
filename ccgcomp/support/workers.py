"""Batches of work on other processes, or on a Dask cluster, with their results in order."""

from __future__ import annotations

import hashlib
import logging
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from functools import lru_cache
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, Protocol, TypeVar

from ccgcomp.errors import CcgcompError

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 120  # for which a process waits for the next call, as starting one takes seconds
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")

_lock = Lock()
_unpickled: dict[str, Any] = {}


class WorkerDied(CcgcompError):
    """An item killed the worker that had it, even when it was sent alone."""


def spread(
    work: Callable[[list[T]], list[R]],
    batches: Iterable[list[T]],
    workers: int = 1,
    cluster: str | None = None,
) -> Iterator[R | WorkerDied]:
    """Yield the result for each item of each batch, keeping only a few batches in memory.

    `work` is pickled once, and a worker keeps it for later calls. A batch whose worker dies is
    run again, and then in halves, so that no item is lost but one that is the cause.
    """
    if workers == -1:
        import loky

        workers = loky.cpu_count()  # which, unlike `os`, heeds affinity and a container's quota
    if not isinstance(workers, Integral) or workers < 1:
        raise CcgcompError(f"workers must be 1 or more, or -1 for every core, not {workers!r}")
    if cluster and workers > 1:
        raise CcgcompError("a cluster has its own workers: give a cluster or workers, not both")
    batches = iter(batches)
    if workers > 1:  # one batch is done here sooner than a process could start
        first = list(islice(batches, 2))
        batches, workers = chain(first, batches), workers if first[1:] else 1
    if workers == 1 and not cluster:
        for batch in batches:
            yield from work(batch)
        return
    with ExitStack() as stack:
        pool = _Cluster(cluster, stack) if cluster else _Processes(workers, stack)
        pool.share(pickle.dumps(work))
        yield from _in_order(pool, batches)


def dask_client(address: str) -> Any:
    """Return a client of a Dask scheduler, to be closed by the caller."""
    try:
        from distributed import Client
    except ImportError:
        raise CcgcompError("--cluster needs Dask: pip install 'ccgcomp[cluster]'") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise CcgcompError(f"no Dask scheduler answers at {address}") from None


class _Pool(Protocol):
    death: type[BaseException]
    """What a batch's future raises if its worker died."""

    def capacity(self) -> int: ...

    def share(self, work: bytes) -> None: ...

    def submit(self, batch: list[Any]) -> Any: ...


def _in_order(pool: _Pool, batches: Iterator[list[Any]]) -> Iterator[Any]:
    """Yield the batches' results in order, with at most two batches waiting for each worker."""
    running: deque[tuple[list[Any], Any]] = deque()
    try:
        while True:
            for batch in islice(batches, max(0, 2 * pool.capacity() - len(running))):
                running.append((batch, pool.submit(batch)))
            if not running:
                return
            batch, future = running.popleft()
            try:
                yield from future.result()
            except pool.death:
                for _, other in running:  # so that a second death can be blamed on this batch
                    with suppress(Exception):
                        other.result()
                yield from _alone(pool, batch)
    finally:
        for _, future in running:
            future.cancel()


def _alone(pool: _Pool, batch: list[Any]) -> Iterator[Any]:
    """Run a batch while no other runs, and halve it for as long as it kills its worker."""
    try:
        yield from pool.submit(batch).result()
    except pool.death:
        try:
            pool.submit([]).result()
        except pool.death:
            raise CcgcompError("workers die before they do any work: try fewer") from None
        if len(batch) == 1:
            yield WorkerDied("a worker died each time that it was given this text")
            return
        yield from _alone(pool, batch[: len(batch) // 2])
        yield from _alone(pool, batch[len(batch) // 2 :])


class _Processes:
    death: type[BaseException] = BrokenProcessPool

    def __init__(self, count: int, stack: ExitStack) -> None:
        self._count = count
        self._file = Path(stack.enter_context(TemporaryDirectory())) / "work.pickle"

    def capacity(self) -> int:
        return self._count

    def share(self, work: bytes) -> None:
        self._file.write_bytes(work)
        self._digest = hashlib.sha256(work).hexdigest()

    def submit(self, batch: list[Any]) -> Future[Any]:
        key, task = (self._count, os.getpid(), Path.cwd()), (self._digest, self._file, batch)
        try:
            return _executor(*key).submit(_run, *task)
        except BrokenProcessPool:
            log.warning("a worker died, and its texts are given to a new one")
            _executor.cache_clear()
            return _executor(*key).submit(_run, *task)


@lru_cache(maxsize=1)
def _executor(count: int, _process: int, _folder: Path) -> Any:
    """Return a pool of processes, which is kept until the count, process or folder changes.

    Unlike the standard pool's workers, loky's do not run the caller's script again.
    """
    import loky

    threads = dict.fromkeys(_THREAD_VARIABLES, str(max(1, loky.cpu_count() // count)))
    return loky.ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, env=threads)


class _Cluster:
    def __init__(self, address: str, stack: ExitStack) -> None:
        self._client = stack.enter_context(dask_client(address))
        from distributed import KilledWorker

        self.death: type[BaseException] = KilledWorker
        if not self._client.nthreads():
            log.warning("waiting for a worker: start one with `dask worker %s`", address)

    def capacity(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def share(self, work: bytes) -> None:
        import dask

        # As a task, the scheduler keeps it for new workers; scattered data dies with its holders.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            self._work = self._client.submit(bytes, work, pure=False)
        self._digest = hashlib.sha256(work).hexdigest()

    def submit(self, batch: list[Any]) -> Any:
        # Pickled, so that Dask does not search the batch for tasks.
        task = self._digest, self._work, pickle.dumps(batch)
        return self._client.submit(_run_pickled, *task, pure=False)


def _run(digest: str, work: Path | bytes, batch: list[Any]) -> list[Any]:
    with _lock:
        if digest not in _unpickled:
            _unpickled.clear()
            _unpickled[digest] = pickle.loads(work.read_bytes() if isinstance(work, Path) else work)
        function = _unpickled[digest]
    return list(function(batch))


def _run_pickled(digest: str, work: bytes, batch: bytes) -> list[Any]:
    return _run(digest, work, pickle.loads(batch))
