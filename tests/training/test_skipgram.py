import json
import shlex
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from toys import assert_close, tree
from trees import conllu, dependency_tree

from ccgcomp import Composer
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.extraction import extract
from ccgcomp.corpus.frames import TRANSITIVE
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training import fitting, train
from ccgcomp.training.skipgram import forms, maps
from ccgcomp.training.skipgram.nouns import train_lane


def normal(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())["tables"]


def test_the_loss_is_the_papers_and_its_gradients_are_autograds():
    given = [
        t.requires_grad_() for t in (normal(2, 3, 4), normal(2, 3, 4).flip(0), normal(2, 5, 4))
    ]
    outputs, positives, negatives = given
    weights = torch.tensor([[1.0, 1, 0], [1, 1, 1]])
    losses = maps.losses(*given, 0.0)
    right, wrong = outputs[1, 2] @ positives[1, 2], negatives[1] @ outputs[1, 2]
    assert losses[1, 2].item() == pytest.approx(
        -(right.sigmoid().log() + (-wrong).sigmoid().log().sum()).item()
    )
    expected = torch.autograd.grad((maps.losses(*given, -2.0) * weights).sum(), given)
    for actual, wanted in zip(maps.gradients(*given, weights, -2.0), expected, strict=True):
        assert_close(actual.detach(), wanted.numpy())


@pytest.mark.parametrize("arity", [0, 1, 2])
def test_a_dense_step_follows_autograds_gradient(arity):
    form = forms.Dense(3, [4] * (arity + 1), 1, torch.Generator())
    form.weights["weights"] += normal(*form.weights["weights"].shape)
    before = form.table("abc").dense(torch.arange(3)).clone().requires_grad_()
    words, inputs, gradient = torch.tensor([2, 0, 2]), list(normal(arity, 3, 5, 4)), normal(3, 5, 4)
    expected = before[words][:, None].expand(-1, 5, *[-1] * (arity + 1))
    for vectors in inputs:
        expected = torch.einsum("gp...i,gpi->gp...", expected, vectors)
    outputs, update = form(words, inputs, 5)
    assert_close(outputs, expected.detach().numpy())
    expected.backward(gradient)
    update(gradient, 0.1)
    rates = 0.1 / (form.weights["squares"] + 1e-12).sqrt()
    step = before.detach() - form.table("abc").dense(torch.arange(3))
    assert_close(step, torch.einsum("n...,n->n...", before.grad, rates).numpy(), 1e-4)


@pytest.mark.parametrize("name", forms.FORMS)
def test_a_saved_table_gives_what_was_trained(name):
    form = forms.FORMS[name](3, [4, 4, 4], 2, torch.Generator().manual_seed(0))
    words, inputs = torch.tensor([2, 0]), list(normal(2, 2, 1, 4))
    for _ in range(3):
        form(words, inputs, 1)[1](normal(2, 1, 4), 0.1)
    actual = form.table("abc")(words, *(vectors[:, 0] for vectors in inputs))
    assert_close(actual, form(words, inputs, 1)[0][:, 0].numpy())


def test_the_compiled_step_follows_autograds_gradient():
    vectors, contexts = normal(3, 8).requires_grad_(), normal(3, 8).flip(1).requires_grad_()
    maps.losses(vectors[None, :1], contexts[None, 1:2], contexts[None, 2:], 0.0).sum().backward()
    stepped = vectors.detach().numpy().copy(), contexts.detach().numpy().copy()
    tokens, starts, ends, noise = (np.array(a, np.int32) for a in ([0, 1], [0, 0], [2, 2], [2]))
    train_lane(
        *stepped, tokens, starts, ends, np.zeros(2, np.int8), 0, np.array([1]), noise, 1, 0.1, 7
    )
    for after, before in zip(stepped, (vectors, contexts), strict=True):
        assert_close(after, (before - 0.1 * before.grad).detach().numpy())


def test_nouns_of_a_kind_come_out_alike(nouns):
    composer = Composer.load("additive", nouns)
    assert composer.similarity("truck", "bus") > composer.similarity("truck", "poem") + 0.2
    losses = manifest(nouns)["vector"]["provenance"]["held_out_loss"]
    assert losses[-1] < 0.7 * losses[0]


