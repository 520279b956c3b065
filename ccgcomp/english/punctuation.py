"""Marks of punctuation, by what they do."""

import re

from ccgcomp.english.lists import words

STOPS = words(". ! ?")
PROSE_MARKS = frozenset(".,;:!?\"“”‘’'`()[]-–—…•")
"""The marks that only group the words of prose. Any other says something."""
DASHES = words("- – — --")
QUOTES = words('" “ ”')
OPENERS = words("\" “ ‘ ' ` (")
CLOSERS = {"(": ")", "[": "]", "“": "”", '"': '"'}
"""The mark that closes each bracket or quotation."""
BEFORE_SENTENCE = STOPS | {"", ":", '"', "“"}
"""What may stand before a sentence's first word. The start of the text is the empty string."""
CLAUSE_ENDS = STOPS | words(", ;")
BREAKS = CLAUSE_ENDS | words(": ( \" “ ‘ ' - – —")
BEFORE_APPOSITION = words(", ( -- - — – :")
TREEBANK_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LSB-": "[",
    "-RSB-": "]",
}
LIST_LABEL = re.compile(r"[a-h]|[ivx]{1,4}|\d")
BULLETS, BULLET = "•◦‣⁃▪■□●○☐➢►→⇒✓✔☑", "•"
"""`BULLET` is the lemma of every label."""
UNTICKED = words("□ ☐")
_COUNT = r"\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}"
LABEL = re.compile(
    rf"[{BULLETS}*+>–—-]|#{{1,6}}|\d{{1,2}}(?:\.\d{{1,2}})+\.?|\(?(?:{_COUNT})\)|(?:{_COUNT})\."
    r"|\[\d{1,3}\]|\d{1,2}(?::|$|(?= [-–] [A-Z]))"
)
"""What may open a heading or an item of a list."""
_MARKS = re.compile(r"""[-.,;:!?'"`()\[\]{}/*_~\u2010-\u2027«»¡¿]+|-[LR][RSC]B-""")


def is_punctuation(word: str) -> bool:
    return not word.isalpha() and _MARKS.fullmatch(word) is not None
