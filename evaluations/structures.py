"""Derivations for phrases whose structure a benchmark states. Their words are lemmas."""

from functools import cache

from ccgcomp.english.auxiliaries import DUMMY
from ccgcomp.english.connectives import COMPLEMENTISER
from ccgcomp.parsers.conversion.steps import backward, conjoined, forward, predicated
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.syntax.category import CONJ, NP, VP, Category, N, modifier_of, taking, verb_phrase
from ccgcomp.syntax.derivation import Derivation, Leaf, Node


def _word(category: Category, word: str) -> Leaf:
    # A few benchmarks let an inflected noun slip in. A verb such as "found" or "lay" is as given.
    is_plural = category is N and word.endswith("s")
    return Leaf(category, word, lemma(word.lower(), N) if is_plural else word.lower())


def noun(word: str) -> Derivation:
    return _word(N, word)


def adjective(word: str) -> Derivation:
    return _word(verb_phrase("adj"), word)


def verb(word: str) -> Derivation:
    head, *particles = word.split()
    phrase: Derivation = _word(verb_phrase("dcl", NP), head)
    for particle in particles:
        phrase = backward(phrase, _word(modifier_of(VP, "\\"), particle))
    return phrase


def _noun_phrase(word: str) -> Derivation:
    return Node(NP, (noun(word),))


def modified(modifier: str, head: str) -> Derivation:
    return forward(_word(modifier_of(N, "/"), modifier), noun(head))


def subject_verb(subject: str, action: str) -> Derivation:
    return predicated(_noun_phrase(subject), _word(verb_phrase("dcl"), action))


def verb_object(action: str, obj: str) -> Derivation:
    return forward(verb(action), _noun_phrase(obj))


@cache
def transitive(subject: str, action: str, obj: str) -> Derivation:
    return predicated(_noun_phrase(subject), verb_object(action, obj))


@cache
def elliptical(sentence: str) -> Derivation:
    """Build a sentence of seven words, such as "man eat apple and woman does too"."""
    subject, action, obj, joiner, other, helper, marker = sentence.split()
    site = backward(Leaf(verb_phrase("dcl"), helper, DUMMY), _word(modifier_of(VP, "\\"), marker))
    first = predicated(_noun_phrase(subject), verb_object(action, obj))
    return conjoined(first, _word(CONJ, joiner), predicated(_noun_phrase(other), site))


def relative(head: str, clause: Derivation) -> Derivation:
    """Build a noun with a relative clause, as in "device that detects planet"."""
    pronoun = _word(taking(modifier_of(NP, "\\"), clause.category), COMPLEMENTISER)
    return backward(_noun_phrase(head), forward(pronoun, clause))


def gapped(subject: str, action: str) -> Derivation:
    """Build a clause that lacks its object, as in "astronomer uses"."""
    return predicated(_noun_phrase(subject), verb(action))
