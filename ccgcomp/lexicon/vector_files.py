"""Other tools' word vectors: word2vec text and binary, GloVe, and spaCy's.

As text, each line has a word and its numbers, after an optional line of sizes.
"""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.table_files import MAX_FILE_BYTES, TABLES, read_grid
from ccgcomp.support.text_files import DECODING, checked, format_suffix, opened

log = logging.getLogger(__name__)

Entry = tuple[str, NDArray[np.float32]]
Line = tuple[int, str]

_HEADER = re.compile(r"\s*(\d{1,12})\s+(\d{1,6})\s*")

_SAMPLE = 20  # lines, by which the layout is told
_SEPARATORS = " ,;\t"
_NUMBER = r"[-+]?(?:(?:\d+(?:[.,]\d+|\.)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf|infinity))"
_ADVICE = "save it as UTF-8 or, if it is binary, end its name in .bin"
# One word may look like any of these. If every word does, the columns are not what they seem.
_FALSE_WORDS = {
    _NUMBER: "the lines hold only numbers, and each needs its word first",
    r"\d+[\s,;]+\S.*": "a column of row numbers comes before the words: remove it",
    r".*\t.*|[^,;]+[,;].+": "another column comes between the words and their numbers: remove it",
    rf".*\s{_NUMBER}": "the lines have more numbers than there are dimensions",
    r'".*"': "the words are in quotes: remove them",
    r".+[,;:]": "a mark follows each word: remove it",
}
_COUNT_COLUMN = re.compile(r"\S+[\s,;]+\d\d+(?:[\s,;]+-?\d*\.\d+(?:e[-+]?\d+)?)++")
# "version 2.0" and ". . ." are words, where "cat -0.31" is a line with one number too many.
_SPARE_NUMBER = re.compile(r"\s(?:-\d+\.|0\.|-?\.\d|\d+\.\d{3})\d*(?:e[-+]?\d+)?$|\d\s+\d+\.\d+$")
# An empty row, the line that Excel reads, and Markdown's fence.
_NO_DATA = re.compile(r"[\s,;]*|sep=.?|```\w*")
# How files begin that users take for word vectors, and what to use in their place.
_OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": "a fastText model: use the .vec file that comes with it",
    b"\x80": "a pickle, as gensim's own files are: write it with save_word2vec_format",
    b"\x93NUMPY": "a NumPy array, which has no words: write it in word2vec's format",
    b"PK\x03\x04": "a zip archive: unpack it first",
}


def read_vectors(source: str, limit: int | None = None) -> Dense:
    """Read a file, or `spacy:PIPELINE`. Of two rows for one word, the first is kept."""
    entries = _spacy(source[6:]) if source.startswith("spacy:") else _file(Path(source))
    vectors: dict[str, NDArray[np.float32]] = {}
    for word, vector in islice(entries, limit):
        vectors.setdefault(word, vector)
    if not vectors:
        raise CcgcompError(f"{source} holds no vectors")
    weights = torch.from_numpy(np.stack(list(vectors.values())))
    return Dense(list(vectors), {"weights": weights}, {"imported": Path(source).name})


def write_word2vec(table: Table, file: IO[bytes], *, binary: bool = False) -> None:
    """Write a table in word2vec's format, with _ for the white space that it cannot hold."""
    vectors = table.whole().flatten(1).numpy().astype("<f4")
    file.write(b"%d %d\n" % vectors.shape)
    for key, vector in zip(table.keys, vectors, strict=True):
        numbers = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
        file.write(re.sub(r"\s", "_", key).encode() + b" " + numbers + b"\n")


def is_binary(path: Path) -> bool:
    """Say whether a file's name marks it as word2vec's binary format."""
    return format_suffix(path) == ".bin"


def _file(path: Path) -> Iterator[Entry]:
    # A larger or a compressed table is streamed, as UTF-8.
    if path.suffix.lower() in TABLES and path.stat().st_size <= MAX_FILE_BYTES:
        yield from _text(read_grid(path).lines, path)
        return
    with opened(path, binary=True) as file:
        start = file.peek(8)  # type: ignore[attr-defined]  # every opener's file is buffered
        for magic, kind in _OTHER_FORMATS.items():
            if start.startswith(magic):
                raise CcgcompError(f"{path} is {kind}")
        if is_binary(path):
            yield from _binary(file, path)
        else:
            yield from _text(io.TextIOWrapper(file, **DECODING), path)


def _binary(file: IO[bytes], path: Path) -> Iterator[Entry]:
    header = _HEADER.fullmatch(file.readline(100).decode("latin-1"))
    if not header or not int(header[2]):
        raise CcgcompError(
            f"{path}:1: expected the number of words and of dimensions; if the file is text, end"
            " its name in .txt"
        )
    count, size = int(header[1]), 4 * int(header[2])
    for number in range(1, count + 1):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        data = file.read(size)
        if number == 1 and re.fullmatch(rb"-?\d[\s -~]{7,}", data):
            raise CcgcompError(f"{path} is text, and not binary: end its name in .txt")
        if len(data) < size:
            raise CcgcompError(f"{path} is cut short at vector {number:,} of {count:,}")
        vector = _finite(np.frombuffer(data, "<f4"), f"{path}, vector {number:,}")
        yield word.lstrip(b"\n").decode(errors="replace"), vector
    if file.read(100).strip():
        raise CcgcompError(f"{path} has more than the {count:,} vectors that its first line says")


