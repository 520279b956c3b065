"""The value of a phrase, given the words around it: its sign, its bound, and what it may name."""

import re
from fractions import Fraction

from ccgcomp.english.lists import groups, words
from ccgcomp.english.numbers.context import (
    BEING,
    DETERMINERS,
    LABELS,
    REACH,
    after,
    before,
    ending,
    follows_singular,
    follows_verb,
    is_content,
    is_counted,
    is_symbol,
)
from ccgcomp.english.numbers.dates import BEFORE_DATE, BEFORE_HOUR
from ccgcomp.english.numbers.terms import Term
from ccgcomp.english.numbers.units import SHARE, TIMES, Unit, unit_named
from ccgcomp.english.numbers.value import Value, usual_kind
from ccgcomp.english.numbers.words import DAYS

_BOUNDS = groups(
    """at least, no less than, not less than, no fewer than, not fewer than, a minimum of, minimum,
    min., greater than or equal to, equal to or greater than, at or above, >=, ≥;
    at most, up to, no more than, not more than, no greater than, not exceeding, a maximum of,
    maximum, max, max., less than or equal to, equal to or less than, at or below, <=, ≤;
    more than, greater than, over, above, in excess of, upwards of, >;
    less than, fewer than, under, below, <;
    about, around, approximately, approx., approx, abt, roughly, some, an estimated, circa, ca., ~,
    ≈; nearly, almost; close to, near"""
)
_BOUND = re.compile(rf"(?i)(?<![\w<>=~-])({'|'.join(map(re.escape, _BOUNDS))})(?:(?<=\W) ?| )$")
_LONGEST_BOUND = max(map(len, _BOUNDS)) + 1
_BEFORE_OVER = BEING | words(
    "for of in after by with to at just well aged take takes took taken last lasts lasted wait"
    " waited spend spent"
)
"""Only after these is "over 3 years" a bound. Elsewhere it may mean "during"."""
_PHRASAL = re.compile(
    r"(?i)(?:(?:t[ao]o?k|hand|turn|r[au]n|carr)\w* over|(?:talk|think|thought|complain|worr|ask)\w*"
    r" about|(?:add|went|go|gone|sign|mov|push|br[io]|walk|c[ao]me|le[ad])\w* up to"
    r"|(?:argu|f[io]u?ght|quarrel|disput)\w* (?:over|about))"
)
_PLACES = words("over under above below about around near") | {"close to"}
"""Before a few things, these are as often prepositions: "jumped over 3 fences"."""
_FEW = 12
_SIGN = re.compile(r"(?i)(?:\b(minus|negative) |(?<![\w)%-])[-−–]|(?<![\w)%])(\+))$")
CHANGE = re.compile(
    r"(?i)\b(?:by|up|down|r[io]se[ns]?|f[ae]ll(?:en|s)?|grew|gained|lost|climbed|dropped|jumped"
    r"|\w+creased?|(?:rise|drop|\w+crease) of) $"
)
_OF_DIFFERENCE = re.compile(
    r"(?i)\b(?:(?:warm|cool)(?:ed|ing|s)|differ\w+|within|anomal\w+|swings?|changed?)"
    r"(?: of| is| was)? $"
)
_COMPARATIVES = words(
    "warmer cooler hotter colder higher lower above below more less rise increase"
)

# What may touch a number, and shows that more was meant than was read.
_LEFT = re.compile(
    r"(?i)(?:[\w#§^*/\\_&@+.:'’]|[^\W\d]-|(?:[§^±×√≠−]|[!=]=|=>|=<|\+/?-) ?|\?\w+=|[$£€]\("
    r"|\b(?:no|vol|op|fig|pp?|c|ext|apt|ref|art|sec|ch|para)\. "
    r"|\b(?:point|plus or minus|half|double|triple|oh|not quite|at quarter \w+) )$"
)
_RIGHT = re.compile(
    r"""\w | [\^!]\d | [%‰°′″(×] | ["'’](?=\ ?\d|s\b) | [.@/]\w{1,5}\b(?<![a-z]{4})(?<![A-Z][a-z])
    | -[A-Z] | -to- | ¢ | \ ?± | -\.?$
    | [- ](?:\w+illion(?:th)?|(?:hundred|thousand)(?:s|ths?)|something|grand|score|(?:a\ )?mil|nil
        |[ap]\.?m|[AP]\.?M|GMT|UTC|(?:twen|thir|for|fif|six|seven|eigh|nine)ties
        |squared|cubed|percentile|factorial|to\ the\ (?:power|\d\w+)|figures?|and\ a\ bit
        |below(?:\ freezing|(?!\ \w))
        |B\.?C(?:\.?E)?|A\.?D|C\.?E|AH|BP|CR|DR)\b""",
    re.VERBOSE,
)
_QUOTED = re.compile(r'(?<!\w)"(?:[^\s"][^"]*)?$')
_BEFORE_LOSS = re.compile(r"(?:\b(?:is|was|are|were|of|to|costs?)|:) \($")
_RANK = re.compile(
    r"(?:[- ]|(?<=[dn]) and )(?:first|second|third|[a-z]{3,7}(?<![ao]u|ow|on|ng|pa|ar)"
    r"(?<!ea|al)ths?)\b"
)
_STREET = re.compile(
    r"(?: [A-Z]\w+){1,3} (?i:street|st|road|rd|avenue|ave|lane|drive|square|boulevard|blvd)\b"
)
_OTHER_NOTATION = re.compile(r",\d\d?$|\.\d+\.|^\d{3} \d{3} (?!000)|^(?:19|20)\d\d[01]\d[0-3]\d$")
_IDENTIFIER = re.compile(
    r"(?i)\b(?:(?:zip|(?:post|pass)?code|password|pin|id|number|extension|reference)(?: is| was|:)"
    r"|dial(?:l?ed)?) $"
)
_FLOAT_DIGITS = 15


