import json
import re
import subprocess
import sys

import numpy as np
import pytest
from toys import assert_close, model_file
from trees import CONSTRUCTIONS, conllu, dependency_tree

from ccgcomp import Composer
from ccgcomp.analysis import search
from ccgcomp.cli import main

COMMANDS = main.list_commands(None)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_compose_shows_categories_spaces_and_the_vector(cli):
    lines = cli("compose", "children play ball", "--model", "cas").stdout.splitlines()
    assert [line.split() for line in lines[:3]] == [
        ["children", "play", "ball"],
        ["N", r"(S[dcl]\NP)/NP", "N"],
        ["V", "V⊗V⊗V", "V"],
    ]
    assert lines[-4].startswith("vector     256 dimensions")


def test_compose_as_json(cli):
    (record,) = records(cli("compose", "children play ball", "--format", "json"))
    assert record.keys() >= {
        "text",
        "category",
        "derivation",
        "fallback",
        "vector",
        "tokens",
        "relations",
    }
    assert record["tokens"][0] == {
        "word": "children",
        "lemma": "child",
        "category": "N",
        "backoff": None,
        "start": 0,
        "end": 8,
        "monotonicity": "none",
    }
    assert {token["backoff"] for token in record["tokens"]} == {None}
    assert record["relations"][0] == {"predicate": "play", "role": "subject", "argument": "child"}
    assert_close(record["vector"], Composer.load().encode(["children play ball"])[0])


def test_every_input_line_has_a_row(cli, tmp_path):
    text = "\ufeffdogs bark\r\n\r\n" + "!" * 3000 + "\r\ncats sleep"
    (tmp_path / "in.txt").write_bytes(text.encode())
    result = cli("compose", "--input", tmp_path / "in.txt", "--output", tmp_path / "out.npy")
    rows = np.load(tmp_path / "out.npy")
    assert result.exit_code == 1 and "in.txt:3: a word may have at most" in result.stderr
    assert np.isnan(rows).all(1).tolist() == [False, True, True, False]
    assert_close(rows[[0, 3]], Composer.load().encode(["dogs bark", "cats sleep"]))
    piped = records(cli("compose", "--input", "-", "--format", "json", stdin=text.encode()))
    assert ["error" in record for record in piped] == [False, True, True, False]


@pytest.mark.parametrize("options", [[], ["--format", "json"]])
def test_compose_reads_back_what_parse_writes(cli, tmp_path, options):
    text = "I saw the man with a telescope."
    (tmp_path / "parses").write_text(cli("parse", text, "--nbest", 3, *options).stdout)
    composed = records(cli("compose", "--derivations", tmp_path / "parses", "--format", "json"))
    assert len(composed) == 3
    assert_close(composed[0]["vector"], Composer.load().encode(text))


def test_compose_reads_conllu(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(dependency_tree(CONSTRUCTIONS["passive"][1])))
    assert "chase --subject--> dog" in cli("compose", "--input", tmp_path / "a.conllu").stdout


def test_type(cli):
    assert cli("type", r"(s:dcl\np)/np", "--dim", 100).stdout.splitlines() == [
        r"category  (S[dcl]\NP)/NP",
        "map       V -> V -> V",
        "space     V ⊗ V ⊗ V",
        "size      100 x 100 x 100 = 1,000,000",
    ]
    assert "= 1,000\n" in cli("type", r"S\NP", "--model", "relational", "--dim", 10).stdout


def test_check(cli, tmp_path):
    assert "param alpha = 0.5" in cli("check", "cas").stdout
    result = cli("check", model_file(tmp_path, 'import "core.ccg"\nentry N = 1\nentry VP = word'))
    assert result.exit_code == 1 and result.stderr.count("^") == 5 and "2 errors" in result.stderr


def test_similarity_and_its_explanation(cli):
    texts = "Anna sued the big bank", "The bank was sued by Anna"
    assert float(cli("similarity", *texts).stdout) == pytest.approx(
        Composer.load().similarity(*texts), abs=1e-4
    )
    (record,) = records(cli("similarity", *texts, "--explain", "--format", "json"))
    effects = {effect["word"]: effect for effect in record["effects"][0]}
    assert effects["Anna"]["effect"] > effects["the"]["effect"] == 0 > effects["big"]["effect"]
    assert effects["bank"]["roles"] == ["object(sue)"]


