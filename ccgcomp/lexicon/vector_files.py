"""Other tools' word vectors: word2vec text and binary, GloVe, and spaCy's."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.tables import Dense, Table
from ccgcomp.lexicon.vector_text import HEADER, Entry, finite, read_text_vectors
from ccgcomp.support.text_files import DECODING, format_suffix, opened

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
    with opened(path, binary=True) as file:
        start = file.peek(8)  # type: ignore[attr-defined]  # every opener's file is buffered
        for magic, kind in _OTHER_FORMATS.items():
            if start.startswith(magic):
                raise CcgcompError(f"{path} is {kind}")
        if is_binary(path):
            yield from _binary(file, path)
        else:
            yield from read_text_vectors(io.TextIOWrapper(file, **DECODING), path)


def _binary(file: IO[bytes], path: Path) -> Iterator[Entry]:
    header = HEADER.fullmatch(file.readline(100).decode("latin-1"))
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
        vector = finite(np.frombuffer(data, "<f4"), f"{path}, vector {number:,}")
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
