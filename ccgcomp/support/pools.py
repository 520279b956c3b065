"""Pools of workers: forks of this process, new processes, or a Dask cluster."""

from __future__ import annotations

import gc
import hashlib
import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from ccgcomp.errors import CcgcompError
from ccgcomp.support.collector import collector_paused

log = logging.getLogger(__name__)

Work = Callable[[list[Any]], list[Any]]

_IDLE_SECONDS = 120  # for which a process waits for the next call, as starting one takes seconds
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")

_lock = threading.Lock()
_unpickled: dict[str, Work] = {}
_inherited: Work  # set only in a forked worker


class Pool(Protocol):
    """Workers that all have one function, and run it on the batches that are submitted."""

    death: type[BaseException]
    """What a batch's future raises if its worker died."""

    def capacity(self) -> int: ...

    def submit(self, batch: list[Any]) -> Any: ...


class _Processes(ABC):
    """Workers on this machine, which are all replaced if one dies."""

    death: type[BaseException] = BrokenProcessPool
    _count: int

    def capacity(self) -> int:
        return self._count

    def submit(self, batch: list[Any]) -> Future[Any]:
        try:
            return self._submit(batch)
        except BrokenProcessPool:
            log.warning("a worker died, and its texts are given to a new one")
            self._replace()
            return self._submit(batch)

    @abstractmethod
    def _submit(self, batch: list[Any]) -> Future[Any]: ...

    @abstractmethod
    def _replace(self) -> None: ...


class Forks(_Processes):
    """Copies of this process, which have nothing to import or unpickle."""

    def __init__(self, work: Work, count: int, stack: ExitStack) -> None:
        self._work, self._count = work, count
        self._executor = self._new_executor()
        stack.callback(lambda: self._executor.shutdown())

    def _submit(self, batch: list[Any]) -> Future[Any]:
        return self._executor.submit(_run_inherited, batch)

    def _replace(self) -> None:
        self._executor.shutdown()  # which ends its threads, so that forking is safe again
        self._executor = self._new_executor()

    def _new_executor(self) -> Any:
        import loky

        context, initializer = multiprocessing.get_context("fork"), partial(_inherit, self._work)
        return loky.ProcessPoolExecutor(self._count, context=context, initializer=initializer)


def can_fork() -> bool:
    """Tell whether a copy of this process would work. Threads and a GPU do not survive a fork."""
    torch = sys.modules.get("torch")
    uses_gpu = torch is not None and torch.cuda.is_initialized()
    return sys.platform == "linux" and threading.active_count() == 1 and not uses_gpu


def _inherit(work: Work) -> None:
    """Prepare a forked worker, which leaves Ctrl-C to its parent and does not outlive it."""
    global _inherited
    _inherited = work
    gc.freeze()  # or each collection would walk the parent's objects, and so copy their pages
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_inherited(batch: list[Any]) -> list[Any]:
    return run_batch(_inherited, batch)


class NewProcesses(_Processes):
    """Processes that start afresh, read the work from a file, and wait for later calls."""

    def __init__(self, work: Work, count: int, stack: ExitStack) -> None:
        self._count, pickled = count, pickle.dumps(work)
        self._file = Path(stack.enter_context(TemporaryDirectory())) / "work.pickle"
        self._file.write_bytes(pickled)
        self._digest = hashlib.sha256(pickled).hexdigest()

    def _submit(self, batch: list[Any]) -> Future[Any]:
        executor = _executor(self._count, os.getpid(), Path.cwd())
        return executor.submit(_run, self._digest, self._file, batch)

    def _replace(self) -> None:
        _executor.cache_clear()


@lru_cache(maxsize=1)
def _executor(count: int, _process: int, _folder: Path) -> Any:
    """Return a pool of processes, which is kept until the count, process or folder changes.

    Unlike the standard pool's workers, loky's do not run the caller's script again.
    """
    import loky

    threads = dict.fromkeys(_THREAD_VARIABLES, str(max(1, loky.cpu_count() // count)))
    return loky.ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, env=threads)


class Cluster:
    """The workers of a Dask scheduler."""

    def __init__(self, work: Work, address: str, stack: ExitStack) -> None:
        self._client = stack.enter_context(dask_client(address))
        import dask
        from distributed import KilledWorker

        self.death: type[BaseException] = KilledWorker
        if not self._client.nthreads():
            log.warning("waiting for a worker: start one with `dask worker %s`", address)
        pickled = pickle.dumps(work)
        # As a task, the scheduler keeps it for new workers; scattered data dies with its holders.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            self._work = self._client.submit(bytes, pickled, pure=False)
        self._digest = hashlib.sha256(pickled).hexdigest()

    def capacity(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, batch: list[Any]) -> Any:
        # Pickled, so that Dask does not search the batch for tasks.
        task = self._digest, self._work, pickle.dumps(batch)
        return self._client.submit(_run_pickled, *task, pure=False)


def run_batch(work: Work, batch: list[Any]) -> list[Any]:
    """Return a batch's results, with no garbage collection until the work's objects are gone."""
    with collector_paused():
        return list(work(batch))


def _run(digest: str, work: Path | bytes, batch: list[Any]) -> list[Any]:
    with _lock:
        if digest not in _unpickled:
            _unpickled.clear()
            _unpickled[digest] = pickle.loads(work.read_bytes() if isinstance(work, Path) else work)
        function = _unpickled[digest]
    return run_batch(function, batch)


def _run_pickled(digest: str, work: bytes, batch: bytes) -> list[Any]:
    return _run(digest, work, pickle.loads(batch))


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
