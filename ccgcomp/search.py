"""The nearest lines of a file. Vectors are cached in blocks, named by all that they depend on."""

import hashlib
import heapq
import logging
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from ccgcomp.atomic import replacing
from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import MANIFEST
from ccgcomp.progress import progress
from ccgcomp.resources import cache_folder

log = logging.getLogger(__name__)

_BLOCK_LINES = 2000
_BLOCK_NUMBERS = 1 << 24


class Hit(NamedTuple):
    score: float
    line: int
    text: str


def nearest_lines(composer: Composer, query: str, lines: Iterable[str], count: int) -> list[Hit]:
    wanted = _unit(composer.encode(query))
    identity = _identity(composer)
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    remaining = iter(progress(numbered, desc="searching", unit=" lines", delay=2))

    def hits() -> Iterator[Hit]:
        while block := list(
            islice(remaining, max(1, min(_BLOCK_LINES, _BLOCK_NUMBERS // composer.dim)))
        ):
            scores = _vectors(composer, [line for _, line in block], identity) @ wanted
            for (number, line), score in zip(block, scores.clip(-1, 1).tolist(), strict=True):
                if np.isnan(score):
                    log.warning("line %d cannot be composed; `ccgcomp compose` says why", number)
                else:
                    yield Hit(score, number, line)

    found = heapq.nlargest(count, hits(), key=lambda hit: hit.score)
    if not found:
        raise CcgcompError("there is no text to search")
    return found


def _vectors(composer: Composer, lines: list[str], identity: str) -> NDArray[np.float32]:
    key = hashlib.sha256("\n".join([identity, *lines]).encode()).hexdigest()[:32]
    path = cache_folder() / "search" / f"{key}.npy"
    try:
        stored = np.load(path)
    except (EOFError, OSError, ValueError):
        failed = np.full(composer.dim, np.nan, np.float32)
        results = composer._attempt(lines)
        rows = [failed if isinstance(r, CcgcompError) else _unit(r.vector) for r in results]
        stored = np.array(rows, np.float16)
        with replacing(path) as partial, partial.open("wb") as file:
            np.save(file, stored)
    return np.asarray(stored, np.float32)


def _identity(composer: Composer) -> str:
    folder = composer.lexicon.folder
    tables = (folder / MANIFEST).read_text(encoding="utf-8") if folder else uuid4().hex
    source = Path(composer.parser_name.partition(":")[2] or uuid4().hex)
    changed = [path.stat().st_mtime_ns for path in sorted(source.rglob("*"))]
    model = composer.model.source, composer.model.params
    return repr((version("ccgcomp"), model, tables, composer.parser_name, changed))


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / np.float32(np.linalg.norm(vector) or 1)
