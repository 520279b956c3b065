"""Pronouns: a reading goes in, and each of its anaphors comes out with its referent.

>>> from ccgcomp import Composer
>>> Composer.load().compose("Anna said that she would pay.").reading.tokens[3].referent.head
anna@0
"""
