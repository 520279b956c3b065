r"""Parsers: each takes texts, and gives for each text a derivation or the error that it met.

>>> load_parser("builtin").parse(["She sleeps", " "])
[{S[dcl] She|NP sleeps|S[dcl]\NP}, CcgcompError('the text is empty')]
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.parsers.base import Parser


def checked_name(name: str) -> str:
    """Return a parser's name: `builtin[:FOLDER]`, `spacy[:PIPELINE]` or `depccg[:MODEL]`."""
    kind, colon, detail = name.partition(":")
    if kind.lower() not in ("builtin", "spacy", "depccg"):
        raise CcgcompError(
            f"unknown parser {name!r}: choose builtin, spacy[:PIPELINE] or depccg[:MODEL]"
        )
    return kind.lower() + colon + detail


@cache
def load_parser(name: str = "builtin") -> Parser:
    kind, _, detail = checked_name(name).partition(":")
    if kind == "depccg":
        from ccgcomp.parsers.pretrained import depccg_parser

        return depccg_parser(detail)
    if kind == "spacy":
        from ccgcomp.parsers.spacy_parser import SpacyParser

        return SpacyParser(detail)
    from ccgcomp.parsers.builtin import builtin_parser

    return builtin_parser(detail)
