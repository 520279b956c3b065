"""`compose`, `train-lexicon` and `eval`, each leading to the next."""

import hashlib
import json
import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pytest
from toys import model_file

from ccgcomp.evaluation import datasets


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Points every benchmark at a server of this machine, and gives the folder that it serves."""
    (folder := tmp_path / "served").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for name, source in datasets.registry()["files"].items():
            url = f"http://127.0.0.1:{server.server_port}/{name.rpartition('/')[2]}"
            monkeypatch.setitem(source, "url", url)
        yield folder
        server.shutdown()


def rows_of(result):
    assert result.exit_code == 0, result.output
    rows = map(json.loads, result.stdout.splitlines())
    return {(row["dataset"], row["model"], row["lexicon"]): row for row in rows}


def test_a_trained_lexicon_is_mentioned_used_and_scored(cli, served):
    before = cli("compose", "children eat fish").stdout
    assert "default, with the shipped lexicon" in before and "trained-lexicon" not in before
    assert "V has 256 dimensions; 6V is a record of event, head" in before

    (words := served / "words.txt").write_text("devour\n")
    printed = cli("train-lexicon", "--category", "verb", "--words", words, "--set", "rank=4").stdout
    use, score = (shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("  "))
    assert "cas, with the lexicon trained-lexicon" in cli(*use).stdout
    after = cli("compose", "children eat fish").stdout
    assert after.startswith(before) and "--lexicon trained-lexicon" in after

    result = cli("eval", "--format", "json")
    rows = rows_of(result)
    assert result.stderr.count("cannot fetch") == 1
    assert {dataset for dataset, _, _ in rows} == {"role-swap", "held-out-triples"}
    assert rows["role-swap", "default", "shipped"]["generated"]
    swaps = (rows["role-swap", model, "shipped"]["score"] for model in ("default", "additive"))
    assert next(swaps) > 0.95 > 0.05 > next(swaps)
    shipped, trained = (rows["held-out-triples", "cas", n] for n in ("shipped", "trained-lexicon"))
    assert not shipped["generated"] and shipped["interval"][0] > 0.5
    assert shipped["score"] != trained["score"]
    assert rows_of(cli(*score, "held-out-triples", "--format", "json")).keys() == {
        key for key in rows if key[0] == "held-out-triples" and key[1] in ("cas", "additive")
    }


def test_a_bare_eval_fetches_the_papers_sets(cli, served, monkeypatch):
    data, registry = b"run\tjog\tV\t8\nrun\teat\tV\t1\n", datasets.registry()
    assert set(registry["papers"]) < set(registry["datasets"])
    (served / "SimVerb-500-dev.txt").write_bytes(data)
    source = registry["files"]["SimVerb-3500/SimVerb-500-dev.txt"]
    monkeypatch.setitem(source, "sha256", hashlib.sha256(data).hexdigest())
    monkeypatch.setitem(registry, "papers", ["simverb-dev"])
    result = cli("eval", "--model", "additive", "--format", "json")
    assert rows_of(result)["simverb-dev", "additive", "shipped"]["score"] == pytest.approx(1)
    assert "cannot fetch" not in result.stderr


def test_a_model_is_scored_only_on_lexicons_that_it_can_run_on(cli, served):
    path = model_file(served.parent, 'import "network.ccg"')
    (labels := served / "labels.csv").write_text("text,label\ndogs bark,a\ncats purr,b\n")
    options = "--method", "classify", "--data", labels, "--set", "epochs=1", "--set", "held_out=0"
    assert "ccgcomp eval " in cli("train-lexicon", "--model", path, *options).stdout
    rows = rows_of(cli("eval", "--format", "json"))
    assert {lexicon for _, model, lexicon in rows if model == "mine"} == {"trained-lexicon"}


def test_formulas_and_diagrams(cli, tmp_path):
    command = "compose", "children play ball", "dogs chase cats", "--model", "cube", "--format"
    assert cli(*command, "formula").stdout == "cube[play](ball, child)\n\ncube[chase](cat, dog)\n"
    cli(*command, "formula", "--output", tmp_path / "both.tex")
    assert (tmp_path / "both.tex").read_text().count(r"\text{cube}_{\text{") == 2
    texts = ElementTree.fromstring(cli(*command, "diagram").stdout).itertext()
    assert {"children", "chase"} < set(texts)
