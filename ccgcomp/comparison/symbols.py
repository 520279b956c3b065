"""Tokens that are no ordinary words, and yet tell two texts apart: codes, signs and labels."""

import re
import unicodedata
from collections.abc import Sequence

from ccgcomp.english.casing import recased
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.syntax.derivation import Leaf

STOPS = frozenset(".!?")

_CODE = re.compile(r"[_@]|[a-z]/|/[a-z]|\w\w\.[a-z]{2}|[a-z]-?\d|\d\.\d+\.\d")
_LABEL = re.compile(r"[a-z]|[ivx]{2,4}")
_FIRST_PICTURE = "\u2600"  # before it come signs such as "©", which nobody reads aloud


def is_code(form: str) -> bool:
    """Tell an identifier or an address, in which one changed character is no slip of spelling.

    >>> [is_code(form) for form in ("abc-123", "user_id", "10.0.0.5", "4th", "u.s.", "3.5")]
    [True, True, True, False, False, False]
    """
    return not form.isalpha() and _CODE.search(form) is not None


def is_sign(leaves: Sequence[Leaf], offsets: Sequence[tuple[int, int]], token: int) -> bool:
    """Tell a mark that says something, as in "x < y" and "HIV-", from punctuation."""
    mark = leaves[token].word
    if mark == "-" and token:
        before, (start, end) = leaves[token - 1].word, offsets[token]
        is_last = token + 1 == len(leaves) or offsets[token + 1][0] > end
        is_last = is_last or leaves[token + 1].word in ".,;)"
        return before.isupper() and offsets[token - 1][1] == start and is_last
    category = unicodedata.category(mark[0])
    return (category == "Sm" and mark not in "|~") or (category == "So" and mark >= _FIRST_PICTURE)


def is_label(forms: Sequence[str], token: int) -> bool:
    """Tell whether a token is a letter or a Roman number in brackets, as in "clause 4(a)"."""
    is_bracketed = 0 < token < len(forms) - 1 and (forms[token - 1], forms[token + 1]) == ("(", ")")
    return is_bracketed and _LABEL.fullmatch(forms[token]) is not None


def usual_spellings(leaves: Sequence[Leaf]) -> list[str]:
    """Return the words less the capitals of emphasis or of a headline. A name keeps its own."""
    ends = [token + 1 for token, leaf in enumerate(leaves[:-1]) if leaf.word in STOPS]
    spellings = []
    for start, end in zip([0, *ends], [*ends, len(leaves)], strict=True):
        words = [leaf.word for leaf in leaves[start:end]]
        usual = recased(words)
        if usual is not words and not any(_is_verb(leaf) for leaf in leaves[start:end]):
            usual = [new if old.isupper() else old for old, new in zip(words, usual, strict=True)]
        spellings += usual
    return spellings


def _is_verb(leaf: Leaf) -> bool:
    return part_of_speech(leaf.category) == "VERB"
