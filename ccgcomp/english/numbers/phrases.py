"""Terms joined into phrases: sums, ranges and lists. If one part is not understood, none is."""

import re
from collections.abc import Iterable
from fractions import Fraction

from ccgcomp.english.lists import words
from ccgcomp.english.numbers.amounts import CHANGE, is_label, is_year, year
from ccgcomp.english.numbers.context import (
    REACH,
    after,
    before,
    ending,
    follows_verb,
    is_content,
    is_counted,
)
from ccgcomp.english.numbers.dates import OPEN_HOUR
from ccgcomp.english.numbers.terms import Term
from ccgcomp.english.numbers.units import SHARE, TIMES, Unit, unit_named

_TIGHT = re.compile(
    r"|[-–—−/:.,'’]| ?(?:[x×*^+±÷]|\*\*|\+/?-) ?| [/:.] | ,| point |-to-|,? give or take "
    r"|['’′] | ?(?:st|d|y|w|mo) | score and "
)
"""What stands between two parts of one number."""
_AND_A_PART = re.compile(r"(?: \w+)? and a (?:half|quarter)")  # "two apples and a half"
_DASHES = ("-", "–", " - ", " – ", "—")
_JOINER = re.compile(
    r"(?: down| up)?( to )(?:minus |plus |[-−+])?|[,-]? (?:and|or|&) |, | from | by "
    r"|,? (?:or )?(?:maybe|perhaps|even) "
)
_OF_COUNTS = re.compile(
    r"(?i)\b(?:r[io]se|f[ae]ll|gr[eo]w|\w+creas|drop|cut|rais|reduc|climb|jump|doubl|halv|shr[aiu]nk"
    r"|up\b|down\b|rang|var[iy]|scale|number|count|scor|rat[ei]|aged?s?\b)[^.;]*$"
)
"""With none of these before it, "from ten to twelve" may give the hours of a day."""
_ITEM = re.compile(r"[.)] ?[A-Z]|\)")
_OF_MINUTES = (" of ", " after ", " before ", " oh ")
_SCORING = words("lost lose loses won voted trailed trailing")
_LONGEST_GAP = 24


def phrases(text: str, terms: Iterable[Term]) -> list[Term]:
    """Return a text's terms, which come in order, with those of each phrase made one."""
    joined: list[Term] = []
    item = 0  # the number of the last item of a list
    for term in terms:
        is_item = term.is_bare and term.written.isdigit() and _ITEM.match(text, term.end)
        if is_item and (term.number == item + 1 > 1 or before(text, term.start) in ".:;("):
            item = int(term.written)
        elif joined and _joined(text, joined[-1], term):
            joined[-1].end = term.end
        else:
            joined.append(term)
    is_listed = False
    for first, second in zip(joined[-2::-1], joined[::-1], strict=False):
        is_listed = _share(text, first, second, is_listed)
    return joined


def _joined(text: str, first: Term, second: Term) -> bool:
    """Take a term into the one before it, if the two are one phrase, and tell whether they are."""
    if second.start - first.end > _LONGEST_GAP:
        return False
    gap = text[first.end : second.start]
    if _are_parts(text, first, second, gap):
        first.spoil()
        return True
    if _are_years(text, first, second):
        if gap in _DASHES:
            first.moment, second.moment = year(first), year(second)
    elif first.number is not None and second.number is not None and first.upper is None:
        if gap == " below " and second.number == 0:
            first.number = -first.number
            return True
        if gap == " of " and first.is_fraction and not first.unit and second.written == "one":
            first.number, first.unit = first.number * second.number, second.unit
            return True
        if any(join(text, first, second, gap) for join in (_range, _sum, _ratio)):
            return True
    is_tight = bool(_TIGHT.fullmatch(gap) or _AND_A_PART.fullmatch(text, first.end, second.end))
    if first.moment and second.moment:
        return False
    if is_tight or (gap == " " and not _may_touch(text, first, second)):
        first.spoil()
        return True
    return False


