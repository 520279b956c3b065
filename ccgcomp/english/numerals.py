"""A number alone, in digits or in words, read exactly.

text2num is not used, as it reads neither "2.5 million" nor "two hundred and three hundred" rightly.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
COUNTS = {word: count for count, word in enumerate(_SMALL)}
COUNTS |= {word: 10 * tens for tens, word in enumerate(_TENS, 2)} | {"nought": 0}
PLAIN_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
PLAIN_SCALES |= {"trillion": 10**12}
SCALES = PLAIN_SCALES | {"dozen": 12}
SCALES |= {"lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
PARTS |= {"eighth": 8, "ninth": 9, "tenth": 10, "twelfth": 12, "sixteenth": 16, "twentieth": 20}
PARTS |= {"hundredth": 100, "thousandth": 1000, "millionth": 10**6}
NUMBER_WORDS = frozenset([*COUNTS, *SCALES, *PARTS, *(f"{part}s" for part in PARTS)])
NUMERALS = frozenset([*_SMALL[1:], *_TENS])
"""The single words that count things, below a hundred."""
LONG_NUMBER_WORDS = frozenset([*_TENS, *PLAIN_SCALES])
"""A plain number of several words has one of these."""
MAX_DIGITS = 60

DIGITS = r"(?:[0-9]{1,3}(?: [0-9]{3}(?![0-9]))+|\.?[0-9]+)(?:[.,'’/⁄][0-9]+)*|[¼-¾⅐-⅞]"
_TOKEN = re.compile(rf"[- ]?({DIGITS}|[a-z]+\b)")
_NOTATIONS = (  # each with its decimal mark
    (r"(0|[1-9]\d*|[1-9]\d{0,2}((,\d{3})+|( \d{3})+|(['’]\d{3})+))?(\.\d+)?", "."),
    (r"[1-9]\d?(,\d\d)+,\d{3}(\.\d+)?", "."),  # lakhs and crores
    (r"(0|[1-9]\d{0,2}(\.\d{3})+|[1-9]\d{0,2}( \d{3})+),\d+|[1-9]\d*,\d\d?", ","),
    (r"[1-9]\d{0,2}(\.\d{3}){2,}", ","),
)
_DENOMINATORS = frozenset([2, 3, 4, 5, 6, 8, 10, 16, 32, 64])  # "9/11" is no fraction
_PLAIN_DIGITS = re.compile(
    r"(?:0|[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})(?:\.[0-9]{1,9})?"
)
_PLAIN_WORDS = {*_SMALL, *LONG_NUMBER_WORDS, *(f"{a}-{b}" for a in _TENS for b in _SMALL[1:10])}
_MOST_WORDS = 40  # in one number


class NumberSpan(NamedTuple):
    """A number, and the positions of its words. `end` is exclusive."""

    start: int
    end: int
    value: Decimal


class Numeral(NamedTuple):
    """A number, and the count of the characters that give it."""

    length: int
    number: Fraction | None
    """None where the characters are no number, as "1.2.3" and "007" are not."""
    scale: int = 1
    """The scale that ends it, and that a number before it may share: "4 or 5 million"."""
    is_fraction: bool = False
    """Whether it is a fraction alone, such as "a third"."""


@lru_cache(maxsize=1 << 14)
def read_numeral(text: str) -> Numeral:
    """Read the longest number at the start of a text in lower case.

    >>> numeral = read_numeral("two and a half million and three hundred million")
    >>> numeral.length, int(numeral.number), numeral.scale
    (22, 2500000, 1000000)
    """
    tokens = list(_TOKEN.finditer(text))
    words = [token[1] for token in tokens] + [""] * 4
    end, group = _fraction(words, 0)
    is_fraction = end > 0
    if is_fraction:
        link = words[end] == "of"
        link += words[end + link] == "a"
        end += link * (words[end + link] in SCALES)
    elif words[0] in ("a", "an") and words[1] in SCALES:
        end, group = 1, Fraction(1)
    elif words[0][-1:].isdigit():
        end, digits = 1, _digits(words[0])
        if digits is None:
            return Numeral(len(words[0]), None)
        group = digits
    end, number, scale = _continued(words, end, group)
    if not end:
        return Numeral(len(words[0]), None)
    return Numeral(tokens[end - 1].end(), number, scale, is_fraction and scale == 1)


def number_spans(words: Sequence[str]) -> Iterator[NumberSpan]:
    """Yield each plain number among some words in lower case: no fraction, dozen or lakh.

    >>> words = "two hundred and five of the 2.5 million".split()
    >>> [(start, end, digits(value)) for start, end, value in number_spans(words)]
    [(0, 4, '205'), (6, 8, '2500000')]
    """
    end = 0
    for start, first in enumerate(words):
        if start >= end and (first in _PLAIN_WORDS or _PLAIN_DIGITS.fullmatch(first)):
            run = ["a"] * (first in PLAIN_SCALES) + [first]
            for word in words[start + 1 : start + _MOST_WORDS]:
                is_joiner = word == "and" or (word == "-" and run[-1] in _TENS)
                if not (is_joiner or word in _PLAIN_WORDS):
                    break
                run.append(word)
            text = " ".join(run)
            length, number, *_ = read_numeral(text)
            assert number is not None
            end = start + len(text[:length].split()) - (first in PLAIN_SCALES)
            yield NumberSpan(start, end, Decimal(number.numerator) / number.denominator)


def digits(value: Decimal) -> str:
    """Write a number with no separators and no zeros at the end of its fraction."""
    return f"{value.normalize():f}"


def _continued(words: list[str], end: int, group: Fraction) -> tuple[int, Fraction, int]:
    """Read on from a number's first words, and return its end, the number and its scale."""
    total, scale = Fraction(0), 1  # the group is what the next scale will multiply
    room, ceiling = 0 if end else 100, 10**15  # the next count and scale must be less than these
    while word := words[end]:
        stop, factor, is_scaled = end + 1, SCALES.get(word, 0), words[end - 1] in SCALES
        if COUNTS.get(word, room) < room and not (end and _starts_another(words, end, ceiling)):
            group, room, scale = group + COUNTS[word], 10 * (word in _TENS), 1
        elif is_scaled and word.isdecimal() and SCALES.get(words[stop], ceiling) < ceiling:
            group, room = group + int(word), 0  # "2 crore 50 lakh"
        elif factor and factor <= 100 and 0 < group < 100:
            group, room, scale = group * factor, 100 * (factor == 100), factor
        elif 100 < factor < ceiling and group:
            total, scale = total + group * factor, 1 if total else factor
            group, room, ceiling = Fraction(0), 100, factor
        elif factor > ceiling and is_scaled and not group:  # "a thousand million"
            total, scale, ceiling = total * factor, scale * factor, factor
        elif not end or group.denominator > 1:
            break
        elif word == "point" and not is_scaled and (places := _places(words[stop:])):
            group, room, stop = group + Fraction(f"0.{places}"), 0, stop + len(places)
        elif part := _added_fraction(words, end):
            stop, room = part[0], 0
            group += part[1] * (SCALES[words[end - 1]] if is_scaled else 1)
        elif (
            word != "and"
            or not is_scaled
            or COUNTS.get(words[stop], room) >= room
            or _starts_another(words, stop, ceiling)
        ):
            break
        end = stop
    return end, total + group, scale


