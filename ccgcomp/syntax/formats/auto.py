r"""CCGbank's AUTO format: (<T S 0 2> (<L NP POS POS dogs NP>) (<L S\NP POS POS bark S\NP>) )."""

import re
from collections.abc import Iterator
from functools import partial

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.formats.building import SERIES, Pending, check_depth, leaf, step

_LEAF = re.compile(r"\s*\(\s*<L ((?:\S+ +){4,6}?\S*[^\s>])>\s*\)")
_STEP = re.compile(r"\s*\(\s*<T +(\S+) [^>]*>")
_CLOSE = re.compile(r"\s*\)")


def read(text: str) -> Iterator[Pending]:
    """A tree is one line or, if its first holds only a step, goes on over the indented ones."""
    tree: list[str] = []
    first = 0
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if tree and _STEP.fullmatch(tree[0].rstrip()) and line.startswith((" ", "\t", ")")):
            tree.append(line)
            continue
        if tree:
            yield first, partial(_tree, " ".join(tree))
        tree, first = [line] if line.lstrip().startswith("(") else [], number


def _tree(text: str) -> Derivation:
    stack: list[tuple[str, list[Derivation]]] = [("", [])]
    place = 0
    while len(stack) > 1 or not stack[0][1]:
        if match := _LEAF.match(text, place):
            stack[-1][1].append(_leaf(match[1].split()))
        elif match := _STEP.match(text, place):
            stack.append((match[1], []))
            check_depth(len(stack) - 1)
        elif len(stack) > 1 and (match := _CLOSE.match(text, place)):
            label, children = stack.pop()
            stack[-1][1].append(step(label, children, label))
        else:
            break
        place = match.end()
    if rest := text[place:].strip():
        raise CcgcompError(f"unexpected {rest[:20]!r} at character {place + 1}")
    if len(stack) > 1:
        raise CcgcompError("the tree ends before its brackets close")
    return stack[0][1][0]


def _leaf(fields: list[str]) -> Leaf:
    if len(fields) == 7:  # EasyCCG's extended format
        return leaf(fields[0], fields[1], fields[2], fields[3])
    return leaf(fields[0], " ".join(fields[3:-1]), pos=fields[1].replace("POS", ""))


def to_auto(derivation: Derivation) -> str:
    def word(leaf: Leaf) -> str:
        pos = leaf.pos or "POS"
        return f"(<L {leaf.category} {pos} {pos} {'_'.join(leaf.word.split())} {leaf.category}>)"

    def node(node: Node, children: list[str]) -> str:
        label = node.rule if str(node.rule) in SERIES else node.category
        return f"(<T {label} 0 {len(children)}> {' '.join(children)} )"

    return derivation.fold(word, node)
