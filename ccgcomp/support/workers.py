"""Batches of work on other processes, or on a Dask cluster, with their results in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from numbers import Integral
from typing import Any, TypeVar

from ccgcomp.errors import CcgcompError
from ccgcomp.support.pools import Cluster, Forks, NewProcesses, Pool, can_fork, run_batch

T = TypeVar("T")
R = TypeVar("R")


class WorkerDied(CcgcompError):
    """An item killed the worker that had it, even when it was sent alone."""


def spread(
    work: Callable[[list[T]], list[R]],
    batches: Iterable[list[T]],
    workers: int = 1,
    cluster: str | None = None,
    *,
    fork: bool = False,
) -> Iterator[R | WorkerDied]:
    """Yield the result for each item of each batch, keeping only a few batches in memory.

    `work` is pickled once, and a worker keeps it for later calls. A batch whose worker dies is
    run again, and then in halves, so that no item is lost but one that is the cause.

    With `fork`, the workers are copies of this process, where that is safe. They start at once,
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
    if workers > 1:  # one batch is done here sooner than a process could start
        first = list(islice(batches, 2))
        batches, workers = chain(first, batches), workers if first[1:] else 1
    if workers == 1 and not cluster:
        for batch in batches:
            yield from run_batch(work, batch)
        return
    with ExitStack() as stack:
        pool: Pool
        if cluster:
            pool = Cluster(work, cluster, stack)
        else:
            pool = (Forks if fork and can_fork() else NewProcesses)(work, workers, stack)
        yield from _in_order(pool, batches)


def _in_order(pool: Pool, batches: Iterator[list[Any]]) -> Iterator[Any]:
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


def _alone(pool: Pool, batch: list[Any]) -> Iterator[Any]:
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
