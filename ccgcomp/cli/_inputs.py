"""What commands take: texts, lines of a file, a table's texts, CoNLL-U trees, or derivations."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import click

from ccgcomp.corpus.examples import read_texts
from ccgcomp.corpus.readers import CONLLU
from ccgcomp.english.tidying import MAX_CHARACTERS
from ccgcomp.errors import CcgcompError
from ccgcomp.support.table_files import TABLES
from ccgcomp.support.text_files import DECODING, checked, format_suffix, opened, read_unchecked
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.formats import MAX_FILE_BYTES, derivations_in, holds_derivations

log = logging.getLogger(__name__)

_SAMPLE = 100  # lines, by which a file's kind is told
_CONLLU_ROW = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]*){5}\t(?:\d+|_)\t", re.MULTILINE)


class Input(NamedTuple):
    item: str | Derivation | CcgcompError
    prefix: str = ""
    """What starts a message about the input, such as its file and line."""

    @property
    def text(self) -> str:
        return self.item if isinstance(self.item, str) else ""


def read_inputs(
    texts: Sequence[str], lines: Sequence[Path], trees: Sequence[Path] = (), columns: str = ""
) -> Iterator[Input]:
    """Read the texts that were typed, or else the files of `--input` or of `--derivations`."""
    if sum(map(bool, (texts, lines, trees))) != 1:
        raise click.UsageError("give a text or a file to read, and only one kind")
    check_columns(columns, lines)
    if not texts:
        files = (_read_input(path, columns) for path in lines) if lines else map(_read_trees, trees)
        # The first file is read now, so that its faults come before any work.
        return chain(next(files), chain.from_iterable(files))
    for text in texts:
        if re.fullmatch(r"\S{1,200}\.\w+", text) and Path(text).is_file():
            log.warning("%s is taken as a text: to read that file, use --input", text)
    return (Input(text, f"text {n}: " * (len(texts) > 1)) for n, text in enumerate(texts, 1))


def check_columns(columns: str, files: Sequence[Path]) -> None:
    """Refuse `--columns` where there is no table's file to take them from."""
    if columns and (not files or Path("-") in files):
        raise click.UsageError("--columns is for a file that is given with --input")


def is_table(path: Path, columns: str) -> bool:
    """Say whether a file is read as a table, by its name or because its columns are named."""
    return bool(columns) or format_suffix(path) in TABLES


def _read_input(path: Path, columns: str) -> Iterator[Input]:
    """Read a text from each line or row, unless the file's name or start says it holds trees."""
    if is_table(path, columns):
        rows = read_texts(path, 1, columns)
        return (Input(text, f"{path}:{line}: ") for line, (text,) in rows)
    lines, name = read_lines(path), "standard input" if str(path) == "-" else str(path)
    start = []
    for line in islice(lines, _SAMPLE):
        start.append(line)
        if line and not line.startswith("#"):
            break
    if format_suffix(path) in CONLLU or _CONLLU_ROW.search("\n".join(start)):
        start += islice(lines, _SAMPLE)
        is_other = holds_derivations("\n".join(start))
        return _read_trees(path) if is_other else _read_conllu(chain(start, lines), name)
    if format_suffix(path) in (".auto", ".xml"):
        log.warning("each line of %s is read whole as a text: for trees, use --derivations", path)
    return _read_lines(chain(start, lines), name)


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


def readable_lines(path: Path, columns: str) -> Iterator[str]:
    """Yield the text on each of a file's lines, with a blank in place of each that has none."""
    if is_table(path, columns):
        texts = {line: text for line, (text,) in read_texts(path, 1, columns)}
        yield from (texts.get(line, "") for line in range(1, max(texts) + 1))
        return
    for given in _read_lines(read_lines(path), str(path)):
        if isinstance(given.item, CcgcompError):
            log.warning("%s", given.item)
        yield given.text


def _read_lines(lines: Iterable[str], name: str) -> Iterator[Input]:
    """Give each line as a text. A line with a bad byte fails alone."""
    for number, line in enumerate(lines, 1):
        if number == 1 and line.count("\0") > 1:  # UTF-16, or no text at all: every line would fail
            checked(line, name)
        try:
            yield Input(checked(line, name, number), f"{name}:{number}: ")
        except CcgcompError as error:
            yield Input(error)


def _read_trees(path: Path) -> Iterator[Input]:
    """Read derivations in any format, or CoNLL-U, whatever the file is called."""
    text = read_unchecked(path, MAX_FILE_BYTES)
    is_conllu = format_suffix(path) in CONLLU or _CONLLU_ROW.search(text)
    if is_conllu and not holds_derivations(text):
        return _read_conllu(text.split("\n"), str(path))
    return map(Input, derivations_in(text, path))


def _read_conllu(lines: Iterable[str], name: str) -> Iterator[Input]:
    from ccgcomp.parsers.conversion import convert
    from ccgcomp.parsers.dependency import read_conllu

    trees = read_conllu(lines, name)
    return (Input(tree if isinstance(tree, CcgcompError) else convert(tree)) for tree in trees)
