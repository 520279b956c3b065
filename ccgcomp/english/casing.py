"""Sentences in capitals, or in a title's case, read as if they were written in the usual way.

>>> recased(["NORVEX", "DID", "N'T", "PAY", "A", "FINE"])
['Norvex', 'did', "n't", 'pay', 'a', 'fine']
>>> recased(["Union", "Backs", "Strike", "at", "Norvex"])
['Union', 'backs', 'strike', 'at', 'Norvex']
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.connectives import CONJUNCTIONS
from ccgcomp.english.lemmas import base_form, dictionary_lemmas, normalised
from ccgcomp.english.lists import words
from ccgcomp.support.imports import import_alone

_MINOR = words(
    "a about after against an and as at but by for from in into n't nor of off on onto or out over"
    " the to under up upon v. versus via vs vs. with"
)
"""The words that a title may leave in lower case."""
_ACRONYMS = words("AM CA IT US WHO")
_TITLE_WORDS = 3
_LONG_WORD = 5  # letters; among ordinary words, a shorter word in capitals is likely an acronym
_STRAIGHT = dict.fromkeys("“”„«»", '"') | {
    word: word.replace("’", "'").replace("‘", "'")
    for word in ("‘", "’", "n’t", "’s", "’m", "’d", "’ll", "’re", "’ve")
}


def recased(words: list[str]) -> list[str]:
    """Return a sentence's words without the capitals of emphasis or of a title, or else `words`."""
    capitals, is_title = list(filter(str.isupper, words)), _is_title(words)
    is_all_capitals = len(capitals) > 1 and "".join(words).isupper()
    if not (is_title or is_all_capitals or any(map(_is_stressed, capitals))):
        return words
    changed = [
        _usual(word)
        if is_all_capitals or (_is_stressed(word) if word.isupper() else is_title)
        else word
        for word in words
    ]
    if is_title or is_all_capitals:
        for index, word in enumerate(words):
            if word == "A" and is_article(changed, index):
                changed[index] = "a"
    first = next((index for index, word in enumerate(words) if word[0].isalnum()), 0)
    changed[first] = words[first][0] + changed[first][1:]
    return words if changed == words else changed


def with_plain_quotes(words: list[str]) -> list[str]:
    """Return words with straight quotation marks, which is how a supertagger is shown them."""
    return words if "".join(words).isascii() else list(map(_STRAIGHT.get, words, words))


def _is_title(words: Sequence[str]) -> bool:
    for word in words:
        if word[0].islower() and word not in _MINOR:
            return False
    return sum(word[0].isupper() for word in words) >= _TITLE_WORDS


@lru_cache(maxsize=1 << 12)
def _is_stressed(word: str) -> bool:
    """Tell whether a word in capitals, among others in mixed case, is no acronym."""
    if len(word) == 1:
        return False
    if is_function_word(form := normalised(word)):
        return word not in _ACRONYMS
    return len(word) >= _LONG_WORD and _is_common(form)


def is_article(words: Sequence[str], index: int) -> bool:
    """Tell whether an "A" is surely an article: in "Pay A Fine", but not in "Plan A Failed"."""
    following = words[index + 1].lower() if index + 1 < len(words) else "."
    verb = base_form(following, "VERB")
    if following[0] in ".?!:)'’" or following in CONJUNCTIONS or verb in AUXILIARIES:
        return False
    return verb == following


@lru_cache(maxsize=1 << 14)
def _usual(word: str) -> str:
    """Return a common word in lower case, and any other as a name. A lone letter stays as it is."""
    if len(word) == 1:
        return word
    if _is_common(normalised(word)):
        return word.lower()
    is_acronym = len(word) <= 3 and not word.endswith(".")
    return word.capitalize() if word.isupper() and word[0].isalpha() and not is_acronym else word


def _is_common(form: str) -> bool:
    last = form.rpartition("-")[2]
    return is_function_word(last) or bool(dictionary_lemmas(last))


def is_function_word(form: str) -> bool:
    return form in _function_words()


@cache
def _function_words() -> frozenset[str]:
    return _MINOR.union(import_alone("spacy.lang.en", "stop_words").STOP_WORDS, ["wo", "sha"])
