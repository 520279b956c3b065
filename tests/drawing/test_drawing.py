import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given
from strategies import derivations
from toys import tree

from ccgcomp.drawing.figure import Figure, width
from ccgcomp.drawing.latex import draw_latex
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text

AWKWARD = Figure(tree("{<b>|N/N {&|N/N {100%|N/N {\x1bc|N/N 犬|N}}}}"), notes=["$_\\"])


def test_text():
    figure = Figure(tree("{{NP 犬|N} barks|IV}"), lambda category: "V" * category.size, ["a note"])
    assert draw_text(figure).splitlines() == [
        "犬    barks",
        "N     S[dcl]\\NP",
        "V     VV",
        "─lex",
        "NP",
        "──────────────<",
        "S[dcl]",
        "",
        "a note",
    ]


@given(derivations(depth=3))
def test_text_fits_and_keeps_every_word(derivation):
    lines = draw_text(Figure(derivation), 70).splitlines()
    assert max(map(width, lines)) <= 70
    assert {leaf.word for leaf in derivation.leaves()} <= set(" ".join(lines).split())


def test_words_stay_text():
    texts = [element.text for element in ElementTree.fromstring(draw_svg([AWKWARD])).iter()]
    assert {"<b>", "&", "100%", "犬", "$_\\"} < set(texts)
    latex = draw_latex([AWKWARD])
    assert r"\textbf{\textless{}b\textgreater{}} & \textbf{\&} & \textbf{100\%}" in latex
    assert r"\$\_\textbackslash{}" in latex
    assert latex.isascii()
    assert "\x1b" not in draw_text(AWKWARD)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    every = Figure(
        tree("a|N"), notes=["".join(map(chr, [*range(1, 0x180), *range(0x2010, 0x2030)]))]
    )
    (tmp_path / "a.tex").write_text(draw_latex([AWKWARD, every]), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_glosses_push_no_row_out():
    figure = Figure(tree("dog|N"), lambda category: "V", glosses=["down"])
    assert list(ElementTree.fromstring(draw_svg([figure])).itertext()) == ["dog", "down", "N", "V"]
    assert "\\textsf{N} \\\\\n\\textit{V}" in draw_latex([figure])
