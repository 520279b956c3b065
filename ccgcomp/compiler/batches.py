"""What a composer takes, checked and cut into batches of a bounded size."""

from collections.abc import Iterable, Iterator
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.term import Term

Item = str | Derivation | Term
"""A text, at any stage before it is compiled."""

_TEXTS = 1000
_WORDS = 12_000
_NUMBERS = 1 << 24  # in their vectors
_CHARACTERS_PER_WORD = 5

T = TypeVar("T")


def checked(texts: Item | Iterable[Item]) -> Iterator[Item]:
    """Yield one text or many. Anything else, such as a missing value, is a `TypeError`."""
    wanted = "expected a text or a derivation"
    if isinstance(texts, Item):
        yield texts
        return
    if getattr(texts, "ndim", 1) != 1 or not _is_iterable(texts):
        raise TypeError(f"{wanted}, or a list or a column of them, found {_described(texts)}")
    for index, item in enumerate(texts):
        if not isinstance(item, Item):
            raise TypeError(f"the item at index {index}: {wanted}, found {_described(item)}")
        yield item


def batches(
    items: Iterable[T], dim: int, size: int | None = None, most_words: int = _WORDS
) -> Iterator[list[T]]:
    """Yield lists of at most `size` items, and fewer if texts are long or vectors are wide."""
    if size is not None and not (isinstance(size, Integral) and size > 0):
        raise CcgcompError(f"batch_size must be a whole number above 0, not {size!r}")
    most = min(size or _TEXTS, _NUMBERS // dim)
    batch: list[T] = []
    words = 0
    for item in items:
        batch.append(item)
        words += _words(item)
        if len(batch) >= most or words >= most_words:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def holds_numbers(value: Any) -> bool:
    """Tell whether a list, an array or a table holds vectors, rather than texts."""
    if not isinstance(value, Iterable) or isinstance(value, str):
        return False
    if getattr(value, "ndim", 1) == 1 and any(isinstance(each, Item | None) for each in value):
        return False
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        return False
    return array.ndim == 2 or (array.ndim == 1 and not np.isnan(array).all())  # or missing texts


def _words(item: object) -> int:
    if isinstance(item, str):
        return len(item) // _CHARACTERS_PER_WORD
    if isinstance(item, Derivation):
        return item.size
    return len(item.leaves) if isinstance(item, Term) else 0


def _is_iterable(value: object) -> bool:
    return isinstance(value, Iterable) or hasattr(value, "__getitem__")


def _described(value: object) -> str:
    return "NaN" if isinstance(value, float) and value != value else type(value).__name__
