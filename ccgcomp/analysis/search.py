"""The nearest lines of a file: found by their vectors, and then ordered by `compare`.

Vectors are cached in blocks, named by all that they depend on.
"""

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

from ccgcomp.comparison.records import Comparison
from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import MANIFEST
from ccgcomp.parsers.builtin import shipped_tagger
from ccgcomp.support.arrays import unit_rows
from ccgcomp.support.atomic import replacing
from ccgcomp.support.progress import progress
from ccgcomp.support.resources import cache_folder, shipped

log = logging.getLogger(__name__)

MAX_CACHE_BYTES = 2_000_000_000
COMPARED = 50
"""How many of the nearest lines are compared with the query, unless more are asked for."""

_BLOCK_LINES = 1000  # on average
_BLOCK_NUMBERS = 1 << 24


class Hit(NamedTuple):
    score: float
    """The cosine of the line's vector with the query's."""
    line: int
    text: str


def best_lines(
    composer: Composer, query: str, lines: Iterable[str], count: int
) -> list[tuple[Hit, Comparison | None]]:
    """Return the best lines with their comparisons, or with None where a text is too long for one.

    Lines that say the same as the query come first, then lines from which it follows, and then the
    rest. Within each class, they are in order of the sum of `score` and `similarity`.
    """
    hits = nearest_lines(composer, query, lines, max(count, COMPARED))
    outcomes = composer.compare_pairs([(query, hit.text) for hit in hits], return_errors=True)
    comparisons = (each if isinstance(each, Comparison) else None for each in outcomes)
    ranked = sorted(
        zip(hits, comparisons, strict=True), key=lambda pair: _merit(*pair), reverse=True
    )
    return ranked[:count]


def _merit(hit: Hit, comparison: Comparison | None) -> tuple[bool, bool, float]:
    if comparison is None:
        return False, False, hit.score
    is_same = comparison.verdict == "same"
    entails = comparison.entailment in ("both", "backward")
    return is_same, entails, comparison.score + comparison.similarity


def nearest_lines(composer: Composer, query: str, lines: Iterable[str], count: int) -> list[Hit]:
    """Return the lines whose vectors have the greatest cosines with the query's."""
    wanted = unit_rows(composer.encode(query))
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

    nearest = heapq.nlargest(count, hits(), key=lambda hit: hit.score)
    if not nearest:
        raise CcgcompError("there is no text to search")
    _evict(used)
    return nearest


def _blocks(lines: Iterable[tuple[int, str]], most: int) -> Iterator[list[tuple[int, str]]]:
    """Part lines into blocks by their own text, so that an edit changes only one block."""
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
    """Delete the oldest blocks of other searches, while the cache is past its limit."""
    with suppress(OSError):  # another search is doing the same, or the cache is read-only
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
        rows = [failed if isinstance(r, CcgcompError) else unit_rows(r.vector) for r in results]
        stored = np.array(rows, np.float16)
        # A cache that is read-only or full only makes the next search slower.
        with suppress(OSError), replacing(path) as partial, partial.open("wb") as file:
            np.save(file, stored)
    return np.asarray(stored, np.float32)


def _identity(composer: Composer) -> str:
    """Describe all that a vector depends on: the model, lexicon, parser, code and shipped data."""
    folder = composer.lexicon.folder
    tables = (folder / MANIFEST).read_text(encoding="utf-8") if folder else uuid4().hex
    tagger = Path(composer.parser_name.partition(":")[2] or shipped_tagger())
    files = [*tagger.rglob("*"), *Path(__file__).parents[1].rglob("*.py")]
    files += [*shipped("grammar").rglob("*.ccg"), *shipped("lexicon").rglob("*")]
    files = [path for path in files if path.is_file() and path.suffix != ".pyc"]
    changed = [path.stat().st_mtime_ns for path in sorted(files)]
    model = composer.model.name, composer.model.source, composer.model.params
    return repr((model, tables, composer.parser_name, changed))
