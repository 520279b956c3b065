"""The nearest lines of a file. Vectors are cached in blocks, named by all that they depend on."""

import hashlib
import heapq
import logging
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import MANIFEST
from ccgcomp.parsers.builtin import shipped_tagger
from ccgcomp.support.atomic import replacing
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder

log = logging.getLogger(__name__)

MAX_CACHE_BYTES = 2_000_000_000

_BLOCK_LINES = 1000  # on average
_BLOCK_NUMBERS = 1 << 24


class Hit(NamedTuple):
    score: float
    line: int
    text: str


def nearest_lines(composer: Composer, query: str, lines: Iterable[str], count: int) -> list[Hit]:
    wanted = _unit(composer.encode(query))
    identity = _identity(composer)
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    shown = progress(numbered, desc="searching", unit=" lines", delay=2)
    used: set[Path] = set()

    def hits() -> Iterator[Hit]:
        for block in _blocks(shown, min(4 * _BLOCK_LINES, _BLOCK_NUMBERS // composer.dim)):
            texts = [line for _, line in block]
            key = hashlib.sha256("\n".join([identity, *texts]).encode()).hexdigest()[:32]
            used.add(path := cache_folder() / "search" / f"{key}.npy")
            scores = _vectors(composer, texts, path) @ wanted
            for (number, line), score in zip(block, scores.clip(-1, 1).tolist(), strict=True):
                if np.isnan(score):
                    log.warning("line %d cannot be composed; `ccgcomp compose` says why", number)
                else:
                    yield Hit(score, number, line)

    found = heapq.nlargest(count, hits(), key=lambda hit: hit.score)
    if not found:
        raise CcgcompError("there is no text to search")
    _evict(used)
    return found


def _blocks(lines: Iterable[tuple[int, str]], most: int) -> Iterator[list[tuple[int, str]]]:
    """A line's own text says whether a block ends there, so an edit changes only one block."""
    block: list[tuple[int, str]] = []
    for number, line in lines:
        block.append((number, line))
        is_end = zlib.crc32(line.encode()) % _BLOCK_LINES == 0 and len(block) > _BLOCK_LINES // 20
        if is_end or len(block) >= most:
            yield block
            block = []
    if block:
        yield block


def _evict(used: set[Path]) -> None:
    """Past the cache's limit, the oldest blocks of other searches go."""
    with suppress(FileNotFoundError):  # another search is doing the same
        files = {path: path.stat() for path in (cache_folder() / "search").glob("*.npy")}
        total = sum(stat.st_size for stat in files.values())
        for path in sorted(files.keys() - used, key=lambda path: files[path].st_mtime):
            if total > MAX_CACHE_BYTES:
                total -= files[path].st_size
                path.unlink()


def _vectors(composer: Composer, lines: list[str], path: Path) -> NDArray[np.float32]:
    try:
        stored = np.load(path)
    except (EOFError, OSError, ValueError):
        failed = np.full(composer.dim, np.nan, np.float32)
        results = composer.pipe(lines, return_errors=True)
        rows = [failed if isinstance(r, CcgcompError) else _unit(r.vector) for r in results]
        stored = np.array(rows, np.float16)
        with replacing(path) as partial, partial.open("wb") as file:
            np.save(file, stored)
    return np.asarray(stored, np.float32)


def _identity(composer: Composer) -> str:
    folder = composer.lexicon.folder
    tables = (folder / MANIFEST).read_text(encoding="utf-8") if folder else uuid4().hex
    tagger = Path(composer.parser_name.partition(":")[2] or shipped_tagger())
    files = [*tagger.rglob("*"), *Path(__file__).parents[1].rglob("*.py")]
    changed = [path.stat().st_mtime_ns for path in sorted(files)]
    model = composer.model.source, composer.model.params
    return repr((model, tables, composer.parser_name, changed))


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / np.float32(np.linalg.norm(vector) or 1)