def _are_parts(text: str, first: Term, second: Term, gap: str) -> bool:
    """Tell whether two terms may be one thing that is not read, such as "ten after five"."""
    previous, is_last = before(text, first.start).lower(), not is_content(after(text, second.end))
    if previous == "at" and second.is_bare and gap in _OF_MINUTES:
        return True
    if first.moment and gap in _DASHES:  # "October 5 - 9"
        return second.is_bare and is_last and not is_year(second)
    if not first.is_bare:
        return False
    if second.moment:
        is_minutes = gap in _OF_MINUTES or (
            gap in (" to ", " till ") and first.number in (5, 10, 20, 25) and previous != "from"
        )
        is_dated = gap == " " and is_year(first) and "X" not in (second.moment.date or "X")[-1]
        return is_dated or (is_minutes and bool(second.moment.time))  # "2024 March 15"
    if gap == ", ":
        return second.written == "000"
    if not second.is_bare or not is_last:
        return False
    if gap == " over " or (gap == " out of " and (first.number or 0) > (second.number or 0)):
        return True
    if is_year(first):  # "1990 to 95"
        return gap == " to " and len(second.written) == 2
    is_span = gap in (" to ", " till ", " until ") or (previous, gap) == ("between", " and ")
    if is_span and all(each.number in range(1, 13) for each in (first, second)):
        return not ending(_OF_COUNTS, text, first.start, 2 * REACH)
    return False


def _may_touch(text: str, first: Term, second: Term) -> bool:
    """Tell "two 5 mg pills", "$5 a day" and "in June 39 people" from "nineteen eighty"."""
    if first.moment or second.moment or is_year(first):
        other = first if second.moment else second
        return not other.is_bare or is_counted(after(text, other.end)) or is_year(other)
    if second.written.lower() in ("a", "an") or (second.unit and second.unit.base == TIMES):
        return True
    if first.number is None:  # as "the 3rd" and "Q3" are
        return (
            text[first.end : first.end + 1].isalpha()
            or text[first.start - 1 : first.start].isalpha()
        )
    if first.unit:
        noun = after(text, second.end)  # "3 lbs 4 ozs" has a second unit, and counts nothing
        return (is_counted(noun) and not unit_named(noun[:-1])) or bool(
            second.unit and second.unit.base != first.unit.base and not first.unit.is_money
        )
    is_measure = bool(second.unit) and first.written.isalpha() and first.scale == 1
    return is_measure and (not second.written.isalpha() or "-" in text[second.start : second.end])


def _range(text: str, low: Term, high: Term, gap: str) -> bool:
    """Make a term a range, or spoil it where it is a score or a code. "4% to 120" is neither."""
    previous = before(text, low.start).lower()
    is_between = (previous, gap) == ("between", " and ")
    if gap == " to ":
        is_change = low.unit and ending(CHANGE, text, low.start)  # "rose $2 to $45"
        if previous == "from" or is_change or is_year(low, high):
            return False
    elif not (is_between or gap in (*_DASHES, "- to ", "-to-")):
        return False
    has_symbol = not text.startswith(low.written, low.start)  # as "$3-5" has
    if low.unit and not (low.unit.base == high.unit.base if high.unit else has_symbol):
        return False
    low.start -= len("between ") * is_between
    _inherit(low, high)
    if low.number is not None and high.number is not None:
        own, other = low.unit or Unit(""), high.unit or low.unit or Unit("")
        low.upper = (high.number * other.factor + other.offset - own.offset) / own.factor
        is_score = (gap in _DASHES or previous in _SCORING) and high.is_bare and not low.unit
        is_count = previous in ("aged", "ages") or is_counted(after(text, high.end))
        is_season = own.base == "month" and len(low.written) == 4  # "the 1973-1974 year"
        is_other = is_season or (is_score and not is_count)
        if low.upper <= low.number or low.bound or high.bound or is_other:
            low.spoil()
    return True


