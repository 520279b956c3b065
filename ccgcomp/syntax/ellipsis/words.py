"""The closed classes of English that mark an ellipsis, and tests of single words."""

from collections.abc import Sequence

from ccgcomp.syntax.category import NP, VP, Category, Functor, N
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.noun_kinds import shipped_kinds
from ccgcomp.syntax.phrases import Phrase


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MARKERS = _words("too also so either likewise")
"""These mark an ellipsis and mean nothing more."""
INVERTERS = _words("so neither nor as than")
QUANTITIES = _words("more less fewer much many")
QUESTION_WORDS = _words("who whom what which whose why how where when")

SUBJECT_PRONOUNS = _words("i you he she it we they there")
OBJECT_PRONOUNS = _words("me him her us them")
INDEFINITES = frozenset(
    start + end for start in ("some", "any", "no", "every") for end in ("one", "body", "thing")
)

NUMERALS = _words(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
ORDINALS = _words("first second third fourth fifth sixth seventh eighth ninth tenth last next")
QUANTIFIERS = _words("each several some any none many few")
POSSESSIVES = _words("'s ' mine yours his hers ours theirs")
NOUNLESS = NUMERALS | ORDINALS | QUANTIFIERS | POSSESSIVES | {"ones", *map(str, range(2, 100))}
"""These can stand for a noun phrase whose noun is left out."""

TIMES = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may"
    " june july august september october november december today tonight tomorrow yesterday"
    " year month week day night morning evening decade century time once twice before"
)


def lemma_at(leaves: Sequence[Leaf], index: int) -> str:
    """Return a token's lemma, or "." outside the text."""
    return leaves[index].lemma if 0 <= index < len(leaves) else "."


def ends_clause(leaves: Sequence[Leaf], index: int) -> bool:
    """Tell whether a clause can go no further than the token before an index."""
    if index >= len(leaves):
        return True
    leaf = leaves[index]
    return leaf.lemma in ("and", "but", "or") or (leaf.is_punctuation and leaf.word not in "\"“‘'(")


def is_verb(category: Category) -> bool:
    """Tell whether a category is that of a verb or a predicative adjective before its objects."""
    if category.is_modifier or category.target.feature in (None, "X"):
        return False
    while isinstance(category, Functor) and category.slash == "/":
        category = category.result
    return category.bare is VP


def head_noun(phrase: Phrase) -> Phrase:
    """Return the first noun of a phrase that is no possessor, or else its first word."""
    while phrase.children:
        nominal = [child for child in phrase.children if child.category.bare in (N, NP)]
        phrase = (nominal or phrase.children)[0]
    return phrase


def is_name(phrase: Phrase) -> bool:
    """Tell whether a noun phrase is a name, or a pronoun for a person."""
    noun = head_noun(phrase)
    if noun.leaf is None or noun.lemma in TIMES or noun.lemma in ("it", "there"):
        return False
    is_pronoun = noun.lemma in SUBJECT_PRONOUNS or noun.lemma in OBJECT_PRONOUNS
    return is_pronoun or (noun.leaf.word[:1].isupper() and noun.leaf.word.lower() == noun.lemma)


def is_plural(phrase: Phrase) -> bool:
    noun = head_noun(phrase)
    return noun.leaf is not None and noun.leaf.word.lower() != noun.lemma


def looks_right(category: Category) -> bool:
    """Tell whether a category's first argument comes after it."""
    return isinstance(category, Functor) and category.slash == "/"


def animacy(phrase: Phrase) -> float:
    """Return 1 for a noun phrase that could act, as people and animals do, and 0 for a thing."""
    noun = head_noun(phrase)
    if noun.leaf is None or noun.lemma in ("it", "there"):
        return 0
    if noun.lemma in SUBJECT_PRONOUNS or noun.lemma in OBJECT_PRONOUNS:
        return 1
    kind = shipped_kinds().get(noun.leaf.word if is_name(phrase) else noun.lemma)
    if kind is None:
        return 0.5
    return kind.person if is_name(phrase) else min(1, 5 * kind.person + kind.collective)
