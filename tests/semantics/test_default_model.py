"""What the default model tells apart."""

import numpy as np
import pytest
from toys import model_file, tree

from ccgcomp import Composer


@pytest.fixture(scope="module")
def composer():
    return Composer.load()


def test_a_model_that_imports_it_may_use_its_names(composer, tmp_path):
    source = """
        import "default.ccg"
        def plain = {topic: weighted, event: neutral, roles: neutral, head: word,
            undergoes: neutral, words: rarity * beyond(word, word)}
        entry "mine" : TV = fun obj subj ->
            fit(subj, obj) * negated(inner(clause(subj, again(obj)))) + related(subj, plain)
        entry "my" : (NP\\NP)/NP = fun obj noun ->
            described(placed(after(source(obj)), noun), oblique(restricted(fun n -> n, noun), obj))
    """
    mine = Composer.load(model_file(tmp_path, source))
    assert np.array_equal(mine.encode("Dogs chase cats."), composer.encode("Dogs chase cats."))


@pytest.mark.parametrize(
    "frame",
    [
        "{} praised Anna and {} blamed Ben",
        "Anna praised {} and Ben blamed {}",
        "we spoke to {} about {}",
        "she worked with {} for {}",
    ],
)
def test_roles_belong_to_their_verbs_and_prepositions(composer, frame):
    nouns = ("the lawyer", "the farmer")
    texts = frame.format(*nouns), frame.format(*nouns[::-1])
    assert composer.similarity(*texts) < 0.96 < Composer.load("default-topic").similarity(*texts)


def test_two_unknown_names_may_trade_roles(composer):
    assert composer.compose("Zorvath sued Obuya.").unknown_words == ["Zorvath", "Obuya"]
    assert composer.similarity("Zorvath sued Obuya.", "Obuya sued Zorvath.") < 0.9


def test_numbers_and_spellings_are_one(composer):
    texts = [f"She counted {end}." for end in ("9,000 colours", "nine thousand colors")]
    assert composer.similarity(*texts) == pytest.approx(1)
    assert composer.similarity(texts[0], "She counted 900 colours.") < 0.99


@pytest.mark.parametrize("text", ["run", "there is", "of", "red", "Dogs chase dogs."])
def test_no_part_outweighs_its_parameter(composer, text):
    lengths = np.linalg.norm(composer.encode(text).reshape(3, -1), axis=1)
    params = composer.model.params
    assert lengths[0] == pytest.approx(1)
    assert lengths[1] <= params["event"] + 1e-6 and lengths[2] < params["roles"]


def test_a_key_with_nothing_bound_to_it_adds_nothing(composer):
    _, event, roles = composer.encode(tree("chase|TV")).reshape(3, -1)
    assert event / np.linalg.norm(event) == pytest.approx(roles / np.linalg.norm(roles), abs=1e-5)


def test_parameters_of_one_make_a_swap_count_as_much_as_the_topic():
    composer = Composer.load(params={"objects": 1, "roles": 1})
    texts = ["The tenant sued the landlord.", "The landlord sued the tenant.", "Dogs chase dogs."]
    one, other, same = composer.encode(texts)[:, 512:]
    assert one @ other == pytest.approx(-1, abs=0.03) and not same.any()
