"""Commands' input and output."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import click

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.tidying import MAX_CHARACTERS
from ccgcomp.support.atomic import replacing
from ccgcomp.support.text_files import DECODING, opened


def source_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a file or, for -, of standard input, with their bad bytes left in.

    A line past the limit of a text is cut just past it.
    """
    with click.open_file("-", **DECODING) if str(path) == "-" else opened(path) as file:
        for line in iter(lambda: file.readline(MAX_CHARACTERS + 2), ""):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = file.readline(MAX_CHARACTERS)
            yield line.rstrip("\r\n")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Before any work, refuse an output that would replace an input or cannot be written."""
    read = [path for path in inputs if path and path.is_file()]
    for path in (path for path in outputs if path and str(path) != "-"):
        if not path.resolve().parent.is_dir():
            raise CcgcompError(f"{path.resolve().parent}: no such folder")
        if path.is_file() and any(map(path.samefile, read)):
            raise CcgcompError(f"{path} is an input: choose another name for the output")


@contextmanager
def writing(path: Path | None, *, seekable: bool = False) -> Iterator[IO[bytes]]:
    """Open a file that an error leaves as it was or, with no path, standard output."""
    if path and str(path) != "-" and (path.is_file() or not path.exists()):
        with replacing(path.resolve()) as partial, partial.open("wb") as opened:
            yield opened
        return
    with click.open_file(path or "-", "wb") as stream:
        if seekable:
            with SpooledTemporaryFile(1 << 24) as spool:
                yield spool
                spool.seek(0)
                shutil.copyfileobj(spool, stream)
        else:
            yield stream
        stream.flush()


def terminal_columns() -> int:
    return shutil.get_terminal_size((120, 24)).columns