@pytest.mark.parametrize("form", forms.FORMS)
@pytest.mark.parametrize("contexts", ["fixed", "trainable"])
def test_a_map_learns_which_object_goes_with_a_subject(tmp_path, corpus, form, contexts):
    train(tmp_path, corpus=corpus, category="verb", form=form, contexts=contexts, rank=16, epochs=5)
    lexicon = Lexicon.open(tmp_path)
    for table, inputs, outputs in (
        ("from_subject", ["dog", "cat", "child"], ["fish", "apple", "bread"]),
        ("from_object", ["fish", "apple", "bread"], ["dog", "cat", "child"]),
    ):
        rows = torch.tensor([lexicon.find(table, "eat")] * 3)
        predicted = lexicon.tables[table](rows, lexicon.word_vectors(inputs))
        assert (predicted @ lexicon.word_vectors(outputs).T).argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("category", "predict", "table", "order"),
    [
        ("verb", "sent|s,o", "cube", 3),
        ("verb", "clause|s,o", "cube", 3),
        ("verb", "o|s", "from_subject", 2),
        ("verb", "s|o", "from_object", 2),
        ("verb", "sentence|subject", "sentence_from_subject", 2),
        ("verb", "sentence|object", "sentence_from_object", 2),
        ("verb", "object", "verb_by_object", 1),
        ("verb", "subject", "verb_by_subject", 1),
        ("verb", "subject,object", "verb_by_arguments", 1),
        ("verb", "window", "verb_by_window", 1),
        ("adjective", (), "adjective", 2),
        (r"(NP\NP)/NP", (), "preposition", 3),
        ("PP/NP", (), "pp_over_np", 2),
    ],
)
def test_every_row_of_table_1_and_other_categories(
    tmp_path, corpus, nouns, category, predict, table, order
):
    options = {"category": category, "predict": predict, "subsample": 0, "epochs": 2}
    usage = shlex.split(train(tmp_path, corpus=corpus, lexicon=nouns, **options))
    assert table in [
        tensor.name for tensor in load_model(usage[usage.index("--model") + 1]).tensors
    ]
    listing = manifest(tmp_path)[table]
    before, *_, after = listing["provenance"]["held_out_loss"]
    assert listing["shape"] == [16] * order
    assert after < 0.75 * before


@pytest.mark.parametrize(("form", "error"), [("dense", 1e-4), ("low-rank", 1e-3)])
def test_analytic_tensors(tmp_path, corpus, nouns, form, error):
    for method in ("relational", "kronecker"):
        train(
            tmp_path, corpus=corpus, lexicon=nouns, method=method, words=["Eat"], form=form, rank=3
        )
    lexicon = Lexicon.open(tmp_path)
    rows = [block.split("\n") for block in corpus.read_text().split("\n\n") if "\teat\t" in block]
    subjects, objects = (lexicon.word_vectors([r[i].split("\t")[1] for r in rows]) for i in (0, 3))
    (eat,) = lexicon.word_vectors(["eat"])
    for name, expected in (
        ("relational", subjects.T @ objects),
        ("kronecker", torch.outer(eat, eat)),
    ):
        assert lexicon.tables[name].keys == ["eat"]
        assert_close(lexicon.tables[name].dense(torch.tensor([0]))[0], expected.numpy(), error)


def test_a_cube_learns_its_clause_from_counts_and_needs_only_one_argument(tmp_path, corpus):
    Counts.of(extract([corpus]), TRANSITIVE).save(counts := tmp_path / "counts.npz")
    train(tmp_path / "out", corpus=counts, category="verb", predict="clause|s,o", rank=32, epochs=3)
    composer, nouns = Composer.load("cube", tmp_path / "out"), ["fish", "apple", "bread"]
    for phrase in ("{dog|NP {eat|TV fish|NP}}", "{eat|TV fish|NP}", "{eat|TV bread|NP}"):
        scores = composer.lexicon.word_vectors(nouns).numpy() @ composer.encode(tree(phrase))
        assert nouns[scores.argmax()] in phrase


def test_centring_removes_the_maps_mean_output(tmp_path, corpus, nouns):
    with pytest.raises(CcgcompError, match="train --category verb first"):
        train(tmp_path, lexicon=nouns, method="centring")
    train(tmp_path, corpus=corpus, lexicon=nouns, category="verb", epochs=1)
    train(tmp_path, lexicon=tmp_path, method="centring")
    tables = Lexicon.open(tmp_path).tables
    (centring,) = tables["centring"].whole()
    (mean,) = tables["from_subject_mean"].whole() + tables["from_object_mean"].whole()
    assert (centring @ mean).norm() < 1e-5 * mean.norm()
    assert torch.linalg.eigvalsh(centring)[1:].tolist() == pytest.approx([1] * 15, abs=1e-5)


RUNS = {
    "noun": {"category": "noun", "dim": 8},
    "dense": {"category": "verb", "form": "dense"},
    "shared": {"category": "verb", "form": "shared-factor"},
    "code": {"method": "code", "dim": 8},
}


