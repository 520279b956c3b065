"""Plumbing for every other package: it takes paths, devices and batches, and knows no grammar.

It gives users' files as text, outputs that are written whole or not at all, torch devices, compiled
kernels, progress bars, and workers' results in order.

>>> from ccgcomp.support.workers import spread
>>> list(spread(sorted, [[2, 1], [4, 3]]))
[1, 2, 3, 4]
"""
