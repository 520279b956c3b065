"""Corrections to a supertagger's scores, at the places where it most often invents a fact.

The network has seen too few of each verb to know which can do without an object, and it was not
taught that "then" may join two verbs. Each hint only changes scores, and the decoder still chooses.
"""

from collections.abc import Sequence
from functools import lru_cache

from ccgcomp.english import negation, verbs
from ccgcomp.english.casing import is_function_word
from ccgcomp.english.connectives import (
    ADDITIVE,
    ALTERNATIVE,
    COORDINATING_WORDS,
    SEQUEL,
    SUBORDINATORS,
)
from ccgcomp.english.inflection import verb_form
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.nouns import may_act
from ccgcomp.english.pronouns import RELATIVES
from ccgcomp.english.punctuation import CLAUSE_ENDS
from ccgcomp.parsers.decoder import Scores
from ccgcomp.syntax.category import NP, Category, N, S, verb_phrase
from ccgcomp.syntax.derivation import Derivation

_REACH = 6  # words beside a conjunction, among which a verb or a noun is sought
_FORBIDDEN, _UNLIKELY, _POSSIBLE = 12, 3, -7  # in log-probability
_MOSTLY = 0.6  # the share of a verb's uses that have an object
_ACTIVE = "dcl", "b", "ng", "pt"


def correct(scores: Scores, categories: Sequence[Category]) -> None:
    """Change a sentence's scores in place."""
    words = scores.words
    if COORDINATING_WORDS.isdisjoint(words):
        return
    for index in range(1, len(words) - 1):
        if words[index] in COORDINATING_WORDS:
            if _verb(words[index - 1]):
                _weigh_shared_object(scores, categories, index)
            if _verb(words[index + 1]):
                _weigh_verb_after(scores, categories, index)


def with_conjunctions(scores: Scores, categories: Sequence[Category]) -> list[str] | None:
    """Return the words with "and" for the "then" of "opened it then left", if it has one."""
    words = scores.words
    index = words.index(SEQUEL) if SEQUEL in words else 0
    is_inner = 1 < index < len(words) - 1
    if not (is_inner and words[index - 1].isalpha() and _verb(words[index + 1])):
        return None
    earlier = [word.lower() for word in words[:index]]
    if not (RELATIVES | SUBORDINATORS | COORDINATING_WORDS).isdisjoint(earlier):
        return None
    form = _form(words[index + 1])
    is_order = form == "bare" == _form(earlier[0]) and is_function_word(earlier[1])
    finite = [
        word
        for word, tag in zip(earlier, scores.tags.argmax(1), strict=False)
        if categories[tag].target.feature == "dcl"
    ]
    is_deed = len(finite) == 1 and _form(finite[0]) == form and finite[0] != earlier[-1]
    if is_order or (is_deed and _verb(finite[0]) not in verbs.ASKING | verbs.SAYING):
        return [*words[:index], ADDITIVE, *words[index + 1 :]]
    return None


def may_be_clause(derivation: Derivation) -> bool:
    """Tell whether a noun phrase with a full stop may have taken a past tense for a participle.

    A caption seldom has two participles, or one with an object: "Ann typed a note sent by Ben."
    """
    if derivation.category.bare is not NP:
        return False
    leaves = derivation.leaves()
    if leaves[-1].word != ".":
        return False
    passives = [leaf.category for leaf in leaves if leaf.category.target.feature == "pss"]
    is_odd = len(passives) > 1 or verb_phrase("pss", NP) in passives
    is_finite = any(leaf.category.target.feature == "dcl" for leaf in leaves)
    return is_odd and not is_finite


def _weigh_shared_object(scores: Scores, categories: Sequence[Category], index: int) -> None:
    """Judge whether the verb before a conjunction shares the object of the verb after it."""
    best = [categories[tag] for tag in scores.tags[index - 1 : index + 2 * _REACH].argmax(1)]
    form = best[0].target.feature
    alone, transitive = verb_phrase(form), verb_phrase(form, NP)
    if form not in _ACTIVE or best[0] not in (alone, transitive) or alone not in categories:
        return
    second = next((i for i in range(2, min(len(best), _REACH)) if best[i] is transitive), len(best))
    noun = next((i for i in range(second, len(best)) if best[i].bare in (N, NP)), None)
    if noun is None or best[noun] is not N:
        return
    verb, word = _verb(scores.words[index - 1]), scores.words[index - 1 + noun].lower()
    row, columns = scores.tags[index - 1], [categories.index(c) for c in (alone, transitive)]
    is_alone = verbs.stands_alone(verb, dictionary_lemmas(word).get("NOUN", (word,))[0])
    if index > 1 and any(category.bare in (N, NP) for category in best[2:second]):
        # Two clauses seldom share an object, and not in "the kettle boiled and Ann made the tea".
        subject = scores.words[index - 2]
        is_agent = is_function_word(subject.lower()) or may_act(subject)
        is_alone |= not is_agent or verbs.is_intransitive(verb)
        if not is_alone and verbs.transitivity(verb) > _MOSTLY and row[columns[1]] > _POSSIBLE:
            row[columns[0]] -= _UNLIKELY
    if is_alone:
        row[columns[0]] = row[columns].max()
        scores.heads[index + second, 1 : index + 1] -= _FORBIDDEN


def _weigh_verb_after(scores: Scores, categories: Sequence[Category], index: int) -> None:
    """Judge whether a word that may be a noun or a verb is a verb, after a conjunction."""
    words, tags = scores.words, scores.tags
    if "NOUN" not in dictionary_lemmas(words[index + 1]):
        return
    is_last = index + 2 == len(words) or words[index + 2] in CLAUSE_ENDS
    is_denied = negation.DETERMINER in words[max(0, index - 3) : index]
    if words[index] == ALTERNATIVE and is_last and is_denied:  # "no garage or shed"
        tags[index + 1, [c.target.bare is S for c in categories]] -= _FORBIDDEN
    elif _is_note(scores, categories, index):
        tags[index, [bool(c.arguments) for c in categories]] -= _FORBIDDEN
        tags[index + 1, [c.target.bare is not S for c in categories]] -= _UNLIKELY


def _is_note(scores: Scores, categories: Sequence[Category], index: int) -> bool:
    """Tell "checks form and files report", which has no articles, from a gapped clause."""
    words = scores.words
    if not (2 < index < len(words) - 2 and words[index - 1].islower()):
        return False
    first, noun, _, second, other = words[index - 2 : index + 3]
    if not _form(first) == _form(second) == "present" or is_function_word(other):
        return False
    are_singular = all(word in dictionary_lemmas(word).get("NOUN", ()) for word in (noun, other))
    return are_singular and categories[scores.tags[index - 2].argmax()].target.feature == "dcl"


def _form(word: str) -> str | None:
    return verb_form(word, lemma) if (lemma := _verb(word)) else None


@lru_cache(maxsize=1 << 14)
def _verb(word: str) -> str:
    """Return the lemma of a word as a verb, or nothing if it is never one."""
    return next(iter(dictionary_lemmas(word.lower()).get("VERB", ())), "")
