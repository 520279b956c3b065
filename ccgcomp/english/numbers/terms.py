"""A term is one number with its currency, its scale and its unit: "$2.5m", "half a mile"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.lists import words
from ccgcomp.english.numbers.context import (
    BEING,
    DETERMINERS,
    REACH,
    after,
    before,
    ending,
    follows_singular,
    is_content,
)
from ccgcomp.english.numbers.units import TIMES, Unit, read_unit, unit_named
from ccgcomp.english.numbers.value import Value
from ccgcomp.english.numerals import COUNTS, DIGITS, NUMBER_WORDS, SCALES, read_numeral
from ccgcomp.english.pronouns import POSSESSIVES, RELATIVES

_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_AFTER_ONE = words("of or to out per")
_AFTER_ONCE = words("a an per every each daily weekly monthly yearly or .") | {""}
_AFTER_ARTICLE = words(
    "minute hour day week fortnight month year decade century mile kilometre kilometer metre meter"
    " inch kilo kilogram litre liter gallon tonne acre dollar euro"
)
CUES = NUMBER_WORDS | _TIMES.keys() | _AFTER_ARTICLE
"""A term with no digits has one of these words."""
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "mln": 10**6, "mio": 10**6, "mm": 10**6}
_SHORT_SCALES |= {"cr": 10**7, "b": 10**9, "bn": 10**9, "bln": 10**9, "tn": 10**12, "trn": 10**12}
_SHORT_SCALES |= {"mil": 10**6}
_OPEN_END = re.compile(
    r"(?P<at_least>\+(?! ?\d)|-plus| or (?:more|over|above|greater|higher|older)\b(?! than)"
    r"| and (?:over|above|older|up)(?=$|[.,;)]| (?:are|must|may|can|should|who)\b)"
    r"| (?:minimum|at least)(?=$|[.,;)]))"
    r"|(?P<at_most> or (?:less|fewer|under|below|lower|younger)\b(?! than)"
    r"| and (?:under|below|younger)(?=$|[.,;)]| (?:are|must|may|can|should|who)\b)"
    r"| (?:max|maximum|at most)(?=$|[.,;)]))"
    r"|(?P<about> or (?:so|thereabouts)\b|[- ]odd\b(?! number)|-?ish\b)"
)
_PRICE = re.compile(r"[$£€¥₹][\d.]+(?:-|–| to | and )$")  # before the "5m" of "$3-5m"
_REPEATED = re.compile(r" \( ?([^()]{1,30}?) ?\)")
_OF_A = re.compile(r"(?: of)?[- ]an?(?=[- ])")
_AND_A_PART = re.compile(r"[- ]and[- ](?:an?|three)[- ](?:half|quarters?|third)\b(?! of)")
_SIZES = words("long high wide deep tall thick away above below apart")
_ALSO_THINGS = words("feet foot yard yards degree degrees barrel barrels")
_HAVING = POSSESSIVES | words("has have had having with own hold holds held earn earned")
_FURTHER_UNIT = re.compile(r" (?:Hg|RMB|to the (?:gallon|litre|liter))\b")
_NATION = re.compile(r" \(?([A-Z][a-z]+)\b(?! [a-z]+s\b)")
_IDIOM = re.compile(r"(?i)\b(?:at one (?:point|time|with)|one of a kind|one (?:by|on|to) one)\b")


@dataclass(slots=True)
class Term:
    """Part of a text that is numeric. It has no value if it has neither `number` nor `moment`."""

    start: int
    end: int
    number: Fraction | None = None
    scale: int = 1
    """The factor of the number that a word such as "million" gave."""
    unit: Unit | None = None
    is_fraction: bool = False
    written: str = ""
    """The number's own characters."""
    upper: Fraction | None = None
    bound: str | None = None
    detail: str | None = None
    moment: Value | None = None

    @property
    def is_bare(self) -> bool:
        """Whether it is a number with no unit and no scale."""
        return self.number is not None and not (self.unit or self.is_fraction) and self.scale == 1

    def spoil(self) -> None:
        self.number = self.moment = None


