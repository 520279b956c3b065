"""The compiled supertagger and search, against torch and depccg."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch

from ccgcomp.parsers import decoder, grammar, load_parser
from ccgcomp.parsers.builtin import BuiltinTagger
from ccgcomp.parsers.ccg import CcgParser
from ccgcomp.parsers.network import Sizes, Vocabulary, features
from ccgcomp.parsers.rule_table import RuleTable, masks
from ccgcomp.support.rows import Rows
from ccgcomp.syntax.category import NP, PP, N
from ccgcomp_data.trainers.supertagger.network import Network

TEXTS = [
    *Path(__file__)
    .with_name("paraphrases.tsv")
    .read_text("utf-8")
    .replace("\t", "\n")
    .splitlines(),
    "When the rain stopped, the children who had been waiting inside ran out to play, and their parents, tired as they were, followed them.",
    "go",
]
SENTENCES = [text.split() for text in TEXTS]


def odd_tagger():
    """Its sizes fill no tile of the product, and it has three layers."""
    torch.manual_seed(0)
    words = sorted({word for words in SENTENCES for word in words})
    vocabulary = Vocabulary(
        ["", *words], ["", *sorted({f for w in words for f in features(w)[1:]})]
    )
    network = Network(Sizes(6, 5, 7, 3, 9), len(vocabulary.spellings), 3)
    vectors = Rows(torch.randn(len(words) + 1, 6))
    return BuiltinTagger(network.weights(), network.sizes, vectors, vocabulary, [N, NP, PP])


@pytest.mark.parametrize("make", [lambda: load_parser().supertagger, odd_tagger])
@torch.no_grad()
def test_scores_are_the_networks(make):
    tagger = make()
    network = Network(tagger.sizes, len(tagger.vocabulary.spellings), len(tagger.categories))
    network.load_state_dict({name: torch.from_numpy(a) for name, a in tagger.weights.items()})
    for words, scores in zip(SENTENCES, tagger.scores(SENTENCES), strict=True):
        rows = torch.tensor([list(map(tagger.vocabulary.rows, words))])
        logits = network(tagger.vectors(rows[:, :, 0]), rows[:, :, 1:])
        for ours, theirs in zip((scores.tags, scores.heads), logits, strict=True):
            expected = theirs[0].log_softmax(1).clamp_min(-15)
            np.testing.assert_allclose(ours.clip(-15), expected, atol=0.03)


def test_scores_do_not_depend_on_the_batch():
    tagger = load_parser().supertagger
    for words, scores in zip(SENTENCES * 3, tagger.scores(SENTENCES * 3), strict=True):
        (alone,) = tagger.scores([words])
        assert np.array_equal(alone.tags, scores.tags)
        assert np.array_equal(alone.heads, scores.heads)


@pytest.mark.parametrize("root", [None, NP])
def test_the_search_is_as_good_as_depccgs(root):
    ours = load_parser()
    theirs = CcgParser(ours.supertagger, depccg_decoder=True)
    pairs = zip(ours.nbest(TEXTS, 1, root), theirs.nbest(TEXTS, 1, root), strict=True)
    parsed = [(a, b) for (a,), (b,) in pairs if not b.derivation.fallback]
    # Where depccg runs out of steps, its next try has other tags to choose from.
    assert np.mean([abs(a.score - b.score) < 0.01 for a, b in parsed]) > 0.95
    assert np.mean([a.derivation == b.derivation for a, b in parsed]) > 0.8  # the rest are ties


def test_a_parse_does_not_depend_on_the_rules_already_met(monkeypatch):
    together = load_parser().parse(TEXTS)
    for text, derivation in zip(TEXTS, together, strict=True):
        monkeypatch.setattr(decoder, "_table", RuleTable.empty())
        assert load_parser().parse([text]) == [derivation]


def test_masks_pass_every_pair_that_the_grammar_joins():
    tags = load_parser().supertagger.categories
    changed = [made for tag in [*tags, NP] for made in grammar.unary(tag, loose=True)]
    bits = {category: masks(category) for category in [*tags, *changed]}
    for (left, (gives, _, wants)), (right, (offers, needs, _)) in product(bits.items(), repeat=2):
        assert wants & offers or gives & needs or not grammar.binary(left, right), (left, right)


def test_products_on_any_processor_with_nowhere_to_cache():
    """Code that is given as a string has no folder for a cache, as in a read-only install."""
    script = """
import numpy as np
from ccgcomp.parsers.products import LEVELS, multiply, quantised
from ccgcomp.support.kernels import kernel

weights = np.random.default_rng(0).uniform(0.5, 1, (20, 300)).astype(np.float32)
layer, sums = quantised(weights, np.zeros(20)), np.empty((5, 32), np.int32)
kernel(lambda *a: multiply(*a))(np.full((5, 300), LEVELS, np.int16), 5, layer.weights, sums)
assert np.allclose(sums[:, :20] * layer.scales, weights.sum(1), rtol=1e-3)
"""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
