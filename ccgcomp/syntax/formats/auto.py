r"""CCGbank's AUTO format: (<T S 0 2> (<L NP POS POS dogs NP>) (<L S\NP POS POS bark S\NP>) )."""

import re
from collections.abc import Iterator
from functools import partial

from ccgcomp.errors import CcgcompError
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.formats.building import SERIES, Pending, check_depth, leaf, no_parse, step

# MonaLog's files have braces for the round brackets.
_LEAF = re.compile(r"\s*[({]\s*<L ((?:\S+ +){4,6}?\S*[^\s>])>\s*[)}]")
_STEP = re.compile(r"\s*[({]\s*<T +(\S+) [^>]*>")
_CLOSE = re.compile(r"\s*[)}]")

CONLL_ROW = r"\d+(?:\t[^\t\n]*){8}\t(?=\(<[TL] )"
"""The columns of depccg's CoNLL format that come before a word's piece of the AUTO tree."""


def read(text: str) -> Iterator[Pending]:
    """Find each tree: one line, a step with the indented lines below it, or rows of CoNLL."""
    tree: list[str] = []
    first = title = 0
    for number, line in enumerate([*text.split("\n"), "ID="], 1):
        row = re.match(CONLL_ROW, line)
        is_later_row = bool(row) and not line.startswith("1\t")
        is_indented = line.startswith((" ", "\t", ")", "}"))
        line = line[row.end() :] if row else line
        if tree and (is_later_row or (is_indented and _STEP.fullmatch(tree[0].rstrip()))):
            tree.append(line)
            continue
        if tree:
            yield first, partial(_tree, " ".join(tree))
            title = 0
        if line.startswith("ID="):
            if title:  # C&C and EasyCCG leave a title alone where they found no parse
                yield title, no_parse
            title = number
        tree, first = [line] if line.lstrip().startswith(("(", "{")) else [], number


def _tree(text: str) -> Derivation:
    stack: list[tuple[str, list[Derivation]]] = [("", [])]
    position = 0
    while len(stack) > 1 or not stack[0][1]:
        if match := _LEAF.match(text, position):
            stack[-1][1].append(_leaf(match[1].split()))
        elif match := _STEP.match(text, position):
            stack.append((match[1], []))
            check_depth(len(stack) - 1)
        elif len(stack) > 1 and (match := _CLOSE.match(text, position)):
            label, children = stack.pop()
            stack[-1][1].append(step(label, children, label))
        else:
            break
        position = match.end()
    if rest := text[position:].strip():
        raise CcgcompError(f"unexpected {rest[:20]!r} at character {position + 1}")
    if len(stack) > 1:
        raise CcgcompError("the tree ends before its brackets close")
    return stack[0][1][0]


def _leaf(fields: list[str]) -> Leaf:
    if len(fields) == 7:  # EasyCCG's extended format
        return leaf(fields[0], fields[1], fields[2], fields[3])
    return leaf(fields[0], " ".join(fields[3:-1]), pos=fields[1].replace("POS", ""))


def to_auto(derivation: Derivation) -> str:
    """Write a derivation as one line of AUTO."""

    def word(leaf: Leaf) -> str:
        pos = leaf.pos or "POS"
        return f"(<L {leaf.category} {pos} {pos} {'_'.join(leaf.word.split())} {leaf.category}>)"

    def node(node: Node, children: list[str]) -> str:
        label = node.rule if str(node.rule) in SERIES else node.category
        return f"(<T {label} 0 {len(children)}> {' '.join(children)} )"

    return derivation.fold(word, node)
