"""The "it" that refers to nothing: "it rains", "it is hard to say", "it was Anna who left"."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from ccgcomp.english import negation, pronouns
from ccgcomp.english.auxiliaries import AUXILIARIES, COPULA, INFINITIVE
from ccgcomp.english.connectives import CLAUSE_BREAKS, CLAUSE_OPENERS, SEEMING
from ccgcomp.english.determiners import INDEFINITE
from ccgcomp.english.prepositions import BEFORE_INFINITIVE_SUBJECT
from ccgcomp.english.punctuation import CLAUSE_ENDS
from ccgcomp.syntax.category import NP, Functor, S
from ccgcomp.syntax.derivation import Leaf

_LONGEST = 12  # words between "it" and the clause that it stands in for


def is_expletive(leaves: Sequence[Leaf], index: int) -> bool:
    """Tell whether the "it" at an index is empty, or only holds the place of a later clause."""
    following = leaves[index + 1 : index + 1 + _LONGEST]
    words = list(takewhile(lambda leaf: not _ends_clause(leaf), following))
    before = leaves[index - 1] if index else None
    if before and before.lemma in pronouns.WITH_EMPTY_OBJECT and words and not _is_finite(words[0]):
        return words[0].lemma != INFINITIVE and _starts_clause(words[1:4])  # "made it clear that"
    if before and before.lemma == COPULA and before.category.target.feature == "q":
        words.insert(0, before)
    elif not any(map(_is_finite, words[:3])) and not (before and before.lemma in AUXILIARIES):
        return False
    verb, *rest = [*dropwhile(_is_preverbal, words)] or [leaves[index]]
    if verb.lemma in pronouns.WEATHER_VERBS:
        return True
    if verb.lemma in pronouns.EMPTY_BEFORE_CLAUSE and _takes_clause(verb, rest[:2]):
        return True
    if verb.lemma in pronouns.EMPTY_BEFORE_INFINITIVE and verb.category.target.feature != "pss":
        return bool(rest) and _starts_clause(rest[1:5])
    has_copula = any(leaf.lemma == COPULA for leaf in words[: -len(rest) - 1])
    if not (has_copula or verb.lemma in pronouns.LINKING_VERBS):
        return False
    if verb.category.target.feature in ("pss", "ng"):  # "it is said that"
        return verb.category.target.feature == "pss" and _takes_clause(verb, rest[:1])
    return _is_empty_predicate([verb, *rest] if verb.lemma not in pronouns.LINKING_VERBS else rest)


def _is_empty_predicate(words: list[Leaf]) -> bool:
    """Tell whether the words after "it is" are a time or the weather, or precede the subject."""
    words = list(dropwhile(lambda leaf: leaf.lemma == negation.PLAIN or _is_adverb(leaf), words))
    if not words or words[0].lemma == INFINITIVE:
        return False
    first, *rest = words
    if first.lemma in pronouns.TIMES_AND_SKIES or (rest and rest[0].lemma == pronouns.CLOCK):
        return True
    if first.lemma in pronouns.TOUGH_ADJECTIVES and len(rest) == 2 and rest[0].lemma == INFINITIVE:
        return rest[1].lemma in pronouns.TOUGH_WITHOUT_OBJECT
    if first.category.target.feature == "adj":
        has_subject = rest and rest[0].lemma in BEFORE_INFINITIVE_SUBJECT
        return _starts_clause(rest[: 5 if has_subject else 1])
    if first.lemma == INDEFINITE:  # "it is a pity that", but not "it is a film that won"
        return any(leaf.category.target.feature == "em" for leaf in rest[:3])
    return any(leaf.lemma in pronouns.CLEFT_RELATIVES for leaf in rest[:4])


def _starts_clause(words: Sequence[Leaf]) -> bool:
    return any(w.lemma in CLAUSE_OPENERS or w.category.target.feature == "to" for w in words)


def _takes_clause(verb: Leaf, after: Sequence[Leaf]) -> bool:
    has_word = any(leaf.lemma in CLAUSE_OPENERS or leaf.lemma in SEEMING for leaf in after)
    return has_word or any(argument.bare is S for argument in verb.category.arguments)


def _ends_clause(leaf: Leaf) -> bool:
    return leaf.word in CLAUSE_ENDS or leaf.lemma in CLAUSE_BREAKS


def _is_finite(leaf: Leaf) -> bool:
    return leaf.category.target.feature == "dcl"


def _is_adverb(leaf: Leaf) -> bool:
    return leaf.category.is_modifier and leaf.category.target.bare is S


def _is_preverbal(leaf: Leaf) -> bool:
    """Tell whether a word is an adverb, or an auxiliary before another verb."""
    category = leaf.category
    if leaf.lemma not in AUXILIARIES or not isinstance(category, Functor):
        return _is_adverb(leaf)
    takes_verb = category.argument.target.feature in ("b", "pt", "pss", "ng")
    return takes_verb and category.argument.bare is not NP
