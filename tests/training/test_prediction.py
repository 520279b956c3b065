"""The two papers' objectives, for any model."""

import math

import numpy as np
import pytest
import torch
from toys import WORDS, assert_close, composer, model_file, tree

from ccgcomp import CcgcompError, Composer
from ccgcomp.compiler.program import Program
from ccgcomp.compiler.tracer import Compiler
from ccgcomp.corpus import frames
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import train
from ccgcomp.training.learning import prediction
from ccgcomp.training.learning.clozes import GAP, Clozes, Phrases, term_of
from ccgcomp.training.learning.objectives import Setup
from ccgcomp.training.learning.settings import Predict

MAPS = """
import "verbs.ccg"
tensor A of TV : V -> V
tensor B of TV : V -> V
def transitive(subj : NP, obj : NP) = A(subj) + B(obj)
def intransitive(subj : NP) = A(subj)
"""
NETWORK = 'import "network.ccg"\ntensor W : H + H -> H\ndefault = fun a b -> tanh(W(concat(a, b)))'


def run(model, clozes, examples):
    compiler = Compiler(model.model, model.lexicon)
    graph = Phrases(clozes, compiler, WORDS).graph(np.array(examples))
    return model.run(Program.of(graph, graph.roots, compiler.signature)).numpy()


@pytest.mark.parametrize("category", ["verb", "adverb", "verb-preposition", "control"])
@pytest.mark.parametrize("name", ["default", "tensor-skipgram", "tree-lstm"])
def test_repeated_graphs_give_what_tracing_each_phrase_gives(name, category):
    model, category = composer(name, optional=True), frames.category_named(category)
    for key, table in model.lexicon.tables.items():
        if key != "vector" and table.keys != [""]:  # so that words differ in the tables they have
            kept = slice(len(key) % 3, None, 2)
            model.lexicon.tables[key] = Dense(table.keys[kept], {"weights": table.whole()[kept]})
    random = np.random.default_rng(0)
    phrases = random.integers(len(WORDS), size=(60, 1 + len(frames.roles(category))))
    phrases[::4, 1] = GAP
    examples = random.permutation(60)[:40]
    expected = model.encode([term_of(category, phrases[n], WORDS) for n in examples])
    assert_close(run(model, Clozes(category, "window", phrases, None), examples), expected)


def test_a_phrase_is_what_the_parser_would_give_and_a_missing_head_adds_nothing():
    model = composer("code")
    play, ball, child = map(WORDS.index, ("play", "ball", "child"))
    phrases = np.array([[play, ball, child], [GAP, ball, child]])
    whole, headless = run(model, Clozes(frames.TRANSITIVE, "head", phrases, None), [0, 1])
    assert_close(whole, model.encode(tree("{{NP child|N} {play|TV {NP ball|N}}}")))
    assert_close(whole - headless, model.lexicon.word_vectors(["play"])[0].numpy())


def test_the_losses_are_the_papers():
    lexicon = Lexicon({"vector": Dense("abc", {"weights": torch.eye(3)})})
    phrases, contexts = np.array([[0, GAP], [0, GAP], [1, GAP]]), np.array([1, 1, 2])
    inputs = Setup((), Predict(), 3, torch.device("cpu"), 0), [Clozes(None, "", phrases, contexts)]
    vectors, batch = torch.full((3, 3), 0.1), np.arange(3)  # which score 1 with every context

    def log_sigmoid(score):
        return -math.log1p(math.exp(-score))

    score = 1 - math.log(10)  # where contexts are equally frequent, as are their negatives
    even = [Clozes(None, "", phrases, np.arange(3))]
    loss = prediction.NegativeSampling(inputs[0], even, lexicon).loss(vectors, batch)
    assert loss.item() == pytest.approx(-log_sigmoid(score) - 10 * log_sigmoid(-score), 1e-5)
    ratios = np.array([1.5, 1.5, 3])  # e to the PMI
    cells = (ratios / 3) ** 0.75 * (1 - np.log(ratios)) ** 2
    loss = prediction.WeightedLeastSquares(*inputs, lexicon).loss(vectors, batch)
    assert float(loss) == pytest.approx(cells.mean() + 2 * (1 / 3) ** 0.75, 1e-5)


@pytest.fixture(scope="module")
def counts(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("counts") / "counts.npz"
    Counts.of(extract([corpus]), frames.TRANSITIVE).save(path)
    return path


def nearest(model, text, words):
    scores = model.lexicon.word_vectors(words).numpy() @ model.encode(tree(text))
    return words[scores.argmax()]


@pytest.mark.parametrize("method", ["skipgram", "code"])
def test_a_users_maps_learn_which_object_goes_with_a_subject(cli, tmp_path, counts, method):
    path, output = model_file(tmp_path, MAPS), tmp_path / "out"
    options = "--method", method, "--corpus", counts, "--output", output, "--set", "rank=32"
    assert cli("train-lexicon", "--model", path, *options).exit_code == 0
    model, objects = Composer.load(path, output), ["fish", "apple", "bread"]
    found = [
        nearest(model, f"{{{{UP {noun}|NP}} eat|TV}}", objects) for noun in ("dog", "cat", "child")
    ]
    assert found == objects


def test_code_fits_an_offset_to_its_heads(tmp_path, corpus):
    source = 'import "core.ccg"\ntensor view of N/N : V\nentry N/N = fun noun -> noun + view'
    path = model_file(tmp_path, source)
    train(tmp_path / "out", model=path, method="code", corpus=corpus)
    model = Composer.load(path, tmp_path / "out")
    found = [
        nearest(model, f"{word}|N/N", ["apple", "truck", "poem"])
        for word in ("fresh", "fast", "long")
    ]
    assert found == ["apple", "truck", "poem"]


def test_a_model_of_another_size_trains_on_text_and_a_seed_gives_one_result(
    tmp_path, corpus, nouns
):
    path, vectors, reports = model_file(tmp_path, NETWORK), [], []
    for output in (tmp_path / "a", tmp_path / "b"):
        options = {"corpus": corpus, "lexicon": nouns, "epochs": 1, "report": reports.append}
        train(output, model=path, method="skipgram", examples=4000, **options)
        vectors.append(Composer.load(path, output).encode("dogs eat fresh fish"))
    assert np.array_equal(*vectors) and vectors[0].shape == (32,)
    before, after = np.loadtxt(output / "mine-skipgram-curve.csv", str, delimiter=",")[1:, -1]
    assert float(after) < float(before) and "held-out loss" in reports[0]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ('import "additive.ccg"', {}, "nothing to learn"),
        ('import "core.ccg"\ntensor m of N/N : V -> V\nentry N/N = m', {}, "give a --corpus"),
        (MAPS, {"category": "adverb"}, "counts have only transitive verbs"),
        (MAPS, {"words": ["eat"]}, "takes no --words"),
        (MAPS, {"min_count": 10**6}, "give more text"),
    ],
)
def test_bad_requests(tmp_path, counts, source, options, message):
    path = model_file(tmp_path, source)
    with pytest.raises(CcgcompError, match=message):
        train(tmp_path / "out", model=path, method="skipgram", corpus=counts, **options)
