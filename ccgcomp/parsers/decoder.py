"""The default decoder: from a supertagger's scores to each sentence's best derivation.

Fragments stand in for the parse of a sentence that has none.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.parsers import astar, grammar
from ccgcomp.parsers.base import Parse
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.parsers.rule_table import END, LOOSE_UNARY, UNARY, RuleTable
from ccgcomp.syntax.category import CONJ, NP, Category, N
from ccgcomp.syntax.combinators import Combinator, combine, unifies
from ccgcomp.syntax.derivation import Derivation, Leaf, Node, fragments

_MISSING_SLOTS = 8191  # a prime, as keys are hashed by their remainder
_MAX_RULES = 200_000


@dataclass
class Scores:
    """Log-probabilities. A phrase's head is its leftmost word."""

    words: Sequence[str]
    tags: NDArray[np.float32]
    """(words, categories)"""
    heads: NDArray[np.float32]
    """(words, 1 + words), where column 0 is the root."""


class Try(NamedTuple):
    """The limits of one search."""

    tags: int
    """The most categories that are tried for a word."""
    ratio: float
    """The least that a category's probability may be, beside that of the word's best."""
    entries: int
    """The most entries that the agenda takes for each word."""
    steps: int
    """The most steps for a sentence, where the search is depccg's."""
    loose: bool


# Each is made on the sentences that the one before has failed on.
TRIES = (
    Try(4, 1e-2, 500, 3000, False),
    Try(8, 2e-4, 2000, 20_000, False),
    Try(10, 1e-5, 4000, 50_000, True),
)

_table = RuleTable.empty()  # the rules that searches have needed so far


def decode(
    sentences: Sequence[Scores], categories: Sequence[Category], root: Category | None = None
) -> list[list[Parse]]:
    """Return a list for each sentence, which holds its best parse or is empty."""
    if not sentences:
        return []
    batch, results, table = _search(sentences, categories, root)
    starts = batch.starts[:-1].tolist()
    parses: list[list[Parse]] = []
    for sentence, start, size, score in zip(
        sentences, starts, results.sizes.tolist(), results.scores.tolist(), strict=True
    ):
        if size == astar.FAILED:
            parses.append([])
        else:
            first = start * astar.STEPS_PER_WORD
            steps = results.steps[first : first + size].tolist()
            derivation = _derivation(steps, sentence.words, table.categories)
            word_scores = results.word_scores[start : start + derivation.size]
            parses.append([Parse(rooted(derivation, root), score, word_scores)])
    return parses


def allowed_roots(wanted: Category | None, *, loose: bool) -> list[Category]:
    """Return the categories that a whole sentence may have, if the user wants this one."""
    if wanted is None:
        return grammar.roots(loose=loose)
    roots = [root for root in grammar.roots(loose=True) if unifies(wanted, root)]
    return [wanted, *roots, *[N] * (wanted.bare is NP)]  # no unary step may span a whole sentence


def rooted(derivation: Derivation, wanted: Category | None) -> Derivation:
    """Make a noun a noun phrase, if the user wants one."""
    is_short = wanted and wanted.bare is NP and derivation.category is N
    return Node(NP, (derivation,)) if is_short else derivation


def _search(
    sentences: Sequence[Scores], categories: Sequence[Category], root: Category | None
) -> tuple[astar.Batch, astar.Results, RuleTable]:
    """Search every sentence, and again with more rules wherever the table lacked some."""
    global _table
    roots = [allowed_roots(root, loose=limits.loose) for limits in TRIES]
    table = _table if len(_table.rules.keys) < _MAX_RULES else RuleTable.empty()
    table = table.with_categories([*categories, *(c for own in roots for c in own)])

    def numbered(some: Sequence[Category]) -> NDArray[np.int64]:
        return np.array([table.numbers[category] for category in some])

    beams = tuple(
        astar.Beam(
            t.tags, -math.log(t.ratio), t.entries, LOOSE_UNARY if t.loose else UNARY, numbered(own)
        )
        for t, own in zip(TRIES, roots, strict=True)
    )
    lengths = np.array([len(sentence.words) for sentence in sentences])
    batch = astar.Batch(
        np.concatenate([sentence.tags for sentence in sentences], dtype=np.float32),
        numbered(categories),
        np.concatenate([sentence.heads for sentence in sentences], axis=None, dtype=np.float32),
        np.append(0, lengths.cumsum()),
        np.append(0, (lengths * (lengths + 1)).cumsum()),
    )
    results = astar.Results(
        sizes=np.full(len(sentences), astar.INCOMPLETE),
        tries=np.zeros(len(sentences), np.int64),
        scores=np.zeros(len(sentences)),
        steps=np.empty(len(batch.tags) * astar.STEPS_PER_WORD, np.int32),
        word_scores=np.empty((len(batch.tags), 2), np.float32),
        missing=np.full(_MISSING_SLOTS, END),
    )
    while len(waiting := np.flatnonzero(results.sizes == astar.INCOMPLETE)):
        chart = astar.empty_chart(int(lengths[waiting].max()), max(t.entries for t in TRIES))
        astar.search(waiting, batch, table.rules, beams, chart, results)
        if keys := sorted(results.missing[results.missing != END].tolist()):
            table = table.with_pairs(keys)
            results.missing.fill(END)
    _table = table
    return batch, results, table


def _derivation(steps: list[int], words: Sequence[str], categories: list[Category]) -> Derivation:
    """Build the derivation whose steps the search wrote."""
    stack: list[Derivation] = []
    remaining = iter(words)
    for step in reversed(steps):
        category, children = categories[step >> 2], step & 3
        if children == 2:
            right = stack.pop()
            stack[-1] = Node(category, (stack[-1], right))
        elif children:
            stack[-1] = Node(category, (stack[-1],))
        else:
            word = next(remaining)
            stack.append(Leaf(category, word, lemma(word, category)))
    return stack[0]


def best_fragments(scores: Scores, categories: Sequence[Category]) -> Derivation:
    """Give each word its best category, and join neighbours wherever application will do it."""
    stack: list[Derivation] = []
    for word, tag in zip(reversed(scores.words), scores.tags.argmax(1)[::-1], strict=True):
        phrase: Derivation = Leaf(categories[tag], word, lemma(word, categories[tag]))
        while stack and (joined := _joined(phrase, stack[-1])):
            phrase = joined
            stack.pop()
        stack.append(phrase)
    parts: list[Derivation] = []
    for phrase in reversed(stack):  # nouns are whole by now, and may be noun phrases
        while parts and (joined := _joined(_noun_phrase(parts[-1]), phrase)):
            phrase = joined
            parts.pop()
        parts.append(phrase)
    return fragments(parts)


def _noun_phrase(phrase: Derivation) -> Derivation:
    return Node(NP, (phrase,)) if phrase.category is N else phrase


def _joined(left: Derivation, right: Derivation) -> Derivation | None:
    for second in (right, _noun_phrase(right)):
        for category, rule in combine(left.category, second.category):
            is_join = rule.combinator is Combinator.COORDINATION and left.category is CONJ
            if rule.combinator in (Combinator.APPLICATION, Combinator.PUNCTUATION) or is_join:
                return Node(category, (left, second))
    return None
