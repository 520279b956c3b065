"""Parsers: from text to derivations."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ccgcomp.errors import CcgcompError

if TYPE_CHECKING:
    from ccgcomp.parsers.base import Parser


@cache
def load_parser(name: str = "builtin") -> Parser:
    """`builtin[:FOLDER]`, `spacy[:PIPELINE]` or `depccg[:MODEL]`."""
    kind, _, detail = name.partition(":")
    match kind.lower():
        case "builtin":
            from ccgcomp.parsers.builtin import builtin_parser

            return builtin_parser(detail)
        case "depccg":
            from ccgcomp.parsers.pretrained import depccg_parser

            return depccg_parser(detail)
        case "spacy":
            from ccgcomp.parsers.spacy_parser import SpacyParser

            return SpacyParser(detail)
    raise CcgcompError(
        f"unknown parser {name!r}: choose builtin, spacy[:PIPELINE] or depccg[:MODEL]"
    )
