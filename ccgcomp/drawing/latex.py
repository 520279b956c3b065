"""Derivations as a LaTeX document. Each is a plain tabular, which can be pasted into a paper."""

from collections.abc import Callable, Iterable, Iterator

from ccgcomp.drawing.escaping import for_latex
from ccgcomp.drawing.figure import Figure, Step

_OPENING = r"""\documentclass{article}
\usepackage[margin=2cm,landscape]{geometry}
\usepackage{graphicx}
\pagestyle{empty}
% A derivation is shrunk if it is wider than the page.
\newcommand{\derivation}[1]{\sbox0{#1}\par\bigskip\noindent
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par\medskip}
\begin{document}"""


def draw_latex(figures: Iterable[Figure]) -> str:
    lines = (line for figure in figures for part in figure.sentences() for line in _sentence(part))
    return "\n".join([_OPENING, *lines, r"\end{document}"])


def _sentence(figure: Figure) -> Iterator[str]:
    layout = figure.layout()
    yield rf"\derivation{{\begin{{tabular}}{{*{{{len(layout.columns)}}}{{c}}}}"
    fonts = "textbf", *["textit"] * bool(figure.glosses), "textsf", "textit"
    for cells, font in zip(zip(*layout.columns, strict=True), fonts, strict=False):
        yield " & ".join(f"\\{font}{{{for_latex(cell)}}}" for cell in cells) + r" \\"
    for row in layout.rows:
        yield _row(row, lambda step: rf"\hrulefill{{\scriptsize {for_latex(step.rule)}}}") + r" \\"
        yield _row(row, lambda step: rf"\textsf{{{for_latex(step.category)}}}") + r" \\"
    yield r"\end{tabular}}"
    for note in figure.notes:
        yield rf"\noindent {for_latex(note)}\par"


def _row(steps: list[Step], content: Callable[[Step], str]) -> str:
    cells: list[str] = []
    done = 0
    for step in steps:
        cells += [""] * (step.start - done)
        cells.append(rf"\multicolumn{{{step.end - step.start}}}{{c}}{{{content(step)}}}")
        done = step.end
    return " & ".join(cells)
