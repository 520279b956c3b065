import json
import pickle

import numpy as np
import pytest

from ccgcomp import Composer
from ccgcomp.parsers import load_parser

EASY = "The court fined the bank."
HARD = "Police help dog bite victim in park with statue near the old man the boats and buffalo."


@pytest.fixture(scope="module")
def composer():
    return Composer.load("additive")


@pytest.mark.parametrize("parser", ["builtin", "spacy"])
def test_a_plain_sentence_is_surer_than_a_tangled_one(request, parser):
    if parser == "spacy":
        request.getfixturevalue("spacy_pipeline")
    easy, hard = Composer.load("additive", parser=parser).pipe([EASY, HARD])
    assert 1 > easy.confidence > 0.85 > hard.confidence >= 0


def test_the_words_scores_add_up_to_the_parses():
    for (parse,) in load_parser().nbest([EASY, HARD, f"{HARD} {EASY.upper()}"], 1):
        derivation, score, _ = parse
        unary_steps = sum(len(tree.children) == 1 for tree in derivation.postorder())
        assert parse.word_scores.shape == (derivation.size, 2)
        assert parse.word_scores.sum() - 0.1 * unary_steps == pytest.approx(score, abs=0.02)


def test_the_confidence_of_sentences_is_the_product_of_theirs(composer):
    easy, hard, both = composer.pipe([EASY, HARD, f"{EASY} {HARD}"])
    assert both.confidence == pytest.approx(easy.confidence * hard.confidence)
    assert composer.compose(HARD).confidence == hard.confidence
    assert pickle.loads(pickle.dumps(hard)).confidence == hard.confidence


def test_fragments_have_none_and_a_given_derivation_is_trusted(composer):
    broken = composer.compose(r"dogs|NP chase|(S\NP)/NP cats|NP of|PP/PP")
    assert broken.confidence == composer.compose(broken.derivation).confidence == 0
    assert composer.compose(composer.compose(HARD).derivation).confidence == 1


def test_confidence_in_json(cli, composer):
    result = cli("compose", "--input", "-", "--format", "json", stdin=f"{EASY}\n\n")
    done, failed = (json.loads(line)["confidence"] for line in result.stdout.splitlines())
    assert np.isclose(done, composer.compose(EASY).confidence) and failed is None
