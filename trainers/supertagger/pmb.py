"""The Parallel Meaning Bank's gold supertags, recast in the converter's categories and decoded."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ccgcomp.english.punctuation import is_punctuation
from ccgcomp.parsers.decoder import Scores, decode
from ccgcomp.syntax.category import (
    NP,
    PP,
    VP,
    Atom,
    Category,
    Functor,
    N,
    S,
    modifier_of,
    parse_category,
    taking,
)
from ccgcomp.syntax.derivation import Derivation, Node

_PARTICLE = Atom("PR")
_ADVERB = modifier_of(VP, "\\")
_NOUN_MODIFIER = modifier_of(NP, "\\")
_PREPOSITION = taking(PP, NP)


def derivations(path: Path) -> list[Derivation]:
    """Return, for each sentence, the derivation with the shortest arcs that its tags allow."""
    sentences = [(words, _recast(words, tags)) for words, tags in _documents(path)]
    categories = list(dict.fromkeys(category for _, tags in sentences for category in tags))
    scores = []
    for words, tags in sentences:
        allowed = np.array([[tag is category for category in categories] for tag in tags])
        positions = np.arange(len(words), dtype=np.float32)
        heads = -0.1 * np.abs(positions[:, None] - np.arange(-1, len(words), dtype=np.float32))
        scores.append(
            Scores(
                words, np.where(allowed, 0, -np.inf).astype(np.float32), heads.astype(np.float32)
            )
        )
    decoded = [parses[0].derivation for parses in decode(scores, categories) if parses]
    return list(map(_with_mark_last, decoded))


def _with_mark_last(derivation: Derivation) -> Derivation:
    """Attach the full stop to the whole sentence, as the converter does."""
    spine = [derivation]
    while spine[-1].children:
        spine.append(spine[-1].children[-1])
    mark, *parents = reversed(spine)
    if not mark.category.is_punctuation or not parents or len(parents[0].children) != 2:
        return derivation
    phrase = parents[0].children[0]
    for parent in parents[1:]:
        phrase = Node(parent.category, (*parent.children[:-1], phrase))
    return Node(phrase.category, (phrase, mark))


def _documents(path: Path) -> Iterator[tuple[list[str], list[Category]]]:
    for block in path.read_text(encoding="utf-8").split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line and line[0] != "#"]
        # It joins the words of a name with ~, which no tokeniser does.
        if rows and not any("~" in row[0] or " " in row[0] for row in rows):
            yield [row[0] for row in rows], [parse_category(row[4]) for row in rows]


def _recast(words: Sequence[str], tags: Sequence[Category]) -> list[Category]:
    """Make prepositional phrases and particles modifiers, except after "be"."""
    recast = []
    takers: list[Category] = []  # what each preposition still to come is to be
    for word, tag in zip(words, tags, strict=True):
        is_copula = word.lower() in (
            "is",
            "are",
            "was",
            "were",
            "am",
            "be",
            "'s",
            "'m",
            "'re",
            "been",
        )
        if tag is _PREPOSITION and takers:
            tag = taking(takers.pop(), NP)
        elif tag is _PARTICLE:
            tag = _ADVERB
        elif is_punctuation(word) and tag.is_punctuation:
            tag = Atom(word if word in ",;:" else "." if word[0] in ".!?" else ":")
        else:
            if PP in tag.arguments:
                takers.append(
                    PP if is_copula else _ADVERB if tag.target.bare is S else _NOUN_MODIFIER
                )
            tag = _simplified(tag, keep_prepositions=is_copula)
        recast.append(tag)
    return recast


def _simplified(category: Category, keep_prepositions: bool = False) -> Category:
    if not isinstance(category, Functor):
        return category if category.bare is S else category.bare
    result = _simplified(category.result, keep_prepositions)
    is_dropped = category.argument is _PARTICLE or (
        category.argument is PP and not keep_prepositions
    )
    if is_dropped and category.slash == "/":
        return result
    if category.is_modifier and category.slash == "\\":
        if category.argument.bare is N:
            return _NOUN_MODIFIER
        return category.bare if category.target.feature != "adj" else _ADVERB
    if category.is_modifier and category.target.bare is S and category.target.feature != "b":
        return category.bare
    return Functor(result, category.slash, _simplified(category.argument))
