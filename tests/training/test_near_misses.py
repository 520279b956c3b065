from itertools import permutations
from random import Random

import pytest

from ccgcomp import Composer
from ccgcomp.training import train
from ccgcomp.training.learning.near_misses import near_misses


@pytest.fixture(scope="module")
def misses():
    composer = Composer.load("additive")
    return lambda text: near_misses(composer.compose(text).term, Random(0))


@pytest.mark.parametrize(
    ("text", "kind", "miss"),
    [
        ("The tenant sued the landlord.", "roles", "The landlord sued the tenant."),
        ("She thanked him.", "roles", "He thanked her."),
        ("We flew from Paris to Rome.", "roles", "We flew from Rome to Paris."),
        ("An old man drove a red car.", "roles", "A red man drove an old car."),
        ("The bank approves loans.", "negation", "The bank does not approve loans."),
        ("The door is open.", "negation", "The door is not open."),
        ("I can't come.", "negation", "I can come."),
        ("You must leave.", "modality", "You may leave."),
        ("He wrote a book.", "modality", "He may have written a book."),
        ("They sold nine thousand cars.", "quantity", "They sold 13500 cars."),
        ("We left before noon.", "circumstance", "We left after noon."),
        ("He fell because he ran.", "link", "He ran because he fell."),
    ],
)
def test_a_near_miss(misses, text, kind, miss):
    assert (kind, miss) in misses(text)


@pytest.mark.parametrize("text", ["Paris is the capital.", "Dogs chase dogs.", "Hello", "?"])
def test_a_swap_that_changes_nothing_is_left_out(misses, text):
    assert "roles" not in dict(misses(text))


def test_pairs_learns_from_near_misses_that_it_generates(tmp_path):
    nouns = ["dog", "cat", "farmer", "lawyer", "child"]
    rows = [f"The {a} saw the {b}.\tA {a} noticed a {b}." for a, b in permutations(nouns, 2)]
    (tmp_path / "groups.tsv").write_text("\n".join(rows))

    def roles(**settings):
        folder = tmp_path / str(len(settings))
        options = {"model": "default", "train": "roles", "examples": 12, "held_out": 0, **settings}
        train(folder, method="pairs", data=tmp_path / "groups.tsv", batch_size=1, **options)
        return Composer.load(lexicon=folder).model.params["roles"]

    assert roles(near_misses="roles") > roles()
