"""What `compose` and `parse` take: texts, lines of a file, CoNLL-U trees, or derivations."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

import click

from ccgcomp.cli._files import read_lines, source_name, writing
from ccgcomp.errors import CcgcompError
from ccgcomp.support.text_files import checked, format_suffix, read_unchecked
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats import MAX_FILE_BYTES, derivations_in, holds_derivations

log = logging.getLogger(__name__)

_SAMPLE = 100  # lines, by which a file's kind is told
_CONLLU = (".conllu", ".conll")
_STRUCTURED = {
    **dict.fromkeys([".csv", ".tsv"], "header, quotes and other columns"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "keys and brackets"),
    **dict.fromkeys([".auto", ".xml"], "markup: for trees, use compose --derivations"),
}
_CONLLU_ROW = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]*){5}\t(?:\d+|_)\t", re.MULTILINE)


class Input(NamedTuple):
    item: str | Derivation | CcgcompError
    prefix: str = ""
    """What starts a message about the input, such as its file and line."""

    @property
    def text(self) -> str:
        return self.item if isinstance(self.item, str) else ""


def read_inputs(
    texts: tuple[str, ...], lines: Sequence[Path] | Path | None, trees: Sequence[Path] = ()
) -> Iterator[Input]:
    """Read the texts that were typed, or else the files of `--input` or of `--derivations`."""
    if sum(map(bool, (texts, lines, trees))) != 1:
        raise click.UsageError("give a text or a file to read, and only one kind")
    if lines:
        return _in_turn(map(_read_input, [lines] if isinstance(lines, Path) else lines))
    if trees:
        return _in_turn(_read_trees(read_unchecked(path, MAX_FILE_BYTES), path) for path in trees)
    for text in texts:
        if re.fullmatch(r"\S{1,200}\.\w+", text) and Path(text).is_file():
            log.warning("%s is taken as a text: to read that file, use --input", text)
    return (Input(text, f"text {n}: " * (len(texts) > 1)) for n, text in enumerate(texts, 1))


def _in_turn(files: Iterator[Iterator[Input]]) -> Iterator[Input]:
    """Read the first file now, so that its faults come before any work, and the rest as needed."""
    return chain(next(files), chain.from_iterable(files))


def _read_input(path: Path) -> Iterator[Input]:
    """Read a text from each line, unless the file's name or its first row says it holds trees."""
    lines, name = read_lines(path), source_name(path)
    if format_suffix(path) in _CONLLU:
        start = list(islice(lines, _SAMPLE))
        if holds_derivations("\n".join(start)):
            return _read_trees(read_unchecked(path, MAX_FILE_BYTES), path)
        return _read_conllu(chain(start, lines), name)
    start = []
    for line in islice(lines, _SAMPLE):
        start.append(line)
        if _CONLLU_ROW.match(line):
            return _read_conllu(chain(start, lines), name)
        if line and not line.startswith("#"):
            break
    _warn_of_structure(path)
    return _read_texts(chain(start, lines), name)


def readable_lines(path: Path) -> Iterator[str]:
    """Yield a file's lines, with a warning and a blank in place of each that is not text."""
    _warn_of_structure(path)
    for given in _read_texts(read_lines(path), source_name(path)):
        if isinstance(given.item, CcgcompError):
            log.warning("%s", given.item)
        yield given.text


def _warn_of_structure(path: Path) -> None:
    """Warn if a file's name says that its lines hold more than their texts."""
    if extras := _STRUCTURED.get(format_suffix(path)):
        log.warning("each line of %s is read whole as a text, with any %s", path, extras)


def _read_texts(lines: Iterable[str], name: str) -> Iterator[Input]:
    """Give each line as a text. A line with a bad byte fails alone."""
    for number, line in enumerate(lines, 1):
        if number == 1 and line.count("\0") > 1:  # UTF-16, or no text at all: every line would fail
            checked(line, name)
        try:
            yield Input(checked(line, name, number), f"{name}:{number}: ")
        except CcgcompError as error:
            yield Input(error)


def _read_trees(text: str, path: Path) -> Iterator[Input]:
    """Read derivations in any format, or CoNLL-U, whatever the file is called."""
    is_conllu = format_suffix(path) in _CONLLU or _CONLLU_ROW.search(text)
    if is_conllu and not holds_derivations(text):
        return _read_conllu(text.split("\n"), str(path))
    return map(Input, derivations_in(text, path))


def _read_conllu(lines: Iterable[str], name: str) -> Iterator[Input]:
    from ccgcomp.parsers.conversion import convert
    from ccgcomp.parsers.dependency import read_conllu

    trees = read_conllu(lines, name)
    return (Input(tree if isinstance(tree, CcgcompError) else convert(tree)) for tree in trees)


class Failures:
    """Reports the inputs that fail, so that the rest are not lost; the exit status then says so."""

    def __init__(self, count: int = 0) -> None:
        self.is_alone, self.count, self.successes = count == 1, 0, 0

    def note(self, given: Input, outcome: object) -> None:
        """Count an input's result, or report its error."""
        if isinstance(outcome, CcgcompError):
            self.report(given, outcome)
        else:
            self.successes += 1

    @contextmanager
    def writing(self, path: Path | None, *, seekable: bool = False) -> Iterator[IO[bytes]]:
        """Open the output, and end in an error if an input fails. If all do, an old file stays."""
        with writing(path, seekable=seekable) as file:
            yield file
            if self.count and not self.successes and path and path.is_file():
                raise CcgcompError(f"every input failed, so {path} is left as it was")
        self.finish()

    def report(self, given: Input, error: CcgcompError) -> None:
        if self.is_alone:
            raise error
        log.warning("%s%s", given.prefix, error)
        is_blank_line = isinstance(given.item, str) and not given.item.strip()
        self.count += not (is_blank_line and not given.prefix.startswith("text "))

    def finish(self) -> None:
        if self.count:
            raise CcgcompError(f"{self.count:,} of the inputs failed")
