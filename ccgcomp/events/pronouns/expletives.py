"""The "it" that refers to nothing: "it rains", "it is hard to say", "it was Anna who left"."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from ccgcomp.english.auxiliaries import AUXILIARIES
from ccgcomp.syntax.category import NP, Functor, S
from ccgcomp.syntax.derivation import Leaf

# English has few verbs that take an empty subject.
_WEATHER = frozenset(["rain", "snow", "hail", "drizzle", "thunder", "sleet"])
_LINKING = frozenset(["be", "become", "seem", "appear", "remain", "look", "feel", "sound", "prove"])
_WITH_CLAUSE = frozenset(["seem", "appear", "happen", "turn", "follow", "matter", "look"])
_WITH_INFINITIVE = frozenset(["take", "cost", "make"])
_WITH_OBJECT = frozenset(["make", "find", "think", "consider", "deem"])
_CLAUSE_WORDS = frozenset(["that", "whether", "how", "why", "what", "who"])
_TIMES = frozenset(["time", "noon", "midnight", "late", "early"])
_SKIES = frozenset(["sunny", "rainy", "cloudy", "windy", "foggy", "stormy"])
_TOUGH = frozenset(["easy", "hard", "difficult", "simple", "tough", "impossible"])
_LONGEST = 12  # words between "it" and the clause that it stands in for


def is_expletive(leaves: Sequence[Leaf], index: int) -> bool:
    """Tell whether the "it" at an index is empty, or only holds the place of a later clause."""
    following = leaves[index + 1 : index + 1 + _LONGEST]
    words = list(takewhile(lambda leaf: not _ends_clause(leaf), following))
    before = leaves[index - 1] if index else None
    if before and before.lemma in _WITH_OBJECT and words and not _is_finite(words[0]):
        return words[0].lemma != "to" and _starts_clause(words[1:4])  # "made it clear that"
    if before and before.lemma == "be" and before.category.target.feature == "q":
        words.insert(0, before)
    elif not any(map(_is_finite, words[:3])) and not (before and before.lemma in AUXILIARIES):
        return False
    verb, *rest = [*dropwhile(_is_preverbal, words)] or [leaves[index]]
    is_linked = verb.lemma in _LINKING or any(w.lemma == "be" for w in words[: -len(rest) - 1])
    if verb.lemma in _WEATHER:
        return True
    if verb.lemma in _WITH_CLAUSE and _takes_clause(verb, rest[:2]):
        return True
    if verb.lemma in _WITH_INFINITIVE and verb.category.target.feature != "pss":
        return bool(rest) and _starts_clause(rest[1:5])
    if not is_linked:
        return False
    if verb.category.target.feature in ("pss", "ng"):  # "it is said that"
        return verb.category.target.feature == "pss" and _takes_clause(verb, rest[:1])
    return _is_empty_predicate([verb, *rest] if verb.lemma not in _LINKING else rest)


def _is_empty_predicate(words: list[Leaf]) -> bool:
    """Tell whether the words after "it is" are a time or the weather, or precede the subject."""
    words = list(dropwhile(lambda leaf: leaf.lemma == "not" or _is_adverb(leaf), words))
    if not words or words[0].lemma == "to":
        return False
    first, *rest = words
    if first.lemma in _TIMES | _SKIES or (rest and rest[0].lemma == "o'clock"):
        return True
    if first.lemma in _TOUGH and [leaf.lemma for leaf in rest[:1]] == ["to"] and len(rest) == 2:
        return rest[1].lemma in ("say", "tell", "know")  # otherwise "it" is that verb's object
    if first.category.target.feature == "adj":
        return _starts_clause(rest[:5] if rest[:1] and rest[0].lemma in ("for", "of") else rest[:1])
    if first.lemma == "a":  # "it is a pity that", but not "it is a film that won"
        return any(leaf.category.target.feature == "em" for leaf in rest[:3])
    return any(leaf.lemma in ("who", "that") for leaf in rest[:4])


def _starts_clause(words: Sequence[Leaf]) -> bool:
    return any(w.lemma in _CLAUSE_WORDS or w.category.target.feature == "to" for w in words)


def _takes_clause(verb: Leaf, after: Sequence[Leaf]) -> bool:
    has_word = any(leaf.lemma in _CLAUSE_WORDS or leaf.lemma in ("if", "though") for leaf in after)
    return has_word or any(argument.bare is S for argument in verb.category.arguments)


def _ends_clause(leaf: Leaf) -> bool:
    return leaf.word in (",", ".", ";", "?", "!") or leaf.lemma in ("but", "because")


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
