r"""From text to sentences of words, with any categories that the user has put on them.

>>> [[word for word, _ in s] for s in sentences(r"Dogs don't chase|(S\NP)/NP. Cats do.")]
[['Dogs', 'do', "n't", 'chase', '.'], ['Cats', 'do', '.']]
"""

import re
from functools import cache
from typing import Any

from ccgcomp.syntax.category import Category, parse_category

Tagged = tuple[str, Category | None]

# After the bar stands a category if it begins as one does. "this|that" is only text.
_ATOM = r"(?:S|NP|N|PP|conj)(?:\[\w+\])?"
_TAGGED = re.compile(rf"(?<!\S)([^\s|]+)\|(\(*{_ATOM}(?:[/\\)]\S*?)?)([.,;:!?]*)(?!\S)")
_LAST_LETTER = re.compile(r"( [A-Z])\.$")


def has_categories(text: str) -> bool:
    return "|" in text and _TAGGED.search(text) is not None


def sentences(text: str) -> list[list[Tagged]]:
    """The text must be `tidied`."""
    ends: dict[int, Category] = {}
    pieces, length, done = [], 0, 0
    for match in _TAGGED.finditer(text) if "|" in text else ():
        pieces += [text[done : match.end(1)]]
        length += len(pieces[-1])
        ends[length], done = parse_category(match[2]), match.end(2)
    # A letter and a full stop are an initial to spaCy, even where nothing follows.
    doc = _english()("".join(pieces) + _LAST_LETTER.sub(r"\1 .", text[done:]))
    return [
        [(token.text, ends.get(token.idx + len(token)) if ends else None) for token in sentence]
        for sentence in doc.sents
    ]


@cache
def _english() -> Any:
    import spacy

    english = spacy.blank("en")
    english.add_pipe("sentencizer")
    return english
