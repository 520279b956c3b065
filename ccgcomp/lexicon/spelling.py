"""One spelling for each word, each number, and each term of several words."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import cache

from ccgcomp.english.numerals import LONG_NUMBER_WORDS, PLAIN_SCALES, digits, number_spans
from ccgcomp.support.resources import shipped
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import Neutral, Term, Word

SPELLINGS = "spellings.tsv"


def standard(word: str) -> str:
    """Return the standard spelling of a word in lower case. A number is spelt in digits.

    >>> [standard(word) for word in ("colour", "9,000", "nine", "dog")]
    ['color', '9000', '9', 'dog']
    """
    number = next(number_spans([word]), None)
    return digits(number.value) if number else _spellings().get(word, word)


def standard_keys(keys: list[str], known: Container[str]) -> list[str]:
    """Return a word's standard spelling alone, if that is known, and otherwise its own keys."""
    # "Thousands" has the lemma "thousand", but is no number.
    spelling = keys[0] if keys[0] in PLAIN_SCALES else standard(keys[0])
    return [spelling] if spelling != keys[0] and spelling in known else keys


def with_whole_numbers(term: Term) -> Term:
    """Return a term in which the last word of "nine thousand" is 9000, and the other is neutral."""
    if LONG_NUMBER_WORDS.isdisjoint([leaf.lemma for leaf in term.leaves]):
        return term
    spans = number_spans([leaf.word.lower() for leaf in term.leaves])
    long = (x for x in spans if x.end - x.start > 1 or term.leaves[x.start].lemma in PLAIN_SCALES)
    return _joined(term, [(start, end, digits(value)) for start, end, value in long])


def with_whole_terms(term: Term, known: Mapping[str, list[list[str]]]) -> Term:
    """Return a term in which the last word of each of `Lexicon.terms` stands for all of it."""
    words = [leaf.word.lower() for leaf in term.leaves]
    spans: list[tuple[int, int, str]] = []
    for start, word in enumerate(words):
        for *first, last in known.get(word, ()):
            end = start + len(first)
            is_free = end < len(words) and not (spans and spans[-1][1] > start)
            if (
                is_free
                and words[start:end] == first
                and last in (words[end], term.leaves[end].lemma)
            ):
                spans.append((start, end + 1, " ".join([*first, last])))
    return _joined(term, spans) if spans else term


def _joined(term: Term, spans: Iterable[tuple[int, int, str]]) -> Term:
    """Return a term in which each span's last word has a new spelling, and the rest are neutral."""
    leaves, silent = list(term.leaves), set[int]()
    for start, end, spelling in spans:
        leaves[end - 1] = Leaf(leaves[end - 1].category, spelling, spelling)
        silent.update(range(start, end - 1))
    steps = (
        Neutral(step.category) if isinstance(step, Word) and step.token in silent else step
        for step in term.steps
    )
    return replace(term, steps=tuple(steps), leaves=tuple(leaves))


@cache
def _spellings() -> dict[str, str]:
    words = (shipped("lexicon") / SPELLINGS).read_text("utf-8").split()
    return dict(zip(words[::2], words[1::2], strict=True))
