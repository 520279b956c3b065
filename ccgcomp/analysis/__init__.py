"""Search, neighbours and explanation take a composer and texts, and give lines or words.

>>> from ccgcomp import Composer
>>> from ccgcomp.analysis.explanation import effects
>>> first, _ = effects(Composer.load("additive"), "old dogs bark", "dogs")
>>> max(first, key=lambda word: word.effect).word
'dogs'
"""
