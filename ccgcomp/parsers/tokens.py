r"""From text to sentences of words, with any categories that the user has put on them.

Words carry no positions, as most callers want only vectors. `offsets` works those out on demand,
by tidying the text again while following its characters, and then counting off each word's.

>>> [[word for word, _ in s] for s in sentences(r"Dogs don't chase|(S\NP)/NP. Cats do.")]
[['Dogs', 'do', "n't", 'chase', '.'], ['Cats', 'do', '.']]
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

from ccgcomp.english.boundaries import split_sentences, split_words
from ccgcomp.english.layout import Link, items
from ccgcomp.english.tidying import Span, is_tidy, traced
from ccgcomp.syntax.category import Atom, Category, parse_category

Tagged = tuple[str, Category | None]

MARK, JOINER = Atom(":"), Atom(",")
"""The categories of what only lays a list out, and of a label that joins two items."""

_MAX_CHUNKS = 1 << 16

_ATOM = r"(?:S|NP|N|PP|PR|conj)(?:\[\w+\])?"
_BAR = re.compile(rf"(?<!\S)([^\s|]++)\|(\(*{_ATOM}(?:[/\\)]\S*?)?)([.,;:!?]*+)(?!\S)")
_ONLY_ATOMS = re.compile(rf"\(*{_ATOM}\)*(?:/\(*{_ATOM}\)*)*")


def words(text: str) -> list[str]:
    """Return the words and marks of a text, as the parsers cut it.

    >>> words("The auth-service didn't reach 10.0.0.5 at 14:30.")
    ['The', 'auth-service', 'did', "n't", 'reach', '10.0.0.5', 'at', '14:30', '.']
    """
    return [word for sentence in sentences(text) for word, _ in sentence]


def sentences(text: str) -> list[list[Tagged]]:
    """Split a text into sentences, and each sentence into words."""
    found: list[list[Tagged]] = []
    for label, body, link in items(text):
        own = [
            list(chain.from_iterable(map(_chunks.__getitem__, sentence.split(" "))))
            for sentence in split_sentences(body)
        ]
        if label:
            own[0].insert(0, (label, JOINER if link is Link.CONJOINED else MARK))
        if link is not Link.APART:
            before = found.pop()
            if before[-1][0] in (":", ";", ".") and len(before) > 1:
                before[-1] = before[-1][0], MARK
            before += own[0]
            own[0] = before
        found += own
    return found


def _is_category(match: re.Match[str]) -> bool:
    """Tell a category after a bar from prose, such as "Y|N", "XS|S/M" or "P(A|S)"."""
    word, category, _ = match.groups()
    if "\\" in category:  # prose has none, so a mistake in the category is reported
        return True
    if len(category) == 1:
        return not (word.isupper() and len(word) <= 3)
    return bool(_ONLY_ATOMS.fullmatch(category)) and category.count("(") == category.count(")")


def category_spans(text: str) -> list[tuple[int, int]]:
    """Return where a text's categories are, each with its bar."""
    return [(bar.end(1), bar.end(2)) for bar in _BAR.finditer(text) if _is_category(bar)]


def _tagged_words(chunk: str) -> tuple[Tagged, ...]:
    """Split what stands between two spaces."""
    if chunk[-1] == "," and chunk[:-1].isalpha():
        return *_chunks[chunk[:-1]], (",", None)
    if "|" in chunk and (match := _BAR.match(chunk)) and _is_category(match):
        *before, (last, _) = _chunks[match[1]]
        marks = _chunks[match[3]] if match[3] else ()
        return *before, (last, parse_category(match[2])), *marks
    return tuple([(word, None) for word in split_words(chunk)])


class _Chunks(dict[str, tuple[Tagged, ...]]):
    """The words of recent chunks. A look-up takes half as long as `lru_cache`'s."""

    def __missing__(self, chunk: str) -> tuple[Tagged, ...]:
        if len(self) >= _MAX_CHUNKS:
            self.clear()
        tagged = self[chunk] = _tagged_words(chunk)
        return tagged


_chunks = _Chunks()


def offsets(text: str, words: Iterable[str]) -> list[Span]:
    """Return the start and the exclusive end of each of the words that a text was split into.

    >>> offsets("The ﬁrm  wasn 't", ["The", "firm", "was", "n't"])
    [(0, 3), (4, 7), (9, 12), (12, 16)]
    """
    if text.isascii() and "|" not in text and is_tidy(text):
        return _located(text, words)
    text, sources = traced(text)
    skipped = {index for span in category_spans(text) for index in range(*span)}
    # An accented letter is one character or two, so both sides are counted in decomposed form.
    sources = [
        sources[index]
        for index, character in enumerate(text)
        if not (character.isspace() or index in skipped)
        for _ in unicodedata.normalize("NFD", character)
    ]
    spans, end = [], 0
    for word in words:
        start, end = end, end + len(unicodedata.normalize("NFD", word))
        spans.append((sources[start][0], sources[end - 1][1]))
    return spans


def _located(text: str, words: Iterable[str]) -> list[Span]:
    """Find words that are spelt in the text just as they are."""
    spans, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans
