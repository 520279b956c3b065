"""Derivations as SVG, in a monospaced font so that the layout needs no measuring."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from ccgcomp.drawing.escaping import for_xml
from ccgcomp.drawing.figure import GAP, Figure, width

_CHARACTER, _LINE, _MARGIN = 8.5, 20, 14
_INK, _CATEGORY, _FAINT = "#1a1a1a", "#1f5fa8", "#6b6b6b"


def draw_svg(figures: Iterable[Figure]) -> str:
    style = {"font-family": "DejaVu Sans Mono, Menlo, Consolas, monospace", "font-size": "14"}
    svg = Element("svg", style, xmlns="http://www.w3.org/2000/svg")
    SubElement(svg, "rect", width="100%", height="100%", fill="white")
    y, widest = float(_MARGIN), 0

    def x(characters: float) -> str:
        return f"{_MARGIN + _CHARACTER * characters:g}"

    def write(
        text: str, column: float, colour: str, anchor: str = "middle", size: int = 14
    ) -> None:
        look = {"fill": colour, "text-anchor": anchor, "font-size": str(size)}
        SubElement(svg, "text", look, x=x(column), y=f"{y:g}").text = for_xml(text)

    for sentence in (sentence for figure in figures for sentence in figure.sentences()):
        layout = sentence.layout()
        edges = layout.edges
        lines = zip(*layout.columns, strict=True)
        for cells, colour in zip(lines, (_INK, _CATEGORY, _FAINT), strict=False):
            y += _LINE
            for index, cell in enumerate(cells):
                write(cell, (edges[index] + edges[index + 1] - GAP) / 2, colour)
        for row in layout.rows:
            top = y + 0.5 * _LINE
            for step in row:
                start, end = edges[step.start], edges[step.end] - GAP
                ends = {"x1": x(start), "x2": x(end - 0.8 * len(step.rule) - 0.2)}
                SubElement(svg, "line", ends, y1=f"{top:g}", y2=f"{top:g}", stroke=_FAINT)
                y = top + 4
                write(step.rule, end, _FAINT, "end", 11)
                y = top + _LINE
                write(step.category, (start + end) / 2, _CATEGORY)
        y += _LINE / 2
        for note in sentence.notes:
            y += _LINE
            write(note, 0, _INK, "start")
        widest = max([widest, edges[-1] - GAP, *map(width, sentence.notes)])
    size = f"{2 * _MARGIN + _CHARACTER * widest:g}", f"{y + _MARGIN:g}"
    svg.attrib.update(width=size[0], height=size[1], viewBox=f"0 0 {' '.join(size)}")
    return tostring(svg, encoding="unicode")
