"""Lists of words, and tables that are given where a glossary or a corpus is wanted."""

import pytest

from ccgcomp import CcgcompError
from ccgcomp.corpus.glossaries import read_descriptions, read_words
from ccgcomp.corpus.readers import corpus_files


@pytest.mark.parametrize(
    "text",
    [
        "Eat\nchase\no'clock\n",
        "eat, chase; o'clock",
        "# my own words\neat\nchase\no'clock\n",
        "eat\tto take food\nchase\tpursue\no'clock\n",
        "word,count\neat,100\nchase,20\no'clock,3\n",
        "eat\t0.5\nchase\t0.25\no'clock\t0.25\n",
        """['eat', 'chase', "o'clock"]""",
    ],
)
def test_a_list_of_words(tmp_path, text):
    (tmp_path / "words.txt").write_text(text)
    assert read_words(tmp_path / "words.txt") == {"eat", "chase", "o'clock"}


@pytest.mark.parametrize("read", [read_words, read_descriptions])
def test_a_json_object_is_refused(tmp_path, read):
    (tmp_path / "words.txt").write_text('{"zqx": "a dog",\n"vrk": "a fox"}')
    with pytest.raises(CcgcompError, match="is JSON"):
        read(tmp_path / "words.txt")


def test_columns_that_are_read_as_text_are_mentioned(tmp_path, caplog):
    caplog.set_level("INFO")
    path = tmp_path / "words.tsv"
    path.write_text("zqx\ta dog\tAnna\n")
    assert read_descriptions(path) == {"zqx": "a dog\tAnna"} and corpus_files([path]) == [path]
    description, corpus = caplog.messages
    assert (
        "words.tsv:1: every column after the first" in description and "all its columns" in corpus
    )
