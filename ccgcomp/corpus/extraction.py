"""From corpus files to cached shards of dependency trees, on this machine or a Dask cluster."""

import hashlib
import logging
from collections.abc import Iterable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import loky

from ccgcomp.corpus import annotators
from ccgcomp.corpus.readers import CHUNK_CHARACTERS, Chunk, chunks, corpus_files
from ccgcomp.corpus.shard import Shard
from ccgcomp.errors import CcgcompError
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder
from ccgcomp.support.workers import WorkerDied, spread

log = logging.getLogger(__name__)


def extract(
    paths: Iterable[Path],
    parser: str = "auto",
    *,
    workers: int | None = None,
    cluster: str | None = None,
    chunk_size: int = CHUNK_CHARACTERS,
) -> list[Path]:
    """Return a corpus's shard files in order, parsing only the shards that the cache lacks.

    A shard is named by its text and its parser, so a moved file is still found, and a changed
    file is parsed again. Shards that the cache cannot take are kept until this process ends.
    """
    files = corpus_files(paths)
    parser = annotators.choose(parser)
    plan = {
        file: [_shard_path(chunk, parser) for chunk in chunks(file, chunk_size)] for file in files
    }
    shards = [shard for paths in plan.values() for shard in paths]
    if not shards:
        raise CcgcompError(f"no text in {', '.join(map(str, files))}")
    missing = {shard: True for shard in shards if not shard.exists()}
    if not missing:
        return shards
    log.info("Parsing %d of %d shards; the rest are cached.", len(missing), len(shards))
    sources = (file for file in files if not missing.keys().isdisjoint(plan[file]))
    pairs = (p for file in sources for p in zip(plan[file], chunks(file, chunk_size), strict=False))
    order, elsewhere = list(missing), dict[Path, Path]()
    unparsed = ([chunk] for shard, chunk in pairs if missing.pop(shard, False))
    workers = 1 if cluster else min(workers or loky.cpu_count(), len(missing))
    with closing(spread(partial(_annotated, parser), unparsed, workers, cluster)) as parsed:
        bar = progress(parsed, desc="parsing", total=len(order), unit="shard")
        for shard, trees in zip(order, bar, strict=True):
            if isinstance(trees, WorkerDied):
                raise CcgcompError("a worker died: go on with `ccgcomp extract --workers 1`")
            try:
                trees.save(shard)
            except OSError as error:
                if not elsewhere:
                    log.warning("%s cannot keep the trees: %s", shard.parent, error.strerror)
                elsewhere[shard] = Path(_spare_folder().name, shard.name)
                trees.save(elsewhere[shard])
    return [elsewhere.get(shard, shard) for shard in shards]


@cache
def _spare_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="ccgcomp-")


def _annotated(parser: str, batch: list[Chunk]) -> list[Shard]:
    return [annotators.annotate(chunk, parser) for chunk in batch]


def _shard_path(chunk: Chunk, parser: str) -> Path:
    digest = hashlib.sha256(b"conllu 2" if chunk.parsed else annotators.version(parser).encode())
    digest.update("\n".join(chunk.lines).encode(errors="replace"))
    return cache_folder() / "trees" / f"{digest.hexdigest()[:32]}.npz"
