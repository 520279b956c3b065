import bz2
import struct

import pytest

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.vector_files import read_vectors

ROWS = "dog 1 2\nnew york 3 -4e0\nwindows 95 .5 6\n7 7 8\ncafé 9 10\n"
PAIRS = {"dog": [0.5, -1.25], "1,000": [2, 0.25], "new york": [0.75, 3]}
BINARY = b"owl " + struct.pack("<2f", 1, 2) + b"\n"


def read(folder, content, name="v.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    table = read_vectors(str(folder / name))
    return dict(zip(table.keys, table.whole().tolist(), strict=True))


@pytest.mark.parametrize("text", [ROWS, "5 2\n" + ROWS, "\ufeff" + ROWS.replace("\n", " \r\n\r\n")])
def test_a_word_may_hold_spaces_and_numbers(tmp_path, text):
    vectors = read(tmp_path, text)
    assert list(vectors) == ["dog", "new york", "windows 95", "7", "café"]
    assert (vectors["new york"], vectors["windows 95"]) == ([3, -4], [0.5, 6])


@pytest.mark.parametrize(
    "text",
    [
        'dog, 0.5, -1.25\n"1,000", 2, 0.25\nnew york, 0.75, 3\n',
        ',0,1\ndog,0.5,-1.25\n"1,000",2,0.25\nnew york,0.75,3\n',
        "word;x;y\ndog;0,5;-1,25;\n1,000;2;0,25;\nnew york;0,75;3;\n",
        "word\tx\ty\ndog\t0.5\t-1.25\n1,000\t2\t0.25\nnew york\t0.75\t3\n",
        'dog,0.5,-1.25\n,,\n"1,000",2,0.25\nnew york,0.75,3\n,,\n',
        "sep=;\nword;x;y\ndog;0,5;-1,25\n1,000;2;0,25\nnew york;0,75;3\n",
        "```\ndog 0.5 -1.25\n1,000 2 0.25\nnew york 0.75 3\n```\n",
        "dog 0,5 -1,25\n1,000 2 0,25\nnew york 0,75 3\n",
        '"dog"\t"0.5"\t"-1.25"\n"1,000"\t"2"\t"0.25"\n"new york"\t"0.75"\t"3"\n',
    ],
)
def test_tables_of_vectors(tmp_path, text):
    assert read(tmp_path, text) == PAIRS


@pytest.mark.parametrize("word", [". . .", ".\u00a0.\u00a0.", "at name@domain.com", ","])
def test_the_odd_words_of_glove(tmp_path, word):
    assert read(tmp_path, f"dog 1 2\n{word} 3 4\ncat 5 6\n")[word] == [3, 4]


def test_a_guess_at_a_word_is_said_once(tmp_path, caplog):
    vectors = read(tmp_path, b"owl 1 2\ncaf\xe9 3 4\nna\xefve 5 6\nversion 2.0 7 8\n")
    assert list(vectors) == ["owl", "caf\ufffd", "na\ufffdve", "version 2.0"]
    replaced, joined = caplog.messages
    assert "v.txt:2: bytes" in replaced and "v.txt:4: a number" in joined


def test_compressed_vectors(tmp_path):
    assert read(tmp_path, bz2.compress(b"1 2\n" + BINARY), "v.bin.bz2") == {"owl": [1, 2]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + "cat 1\n", "v.txt:6: expected a word and 2 numbers"),
        (ROWS + "cat -0.5 2.5 3.5\n", "v.txt:6: expected a word and 2 numbers"),
        (ROWS + "cat nan 1\n", "v.txt:6: a number is not finite"),
        ("6 2\n" + ROWS, "first line says 6"),
        ("2 1\ndog 1 2\ncat 3 4\n", "v.txt:2: .* more numbers than there are dimensions"),
        ("0\tdog\t0.1\t0.2\n1\tcat\t0.3\t0.4\n", "v.txt:1: a column of row numbers"),
        ("0,dog,0.1,0.2\n1,cat,0.3,0.4\n", "v.txt:1: a column of row numbers"),
        ("0.1\t0.2\t0.3\n0.4\t0.5\t0.6\n", "v.txt:1: .* only numbers"),
        ("dog\tN\t0.1\t0.2\nrun\tV\t0.3\t0.4\n", "v.txt:1: another column"),
        ("dog\t1\t2\nowl\tabout 3\t4\ncat\t5\t6\n", "v.txt:2: expected a word and 2 numbers"),
        ('"new\nyork",1,2\ndog,3,4\n', "v.txt:1: expected a word and 2 numbers"),
        ("dog,\u22121,2\ncat,\u22123,4\n", "the first word would be 'dog,\u22121'"),
        ("dog 5012 0.1 0.2\ncat 377 0.3 0.4\n", "v.txt:1: a count"),
        ('"dog" 0.1 0.2\n"cat" 0.3 0.4\n', "v.txt:1: the words are in quotes"),
        ("dog: 0.1 0.2\ncat: 0.3 0.4\n", "v.txt:1: a mark follows"),
        ("dog [0.1, 0.2]\ncat [0.3, 0.4]\n", "v.txt:1: expected a word and numbers"),
        (b"1 2\n" + BINARY, "v.txt:2: .* end its name in .bin"),
        (b"\x80\x04\x95", "gensim"),
        ("", "no vectors"),
    ],
)
def test_bad_text_files(tmp_path, content, message):
    with pytest.raises(CcgcompError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (struct.pack("<2i", 793712314, 12), r"fastText model: use the \.vec"),
        (b"2 2\nowl 0.1 0.2\nbat 0.3 0.4\n", "is text"),
        (b"2 2\n" + BINARY, "cut short at vector 2"),
        (b"1 2\n" + BINARY * 2, "more than the 1 vectors"),
    ],
)
def test_bad_binary_files(tmp_path, content, message):
    with pytest.raises(CcgcompError, match=message):
        read(tmp_path, content, "v.bin")
