"""Amounts in a text, each in a base unit, so that "50%" is "half" and "2 km" is "2,000 metres"."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from ccgcomp.english.numbers.dates import MONTHS, WEEKDAYS, find_moments
from ccgcomp.english.numbers.value import Value
from ccgcomp.english.tidying import is_tidy, traced
from ccgcomp.support.resources import shipped

_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12}
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_BOUNDS = {
    "at least": "at least|not? (?:less|fewer) than|a minimum of",
    "at most": "at most|up to|not? more than|a maximum of",
    "more than": "(?:more|greater) than|over|above|in excess of",
    "less than": "(?:less|fewer) than|under|below",
    "about": "about|around|approximately|roughly|nearly|almost|close to|some|an estimated",
}
_SIGNS = ">=|≥", "<=|≤", ">", "<", "~|≈"  # of each bound in turn
_UNIT_ALIASES = {"mcg": "µg", "ug": "µg"}

_SMALL = (
    r"(?:zero|one|two|three|(?:four|six|seven|nine)(?:teen|ty)?|five|eight(?:een|y)?|ten|eleven"
    r"|twelve|(?:thir|fif)(?:teen|ty)|twenty|forty)\b"
)
_LARGE = r"(?:hundred|thousand|million|billion)\b"
_PERIODS = r"(?:minute|hour|day|week|fortnight|month|year|decade|century)\b"
_PART = rf"(?:{'|'.join(_PARTS)})"
_NUMBER = re.compile(
    rf"""(?:(?P<currency>(?-i:[A-Z]{{0,2}})[$£€¥₹₩]|\b(?-i:[A-Z]{{3}})(?=\ ?\d))\ ?
        | (?<![\w.,:/]))
    (?=[-−.\d¼-¾⅐-⅞]|\b[abefhmnostz])  # how every number starts, which spares trying each form
    (?:
        (?P<numerator>a|\d|{_SMALL})[-\ ](?P<part>{_PART})(?:s\b|(?=\ of\b|\ ?[.,;]|$))
        | (?P<half>(?:(?:a|one)[-\ ])?(?<!first\ )(?<!second\ )(?<!the\ )half\b(?!-)(?:\ an?\b)?)
        | (?P<ratio>\d\d?/[1-9]\d?)(?![\d/]) | (?P<vulgar>\d*[¼-¾⅐-⅞])
        | (?P<digits>(?<![^\W\d]-)(?:(?<!\S)[-−])?
            (?:\d{{1,3}}(?:,\d{{3}}){{1,6}}|\d{{1,18}}|(?=\.\d))(?:\.\d{{1,18}})?)(?![.,:/]?\d)
        | (?P<words>(?:{_SMALL}|(?:a\ )?{_LARGE})
            (?:[-\ ](?:{_SMALL}|{_LARGE}|point\ {_SMALL})
            | (?:(?<=hundred)|(?<=thousand))\ and\ {_SMALL}){{0,16}})
        | (?P<times>twice|thrice|once(?=\ (?:a|per|every|daily)\b|\.|$))\b
        | (?P<article>an?)(?=\ (?:dozen\b|{_PERIODS}))
    )
    (?P<and_half>\ and\ a\ half\b)?(?:\ (?P<scale>{"|".join(_SCALES)})\b)?""",
    re.VERBOSE | re.IGNORECASE,
)
_BOUND = re.compile(
    "|".join(
        rf"((?:\b(?:{words}) |(?<![-=<>~])(?:{signs}) ?)$)"
        for words, signs in zip(_BOUNDS.values(), _SIGNS, strict=True)
    ),
    re.IGNORECASE,
)
_REPEATED = re.compile(r" \( ?([^()]{1,30}?) ?\)")
_OPEN_END = re.compile(r" or (?:(more|over|above)|less|fewer|under|below)\b")
_UNIT = re.compile(r"[- ]?(%|(?:° ?)?[^\W\d][\w/²³]*|°)((?:[- ][^\W\d]+)?)((?: [^\W\d]+)?)")
_SHARE = re.compile(r"[- ]?(?:%|per ?cent\b|pct\b)", re.IGNORECASE)
_YEAR = re.compile(r"1\d\d\d|20\d\d")
_CODE = re.compile(r"\d+(?:-\d+){2,}|\d{3}-\d{4}\b")  # as a telephone number is
_IN_CODE = re.compile(r"[^\W\d]-(?:\d+-)+$")  # before the last number of "INV-2024-001"
_AND_A_HALF = " and a half"
_REACH = 24  # characters before a number, within which its bound is sought
_WORD = re.compile(r"[a-z]+|\d|[¼-¾⅐-⅞]")
_AMOUNT_CUE = re.compile(
    rf"\d|[¼-¾⅐-⅞]|{_SMALL}|{_LARGE}|{_PERIODS}|{_PART}|half|dozen|twice|thrice|once"
)
_MOMENT_CUES = {name[:length].lower() for name in MONTHS for length in (3, 4, None)} | {
    *map(str.lower, WEEKDAYS),
    *(f"{day.lower()}s" for day in WEEKDAYS),
    *("noon", "midday", "midnight", "clock", "pm", "am", "m", "past", "quarter"),
    *("morning", "afternoon", "evening", "night"),
}
_DIGIT_MOMENT = re.compile(r"\d[:/-]\d|0'?s")


class Mention(NamedTuple):
    """A value, and the offsets of the words that give it."""

    start: int
    end: int
    value: Value


def find_values(text: str) -> list[Mention]:
    """Return the amounts, dates and times of a text, in order.

    >>> [(mention.value.amount, mention.value.unit) for mention in find_values("$2.5m for 2 km")]
    [(2500000.0, 'USD'), (2000.0, 'meter')]
    """
    if is_tidy(text):
        return _values(text)
    text, sources = traced(text)
    return [
        Mention(sources[start][0], sources[end - 1][1], value)
        for start, end, value in _values(text)
    ]


def _values(text: str) -> list[Mention]:
    words = set(_WORD.findall(text.lower()))
    mentions = []
    if not _MOMENT_CUES.isdisjoint(words) or _DIGIT_MOMENT.search(text):
        mentions = [Mention(*moment) for moment in find_moments(text)]
    if any(map(_is_amount_cue, words)):
        starts = [0, *(mention.end for mention in mentions)]
        ends = [*(mention.start for mention in mentions), len(text)]
        for start, end in zip(starts, ends, strict=True):
            mentions += _amounts(text, start, end)
    return sorted(mentions, key=lambda mention: mention.start)


@lru_cache(maxsize=1 << 16)
def _is_amount_cue(word: str) -> bool:
    return _AMOUNT_CUE.match(word) is not None


def _amounts(text: str, start: int, end: int) -> Iterator[Mention]:
    """Yield the amounts in part of a text, with each range as one."""
    while match := _NUMBER.search(text, start, end):
        start = match.end()
        if not (mention := _amount(text, match, end)):
            continue
        if code := _CODE.match(text, mention.start, end):
            start = code.end()
            continue
        if _IN_CODE.search(text, max(0, mention.start - _REACH), mention.start):
            continue
        mention = _with_smaller_unit(text, mention, end)
        mention = mention._replace(end=_past_repetition(text, mention.end, end, mention.value))
        before = text[max(0, mention.start - _REACH) : mention.start]
        if whole := _range(text, before.lower(), match, mention, end):
            mention = whole
        elif bound := _BOUND.search(before):
            name = list(_BOUNDS)[(bound.lastindex or 1) - 1]
            value = mention.value if mention.value.date else replace(mention.value, bound=name)
            mention = Mention(mention.start - len(bound[0]) * bool(value.bound), mention.end, value)
        elif mention.value.amount is not None and (tail := _OPEN_END.match(text, mention.end, end)):
            value = replace(mention.value, bound="at least" if tail[1] else "at most")
            mention = Mention(mention.start, tail.end(), value)
        start = mention.end
        yield mention


def _past_repetition(text: str, stop: int, end: int, value: Value) -> int:
    """Return the end of any brackets that only repeat a value, as in "ten dollars ($10)"."""
    brackets = _REPEATED.match(text, stop, end)
    if brackets and [each.value for each in _values(brackets[1])] == [value]:
        return brackets.end()
    return stop


def _with_smaller_unit(text: str, first: Mention, end: int) -> Mention:
    """Return "1 hour 30 minutes" or "5 feet 10 inches" as one amount."""
    match = first.value.unit in ("second", "meter", "kilogram") and _NUMBER.match(
        text, first.end + 1, end
    )
    second = _amount(text, match, end) if match and text[first.end] == " " else None
    if second and second.value.unit == first.value.unit:
        larger, smaller = first.value.amount or 0, second.value.amount or 0
        if 0 < smaller < larger:
            return Mention(
                first.start, second.end, Value(_rounded(larger + smaller), first.value.unit)
            )
    return first


def _range(text: str, before: str, match: re.Match[str], low: Mention, end: int) -> Mention | None:
    """Return the range that an amount opens, as in "between 3 and 5 km" or "3-5 million"."""
    is_between = before.endswith("between ")
    joiners = (" and ",) if is_between else () if before.endswith("from ") else ("-", "–", " to ")
    for joiner in joiners:
        other = text.startswith(joiner, low.end) and _NUMBER.match(text, low.end + len(joiner), end)
        if not (other and (high := _amount(text, other, end))):
            continue
        if low.end == match.end():  # the scale and the unit are given once, after the second
            low = _amount(text, match, end, other) or low
        elif text[match.end() : low.end] != text[other.end() : high.end]:
            continue  # as in "rose 4% to 120"
        bottom, top = low.value.amount, high.value.amount
        is_alike = high.value.unit in (None, low.value.unit)
        if bottom is not None and top is not None and bottom < top and is_alike:
            value = Value(bottom, low.value.unit, "between", top)
            return Mention(low.start - len("between ") * is_between, high.end, value)
    return None


def _amount(
    text: str, match: re.Match[str], end: int, last: re.Match[str] | None = None
) -> Mention | None:
    """Read a number with its scale and its unit, which may be those that follow `last`."""
    if (number := _number(match)) is None:
        return None
    last = last or match
    number += 0.5 * bool(match["and_half"])
    number *= _SCALES.get((match["scale"] or last["scale"] or "").lower(), 1)
    start, stop, units = match.start(), last.end(), _units()
    stop = _past_repetition(text, stop, end, Value(number))
    following = _UNIT.match(text, stop, end)
    symbol = match["currency"] or ""
    if currency := units.get("CA$" if symbol == "C$" else symbol):
        if text[max(0, start - 2) : start].lstrip() in ("-", "−"):
            number, start = -number, start - 1
        if following and (scale := _MONEY_SCALES.get(following[1].lower())):
            number, stop = number * scale, following.end(1)
        return Mention(start, stop, Value(_rounded(number), currency[0]))
    start += len(match[0]) - len(match[0].removeprefix(match["currency"] or "").lstrip())
    if share := _SHARE.match(text, stop, end):
        return Mention(start, share.end(), Value(_rounded(number / 100)))
    for group in (3, 2, 1) if following else ():
        assert following
        spelling = text[following.start(1) : following.end(group)]
        lower = _UNIT_ALIASES.get(spelling.lower(), spelling.lower())
        # Among small letters, a few capitals are seldom a unit: "2 CT scans", but "5 MG".
        is_loose = len(spelling) > (1 if text.isupper() or lower.endswith("g") else 3)
        if unit := units.get(spelling) or (is_loose and units.get(lower)):
            name, factor, offset = unit
            stop = following.end(group)
            if spelling.lower().startswith("pound") and not _is_weight(text, start, stop):
                name, factor = "GBP", 1
            if text.startswith(_AND_A_HALF, stop):
                number, stop = number + 0.5, stop + len(_AND_A_HALF)
            return Mention(start, stop, Value(_rounded(number * factor + offset), name))
    if following and following[1] == "k" and following.start(1) == stop:
        return Mention(start, stop + 1, Value(_rounded(number * 1000)))
    if text[stop : stop + 1].isalpha():  # as in "3rd" and "4G"
        return None
    if _YEAR.fullmatch(text, start, stop):
        return Mention(start, stop, Value(date=f"{text[start:stop]}-XX-XX"))
    stop += len(" times") * text.startswith(" times", stop)
    return Mention(start, stop, Value(_rounded(number)))


def _number(match: re.Match[str]) -> float | None:
    if digits := match["digits"]:
        return float(digits.replace(",", "").replace("−", "-"))
    if match["part"]:
        return (_spelt(match["numerator"]) or 1) / _PARTS[match["part"].lower()]
    if ratio := match["ratio"]:
        numerator, denominator = map(int, ratio.split("/"))
        return numerator / denominator if numerator < denominator else None
    if vulgar := match["vulgar"]:
        return float(vulgar[:-1] or 0) + unicodedata.numeric(vulgar[-1])
    if match["words"]:
        return _spelt(match["words"])
    return 0.5 if match["half"] else _TIMES.get(match[0].lower(), 1)


def _spelt(words: str) -> float | None:
    try:
        return float(alpha2digit(words.lower().removeprefix("a "), "en", 0))
    except ValueError:
        return None


def _is_weight(text: str, start: int, end: int) -> bool:
    """Tell pounds of weight from pounds of money."""
    return text.startswith(" of ", end) or "weigh" in text[max(0, start - _REACH) : start]


def _rounded(number: float) -> float:
    """Drop the error of converting, so that equal amounts in two units are equal floats."""
    return float(f"{number:.12g}")


@cache
def _units() -> dict[str, tuple[str, float, float]]:
    """Return, for each spelling of a unit or a currency, its base unit, factor and offset."""
    return json.loads((shipped("lexicon") / "events" / "words.json").read_bytes())["units"]
