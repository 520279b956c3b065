"""`diff` without the parser, to test what it decides by itself."""

from types import SimpleNamespace

import numpy as np

from ccgcomp.comparison.documents.changes import Diff
from ccgcomp.comparison.documents.files import read_versions
from ccgcomp.lexicon.unknown import from_spelling


def diff(old, new, verdict="different", asked=None):
    """Compare two versions with a judge that gives one verdict, and keeps what it was asked."""

    def compare(pairs):
        if asked is not None:
            asked.extend(pairs)
        return [SimpleNamespace(verdict=verdict, entailment="none", differences=[]) for _ in pairs]

    def vectors(words):
        return np.array([from_spelling(word, 64) for word in words])

    return Diff(*read_versions(old, new), compare, vectors)


def told(old, new, verdict="different"):
    """Return each change's status and texts."""
    changes = diff(old, new, verdict).changes
    return [(c.status, c.old and c.old.text, c.new and c.new.text) for c in changes]


def differences(change):
    return [
        (d.kind, d.first and d.first.text, d.second and d.second.text) for d in change.differences
    ]
