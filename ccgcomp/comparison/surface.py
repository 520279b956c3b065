"""Edits that the tokens alone show to be harmless, however the texts were parsed.

The tokens may be a listed phrase for another, one phrase in two typographies, or the very same.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, pairwise, product

from ccgcomp.comparison.alignment import Side
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.edits import EQUIVALENT, Edit, Texts
from ccgcomp.comparison.literals import are_spelt_alike
from ccgcomp.comparison.phrases import ANY_VERB, CONTEXT, END, NUMBER, START, are_listed_alike
from ccgcomp.comparison.words import marker_of
from ccgcomp.english.determiners import ARTICLES
from ccgcomp.english.inflection import has_degree, verb_form
from ccgcomp.english.pronouns import COUNTRY
from ccgcomp.reading.graph import Node
from ccgcomp.reading.knowledge import word_classes

_MOST_EDITS = 8  # in a sentence, past which two texts have too little in common to search


def excuse_by_tokens(texts: Texts, edits: Sequence[Edit]) -> None:
    """Find equivalent each edit whose tokens are all accounted for."""
    unsettled = [edit for edit in edits if edit.source != "move" and not edit.is_equivalent]
    # The tokens are matched alike whichever text is first.
    analyses = sorted((side.analysis for side in texts.sides), key=lambda own: own.text)
    if not 0 < len(unsettled) <= _MOST_EDITS * analyses[0].sentences:
        return
    if texts.glossary and any(w.is_term for side in texts.sides for w in side.words):
        return
    tokens = {edit: {n for side in texts.sides for n in _tokens(side, edit)} for edit in edits}
    # Where words have moved around a phrase, only the parses can tell who does what.
    moved = {node for edit in edits if edit.source == "move" for node in tokens[edit]}
    unsettled = [edit for edit in unsettled if moved.isdisjoint(tokens[edit])]
    if not unsettled:
        return
    edited = set().union(*tokens.values()) - moved
    doubted = set().union(*map(tokens.__getitem__, unsettled))
    reworded, unchanged = _accounted_for(analyses, edited, doubted)
    settled = reworded | unchanged
    for edit in unsettled:
        own = {node for node in tokens[edit] if node.lemma not in ARTICLES}
        # A rule may doubt a word that is spelt as it was, and then has its reason.
        is_shown = (
            edit.source == "lone" or (edit.source == "mark" and any(edit.marks)) or own & reworded
        )
        words = (s.words[p] for s in texts.sides for p in edit.words[s.index])
        if own and own <= settled and is_shown and not any(w.has_loose_particle for w in words):
            edit.finding = EQUIVALENT


def _tokens(side: Side, edit: Edit) -> Iterator[Node]:
    """Yield an edit's tokens in one text. Those of a move are all that it passes over."""
    nodes, marks = side.analysis.reading.tokens, edit.marks[side.index]
    words = [side.words[position] for position in edit.words[side.index]]
    spans = [marker_of(mark.node)[1:] for mark in marks]
    if edit.source == "move":
        spans.append((words[0].start, words[-1].end))
    elif edit.source != "mark" or edit.kind in ("modality", "negation") or not any(edit.marks):
        spans += [(word.start, word.end) for word in words]
    for start, end in spans:
        first = bisect(nodes, start, key=lambda node: node.end)
        yield from nodes[first : bisect(nodes, end - 1, key=lambda node: node.start)]