def find_terms(text: str, start: int, end: int) -> Iterator[Term]:
    """Yield the terms in part of a text, with those that are numeric and cannot be read."""
    while match := _pattern().search(text, start, end):
        term = _term(text, match)
        start = term.end if term else match.end("first")
        if term:
            yield term


@cache
def _pattern() -> re.Pattern[str]:
    word = f"(?:{'|'.join(sorted(NUMBER_WORDS, reverse=True))})\\b"
    opening = "|".join(sorted({*COUNTS, *SCALES, *_TIMES, "half", "quarter"}, reverse=True))
    return re.compile(
        rf"""(?=[\d.¼-¾⅐-⅞$£€¥₠-₿]|\b[a-z])
        (?P<currency>(?-i:(?:\b[A-Z]{{1,3}}|\bUS\ )?[$£€¥₠-₿]|\b[A-Z]{{3}}|\bRs\.?)\ ?(?=-?\.?\d))?
        (?(currency)(?P<minus>-)?)
        (?P<run>(?P<first>{DIGITS.replace(" ", "[ ]")} | \b(?:{opening})\b
            | \ban?(?=[- ](?:{word}|(?:{"|".join(_AFTER_ARTICLE)})\b)))
            (?:[¼-¾⅐-⅞]|[- ](?:(?:and|point|of)[- ])?(?:an?[- ])?(?:{word}|\d\d?[/⁄]\d+|[¼-¾⅐-⅞]
                | \d\d?(?=\ (?:lakh|thousand)))
            ){{0,24}})""",
        re.VERBOSE | re.IGNORECASE,
    )


def _term(text: str, match: re.Match[str]) -> Term | None:
    start, first = match.start("run"), match["first"].lower()
    if first in _TIMES:
        is_count = first != "once" or after(text, match.end("first")) in _AFTER_ONCE
        term = Term(start, match.end("first"), Fraction(_TIMES[first]), unit=Unit(TIMES))
        return term if is_count else None
    length, number, scale, is_fraction = read_numeral(match["run"].lower())
    is_article = first in ("a", "an") and number is None
    end = start + length
    term = Term(start, end, Fraction(1) if is_article else number, scale, None, is_fraction)
    term.written = text[start:end]
    if symbol := (match["currency"] or "").replace(" ", "").rstrip("."):
        unit = unit_named(symbol)
        if unit and unit.is_money:
            term.start, term.unit = match.start(), unit
            term.number = -number if number and match["minus"] else number
        elif not symbol.isalpha():
            term.number = None
    if term.number is not None:
        _read_suffixes(text, term, term.number)
    is_word = first == "one" or is_article or is_fraction
    if (is_article and not term.unit) or (is_word and not _is_number(text, term)):
        return None
    return term


def _read_suffixes(text: str, term: Term, number: Fraction) -> None:
    """Add what follows a number to its term: a short scale, an open end, a unit, "and a half"."""
    if term.written[0].isalpha():
        _skip_repetition(text, term, number)
    word = after(text, term.end)
    stop, is_glued = text.find(word, term.end) + len(word), text.startswith(word, term.end)
    is_credit = word.lower() == "cr" and term.unit and term.unit.base != "INR"
    if is_credit:
        term.spoil()
    elif (scale := _SHORT_SCALES.get(word.lower())) and term.scale == 1:
        found = read_unit(text, stop)
        is_money = term.unit or (found and found[0].is_money) or ending(_PRICE, text, term.start)
        if is_money or (is_glued and word == "k") or word in ("bn", "mn", "mln", "mio", "bln"):
            number, term.scale, term.end = number * scale, scale, stop
    _read_open_end(text, term)
    link = _OF_A.match(text, term.end) if term.is_fraction else None
    if found := read_unit(text, link.end() if link else term.end):
        unit, end = found
        spelling = text[term.end : end]
        is_dollar = term.unit == Unit("USD") and unit.is_money
        if term.unit and not unit.is_money:  # "the $5 day pass"
            pass
        elif (term.unit and term.unit != unit and not is_dollar) or _is_doubtful(text, term, end):
            term.end = end
            term.spoil()
        elif spelling != " times" or not after(text, end)[:1].isdigit():  # "7 times 3"
            term.unit, term.end = unit, end
            if part := _AND_A_PART.match(text, end):
                fraction = read_numeral(part[0][len(" and ") :]).number or 0
                number, term.end = number + fraction * term.scale, part.end()
    nation = term.unit and term.unit.base == "USD" and _NATION.match(text, term.end)
    is_foreign = nation and unit_named(f"{nation[1]} dollars")  # "$50 Canadian"
    if is_foreign or (term.unit and _FURTHER_UNIT.match(text, term.end)):
        term.spoil()
    if term.number is not None:
        term.number = number
        if term.written[0].isalpha():
            _skip_repetition(text, term, number)
        _read_open_end(text, term)


