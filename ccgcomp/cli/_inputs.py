"""What `compose` and `parse` take: texts, lines of a file, CoNLL-U trees, or derivations."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from ccgcomp.cli._files import read_lines
from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation

log = logging.getLogger(__name__)


class Input(NamedTuple):
    item: str | Derivation | CcgcompError
    place: str = ""

    @property
    def text(self) -> str:
        return self.item if isinstance(self.item, str) else ""


def read_inputs(
    texts: tuple[str, ...], lines: Path | None, trees: Path | None = None
) -> Iterator[Input]:
    if sum(map(bool, (texts, lines, trees))) != 1:
        raise click.UsageError("give a text or a file to read, and only one kind")
    path = lines or trees
    if path is None:
        if re.fullmatch(r"\S{1,200}\.\w+", texts[0]) and Path(texts[0]).is_file():
            log.warning("%s is taken as a text: to read that file, use --input", texts[0])
        return (Input(text, f"text {n}: " * (len(texts) > 1)) for n, text in enumerate(texts, 1))
    if path.suffix.lower() in (".conllu", ".conll"):
        from ccgcomp.parsers.conversion import convert
        from ccgcomp.parsers.dependency import read_conllu

        found = read_conllu(read_lines(path), str(path))
        return (Input(tree if isinstance(tree, CcgcompError) else convert(tree)) for tree in found)
    if trees:
        from ccgcomp.syntax.formats import read_derivations

        return map(Input, read_derivations(trees))
    return (Input(line, f"{path}:{n}: ") for n, line in enumerate(read_lines(path), 1))


class Failures:
    """Reports the inputs that fail, so that the rest are not lost; the exit status then says so."""

    def __init__(self, count: int = 0) -> None:
        self.is_alone, self.count = count == 1, 0

    def report(self, given: Input, error: CcgcompError) -> None:
        if self.is_alone:
            raise error
        log.warning("%s%s", given.place, error)
        is_blank_line = isinstance(given.item, str) and not given.item.strip()
        self.count += not (is_blank_line and not given.place.startswith("text "))

    def finish(self) -> None:
        if self.count:
            raise CcgcompError(f"{self.count:,} of the inputs failed")
