"""Lemmas, from a word and its part of speech. The dictionary is LemmInflect's."""

import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from types import ModuleType

from ccgcomp.support.imports import import_alone

_CONTRACTIONS = {
    **dict.fromkeys(["n't", "nt"], "not"),
    **dict.fromkeys(["'m", "'re", "is", "are", "was", "were", "been"], "be"),
    "'ve": "have",
    "'ll": "will",
    "an": "a",
}
# These are contractions only where they are verbs.
_AUXILIARIES = {"'s": "be", "'d": "would", "ca": "can", "wo": "will", "sha": "shall", "ai": "be"}
_AUXILIARIES |= {"am": "be", "m": "be", "ve": "have", "ll": "will"}  # as in "ive", not "9 am"
_UNCHANGED = frozenset(
    "could might should would as his its this us yes thus plus less more most news always".split()  # noqa: SIM905
)
# A capital does not make these a name: they are plurals of people, as "Insurgents" is.
_PLURAL_ENDINGS = ("ents", "ants", "ists", "ians", "cans")
_QUOTES = str.maketrans("’‘ʼ", "'''")


def normalised(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word).lower().translate(_QUOTES)


def lemma_of(word: str, part: str) -> str:
    """Return the lemma of a word as it is written, which may be a contraction."""
    form = normalised(word)
    if part == "VERB" and form in _AUXILIARIES:
        return _AUXILIARIES[form]
    return _CONTRACTIONS.get(form) or base_form(form, part, is_name=word[:1].isupper())


def base_form(form: str, part: str, *, is_name: bool = False) -> str:
    """Return the lemma of a lower-case NOUN, VERB or ADJ. Any other word is its own lemma."""
    start, hyphen, last = form.rpartition("-")
    if start and part in ("NOUN", "VERB") and part in dictionary_lemmas(last):  # "co-founded"
        return start + hyphen + base_form(last, part)
    if part not in ("NOUN", "VERB", "ADJ") or form in _UNCHANGED or not form.isalpha():
        return form
    known = dictionary_lemmas(form)
    if part == "ADJ" and part not in known:
        part = "NOUN"  # as the first word of a compound is
    if known.keys() == {"VERB"} and not is_name:
        part = "VERB"  # as "fishing" is, even in "a fishing boat"
    if lemmas := known.get(part):
        is_leaves = part == "NOUN" and form.endswith("ves") and lemmas[-1].endswith("f")
        return lemmas[-1 if is_leaves else 0]  # the dictionary puts "leave" before "leaf"
    is_name &= not (part == "NOUN" and form.endswith(_PLURAL_ENDINGS))
    is_inflected = form.endswith(("s", "ed", "ing") if part == "VERB" else "s")
    if known or (is_name and part != "VERB") or not is_inflected or not form.isascii():
        return form
    return _guessed_lemma(form, part)


@lru_cache(maxsize=1 << 16)
def dictionary_lemmas(form: str) -> Mapping[str, tuple[str, ...]]:
    """Return the lemmas of a word in lower case, for each part of speech that it may be."""
    lines, overrides = _dictionary()
    own = lines[bisect_left(lines, f"{form},") : bisect_left(lines, f"{form}-")]  # "-" follows ","
    rows = (line.split(",") for line in own if "," not in form)
    part_named = _lemminflect("LexicalUtils").categoryToUPos
    entry = {part_named(name): lemmas.split("/") for _, name, lemmas in rows}
    entry |= overrides.get(form, {})
    return {part: tuple(map(str.lower, lemmas)) for part, lemmas in entry.items()}


@cache
def _lemminflect(module: str) -> ModuleType:
    """Return a module of LemmInflect's. Importing its package would import spaCy too."""
    return import_alone("lemminflect", f"core.{module}")


@cache
def _dictionary() -> tuple[list[str], dict[str, dict[str, list[str]]]]:
    """Return the dictionary's lines in order, and its corrections. Parsing every line is slow."""
    module = _lemminflect("Lemmatizer")
    with gzip.open(module.config.lemma_lu_fn, "rt", encoding="utf-8") as file:
        lines = sorted(file.read().splitlines())
    return lines, module.OverridesCodec.load(module.config.lemma_overrides_fn)


@lru_cache(maxsize=1 << 14)
def _guessed_lemma(form: str, part: str) -> str:
    """Ask LemmInflect's network for the lemma of a word that is not in the dictionary."""
    guesses = _lemminflect("Lemmatizer").Lemmatizer().getAllLemmasOOV(form, part)
    return str(guesses[part][0]) or form


def is_inflected_verb(form: str) -> bool:
    """Tell whether a word in lower case could be a verb with an ending, or a past tense."""
    return any(each != form for each in dictionary_lemmas(form).get("VERB", ()))
