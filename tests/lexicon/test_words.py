"""Numbers, spellings, and words that the lexicon lacks."""

from itertools import combinations

import numpy as np
import pytest
import torch
from torch.nn.functional import normalize
from toys import model_file

from ccgcomp import Composer
from ccgcomp.english.numerals import digits, number_spans
from ccgcomp.lexicon.spelling import standard
from ccgcomp.lexicon.store import Lexicon


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.open()


def cosine(lexicon, first, second):
    return float(torch.dot(*normalize(lexicon.word_vectors([first, second]))))


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("nine thousand", ["9000"]),
        ("9,000 or 9000.50", ["9000", "9000.5"]),
        ("twenty-five , twenty - five , twenty five", ["25"] * 3),
        ("a hundred and five", ["105"]),
        ("twelve hundred", ["1200"]),
        ("two million three hundred thousand and one", ["2300001"]),
        ("between two hundred and three hundred", ["200", "300"]),
        ("between two thousand and three thousand", ["2000", "3000"]),
        ("five and six", ["5", "6"]),
        ("one two", ["1", "2"]),
        ("2.5 billion", ["2500000000"]),
        ("zero hundred", ["0", "100"]),
        ("007 3,5 1,00 10.0.0.5 hundreds and " + "9" * 5000, []),
    ],
)
def test_numbers_are_read(text, numbers):
    assert [digits(span.value) for span in number_spans(text.split())] == numbers


def test_only_variants_are_respelt():
    british = "colour centre organise organisation defence travelled-ish grey".split()  # noqa: SIM905
    assert [standard(word) for word in british] == [
        "color", "center", "organize", "organization", "defense", "travelled-ish", "gray",
    ]  # fmt: skip
    for word in ("four", "hour", "tour", "advise", "rise", "acre", "poet", "filled", ""):
        assert standard(word) == word.replace("four", "4")


@pytest.mark.parametrize(
    "texts",
    [
        ["They sold 9,000 cars.", "They sold 9000 cars.", "They sold nine thousand cars."],
        ["They sold 2.5 million cars.", "They sold 2,500,000 cars."],
        ["They sold 98,371 cars.", "They sold 98371 cars."],
        ["Our neighbours analysed the colours.", "Our neighbors analyzed the colors."],
    ],
)
def test_a_model_may_read_standard_spellings(texts, tmp_path):
    def vectors(spelling):
        source = f'import "additive.ccg"\nspelling {spelling}'
        return Composer.load(model_file(tmp_path, source)).encode(texts)

    respelt, literal = vectors("standard"), vectors("literal")
    assert np.allclose(respelt, respelt[0], atol=1e-5)
    assert np.allclose(literal, literal[0], atol=1e-5) == ("98371" in texts[1])


def test_thousands_is_no_number(tmp_path):
    composer = Composer.load(model_file(tmp_path, 'import "additive.ccg"\nspelling standard'))
    assert np.array_equal(
        composer.encode("thousands"), Composer.load("additive").encode("thousands")
    )


def test_the_shipped_lexicon_has_rare_words_and_names(lexicon):
    assert len(lexicon.vectors.keys) >= 80_000
    assert lexicon.vectors.keys == lexicon.tables["frequency"].keys
    for word, near, far in [("ibuprofen", "aspirin", "violin"), ("ljubljana", "zagreb", "spoon")]:
        assert lexicon.find("vector", word) is not None
        assert cosine(lexicon, word, near) > cosine(lexicon, word, far) + 0.2


@pytest.mark.parametrize(
    ("word", "near"),
    [
        ("dogwalkers", "dog"),
        ("unzippable", "zip"),
        ("state-owned", "state"),
        ("hospitl", "clinic"),
        ("retry_count", "retry"),
        ("cybercriminality", "crime"),
    ],
)
def test_an_unknown_word_means_what_its_parts_do(lexicon, word, near):
    assert lexicon.find("vector", word) is None
    assert cosine(lexicon, word, near) > 0.25 > cosine(lexicon, word, "banana")


def test_unknown_names_stay_apart(lexicon):
    names = ["Zorvath", "Zorvik", "Norvex", "Norvix", "Quillfeather", "Obuya", "Kowalczuk", "X17b"]
    assert all(lexicon.find("vector", name) is None for name in names)
    cosines = [cosine(lexicon, *pair) for pair in combinations(names, 2)]
    assert max(cosines) < 0.6 and np.mean(cosines) < 0.15


@pytest.mark.parametrize("word", ["", "-", "²", "a" * 100_000, "\ud800", "١٢٣", "😀"], ids=range(7))
def test_any_word_has_a_vector(lexicon, word):
    assert float(lexicon.unknown([word]).norm()) == pytest.approx(1, abs=0.01)
