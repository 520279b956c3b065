import csv
import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from scipy.stats import pearsonr, spearmanr
from toys import random_lexicon

from ccgcomp.errors import CcgcompError
from ccgcomp.evaluation import datasets, evaluate, tensorsim
from ccgcomp.evaluation.metrics import agreement, statistic
from ccgcomp.evaluation.pairs import Dataset, Pair
from ccgcomp.evaluation.results import score
from ccgcomp.evaluation.scorers import Scored
from ccgcomp.language.loader import load_model
from ccgcomp_data.evaluations import structures

SIZES = {
    "ml2008": 120, "ml2010-an": 108, "ml2010-nn": 108, "ml2010-vo": 108, "gs2011": 199, "ks2013": 194,
    "ks2014": 108, "elldis": 398, "ellsim": 432, "men-verbs": 29, "simlex-verbs": 222, "verbsim": 130,
    "simverb-dev": 500, "simverb-test": 3000, "simlex": 999, "sick": 4927, "sick-trial": 500,
    "stsb-dev": 1500, "relpron-dev": 65 * 518, "sts3k-dev": 1400, "sts3k-test": 1400, "sts3k": 2800,
}  # fmt: skip


@pytest.mark.parametrize("name", SIZES)
def test_published_files_are_read_whole(shared_data, name):
    assert len(datasets.load_dataset(name, shared_data / "eval").pairs) == SIZES[name]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("gs2011", ("family provide home", "family supply home")),
        ("ks2013", ("company file account", "company register account")),
        ("ml2010-vo", ("use knowledge", "exercise influence")),
        ("relpron-dev", ("garrison", "organization that army install")),
    ],
)
def test_columns_are_put_in_sentence_order(shared_data, name, texts):
    assert datasets.load_dataset(name, shared_data / "eval").pairs[0].texts == texts


def test_the_adversarial_rows_are_test_rows(shared_data):
    hard, test = (
        datasets.load_dataset(n, shared_data / "eval") for n in ("sts3k-adversarial", "sts3k-test")
    )
    assert len(hard.pairs) > 700
    assert {pair.texts for pair in hard.pairs} < {pair.texts for pair in test.pairs}


def test_the_registrys_checksums(shared_data):
    for name, source in datasets.registry()["files"].items():
        assert (
            hashlib.sha256((shared_data / "eval" / name).read_bytes()).hexdigest()
            == source["sha256"]
        )


def rated(*ratings, firsts=None):
    pairs = zip(firsts or map(str, range(len(ratings))), ratings, strict=True)
    return Dataset(
        "toy", [Pair(first, "b", list(zip("pqr", r, strict=False))) for first, r in pairs]
    )


def test_correlations_are_scipys_in_any_resample():
    random = np.random.default_rng(0)
    ratings, scores = random.integers(1, 5, (30, 3)), random.integers(0, 9, 30) / 10
    dataset, sample = rated(*ratings), random.integers(30, size=30)
    means, drawn = ratings[sample].mean(1), scores[sample]
    expected = {
        "spearman": spearmanr(means, drawn),
        "pearson": pearsonr(means, drawn),
        "spearman-single": spearmanr(ratings[sample].ravel(), drawn.repeat(3)),
    }
    for metric, (value, _) in expected.items():
        assert statistic(metric, dataset, scores).of(
            np.bincount(sample, minlength=30)
        ) == pytest.approx(value)


def test_a_tie_is_no_hit_and_no_help():
    dataset = rated([1], [0], [1], [0], [1], [0], firsts="aabbcc")
    scores = np.array([0.9, 0.1, 0.5, 0.5, 0.2, 0.3])
    assert statistic("accuracy", dataset, scores).value == pytest.approx(1 / 3)
    assert statistic("map", dataset, scores).value == pytest.approx((1 + 0.5 + 0.5) / 3)


def test_agreement():
    assert agreement(rated([1, 2], [2, 4], [3, 5])) == pytest.approx(1)
    assert agreement(rated([1, 5], [2, 4], [3, 2])) == pytest.approx(-1)
    assert agreement(rated([1], [2], [3])) is None


def test_intervals_and_the_paired_test():
    random = np.random.default_rng(0)
    truth = random.normal(size=200)

    class Noisy:
        def __init__(self, noise):
            self.name, self.scores = str(noise), truth + noise * random.normal(size=200)

        def score(self, pairs):
            return Scored(self.scores, np.arange(200) < 150)

    good, poor = Noisy(0.5), Noisy(3)
    first, worse, same = score([rated(*truth[:, None])], [good, poor, good])
    assert worse.interval[1] < first.interval[0] < first.score < first.interval[1]
    assert (first.p_value, same.p_value, first.coverage) == (None, 1, 0.75)
    assert worse.p_value < 0.01


