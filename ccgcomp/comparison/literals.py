"""Where capitals and marks of punctuation are no matter of style: in code, units and accounts."""

from __future__ import annotations

import re
import unicodedata

from ccgcomp.english.determiners import DEFINITE
from ccgcomp.english.inflection import HYPHENATED
from ccgcomp.english.pronouns import PERSONAL, QUESTION_WORDS
from ccgcomp.english.punctuation import CLOSERS, PROSE_MARKS, QUOTES, STOPS
from ccgcomp.reading.graph import Node

# An option, a path or an identifier, within the characters from one space to the next.
_CODE = re.compile(
    r"^[(`\"']?--?[^\W\d]|^[~.]*/\w|\w[/\\]\w+[/\\.]\w|\w_\w|\w\w\.[^\W\d]{2}|\w\(\)"
)
_UNIT = re.compile(r"\d ?(?:[a-z]+[A-Z]|[A-Z][a-z]/?s?$|T$)")  # "5 mM", "1 Mg" and "2 T"
_ALSO_ACRONYMS = QUESTION_WORDS.union(PERSONAL)  # "WHO", "IT" and "US"
_PRIMES = "'\"′″"
_CHUNK = 80  # characters
_HYPHEN = re.compile(r"(?<=[^\W\d]{2})(?: - | -|- |-)(?=[^\W\d]{2})")
_POSSESSIVE = re.compile(r" ?['’] ?;? ?s\b")


def keeps_case(text: str, start: int, end: int) -> bool:
    """Tell whether the capitals of some characters of a text are part of what they say.

    >>> [keeps_case(text, 3, len(text)) for text in ("ls -R", "in /home/Anna", "in Paris")]
    [True, True, False]
    """
    before = re.split(r"\s", text[max(0, start - _CHUNK) : start])[-1]
    after = re.split(r"\s", text[end : end + _CHUNK])[0]
    is_literal = _CODE.search(before + text[start:end] + after) or _UNIT.search(
        text[max(0, start - 2) : end]
    )
    own = text[start:end]
    is_acronym = len(own) > 1 and own.isupper() and own.lower() in _ALSO_ACRONYMS
    is_acronym &= not text[max(0, start - _CHUNK) : start].lower().endswith(f" {DEFINITE} ")
    return bool(is_literal or is_acronym) and not text.isupper()


def are_spelt_alike(*phrases: str) -> bool:
    """Tell whether two phrases differ only in hyphens, in capitals, or in the accents of names.

    >>> are_spelt_alike("Ex - Wife", "ex-wife"), are_spelt_alike("re-sign", "resign")
    (True, False)
    """
    lengths = {sum(map(str.isalnum, phrase)) for phrase in phrases}
    if len(lengths) > 1 or any(map(_CODE.search, " ".join(phrases).split())):
        return False
    plain = [
        _POSSESSIVE.sub("'s", " ".join(map(_unaccented, phrase.split()))).lower()
        for phrase in phrases
    ]
    is_kept = any(word in phrase for word in HYPHENATED for phrase in plain)
    ours, theirs = ({_HYPHEN.sub(gap, own) for gap in (" ", "")[: 2 - is_kept]} for own in plain)
    return not ours.isdisjoint(theirs) and phrases[0].lower() != phrases[1].lower()


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word) if word.istitle() else word
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def is_prose(node: Node) -> bool:
    """Tell a mark of prose from a word, and from part of a number, a formula or code."""
    mark, before, after = node.word, node.before, node.after
    if not PROSE_MARKS.issuperset(mark):
        return False
    is_tight = before.end == node.start and bool(before.word), after.start == node.end
    if before.word[-1:].isdigit() and after.word[:1].isdigit():
        return mark == ","
    if mark in "-.!:" and is_tight == (False, True) and after.word[:1].isalnum():
        return False  # "-r", ".env" and "!done"
    if mark in STOPS and mark != "." and after.word == "." and after.after.word != ".":
        return False  # "5!."
    if mark in _PRIMES and is_tight[0] and before.word.isdigit() and before.before.word != mark:
        return False
    if before.word in QUOTES and after.word in QUOTES and all(is_tight):
        return False
    return not (mark in ("(", "[") and _is_telling_bracket(node))


def _is_telling_bracket(opener: Node) -> bool:
    """Tell the brackets of "f()", and those that make an amount a loss, as in "it was ($5)"."""
    inner = opener.after
    amount = inner.quantity and inner.quantity.value.amount
    is_aside = not (opener.before.function or opener.before.form)
    return inner.word == CLOSERS[opener.word] or (amount is not None and not is_aside)