def value_of(text: str, term: Term) -> Value | None:
    """Return a phrase's value, and widen the phrase to its sign and its bound."""
    if term.number is None or not _read_sign(text, term) or _is_cut(text, term):
        return None
    if not _read_bound(text, term):
        return None
    if is_year(term) and (is_date := _reads_as_year(text, term)) is not False:
        term.start = term.end - 4 if is_date else term.start
        return year(term) if is_date else None
    if _is_unsure(text, term):
        return None
    base, factor, offset = term.unit or Unit("")
    is_change = offset and any(ending(cue, text, term.start) for cue in (CHANGE, _OF_DIFFERENCE))
    if is_change or (offset and after(text, term.end) in _COMPARATIVES):
        offset, term.detail = Fraction(0), "difference"
    exact = [each for each in (term.number, term.upper) if each is not None]
    exact = exact if factor == 1 and not offset else [each * factor + offset for each in exact]
    if any(each.denominator > 1 for each in exact) and _digits(term.written) > _FLOAT_DIGITS:
        return None  # two such numbers might round to one float
    amount, upper, *_ = [int(x) if x.denominator == 1 else float(x) for x in exact] + [None]
    unit = None if base in ("", SHARE, TIMES) else base
    kind = base if not unit else None
    if base == "second":
        kind = "days" if factor >= 86_400 else "hours"
    elif not base:
        kind = SHARE if term.is_fraction else "number"
    assert amount is not None
    kind = None if kind == usual_kind(unit, amount, upper) or not (amount or upper) else kind
    detail = " ".join(dict.fromkeys(filter(None, (kind, term.detail)))) or None
    return Value(amount, unit, "between" if upper is not None else term.bound, upper, detail=detail)


def year(term: Term) -> Value:
    return Value(date=f"{term.written}-XX-XX")


def is_year(term: Term, partner: Term | None = None) -> bool:
    """Tell whether a number may be a year. In "from 1500 to 2000 metres" it is like its partner."""
    if partner and partner.unit and len(partner.written) == 4:
        return False
    is_single = term.is_bare and term.upper is None
    return is_single and len(term.written) == 4 and 1000 <= (term.number or 0) < 2200


def is_label(text: str, term: Term) -> bool:
    """Tell whether a number names something, as in "room 101", "Apollo 11" and "10 Mill Lane"."""
    previous, following = before(text, term.start), after(text, term.end)
    if previous.lower() in LABELS or _STREET.match(text, term.end):
        return True
    if is_counted(following) or term.bound:
        return False
    is_alone = not is_content(following)
    if ending(_IDENTIFIER, text, term.start) or (previous in ("a", "an") and is_alone):
        return True
    is_word = term.written.isalpha()
    if previous.islower():
        is_whole = "." not in term.written and not (is_word and following == "of")
        return is_whole and follows_singular(text, term.start)
    opens_sentence = before(text, term.start - len(previous) - 1) in ("", ".", ":")
    if is_word:  # "World War Two", "May twenty"
        return is_content(previous) and not opens_sentence and is_alone and following != "of"
    return is_content(previous) and (is_alone or not opens_sentence)


def _digits(written: str) -> int:
    return len(re.sub(r"\D", "", written).strip("0"))


def _read_sign(text: str, term: Term) -> bool:
    """Apply any sign, and return false where "minus" may subtract."""
    assert term.number is not None
    if sign := ending(_SIGN, text, term.start, len("negative ")):
        previous = before(text, sign.start())
        if previous.isdigit():  # "11 minus 4"
            return bool(sign[1])
        is_temperature = term.unit and term.unit.base in ("kelvin", "degree")
        if (
            sign[1]
            and is_content(previous)
            and not (is_temperature or follows_verb(text, sign.start()))
        ):
            return False
        term.number, term.start = term.number * (1 if sign[2] else -1), sign.start()
    return True


def _is_cut(text: str, term: Term) -> bool:
    """Tell whether the characters on either side of a phrase belong to it."""
    is_prefixed = text.endswith(("mid-", "pre-", "post-"), 0, term.start)
    is_rank = not term.unit and term.written[0].isalpha() and _RANK.match(text, term.end)
    left = not is_prefixed and ending(_LEFT, text, term.start, len("at quarter before "))
    # A mark of inches closes no quotation, and an accountant's brackets follow no noun.
    is_inches = text.startswith('"', term.end) and not ending(_QUOTED, text, term.start, 5 * REACH)
    is_loss = text.startswith(")", term.end) and ending(_BEFORE_LOSS, text, term.start)
    return bool(left or is_rank or is_inches or is_loss or _RIGHT.match(text, term.end))


