"""Whether two texts say the same: their words are aligned, and each edit must be shown harmless.

`Composer.compare` is the way in. `report` gives the verdict, from the `edits` that the rules and
the `judge` do not excuse, and `entailment` says what follows. `weights` gives the two figures.

>>> from ccgcomp import Composer
>>> comparison = Composer.load().compare("Anna bought a red van.", "A van was bought by Anna.")
>>> comparison.entailment, [each.first.text for each in comparison.differences]
('forward', ['red'])
"""
