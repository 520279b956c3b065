"""Learning through the executor, on a lexicon of a few words."""

import csv
import json
import logging
import pickle
from itertools import permutations, product

import numpy as np
import pytest
import torch
from stand_in import stand_in_gpu
from toys import WORDS, model_file, tensor

from ccgcomp import CcgcompError, Composer
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.tables import Dense
from ccgcomp.nn import Classifier
from ccgcomp.training import learn, train
from ccgcomp.training.learning import weights
from ccgcomp.training.learning.corpora import sample_sentences, teacher_vectors
from ccgcomp.training.learning.trainer import ModelTrainer

DIM = 8
NOUNS, VERBS = ["dog", "cat", "child", "fish"], ["chase", "eat", "like"]
CLAUSES = [(s, v, o) for (s, o), v in product(permutations(NOUNS, 2), VERBS)]
TEXTS = [f"the {s} {v}s the {o}" for s, v, o in CLAUSES]
SUBJECTS = [subject for subject, _, _ in CLAUSES]
ROLES = """
import "function-words.ccg"
tensor W : V -> V
tensor acting of TV : V -> V else fun x -> x
param strength = 1
entry TV = fun obj subj -> W(subj) + word + strength * acting(obj)
"""


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    vectors = torch.randn(len(WORDS), DIM, generator=torch.Generator().manual_seed(0)) / DIM**0.5
    write_tables(folder, {"vector": Dense(WORDS, {"weights": vectors})})
    return folder


@pytest.fixture
def model(tmp_path):
    return model_file(tmp_path, ROLES)


@pytest.fixture
def labelled(tmp_path):
    path = tmp_path / "labelled.csv"
    path.write_text("text,label\n" + "".join(map("{},{}\n".format, TEXTS, SUBJECTS)))
    return path


def checksums(folder):
    tables = json.loads((folder / "manifest.json").read_text())["tables"]
    return {name: listing["checksum"] for name, listing in tables.items()}


def nothing(vectors):
    return 0 * vectors.sum()


def test_what_is_learnt_is_what_loads(model, lexicon, tmp_path):
    learnt = learn(
        model, TEXTS, SUBJECTS, lexicon=lexicon, output=tmp_path / "out", batch_size=8, epochs=40
    )
    assert learnt.runs[0].kept.held_out_score == 1
    loaded = Composer.load(model, tmp_path / "out")
    np.testing.assert_allclose(loaded.encode(TEXTS), learnt.composer.encode(TEXTS), atol=1e-5)
    assert loaded.model.params["strength"] == pytest.approx(learnt.params["strength"]) != 1
    assert Composer.load(model, tmp_path / "out", params={"strength": 1}).model.params == {
        "strength": 1
    }
    assert loaded.lexicon.tables["acting"].keys == VERBS
    assert "acting" in loaded.compose("the dog kicks the cat").tokens[2].backoff
    with (tmp_path / "out" / "mine-classify-curve.csv").open() as file:
        curve = list(csv.DictReader(file))
    assert [row["epoch"] for row in curve] == [str(point.epoch) for point in learnt.curve]
    assert float(curve[-1]["training_loss"]) < float(curve[1]["training_loss"]) / 2


@pytest.mark.parametrize("name", ["other", "mine"])
def test_two_models_tensors_of_one_name_do_not_collide(model, lexicon, tmp_path, name):
    (tmp_path / "second").mkdir()
    other = model_file(tmp_path / "second", ROLES.replace("W(subj)", "tanh(W(subj))"), name)
    first = learn(model, TEXTS, SUBJECTS, lexicon=lexicon, output=tmp_path / "a", epochs=2)
    second = learn(other, TEXTS, SUBJECTS, lexicon=tmp_path / "a", output=tmp_path / "a", epochs=3)
    for path, learnt in ((model, first), (other, second)):
        saved = tensor(Composer.load(path, tmp_path / "a"), "W", "")
        np.testing.assert_array_equal(saved, tensor(learnt.composer, "W", ""))
    assert "W" not in Composer.load("additive", tmp_path / "a").lexicon.tables


def test_a_run_starts_afresh_unless_it_names_its_lexicon(model, tmp_path):
    def run(**options):
        learnt = learn(model, TEXTS, SUBJECTS, output=tmp_path / "out", epochs=3, **options)
        return learnt.curve[0].held_out_loss, checksums(tmp_path / "out")

    first = run()
    assert run() == first and run(lexicon=tmp_path / "out")[0] < first[0]


