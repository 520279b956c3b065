"""depccg's A* search, over this project's categories and combinators. It can list n-best parses."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ccgcomp.parsers import grammar
from ccgcomp.parsers.astar import UNARY_PENALTY
from ccgcomp.parsers.base import Parse
from ccgcomp.parsers.decoder import TRIES, Scores, Try, allowed_roots, rooted
from ccgcomp.parsers.lemmas import lemma
from ccgcomp.syntax.category import NP, Category, N, modifier_of
from ccgcomp.syntax.derivation import Derivation, Leaf, Node

UnaryRules = Sequence[tuple[Category, Category]]
"""Pairs of a category and what it may become."""


class _Step(NamedTuple):
    """As depccg's CombinatorResult, whose labels are not needed."""

    cat: Category
    op_string: str = ""
    op_symbol: str = ""
    head_is_left: bool = True


def decode_nbest(
    sentences: Sequence[Scores],
    categories: Sequence[Category],
    count: int = 1,
    root: Category | None = None,
    unary_rules: UnaryRules = (),
) -> list[list[Parse]]:
    """Return up to `count` parses of each sentence, best first."""
    parses: list[list[Parse]] = [[] for _ in sentences]
    for search in TRIES[count > 1 :]:
        waiting = [index for index, own in enumerate(parses) if not own]
        if not waiting:
            break
        roots = allowed_roots(root, loose=search.loose)
        results = _search(
            [sentences[i] for i in waiting], categories, roots, search, count, unary_rules
        )
        for index, trees in zip(waiting, results, strict=True):
            scores = sentences[index]
            offset = float((scores.tags.max(1) - 1).sum() + scores.heads.max(1).sum())
            parses[index] = [
                Parse(rooted(_derivation(tree), root), score + offset)
                for tree, score in trees
                if score > -np.inf
            ]
    return parses


def _search(
    sentences: list[Scores],
    categories: Sequence[Category],
    roots: Any,
    search: Try,
    count: int,
    own: UnaryRules,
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
        lambda child: map(_Step, _unary(child, own, search.loose)),
        roots,
        num_tags=len(categories),
        unary_penalty=UNARY_PENALTY,
        beta=search.ratio * math.e,
        pruning_size=search.tags,
        nbest=count,
        max_step=search.steps,
    )


def _unary(child: Category, own: UnaryRules, loose: bool) -> list[Category]:
    """Return this project's rules with a model's own, whose modifiers of nouns take their place."""
    theirs = {result.bare: result for source, result in own if source is child}
    ours = {result.bare: result for result in grammar.unary(child, loose=loose)}
    if modifier_of(N, "\\") in theirs and not loose:
        ours.pop(modifier_of(NP, "\\"), None)
    return list((theirs | ours).values())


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
