r"""The grammar: categories and combinators make derivations, and `resolve` turns one into its term.

Nothing here needs torch or a parser.

>>> from ccgcomp.syntax.category import NP, S, verb_phrase
>>> from ccgcomp.syntax.derivation import Leaf, Node
>>> from ccgcomp.syntax.resolve import resolve
>>> resolve(Node(S, [Leaf(NP, "Anna", "anna"), Leaf(verb_phrase("dcl"), "sings", "sing")]))
<Term sing@1(anna@0)>
"""