@pytest.mark.parametrize("run", RUNS)
def test_an_interrupted_run_resumes_to_the_same_result(tmp_path, corpus, nouns, monkeypatch, run):
    options = {
        "corpus": corpus,
        "lexicon": nouns if run in ("dense", "shared") else None,
        "epochs": 3,
        **RUNS[run],
    }
    train(tmp_path / "whole", **options)
    train(tmp_path / "other", **options, seed=1)
    save, saved = fitting._Checkpoint.save, []

    def save_then_stop(*given):
        saved.append(save(*given))
        if len(saved) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(fitting._Checkpoint, "save", save_then_stop)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "resumed", **options)
    assert not (tmp_path / "resumed/manifest.json").exists()
    with pytest.raises(CcgcompError, match="other settings"):
        train(tmp_path / "resumed", **options, seed=1, resume=True)
    train(tmp_path / "resumed", **options, resume=True)
    assert (
        manifest(tmp_path / "resumed")
        == manifest(tmp_path / "whole")
        != manifest(tmp_path / "other")
    )
    assert len(saved) == (6 if options["lexicon"] else 3)


def test_divergence_leaves_the_lexicon_as_it_was(tmp_path, corpus, nouns):
    train(tmp_path, corpus=corpus, lexicon=nouns, category="verb", epochs=1)
    before = manifest(tmp_path)
    with pytest.raises(CcgcompError, match="diverged"):
        train(tmp_path, corpus=corpus, lexicon=nouns, category="verb", learning_rate=1e30)
    assert manifest(tmp_path) == before


def test_cubes_that_cannot_fit_are_refused_with_their_size(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=4e8))
    with pytest.raises(
        LimitError, match=r"3 dense tensors of shape 256 x 256 x 256 would take 0\.2 GB"
    ):
        train(
            tmp_path, corpus=corpus, category="verb", predict="sentence|subject,object", subsample=0
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"category": "adverbial"}, "unknown category"),
        ({"category": "X/X"}, "is a pattern"),
        ({"category": "verb", "predict": "object|object"}, "before the bar"),
        ({"category": "verb", "predict": "objcet|subject"}, "did you mean 'object'"),
        ({"category": "verb", "epoch": 1}, "did you mean 'epochs'"),
        ({"category": "verb", "words": ["zork"]}, "none of the listed words"),
        ({"category": "adjective"}, "give some text with --corpus"),
        ({"category": "noun"}, "give a --corpus"),
    ],
)
def test_bad_requests(tmp_path, settings, message):
    with pytest.raises(CcgcompError, match=message):
        train(tmp_path, **settings)


def test_a_recipes_steps_build_on_each_other(tmp_path, corpus):
    steps = '[[steps]]\ncategory = "noun"\ndim = 6\n[[steps]]\ncategory = "verb"\n'
    (tmp_path / "r.toml").write_text(f'corpus = ["{corpus.name}"]\nepochs = 1\n{steps}')
    train(tmp_path / "out", recipe=tmp_path / "r.toml", data_dir=corpus.parent)
    assert manifest(tmp_path / "out")["from_object"]["shape"] == [6, 6]


@pytest.mark.parametrize(
    ("category", "applied"),
    [
        ("adverb", "adverb[quietly]("),
        ("verb-preposition", "verb_preposition[in](park, "),
        ("control", "control[want]("),
        (r"(NP\NP)/(S\NP)", "np_under_np_over_s_under_np[who]("),
    ],
)
def test_a_category_that_takes_functions_is_trained_and_then_read(tmp_path, category, applied):
    sentences = (
        "child/N/2/nsubj play/V/0/root quietly/R/2/advmod in/P/5/case park/N/2/obl",
        "big/A/2/amod child/N/3/nsubj want/V/0/root to/TO/5/aux play/VB/3/xcomp",
        "big/A/2/amod dog/N/5/nsubj who/W/4/nsubj bark/V/2/relcl sleep/V/0/root",
    )
    (corpus := tmp_path / "text.conllu").write_text(conllu(*map(dependency_tree, sentences * 20)))
    output = tmp_path / "out"
    *_, model, text = shlex.split(
        train(output, corpus=corpus, category=category, subsample=0, rank=4)
    )
    text = "dogs who bark" if "who" in applied else text
    assert applied in str(Composer.load(model, output).network(text))


def test_a_recipe_trains_the_verbs_of_its_benchmarks(tmp_path, corpus, nouns):
    (tmp_path / "eval/SimVerb-3500").mkdir(parents=True)
    (tmp_path / "eval/SimVerb-3500/SimVerb-500-dev.txt").write_text(
        "eat\tdrive\tV\t1\neat\tdine\tV\t8\n"
    )
    (recipe := tmp_path / "r.toml").write_text(
        'category = "verb"\nverbs_of = ["simverb-dev"]\nepochs = 1'
    )
    train(tmp_path / "out", recipe=recipe, data_dir=tmp_path, corpus=corpus, lexicon=nouns)
    assert set(Lexicon.open(tmp_path / "out").tables["from_subject"].keys) == {"eat", "drive"}