def _read_bound(text: str, term: Term) -> bool:
    """Apply any bound before a phrase, and return false if its words may mean something else."""
    if not (match := ending(_BOUND, text, term.start, _LONGEST_BOUND)):
        return True
    word, previous = match[1].lower(), before(text, match.start())
    bound, is_duration = _BOUNDS[word], term.unit and term.unit.base in ("second", "month")
    if word == "over" and is_duration:
        if previous.lower() not in _BEFORE_OVER and after(text, term.end) not in ("ago", "old"):
            return False
    elif _PHRASAL.fullmatch(f"{previous} {word}"):
        return False
    elif word in _PLACES and term.is_bare and (term.number or 0) <= _FEW and not term.upper:
        following = after(text, term.end)
        is_hour = word == "around" and not is_content(following)
        if is_hour or (is_content(previous) and is_counted(following)):
            return False
    is_rough = bound in ("about", "nearly", "close to")
    if term.bound or (term.upper and not is_rough) or ending(_BOUND, text, match.start()):
        return False
    if is_rough and (term.upper or bound != "about"):
        term.detail = " ".join(filter(None, (term.detail, bound)))
    term.bound, term.start = "about" if is_rough else bound, match.start()
    return True


def _reads_as_year(text: str, term: Term) -> bool | None:
    """Tell a year from a count of four digits, or return None if it may be either."""
    start = term.end - len(term.written)
    previous, following = before(text, start), after(text, term.end)
    number = int(term.number or 0)
    is_recent = 1700 < number < 2060 and number % 100 > 0
    is_expected = previous.lower() in BEFORE_DATE or not (previous or following)
    is_expected |= number == 2000 and not previous.isalpha()
    if number < 0 or (term.bound and not is_recent) or not text.startswith(term.written, start):
        return False if is_counted(following) or term.bound != "about" else None
    if is_counted(following):
        if previous.lower() in BEFORE_DATE | DETERMINERS or previous in ("s", "-", "–"):
            return is_recent or None
        return None if is_recent and following != "people" else False
    is_code = follows_singular(text, start) or (previous.isupper() and len(previous) > 2)
    is_code |= previous.lower() in LABELS | {"at"} or bool(ending(_IDENTIFIER, text, start))
    if (is_code and previous.lower() not in BEFORE_DATE) or _STREET.match(text, term.end):
        return None
    if previous.lower() in ("by", "from") and not is_recent:
        return number == 2000 or None
    if is_expected or (is_recent and previous not in BEING and not previous.endswith("ed")):
        return True
    return False if number % 100 == 0 and is_content(previous) and previous.islower() else None


def _is_unsure(text: str, term: Term) -> bool:
    """Tell whether a number may be a name, an hour or a date, or be in another notation."""
    written, previous, following = term.written, before(text, term.start), after(text, term.end)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written) and term.scale == 1:  # "1.500 euros"
        is_money = term.unit and term.unit.is_money
        return bool(is_money or written[-1] == "0" or is_counted(following))
    if term.unit == Unit("second", Fraction(3600)):  # "at 1400 hours", "at 17h"
        is_clock = len(written) == 4 or term.scale == 100 or text[term.end - 1] == "h"
        return is_clock and previous in BEFORE_HOUR and following != "ago"
    if term.unit:
        return previous in BEFORE_HOUR and text.endswith(f"{written}p", 0, term.end)
    if term.scale > 1:  # "the year two thousand", "a 401k"
        return previous == "year" or (previous in DETERMINERS and text[term.end - 1] == "k")
    if term.is_fraction and previous == "and":  # "the past week and a half"
        return bool(unit_named(before(text, term.start - len("and "))))
    if term.is_fraction:  # "on 3/4", "due 3/4"
        is_dated = previous.lower() in BEFORE_HOUR | {"on"}
        is_dated |= previous not in BEING | {""} and not is_content(following)
        return "/" in written and following != "of" and is_dated
    if is_symbol(following) and not is_counted(after(text, term.end + len(following) + 1)):
        return True  # a unit that is not known
    if is_counted(following) and previous.lower() not in LABELS:
        return False
    if _OTHER_NOTATION.search(written) or is_label(text, term):
        return True
    if re.fullmatch(r"[1-9]\d*\.\d*[1-9]0+", written):  # version 3.10 is not version 3.1
        term.detail = written
    is_heading = not previous and "." in written and following.istitle()
    is_hour = previous.lower() in BEFORE_HOUR - {"by"} and 1 <= (term.number or 0) < 24
    is_hour &= following in DAYS or not is_content(following)
    is_date = (
        previous.lower() in ("in", "since", "until", "year") and 100 < (term.number or 0) < 2100
    )
    return is_heading or is_hour or (is_date and not is_content(following))
