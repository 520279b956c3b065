"""The table of phrases that say the same, some only beside certain words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product

from ccgcomp.support.resources import shipped

FILE = "phrases.txt"
START, END, NUMBER = "START", "END", "#"
ANY_VERB = {"bare": "DO", "ing": "DOING"}
CONTEXT = 3
"""The most words on either side that two listed phrases have in common."""


def are_listed_alike(first: Sequence[str], second: Sequence[str]) -> bool:
    """Tell whether the table has two phrases in one entry, given their words but for articles.

    >>> are_listed_alike(["die", "of"], ["die", "from"]), are_listed_alike(["of"], ["from"])
    (True, False)
    """
    ours, theirs = (_entries().get(" ".join(words)) for words in (first, second))
    return bool(ours and theirs and ours & theirs)


@cache
def _entries() -> dict[str, set[int]]:
    """Return, for each phrase in each of its contexts, the numbers of its entries."""
    text = (shipped("lexicon") / "comparison" / FILE).read_text("utf-8")
    rows = re.findall(r"([^][;]*)\[(.*?)\]([^][;]*);", re.sub(r"(?m)^%.*", "", text), re.DOTALL)
    groups = (
        [f"{before} {phrase} {after}" for phrase in phrases.split("|")]
        for befores, own, afters in rows
        for before, phrases, after in product(
            befores.split("/"), own.split("||"), afters.split("/")
        )
    )
    entries = defaultdict(set)
    for number, group in enumerate(groups):
        for phrase in group:
            entries[" ".join(phrase.split())].add(number)
    return dict(entries)
