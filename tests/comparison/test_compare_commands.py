"""`ccgcomp compare`, and `search` and `eval` where they compare."""

import csv
import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from ccgcomp.corpus.paraphrases import Edit, Triple
from ccgcomp.evaluation import evaluate
from ccgcomp.evaluation.datasets import load_dataset, of_edits, of_triples
from ccgcomp.evaluation.metrics import statistic

SAW, SWAP, PASSIVE = "The owl saw the fox.", "The fox saw the owl.", "The fox was seen by the owl."
FIGURE = re.compile(r"\d\.\d\d")


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_text_form_marks_the_words(cli):
    verdict, *rest = cli("compare", SAW, "The owl never saw the fox.").stdout.splitlines()
    assert verdict.startswith("different (score 0.0")
    assert rest == [
        "  The owl [saw] the fox.",
        "  The owl [never saw] the fox.",
        '  negation: "saw" -> "never saw"',
        "  they contradict each other",
    ]


def test_the_manuals_examples(cli):
    page = (Path(__file__).parents[2] / "docs/compare.md").read_text("utf-8")
    examples = re.findall(r"^\$ ccgcomp (.*)\n((?:[^$`].*\n)+)", page, re.M)
    assert examples
    for command, shown in examples:
        printed = cli(*shlex.split(command)).stdout
        assert FIGURE.sub("", printed) == FIGURE.sub("", shown)
        figures = (list(map(float, FIGURE.findall(text))) for text in (printed, shown))
        assert np.allclose(*figures, atol=0.02)
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})


def test_json(cli):
    (record,) = records(cli("compare", SAW, SWAP, "--format", "json"))
    assert list(record) == [
        "first",
        "second",
        "verdict",
        "score",
        "similarity",
        "differences",
        "alignment",
        "entailment",
    ]
    owl, fox = ({"text": text, "start": 4, "end": 7} for text in ("owl", "fox"))
    assert record["differences"] == [
        {"kind": "roles", "first": owl, "second": fox, "relation": "other"}
    ]
    assert record["alignment"][0] == [owl, {"text": "owl", "start": 16, "end": 19}]


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("{0}\t{1}\n{0}\t{2}\n", []),
        ("\ufeffkind;first;second;expected\r\nx;{0};{1};different\r\ny;{0};{2};same\r\n", []),
        ("id,new,old,note\n1,{1},{0},a b\n2,{2},{0},c d\n", ["--columns", "old,new"]),
    ],
)
def test_tables_of_pairs(cli, tmp_path, table, flags):
    (path := tmp_path / "pairs.csv").write_bytes(table.format(SAW, SWAP, PASSIVE).encode())
    results = records(cli("compare", "--input", path, "--format", "json", *flags))
    assert [(each["first"], each["verdict"]) for each in results] == [
        (SAW, "different"),
        (SAW, "same"),
    ]


def test_a_failed_row_keeps_its_place_and_cells_stay_text(cli, tmp_path):
    (path := tmp_path / "pairs.tsv").write_text(
        f"first\tsecond\n=1+1 owls\t{SAW}\n{SAW}\t\n{SAW}\t{SWAP}\n"
    )
    result = cli("compare", "--input", path, "--output", tmp_path / "out.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert result.exit_code == 1 and "pairs.tsv:3" in result.stderr
    assert rows[0]["first"] == "'=1+1 owls" and rows[1]["error"] and not rows[1]["verdict"]
    assert rows[2]["differences"] == 'roles: "owl" -> "fox"'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SAW], "give two texts"),
        ([SAW, ""], "Error"),
        (["--input", "lines.txt"], "no row has two texts"),
    ],
)
def test_refusals(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lines.txt").write_text(f"{SAW}\n{SWAP}\n")
    result = cli("compare", *arguments)
    assert result.exit_code and message in result.stderr and not result.stdout


def test_search_puts_a_paraphrase_and_a_fuller_line_before_a_swap(cli, tmp_path):
    lines = [SWAP, "It rained.", "The owl saw the fox near the old barn at midnight.", PASSIVE]
    (path := tmp_path / "lines.txt").write_text("\n".join(lines))
    command = "search", SAW, "--in", path, "--model", "additive", "--format", "json"
    hits = records(cli(*command))
    assert [hit["line"] for hit in hits] == [4, 3, 1, 2]
    assert hits[2]["comparison"]["differences"][0]["kind"] == "roles"
    assert [hit["line"] for hit in records(cli(*command, "--by-vector"))][2:] == [3, 2]


def test_the_metrics():
    edits = of_edits("edits", [Edit("a", "b", is_same) for is_same in (True, True, False, False)])
    scores = np.array([0.9, 0.4, 0.4, 0.1])
    assert statistic("auc", edits, scores).value == 3.5 / 4
    assert statistic("verdicts", edits, scores).value == 3 / 4
    triples = of_triples("triples", [Triple("a", "b", "c")] * 3)
    scores = np.array([0.9, 0.1, 0.2, 0.5, 0.1, 0.6, 0.5, 0.5, 0.1])
    assert statistic("triples", triples, scores).value == pytest.approx(1 / 3)


def test_eval_scores_triples_and_edits_by_score_and_ratings_by_similarity(tmp_path):
    files = {
        "triples.tsv": f"kind\tsentence\tparaphrase\tnear_miss\nswap\t{SAW}\t{PASSIVE}\t{SWAP}\n",
        "edits.csv": f"first,second,expected\n{SAW},{PASSIVE},same\n{SAW},{SWAP},different\n",
        "ratings.csv": f"{SAW},{PASSIVE},5\n{SAW},The owl saw the big wolf.,3\n{SAW},It rained.,0\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    results = evaluate([tmp_path / name for name in files], ["compare:additive"])
    assert [(each.metric, round(each.score, 6)) for each in results] == [
        ("triples", 1),
        ("verdicts", 1),
        ("spearman", 1),
    ]
    assert results[1].items[1][3] < 0.1 and results[2].items[1][3] > 0.3


def test_the_published_files(shared_data):
    paws, captions = (
        load_dataset(name, shared_data / "eval") for name in ("paws-dev", "sugarcrepe-swap-att")
    )
    assert (len(paws.pairs), paws.metric) == (8000, "auc")
    assert (len(captions.pairs), captions.metric) == (3 * 666, "triples")
