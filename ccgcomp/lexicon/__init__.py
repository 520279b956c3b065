"""The lexicon takes a folder of tables, and gives a tensor for each lemma, known or not.

>>> from ccgcomp.lexicon.store import Lexicon
>>> lexicon = Lexicon.open()
>>> lexicon.vectors.keys[lexicon.find("vector", "Dog")], lexicon.unknown(["norvex"]).shape
('dog', torch.Size([1, 256]))
"""
