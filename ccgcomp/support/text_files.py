"""Users' text files, which are UTF-8, and may be compressed."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, cast

from ccgcomp.errors import CcgcompError, LimitError

DECODING: dict[str, Any] = {"encoding": "utf-8-sig", "errors": "surrogateescape"}
"""A bad byte is let through, so that `checked` can name its line."""

_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def format_suffix(path: Path) -> str:
    """Return the suffix that names a file's format, in lower case: `.csv` for `a.CSV.gz`."""
    name = Path(path.name.lower())
    return name.with_suffix("").suffix if name.suffix in _OPENERS else name.suffix


@contextmanager
def opened(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file to read, and unpack it if its name ends in .gz, .bz2 or .xz."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    with opener(path, "rb") if binary else opener(path, "rt", **DECODING) as file:
        try:
            yield file
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise CcgcompError(f"{path} cannot be read: {error}") from None


def packing(stream: IO[bytes], name: Path) -> AbstractContextManager[IO[bytes]]:
    """Wrap a stream so that what is written to it is packed as the file's name asks."""
    opener = _OPENERS.get(name.suffix.lower())
    if opener is gzip.open:  # which would put the name of a temporary file in its header
        return cast(IO[bytes], gzip.GzipFile("", "wb", fileobj=stream))
    return opener(stream, "wb") if opener else nullcontext(stream)


def checked(
    text: str, source: object, first_line: int = 1, advice: str = "save it as UTF-8"
) -> str:
    """Return the text, or raise an error that names the line of its first bad byte."""
    if bad := _NOT_TEXT.search(text):
        line = first_line + text.count("\n", 0, bad.start())
        cause = "a NUL character" if bad[0] == "\0" else "a bad byte"
        raise CcgcompError(f"{source}:{line}: {cause}, so not UTF-8 text: {advice}")
    return text


def check_word(word: str) -> None:
    """Refuse a word with a bad byte, for a reader that fails one tree and goes on to the next."""
    if _NOT_TEXT.search(word):
        raise CcgcompError(f"the word {word!a} is not UTF-8 text: save the file as UTF-8")


def read_unchecked(path: Path, max_bytes: int) -> str:
    """Read a whole file, with its bad bytes left in for the caller to report."""
    pieces, length = [], 0
    with opened(path) as file:
        while length <= max_bytes and (piece := file.read(1 << 20)):
            pieces.append(piece)
            length = max(length + len(piece), path.stat().st_size)
    if length > max_bytes:
        raise LimitError(f"{path}: a file of this kind may have at most {max_bytes:,} bytes")
    return "".join(pieces)


def read_text(path: Path, max_bytes: int = 100_000_000) -> str:
    """Read a whole file, or raise an error that names the line of its first bad byte."""
    return checked(read_unchecked(path, max_bytes), path)
