"""Dates and times of day: patterns find them, and dateutil reads them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache

from text_to_num import alpha2digit

from ccgcomp.english.numbers.value import Value

# fmt: off
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)
# fmt: on
WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"

_SHORT_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)}|Sept)\b\.?"
_MONTH = rf"(?!(?-i:ma[yr]))(?:{'|'.join(MONTHS)}|{_SHORT_MONTH})"  # "may" and "march" are verbs
_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})"
_ORDINAL = r"(?:(?:twenty|thirty)[- ])?(?:first|second|third|[a-z]{3,9}th)"
_DAY = rf"(?:[0-3]?\d(?:st|nd|rd|th)?|{_ORDINAL})\b"
_YEAR = r"(?:1\d|20)\d\d\b"
_HOUR = r"(?:[01]?\d|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_HALF_DAY = r"(?:\s?[ap]\.m\.?|\s?[ap]m\b|\sin\sthe\s(?:morning|afternoon|evening)|\sat\snight)"
_MOMENT = re.compile(
    rf"""(?<![\w.:/$£€-])(?:
        (?P<date>(?:{_WEEKDAY},?\ )?(?:
            {_DAY}(?:\ of)?\ {_MONTH}(?:\ ?,?\ {_YEAR})?
            | {_MONTH}\ (?:the\ )?{_DAY}(?![:.,]\d)(?:\ ?,?\ {_YEAR})?
            | {_MONTH}(?:\ of|\ ?,)?\ {_YEAR}
            | \d{{4}}-\d\d-\d\d | \d\d?/\d\d?/\d{{4}}
            | (?-i:(?<=[a-z]\ )(?:March|April|May|June|August))(?!\ (?-i:[A-Z]))
            | January|February|July|September|October|November|December
        ))
        | (?P<weekday>{_WEEKDAY})s?
        | (?P<decade>(?:1\d|20)\d)0'?s
        | (?P<part>half|(?:a\ )?quarter)\ (?P<side>past|to)\ (?P<hour>{_HOUR}{_HALF_DAY}?)
        | (?P<time>
            [0-2]?\d:[0-5]\d(?::[0-5]\d)?{_HALF_DAY}?
            | {_HOUR}(?:\.[0-5]\d)?(?:\ o['’]clock)?{_HALF_DAY}
            | {_HOUR}\ o['’]clock | (?:12\ )?(?:noon|midday|midnight)
        )
    )(?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {
    r"(12:00 )?\b(noon|midday)": "12:00",
    r"(12:00 )?midnight": "0:00",
    r"(?<=\d)\.(?=\d)": ":",
    r"in the morning|a\.m\.?": "am",
    r"in the \w+|at night|p\.m\.?": "pm",
}
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)  # leap years, and months of 31 days


def find_moments(text: str) -> Iterator[tuple[int, int, Value]]:
    """Yield the offsets and the value of each date and time in a text.

    >>> [value.date or value.time for *_, value in find_moments("on 5 November at 4 pm")]
    ['XXXX-11-05', '16:00']
    """
    for match in _MOMENT.finditer(text):
        value: Value | None
        if match["weekday"]:
            value = Value(date=match["weekday"].capitalize())
        elif match["decade"]:
            value = Value(date=f"{match['decade']}X-XX-XX")
        elif match["date"]:
            value = _date(match["date"])
        elif match["time"]:
            value = _time(match["time"], 0)
        else:
            minutes = 30 if match["part"].lower() == "half" else 15
            value = _time(match["hour"], minutes if match["side"].lower() == "past" else -minutes)
        if value:
            yield *match.span(), value


@lru_cache(maxsize=1 << 12)
def _date(text: str) -> Value | None:
    """Read a date. A field that follows the parser's default is one that the text lacks."""
    from dateutil.parser import parse

    text = alpha2digit(re.sub(rf"(?i){_WEEKDAY},? |the ", "", text), "en", 0)
    try:
        first, second = (parse(text, default=start).date().isoformat() for start in _DEFAULTS)
    except (OverflowError, ValueError):
        return None
    fields = zip(first.split("-"), second.split("-"), strict=True)
    return Value(date="-".join(one if one == other else "X" * len(one) for one, other in fields))


@lru_cache(maxsize=1 << 12)
def _time(text: str, minutes: int) -> Value | None:
    from dateutil.parser import parse

    text = alpha2digit(re.sub(" o['’]clock", "", text.lower()), "en", 0)
    text = re.sub(r"^\d+(?![\d:.])", r"\g<0>:00", text)
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    try:
        moment = parse(text, default=_DEFAULTS[0]) + timedelta(minutes=minutes)
    except (OverflowError, ValueError):
        return None
    return Value(time=moment.time().isoformat("seconds" if moment.second else "minutes"))
