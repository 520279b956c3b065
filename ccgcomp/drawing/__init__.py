"""Drawing takes a derivation, as a `Figure`, and gives text, SVG or LaTeX.

It also takes what a model does with a text, as a `Network`, and gives a formula or a diagram.

>>> from ccgcomp.drawing.figure import Figure
>>> from ccgcomp.drawing.text import draw_text
>>> from ccgcomp.syntax.category import NP, N
>>> from ccgcomp.syntax.derivation import Leaf, Node
>>> print(draw_text(Figure(Node(NP, [Leaf(N, "dogs")]))))
dogs
N
─lex
NP
"""
