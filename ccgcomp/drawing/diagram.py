"""A network as a string diagram in SVG, read from top to bottom.

Each word is a box, with a wire for each space of each of its tensors. A cup is a contraction, a
white dot is a Frobenius merge (the product, dimension by dimension), and a black dot uses a value
twice. Any other operation is a small box.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element

from ccgcomp.drawing.figure import width
from ccgcomp.drawing.formula import TEXT, Written, write
from ccgcomp.drawing.svg import BLUE, FAINT, INK, add, finished, picture
from ccgcomp.errors import LimitError

if TYPE_CHECKING:
    from ccgcomp.drawing.network import Network, Node

MAX_WORDS, MAX_ENTRIES = 100, 400

_JOINTS_PER_WORD = 5  # past this, the outline is drawn in place of every operation
_CUP, _MERGE, _SUM = "∪", "○", "+"
_MARGIN, _BOX, _ROW, _LEG, _CHARACTER = 16, 44, 42, 34, 7.3
_PAPER = "#eaf1fa"


@dataclass(eq=False)
class _Wire:
    space: str
    """Its name, which is empty for a scalar."""
    centre: float
    """The mean position of the tokens that it comes from."""
    partner: float | None = None
    """The centre of the wire that a cup joins it to."""
    x: float = 0
    y: float = 0
    """Where it starts, or 0 until that is placed."""


class _Joint(NamedTuple):
    label: str
    inputs: Sequence[_Wire]
    outputs: Sequence[_Wire]


@dataclass
class _Wiring:
    """The wires of some nodes: for each token its tensors' legs, and the joints under them."""

    legs: list[list[tuple[str, list[_Wire]]]]
    joints: list[_Joint] = field(default_factory=list)

    def add(self, nodes: Sequence[Node]) -> Sequence[_Wire]:
        """Wire the nodes up, and return the wires of the last. What no word affects is text."""
        values: list[Written | list[_Wire]] = []
        for node in nodes:
            operands = [values[operand] for operand in node.operands]
            texts = [each for each in operands if isinstance(each, Written)]
            if node.token is not None:
                values.append(self._word(node, node.token, operands))
            elif len(texts) == len(operands):
                values.append(write(node, texts, TEXT))
            else:
                values.append(self._operation(node, operands))
        return values[-1] if isinstance(values[-1], list) else []

    def _word(self, node: Node, token: int, operands: list[Written | list[_Wire]]) -> list[_Wire]:
        outputs = [_Wire(space, token) for space in node.spaces]
        legs = list(outputs)
        for operand in operands:
            for wire in [operand] if isinstance(operand, Written) else operand:
                legs.append(_Wire(wire.space if isinstance(wire, _Wire) else " ", token))
                self._cup(legs[-1], wire)
        self.legs[token].append((node.label * (node.label != "vector"), legs))
        return outputs

    def _cup(self, wire: _Wire, other: _Wire | Written) -> None:
        if isinstance(other, Written):
            self.joints.append(_Joint(other.text, [wire], []))
        else:
            wire.partner, other.partner = other.centre, wire.centre
            self.joints.append(_Joint(_CUP, [wire, other], []))

    def _operation(self, node: Node, operands: list[Written | list[_Wire]]) -> list[_Wire]:
        match node.name, *operands:
            case "contract", [kept, last], [other] | (Written() as other):
                self._cup(last, other)
                return [kept]
            case "matmul", [kept, last], [first, rest]:
                self._cup(last, first)
                return [kept, rest]
            case "outer", [*left], [*right]:
                return left + right
            case "transpose", [left, right]:
                return [right, left]
            case "broadcast", [scalar]:
                return [scalar]
        bundles = [each for each in operands if isinstance(each, list)]
        inputs = [wire for bundle in bundles for wire in bundle]
        outputs = [_Wire(space, fmean(wire.centre for wire in inputs)) for space in node.spaces]
        is_plain = len(bundles) == len(operands) and all(wire.space for wire in inputs)
        if is_plain and node.name == "multiply" and len(inputs) == 2 * len(outputs):
            merged = zip(*bundles, outputs, strict=True)
            self.joints += (_Joint(_MERGE, [a, b], [output]) for a, b, output in merged)
            return outputs
        if len(bundles) == len(operands):
            signs = {"add": _SUM, "diag": _MERGE, "multiply": "×"}
            label = signs.get(node.name) or node.label or node.name
        else:
            holes = [each if isinstance(each, Written) else Written("·") for each in operands]
            label = write(node, holes, TEXT).text
        self.joints.append(_Joint(label, inputs, outputs))
        return outputs


