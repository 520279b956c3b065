"""Commands' input and output."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

import click

from ccgcomp.english.tidying import MAX_CHARACTERS
from ccgcomp.support.atomic import replacing
from ccgcomp.support.text_files import DECODING, opened, packing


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


@contextmanager
def writing(path: Path | None, *, seekable: bool = False) -> Iterator[IO[bytes]]:
    """Open a file that an error leaves as it was or, with no path, standard output.

    A name that ends in .gz, .bz2 or .xz is compressed.
    """
    with ExitStack() as stack:
        if path and str(path) != "-" and (path.is_file() or not path.exists()):
            file = stack.enter_context(stack.enter_context(replacing(path.resolve())).open("wb"))
            stream = stack.enter_context(packing(file, path))
            can_seek = stream is file
        else:
            stream, can_seek = stack.enter_context(click.open_file(path or "-", "wb")), False
        if seekable and not can_seek:
            spool = stack.enter_context(SpooledTemporaryFile(1 << 24))
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, stream)
        else:
            yield stream
        stream.flush()


def terminal_columns() -> int:
    return shutil.get_terminal_size((120, 24)).columns
