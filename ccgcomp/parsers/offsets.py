"""Where a parsed text's words are in the text as it was given.

Parsers carry no positions, as most callers want only vectors. Positions are worked out on demand,
by tidying the text again while following its characters, and then counting off each word's.
"""

import re
import unicodedata
from collections.abc import Iterable

from ccgcomp.parsers.tidying import REWRITES, Rewrite, is_tidy
from ccgcomp.parsers.tokens import category_spans

Span = tuple[int, int]

_SPACES = Rewrite(re.compile(r"\s+"), lambda _: " ")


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


def traced(text: str) -> tuple[str, list[Span]]:
    """Return a text rewritten and with single spaces, and where each of its characters was."""
    sources = [(index, index + 1) for index in range(len(text))]
    for rewrite in (*REWRITES, _SPACES):
        text, sources = _rewritten(text, sources, rewrite)
    return text, sources


def _located(text: str, words: Iterable[str]) -> list[Span]:
    """Find words that are spelt in the text just as they are."""
    spans, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        spans.append((start, end))
    return spans


def _rewritten(text: str, sources: list[Span], rewrite: Rewrite) -> tuple[str, list[Span]]:
    """Return a rewritten text, with the span of the original that each character comes from."""
    parts: list[str] = []
    traced: list[Span] = []
    done = 0
    for match in rewrite.pattern.finditer(text):
        start, end = match.span()
        new = rewrite.replace(match)
        if new != match[0]:
            parts += text[done:start], new
            traced += sources[done:start] + [(sources[start][0], sources[end - 1][1])] * len(new)
            done = end
    return "".join([*parts, text[done:]]), traced + sources[done:]
