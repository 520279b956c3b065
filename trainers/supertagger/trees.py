"""Nested dependency trees, which are easy to cut up and join into new sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ccgcomp.parsers.dependency import ROOT, DependencyTree

_PARTS_OF_SPEECH = {"NN": "NOUN", "VB": "VERB", "MD": "AUX", "IN": "ADP", "DT": "DET", "CD": "NUM"}


class Tree(NamedTuple):
    """A word with its dependants on each side, under spaCy's labels."""

    word: str
    lemma: str
    pos: str
    tag: str
    label: str
    left: tuple[Tree, ...] = ()
    right: tuple[Tree, ...] = ()

    def child(self, *labels: str) -> Tree | None:
        """Return the first dependant that has one of these labels."""
        return next((tree for tree in self.left + self.right if tree.label in labels), None)

    def subtrees(self) -> Iterator[Tree]:
        """Yield the tree of each word, from left to right."""
        for child in self.left:
            yield from child.subtrees()
        yield self
        for child in self.right:
            yield from child.subtrees()

    def labelled(self, label: str) -> Tree:
        return self._replace(label=label)

    def after(self, *trees: Tree) -> Tree:
        """Return the tree with more dependants before all its words."""
        return self._replace(left=trees + self.left)

    def before(self, *trees: Tree) -> Tree:
        """Return the tree with more dependants after all its words."""
        return self._replace(right=self.right + trees)

    def changed(self, change: Callable[[Tree], Tree | None]) -> Tree:
        """Return the tree with each dependant changed, or left out where `change` gives None."""
        left, right = (tuple(filter(None, map(change, side))) for side in (self.left, self.right))
        return Tree(self.word, self.lemma, self.pos, self.tag, self.label, left, right)

    def without(self, *labels: str) -> Tree:
        return self.changed(lambda child: None if child.label in labels else child)

    def replacing(self, label: str, new: Tree) -> Tree:
        """Return the tree with `new` in the position, and with the label, of a dependant."""
        return self.changed(lambda child: new.labelled(label) if child.label == label else child)

    def flat(self) -> DependencyTree:
        rows: list[Tree] = []
        heads: list[int] = []

        def add(tree: Tree) -> int:
            children = list(map(add, tree.left))
            index = len(rows)
            rows.append(tree)
            heads.append(ROOT)
            for child in [*children, *map(add, tree.right)]:
                heads[child] = index
            return index

        add(self.labelled("root"))
        words, lemmas, pos, tags, labels, _, _ = zip(*rows, strict=True)
        return DependencyTree(words, lemmas, pos, tags, tuple(heads), labels)


def word(form: str, tag: str, label: str, lemma: str = "") -> Tree:
    """Return the tree of one word."""
    pos = "AUX" if label.startswith("aux") else _PARTS_OF_SPEECH.get(tag[:2], "X")
    return Tree(form, lemma or form.lower(), "PROPN" if tag == "NNP" else pos, tag, label)


def nested(tree: DependencyTree) -> Tree:
    """Return a sentence's nested tree. Its first word loses its capital, unless it is a name."""
    children, first = tree.children(), int(tree.pos[0] == "PUNCT")

    def build(index: int) -> Tree:
        form, pos = tree.words[index], tree.pos[index]
        return Tree(
            form.lower() if index == first and pos != "PROPN" and form != "I" else form,
            tree.lemmas[index],
            pos,
            tree.tags[index],
            tree.labels[index],
            tuple(build(child) for child in children[index] if child < index),
            tuple(build(child) for child in children[index] if child > index),
        )

    return build(tree.heads.index(ROOT))
