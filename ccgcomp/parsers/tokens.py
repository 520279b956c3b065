r"""From text to sentences of words, with any categories that the user has put on them.

>>> [[word for word, _ in s] for s in sentences(r"Dogs don't chase|(S\NP)/NP. Cats do.")]
[['Dogs', 'do', "n't", 'chase', '.'], ['Cats', 'do', '.']]
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from ccgcomp.syntax.category import Category, parse_category

Tagged = tuple[str, Category | None]

# After the bar stands a category if it begins as one does. "this|that" is only text.
_ATOM = r"(?:S|NP|N|PP|conj)(?:\[\w+\])?"
_TAGGED = re.compile(rf"(?<!\S)([^\s|]+)\|(\(*{_ATOM}(?:[/\\)]\S*?)?)([.,;:!?]*)(?!\S)")
_LAST_LETTER = re.compile(r"( [A-Z])\.$")
_PLAIN = re.compile(r"([A-Za-z]*[a-z])([.,]?)")
_MAX_LEXEMES = 50_000


def has_categories(text: str) -> bool:
    return "|" in text and _TAGGED.search(text) is not None


def sentences(text: str) -> list[list[Tagged]]:
    """Split a `tidied` text."""
    # A letter and a full stop are an initial to spaCy, even where nothing follows.
    text = text[:-3] + _LAST_LETTER.sub(r"\1 .", text[-3:])
    words = list(chain.from_iterable(map(_tagged_words, text.split(" "))))
    stops = _stops()
    if stops.isdisjoint(words[:-1]):
        return [words]
    split: list[list[Tagged]] = [[]]
    has_stopped = False
    for tagged in words:
        if tagged in stops:
            has_stopped = True
        elif has_stopped and not all(unicodedata.category(c)[0] == "P" for c in tagged[0]):
            split.append([])
            has_stopped = False
        split[-1].append(tagged)
    return split


@lru_cache(maxsize=1 << 16)
def _tagged_words(chunk: str) -> tuple[Tagged, ...]:
    """Split what stands between two spaces."""
    if "|" in chunk and (match := _TAGGED.match(chunk)):
        *before, last = _words(match[1])
        marks = _tagged_words(match[3]) if match[3] else ()
        return *((word, None) for word in before), (last, parse_category(match[2])), *marks
    return tuple([(word, None) for word in _words(chunk)])


def _words(chunk: str) -> list[str]:
    tokenizer = _tokenizer()
    plain = _PLAIN.fullmatch(chunk)
    if plain and chunk not in tokenizer.rules and plain[1] not in tokenizer.rules:
        return [plain[1], plain[2]] if plain[2] else [chunk]
    if len(tokenizer.vocab) > _MAX_LEXEMES:  # it never forgets a word
        _tokenizer.cache_clear()
    return [token.text for token in tokenizer(chunk)]


@cache
def _tokenizer() -> Any:
    """Make spaCy's English tokeniser, with a vocabulary that works out nothing about its words."""
    from spacy.lang.en import English
    from spacy.tokenizer import Tokenizer
    from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
    from spacy.vocab import Vocab

    defaults: Any = English.Defaults
    return Tokenizer(
        Vocab(),
        defaults.tokenizer_exceptions,
        compile_prefix_regex(defaults.prefixes).search,
        compile_suffix_regex(defaults.suffixes).search,
        compile_infix_regex(defaults.infixes).finditer,
        url_match=defaults.url_match,
    )


@cache
def _stops() -> frozenset[Tagged]:
    """Return the marks that end a sentence, in any script."""
    from spacy.pipeline import Sentencizer

    return frozenset((mark, None) for mark in Sentencizer.default_punct_chars)
