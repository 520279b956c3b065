"""depccg's A* search, over this project's categories and combinators."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.parsers import grammar
from ccgcomp.parsers.base import Parse
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.syntax.category import CONJ, NP, Category, N
from ccgcomp.syntax.combinators import Combinator, combine, unifies
from ccgcomp.syntax.derivation import Derivation, Leaf, Node, fragments

_UNARY_PENALTY = 0.1


@dataclass
class Scores:
    """Log-probabilities. A phrase's head is its leftmost word."""

    words: Sequence[str]
    tags: NDArray[np.float32]
    """(words, categories)"""
    heads: NDArray[np.float32]
    """(words, 1 + words), where column 0 is the root."""


class _Search(NamedTuple):
    tags: int
    """The most that are tried for a word."""
    ratio: float
    """The least that a tag's probability may be, beside that of the word's best."""
    steps: int
    loose: bool


# Each is tried on the sentences that the one before has failed on. Steps bound the time.
_SEARCHES = (
    _Search(4, 1e-2, 3000, False),
    _Search(8, 2e-4, 20_000, False),
    _Search(10, 1e-5, 50_000, True),
)


class _Step(NamedTuple):
    """As depccg's CombinatorResult, whose labels are not needed."""

    cat: Category
    op_string: str = ""
    op_symbol: str = ""
    head_is_left: bool = True


def decode(
    sentences: Sequence[Scores],
    categories: Sequence[Category],
    count: int = 1,
    root: Category | None = None,
) -> list[list[Parse]]:
    """The best parses of each sentence, or none."""
    parses: list[list[Parse]] = [[] for _ in sentences]
    for search in _SEARCHES[count > 1 :]:
        waiting = [index for index, found in enumerate(parses) if not found]
        if not waiting:
            break
        roots = _roots(root, loose=search.loose)
        results = _search([sentences[i] for i in waiting], categories, roots, search, count)
        for index, trees in zip(waiting, results, strict=True):
            scores = sentences[index]
            offset = float((scores.tags.max(1) - 1).sum() + scores.heads.max(1).sum())
            for tree, score in trees:
                if score > -np.inf:
                    derivation = _derivation(tree)
                    if root and root.bare is NP and derivation.category is N:
                        derivation = Node(NP, (derivation,))
                    parses[index].append(Parse(derivation, score + offset))
    return parses


def _roots(wanted: Category | None, *, loose: bool) -> list[Category]:
    if wanted is None:
        return grammar.roots(loose=loose)
    found = [root for root in grammar.roots(loose=True) if unifies(wanted, root)]
    return [wanted, *found, *[N] * (wanted.bare is NP)]  # no unary step may span a whole sentence


def _search(
    sentences: list[Scores], categories: Sequence[Category], roots: Any, search: _Search, count: int
) -> Any:
    # The search prunes a tag whose probability is under `beta` times the best tag's *score*, and
    # its estimate is tight only if each word's best head scores 0. Shifting rows gives both.
    scores = [
        (s.tags - s.tags.max(1, keepdims=True) + 1, s.heads - s.heads.max(1, keepdims=True))
        for s in sentences
    ]
    return _depccg().run(
        [list(sentence.words) for sentence in sentences],
        scores,
        list(categories),
        lambda left, right: map(_Step, grammar.binary(left, right)),
        lambda child: map(_Step, grammar.unary(child, loose=search.loose)),
        roots,
        num_tags=len(categories),
        unary_penalty=_UNARY_PENALTY,
        beta=search.ratio * math.e,
        pruning_size=search.tags,
        nbest=count,
        max_step=search.steps,
    )


@cache
def _depccg() -> Any:
    """The compiled search itself: its wrapper starts a process pool, and it a progress bar."""
    from depccg import _parsing

    original = _parsing.tqdm

    def progress(items: Any, **options: Any) -> Any:
        is_ours = bool(items) and isinstance(items[0][0][0], str)
        return items if is_ours else original(items, **options)

    _parsing.tqdm = progress
    return _parsing


def _derivation(tree: Any) -> Derivation:
    children = tree.children
    if isinstance(children[0], dict):
        word = children[0]["word"]
        return Leaf(tree.cat, word, lemma(word, tree.cat))
    return Node(tree.cat, [_derivation(child) for child in children])


def best_fragments(scores: Scores, categories: Sequence[Category]) -> Derivation:
    """Each word at its best category, joined to its neighbours wherever application will do it."""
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
