"""A network as one expression, in the notation of the model language or in LaTeX."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ccgcomp.drawing.escaping import for_latex, printable

if TYPE_CHECKING:
    from ccgcomp.drawing.network import Network, Node

_SUM, _PRODUCT, _ATOM = range(3)  # how tightly an expression binds
_OPERATORS = {"add": _SUM, "subtract": _SUM, "negate": _SUM}
_OPERATORS |= dict.fromkeys(["multiply", "divide", "contract", "matmul"], _PRODUCT)
_MOST_NODES = 14  # of a part that is written in place; a larger one gets a name


class Notation(NamedTuple):
    """A format for each kind of node, and the escaping of what is put in it."""

    formats: Mapping[str, str]
    escape: Callable[[str], str]


TEXT = Notation(
    {
        "vector": "{1}",
        "own": "{0}[{1}]",
        "name": "{0}",
        "part": "x{0}",
        "brackets": "({0})",
        "add": "{0} + {1}",
        "subtract": "{0} - {1}",
        "negate": "-{0}",
        "scale": "{0} * {1}",
        "multiply": "{0} * {1}",
        "divide": "{0} / {1}",
        "contract": "{0} @ {1}",
        "matmul": "{0} @ {1}",
    },
    printable,
)
LATEX = Notation(
    {
        **TEXT.formats,
        "vector": r"\overrightarrow{{\text{{{1}}}}}",
        "own": r"\text{{{0}}}_{{\text{{{1}}}}}",
        "name": r"\text{{{0}}}",
        "part": "x_{{{0}}}",
        "scale": r"{0} \cdot {1}",
        "multiply": r"{0} \odot {1}",
        "contract": r"{0} \times {1}",
        "matmul": r"{0} \times {1}",
        "outer": r"({0} \otimes {1})",
        "dot": r"\langle {0}, {1} \rangle",
        "norm": r"\lVert {0} \rVert",
        "transpose": r"({0})^\top",
    },
    for_latex,
)


@dataclass(frozen=True)
class Written:
    """A node's expression."""

    text: str
    binding: int = _ATOM
    nodes: int = 1
    is_scalar: bool = False


def formula(network: Network) -> str:
    """Return the expression, and under it the parts that it names and its parameters' values."""
    whole, parts = _equations(network, TEXT)
    lines = (f"  {'' if n else 'where':<5} {name} = {part}" for n, (name, part) in enumerate(parts))
    return "\n".join([whole, *lines])


def latex_formulas(networks: Iterable[Network]) -> str:
    """Return a LaTeX document, with an `align*` for each network."""
    lines = [r"\documentclass{article}", r"\usepackage[margin=1cm,landscape]{geometry}"]
    lines += r"\usepackage{amsmath}", r"\allowdisplaybreaks", r"\begin{document}"
    for network in networks:
        whole, parts = _equations(network, LATEX)
        text = LATEX.formats["vector"].format("", for_latex(" ".join(w for w, _ in network.words)))
        rows = " \\\\\n".join(f"{name} &= {part}" for name, part in [(text, whole), *parts])
        lines += r"\begin{align*}", rows, r"\end{align*}"
    return "\n".join([*lines, r"\end{document}"])


def _equations(network: Network, notation: Notation) -> tuple[str, list[tuple[str, str]]]:
    """Write each node once: a part that is large, or is used twice, gets a name."""
    uses = Counter(operand for node in network.nodes for operand in node.operands)
    taken = {"neutral", *(node.label for node in network.nodes if node.token is None)}
    written: list[Written] = []
    parts: list[tuple[str, str]] = []
    for index, node in enumerate(network.nodes):
        lemma = "" if node.token is None else network.words[node.token][1]
        if notation is TEXT and lemma and (lemma in taken or not lemma.isalpha()):
            lemma = repr(lemma)
        own = write(node, [written[operand] for operand in node.operands], notation, lemma)
        if uses[index] and own.nodes > (1 if uses[index] > 1 else _MOST_NODES):
            parts.append((name := notation.formats["part"].format(len(parts) + 1), own.text))
            own = Written(name, is_scalar=own.is_scalar)
        written.append(own)
    for node, own in zip(network.nodes, written, strict=True):
        if node.name == "parameter":
            parts.append((own.text, f"{network.params[node.label]:g}"))
    return written[-1].text, parts


def write(node: Node, operands: list[Written], notation: Notation, lemma: str = "") -> Written:
    """Return a node's expression, given its operands' expressions and the lemma of its word."""
    formats, name, is_scalar = notation.formats, node.name, node.spaces == ("",)
    nodes, texts = 1 + sum(each.nodes for each in operands), [each.text for each in operands]
    if name == "broadcast":
        return operands[0]
    if name == "constant" and (is_scalar or node.label == "0"):
        return Written(node.label, is_scalar=is_scalar)
    binding = _OPERATORS.get(name, _ATOM)
    if name in formats:
        # Operators group from the left, and only a sum may be regrouped.
        least = _OPERATORS.get(name, _PRODUCT if name == "outer" else _SUM)
        for index, each in enumerate(operands):
            is_last = name in _OPERATORS and name != "add" and index == len(operands) - 1
            if each.binding < least + is_last or (index and each.text.startswith("-")):
                texts[index] = formats["brackets"].format(each.text)
        is_scaled = name == "multiply" and any(each.is_scalar for each in operands)
        text = formats["scale" if is_scaled else name].format(*texts)
        return Written(text, binding, nodes, is_scalar)
    label = "neutral" if name == "constant" else node.label or name
    kind = "name" if node.token is None else "vector" if label == "vector" else "own"
    text = formats[kind].format(notation.escape(label), notation.escape(lemma))
    text += formats["brackets"].format(", ".join(texts)) if texts else ""
    return Written(text, binding, nodes, is_scalar)