def _starts_another(words: list[str], at: int, ceiling: int) -> bool:
    """Tell whether a count opens a second number, as in "two hundred and three hundred"."""
    for word in takewhile(lambda word: word in COUNTS or word in SCALES, words[at:]):
        if word == "hundred" and word in words[max(0, at - 2) : at]:
            return True
        if SCALES.get(word, 0) > 100:
            return SCALES[word] >= ceiling
    return False


def _places(words: list[str]) -> str:
    """Return the digits that follow "point"."""
    count = next(index for index, word in enumerate(words) if COUNTS.get(word, 10) > 9)
    return "".join(str(COUNTS[word]) for word in words[:count])


def _added_fraction(words: list[str], at: int) -> tuple[int, Fraction] | None:
    """Read the end of "2 1/2" or of "two and a half"."""
    is_joined = words[at] == "and"
    end, fraction = _fraction(words, at + is_joined)
    if is_joined:
        is_part = words[at + 1] != "half" and words[end] != "of"
    else:
        is_part = words[at - 1].isdigit() and not words[at].isalpha() and end == at + 1
    return (end, fraction) if fraction and is_part else None


def _fraction(words: list[str], at: int) -> tuple[int, Fraction]:
    """Return the end of the fraction at a position and its value, or the position and zero."""
    word, part = words[at : at + 2]
    count = int(word) if word.isdecimal() and len(word) < 3 else COUNTS.get(word, 0)
    count += word in ("a", "an")
    denominator = PARTS.get(part.removesuffix("s"), 0)
    agrees = (count > 1) == part.endswith("s") or (word, part) == ("three", "quarter")
    if 0 < count < denominator and agrees:
        return at + 2, Fraction(count, denominator)
    if word in ("half", "quarter"):
        return at + 1, Fraction(1, PARTS[word])
    if len(word) == 1 and word.isnumeric() and not word.isdigit():
        word = unicodedata.normalize("NFKC", word)
    if ratio := re.fullmatch(r"([1-9]\d?)[/⁄]([1-9]\d?)", word):
        count, denominator = map(int, ratio.groups())
        if count < denominator and denominator in _DENOMINATORS:
            return at + 1, Fraction(count, denominator)
    return at, Fraction(0)


def _digits(word: str) -> Fraction | None:
    for notation, mark in _NOTATIONS if len(word) <= MAX_DIGITS else ():
        if re.fullmatch(notation, word):
            return Fraction(re.sub(rf"[^\d{mark}]", "", word).replace(",", "."))
    return None
