"""The words on each side of a number, which say whether it is a count, a year or a name."""

import re
from functools import lru_cache

from ccgcomp.english import auxiliaries, connectives, determiners, prepositions, pronouns
from ccgcomp.english.inflection import is_plural
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.lists import words

BEING = words("am is are was were be been 's")
DETERMINERS = determiners.ARTICLES | pronouns.POSSESSIVES | pronouns.DEMONSTRATIVES
_FUNCTION_WORDS = (
    (BEING | DETERMINERS | words("has had have does did do not ago today each nor all both"))
    | (prepositions.PREPOSITIONS | auxiliaries.MODALS | pronouns.NOMINAL)
    | (connectives.COORDINATING_WORDS | connectives.SUBORDINATORS)
)
LABELS = words(
    "apt article box category chapter clause figure flat flight gate grade item level line number"
    " page paragraph phase platform room route rule schedule section size stage step suite table"
    " tier type verse version"
)
"""The number after one of these words is a name."""
_MEASURES = words(
    "age amount average balance cost count mean median population price quantity score sum total"
    " value weight"
)
_BEFORE_VERB = auxiliaries.MODALS | pronouns.NOMINAL | words("to not t and or please who that")
REACH = 40
"""The characters before a number in which words are sought, so that cost stays linear."""
_TOKEN = re.compile(r" ?([^\W_]+|\S?)")


def before(text: str, start: int) -> str:
    """Return the word or the mark before an offset, or nothing at the start of a text."""
    token = _TOKEN.match(text[max(0, start - REACH) : start][::-1])
    return token[1][::-1] if token else ""


def after(text: str, end: int) -> str:
    """Return the word or the mark after an offset."""
    token = _TOKEN.match(text, end)
    return token[1] if token else ""


def ending(
    pattern: re.Pattern[str], text: str, start: int, reach: int = REACH
) -> re.Match[str] | None:
    """Search the words just before an offset. A `$` in the pattern stands for the offset."""
    return pattern.search(text, max(0, start - reach), start)


def is_content(word: str) -> bool:
    """Tell a noun, a verb or an adjective from a function word or a mark."""
    return word.isalpha() and word.lower() not in _FUNCTION_WORDS


def is_surely_noun(word: str) -> bool:
    """Tell whether a word is a common noun that is never a verb."""
    return word.islower() and dictionary_lemmas(word).keys() == {"NOUN"}


def follows_singular(text: str, start: int) -> bool:
    """Tell whether an offset follows a noun that a number would name, as in "bus 42"."""
    word = before(text, start)
    classes, earlier = dictionary_lemmas(word), before(text, start - len(word) - 1).lower()
    if word not in classes.get("NOUN", ()) or word in _MEASURES or not is_content(word):
        return False
    is_subject = is_counted(earlier) and is_surely_noun(earlier)  # "the boys need 5"
    is_verb = "VERB" in classes and (earlier in _BEFORE_VERB or is_subject or not earlier.isalpha())
    return not (is_verb or "ADV" in classes)


def is_symbol(word: str) -> bool:
    """Tell whether a word may be the symbol of a unit, as "mmol" and "MWh" are."""
    is_short = len(word) <= 4 and (is_content(word) or word == "V") and not word.endswith("s")
    return is_short and not dictionary_lemmas(word.lower())


def follows_verb(text: str, start: int) -> bool:
    """Tell whether the word before an offset looks like a verb, as "shows" does."""
    word = before(text, start)
    is_noun = before(text, start - len(word) - 1).lower() in DETERMINERS
    return "VERB" in dictionary_lemmas(word) and not is_noun


@lru_cache(maxsize=1 << 14)
def is_counted(word: str) -> bool:
    """Tell whether a word is a plural noun, and so what a number before it may count."""
    if not (word.islower() and is_content(word)):
        return False
    classes = dictionary_lemmas(word)
    if "NOUN" in classes:
        return any(is_plural(word, lemma) for lemma in classes["NOUN"])
    return not classes and word.endswith("s")
