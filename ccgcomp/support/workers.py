"""Batches of work on loky's processes, or on a Dask cluster, with their results in order."""

import gc
import hashlib
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from itertools import chain, islice
from multiprocessing import get_context
from numbers import Integral
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from ccgcomp.errors import CcgcompError
from ccgcomp.support.collector import collector_paused

log = logging.getLogger(__name__)

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 120  # for which a process waits for the next call, as starting one takes seconds
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")

_lock = threading.Lock()
_unpickled: dict[str, Any] = {}  # a worker's latest work, by its digest


class WorkerDied(CcgcompError):
    """An item killed the worker that had it, even when it was sent alone."""


class _Pool(NamedTuple):
    submit: Callable[[list[Any]], Any]
    size: Callable[[], int]
    death: tuple[type[Exception], ...]
    """What a batch's future raises if its worker died."""


def spread(
    work: Callable[[list[T]], Iterable[R]],
    batches: Iterable[list[T]],
    workers: int = 1,
    cluster: str | None = None,
    *,
    fork: bool = False,
    least: int = 2,
) -> Generator[R | WorkerDied, None, None]:
    """Yield the result for each item of each batch, keeping only a few batches in memory.

    `work` is pickled once, and a worker keeps it for later calls. A batch whose worker dies is
    run again, and then in halves, so that no item is lost but one that is the cause. Closing the
    iterator early stops the workers at once.

    Fewer batches than `least` are done here, sooner than processes could start and do them.

    With `fork`, workers are copies of this process where that is safe. They have nothing to import,
    but end with the call, so this suits a command that makes only one.
    """
    if workers == -1:
        import loky

        workers = loky.cpu_count()  # which, unlike `os`, heeds affinity and a container's quota
    if not isinstance(workers, Integral) or workers < 1:
        raise CcgcompError(f"workers must be 1 or more, or -1 for every core, not {workers!r}")
    if cluster and workers > 1:
        raise CcgcompError("a cluster has its own workers: give a cluster or workers, not both")
    batches = iter(batches)
    first = list(islice(batches, least if workers > 1 else 0))
    batches = chain(first, batches)
    if not (cluster or len(first) == least):
        for batch in batches:
            yield from _run(work, batch)
        return
    pickled = pickle.dumps(work)
    digest = hashlib.sha256(pickled).hexdigest()
    sent = digest, pickled
    with _dask(cluster, *sent) if cluster else _loky(workers, fork and _can_fork(), *sent) as pool:
        yield from _in_order(pool, batches)


def _in_order(pool: _Pool, batches: Iterator[list[Any]]) -> Iterator[Any]:
    """Yield the batches' results in order, with at most two batches waiting for each worker."""
    running: deque[tuple[list[Any], Any]] = deque()
    while True:
        for batch in islice(batches, max(0, 2 * pool.size() - len(running))):
            running.append((batch, pool.submit(batch)))
        if not running:
            return
        batch, future = running.popleft()
        try:
            yield from future.result()
        except pool.death:
            log.warning("a worker died, and its texts are given to a new one")
            for _, other in running:  # so that a second death can be blamed on this batch
                with suppress(Exception):
                    other.result()
            yield from _alone(pool, batch)