def test_a_new_head_replaces_the_whole_of_the_old(model, lexicon, tmp_path, caplog):
    out = tmp_path / "out"
    learn(model, TEXTS, SUBJECTS, lexicon=lexicon, output=out, epochs=1, hidden=3)
    learnt = learn(model, TEXTS, SUBJECTS, lexicon=out, output=out, epochs=1)
    loaded = pickle.loads(pickle.dumps(Composer.load(model, out)))
    assert Classifier(loaded).predict(TEXTS) == Classifier(learnt.composer).predict(TEXTS)
    learn(model, TEXTS, loss=nothing, lexicon=out, output=out, epochs=1)
    assert "has no classifier for it" in caplog.text


def test_an_edited_or_renamed_model_keeps_what_it_learnt(model, lexicon, tmp_path, caplog):
    learnt = learn(model, TEXTS, SUBJECTS, lexicon=lexicon, output=tmp_path / "a", epochs=1)
    for path in (
        model_file(tmp_path, ROLES, "renamed"),
        model_file(tmp_path, ROLES + "param x = 1"),
    ):
        saved = tensor(Composer.load(path, tmp_path / "a"), "W", "")
        np.testing.assert_array_equal(saved, tensor(learnt.composer, "W", ""))
    assert caplog.text.count("has changed since it was trained") == 1


def test_a_tensor_starts_from_its_else(lexicon, tmp_path):
    text = """
import "function-words.ccg"
tensor own of N : V else 2 * word
tensor scaled of TV : V -> V else fun x -> word * x
tensor both : V -> V -> V else fun a b -> dot(a, u) * b
tensor bent : V -> V else fun x -> tanh(x)
tensor bias : V else neutral
tensor square of TV : V * V else outer(word, u)
tensor u : V
entry N = own
entry TV = fun obj subj -> both(scaled(obj), bent(subj)) + square(bias)
"""
    start = learn(
        model_file(tmp_path, text), TEXTS, loss=nothing, lexicon=lexicon, epochs=1
    ).composer
    np.testing.assert_allclose(tensor(start, "own", "dog"), 2 * tensor(start, "vector", "dog"))
    np.testing.assert_allclose(
        tensor(start, "scaled", "eat"), np.diag(tensor(start, "vector", "eat"))
    )
    wanted = np.eye(DIM)[:, :, None] * tensor(start, "u", "")
    np.testing.assert_allclose(tensor(start, "both", ""), wanted, atol=1e-7)
    wanted = np.outer(tensor(start, "vector", "eat"), tensor(start, "u", ""))
    np.testing.assert_allclose(tensor(start, "square", "eat"), wanted, atol=1e-7)
    assert 0 < np.abs(tensor(start, "bent", "") - np.eye(DIM)).max() < 0.2
    assert 0 < np.linalg.norm(tensor(start, "bias", "")) < 0.3


def test_factored_maps_start_near_the_identity_or_at_zero_and_are_learnt(lexicon, tmp_path):
    text = ROLES.replace("+ word", "+ extra(subj)") + "tensor extra of TV : V -> V else zeros"
    model, options = model_file(tmp_path, text), {"lexicon": lexicon, "rank": 2}
    start = learn(model, TEXTS, loss=nothing, epochs=1, **options).composer
    assert 0 < np.abs(tensor(start, "acting", "eat") - np.eye(DIM)).max() < 0.2
    assert not tensor(start, "extra", "eat").any()
    learn(model, TEXTS, SUBJECTS, output=tmp_path / "out", epochs=3, **options)
    extra = tensor(Composer.load(model, tmp_path / "out"), "extra", "eat")
    assert np.linalg.matrix_rank(extra, 1e-5) == 2


def test_a_table_of_another_shape_is_no_obstacle(lexicon, tmp_path):
    namesakes = {name: Dense([""], {"weights": torch.ones(1, 3)}) for name in ("W", "A")}
    write_tables(tmp_path / "in", namesakes, lexicon)
    model = model_file(tmp_path, ROLES + "tensor A of N/N : V -> V\nentry N/N = A")
    learn(model, TEXTS, SUBJECTS, lexicon=tmp_path / "in", output=tmp_path / "out", epochs=1)
    assert Composer.load(model, tmp_path / "out").encode("big dogs chase cats").any()
    assert checksums(tmp_path / "in").items() < checksums(tmp_path / "out").items()