@pytest.mark.parametrize("first", ["dogs", "the dogs"])
def test_a_lone_content_word_accounts_for_the_score(cli, first):
    (record,) = records(cli("similarity", first, "cats", "--explain", "--format", "json"))
    assert record["effects"][0][-1]["effect"] > 0.9 * record["similarity"] > 0


@pytest.mark.xfail(strict=True, reason='the default gives "dogs" and "cats" a cosine of only .36')
@pytest.mark.parametrize("first", ["dogs", "the dogs"])
def test_a_like_word_has_a_large_effect(cli, first):
    (record,) = records(cli("similarity", first, "cats", "--explain", "--format", "json"))
    assert record["effects"][0][-1]["effect"] > 0.4


def test_an_edit_encodes_one_block_again_and_the_cache_is_bounded(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path))
    monkeypatch.setattr(search, "_BLOCK_LINES", 10)
    lines = [f"dog {number} barks" for number in range(100)]

    def blocks(lines):
        (tmp_path / "in.txt").write_text("\n".join(lines))
        cli("search", "dogs", "--in", tmp_path / "in.txt")
        return set((tmp_path / "search").iterdir())

    first = blocks(lines)
    assert len(first) > 5 and len(blocks(["cats sleep", *lines]) - first) == 1
    monkeypatch.setattr(search, "MAX_CACHE_BYTES", 0)
    assert blocks(lines) == first


@pytest.mark.parametrize("name", ["out.txt.gz", "out.bin.gz"])
def test_what_is_exported_can_be_imported(cli, tmp_path, name):
    (tmp_path / "in.txt").write_text("dog 1 0\n\xa0 0.5 2\n", encoding="utf-8")
    cli("lexicon", "import", tmp_path / "in.txt", "--output", tmp_path / "a")
    cli("lexicon", "export", tmp_path / name, "--lexicon", tmp_path / "a")
    cli("lexicon", "import", tmp_path / name, "--output", tmp_path / "b")
    printed = cli("lexicon", "export", "--lexicon", tmp_path / "b").stdout
    assert printed == "2 2\ndog 1.0 0.0\n_ 0.5 2.0\n"


def test_search_knows_roles_and_reuses_its_vectors(cli, tmp_path, monkeypatch):
    lines = [
        "The landlord sued the tenant.",
        "",
        "It rained.",
        "The landlord was sued by a tenant.",
    ]
    (tmp_path / "cases.txt").write_text("\n".join(lines))
    command = (
        "search",
        "the tenant sued the landlord",
        "--in",
        tmp_path / "cases.txt",
        "--format",
        "json",
    )
    first = records(cli(*command))
    assert [hit["line"] for hit in first] == [4, 1, 3]
    sizes, composed = [], Composer._composed
    monkeypatch.setattr(
        Composer,
        "_composed",
        lambda self, batch, terms: sizes.append(len(batch)) or composed(self, batch, terms),
    )
    assert records(cli(*command)) == first
    assert sizes == [1, 4]  # the query, and then the query and its best lines, to compare them
    assert records(cli(*command, "--model", "additive", "--by-vector"))[1]["score"] > 0.99


def test_neighbours_of_the_shipped_offsets(cli):
    printed = cli("neighbours", "write^dobj", "-n", 20).stdout.split()
    assert (
        len(
            {"book", "poem", "essay", "novel", "letter", "article", "memoir", "treatise"}
            & set(printed)
        )
        >= 2
    )


def test_lexicon_import_info_and_export(cli, tmp_path):
    (tmp_path / "glove.txt").write_text("dog 1 0\ncat 0.5 2\n")
    (tmp_path / "words").write_text("Dog; owl")
    cli("lexicon", "import", tmp_path / "glove.txt", "--output", tmp_path / "mine")
    assert (
        "1 of the 2 words"
        in cli("lexicon", "info", tmp_path / "mine", "--words", tmp_path / "words").stdout
    )
    assert (
        cli("lexicon", "export", "--lexicon", tmp_path / "mine").stdout
        == "2 2\ndog 1.0 0.0\ncat 0.5 2.0\n"
    )
    assert Composer.load(lexicon=tmp_path / "mine").encode("dogs chase cats").any()