def test_a_file_is_fetched_once_and_checked(tmp_path, monkeypatch):
    data = b"run\tjog\tV\t8\nrun\teat\tV\t1\n"
    (tmp_path / "good").write_bytes(data)
    (tmp_path / "bad").write_bytes(data * 2)
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    source = datasets.registry()["files"]["SimVerb-3500/SimVerb-500-dev.txt"]
    monkeypatch.setitem(source, "sha256", hashlib.sha256(data).hexdigest())
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name, message in (
            ("none", r"save that file as .*SimVerb-500-dev\.txt"),
            ("bad", "SHA-256 differs"),
        ):
            monkeypatch.setitem(source, "url", f"http://127.0.0.1:{server.server_port}/{name}")
            with pytest.raises(CcgcompError, match=message):
                datasets.load_dataset("simverb-dev")
        assert datasets.at_hand() == ["role-swap", "held-out-triples"]
        monkeypatch.setitem(source, "url", f"http://127.0.0.1:{server.server_port}/good")
        datasets.load_dataset("simverb-dev")
        server.shutdown()
    assert len(datasets.load_dataset("SimVerb-dev").pairs) == 2
    assert datasets.at_hand() == ["role-swap", "held-out-triples", "simverb-dev"]


@pytest.mark.parametrize("name", tensorsim.NAMES)
def test_table_2(name):
    lexicon = random_lexicon(load_model("cube" if name == "cubesim" else "cas"))
    tables, fusion = tensorsim.NAMES[name], "middle" if "middle" in name else "late"
    points = tensorsim.centroids(lexicon, "", 3).numpy()

    def of(table, verb):
        return lexicon.tables[table].dense(torch.tensor([lexicon.find(table, verb)]))[0].numpy()

    def median(a, b):
        formula = ["i->i", "ij,pj->pi", "ijk,pk,qj->pqi"][a.ndim - 1]
        x, y = (np.einsum(formula, t, *[points] * (a.ndim - 1)) for t in (a, b))
        return np.median((x * y).sum(-1) / np.linalg.norm(x, axis=-1) / np.linalg.norm(y, axis=-1))

    weights = (0.3, 0.7) if tables[1:] else (1,)
    eat, cook = ([of(table, verb) for table in tables] for verb in ("eat", "cook"))
    if fusion == "middle":
        expected = median(*(np.tensordot(weights, tensors, 1) for tensors in (eat, cook)))
    else:
        expected = np.dot(weights, list(map(median, eat, cook)))
    pairs = [Pair(structures.verb("eat"), structures.verb(other), []) for other in ("cook", "zork")]
    scored = tensorsim.TensorScorer(name, lexicon, tables, fusion, 0.3, 3).score(pairs)
    assert scored.scores[0] == pytest.approx(expected, abs=1e-5)
    assert scored.covered.tolist() == [True, False]


def test_a_pair_whose_verb_has_no_tensor_is_not_ranked_with_the_others(tmp_path):
    rows = ["eat,devour,5", "eat,cook,3", "eat,build,1"]
    results = []
    for name, more in (("known", []), ("all", ["zork,zorks,0"])):
        (tmp_path / f"{name}.csv").write_text("\n".join([*rows, *more]))
        results += evaluate(tmp_path / f"{name}.csv", "matsim-late")
    known, both = results
    assert (both.score, both.pairs, both.coverage) == (known.score, 3, 0.75)


def test_structure_and_parser_agree(shared_data):
    given, parsed = (
        evaluate("ellsim", "cas", data_dir=shared_data / "eval", parse=p)[0] for p in (False, True)
    )
    assert (given.input, parsed.input) == ("structure", "text")
    assert (
        np.mean(
            [
                a[3] == pytest.approx(b[3], abs=1e-4)
                for a, b in zip(given.items, parsed.items, strict=True)
            ]
        )
        > 0.8
    )