def test_only_what_is_named_is_trained(model, lexicon):
    learnt = learn(
        model, TEXTS, SUBJECTS, lexicon=lexicon, train="vector", params={"strength": 2}, epochs=2
    )
    base = Composer.load("additive", lexicon)
    changed = {
        w
        for w in WORDS
        if (tensor(base, "vector", w) != tensor(learnt.composer, "vector", w)).any()
    }
    assert changed == {*NOUNS, *VERBS} and learnt.params == {"strength": 2}
    assert "acting" not in learnt.tables


def test_a_step_by_rows_is_a_step_of_the_whole_and_touches_no_other_row(
    model, lexicon, monkeypatch
):
    options = {"lexicon": lexicon, "held_out": 0, "batch_size": 100, "epochs": 3, "decay": 1}
    whole = learn(model, TEXTS, SUBJECTS, train="declared,vector", **options)
    monkeypatch.setattr(weights, "_FEW_NUMBERS", 0)
    by_rows = learn(model, TEXTS, SUBJECTS, train="declared,vector", **options)
    np.testing.assert_allclose(
        by_rows.composer.encode(TEXTS), whole.composer.encode(TEXTS), atol=1e-5
    )
    sizes, loss = [], ModelTrainer.loss

    def watched(self, batch):
        value, uses = loss(self, batch)
        sizes.extend(len(use.values) for use in uses if use.name == "vector.weights")
        return value, uses

    monkeypatch.setattr(ModelTrainer, "loss", watched)
    learn(model, TEXTS, SUBJECTS, train="vector", **options | {"batch_size": 1, "epochs": 1})
    assert set(sizes) == {3}


def test_training_stops_early_and_keeps_the_best_epoch(model, lexicon):
    wrong = TEXTS, SUBJECTS[:24] + SUBJECTS[:12]
    learnt = learn(model, TEXTS, SUBJECTS, dev=wrong, test=wrong, lexicon=lexicon, patience=3)
    run = learnt.runs[0]
    assert 0 < run.kept.epoch == run.curve[-1].epoch - 3
    assert run.test.loss == pytest.approx(run.kept.held_out_loss) != run.curve[-1].held_out_loss


def test_a_module_as_the_loss_is_trained_too(model, lexicon):
    class IsDog(torch.nn.Linear):
        def forward(self, vectors, targets):
            return (super().forward(vectors)[:, 0] - targets).square()

    loss, targets = IsDog(DIM, 1), [float(subject == "dog") for subject in SUBJECTS]
    learnt = learn(
        model, TEXTS, targets, loss=loss, lexicon=lexicon, held_out=0, batch_size=8, epochs=30
    )
    errors = loss(learnt.composer.encode(TEXTS, convert_to_tensor=True), torch.tensor(targets))
    assert errors.max() < 0.05


