"""The words that show where something is left out, and those that show that nothing is."""

from ccgcomp.english import pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.english.connectives import COMPARATIVE, CONJUNCTIONS, STANDARDS
from ccgcomp.english.lists import words
from ccgcomp.english.numerals import NUMERALS

ADDITIVES = words("too also either likewise")
ADDITIVE_PAIR = "as", "well"
MARKERS = ADDITIVES | {"so"}
"""These words mark an ellipsis and mean nothing more."""
LEADING, TRAILING = words("so also"), ADDITIVES | {"neither"}
SENTENCE_ADVERBS = words("not never maybe perhaps possibly probably")
"""Before a remnant, each of these adverbs is about its whole clause."""
BEFORE_REMNANT = CONJUNCTIONS | SENTENCE_ADVERBS | {"also"}
STRIPPING = TRAILING | SENTENCE_ADVERBS | words("well nor")
INVERTERS = STANDARDS | words("so neither nor")
USUAL = words("case custom rule norm")
"""As in "as is often the case", which leaves nothing out."""
NOT_COPIED = MARKERS | words("even still only just however then rarely seldom")
"""These adverbs say how a clause bears on others, which a copy does not repeat."""
NOT_COMPARING = words("other rather")

MANNER = "way"
CLAUSE_OPENERS = pronouns.QUESTION_WORDS | STANDARDS | words("way that whatever like")
ASKING_AFTER_BE = pronouns.QUESTION_WORDS - {"when"} | words("whatever way")
"""After one of these openers, "be" has its predicate: "where he was"."""
PRESENTATIVE, BEFORE_WHOLE_BE = "here", words("that need as")
ASKING_AFTER_DO = words("what whatever how")
AFTER_MAIN_DO = words(
    "well better best worse worst badly poorly fine ok okay right wrong good great with without"
    " away up differently otherwise"
)
"""Before these words, "do" is a verb of its own: "did well", "nothing to do with it"."""
OBJECT_OPENERS = words("the no more little")
"""A time that starts with one of these words is an object: "than he has the time"."""
RELATIVE_QUANTIFIERS = pronouns.INDEFINITES | words("every each all any same no who whom")
BEFORE_INFINITIVE = words(
    "want need have ought like love try wish mean intend plan hope able refuse decide choose"
    " promise expect suppose allow ask tell afford willing fail not"
)
_AFTER_DEGREE = words("well badly poorly much many far little that")

BEFORE_SLUICE = pronouns.ACCUSATIVE | words("you exactly quite")
ASKING_AMOUNT = frozenset({("how", "many"), ("how", "much")})
ASKING_NOUN = words("which whose how")
ASKING_DEGREE, ASKING_OTHER = "how", "else"
DEGREES = words("long often far soon")
VAGUE = NUMERALS | words("a some several many few lot part")
"""A question word can ask about a noun phrase with one of these words."""
CORRELATES = dict.fromkeys(["who", "whom"], words("someone somebody")) | {
    "what": words("something"),
    **{adverb: words(f"some{adverb}") for adverb in pronouns.QUESTION_ADVERBS},
}
"""The indefinite pronouns that each question word asks about."""

PRO_NOUNS = words("one ones")
RANKS = words("first second third fourth fifth sixth seventh eighth ninth tenth last next")
QUANTIFIERS, DISTRIBUTIVE = words("each several some any none many few most both another"), "each"
CONTRASTING = words("these those more fewer")
"""These words stand for a noun only as objects of a verb that had that noun before."""
GENITIVE = "'s"
OWNED = pronouns.INDEPENDENT_POSSESSIVES | {GENITIVE, "'"}
OWNERS = OWNED | pronouns.POSSESSIVES - {"whose"}
NOUNLESS = NUMERALS | RANKS | QUANTIFIERS | CONTRASTING | OWNED | PRO_NOUNS
NOUNLESS |= set(map(str, range(2, 100)))
"""These words can stand for a noun phrase whose noun is left out."""
BEFORE_COUNT, BEFORE_AGE = words("only just another other"), words("be turn age")
BEFORE_PERSON = words("only every any")
"""After these words, "one" is a person."""
_AFTER_WHOLE = words("of - another by after or to % who 's")
_BEFORE_WHOLE = words("no - or in of")

CLUES = AUXILIARIES | CONJUNCTIONS | MARKERS | NOUNLESS | pronouns.QUESTION_WORDS
CLUES |= {COMPARATIVE, ADDITIVE_PAIR[1]}
"""Every site has one of these lemmas."""


def proform_length(first: str, second: str, third: str) -> int:
    """Count the words after "do" that stand for a verb phrase: "so", "likewise" or "the same"."""
    if first == "likewise" or (first == "so" and second not in _AFTER_DEGREE):
        return 1
    return 2 * ((first, second) == ("the", "same") and third != "as")


def names_deed(lemmas: set[str]) -> bool:
    """Tell whether a phrase is what a main "do" takes: "anything", "the job", or a bare "all"."""
    is_all = "all" in lemmas and "the" not in lemmas
    return is_all or any(lemma.endswith("thing") or lemma in ("work", "job") for lemma in lemmas)


def needs_no_noun(before: str, after: str, then: str) -> bool:
    """Tell by its neighbours that a number is whole: "one of them", "no one", "one in five"."""
    return before in _BEFORE_WHOLE or after in _AFTER_WHOLE or (after == "in" and then in NUMERALS)