def _accounted_for(
    texts: Sequence[Analysis], edited: set[Node], doubted: set[Node]
) -> tuple[set[Node], set[Node]]:
    """Return the tokens of harmless rewordings, and the unchanged ones that both texts' edits hold.

    Only the rewordings of `doubted` tokens are sought.
    """
    readings = [text.reading for text in texts]
    ours, theirs = ([n for n in own.tokens if n.lemma not in ARTICLES] for own in readings)
    keys = [[START, *map(_key, own), END] for own in (ours, theirs)]
    blocks = SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_matching_blocks()[:-1]
    pairs = (
        (ours[i + n - 1], theirs[k + n - 1])
        for i, k, size in blocks
        for n in range(size)
        if 0 < i + n <= len(ours)
    )
    unchanged = {
        n for own in pairs if edited.issuperset(own) and _is_unchanged(texts, *own) for n in own
    }
    reworded: set[Node] = set()
    # A phrase lies between two blocks, and may have a short one within it.
    around = (
        own for own in zip(blocks, blocks[1:], blocks[2:], strict=False) if own[1].size < CONTEXT
    )
    for left, *_, right in chain(pairwise(blocks), around):
        i, j, k, m = bounds = left.a + left.size, right.a, left.b + left.size, right.b
        one, other = ours[i - 1 : j - 1], theirs[k - 1 : m - 1]
        wider = ours[max(0, i - 2) : j], theirs[max(0, k - 2) : m]
        if all(map(doubted.isdisjoint, wider)):
            continue
        typed = (
            reading.text[own[0].start : own[-1].end] if own else ""
            for reading, own in zip(readings, wider, strict=True)
        )
        if _are_synonyms(one, other) or _is_listed(keys, bounds, one, other):
            reworded.update(one, other)
        elif are_spelt_alike(*typed):
            reworded.update(*wider)
    return reworded, unchanged


def _key(node: Node) -> str:
    return node.word if _is_graded(node) or node.word.endswith("ing") else node.lemma


def _is_graded(node: Node) -> bool:
    return node.word != node.lemma and has_degree(node.word)


def _is_unchanged(texts: Sequence[Analysis], *nodes: Node) -> bool:
    """Tell whether two tokens are spelt alike. A denial or a modal may still differ in scope."""
    ours, theirs = (
        text.spellings[node.token : node.token + 1] for text, node in zip(texts, nodes, strict=True)
    )
    is_alike = ours == theirs and len({node.spelling.isupper() for node in nodes}) == 1
    return is_alike and all(node.function not in ("polarity", "modality") for node in nodes)


def _is_listed(keys: Sequence[list[str]], bounds: Sequence[int], *phrases: list[Node]) -> bool:
    """Tell whether two phrases are listed as alike, with some of the tokens around them."""
    ours, theirs = keys
    i, j, k, m = bounds
    befores = [ours[i - n : i] for n in range(CONTEXT + 1) if ours[i - n : i] == theirs[k - n : k]]
    afters = [ours[j : j + n] for n in range(CONTEXT + 1) if ours[j : j + n] == theirs[m : m + n]]
    befores, afters = (
        [[NUMBER if key[0].isdigit() else key for key in context] for context in own]
        for own in (befores, afters)
    )
    return any(
        are_listed_alike([*before, *one, *after], [*before, *other, *after])
        for before, (one, other), after in product(befores, _spellings(*phrases), afters)
    )


def _are_synonyms(ours: list[Node], theirs: list[Node]) -> bool:
    """Tell two listed synonyms in one place and one form, unless both are parts of names."""
    nodes = ours + theirs
    is_listed = frozenset(node.lemma for node in nodes) in word_classes().synonyms
    is_alike = len({verb_form(node.word, node.lemma) for node in nodes}) == 1
    is_plain = not (all(node.is_name for node in nodes) or any(map(_is_graded, nodes)))
    return len(ours) == len(theirs) == 1 and is_listed and is_alike and is_plain


def _spellings(*phrases: list[Node]) -> Iterator[list[list[str]]]:
    """Yield the ways in which the table may spell two phrases."""
    words = [[COUNTRY if n.spelling == COUNTRY else n.word for n in own] for own in phrases]
    yield words
    ours, theirs = ([verb_form(node.word, node.lemma) for node in own] for own in phrases)
    if {*ours, "bare"} == {*theirs, "bare"} and not any(map(_is_graded, chain(*phrases))):
        yield [[node.lemma for node in own] for own in phrases]
    if all(phrases) and phrases[0][-1].lemma == phrases[1][-1].lemma:
        forms = zip(words, (ours, theirs), strict=True)
        yield [[*own[:-1], ANY_VERB.get(inflections[-1], own[-1])] for own, inflections in forms]
