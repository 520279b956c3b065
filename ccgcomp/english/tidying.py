"""Text as people type, paste and export it, rewritten in the one spelling that parsers read.

>>> tidied("The ﬁrm -LRB- ours -RRB- wasn 't ``inter-\\nested''")
"The firm ( ours ) wasn't “interested”"
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.punctuation import TREEBANK_BRACKETS
from ccgcomp.errors import CcgcompError, LimitError

MAX_CHARACTERS = 300_000
MAX_WORD_CHARACTERS = 2000

_BREAK = r"[ \t]*(?:\r\n?|[\n\u2028])[ \t]*"
_TREEBANK = {**TREEBANK_BRACKETS, "``": "“", "''": "”"}

Span = tuple[int, int]


class Rewrite(NamedTuple):
    """A pattern, and what each of its matches becomes."""

    pattern: re.Pattern[str]
    replace: Callable[[re.Match[str]], str]


def _unwrapped(match: re.Match[str]) -> str:
    """Drop the hyphen that ends a line if it cuts a word, as in "inter-" and "ested"."""
    before = match.string[max(0, match.start() - 40) : match.start()]
    first = re.split(r"[\W\d_]", before)[-1]
    if match["rest"].lower() in ("and", "or", "to"):  # "pre- and post-war"
        return match[0]
    return "" if dictionary_lemmas((first + match["rest"]).lower()) else "-"


def _rewrite(pattern: str, replace: Callable[[re.Match[str]], str] | str) -> Rewrite:
    return Rewrite(re.compile(pattern), replace if callable(replace) else lambda _: replace)


REWRITES = (
    _rewrite(rf"\u00ad{_BREAK}|[\u00ad\u200b\u2060\ufeff]", ""),
    _rewrite(r"[\ud800-\udfff]", "\ufffd"),
    _rewrite(r"[\u2010\u2011]", "-"),
    # Ligatures, and the wide forms of ASCII. The rest of NFKC would spoil "x²" and "½".
    _rewrite(r"[\ufb00-\ufb06ĳĲ\uff01-\uff5e]", lambda m: unicodedata.normalize("NFKC", m[0])),
    _rewrite(rf"(?<=[^\W\d_])-{_BREAK}(?=(?P<rest>[^\W_]{{1,40}}))", _unwrapped),
    _rewrite(r"\x1b\[[\d;]*m", ""),  # a terminal's colours, as in a log
    _rewrite(r"[\x00-\x1f\x7f-\x9f]", " "),
    _rewrite(r"(?i)-[LR][RSC]B-|``|''", lambda match: _TREEBANK[match[0].upper()]),
    _rewrite(r"(?<![^ (“])`(?=[^`]{1,400}'(?!\w))", "‘"),  # a treebank's, and not one around code
    # A contraction that has come apart: "wasn 't", "wasn' t", "wasn ' t".
    _rewrite(r"(?i)(?<=[a-z]n)(?: +['’] *|['’] +)(?=t\b(?!-))", "'"),
)
"""What is done to a text, in order. `offsets` follows the same steps, to trace words back."""

_SIGNS = ("  ", "`", "''", "B-", "b-", " '", "' ", " ’", "’ ", "\u2010")


def is_tidy(text: str) -> bool:
    """Tell quickly whether a text surely needs no change: most need none."""
    if not (text.isprintable() and unicodedata.is_normalized("NFKC", text)):
        return False
    return not any(map(text.__contains__, _SIGNS))


def rewritten(text: str) -> str:
    """Return a text after the `REWRITES`, in Unicode's composed form and with single spaces."""
    if is_tidy(text):
        return text.strip()
    for pattern, replace in REWRITES:
        text = pattern.sub(replace, text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def tidied(text: str) -> str:
    """Return a text `rewritten`, and refuse one that is empty or too long."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a text may have at most {MAX_CHARACTERS:,} characters")
    if not (text := rewritten(text)):
        raise CcgcompError("the text is empty")
    if len(text) > MAX_WORD_CHARACTERS and max(map(len, text.split())) > MAX_WORD_CHARACTERS:
        raise LimitError(f"a word may have at most {MAX_WORD_CHARACTERS:,} characters")
    return text


def traced(text: str) -> tuple[str, list[Span]]:
    """Return a text rewritten and with single spaces, and where each of its characters was."""
    sources = [(index, index + 1) for index in range(len(text))]
    for rewrite in (*REWRITES, Rewrite(re.compile(r"\s+"), lambda _: " ")):
        text, sources = _rewritten(text, sources, rewrite)
    return text, sources


def _rewritten(text: str, sources: list[Span], rewrite: Rewrite) -> tuple[str, list[Span]]:
    """Return a rewritten text, with the span of the original that each character comes from."""
    parts: list[str] = []
    traced: list[Span] = []
    done = 0
    for match in rewrite.pattern.finditer(text):
        start, end = match.span()
        new = rewrite.replace(match)
        if new != match[0]:
            parts += text[done:start], new
            traced += sources[done:start] + [(sources[start][0], sources[end - 1][1])] * len(new)
            done = end
    return "".join([*parts, text[done:]]), traced + sources[done:]
