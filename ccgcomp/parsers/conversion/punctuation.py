"""Putting back the marks that a conversion has passed over."""

from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.words import IndexedLeaf, Word
from ccgcomp.syntax.derivation import Derivation, Leaf, Node

Span = tuple[Derivation, int, int]


def restore_marks(derivation: Derivation, words: list[Word]) -> Derivation:
    """Put each punctuation mark back, after the largest phrase that ends just before it."""

    def marks(start: int, end: int) -> list[Leaf]:
        if start > end or not all(word.is_mark for word in words[start:end]):
            raise NoStep
        return [word.leaf(word.mark_category) for word in words[start:end]]

    def followed(phrase: Derivation, start: int, end: int) -> Derivation:
        for mark in marks(start, end):
            phrase = Node(phrase.category, (phrase, mark))
        return phrase

    def preceded(phrase: Derivation, start: int, end: int) -> Derivation:
        for mark in reversed(marks(start, end)):
            phrase = Node(phrase.category, (mark, phrase))
        return phrase

    def leaf(leaf: Leaf) -> Span:
        assert isinstance(leaf, IndexedLeaf)
        return leaf, leaf.index, leaf.index + 1

    def node(node: Node, spans: list[Span]) -> Span:
        children = [child for child, _, _ in spans]
        if len(spans) == 2 and children[0].category.is_punctuation:  # a comma that coordinates
            children[1] = preceded(children[1], spans[0][2], spans[1][1])
        elif len(spans) == 2:
            children[0] = followed(children[0], spans[0][2], spans[1][1])
        is_same = all(new is old for new, old in zip(children, node.children, strict=True))
        return node if is_same else node.with_children(children), spans[0][1], spans[-1][2]

    phrase, start, end = derivation.fold(leaf, node)
    return followed(preceded(phrase, 0, start), end, len(words))
