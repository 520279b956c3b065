r"""What changed in meaning between two versions of a document.

`markup` and `word` lay a text out in blocks, `numbering` and `units` split it into units under
their clauses, `pairing` finds which became which, `changes` judges each pair, and `views` shows
the changes.

>>> from ccgcomp import Composer
>>> old, new = "1. You must pay.\n2. We deliver.", "1. We pack.\n2. You may pay.\n3. We deliver."
>>> [(change.status, change.new.text) for change in Composer.load().diff(old, new)]
[('added', 'We pack.'), ('changed', 'You may pay.')]
"""
