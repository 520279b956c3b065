"""Derivations to and from NLTK's trees."""

import re
from typing import Any

from ccgcomp.errors import CcgcompError
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.syntax.derivation import Derivation, Node
from ccgcomp.syntax.formats.building import SERIES, built, leaf, step

__all__ = ["from_nltk", "to_nltk"]

# NLTK gives a conjunction a variable for a category, and may put restrictions after a slash.
_CONJUNCTION = re.compile(r"\(\((_var\d+)\\\1\)/\1\)")
_MARKS = re.compile(r"(?<=[/\\])[.,]+|'")


def to_nltk(derivation: Derivation) -> Any:
    r"""Return an `nltk.Tree` whose labels are categories, with each word under its own.

    The parts of a text with no one derivation are under `sequence` or `fragments`. As categories
    have round brackets, print and read such a tree with others, such as `{}`.

    >>> from ccgcomp import Composer
    >>> tree = to_nltk(Composer.load().compose("dogs bark").derivation)
    >>> print(tree.pformat(parens="{}"))
    {S[dcl] {NP {N dogs}} {S[dcl]\NP bark}}
    """
    from nltk import Tree

    def label(node: Node) -> str:
        return str(node.rule if str(node.rule) in SERIES else node.category)

    return derivation.fold(
        lambda word: Tree(str(word.category), [word.word]),
        lambda node, children: Tree(label(node), children),
    )


def from_nltk(tree: Any) -> Derivation:
    r"""Return the derivation of a tree that `to_nltk` or NLTK's CCG chart parser could have made.

    >>> from nltk import Tree
    >>> from_nltk(Tree.fromstring(r"{S {NP dogs} {S\NP bark}}", brackets="{}"))
    {S dogs|NP bark|S\NP}
    """
    if not hasattr(tree, "label"):
        raise TypeError(f"expected an NLTK tree, found {type(tree).__name__}")

    def make(subtree: Any, children: list[Derivation]) -> Derivation:
        label = subtree.label()
        is_chart_step = isinstance(label, tuple)  # a token, and the name of a rule
        if is_chart_step and label[1] == "Leaf":
            return children[0]
        token = label[0] if is_chart_step else label
        category = _MARKS.sub("", str(token.categ() if hasattr(token, "categ") else token))
        category = "conj" if _CONJUNCTION.fullmatch(category) else category
        if len(subtree) == 1 and not children:
            return leaf(category, subtree[0])
        if len(children) != len(subtree):
            raise CcgcompError(f"a word under {category} has no category of its own")
        return step("S" if category in SERIES else category, children, category)

    return lemmatised(
        built(tree, lambda subtree: [c for c in subtree if hasattr(c, "label")], make)
    )