def test_a_resumed_run_ends_as_a_whole_one(model, lexicon, labelled, tmp_path, monkeypatch):
    options = {"method": "classify", "model": model, "data": labelled, "lexicon": lexicon}
    options |= {"epochs": 4, "dropout": 0.2, "batch_size": 8}
    train(tmp_path / "whole", **options)
    epoch, started = ModelTrainer.epoch, []

    def interrupted(self, number):
        started.append(number)
        if len(started) == 2:
            raise KeyboardInterrupt
        return epoch(self, number)

    monkeypatch.setattr(ModelTrainer, "epoch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "cut", **options)
    model.write_text(ROLES.replace("+ word", "- word"))
    with pytest.raises(CcgcompError, match="It differs in model"):
        train(tmp_path / "cut", resume=True, **options)
    model.write_text(ROLES)
    train(tmp_path / "cut", resume=True, **options)
    assert started == [0, 1, 1, 2, 3] and checksums(tmp_path / "cut") == checksums(
        tmp_path / "whole"
    )


def test_learning_in_python_is_not_resumed_on_another_device(model, lexicon, tmp_path, monkeypatch):
    options = {"lexicon": lexicon, "output": tmp_path / "cut", "epochs": 3, "held_out": 0}
    epoch = ModelTrainer.epoch
    monkeypatch.setattr(ModelTrainer, "epoch", lambda self, n: 1 / 0 if n else epoch(self, n))
    with pytest.raises(ZeroDivisionError):
        learn(model, TEXTS, SUBJECTS, device="cpu", **options)
    with stand_in_gpu(), pytest.raises(CcgcompError, match="device, which was cpu and is now cuda"):
        learn(model, TEXTS, SUBJECTS, device="cuda", resume=True, **options)


def test_rated_pairs(model, lexicon, tmp_path, caplog):
    rows = [
        (TEXTS[i], TEXTS[j], 1 + 4 * (SUBJECTS[i] == SUBJECTS[j]))
        for i, j in product(range(0, 36, 2), range(1, 36, 3))
    ]
    (tmp_path / "r.tsv").write_text("".join("{}\t{}\t{}\n".format(*row) for row in rows))
    train(
        tmp_path / "out",
        method="pairs",
        model=model,
        data=tmp_path / "r.tsv",
        lexicon=lexicon,
        learning_rate=0.1,
        batch_size=16,
    )
    cosines = Composer.load(model, tmp_path / "out").similarity(TEXTS, TEXTS)
    is_same = np.equal.outer(SUBJECTS, SUBJECTS)
    assert cosines[is_same].min() > cosines[~is_same].max()


def test_paraphrases_come_nearer_than_near_misses(model, lexicon, tmp_path):
    rows = [
        (f"the {s} chases the {o}", f"the {s} eats the {o}", f"the {o} chases the {s}")
        for s, o in permutations(NOUNS, 2)
    ]
    path = tmp_path / "groups.tsv"
    path.write_text(
        "sentence\tparaphrase\tnear miss\n" + "".join("\t".join(row) + "\n" for row in rows)
    )

    def hits(epochs, rate):
        options = {"epochs": epochs, "learning_rate": rate, "held_out": 0}
        train(tmp_path / "out", method="pairs", model=model, data=path, lexicon=lexicon, **options)
        composer = Composer.load(model, tmp_path / "out")
        return sum(composer.similarity(a, b) > composer.similarity(a, c) for a, b, c in rows)

    assert hits(1, 1e-9) < 4 and hits(30, 0.1) == len(rows)


def test_distilling_in_steps(model, lexicon, encoder, tmp_path, monkeypatch):
    (tmp_path / "corpus.txt").write_text("\n".join(TEXTS))
    teacher = encoder(NOUNS)  # which is blind to verbs
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"""method = "distil"
model = {json.dumps(str(model))}
teacher = {json.dumps(teacher)}
corpus = ["corpus.txt"]
held_out = 0
for_all_models = true
[[steps]]
train = ["strength"]
epochs = 2
[[steps]]
train = ["W", "acting"]
learning_rate = 0.3
epochs = 40
""")
    train(tmp_path / "out", recipe=recipe, data_dir=tmp_path, lexicon=lexicon)
    composer = Composer.load(model, tmp_path / "out")
    assert {"W", "acting"} < checksums(tmp_path / "out").keys() and composer.model.params[
        "strength"
    ] != 1
    monkeypatch.setattr("ccgcomp.training.learning.corpora.load_encoder", None)
    wanted = teacher_vectors(TEXTS[::-1], teacher, torch.device("cpu"))[::-1]
    cosines = composer.similarity(TEXTS, TEXTS)
    assert np.corrcoef(cosines.ravel(), (wanted @ wanted.T).ravel())[0, 1] > 0.85


def test_a_teacher_needs_no_cache(tmp_path, monkeypatch, encoder):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "file"))
    vectors = teacher_vectors(["cats", "dogs"], encoder(["dogs", "cats"]), torch.device("cpu"))
    assert vectors.tolist() == [[0, 1], [1, 0]]


def test_sentences_are_drawn_from_conllu(tmp_path):
    rows = "# text = x\n1-2\tcannot\n1\tcan\t_\n2\tnot\t_\n\n1\tDr.\t_\n2\tLee left. She\t_\n"
    (tmp_path / "a.conllu").write_text(rows)
    assert set(sample_sentences([tmp_path / "a.conllu"], 5, 8)) == {"can not", "Dr. Lee left. She"}


def test_sentences_are_drawn_in_equal_shares(tmp_path):
    (tmp_path / "a.txt").write_text(" ".join(f"Mrs. Lee has {n} cats." for n in range(100)))
    (tmp_path / "b.txt").write_text("".join(f"I saw {n} dogs\n" for n in range(20)) + "long " * 50)
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    few, many = sample_sentences(paths, 10, 8), sample_sentences(paths, 1000, 8)
    assert sum("dogs" in text for text in few) == 5 and few == many[:10] and len(many) == 120


