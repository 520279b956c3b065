"""Other tools' word vectors: word2vec text and binary, GloVe, and spaCy's."""

import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.support.text_files import DECODING, checked

Entry = tuple[str, NDArray[np.float32]]

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,6})\s*")


def read_vectors(source: str, limit: int | None = None) -> Dense:
    """From a file, or from `spacy:PIPELINE`. Of two rows for one word, the first is kept."""
    entries = _spacy(source[6:]) if source.startswith("spacy:") else _file(Path(source))
    vectors: dict[str, NDArray[np.float32]] = {}
    for word, vector in islice(entries, limit):
        vectors.setdefault(word, vector)
    if not vectors:
        raise CcgcompError(f"{source} holds no vectors")
    weights = torch.from_numpy(np.stack(list(vectors.values())))
    return Dense(list(vectors), {"weights": weights}, {"imported": Path(source).name})


def write_word2vec(table: Table, file: IO[bytes], *, binary: bool = False) -> None:
    """The format cannot hold white space in a word, so that becomes _."""
    vectors = table.whole().flatten(1).numpy().astype("<f4")
    file.write(b"%d %d\n" % vectors.shape)
    for key, vector in zip(table.keys, vectors, strict=True):
        numbers = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
        file.write(re.sub(r"\s", "_", key).encode() + b" " + numbers + b"\n")


def file_kind(path: Path) -> tuple[bool, bool]:
    """By its name, whether a file is binary, and whether it is compressed."""
    name = path.name.lower()
    return name.removesuffix(".gz").endswith(".bin"), name.endswith(".gz")


def _file(path: Path) -> Iterator[Entry]:
    is_binary, is_packed = file_kind(path)
    opener: Any = gzip.open if is_packed else open
    try:
        with opener(path, "rb") if is_binary else opener(path, "rt", **DECODING) as file:
            yield from _binary(file, path) if is_binary else _text(file, path)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise CcgcompError(f"{path} cannot be read: {error}") from None


def _text(file: IO[str], path: Path) -> Iterator[Entry]:
    advice = "save it as UTF-8 or, if it is binary, end its name in .bin"
    numbered = ((n, checked(line, path, n, advice)) for n, line in enumerate(file, 1))
    lines = ((n, line.strip(" \t\r\n")) for n, line in numbered if line.strip())
    first = list(islice(lines, 20))
    header = _HEADER.fullmatch(first[0][1].encode()) if first else None
    if header:
        expected, dim, first = int(header[1]), int(header[2]), first[1:]
    else:  # a word may end in a number of its own, as "Windows 95" does
        counts = [_trailing_numbers(line) for _, line in first]
        expected, dim = None, max(sorted(set(counts)), key=counts.count, default=0)
    found = 0
    for number, line in chain(first, lines):
        # As bytes, since a word may be what Unicode calls a space.
        spelt, *numbers = line.encode().rsplit(None, dim) if dim else [b""]
        word = spelt.decode()
        try:
            with np.errstate(over="ignore"):
                vector = np.array(numbers, np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not dim or len(vector) != dim or re.search(r"\s-?\d+\.\d+(e-?\d+)?$", word):
            wanted = f"{dim} numbers" if dim else "numbers"
            raise CcgcompError(f"{path}:{number}: expected a word and {wanted}, parted by spaces")
        found += 1
        yield word, _finite(vector, f"{path}:{number}")
    if expected is not None and found != expected:
        raise CcgcompError(f"{path} has {found:,} vectors, but its first line says {expected:,}")


def _trailing_numbers(line: str) -> int:
    fields = line.encode().split()[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def _binary(file: IO[bytes], path: Path) -> Iterator[Entry]:
    header = _HEADER.fullmatch(file.readline(100))
    if not header or not int(header[2]):
        raise CcgcompError(f"{path}:1: expected the number of words and of dimensions")
    size = 4 * int(header[2])
    for number in range(1, int(header[1]) + 1):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if len(data := file.read(size)) < size:
            raise CcgcompError(f"{path} is cut short at vector {number:,} of {int(header[1]):,}")
        vector = _finite(np.frombuffer(data, "<f4"), f"{path}, vector {number:,}")
        yield word.lstrip(b"\n").decode(errors="replace"), vector


def _finite(vector: NDArray[np.float32], place: str) -> NDArray[np.float32]:
    if not np.isfinite(vector).all():
        raise CcgcompError(f"{place}: a number is not finite")
    return vector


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
