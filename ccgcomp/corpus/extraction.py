"""From corpus files to cached shards of dependency trees, on this machine or a Dask cluster."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from pathlib import Path

import loky

from ccgcomp.corpus import annotators
from ccgcomp.corpus.readers import CHUNK_CHARACTERS, Chunk, chunks, corpus_files
from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError
from ccgcomp.support.pools import dask_client
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder

log = logging.getLogger(__name__)


def extract(
    paths: Iterable[Path],
    parser: str = "auto",
    *,
    workers: int | None = None,
    cluster: str | None = None,
    chunk_size: int = CHUNK_CHARACTERS,
) -> list[Path]:
    """Return a corpus's shard files in order, parsing only those that the cache lacks.

    A shard is named by its text and its parser, so a moved file is still found, and a changed
    one is parsed again.
    """
    files = corpus_files(paths)
    parser = annotators.choose(parser)
    plan = {
        file: [_shard_path(chunk, parser) for chunk in chunks(file, chunk_size)] for file in files
    }
    shards = [shard for paths in plan.values() for shard in paths]
    if not shards:
        raise CcgcompError(f"no text in {', '.join(map(str, files))}")
    missing = {shard for shard in shards if not shard.exists()}
    if not missing:
        return shards
    log.info("Parsing %d of %d shards; the rest are cached.", len(missing), len(shards))
    workers = min(workers or loky.cpu_count(), len(missing))
    with ExitStack() as stack:
        bar = stack.enter_context(progress(desc="parsing", total=len(missing), unit="shard"))
        executor, window = stack.enter_context(_executor(workers, cluster))
        running: deque[tuple[Path, Future[Shard]]] = deque()

        def save(shard: Path, trees: Shard) -> None:
            trees.save(shard)
            bar.update()

        def collect(keep: int) -> None:
            while len(running) > keep:
                shard, future = running.popleft()
                save(shard, future.result())

        for file in (file for file in files if missing.intersection(plan[file])):
            for shard, chunk in zip(plan[file], chunks(file, chunk_size), strict=False):
                if shard not in missing:
                    continue
                missing.remove(shard)
                if executor is None:
                    save(shard, annotators.annotate(chunk, parser))
                else:
                    running.append((shard, executor.submit(annotators.annotate, chunk, parser)))
                    collect(window)  # so that memory stays flat however long the corpus is
        collect(0)
    return shards


def _shard_path(chunk: Chunk, parser: str) -> Path:
    digest = hashlib.sha256(b"conllu 2" if chunk.parsed else annotators.version(parser).encode())
    digest.update("\n".join(chunk.lines).encode(errors="replace"))
    return cache_folder() / "trees" / f"{digest.hexdigest()[:32]}.npz"


@contextmanager
def _executor(workers: int, cluster: str | None) -> Iterator[tuple[Executor | None, int]]:
    """Give the executor that parses chunks (None is this process), and its capacity."""
    if cluster:
        with dask_client(cluster) as client:
            yield client.get_executor(pure=False), 2 * max(1, sum(client.nthreads().values()))
    elif workers == 1:
        yield None, 0
    else:
        # Unlike the standard pool's workers, these do not run the caller's script again.
        pool = loky.ProcessPoolExecutor(workers)
        try:
            yield pool, workers
        except BrokenProcessPool:
            raise CcgcompError(
                "a worker died: go on with `ccgcomp extract`, and fewer --workers"
            ) from None
        finally:
            pool.shutdown(kill_workers=True)
