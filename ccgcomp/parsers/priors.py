"""Two facts of English that a supertagger learns badly from running text."""

from collections.abc import Sequence

from ccgcomp.english.lemmas import base_form, normalised
from ccgcomp.parsers.decoder import Scores
from ccgcomp.syntax.category import Category, parse_category

_CLAUSE_ODDS = 5.0  # added to a log-probability
_INTRANSITIVE = parse_category(r"S[dcl]\NP")


def as_tagged(words: Sequence[str]) -> list[str]:
    """Return the words with another letter for the "A" of "Company A sued", which is no article."""
    tagged = list(words)
    for index, (before, word, after) in enumerate(
        zip(words, words[1:], [*words[2:], "."], strict=False), 1
    ):
        if word == "A" and before.isalpha() and (after[0].islower() or after[0] in ".,;:!?'’"):
            tagged[index] = "X"
    return tagged


def favour_clauses(scores: Scores, categories: Sequence[Category]) -> None:
    """Lean towards a sentence for "dogs bark", since a compound seldom starts with a plural."""
    if len(scores.words) == 2 and base_form(first := normalised(scores.words[0]), "NOUN") != first:
        scores.tags[1] += [_CLAUSE_ODDS * (category is _INTRANSITIVE) for category in categories]
