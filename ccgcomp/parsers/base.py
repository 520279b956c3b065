"""What every parser offers."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation

MAX_CHARACTERS = 300_000
MAX_WORD_CHARACTERS = 2000

_INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff]")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")


class Parse(NamedTuple):
    derivation: Derivation
    score: float
    """A log-probability, or minus infinity for fragments."""


class Parser(ABC):
    def parse(
        self, texts: Sequence[str], root: Category | None = None
    ) -> list[Derivation | CcgcompError]:
        """For each text its best derivation, or the error that it alone met."""
        found = self.nbest(texts, 1, root)
        return [p if isinstance(p, CcgcompError) else p[0].derivation for p in found]

    @abstractmethod
    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]: ...


def tidied(text: str) -> str:
    """With one space between words, and nothing invisible."""
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"a text may have at most {MAX_CHARACTERS:,} characters")
    if not text.isascii():
        text = unicodedata.normalize("NFC", _SURROGATES.sub("\ufffd", _INVISIBLE.sub("", text)))
    words = _CONTROLS.sub(" ", text).split()
    if not words:
        raise CcgcompError("the text is empty")
    if max(map(len, words)) > MAX_WORD_CHARACTERS:
        raise LimitError(f"a word may have at most {MAX_WORD_CHARACTERS:,} characters")
    return " ".join(words)
