"""What commands give: a result for each input in its order, and files written all or nothing."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import tee
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any

import click

from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.support.atomic import replacing
from ccgcomp.support.text_files import packing
from ccgcomp.support.workers import spread

if TYPE_CHECKING:
    from ccgcomp.cli._inputs import Input
    from ccgcomp.composer import Composer, Composition

log = logging.getLogger(__name__)


def rendered(
    composer: Composer,
    render: Callable[[Composition], Any],
    inputs: Iterable[Input],
    workers: int = 1,
    cluster: str | None = None,
    **options: Any,
) -> Iterator[tuple[Input, Any]]:
    """Yield each input with its error, or with what `render` makes of its composition.

    Workers render too, as that takes longer than composing. `options` are for `Composer.pipe`.
    """
    from ccgcomp.compiler.batches import batches

    to_send, to_report = tee(inputs)
    items = batches((given.item for given in to_send), composer.dim)
    work = partial(_rendered_batch, composer, render, options)
    with closing(spread(work, items, workers, cluster, fork=True)) as parts:
        yield from zip(to_report, parts, strict=True)


def _rendered_batch(
    composer: Composer, render: Callable[..., Any], options: dict[str, Any], batch: Sequence[Any]
) -> Iterator[Any]:
    items = [item for item in batch if not isinstance(item, CcgcompError)]
    composed = composer.pipe(items, return_errors=True, **options)
    for item in batch:
        try:
            yield item if isinstance(item, CcgcompError) else render(unless_error(next(composed)))
        except CcgcompError as error:  # relations and events have limits of their own
            yield error


class Failures:
    """Reports the inputs that fail, so that the rest are not lost; the exit status then says so."""

    def __init__(self, count: int = 0) -> None:
        self.is_alone, self.count, self.successes = count == 1, 0, 0

    def note(self, given: Input, outcome: object) -> None:
        """Count an input's result, or report its error."""
        if not isinstance(outcome, CcgcompError):
            self.successes += 1
        elif self.is_alone:
            raise outcome
        else:
            log.warning("%s%s", given.prefix, outcome)
            is_blank_line = isinstance(given.item, str) and not given.item.strip()
            self.count += not (is_blank_line and not given.prefix.startswith("text "))

    def noted(self, results: Iterable[tuple[Input, Any]]) -> Iterator[tuple[str, Any]]:
        """Note each result, and yield it with its input's text."""
        for given, outcome in results:
            self.note(given, outcome)
            yield given.text, outcome

    @contextmanager
    def writing(self, path: Path | None, *, seekable: bool = False) -> Iterator[IO[bytes]]:
        """Open the output, and end in an error if an input fails. If all do, an old file stays."""
        with writing(path, seekable=seekable) as file:
            yield file
            if self.count and not self.successes and path and path.is_file():
                raise CcgcompError(f"every input failed, so {path} is left as it was")
        if self.count:
            raise CcgcompError(f"{self.count:,} of the inputs failed")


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


def encoded(text: str) -> bytes:
    """Return output as UTF-8, in which a byte that could not be read is a question mark."""
    return text.encode(errors="replace")


def terminal_columns() -> int:
    return shutil.get_terminal_size((120, 24)).columns
