"""What `compare` knows: the table of agreement, and the fits of the weights and the judge."""

import numpy as np
import pytest
import torch

from ccgcomp import Composer
from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.comparer import shipped_folder
from ccgcomp.comparison.edits import Texts
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.judge import Judge
from ccgcomp.comparison.report import compared
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.comparison.weights import Weights
from ccgcomp.training.recipes import read_recipe
from ccgcomp_data.trainers.comparison import splits
from ccgcomp_data.trainers.comparison.judge import Bag, JudgeSettings, fit_judge, with_thresholds
from ccgcomp_data.trainers.comparison.labelled import Labelled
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
    """These labels are perverse, so that only the fit can explain the scores."""
    composer = Composer.load("additive")
    texts = ["owls see foxes", "foxes see owls", "foxes are seen by owls"]
    vectors = WordVectors(composer.lexicon)
    plain, swap, passive = (Analysis(each, vectors, agreement) for each in composer.pipe(texts))
    pairs = [Evidence(plain, swap, agreement), Evidence(plain, passive, agreement)]
    torch.manual_seed(0)
    shape = Shape(networks=2, width=8, epochs=150, min_count=1)
    weights = fit_weights([Judged(pairs, [True, False], 1)], shape)
    rated = [splits.Rated("", "", rating) for rating in (0.2, 0.7)]
    with_likeness(weights, pairs, rated).save(tmp_path)
    judge = Judge.open(shipped_folder())
    results = [compared(Texts(pair), Weights.open(tmp_path), judge) for pair in pairs]
    assert [result.score > 0.5 for result in results] == [True, False]
    assert [result.verdict for result in results] == ["different", "same"]  # whatever the weights
    assert np.allclose([result.similarity for result in results], [0.2, 0.7], atol=0.1)


def bag(source, is_same, *edits):
    return Bag([{"replaced": 1, edit: 1} for edit in edits], 0, Labelled("", "", is_same, source))


def test_the_judge_finds_the_guilty_edit_though_only_pairs_are_labelled(tmp_path):
    values = {key: value for key, value in read_recipe("judge").items() if key != "method"}
    settings = JudgeSettings.read(values | {"epochs": 200, "decay": 0})
    torch.manual_seed(0)
    pairs = [bag("", True, "idle"), bag("", False, "idle", "guilty")] * 8
    fit_judge(pairs, settings).save(tmp_path)
    idle, guilty = Judge.open(tmp_path).probabilities([*pairs[1].edits])
    assert idle > 0.9 > 0.1 > guilty


def test_the_thresholds_hold_the_rate_of_false_same():
    names = [f"edit {index}" for index in range(10)]
    hidden = np.arange(11, dtype=np.float32)[:, None] % 10 / 2  # so each edit is likelier
    judge = Judge(names, hidden, np.array([1.0, 0.0]), *np.ones(2))
    sources = "PAWS", "revisions", "near misses"
    held_out = [bag(source, False, name) for source in sources for name in names]
    judge = with_thresholds(judge, held_out, dict.fromkeys(sources, 0.2))
    beliefs = judge.probabilities([{name: 1} for name in names])
    assert sum(belief >= judge.word_threshold for belief in beliefs) == 2


def test_no_held_out_sentence_of_paws_is_fitted(shared_data):
    parts = splits.split_paws(shared_data / "eval/PAWS/dev.tsv")
    fitted, held_out = ({text for row in part for text in row[:2]} for part in parts)
    assert 0.2 < len(parts.held_out) / 8000 < 0.3
    assert len(fitted & held_out) < 0.01 * len(held_out)
