"""`ccgcomp lexicon add`."""

import numpy as np
import pytest
import torch

from ccgcomp import Composer
from ccgcomp.corpus.glossaries import read_descriptions
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import own_words, train

WORDS = ["dog", "bark", "tail", "database", "query", "table", "the"]


@pytest.fixture
def small(tmp_path):
    rows = {"vector": torch.eye(len(WORDS), 200), "own": torch.ones(len(WORDS), 3)}
    tables = {name: Dense(WORDS, {"weights": weights}) for name, weights in rows.items()}
    write_tables(tmp_path / "small", tables)
    return tmp_path / "small"


def nearest(folder, word):
    lexicon = Lexicon.open(folder)
    assert lexicon.find("vector", word) is not None
    return WORDS[int(lexicon.word_vectors([word])[0, : len(WORDS)].argmax())]


def test_the_shipped_lexicon_keeps_its_words_and_gains_ours(cli, tmp_path):
    (tmp_path / "words.tsv").write_text("word\tmeaning\nZqx\ta medicine for headaches\n")
    cli("lexicon", "add", "--words", tmp_path / "words.tsv", "--output", tmp_path / "ours")
    before, after = Composer.load(), Composer.load(lexicon=tmp_path / "ours")
    assert np.array_equal(before.encode("Dogs chase cats."), after.encode("Dogs chase cats."))
    assert after.compose("She took Zqx.").unknown_words == []
    assert after.similarity("Zqx", "aspirin") > before.similarity("Zqx", "aspirin") + 0.2


@pytest.mark.parametrize("line", ["Zqx\tdogs", '"zqx","dogs"', "zqx;dogs\r\n\r\n", "ZQX: dogs"])
def test_a_description_gives_the_meaning(cli, small, tmp_path, line):
    (tmp_path / "words.csv").write_text(line, "utf-8-sig")
    cli("lexicon", "add", "--words", tmp_path / "words.csv", "--output", small)
    assert nearest(small, "zqx") == "dog"
    assert Lexicon.open(small).tables["own"].keys == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "# exported on Monday\nzqx\ta dog, or a fox\nvrk\n",
        "word,meaning\nzqx,a dog, or a fox\nvrk\n",
        'Our glossary\n\nTerm,Definition\nzqx,"a dog, or a fox"\nvrk,\n',
        "Values\t\nword\tmeaning\tauthor\nzqx\ta dog, or a fox\tAnna\nvrk\t\tBen\n",
        '1,zqx,"a dog, or a fox"\n2,vrk\n',
        "description;word\na dog, or a fox;zqx\n;vrk\n",
    ],
)
def test_a_glossarys_layouts(tmp_path, text):
    (tmp_path / "words.csv").write_text(text)
    assert read_descriptions(tmp_path / "words.csv") == {"zqx": "a dog, or a fox", "vrk": ""}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Glossary\nzqx\ta dog\nvrk\ta fox\n", "'Glossary'"),
        ("Norvex,\nzqx,a dog\nvrk,a fox\n", "'Norvex'"),
        ("Our own words\n\nzqx\nvrk\n", "'Our own words'"),
        ("Zqx\nvrk\n", None),
        ("a big dog\tzqx\na fox, red\tvrk\n", None),
    ],
)
def test_a_title_is_no_word_and_the_guess_is_said(tmp_path, caplog, text, title):
    (tmp_path / "words.txt").write_text(text)
    assert list(read_descriptions(tmp_path / "words.txt")) == ["zqx", "vrk"]
    assert f"words.txt:1: {title} is taken for a title" in caplog.text if title else not caplog.text


def test_a_corpus_gives_the_words_and_their_meanings(cli, small, tmp_path):
    (tmp_path / "text.txt").write_text("Zqx dogs\nVrk database\n1234 queries\n" * 3 + "Once")
    options = "--corpus", tmp_path / "text.txt", "--lexicon", small
    result = cli("lexicon", "add", *options, "--output", tmp_path / "ours")
    assert "2 more words: zqx, vrk" in result.stdout
    assert [nearest(tmp_path / "ours", word) for word in ("zqx", "vrk")] == ["dog", "database"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("dog", "nothing to add"), ("zqx\nbig dog", "words.txt:2: 'big dog'"), ("\n", "no words")],
)
def test_a_bad_list_changes_nothing(cli, small, tmp_path, text, cause):
    (tmp_path / "words.txt").write_text(text)
    manifest = (small / "manifest.json").read_text()
    result = cli("lexicon", "add", "--words", tmp_path / "words.txt", "--output", small)
    assert result.exit_code and cause in result.stderr
    assert (small / "manifest.json").read_text() == manifest


