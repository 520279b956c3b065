"""Corpora and users' tables. It takes their files, and gives trees, counts and rows of examples.

`extraction` parses a corpus into cached shards, from which `frames`, `counts` and `apt` count.

>>> from ccgcomp.corpus.counts import Counts, shipped_counts
>>> counts = Counts.load(shipped_counts())
>>> "chase" in counts.lemmas, counts.rows.shape[1]  # a verb, its object and its subject
(True, 3)
"""