def _spacy(name: str) -> Iterator[Entry]:
    import spacy

    try:
        vocab = spacy.load(name, enable=[]).vocab
    except OSError:
        raise CcgcompError(
            f"spaCy pipeline {name!r} is not installed; run `python -m spacy download {name}`"
        ) from None
    vectors: Any = vocab.vectors
    for key, row in vectors.key2row.items():  # in order of frequency, as the rows are not
        yield vocab.strings[key], vectors.data[row]


def _text(file: Iterable[str], path: Path) -> Iterator[Entry]:
    """Yield each word with its vector. A word may hold spaces, and a bad byte in it is replaced."""
    stripped = (line.strip(" \t\r\n") for line in file)
    lines = ((n, line) for n, line in enumerate(stripped, 1) if not _NO_DATA.fullmatch(line))
    sample = list(islice(lines, _SAMPLE))
    if header := _HEADER.fullmatch(sample[0][1]) if sample else None:
        del sample[0]
    separator = max(_SEPARATORS, key=lambda separator: _usual_dim(sample, separator))
    dim = int(header[2]) if header else _usual_dim(sample, separator)
    is_table = separator != " " or any("\t" in line for _, line in sample[:1])
    if dim and is_table and _is_headings(_fields(sample[0][1], separator), dim):
        del sample[0]
    _check_columns(sample, separator, dim, path)
    count, warned = 0, set()
    for number, line in chain(sample, lines):
        word, vector = _entry(line, separator, dim)
        if vector is None or "\0" in word or "\t" in word or _SPARE_NUMBER.search(word):
            checked(line, path, number, _ADVICE)
            wanted = f"{dim} numbers" if dim else "numbers"
            raise CcgcompError(f"{path}:{number}: expected a word and {wanted}")
        whole = word.encode(errors="surrogateescape").decode(errors="replace")
        if (doubt := _doubt(word, whole)) and doubt not in warned:
            warned.add(doubt)
            log.warning("%s:%d: %s, as in %r", path, number, doubt, whole)
        count += 1
        yield whole, _finite(vector, f"{path}:{number}")
    if header and count != int(header[1]):
        raise CcgcompError(
            f"{path} has {count:,} vectors, but its first line says {int(header[1]):,}"
        )


def _finite(vector: NDArray[np.float32], source: str) -> NDArray[np.float32]:
    """Return the vector, or refuse it if it holds NaN or infinity."""
    if not np.isfinite(vector).all():
        raise CcgcompError(f"{source}: a number is not finite")
    return vector


def _fields(line: str, separator: str, splits: int = -1) -> list[str]:
    """Split a line at each separator, or at only the last `splits` of them."""
    if separator == " ":  # as bytes, since a word may be what Unicode calls a space
        word, *rest = line.encode(errors="surrogateescape").rsplit(None, splits)
        numbers = b" ".join(rest).decode(errors="replace").split(" ") if rest else []
        return [word.decode(errors="surrogateescape"), *numbers]
    try:
        (row,) = csv.reader([line.rstrip(separator)], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        return [line]
    cells = [cell.strip(" ") for cell in row]
    return [separator.join(cells[:-splits]), *cells[-splits:]] if splits > 0 else cells


def _entry(line: str, separator: str, dim: int) -> tuple[str, NDArray[np.float32] | None]:
    """Split a line into its word and its vector, which is None unless the line has both."""
    word, *numbers = _fields(line, separator, dim) or [""]
    if not word or not dim or len(numbers) != dim:
        return word, None
    if "," in line[len(word) :]:
        numbers = [number.replace(",", ".") for number in numbers]
    try:
        with np.errstate(over="ignore"):
            return word, np.array(numbers, np.float32)
    except ValueError:
        return word, None


def _usual_dim(sample: list[Line], separator: str) -> int:
    """Count the numbers that most lines end in. A word may end in its own, as "Windows 95" does."""
    ends = (reversed(_fields(line, separator)[1:]) for _, line in sample)
    counts = Counter(len(list(takewhile(re.compile(_NUMBER).fullmatch, end))) for end in ends)
    return max(sorted(counts), key=lambda count: (counts[count], count > 0), default=0)


def _is_headings(cells: list[str], dim: int) -> bool:
    """Say whether a table's first row names its columns, or numbers them as pandas does."""
    is_numbered = len(cells) > 2 and cells[1:] == list(map(str, range(len(cells) - 1)))
    is_named = len(cells) >= dim and not any(re.fullmatch(_NUMBER, cell) for cell in cells)
    return is_numbered or is_named


def _check_columns(sample: list[Line], separator: str, dim: int, path: Path) -> None:
    entries = [_entry(line, separator, dim) for _, line in sample]
    words = [word for word, vector in entries if vector is not None]
    if len(words) < 2:
        return
    for pattern, cause in _FALSE_WORDS.items():
        if all(re.fullmatch(pattern, word) for word in words):
            read_as = f"the first word would be {words[0][:40]!r}"
            raise CcgcompError(f"{path}:{sample[0][0]}: {cause} ({read_as})")
    if all(_COUNT_COLUMN.fullmatch(line) for _, line in sample):
        raise CcgcompError(f"{path}:{sample[0][0]}: a count or an id follows each word: remove it")


def _doubt(word: str, whole: str) -> str | None:
    if word != whole:
        return "bytes that are not UTF-8 are replaced"
    return "a number is taken as part of a word" if re.search(r"\s\d+\.\d+$", word) else None
