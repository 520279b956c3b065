"""Adapters that take and give the objects of scikit-learn, spaCy, NLTK and lambeq.

>>> from ccgcomp.integrations.nltk_trees import to_nltk
>>> from ccgcomp.syntax.category import N
>>> from ccgcomp.syntax.derivation import Leaf
>>> to_nltk(Leaf(N, "dogs", "dog"))
Tree('N', ['dogs'])
"""
