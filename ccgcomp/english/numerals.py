"""English numbers, in digits or in words.

text2num is not used, as it reads neither "2.5 million" nor "two hundred and three hundred" rightly.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_COUNTS = {
    **{word: value for value, word in enumerate(_SMALL)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
    **{
        f"{word}-{_SMALL[units]}": 10 * tens + units
        for tens, word in enumerate(_TENS, 2)
        for units in range(1, 10)
    },
}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_DIGITS = re.compile(r"(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.[0-9]{1,9})?")

NUMERALS = frozenset([*_SMALL[1:], *_TENS])
"""The single words that count things, below a hundred."""
LONG_NUMBER_WORDS = frozenset([*_TENS, *SCALES])
"""A number of several words has one of these."""


class NumberSpan(NamedTuple):
    """A number, and the positions of its words. `end` is exclusive."""

    start: int
    end: int
    value: Decimal


def number_spans(words: Sequence[str]) -> Iterator[NumberSpan]:
    """Yield each number among some words in lower case.

    >>> words = "two hundred and five of the 2.5 million".split()
    >>> [(start, end, digits(value)) for start, end, value in number_spans(words)]
    [(0, 4, '205'), (6, 8, '2500000')]
    """
    start = 0
    while start < len(words):
        span = _number_at(words, start)
        if span:
            yield span
        start = span.end if span else start + 1


def digits(value: Decimal) -> str:
    """Write a number with no separators and no zeros at the end of its fraction."""
    return f"{value.normalize():f}"


def _number_at(words: Sequence[str], start: int) -> NumberSpan | None:
    total = group = Decimal(0)  # the group is what the next scale will multiply
    room = 100  # the next count must be less than this
    ceiling = 10**15  # and the next scale than this
    end = start
    while end < len(words):
        word = words[end]
        if end == start and _DIGITS.fullmatch(word):
            group, room = Decimal(word.replace(",", "")), 0
        elif _COUNTS.get(word, room) < room:
            group, room = group + _COUNTS[word], 10 if word in _TENS else 0
        elif word == "hundred" and group < 100 and (group or end == start):
            group, room = (group or Decimal(1)) * 100, 100
        elif 100 < SCALES.get(word, 0) < ceiling and (group or end == start):
            ceiling = SCALES[word]
            total, group, room = total + (group or 1) * ceiling, Decimal(0), 100
        elif not (end > start and _joins(words[end - 1 : end + 3], room, ceiling)):
            break
        end += 1
    return NumberSpan(start, end, total + group) if end > start else None


def _joins(words: Sequence[str], room: int, ceiling: int) -> bool:
    """Tell whether the second word goes on with a number, as in "a hundred and five"."""
    before, joiner, after, scale = [*words, "", ""][:4]
    if _COUNTS.get(after, room) >= room:
        return False
    starts_another = scale == "hundred" or SCALES.get(scale, 0) >= ceiling
    is_sum = joiner == "and" and before in SCALES and not starts_another
    return is_sum or (joiner == "-" and before in _TENS)