def _is_doubtful(text: str, term: Term, end: int) -> bool:
    """Tell whether a unit may be something else: "5m people", "his 20s", "twenty-second"."""
    spelling = text[term.end : end]
    if spelling[1:] == "second":
        return term.number != 1 and (term.written.isalpha() or spelling[0] == " ")
    following = after(text, end + text.startswith("-", end))
    if following == "square" or (following.isalpha() and unit_named(following)):
        return True  # "10 miles square", "5 foot-pounds"
    if spelling[0] == "-" and re.fullmatch(r"[a-z]+ty [a-z]+", term.written):
        return True  # "twenty five-year-olds"
    if term.number and term.number.denominator == 1 and following != "of":
        if spelling.strip() in ("cup", "cups"):
            return not is_content(following)
        if spelling[0] == " " and spelling[1:] in _ALSO_THINGS:  # "has 4 feet"
            return before(text, term.start).lower() in _HAVING and following not in _SIZES
    if spelling.strip() == "p":  # "720p"
        return spelling != "p" or len(term.written) > 2
    return spelling == "s" or (spelling == "m" and after(text, end) not in _SIZES)


def _read_open_end(text: str, term: Term) -> None:
    if not term.bound and (tail := _OPEN_END.match(text, term.end)):
        term.bound, term.end = str(tail.lastgroup).replace("_", " "), tail.end()


def _skip_repetition(text: str, term: Term, number: Fraction) -> None:
    """Take in the brackets of "thirty (30) days". If they disagree, there is no value."""
    brackets = _REPEATED.match(text, term.end)
    inner = brackets and next(find_terms(brackets[1], 0, len(brackets[1])), None)
    if brackets and inner and inner.end - inner.start == len(brackets[1]):
        if inner.unit == term.unit and inner.number != number:
            term.spoil()
        term.end = brackets.end() if inner.unit == term.unit else term.end


def _is_number(text: str, term: Term) -> bool:
    """Tell numbers from the same words in "no one", "the first half" and "a third man"."""
    word, previous = term.written.lower(), before(text, term.start).lower()
    following = after(text, term.end).lower()
    if text[term.start : term.end].lower() in ("one day", "a day"):  # "one day he left"
        return following != "of" and previous.isalnum() and previous not in BEING
    if word == "one" and not term.unit:
        idioms = _IDIOM.finditer(text, max(0, term.start - REACH), term.end + REACH)
        if any(idiom.start() <= term.start < idiom.end() for idiom in idioms):
            return False
        is_pronoun = previous in DETERMINERS or previous in ("no", "any", "every", "which", "-")
        is_pronoun |= is_content(previous) and not (
            is_content(following) or following in _AFTER_ONE
        )
        return not is_pronoun and following not in MODALS | {"another", "-", "'", "’"}
    if term.unit or not term.is_fraction or not word[0].isalpha():
        return True
    if previous in DETERMINERS | words("first second last next other each per - one") - {"that"}:
        return False
    if " quarter" in f" {word}" and following != "of":  # of a year
        return previous in ("", "by", "about") and not is_content(following)
    if word == "half" and (is_content(following) or follows_singular(text, term.start)):
        return False  # "half asleep", "the top half"
    is_rank = word.startswith("a ") and (is_content(following) or following in RELATIVES)
    return word != "quarter" and following != "-" and not is_rank
