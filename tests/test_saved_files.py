"""Counts and a supertagger that 0.1.0 saved. They are never made again, and must always open."""

from pathlib import Path

import numpy as np

from ccgcomp import Composer
from ccgcomp.corpus.counts import Counts
from ccgcomp.parsers import load_parser

SAVED = Path(__file__).with_name("saved-0.1.0")


def test_counts():
    counts = Counts.load(SAVED / "counts.npz")
    assert (counts.lemmas, counts.words) == (["dog", "chase", "café"], 40)
    assert (counts.rows.tolist(), counts.counts.tolist()) == ([[1, 0, -1], [1, 0, 2]], [3, 2])


def test_a_supertagger_gives_the_scores_that_it_gave():
    (scores,) = load_parser(f"builtin:{SAVED}").supertagger.scores([["Dogs", "chase", "cats"]])
    tags = [[-1.903, -0.627, -1.15], [-1.79, -0.739, -1.034], [-1.896, -0.621, -1.164]]
    assert np.allclose(scores.tags, tags, atol=0.005)
    assert np.allclose(scores.heads[2, 1:3], [-0.61, -0.784], atol=0.005)
    composition = Composer.load("additive", parser=f"builtin:{SAVED}").compose("Dogs chase cats")
    assert composition.relations == [("chase", "subject", "dog"), ("chase", "object", "cat")]
