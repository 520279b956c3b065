"""Tokens that are no ordinary words, and yet say something: codes, signs and labels."""

import re
import unicodedata

from ccgcomp.reading.graph import Node

_CODE = re.compile(r"[_@]|[a-z]/|/[a-z]|\w\w\.[a-z]{2}|[a-z]-?\d|\d\.\d+\.\d")
_LABEL = re.compile(r"[a-z]|[ivx]{2,4}")
_FIRST_PICTURE = "\u2600"  # before it come signs such as "©", which nobody reads aloud


def is_code(form: str) -> bool:
    """Tell an identifier or an address, in which one changed character is no slip of spelling.

    >>> [is_code(form) for form in ("abc-123", "user_id", "10.0.0.5", "4th", "u.s.", "3.5")]
    [True, True, True, False, False, False]
    """
    return not form.isalpha() and _CODE.search(form) is not None


def is_sign(node: Node) -> bool:
    """Tell a mark that says something, as in "x < y" and "HIV-", from punctuation."""
    if node.word == "-":
        is_last = node.after.start > node.end or node.after.word in ".,;)"
        return node.before.leaf.word.isupper() and node.before.end == node.start and is_last
    kind = unicodedata.category(node.word[0])
    return node.word not in "|~" if kind == "Sm" else kind == "So" and node.word >= _FIRST_PICTURE


def is_label(node: Node) -> bool:
    """Tell whether a token is a letter or a Roman number in brackets, as in "clause 4(a)"."""
    is_bracketed = node.before.word == "(" and node.after.word == ")"
    return is_bracketed and _LABEL.fullmatch(node.word) is not None
