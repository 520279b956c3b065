"""What `compare` knows: the table of agreement, and the fit of the weights."""

import numpy as np
import pytest

from ccgcomp import Composer
from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.comparer import judged, shipped_folder
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.comparison.weights import Weights
from ccgcomp_data.trainers.comparison import splits
from ccgcomp_data.trainers.comparison.method import with_likeness
from ccgcomp_data.trainers.comparison.network import Judged, Shape, fit_weights


@pytest.fixture(scope="module")
def agreement():
    return Agreement.open(shipped_folder())


@pytest.mark.parametrize(
    ("first", "second", "holding", "failing"),
    [
        ("begin", "start", "synonym", "exclusive"),
        ("dog", "animal", "wider", "synonym"),
        ("monday", "friday", "exclusive", "opposite"),
        ("rise", "fall", "opposite", "wider"),
        ("buy", "sell", "converse", "synonym"),
        ("pay", "payment", "derived", "exclusive"),
    ],
)
def test_relations_between_words(agreement, first, second, holding, failing):
    relations = agreement.between(first, second)
    assert relations == agreement.between(second, first)
    assert relations[holding] > 0.6 and relations[failing] < 0.4


def test_unknown_words_are_unrelated(agreement):
    assert not any(agreement.between("qzx", "dog").values())


def test_fitted_weights_are_saved_and_follow_their_examples(agreement, tmp_path):
    """These labels are perverse, so that only the fit can explain the verdicts."""
    composer = Composer.load("additive")
    texts = ["owls see foxes", "foxes see owls", "foxes are seen by owls"]
    vectors = WordVectors(composer.lexicon)
    plain, swap, passive = (Analysis(each, vectors, agreement) for each in composer.pipe(texts))
    pairs = [Evidence(plain, swap, agreement), Evidence(plain, passive, agreement)]
    shape = Shape(networks=2, width=8, epochs=150, min_count=1)
    weights = fit_weights([Judged(pairs, [True, False], 1)], shape)
    rated = [splits.Rated("", "", rating) for rating in (0.2, 0.7)]
    with_likeness(weights, pairs, rated).save(tmp_path)
    results = [judged(pair, Weights.open(tmp_path)) for pair in pairs]
    assert [result.verdict for result in results] == ["same", "different"]
    assert np.allclose([result.similarity for result in results], [0.2, 0.7], atol=0.1)


def test_no_held_out_sentence_of_paws_is_fitted(shared_data):
    parts = splits.split_paws(shared_data / "eval/PAWS/dev.tsv")
    fitted, held_out = ({text for row in part for text in row[:2]} for part in parts)
    assert 0.2 < len(parts.held_out) / 8000 < 0.3
    assert len(fitted & held_out) < 0.01 * len(held_out)
