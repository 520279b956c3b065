"""Putting back the marks that a conversion has passed over."""

from ccgcomp.parsers.conversion.steps import NoStep
from ccgcomp.parsers.conversion.words import Placed, Word
from ccgcomp.syntax.derivation import Derivation, Leaf, Node

Span = tuple[Derivation, int, int]


def restore_marks(derivation: Derivation, words: list[Word]) -> Derivation:
    """Each follows the largest phrase that ends just before it."""

    def followed(phrase: Derivation, start: int, end: int) -> Derivation:
        if start > end or not all(word.is_mark for word in words[start:end]):
            raise NoStep
        for word in words[start:end]:
            phrase = Node(phrase.category, (phrase, word.leaf(word.mark_category)))
        return phrase

    def leaf(leaf: Leaf) -> Span:
        assert isinstance(leaf, Placed)
        return leaf, leaf.place, leaf.place + 1

    def node(node: Node, spans: list[Span]) -> Span:
        children = [child for child, _, _ in spans]
        if len(spans) == 2:
            children[0] = followed(children[0], spans[0][2], spans[1][1])
        is_same = all(new is old for new, old in zip(children, node.children, strict=True))
        return node if is_same else node.with_children(children), spans[0][1], spans[-1][2]

    phrase, start, end = derivation.fold(leaf, node)
    for word in reversed(words[:start]):
        if not word.is_mark:
            raise NoStep
        phrase = Node(phrase.category, (word.leaf(word.mark_category), phrase))
    return followed(phrase, end, len(words))
