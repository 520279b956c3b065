"""A text's meaning under a model, as a network of operations on its words' tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ccgcomp.drawing.diagram import draw_diagrams
from ccgcomp.drawing.formula import formula, latex_formulas


class Node(NamedTuple):
    """One operation of a network."""

    name: str
    """A primitive of the model language, or `table`, `parameter` or `constant`."""
    label: str
    """The name of the table or of the parameter, or the constant's value."""
    token: int | None
    """The word whose own tensor it is, if any."""
    operands: tuple[int, ...]
    """The positions of earlier nodes."""
    spaces: tuple[str, ...]
    """The factors of its value's space: two for a matrix. A scalar's space has no name."""


@dataclass(frozen=True)
class Network:
    """What a model does with a text. It prints as a formula, and a notebook shows its diagram."""

    model: str
    words: Sequence[tuple[str, str]]
    """Each token's form and lemma."""
    nodes: Sequence[Node]
    """The last gives the text's vector."""
    outline: Sequence[Node]
    """The same meaning, with a word's whole entry as one node, and a rule as one."""
    params: Mapping[str, float]

    def __str__(self) -> str:
        return formula(self)

    def latex(self) -> str:
        """Return the formula as a LaTeX document."""
        return latex_formulas([self])

    def svg(self) -> str:
        """Return the string diagram as an SVG picture."""
        return draw_diagrams([self])

    _repr_svg_ = svg
