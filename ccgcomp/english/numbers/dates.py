"""Dates and times of day. No part of one is guessed, and one that cannot exist has no value."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache

from ccgcomp.english.lists import words
from ccgcomp.english.numbers.context import (
    LABELS,
    after,
    before,
    ending,
    is_content,
    is_counted,
    is_surely_noun,
)
from ccgcomp.english.numbers.units import read_unit
from ccgcomp.english.numbers.value import Value
from ccgcomp.english.numbers.words import ORDINALS
from ccgcomp.english.numerals import COUNTS, SCALES, read_numeral

MONTHS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTHS = {name[:size]: month for month, name in enumerate(MONTHS, 1) for size in (3, 9)}
_MONTHS["sept"] = 9
CUES = frozenset([*_MONTHS, *WEEKDAYS, *(f"{day}s" for day in WEEKDAYS)]) | words(
    "noon midday midnight clock pm am m past quarter five ten twenty thirty fifteen forty morning"
    " afternoon evening night tonight minutes"
)
"""A date or a time in words has one of these."""
BEFORE_HOUR = words("at by until till before after since")
BEFORE_DATE = words(
    "in since by until till before after during from through early late mid last next spring"
    " summer autumn fall winter year circa"
)
_ALSO_NAMES = words("march april may june august")
_DAYS = {word: int(digits[:-2]) for word, digits in ORDINALS.items()}
_DAYS |= {"thirtieth": 30, "thirty-first": 31}
_BEFORE_TIME = re.compile(
    rf"(?i)\b(?:{'|'.join(BEFORE_HOUR)}|(?:it|time)(?: is| was|['’]s)"
    r"|(?:set|scheduled|due|booked) for)(?: about| around)? $"
)
_NO_CLOCK = re.compile(
    r"(?i)\b(?:duration|length|ratio|scale|odds|mix|score|pace|lap|record|runtime"
    r"|(?:his|her|their|my|best|winning) time)(?: is| was| are| were| of|:)? $"
)
_MINUTES_BEFORE = re.compile(r"(?i)\b(?:quarter|half) (?:of|after|before|till?) $")
_FURTHER_DAYS = re.compile(r"(?:, \d\d?)+,? (?:and|or|&) \d\d?\b(?! [a-z]+s\b)")
OPEN_HOUR = "am or pm"

_HOUR = rf"(?:{'|'.join(list(COUNTS)[1:13])})\b"
_SPELT_MINUTES = rf"(?:(?:twenty|thirty|forty|fifty)(?:[- ]{_HOUR})?|ten|fifteen)\b"
_PATTERN = rf"""(?<![\w$£€¥₹])(?<!\d[.,:/])(?:
    (?P<iso>\d{{4}}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?)(?:T(?=\d)|(?![\w/]|[-.]\d))
    | (?P<digits>\d\d?(?P<sign>[-/.])\d\d?(?P=sign)\d{{4}})(?![\w/]|[-.]\d)
    | (?:(?P<weekday>{"|".join(WEEKDAYS)}),?\ (?:the\ )?)?
        (?:(?P<first>\d\d?(?:st|nd|rd|th)?|(?:{"|".join(_DAYS).replace("-", "[- ]")})(?=\ of))
            (?:\ of\ |\ day\ of\ |[- ]))?
        (?P<month>{"|".join(_MONTHS)})\b(?:(?<=\b\w{{3}})(?<!may)\.(?=\ ?\d)|(?<=sept)\.(?=\ ?\d))?
        (?(first)|(?:\ (?:the\ )?
            (?P<last>\d\d?(?:st|nd|rd|th)?|{"|".join(reversed(_DAYS)).replace("-", "[- ]")})
            (?![\w%]|[.,:]\d|\ \d{{3}}\b))?)
        (?:(?:\ ?,\ ?|\ of\ |[- ])(?P<year>[12]\d{{3}})(?![\w%]|[.,]\d))?
    | (?P<day>{"|".join(WEEKDAYS)})(?P<each>s)?\b
    | (?P<decade>(?:1\d|20)\d)0['’]?s\b
) | (?:(?<![\w$£€¥₹])(?<!\d[.,:/])|(?P<stamp>(?<=\dT)))
    (?:(?P<minutes>half|(?:a\ )?quarter|\d\d?|\w+teen|{_SPELT_MINUTES}|{_HOUR})(?P<unit>\ minutes?)?
        [- ](?P<side>past|to)[- ])?
    (?:(?:12\ )?(?P<noon>noon|midday|midnight)(?!-[a-z])
        | (?P<hour>\d\d?|{_HOUR})
            (?:(?P<colon>[:.])(?P<minute>\d\d)(?::(?P<second>\d\d))?
            | [- ](?P<spelt>{_SPELT_MINUTES}))?
            (?P<clock>\ o['’]clock)?
            (?:\ ?(?P<half>[ap])(?:\.\ ?m\b\.?|m\b)
            | \ (?:in\ the\ |at\ |this\ |to)(?P<period>morning|afternoon|evening|night)\b)?
            (?(half)|(?(period)|(?(clock)|(?(side)|(?(spelt)|(?(colon)|(?!)))))))
    )(?P<zone>(?-i:\ ?(?:UTC|GMT)(?:[-+−]\d\d?(?::\d\d)?)?|\ [A-Z]{{1,3}}T|Z
        |(?(stamp)[-+]|\+)\d\d:\d\d))?
    (?!\w|[.,:]\d)"""
_HOURS = {  # those that each part of the day has
    "morning": range(1, 12),
    "afternoon": range(12, 19),
    "evening": range(16, 24),
    "night": range(18, 29),
}


def find_moments(text: str) -> Iterator[tuple[int, int, Value | None]]:
    """Yield the offsets of each date and time in a text, with its value if it has one.

    >>> [str(value) for *_, value in find_moments("on 5 November at 4 pm, or on 31 April")]
    ['XXXX-11-05', '16:00', 'None']
    """
    position = 0
    while match := _pattern().search(text, position):
        start, position = match.span()
        value: Value | None
        if match["month"]:
            if not (found := _named_date(text, match)):
                position = match.end("month")
                continue
            position, value = found
        elif match["iso"]:
            year, month, day = map(int, match["iso"].split(match["mark"]))
            value = _date(year, month, day)
        elif match["digits"]:
            value = _date_in_digits(text, *map(int, match["digits"].split(match["sign"])))
        elif match["day"]:
            if _is_in_name(text, position):
                continue
            value = Value(date=match["day"].capitalize(), detail=match["each"] and "each")
        elif match["decade"]:  # "the 1800s" is as often a century
            is_open = match["decade"].endswith("0") and match["decade"] != "200"
            value = None if is_open else Value(date=f"{match['decade']}X-XX-XX")
        elif _is_time(text, match):
            value = _time(text, match)
        else:
            position = match.end("minutes" if match["side"] else "hour")
            continue
        yield start, position, value


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_PATTERN, re.VERBOSE | re.IGNORECASE | re.ASCII)


def _named_date(text: str, match: re.Match[str]) -> tuple[int, Value | None] | None:
    """Return the end and the value of a date with a month's name, or None for a verb or a name."""
    name, year, day = match["month"].lower(), match["year"], match["first"] or match["last"]
    end, previous, following = match.end(), before(text, match.start()), after(text, match.end())
    if match["month"] in ("may", "march", "mar") and not (day and year):
        return None
    is_measure = following in SCALES or read_unit(text, end)
    if year and (is_measure or (is_counted(following) and not 1800 < int(year) < 2100)):
        year, end = None, max(match.end("month"), match.end("last"))
    elif year and (following == "people" or (year == "2000" and is_counted(following))):
        return end, None
    elif match["last"] and not year:
        if days := _FURTHER_DAYS.match(text, end):  # "May 1, 2 and 3"
            return days.end(), None
        is_count = is_counted(following) or (day[0].isalpha() and is_content(following))
        if is_measure or (previous.lower() == "in" and (is_count or day.isdigit())):
            day, end = None, match.end("month")
        elif is_count and previous.lower() not in ("on", "the") and not match["weekday"]:
            return end, None
    if not (day or year):
        is_name = name in _ALSO_NAMES and previous.lower() not in BEFORE_DATE | {"of", "-"}
        is_name &= previous != "to" or before(text, match.start() - len("to ")).lower() not in CUES
        is_name &= name == "may" or not is_surely_noun(after(text, end))
        if name not in MONTHS or is_name or _is_in_name(text, end):
            return None
    number = (
        _DAYS.get(day.lower().replace(" ", "-")) or int(day.lower().rstrip("stndrh"))
        if day
        else None
    )
    weekday = match["weekday"] and match["weekday"].lower()
    return end, _date(int(year) if year else None, _MONTHS[name], number, weekday)


def _is_in_name(text: str, end: int) -> bool:
    """Tell whether a month or a weekday goes on as a name, as in "the Sunday Times"."""
    following = after(text, end)
    return following.istitle() and is_content(following) and following.lower() not in CUES


def _date(
    year: int | None, month: int, day: int | None, weekday: str | None = None
) -> Value | None:
    try:
        full = date(2000 if year is None else year, month, 1 if day is None else day)
    except ValueError:
        return None
    if weekday and year and day and WEEKDAYS[full.weekday()] != weekday:
        return None
    written = f"{f'{year:04}' if year else 'XXXX'}-{month:02}-{f'{day:02}' if day else 'XX'}"
    return Value(date=written, detail=weekday.title() if weekday and "X" in written else None)


def _date_in_digits(text: str, first: int, second: int, year: int) -> Value | None:
    """Read "03/04/2024" in the one order that it, or the text's other dates, allow."""
    dates = _date(year, second, first), _date(year, first, second)
    if not all(dates) or first == second:
        return dates[0] or dates[1]
    if len(orders := _orders(text)) == 1:
        return dates[min(orders)]
    return Value(date=f"{year:04}-XX-XX", detail=f"{first}/{second}")


@lru_cache(maxsize=1)
def _orders(text: str) -> frozenset[bool]:
    """Tell, of each date in digits that has only one reading, whether its month is first."""
    pairs = re.findall(r"(?<![\w./-])([0-3]?\d)[-/.]([0-3]?\d)[-/.]\d{4}\b", text)
    return frozenset(int(b) > 12 for a, b in pairs if (int(a) > 12) != (int(b) > 12))


def _is_time(text: str, match: re.Match[str]) -> bool:
    """Tell "at five to six" from "five to six people", and "at eight thirty" from two numbers."""
    is_expected = ending(_BEFORE_TIME, text, match.start()) is not None
    is_marked = match["half"] or match["clock"] or match["noon"] or match["period"]
    if (
        match["side"]
        and match["side"].lower() == "to"
        and "quarter" not in match["minutes"].lower()
    ):
        if match["minutes"].lower() not in ("five", "ten", "twenty", "twenty-five", "twenty five"):
            return bool(match["unit"]) and is_expected
        is_expected |= match["minutes"].lower().startswith("twenty") and bool(is_marked)
    elif is_marked or match["side"] or match["colon"] == ":":
        return True
    elif match["colon"]:
        return False
    following = after(text, match.end())
    is_amount = following in SCALES or is_counted(following) or read_unit(text, match.end())
    return is_expected and not is_amount and following not in ("that", "against")  # as odds are


def _time(text: str, match: re.Match[str]) -> Value | None:
    hour = 12 * (match["noon"].lower() != "midnight") if match["noon"] else _count(match["hour"])
    minute, second = (
        _count(match["minute"] or match["spelt"] or "0"),
        _count(match["second"] or "0"),
    )
    previous, is_open = before(text, match.start()), False
    if ending(_MINUTES_BEFORE, text, match.start()):
        return None
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] in "pP") if 1 <= hour <= 12 else -1
    elif match["period"]:
        hours = _HOURS[match["period"].lower()]
        hour = next((each % 24 for each in hours if hour in (each, (each - 1) % 12 + 1)), -1)
        if match[0].startswith(f"{match['hour']} {'in' if match['period'] != 'night' else 'at'}"):
            hour = -1 if is_content(previous) else hour  # "take 2 in the morning"
    elif not match["noon"]:
        is_open = 1 <= hour <= 12 and match["hour"][0] != "0"
        is_other = previous.lower() in LABELS | {"in", "of", "a", "for", "("}  # "won in 2:30"
        is_other |= is_content(previous) and (is_open or previous.istitle())  # "John 3:16"
        is_open &= not match["second"]
        is_other |= bool(read_unit(text, match.end()) or ending(_NO_CLOCK, text, match.start()))
        is_other |= after(text, match.end()) in ("per", "long", "ratio", "scale")
        if is_other and previous.lower() not in CUES and match["colon"] and not match["zone"]:
            return None
    if not (0 <= hour < 24 and minute < 60 and second < 60) or (match["side"] and minute):
        return None
    if match["side"]:
        minutes = {"h": 30, "q": 15, "a": 15}.get(match["minutes"][0].lower())
        minute = minutes or _count(match["minutes"])
        if not 0 < minute < 60 or (minutes == 30 and match["side"].lower() == "to"):
            return None
        if match["side"].lower() == "to":
            hour, minute = (hour - 1) % 24 or 12 * is_open, 60 - minute
    written = f"{hour:02}:{minute:02}" + f":{second:02}" * (second > 0)
    details = OPEN_HOUR * is_open, re.sub("^Z$", "UTC", (match["zone"] or "").strip())
    return Value(time=written, detail=" ".join(filter(None, details)) or None)


def _count(written: str) -> int:
    return int(written if written.isdigit() else read_numeral(written.lower()).number or 0)
