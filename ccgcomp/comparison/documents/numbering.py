r"""The labels of clauses and items, and the references that cite them.

A change of label is no change, so a number is taken for one only where it counts something.

>>> text = "3.1 Keep:\n(a) logs; and\n(b) 2.5 GB of data.\n7.5 GB is extra.\n3.2 Pay."
>>> labels = find_labels(text, 0, len(text))
>>> confirm_sequences(labels)
>>> [label.shown for label in labels if label.is_sure]
['3.1', '(a)', '(b)', '3.2']
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from ccgcomp.english.boundaries import OPENS
from ccgcomp.english.citations import APART, BETWEEN, CONNECTIVE, ELSEWHERE, PART

Number = tuple[str, ...]
"""A clause's number, in parts: 3.1(b) is ("3", "1", "b")."""

ROMAN = [
    "x" * (n // 10) + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][n % 10]
    for n in range(40)
]
_DIGITS = r"\d{1,3}(?:\.\d{1,3}){0,8}"
_LETTERS = rf"(?:[a-z]|aa|bb|cc|dd|ee|ff|gg|hh|{'|'.join(ROMAN[2:])})"
_LABEL = re.compile(
    rf"""(?<!\S)(?!(?-i:[a-z])++\s)(?: (?P<bullet>[-*+•◦▪‣·–]) | \[\^(?P<note>[^\[\]\s]+)\]:
    | (?:(?P<word>{PART})[ \xa0]+)? (?P<open>\()? (?P<number>{_DIGITS}|{_LETTERS})
      (?(open)\)|(?(word)[.:]?|(?:[.)]|(?<=\d))))
    )(?=\s+\S)""",
    re.VERBOSE | re.IGNORECASE,
)
ITEM = re.compile(rf"\s*(?:\((?:{_LETTERS}|\d+)\)|\d+(?:\.\d+)+) +[^\W\d]", re.IGNORECASE)
"""The start of what is surely a clause, however it is indented."""
_AFTER_STOP = re.compile(rf"""(?:[.:;!?—]["'”’)]*|[;,]\s+{CONNECTIVE})\s+$""")
_AFTER_PART = re.compile(rf"\b(?:{PART})s?\s+$", re.IGNORECASE)
_CITED = rf"(?:(?:{_DIGITS}|(?-i:[A-Z]|[IVX]+))(?!\w|\.\d)|\(\w{{1,5}}\))(?:\(\w{{1,5}}\))*+"
_REFERENCE = re.compile(
    rf"\[\^(?P<note>[^\[\]\s]+)\]|(?<!\w)(?=[\w-]{{4,14}}+\s++(?-i:[\d(A-Z])|§)(?P<word>{PART})s?\s*(?<![^\s§])"
    rf"(?P<cited>(?>{_CITED}(?:{BETWEEN}{_CITED})*))(?!{ELSEWHERE})",
    re.IGNORECASE,
)
_CITING = re.compile(r"[\d(^]|[A-Z][IVX]*\b")  # which is quicker to look for
_ONE_CITED = re.compile(rf"(?<!\w){_CITED}")
_AMOUNT = re.compile(r"\d+(?:\.\d+)?\s+[a-z%]")
_AFTER_STEM = re.compile(rf"[:;](?:\s+{CONNECTIVE})?\s+$")
_SPACE = re.compile(r"\s*")
_REACH = 60  # in characters, which hold an indent and the word before it


class Label:
    """A bullet, a footnote's mark or a number such as `3.1`, `(b)` or `Article IV`."""

    def __init__(self, match: re.Match[str], is_heading: bool) -> None:
        self.start, self.end = match.span()
        numeral = match["number"] or ""
        self.shown = "" if match["bullet"] else match[0].rstrip(".:")
        self.series = _series(match)
        self.number: Number = _parts(match["note"] or numeral)
        self.values = _values(numeral, match["open"] or "")
        """The label's place in each way of counting that it fits: (i) is 9th as well as 1st."""
        counting = [*self.values, match["bullet"] or "^"][0]
        self.style = counting, numeral.count("."), match[0][-1] == ")", bool(match["word"])
        """What the labels of one list have in common."""
        self.is_first = any(set(value) == {1} for value in self.values.values())
        self.is_bare = match[0].isdigit() and not is_heading
        """Whether this is a number with no mark, which counts only if a subclause follows it."""
        self.is_sure = (
            not numeral
            or match[0][-1] == ")"
            or (self.is_first and bool(match["word"] or "." in numeral))
            or (numeral.isdigit() and len(numeral) < 3 and match[0][-1] == ".")
            or ("." in numeral and bool(OPENS.match(match.string, self.end)))
        )
        """Whether this is known to be a label, rather than an amount or an initial."""

    def follows(self, other: "Label") -> bool:
        """Say whether this label may come straight after another: 3.2, 3.1.1 or 4 after 3.1."""
        for counting, value in self.values.items():
            before = other.values.get(counting, ())
            for at, last in enumerate((*before, 0) if before else ()):
                if value[: at + 1] == (*before[:at], last + 1) and {*value[at + 1 :]} <= {0, 1}:
                    return self.series == other.series
        return not self.values and self.style == other.style


def find_labels(text: str, start: int, end: int, *, is_heading: bool = False) -> list[Label]:
    """Return what may be the labels of a paragraph, wherever its lines happen to break."""
    candidates = []
    for match in _LABEL.finditer(text, start, end):
        before = text[max(0, match.start() - _REACH) : match.start()]
        starts_line = not before.rstrip(" \t\xa0")[-1:].strip("\r\n\ufeff")
        is_amount = _AMOUNT.match(text, match.start()) and not _AFTER_STEM.search(before)
        is_marked = match["number"] and not match[0].isdigit()
        if (starts_line or is_marked or is_heading) and not is_amount:
            is_after_stop = bool(_AFTER_STOP.search(before))
            candidates.append((Label(match, is_heading), starts_line + is_after_stop, before))
    found: list[Label] = []
    latest: dict[object, Label] = {}
    for at, (label, signs, before) in enumerate(candidates):
        if _SPACE.fullmatch(text, found[-1].end if found else start, label.start):
            is_label = not found or not found[-1].number or label.shown[:1] == "("
        elif is_heading or not signs or _AFTER_PART.search(before):
            is_label = False
        else:  # with one sign of the two, it must be one of a list
            is_label = (
                signs == 2
                or label.series == "^"
                or any(map(label.follows, latest.values()))
                or (
                    (label.is_first or not label.values)
                    and any(
                        n and later.start > label.end + 1 and later.follows(label)
                        for later, n, _ in candidates[at + 1 : at + 9]
                    )
                )
            )
        if is_label:
            found.append(label)
            latest[label.style] = label
    return found


def confirm_sequences(labels: Iterable[Label]) -> None:
    """Mark as sure each of a document's labels that follows another, or is followed."""
    latest: dict[object, list[Label]] = defaultdict(list)
    for label in labels:
        for earlier in filter(label.follows, chain(*latest.values())):
            if not label.is_bare and (len(label.number) > 1 or not earlier.is_bare):
                label.is_sure = earlier.is_sure = True
        alike = latest[label.style, label.is_bare, label.series]
        alike[:] = *alike[-1:], label  # two, since an amount may stand between two labels


def find_references(text: str, start: int, end: int) -> Iterator[tuple[int, int, str, Number]]:
    """Yield the offsets, series and number of each reference such as "clause 3.1(b)" or "[^2]"."""
    for match in _REFERENCE.finditer(text, start, end) if _CITING.search(text, start, end) else ():
        if match["note"]:
            yield *match.span(), "^", _parts(match["note"])
        else:
            for cited in _ONE_CITED.finditer(text, *match.span("cited")):
                yield *cited.span(), _series(match), _parts(cited[0])


def _series(match: re.Match[str]) -> str:
    """Return `^` for a footnote, a word such as "schedule", or nothing for a clause."""
    word = (match["word"] or "").lower()
    return "^" if match["note"] else word if re.fullmatch(APART, word) else ""


def _parts(number: str) -> Number:
    return tuple(re.findall(r"[^.()]+", number.lower()))


def _values(numeral: str, bracket: str) -> dict[str, tuple[int, ...]]:
    if not numeral.isalpha():
        return {bracket + "1": tuple(map(int, numeral.split(".")))} if numeral else {}
    lower, (roman, letter) = numeral.lower(), "IA" if numeral.isupper() else "ia"
    values: dict[str, tuple[int, ...]] = {roman: (ROMAN.index(lower),)} if lower in ROMAN else {}
    if len(set(lower)) == 1:
        values[letter] = (ord(lower[0]) - ord("a") + 1 + 26 * len(lower[1:]),)
    return values