def test_regression_draws_a_phrase_towards_its_contexts(lexicon, tmp_path):
    text = 'import "function-words.ccg"\ntensor A of N/N : V -> V\nentry N/N = A\n'
    model = model_file(tmp_path, text)
    # A big dog keeps the company of a fish, and a big cat that of a child.
    company = {
        "fish": ["pear", "apple"],
        "child": ["ball", "book"],
        "dog": ["pen"],
        "cat": ["park"],
    }
    lines = [
        f"{phrase} {verb}|S/NP\\NP {other}|NP {'.' * copy}".replace("S/NP\\NP", "(S\\NP)/NP")
        for phrase, like, copies in [
            *((f"{n}|NP", n, 9) for n in company),
            ("big|N/N dog|N", "fish", 1),
            ("big|N/N cat|N", "child", 1),
        ]
        for verb, other, copy in product(["like", "sell"], company[like], range(copies + 1))
    ]
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    options = {"held_out": 0, "learning_rate": 0.3, "epochs": 40, "phrase_length": 2}
    train(
        tmp_path / "out",
        method="regression",
        model=model,
        corpus=tmp_path / "corpus.txt",
        lexicon=lexicon,
        **options,
    )
    cosines = Composer.load(model, tmp_path / "out").similarity(["big dog", "big cat"], NOUNS)
    assert [NOUNS[index] for index in cosines.argmax(1)] == ["fish", "child"]


@pytest.mark.parametrize(
    ("extra", "labels", "options", "message"),
    [
        ("", ["x"] * 36, {}, "every text has the label 'x'"),
        ("", [None, *SUBJECTS[1:]], {}, "index 0 has no label"),
        ("", [n / 7 for n in range(36)], {}, "look like scores"),
        ("", SUBJECTS[1:], {}, "36 examples, but 35 targets"),
        ("", SUBJECTS, {"train": "actin"}, "did you mean 'acting'"),
        (
            "tensor A of N/N : V -> V\nentry N/N = A",
            SUBJECTS,
            {"train": "A"},
            "no training text reaches A",
        ),
        ("", SUBJECTS, {"train": "vector", "for_all_models": True}, "saved for one model"),
        ("output = fun s -> log(-s * s)", SUBJECTS, {}, "not finite, before training"),
    ],
)
def test_mistakes_are_reported_before_training(lexicon, tmp_path, extra, labels, options, message):
    with pytest.raises(CcgcompError, match=message):
        learn(
            model_file(tmp_path, ROLES + extra),
            TEXTS,
            labels,
            lexicon=lexicon,
            output=tmp_path / "out",
            **options,
        )
    assert not (tmp_path / "out").exists()


def test_an_unreached_tensor_is_reported(lexicon, tmp_path, caplog):
    model = model_file(tmp_path, ROLES + "tensor A : V -> V\nentry N/N = A")
    with caplog.at_level(logging.WARNING):
        learn(model, TEXTS, SUBJECTS, lexicon=lexicon, output=tmp_path / "out", epochs=1)
    assert "no training text reaches A" in caplog.text
    assert Composer.load(model, tmp_path / "out").encode("big dog").any()


def test_set_takes_settings_and_parameters_and_refuses_a_clash(cli, lexicon, labelled, tmp_path):
    model = model_file(tmp_path, ROLES.replace("strength", "decay"))
    command = ["train-lexicon", "--model", model, "--method", "classify", "--data", labelled]
    command += ["--lexicon", lexicon, "--output", tmp_path / "out", "--set", "epochs=2", "--set"]
    assert "both a setting of the trainer and a parameter" in cli(*command, "decay=0.5").stderr
    result = cli(*command, "param.decay=0.5", "--seeds", 3, "--test", labelled)
    assert "3 seeds" in result.stdout and result.stdout.count("±") == 4
    assert Composer.load(model, tmp_path / "out").model.params == {"decay": 0.5}


def test_a_class_whose_texts_all_fail_is_not_learnt_without():
    with pytest.raises(CcgcompError, match="two classes"):
        learn("additive", ["dogs bark", "", "owls hunt", ""], ["a", "b", "a", "b"])
