"""Articles, quantifiers and the other words that open a noun phrase."""

from ccgcomp.english.lists import groups, words
from ccgcomp.english.pronouns import NOMINAL, POSSESSIVES, QUANTIFIED

DEFINITE, INDEFINITE = "the", "a"
ARTICLES = words("a an the")
COMMON_DETERMINERS = ARTICLES | words("another some this that my no")
GENITIVE_ENDINGS = words("'s ' ’s ’")
WITHIN_PHRASES = words("and or 's ’s this these those -")
"""The function words that can stand between a preposition and its noun, with the articles."""

UNIVERSAL = "all"
QUANTIFIERS = {
    **{word: word for word in words("all any both each either every few many most much")},
    **{word: word for word in words("neither no several some")},
    "none": "no",
}
"""Each determiner of quantity, with the name under which an argument shows it."""
AMOUNTS = words("more less fewer much many")
"""The quantifiers that a comparison is about."""
OPEN_QUANTIFIERS = words("any no neither")
"""A noun phrase with one of these may be true of nothing."""
DEGREE_OF_EXCESS = "too"
"""As in "too tired to walk"."""
ARTICLED_QUANTIFIERS = frozenset({"a few"})
SHIFTED_BY_ARTICLE = words("few little most number last next other")
"""Each of these words means something else after an article."""
RANKING = words("last next only")
"""Each picks one thing out, as a superlative does."""
DENIABLE = words("all every both many much")
"""The quantifiers that a "not" before them belongs to, as in "not all"."""
BEFORE_PRO_NOUN = words("no every any")
"""Each makes one pronoun with "one"."""
QUANTITY_NOUNS = {
    **dict.fromkeys(["a lot", "lots", "plenty"], "many"),
    **dict.fromkeys(["a majority", "the majority"], "most"),
    "a number": "some",
    **{word: word for word in words("dozens hundreds thousands millions billions")},
}
"""The nouns that are quantifiers before "of", each after the words that it needs."""
QUANTIFIER_SENSES = groups(
    """all, every, each, everyone, everybody, everything; both; some, someone, somebody, something;
    any, anyone, anybody, anything; several, multiple, various; many, numerous, much; most; few;
    only, solely, exclusively; even; always; sometimes, occasionally; often, frequently; usually;
    rarely, seldom"""
)
"""Words that quantify over things or times, each with the one that stands for its sense."""

NEVER_NAMES = NOMINAL | POSSESSIVES | ARTICLES | words("another such not only other")
NEVER_NAMES |= QUANTIFIERS.keys() | QUANTIFIED.keys()
"""Sentences often start with these words, and the dictionary lacks some."""
NAME_JOINERS = words("of & - de du da del van von der al bin")