def _alone(pool: _Pool, batch: list[Any]) -> Iterator[Any]:
    """Run a batch while no other runs, and halve it for as long as it kills its worker."""
    try:
        yield from pool.submit(batch).result()
    except pool.death:
        if not batch:
            raise CcgcompError("workers die before they do any work: try fewer") from None
        yield from _alone(pool, [])
        if len(batch) == 1:
            yield WorkerDied("a worker died each time that it was given this text")
        else:
            yield from _alone(pool, batch[: len(batch) // 2])
            yield from _alone(pool, batch[len(batch) // 2 :])


@contextmanager
def _loky(count: int, fork: bool, digest: str, work: bytes) -> Iterator[_Pool]:
    """Give processes that read the work from a file, and do not run the caller's script again."""
    from loky import ProcessPoolExecutor, cpu_count, get_reusable_executor
    from loky.process_executor import ShutdownExecutorError

    threads = dict.fromkeys(_THREAD_VARIABLES, str(max(1, cpu_count() // count)))
    options = {"initializer": _start, "initargs": (os.getpid(), Path.cwd())}
    death = BrokenProcessPool, ShutdownExecutorError
    executor: Any = None

    @_signals_deferred()  # an exception there can leave one of loky's locks held for ever
    def submit(batch: list[Any]) -> Any:
        nonlocal executor
        task = _run_sent, digest, file, pickle.dumps(batch)
        if executor:
            with suppress(*death):
                return executor.submit(*task)
            executor.shutdown()  # which ends its threads, so that forking is safe again
        if fork:
            executor = ProcessPoolExecutor(count, context=get_context("fork"), **options)
        else:
            executor = get_reusable_executor(count, timeout=_IDLE_SECONDS, env=threads, **options)
        return executor.submit(*task)

    with TemporaryDirectory() as folder:
        (file := Path(folder, "work.pickle")).write_bytes(work)
        is_reusable = False
        try:
            yield _Pool(submit, lambda: count, death)
            is_reusable = not fork
        finally:  # Ctrl-C must not wait for the batches that are queued
            if executor and not is_reusable:
                executor.shutdown(kill_workers=True)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Put off the exception that Ctrl-C or SIGTERM raises, which only the main thread gets."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in (signal.SIGINT, signal.SIGTERM) if callable(signal.getsignal(n))]
    caught: list[int] = []
    handlers = {n: signal.signal(n, lambda own, _: caught.append(own)) for n in numbers if is_main}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def _can_fork() -> bool:
    """Tell whether a copy of this process would work. Threads and a GPU do not survive a fork."""
    uses_gpu = "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized()
    return sys.platform == "linux" and threading.active_count() == 1 and not uses_gpu


@contextmanager
def _dask(address: str, digest: str, work: bytes) -> Iterator[_Pool]:
    """Give the workers of a Dask scheduler."""
    try:
        from dask import config
        from distributed import Client, KilledWorker

        client = Client(address, timeout=10, set_as_default=False)
    except ImportError:
        raise CcgcompError("--cluster needs Dask: pip install 'ccgcomp[cluster]'") from None
    except (OSError, ValueError):
        raise CcgcompError(f"no Dask scheduler answers at {address}") from None
    with client:
        if not client.nthreads():
            log.warning("waiting for a worker: start one with `dask worker %s`", address)
        # As a task, the scheduler keeps it for new workers; scattered data dies with its holders.
        with config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            sent = client.submit(bytes, work, pure=False)
        yield _Pool(  # a batch is pickled, so that Dask does not search it for tasks
            lambda batch: client.submit(_run_sent, digest, sent, pickle.dumps(batch), pure=False),
            lambda: max(1, sum(client.nthreads().values())),
            (KilledWorker,),
        )


def _start(parent: int, folder: Path) -> None:
    """Prepare a worker, which leaves Ctrl-C to its parent and does not outlive it."""

    def exit_with_parent() -> None:
        while os.getppid() == parent or os.name != "posix":
            time.sleep(1)
        os._exit(1)

    os.chdir(folder)
    gc.freeze()  # or each collection in a fork would walk, and so copy, its parent's objects
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run_sent(digest: str, work: Path | bytes, batch: bytes) -> list[Any]:
    with _lock:
        if digest not in _unpickled:
            _unpickled.clear()
            _unpickled[digest] = pickle.loads(work.read_bytes() if isinstance(work, Path) else work)
        function = _unpickled[digest]
    return _run(function, pickle.loads(batch))


def _run(work: Callable[[list[T]], Iterable[R]], batch: list[T]) -> list[R]:
    """Return a batch's results, with no garbage collection until the work's objects are gone."""
    with collector_paused():
        return list(work(batch))
