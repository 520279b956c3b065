"""`ccgcomp lexicon add`."""

import numpy as np
import pytest
import torch

from ccgcomp import Composer
from ccgcomp.corpus.glossaries import read_descriptions
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import train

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