def test_train_lexicon_needs_no_corpus_and_says_what_to_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "verbs").write_text("play\nkick\n")
    result = cli("train-lexicon", "--category", "verb", "--words", "verbs")
    assert "held-out loss" in result.stderr and "pairs/s" in result.stderr
    usage, _, scoring = result.stdout.splitlines()[-3:]
    assert scoring.endswith("--model cas --lexicon shipped --lexicon trained-lexicon")
    assert usage == '  ccgcomp compose --lexicon trained-lexicon --model cas "children play ball"'
    assert "back-off" not in cli(*usage.split(maxsplit=6)[1:-1], "children play ball").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compose", " "], "the text is empty"),
        (["compose"], "give a text"),
        (["compse"], "did you mean 'compose'"),
        (["compose", "a", "--output", "a.png"], "give --format"),
        (["compose", "a", "--lexicon", __file__], "lexicon import"),
        (["compose", "a", "--model", "cass"], "did you mean 'cas'"),
        (["compose", "a", "--model", "nowhere.ccg"], "no such model file"),
        (["compose", "a", "--lexicon", "nowhere"], "nowhere does not exist"),
        (["compose", "a", "--set", "alpha"], "NAME=NUMBER"),
        (["compose", "a", "--output", "nowhere/out.json"], "no such folder"),
        (["compose", "--input", "nowhere.txt"], "does not exist"),
        (["type", r"(S\NP"], "not closed"),
        (["type", "S/VPP"], "unknown atom VPP"),
        (["eval", "gs2012"], "did you mean 'gs2011'"),
        (["eval", "gs2011", "--data-dir", "."], "GS2011data.txt is missing"),
        (["eval", "--set", "nothing=1"], "no model here has a parameter"),
        (["train-lexicon", "--category", "verb", "--words", "nowhere"], "No such file"),
        (["neighbours", "white^amid"], "did you mean 'amod'"),
    ],
)
def test_errors_are_short(cli, arguments, cause):
    result = cli(*arguments)
    assert result.exit_code and cause in result.stderr and not result.stdout


@pytest.mark.parametrize("bad", [b"caf\xe9 1", b"cafe\0 1"])
@pytest.mark.parametrize(
    "command",
    ["compose --input", "extract --parser builtin", "eval", "lexicon import --output out"],
)
def test_bytes_that_are_not_text_are_named_by_line(cli, tmp_path, monkeypatch, command, bad):
    monkeypatch.chdir(tmp_path)
    if command == "eval":  # a table may be in Windows-1252, which has no character for this byte
        bad = bad.replace(b"\xe9", b"\x81")
    (tmp_path / "in.txt").write_bytes(b"dog 1\r\ncat 2\r\n" + bad)
    assert re.search("in.txt:3: .* not UTF-8", cli(*command.split(), "in.txt").stderr)


def test_an_error_leaves_the_output_file_alone(cli, tmp_path):
    (tmp_path / "out.json").write_text("mine")
    (tmp_path / "in.txt").write_bytes("dogs bark\n".encode("utf-16"))
    assert (
        "not UTF-8"
        in cli("compose", "--input", tmp_path / "in.txt", "-o", tmp_path / "out.json").stderr
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.json"]
    assert (tmp_path / "out.json").read_text() == "mine"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(cli, name):
    assert f"ccgcomp {name}" in cli(name, "--help").stdout.partition("Examples:")[2]


@pytest.mark.parametrize("arguments", [["--help"], ["type", "N/N"], ["check", "default"]])
def test_light_commands_import_no_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "ccgcomp", *arguments]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imported and "torch" not in imported and "numpy" not in imported


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "ccgcomp", "lexicon", "export"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_term_is_printed_for_each_text(cli):
    printed = cli("compose", "dogs chase cats", "owls hunt", "--format", "term").stdout
    assert printed.split() == ["chase@1([NP](cat@2))([NP](dog@0))", "hunt@1([NP](owl@0))"]
