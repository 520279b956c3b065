"""Corpus files, streamed as chunks small enough to parse and cache one at a time."""

import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.lexicon.manifest import MANIFEST
from ccgcomp.support.text_files import checked, format_suffix, opened

log = logging.getLogger(__name__)

CHUNK_CHARACTERS = 1_000_000
MAX_LINE_CHARACTERS = 20_000_000

_JSON_LINES = (".jsonl", ".ndjson", ".json")
CONLLU = (".conllu", ".conll")
_KNOWN = (".txt", ".text", *_JSON_LINES, *CONLLU)


@dataclass(frozen=True)
class Chunk:
    """Paragraphs to parse or, if `parsed`, lines of CoNLL-U from `first_line` on."""

    source: str
    lines: list[str]
    parsed: bool = False
    first_line: int = 1

    def texts(self) -> list[str]:
        """Return the paragraphs or, of CoNLL-U, each sentence's words."""
        if not self.parsed:
            return self.lines
        sentences: list[list[str]] = [[]]
        for number, *cells in (line.split("\t") for line in self.lines):
            if not number.strip():
                sentences.append([])
            elif number.isdecimal() and cells:
                sentences[-1] += cells[0].split()
        return [" ".join(words) for words in sentences if words]


def corpus_files(paths: Iterable[Path], *, quiet: bool = False) -> list[Path]:
    """List the files named, and the corpus files anywhere under the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise CcgcompError(f"{path}: no such file or folder")
        listed = [path]
        if path.is_dir():
            every = [f for f in sorted(path.rglob("*")) if f.is_file() and f.name[0] != "."]
            listed = [file for file in every if _is_corpus_file(file)]
            others = [file for file in every if not _is_corpus_file(file)]
            if listed and others and not quiet:
                log.info("Skipping %d files of other kinds, such as %s", len(others), others[0])
        elif format_suffix(path) in (".csv", ".tsv") and not quiet:
            log.info("Reading each line of %s whole as text, with all its columns", path)
        if not listed:
            raise CcgcompError(f"{path} holds no .txt, .jsonl or .conllu file, compressed or not")
        files.update((file.resolve(), file) for file in listed)
    return list(files.values())


def _is_corpus_file(path: Path) -> bool:
    # A lexicon may be written inside a corpus's folder, and its manifest is not JSON lines.
    return format_suffix(path) in _KNOWN and path.name != MANIFEST


def corpus_lines(paths: Iterable[Path]) -> Iterator[str]:
    """Yield the lines of each chunk of some corpus files or folders."""
    return (line for file in corpus_files(paths) for chunk in chunks(file) for line in chunk.lines)


def chunks(path: Path, size: int = CHUNK_CHARACTERS) -> Iterator[Chunk]:
    """Read a file in pieces of about `size` characters, cut between paragraphs or trees."""
    parsed = format_suffix(path) in CONLLU
    lines = _lines(path)
    if not parsed:
        lines = _paragraphs(_texts(lines, path) if format_suffix(path) in _JSON_LINES else lines)
    held: list[str] = []
    length, first_line = 0, 1
    for line in lines:
        held.append(line)
        length += len(line)
        if length >= size and not (parsed and line.strip()):
            yield Chunk(str(path), held, parsed, first_line)
            held, length, first_line = [], 0, first_line + len(held)
    if held:
        yield Chunk(str(path), held, parsed, first_line)


def _lines(path: Path) -> Iterator[str]:
    with opened(path) as file:
        lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE_CHARACTERS:
                limit = f"{MAX_LINE_CHARACTERS:,} characters"
                raise LimitError(f"{path}:{number}: a line may have at most {limit}")
            yield checked(line, path, number)


def _texts(lines: Iterable[str], path: Path) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = {key.lower(): value for key, value in json.loads(line).items()}
            yield from fields["text"].splitlines()
        except json.JSONDecodeError as error:
            cause = f"each line must be a whole JSON object: {error.msg.lower()}"
            raise CcgcompError(f"{path}:{number}:{error.colno}: {cause}") from None
        except (AttributeError, KeyError, RecursionError, ValueError):
            raise CcgcompError(f'{path}:{number}: not a JSON object with a "text" string') from None


def _paragraphs(lines: Iterable[str], longest: int = 20_000) -> Iterator[str]:
    """Yield lines with their white space collapsed, and cut where a parser could not hold them."""
    for line in lines:
        text, start = " ".join(line.split()), 0
        while len(text) - start > longest:
            limit = start + longest
            cuts = (text.rfind(mark, start, limit) + len(mark) for mark in (". ", " "))
            end = next((cut for cut in cuts if cut > start + 1), limit)
            yield text[start:end].strip()
            start = end
        if text[start:]:
            yield text[start:]
