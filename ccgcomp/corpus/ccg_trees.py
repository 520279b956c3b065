"""Dependency trees from the built-in parser, for a machine with no spaCy pipeline.

They have only the arcs that training reads, under spaCy's labels.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from ccgcomp.english.auxiliaries import COPULA
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.dependency import ROOT, DependencyTree
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.dependencies import dependencies
from ccgcomp.syntax.category import NP
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.resolve import resolve

_LABELS = {"subject": "nsubj", "object": "dobj", "indirect-object": "dative", "complement": "ccomp"}


def builtin_trees(paragraphs: Sequence[str]) -> Iterator[DependencyTree]:
    """Yield a dependency tree for each sentence, and skip a paragraph that cannot be parsed."""
    remaining = iter(paragraphs)
    while batch := list(islice(remaining, 100)):
        for text in load_parser("builtin").parse(batch):
            if isinstance(text, CcgcompError):
                continue  # such as a word thousands of letters long
            is_several = isinstance(text, Node) and text.rule.combinator is Combinator.SEQUENCE
            yield from map(dependency_tree, text.children if is_several else [text])


def dependency_tree(derivation: Derivation) -> DependencyTree:
    """Convert a sentence's derivation to a dependency tree."""
    leaves = derivation.leaves()
    pos = [_pos(leaf) for leaf in leaves]
    heads, labels = [ROOT] * len(leaves), ["root"] * len(leaves)

    def attach(word: int, head: int, label: str) -> bool:
        above = head
        while above not in (ROOT, word):
            above = heads[above]
        if heads[word] == ROOT and above == ROOT:
            heads[word], labels[word] = head, label
        return heads[word] == head

    try:
        arcs = sorted(dependencies(resolve(derivation)), key=lambda d: (abs(d[0] - d[2]), d))
    except LimitError:
        arcs = []
    for head, role, word in arcs:
        if role == "modifier":
            attach(word, head, {"ADJ": "amod", "NOUN": "compound"}.get(pos[word], "advmod"))
        elif role in _LABELS and pos[head] == "VERB":
            # A noun that two verbs share hangs from one, and the other verb from that or from it.
            if not attach(word, head, _LABELS[role]):
                is_shared = role == "subject" and labels[word] == "nsubj"
                attach(head, heads[word] if is_shared else word, "conj" if is_shared else "relcl")
        else:
            markers = [i for i in range(word) if leaves[i].lemma == role]
            if markers and attach(markers[-1], head, "prep"):
                attach(word, markers[-1], "pobj")
    words, lemmas = (tuple(getattr(leaf, name) for leaf in leaves) for name in ("word", "lemma"))
    return DependencyTree(
        words, lemmas, tuple(pos), ("",) * len(words), tuple(heads), tuple(labels)
    )


def _pos(leaf: Leaf) -> str:
    if leaf.is_punctuation:
        return "PUNCT"
    if leaf.category.bare is NP:
        return "PRON"
    return "AUX" if leaf.lemma == COPULA else part_of_speech(leaf.category) or "X"