def test_users_text_stays_text_in_items_and_plots(cli, tmp_path):
    (tmp_path / "r.tsv").write_text("=SUM(A1)\t<b>dog</b>\t1\n+cat & co\tzorkle\t2\ndog\tcat\t3\n")
    files = "--items", tmp_path / "items.csv", "--plot", tmp_path / "plot.svg"
    result = cli("eval", tmp_path / "r.tsv", "--model", "additive", "--format", "latex", *files)
    assert r"\%" in result.stdout
    with (tmp_path / "items.csv").open() as file:
        assert [row["first"] for row in csv.DictReader(file)] == ["'=SUM(A1)", "'+cat & co", "dog"]
    titles = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}title")
    assert titles[0].text == "=SUM(A1) | <b>dog</b>"


def test_a_sentence_encoder_is_scored_by_its_cosines(cli, encoder, tmp_path):
    rows = "dogs chase cats,cats chase dogs,1\ndogs chase cats,dogs bark,2\ndogs bark,cats sleep,3"
    (tmp_path / "pairs.csv").write_text(rows)
    name = "sentence-transformers:" + encoder(["dogs", "chase", "cats", "bark", "sleep"])
    cli("eval", tmp_path / "pairs.csv", "--model", name, "--items", tmp_path / "items.csv")
    items = csv.DictReader((tmp_path / "items.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["score"]) for row in items] == pytest.approx([1, 6**-0.5, 0], abs=1e-4)


BARS = {
    "ml2008": 0.33, "ml2010-vo": 0.65, "ml2010-nn": 0.676, "gs2011": 0.592, "ks2013": 0.37,
    "ks2014": 0.79, "elldis": 0.62, "ellsim": 0.78, "simverb-test": 0.58, "sick": 0.75,
    "sts3k-test": 0.70, "sts3k-adversarial": 0.66, "stsb-dev": 0.83,
}  # fmt: skip


def test_the_default_model_reaches_its_bars(shared_data):
    results = evaluate(BARS, ["default"], data_dir=shared_data / "eval")
    assert {r.dataset for r in results if r.score >= BARS[r.dataset]} == set(BARS)


@pytest.mark.xfail(strict=True, reason="the weights that suit whole sentences give .595 on gs2011")
def test_the_default_model_reaches_its_higher_bar(shared_data):
    (result,) = evaluate(["gs2011"], ["default"], data_dir=shared_data / "eval")
    assert result.score >= 0.60


@pytest.mark.parametrize("dataset", ["gs2011", "ks2013", "ml2008", "elldis"])
def test_the_multilinear_model_beats_the_sum(shared_data, dataset):
    summed, mapped = evaluate([dataset], ["additive", "multilinear"], data_dir=shared_data / "eval")
    assert mapped.score > summed.score


def test_tensor_scorers_find_the_verb_of_a_text(tmp_path):
    (tmp_path / "texts.csv").write_text(
        "Dogs chase cats.,A man is buying it,1\nShe sang,He sings,2"
    )
    (tmp_path / "verbs.csv").write_text("chase,buy,1\nsing,sing,2")
    texts, verbs = evaluate([tmp_path / "texts.csv", tmp_path / "verbs.csv"], "vecsim")
    assert [item[3] for item in texts.items] == [item[3] for item in verbs.items]


def test_map_is_refused_on_graded_ratings(tmp_path):
    (tmp_path / "r.csv").write_text("a,b,1\na,c,2\na,d,3")
    with pytest.raises(CcgcompError, match="right or wrong"):
        evaluate(tmp_path / "r.csv", "additive", metric="map")


def test_reports_for_programs(cli, tmp_path):
    listed = list(map(json.loads, cli("eval", "--list", "--format", "json").stdout.splitlines()))
    assert [(row["dataset"], row["at_hand"]) for row in listed[:3]] == [
        ("role-swap", True),
        ("held-out-triples", True),
        ("ml2008", False),
    ]
    paths = [tmp_path / folder / "r.csv" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("dog,cat,2\ndog,law,1\ndog,puppy,3")
    rows = list(
        csv.DictReader(
            cli("eval", *paths, "--model", "additive", "--format", "csv").stdout.splitlines()
        )
    )
    assert [row["dataset"] for row in rows] == list(map(str, paths))
    assert (
        float(rows[0]["interval_low"]) <= float(rows[0]["score"]) <= float(rows[0]["interval_high"])
    )


def test_inferences_are_scored_as_inferences_when_parsing_is_forced(tmp_path):
    (path := tmp_path / "nli.csv").write_text(
        "premise,hypothesis,label\nA red van stopped.,A van stopped.,entailment\n"
        "A van stopped.,A red van stopped.,neutral\n"
    )
    assert [item[3] for item in evaluate(path, "compare", parse=True)[0].items] == [1, 0]