def draw_diagrams(networks: Iterable[Network]) -> str:
    """Return an SVG picture with the diagram of each network, one under another."""
    svg, right, bottom = picture({"text-anchor": "middle"}), 0.0, 0.0
    for network in networks:
        canvas = _Canvas(add(svg, "g", transform=f"translate(0 {bottom:g})"), check_size(network))
        right, bottom = max(right, canvas.right), bottom + canvas.bottom
    return finished(svg, right + _MARGIN, bottom)


def check_size(network: Network) -> Network:
    """Return a network, unless its text is too long to draw."""
    if len(network.words) > MAX_WORDS or len(network.outline) > MAX_ENTRIES:
        limits = f"{MAX_WORDS} words, and {MAX_ENTRIES} uses of entries and rules"
        raise LimitError(f"a diagram may have at most {limits}")
    return network


class _Canvas:
    """Draws one network into a group of an SVG picture."""

    def __init__(self, group: Element, network: Network) -> None:
        self._lines = add(group, "g", stroke_width=1.4, fill="none", stroke=INK)
        self._shape = partial(add, add(group, "g"))
        caption = f"model {network.model}"
        wiring = _Wiring([[] for _ in network.words])
        results = wiring.add(network.nodes)
        if len(wiring.joints) > _JOINTS_PER_WORD * sum(map(bool, wiring.legs)):
            wiring = _Wiring([[] for _ in network.words])
            results = wiring.add(network.outline)
            caption += ": a box is a word's whole entry"
        self.right, self.bottom = float(_MARGIN), float(_MARGIN + _BOX)
        self._uses = Counter([*results, *(w for joint in wiring.joints for w in joint.inputs)])
        self._placed: list[tuple[float, float, float]] = []
        for (word, _), tensors in zip(network.words, wiring.legs, strict=True):
            self._word(word, tensors)
        while wiring.joints:  # whatever crosses the fewest wires goes first, so that cups nest
            ready = [joint for joint in wiring.joints if all(wire.y for wire in joint.inputs)]
            joint = min(ready, key=partial(_crossings, self._open_wires()))
            wiring.joints.remove(joint)
            self._joint(joint)
        for wire in results:
            self._line(wire, f"V{self.bottom + _ROW:g}")
        self.bottom += _ROW + 2 * _MARGIN
        half = _CHARACTER * width(caption) / 2
        self._text(caption, _MARGIN + half, self.bottom - _MARGIN + 4, FAINT)
        self.right = max(self.right - _MARGIN, _MARGIN + 2 * half)

    def _open_wires(self) -> list[float]:
        """Return, in order, the places of the wires that have started and not ended."""
        return sorted(wire.x for wire, uses in self._uses.items() if uses and wire.y)

    def _word(self, word: str, tensors: list[tuple[str, list[_Wire]]]) -> None:
        tensors.sort(key=lambda tensor: fmean(_side(leg)[0] for leg in tensor[1]))
        widths = [max(_LEG * len(legs), _CHARACTER * (1 + width(name))) for name, legs in tensors]
        whole = max(sum(widths), 9 * width(word)) + _MARGIN
        look = {"fill": _PAPER, "stroke": INK} if tensors else {"fill": "white", "stroke": "#bbb"}
        self._shape("rect", x=self.right, y=_MARGIN, width=whole, height=_BOX, rx=4, **look)
        has_names = any(name for name, _ in tensors)
        y = _MARGIN + (19 if has_names else 27)
        self._text(word, self.right + whole / 2, y, INK if tensors else FAINT, 15)
        x = self.right + (whole - sum(widths)) / 2
        for (name, legs), own in zip(tensors, widths, strict=True):
            self._text(name, x + own / 2, _MARGIN + _BOX - 7, FAINT)
            for index, leg in enumerate(sorted(legs, key=_side)):
                self._start(leg, x + own * (index + 0.5) / len(legs), _MARGIN + _BOX)
            x += own
        self.right += whole + _MARGIN

    def _joint(self, joint: _Joint) -> None:
        label, (left, right, half) = joint.label, _extent(joint)
        self._uses.subtract(joint.inputs)
        passing = self._open_wires() if half else []
        places = ((left + right) / 2 + side * 6 * n for n in range(1 << 16) for side in (1, -1))
        x = next(x for x in places if x > half and all(abs(x - p) > half + 8 for p in passing))
        left, right = min(left, x - half), max(right, x + half)
        above = [y for start, end, y in self._placed if start < right + 8 and left - 8 < end]
        y = max([_MARGIN + _BOX + 4, *above, *(wire.y - 10 for wire in joint.inputs)]) + _ROW
        self._placed.append((left, right, y))
        self.right, self.bottom = max(self.right, right + _MARGIN), max(self.bottom, y)
        for wire in joint.inputs:
            self._line(wire, f"V{y - 24:g}Q{wire.x:g} {y:g} {x:g} {y:g}")
            if self._uses[wire]:
                self._shape("circle", cx=wire.x, cy=y - 24, r=3, fill=INK)
        if label in (_MERGE, _SUM):
            self._shape("circle", cx=x, cy=y, r=9 if label == _SUM else 6, fill="white", stroke=INK)
        elif half:
            look = {"rx": "3", "fill": "white", "stroke": INK}
            self._shape("rect", x=x - half, y=y - 10, width=2 * half, height=20, **look)
        self._text(label * (label not in (_CUP, _MERGE)), x, y + 4, INK)
        for index, wire in enumerate(joint.outputs):
            self._start(wire, x + _LEG * (index - (len(joint.outputs) - 1) / 2), y + 6)

    def _start(self, wire: _Wire, x: float, y: float) -> None:
        wire.x, wire.y = x, y
        self._text(wire.space, x + 3 + _CHARACTER * width(wire.space) / 2, y + 16, BLUE)

    def _line(self, wire: _Wire, path: str) -> None:
        dashes = {} if wire.space else {"stroke-dasharray": "3 3"}
        add(self._lines, "path", **dashes, d=f"M{wire.x:g} {wire.y:g}{path}")

    def _text(self, text: str, x: float, y: float, colour: str, size: int = 12) -> None:
        if text.strip():
            self._shape("text", text, x=x, y=y, fill=colour, font_size=size)


def _extent(joint: _Joint) -> tuple[float, float, float]:
    """Return the places of a joint's outermost inputs, and half the width of its sign."""
    half = max(_CHARACTER * width(joint.label), _LEG * (len(joint.outputs) - 1)) / 2 + 6
    places = [wire.x for wire in joint.inputs]
    return min(places), max(places), half * (joint.label != _CUP)


def _crossings(wires: list[float], joint: _Joint) -> tuple[int, float]:
    """Return how many other wires a joint would cross or cover, and then its width."""
    left, right, half = _extent(joint)
    start, end = min(left, (left + right) / 2 - half), max(right, (left + right) / 2 + half)
    return bisect(wires, end + 8) - bisect(wires, start - 8) - len(joint.inputs), right - left


def _side(leg: _Wire) -> tuple[int, float]:
    """Order a word's legs so that their cups nest: legs to its left, free legs, then the rest."""
    if leg.partner is None:
        return 0, 0
    return (-1 if leg.partner < leg.centre else 1), -leg.partner
