"""Classifiers on the command line, and sweeps."""

import csv
import json

import pytest

from ccgcomp import CcgcompError, Composer
from ccgcomp.evaluation import evaluate
from ccgcomp.training import learn

FOOD = ["cooks bake bread", "chefs boil soup", "we eat rice", "mothers fry fish"]
IT = ["hackers write code", "users run software", "we debug programs", "engineers fix servers"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """`additive` labels a text, and `weighted-additive` says whether two have one label."""
    folder = tmp_path_factory.mktemp("classifiers")
    learn("additive", FOOD + IT, ["food"] * 4 + ["=IT"] * 4, held_out=0, output=folder, epochs=20)
    pairs = [(first, second) for first in FOOD + IT for second in FOOD + IT]
    labels = [int((first in FOOD) == (second in FOOD)) for first, second in pairs]
    learn("weighted-additive", pairs, labels, held_out=0, hidden=8, output=folder, epochs=30)
    return folder


def test_predict(cli, trained, tmp_path):
    options = "--model", "additive", "--lexicon", trained
    label, shares, text = cli("predict", "bakers cook soup", *options).stdout.strip().split("\t")
    assert (label, text) == ("food", "bakers cook soup") and shares.startswith("food 0.")
    lines = "bakers cook soup\n\nprogrammers test software\n"
    result = cli("predict", "--input", "-", "--format", "json", *options, stdin=lines)
    first, blank, last = map(json.loads, result.stdout.splitlines())
    assert [first["label"], last["label"]] == ["food", "=IT"] and "empty" in blank["error"]
    assert sum(first["probabilities"].values()) == pytest.approx(1)
    assert "no classifier for model cas" in cli("predict", "a", "--model", "cas").stderr
    (path := tmp_path / "texts.txt").write_text(lines)
    assert "is an input" in cli("predict", "--input", path, "-o", path, *options).stderr


@pytest.mark.parametrize("text", ["label\nfood\n=IT\n", "food\n=IT\n", ",food\n,=IT\n"])
def test_labels_are_not_classified(cli, trained, tmp_path, text):
    (path := tmp_path / "labels.csv").write_text(text)
    result = cli("predict", "--input", path, "--model", "additive", "--lexicon", trained)
    assert result.exit_code == 1 and "label" in result.stderr and not result.stdout


def test_predict_from_lambeqs_file_to_csv(cli, tmp_path):
    (tmp_path / "out").mkdir()
    lines = "1  cooks_N bake_TV bread_N\n0  users_N run_TV software_N\n"
    for name in ("data.txt", "out/additive-classify-curve.csv"):
        (tmp_path / name).write_text(lines)
    train = (
        "train-lexicon",
        "--method",
        "classify",
        "--model",
        "additive",
        "--output",
        tmp_path / "out",
    )
    assert "is an input" in cli(*train, "--data", tmp_path / name).stderr
    cli(*train, "--data", tmp_path / "data.txt", "--set", "epochs=20")
    options = "--model", "additive", "--lexicon", tmp_path / "out", "-o", tmp_path / "p.csv"
    cli("predict", "--input", tmp_path / "data.txt", *options)
    with (tmp_path / "p.csv").open() as file:
        rows = [(r["text"], r["label"], float(r["p(1)"]) > 0.5) for r in csv.DictReader(file)]
    assert rows == [("cooks bake bread", "1", True), ("users run software", "0", False)]


def test_predict_pairs(cli, trained, tmp_path):
    options = "--model", "weighted-additive", "--lexicon", trained
    typed = cli("predict", FOOD[0], FOOD[1], FOOD[0], IT[0], *options).stdout
    assert [line[0] for line in typed.splitlines()] == ["1", "0"]
    (path := tmp_path / "p.csv").write_text(f"first,second\n{FOOD[0]},{FOOD[1]}\n{FOOD[0]},{IT[0]}")
    assert cli("predict", "--input", path, *options).stdout == typed
    assert "two at a time" in cli("predict", FOOD[0], *options).stderr


def test_eval_on_labels(cli, trained, tmp_path):
    rows = [f"{text},food" for text in [*FOOD[:2], IT[0]]] + [f"{IT[1]},=IT"]
    (path := tmp_path / "labelled.csv").write_text("\n".join(["text,label", *rows]))
    options = "--lexicon", trained, "--format", "json", "--items", tmp_path / "items.csv"
    results = map(
        json.loads, cli("eval", path, "--model", "additive", *options).stdout.splitlines()
    )
    scores = {result["metric"]: result["score"] for result in results}
    assert scores == pytest.approx({"accuracy": 3 / 4, "macro-f1": (4 / 5 + 2 / 3) / 2})
    with (tmp_path / "items.csv").open() as file:
        assert [row["predicted"] for row in csv.DictReader(file)] == [
            "food",
            "food",
            "'=IT",
            "'=IT",
        ]
    assert "no classifier for model cas" in cli("eval", path, "--model", "cas").stderr
    with pytest.raises(CcgcompError, match="trained on pairs of texts"):
        evaluate(path, "weighted-additive", lexicon=trained)


def test_a_sweep_compiles_once_and_scores_as_set_does(monkeypatch):
    compiled, compile_ = [], Composer.compile
    monkeypatch.setattr(Composer, "compile", lambda *given: compiled.append(1) or compile_(*given))
    *swept, plain = evaluate("role-swap", ["cas", "additive"], sweep={"alpha": [0, 0.25]})
    assert [r.model for r in swept] == [
        "cas alpha=0",
        "cas alpha=0.25",
    ] and plain.model == "additive"
    (single,) = evaluate("role-swap", "cas", params={"alpha": 0.25})
    assert [item[3] for item in swept[1].items] == pytest.approx(
        [i[3] for i in single.items], abs=1e-5
    )
    assert len(compiled) == 1


def test_a_sweep_is_chosen_on_the_development_set(cli, tmp_path):
    model = tmp_path / "m.ccg"
    model.write_text('import "core.ccg"\nparam w = 1\nentry TV = fun o s -> mix(w, s, o)')
    for name, scores in (("dev.csv", (1, 5)), ("test.csv", (5, 1))):
        rows = "dogs chase cats,dogs chase cars,{}\ndogs chase cats,owls chase cats,{}"
        (tmp_path / name).write_text(rows.format(*scores))
    command = "eval", tmp_path / "test.csv", "--model", model, "--sweep", "w=1,0"
    printed = cli(*command, "--dev", tmp_path / "dev.csv", "--format", "json").stdout
    results = [
        (r["dataset"], r["model"], round(r["score"])) for r in map(json.loads, printed.splitlines())
    ]
    assert results == [("dev.csv", "m w=1", -1), ("dev.csv", "m w=0", 1), ("test.csv", "m w=0", -1)]
    assert "both --set and --sweep" in cli(*command, "--set", "w=2").stderr
    assert "no model here has a parameter 'x'" in cli(*command, "--sweep", "x=2").stderr
