"""What earlier releases saved. It is never made again, and must always open.

0.1.0's lexicon is in lexicon/test_formats.py.
"""

from pathlib import Path

import numpy as np
import pytest

from ccgcomp import Composer
from ccgcomp.corpus.counts import Counts
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.nn import Classifier
from ccgcomp.parsers import load_parser

SAVED = Path(__file__).with_name("saved-0.1.0")
SECOND = Path(__file__).with_name("saved-0.2.0")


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


def test_the_second_releases_counts():
    counts = Counts.load(SECOND / "counts.npz")
    assert (counts.lemmas, counts.words) == (["café", "cat", "chase", "dog", "eat", "fish"], 288)
    assert counts.rows.tolist() == [[v, o, s] for v in (2, 4) for o in (0, 5) for s in (1, 3)]
    assert counts.counts.tolist() == [12] * 8


def test_the_second_releases_supertagger_gives_the_scores_that_it_gave():
    (scores,) = load_parser(f"builtin:{SECOND}").supertagger.scores([["dog", "eat", "fish"]])
    tags = [[-0.097, -2.381], [-1.337, -0.305], [-0.146, -1.996]]
    assert np.allclose(scores.tags, tags, atol=0.005)
    assert np.allclose(scores.heads[2, 1:3], [-11.699, 0], atol=0.05)


def test_the_second_releases_lexicon_has_every_table():
    tables = Lexicon.open(SECOND / "lexicon").tables
    norms = {name.split(":")[-1]: float(t.whole().abs().sum()) for name, t in tables.items()}
    expected = {"vector": 19.1816, "context": 21.0028, "frequency": 1.0}
    expected |= {"from_object": 1.2212, "from_object_mean": 1.4726}
    expected |= {"from_subject": 1.2584, "from_subject_mean": 1.3473}
    expected |= {"W": 3.6625, "(parameters)": 0.9395, "(head)": 2.3881}
    assert norms == pytest.approx(expected, abs=1e-3)


def test_a_model_that_the_second_release_trained_gives_its_vectors_and_labels():
    composer = Composer.load(SECOND / "roles.ccg", lexicon=SECOND / "lexicon")
    text = "the dog eats the fish"
    assert np.allclose(composer.encode(text), [1.2253, -0.4125, 0.2709], atol=1e-3)
    (prediction,) = Classifier(composer).predict([text])
    assert prediction.probabilities == pytest.approx({"cat": 0.4926, "dog": 0.5074}, abs=1e-3)
