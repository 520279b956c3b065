"""Files given to `compose`, `parse` and `search`, as users save them."""

import gzip
import json

import numpy as np
import pytest

AUTO = r"(<T S[dcl] 1 2> (<L NP X X Mice NP>) (<L S[dcl]\NP X X slept S[dcl]\NP>) )"
CONLLU = "# text\n1\tMice\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tslept\t_\t_\tVBD\t_\t0\troot\t_\t_\n"


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("flag", "name", "text"),
    [
        ("--derivations", "a.conll", AUTO),
        ("--derivations", "a.auto.gz", AUTO),
        ("--derivations", "a.txt", CONLLU),
        ("--input", "a.conll", AUTO),
        ("--input", "a.conllu.gz", CONLLU),
        ("--input", "a.txt", CONLLU),
        ("--input", "a.txt.gz", "Mice slept"),
    ],
)
def test_a_file_is_read_whatever_it_is_called(cli, tmp_path, flag, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if ".gz" in name else text.encode())
    (record,) = records(cli("compose", flag, tmp_path / name, "--format", "json"))
    assert [token["lemma"] for token in record["tokens"]] == ["mouse", "sleep"]


def test_a_bad_byte_loses_only_its_line(cli, tmp_path):
    (path := tmp_path / "in.txt").write_bytes(b"cats sleep\ncaf\xe9 au lait\ndogs bark\n")
    result = cli("compose", "--input", path, "--format", "json")
    assert [record["vector"] is None for record in records(result)] == [False, True, False]
    assert result.exit_code == 1 and "in.txt:2: a bad byte" in result.stderr
    result = cli("search", "dogs bark", "--in", path, "--format", "json")
    assert [hit["line"] for hit in records(result)] == [3, 1] and "in.txt:2" in result.stderr


def test_second_derivations_are_read_too(cli, tmp_path):
    for word in ("dogs", "owls"):
        cli("parse", f"{word} hunt", "--output", tmp_path / word)
    both = "--derivations", tmp_path / "dogs", "--derivations", tmp_path / "owls"
    rows = cli("compose", *both, "--format", "json").stdout.splitlines()
    assert [json.loads(row)["text"] for row in rows] == ["dogs hunt", "owls hunt"]


@pytest.mark.parametrize("name", ["old.svg", "old.npy", "old.json", "old.txt", "old.tex"])
def test_a_run_that_fails_wholly_leaves_the_old_output(cli, tmp_path, name):
    (bad := tmp_path / "bad.auto").write_text("(<T S 0 2> (<L N _ _ a N>)\n" * 2)
    (old := tmp_path / name).write_text("old")
    result = cli("compose", "--derivations", bad, "--output", old)
    assert result.exit_code == 1 and "left as it was" in result.stderr
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_an_output_is_compressed_if_its_name_says_so(cli, tmp_path):
    cli("parse", "owls hunt", "--output", trees := tmp_path / "trees.auto.gz")
    cli("compose", "--derivations", trees, "--output", tmp_path / "rows.npy.gz")
    with gzip.open(tmp_path / "rows.npy.gz") as file:
        assert len(np.load(file)) == 1


def test_trees_that_are_given_as_texts_get_a_warning(cli, tmp_path):
    (tmp_path / "trees.auto").write_text("owls hunt\n")
    assert "is read whole as a text" in cli("parse", "--input", tmp_path / "trees.auto").stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'id,text\n7,"Owls hunt, often"\n,\n9,Dogs bark\n'),
        ("a.jsonl", '{"id": 7, "text": "Owls hunt, often"}\n{"text": null}\n{"text": "Dogs bark"}'),
    ],
)
def test_a_table_gives_a_row_for_each_of_its_own(cli, tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    for command in ("compose", "events"):
        result = cli(command, "--input", path, "--format", "json")
        assert [row["text"] for row in records(result)] == ["Owls hunt, often", "", "Dogs bark"]
        assert result.exit_code == 0
    found = cli("search", "dogs bark", "--in", path, "--columns", "text", "--format", "json")
    assert records(found)[0]["line"] == len(text.splitlines())


def test_what_is_said_of_a_table_is_said_once(cli, tmp_path):
    (path := tmp_path / "r.csv").write_text("a,b,score\ncafé,tea,4\nowl,pen,1\n", "cp1252")
    result = cli("eval", path, "--model", "additive")
    assert result.exit_code == 0 and result.stderr.count("read as Windows-1252") == 1