def test_another_lexicon_is_not_replaced(cli, small, tmp_path):
    for word in ("zqx", "vrk"):
        (tmp_path / "words.txt").write_text(word)
        options = "--words", tmp_path / "words.txt", "--lexicon", small
        result = cli("lexicon", "add", *options, "--output", tmp_path / "ours")
    assert result.exit_code and "holds another lexicon" in result.stderr
    assert Lexicon.open(tmp_path / "ours").vectors.keys == [*WORDS, "zqx"]


def test_training_adds_to_a_lexicon_with_our_words(cli, tmp_path):
    (tmp_path / "words.txt").write_text("zqx")
    cli("lexicon", "add", "--words", tmp_path / "words.txt", "--output", tmp_path / "ours")
    train(tmp_path / "ours", method="kronecker", words=["play"])
    assert Lexicon.open(tmp_path / "ours").vectors.keys[-1] == "zqx"


def test_two_runs_at_once_both_count(cli, small, tmp_path, monkeypatch):
    def add(words):
        (path := tmp_path / words[:3]).write_text(words)
        return cli(
            "lexicon", "add", "--words", path, "--lexicon", small, "--output", tmp_path / "both"
        )

    def write_after_a_rival(*given):
        monkeypatch.undo()
        assert add("vrk\nblorp").exit_code == 0
        own_words.write_extended(*given)

    monkeypatch.setattr(own_words, "write_extended", write_after_a_rival)
    assert add("zqx\nblorp").exit_code == 0
    assert Lexicon.open(tmp_path / "both").vectors.keys == [*WORDS, "vrk", "blorp", "zqx"]


def test_a_model_with_its_own_vectors_gets_the_words(cli, small, tmp_path):
    (tmp_path / "data.csv").write_text("text,label\nthe dog,a\nthe table,b\n")
    run = {"model": "additive", "method": "classify", "epochs": 1, "held_out": 0}
    train(small, lexicon=small, data=tmp_path / "data.csv", train="declared,vector", **run)
    (tmp_path / "words.tsv").write_text("zqx\tdog\nvrk store\tdatabase\n")
    cli("lexicon", "add", "--words", tmp_path / "words.tsv", "--output", small)
    composer = Composer.load("additive", small)
    assert composer.lexicon.stored_name("vector") != "vector"
    assert composer.encode(["zqx", "vrk store"])[:, : len(WORDS)].argmax(1).tolist() == [0, 3]


def test_a_term_of_several_words_is_read_as_one(cli, small, tmp_path):
    (tmp_path / "words.tsv").write_text("Dog  table\ta query\nzqx\ta tail\n")
    cli("lexicon", "add", "--words", tmp_path / "words.tsv", "--output", small)
    composer = Composer.load("additive", small)
    (term,) = composer.lexicon.word_vectors(["dog table"]).numpy()
    np.testing.assert_allclose(composer.encode(["dog table", "Dog tables"]), [term] * 2, atol=1e-6)
    assert not composer.encode("table dog")[WORDS.index("query")]


@pytest.mark.parametrize("linked", ["own.*", "apt.npz"])
def test_a_link_copies_no_other_file_into_the_output(small, tmp_path, cli, linked):
    (secret := tmp_path / "secret").write_text("the secret")
    link = next(small.glob(linked), small / linked)
    link.unlink(missing_ok=True)
    link.symlink_to(secret)
    (tmp_path / "words.txt").write_text("zqx")
    paths = "--lexicon", small, "--output", tmp_path / "out"
    for command in (
        ["lexicon", "add", "--words", tmp_path / "words.txt"],
        ["train-lexicon", "--method", "kronecker"],
    ):
        result = cli(*command, *paths)
        assert result.exit_code and link.name in result.stderr and not (tmp_path / "out").exists()
