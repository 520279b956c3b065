"""Where a parsed text's words are in the text as it was given.

Parsers carry no positions, as most callers want only vectors. Positions are worked out on demand,
by tidying the text again while following its characters, and then counting off each word's.
"""

import unicodedata
from collections.abc import Iterable

from ccgcomp.english.tidying import Span, is_tidy, traced
from ccgcomp.parsers.tokens import category_spans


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
