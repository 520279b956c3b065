"""Writing SVG, and derivations as SVG. The font is monospaced, so a layout needs no measuring."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from ccgcomp.drawing.escaping import for_xml
from ccgcomp.drawing.figure import GAP, Figure, width

INK, BLUE, FAINT = "#1a1a1a", "#1f5fa8", "#6b6b6b"
NAMESPACE = "http://www.w3.org/2000/svg"

_FONTS = "DejaVu Sans Mono, Menlo, Consolas, monospace"
_CHARACTER, _LINE, _MARGIN = 8.5, 20, 14


def picture(style: dict[str, str]) -> Element:
    """Start a picture on white."""
    svg = Element("svg", {"font-family": _FONTS, **style}, xmlns=NAMESPACE)
    add(svg, "rect", width="100%", height="100%", fill="white")
    return svg


def add(parent: Element, tag: str, text: str = "", **values: float | str) -> Element:
    """Add an element with a user's text. In the name of an attribute, `_` stands for `-`."""
    spelt = {k.replace("_", "-"): v if isinstance(v, str) else f"{v:g}" for k, v in values.items()}
    element = SubElement(parent, tag, spelt)
    element.text = for_xml(text)
    return element


def finished(svg: Element, right: float, bottom: float) -> str:
    """Give a picture its size, and return its source."""
    svg.attrib.update(width=f"{right:g}", height=f"{bottom:g}", viewBox=f"0 0 {right:g} {bottom:g}")
    return tostring(svg, encoding="unicode")


def draw_svg(figures: Iterable[Figure]) -> str:
    """Return a picture of some derivations, one under another."""
    svg, y, widest = picture({"font-size": "14"}), float(_MARGIN), 0

    def x(characters: float) -> float:
        return _MARGIN + _CHARACTER * characters

    def write(text: str, at: float, colour: str, anchor: str = "middle", size: int = 14) -> None:
        add(svg, "text", text, fill=colour, text_anchor=anchor, font_size=size, x=x(at), y=y)

    for sentence in (sentence for figure in figures for sentence in figure.sentences()):
        layout = sentence.layout()
        edges, colours = layout.edges, (INK, *[FAINT] * bool(sentence.glosses), BLUE, FAINT)
        for cells, colour in zip(zip(*layout.columns, strict=True), colours, strict=False):
            y += _LINE
            for index, cell in enumerate(cells):
                write(cell, (edges[index] + edges[index + 1] - GAP) / 2, colour)
        for row in layout.rows:
            top = y + 0.5 * _LINE
            for step in row:
                start, end = edges[step.start], edges[step.end] - GAP
                stop = x(end - 0.8 * len(step.rule) - 0.2)
                add(svg, "line", x1=x(start), x2=stop, y1=top, y2=top, stroke=FAINT)
                y = top + 4
                write(step.rule, end, FAINT, "end", 11)
                y = top + _LINE
                write(step.category, (start + end) / 2, BLUE)
        y += _LINE / 2
        for note in sentence.notes:
            y += _LINE
            write(note, 0, INK, "start")
        widest = max([widest, edges[-1] - GAP, *map(width, sentence.notes)])
    return finished(svg, x(widest) + _MARGIN, y + _MARGIN)