def _sum(text: str, first: Term, second: Term, gap: str) -> bool:
    """Add up "1 hour 30 minutes" and "5 foot 10"."""
    large, small = first.unit, second.unit
    is_rate = gap == " " and second.written in ("a", "an")  # "8 days a year"
    if not large or gap not in (" ", " and ", ", ", "., ") or first.bound or is_rate:
        return False
    if small and (large.base, small.base) == ("month", "second"):  # these have no sum
        first.spoil()
        return True
    assert first.number is not None and second.number is not None
    if large.factor == Fraction("0.3048") and gap == " " and second.is_bare:
        small = None if is_counted(after(text, second.end)) else Unit("meter", large.factor / 12)
    if not small or small.base != large.base or second.number * small.factor >= large.factor:
        return False
    is_metric = (large.factor / small.factor) % 1000 == 0 and not large.is_money
    if small.factor >= large.factor or (
        gap != " " and (is_metric or "respectively" in text[second.end : second.end + REACH])
    ):
        return False
    first.number = first.number * large.factor / small.factor + second.number
    first.unit, first.bound = small, second.bound
    first.detail = "days" if large.base == "second" and large.factor >= 86_400 else first.detail
    return True


def _ratio(text: str, first: Term, second: Term, gap: str) -> bool:
    """Read "one in five" and "9 out of 10" as shares, which keep their numbers as a detail."""
    if gap not in (" in ", " out of ", "-in-", " per ") or not first.is_bare or second.unit:
        return False
    assert first.number is not None and second.number is not None
    if not 0 < first.number <= second.number or (gap == " in " and is_year(second)):
        return False
    is_usual = first.number == 1 or second.number in (10, 100, 1000)
    if gap == " in " and not is_usual and follows_verb(text, first.start):  # "scored 3 in 5 games"
        first.spoil()
        return True
    first.detail = f"{first.number} in {second.number}"
    first.number, first.unit = first.number / second.number, Unit(SHARE)
    return True


def _share(text: str, first: Term, second: Term, is_listed: bool) -> bool:
    """Pass a unit and a scale back along "from 4 to 9 million euros" or "4, 5 or 6 kg".

    A comma passes them on only if the second term `is_listed`. Tell whether the first now is.
    """
    if not (joiner := _JOINER.fullmatch(text, first.end, second.start)):
        return False
    gap = joiner[1] or joiner[0]
    is_elided = second.is_bare and not (is_content(after(text, second.end)) or is_year(second))
    if second.moment and gap != ", ":  # "3 and 4 March", "from 2:30 to 5 pm"
        is_open = first.moment and first.moment.detail == OPEN_HOUR != second.moment.detail
        if is_open or (first.is_bare and not is_year(first)):
            first.spoil()
    elif first.moment:
        second.number = None if is_elided and gap != ", " else second.number
    elif first.number is None:  # "March 3-5, 2020"
        second.number = None if gap == ", " and is_year(second) else second.number
    elif is_elided and not first.is_bare:  # "to $9 million from 4"
        if gap == " from " or (gap == " to " and before(text, first.start) == "from"):
            second.spoil()
        elif gap == " or " and first.written in ("a", "an"):  # "an hour or two"
            first.number = second.number = None
    elif second.number is not None and not (first.is_fraction or is_year(first, second)):
        is_size = second.unit and second.unit.base == "meter"
        is_shared = {" from ": False, " by ": is_size, ", ": is_listed}.get(gap, True)
        is_open = not first.unit or (first.unit.is_money and gap == " to ")
        if is_shared and is_open and not is_label(text, first):
            _inherit(first, second)
            if second.scale > 1 and not is_content(after(text, second.end)):  # "$4 to 9 million"
                second.unit = second.unit or first.unit
            return True
    return False


def _inherit(first: Term, second: Term) -> None:
    """Give a number the scale and the unit of the next, or no value if it may not share them."""
    assert first.number is not None and second.number is not None
    mantissa = abs(second.number) / second.scale
    is_short = first.scale in (1, 100) and 0 < first.number < 1000 and first.scale < second.scale
    if is_short and (not first.unit or first.unit.is_money):
        is_alike = mantissa / 20 <= first.number < mantissa * (1 if first.unit else 10)
        first.number = first.number * second.scale if is_alike else None
        first.scale = second.scale
    first.unit = first.unit or second.unit


def _are_years(text: str, first: Term, second: Term) -> bool:
    return is_year(first) and is_year(second) and not is_counted(after(text, second.end))
