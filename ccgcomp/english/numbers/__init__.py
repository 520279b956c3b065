"""Numbers as people write them: a text goes in, and its amounts, dates and times come out.

A value is right or there is none. `terms` gives each numeral its unit, `dates` finds
dates and times, `phrases` joins what belongs together, and `amounts` reads the words on each side.

>>> [str(mention.value) for mention in find_values("$2.5m by 4 pm, or a few hundred")]
['2,500,000 USD', '16:00']
"""

import re
from collections.abc import Iterator

from ccgcomp.english.numbers import dates, terms
from ccgcomp.english.numbers.amounts import value_of
from ccgcomp.english.numbers.phrases import phrases
from ccgcomp.english.numbers.terms import Term
from ccgcomp.english.numbers.value import Mention, Value
from ccgcomp.english.tidying import is_tidy, traced

__all__ = ["Mention", "Value", "find_values"]

_WORD = re.compile(r"[a-z]+")
_DIGIT = re.compile(r"[0-9¼-¾⅐-⅞]")
_MOMENT_IN_DIGITS = re.compile(r"\d[:/.-]\d|0['’]?s")


def find_values(text: str) -> list[Mention]:
    """Return the amounts, dates and times of a text, in order.

    >>> [(mention.value.amount, mention.value.unit) for mention in find_values("$2.5m for 2 km")]
    [(2500000, 'USD'), (2000, 'meter')]
    """
    if is_tidy(text):
        return list(_mentions(text))
    text, sources = traced(text)
    return [
        Mention(sources[start][0], sources[end - 1][1], value)
        for start, end, value in _mentions(text)
    ]


def _mentions(text: str) -> Iterator[Mention]:
    for phrase in phrases(text, _terms(text)):
        if value := phrase.moment or value_of(text, phrase):
            yield Mention(phrase.start, phrase.end, value)


def _terms(text: str) -> Iterator[Term]:
    """Yield the dates, the times and the other terms of a text. Most texts need no search."""
    words, has_digit = set(_WORD.findall(text.lower())), _DIGIT.search(text)
    has_amount = has_digit or not terms.CUES.isdisjoint(words)
    done = 0
    if not dates.CUES.isdisjoint(words) or (has_digit and _MOMENT_IN_DIGITS.search(text)):
        for start, end, value in dates.find_moments(text):
            yield from terms.find_terms(text, done, start) if has_amount else ()
            yield Term(start, done := end, moment=value)
    yield from terms.find_terms(text, done, len(text)) if has_amount else ()
