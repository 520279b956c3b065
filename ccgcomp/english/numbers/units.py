"""Units of measure and currencies, each an exact multiple of a base unit."""

import json
import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from ccgcomp.english.numbers.context import REACH, after
from ccgcomp.support.resources import shipped

UNITS_FILE = "units.json"


class Unit(NamedTuple):
    """A number of this unit is `number * factor + offset` of the base unit."""

    base: str
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)

    @property
    def is_money(self) -> bool:
        return self.base.isupper()


SHARE, TIMES = "share", "times"
"""These bases are no unit in a `Value`."""
_WORDS = re.compile(
    r"[- ]?([%‰]|[A-Z]{0,3}[$£€¥₹](?! ?\d)|(?![A-Z]{3} ?\d|[A-Z]+\$)(?:[°º] ?)?[^\W\d]\w*|[°º])"
)
_FURTHER_WORD = re.compile(r"\.?[- ][^\W\d]\w*")
_PER = re.compile(r" ?/ ?| per | an? (?=hour|second)")
_PERIODS = {1: "second", 60: "minute", 3600: "hour", 86_400: "day", 604_800: "week"}
_WEIGHT_OR_COST = re.compile(
    r"(?i)\b(?:(weigh|overweight|heavy|heavier|lighter)|\w+illion pounds|cost|pa(?:y|id)|price"
    r"|worth|fees?\b|spen[dt]|earn|ow(?:e[sd]?|ing)\b|fined?\b|charge|salary|rent|refund|bill"
    r"|budget|deposit|donat|borrow)"
)


def unit_named(spelling: str) -> Unit | None:
    """Return the unit of a symbol, or of a name in any letter case.

    >>> unit_named("Miles")
    Unit(base='meter', factor=Fraction(201168, 125), offset=Fraction(0, 1))
    """
    # A few capitals are seldom a unit, and "Mb" is not "MB".
    is_loose = len(spelling) > 3 or spelling in ("MG", "MCG", "KG", "Kg", "KM", "Km", "CM", "Day")
    row = _table().get(spelling) or (is_loose and _table().get(spelling.lower().replace("-", " ")))
    return _unit(*row) if row else None


def read_unit(text: str, start: int) -> tuple[Unit, int] | None:
    """Return the unit that follows a number which ends at an offset, and where the unit ends."""
    if not (found := _longest(text, start)):
        return None
    unit, end = found
    if text[start:end].lstrip("- ").lower() in ("pound", "pounds"):
        return _pounds(text, start, end, unit)
    for _ in range(3):  # as in "mg/kg/day"
        if unit.is_money or unit.base in (SHARE, TIMES) or not (per := _PER.match(text, end)):
            break
        noun = after(text, per.end())
        divisor, stop = _longest(text, per.end()) or (Unit(noun), per.end() + len(noun))
        is_speed = unit.base in ("meter", "byte") and divisor.base == "second"
        is_speed &= divisor.factor <= 3600
        is_period = divisor.base in ("second", "month") and not is_speed
        if not noun.isalpha() or ("/" not in per[0] and (is_period or divisor == Unit(noun))):
            break
        if is_period:  # 10 mg a day is not 70 mg a week
            periods = _PERIODS if divisor.base == "second" else {}
            divisor = Unit(periods.get(divisor.factor, noun))  # type: ignore[call-overload]
        unit, end = Unit(f"{unit.base} per {divisor.base}", unit.factor / divisor.factor), stop
    return unit, end


def _longest(text: str, start: int) -> tuple[Unit, int] | None:
    if not (first := _WORDS.match(text, start)) or first[1].lower() not in _first_words():
        return None
    ends = [first.end()]
    while len(ends) < 3 and (further := _FURTHER_WORD.match(text, ends[-1])):
        ends.append(further.end())
    for end in reversed(ends):
        if unit := unit_named(text[first.start(1) : end].replace(".", "")):
            return unit, end
    return None


def _pounds(text: str, start: int, end: int, mass: Unit) -> tuple[Unit, int] | None:
    """Tell pounds of weight from pounds of money, if the words around them do."""
    cues = _WEIGHT_OR_COST.finditer(text, max(0, start - 2 * REACH), end + REACH // 2)
    are_weights = {bool(cue[1]) for cue in cues if cue[1] or cue.start() < start}
    if are_weights == {True} or (not are_weights and after(text, end) == "of"):
        return mass, end
    return (Unit("GBP"), end) if are_weights == {False} and after(text, end) != "of" else None


@lru_cache(maxsize=1 << 10)
def _unit(base: str, factor: str, offset: str) -> Unit:
    return Unit(base, Fraction(factor), Fraction(offset))


@cache
def _table() -> dict[str, list[str]]:
    return json.loads((shipped("lexicon") / "events" / UNITS_FILE).read_bytes())


@cache
def _first_words() -> frozenset[str]:
    """Return how units start, since most numbers have none."""
    return frozenset(match[1].lower() for match in map(_WORDS.match, _table()) if match)
