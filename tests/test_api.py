import numpy as np
import pytest
import torch
from toys import assert_close

from ccgcomp import CcgcompError, Composer
from ccgcomp.evaluation import evaluate
from ccgcomp.nn import ComposerModule


def test_encode_and_compose():
    composer = Composer.load()
    rows = composer.encode(text for text in ["children play ball", "red", "on the table"])
    assert (rows.dtype, rows.shape) == (np.float32, (3, composer.dim))
    assert composer.encode([]).shape == (0, composer.dim)
    composition = composer.compose("children play ball")
    assert_close(composer.encode(composition.derivation), rows[0])
    assert composition._repr_svg_().startswith("<svg")
    assert composition.derivation.to_networkx().number_of_nodes() == 7
    with pytest.raises(CcgcompError, match="empty"):
        list(composer.pipe(["fine", ""]))
    with pytest.raises(TypeError, match="NoneType"):
        composer.encode([None])


def test_names_that_the_lexicon_lacks_stay_apart():
    composer = Composer.load()
    same, swapped = (
        composer.similarity("Zelinka sued Obuya", text)
        for text in ("Obuya was sued by Zelinka", "Obuya sued Zelinka")
    )
    assert same == pytest.approx(1) and swapped < 0.8


@pytest.mark.parametrize("tables", [None, ["vector"]])
def test_a_lexicon_is_fitted_through_its_compositions(tmp_path, tables):
    texts = ["dogs chase cats", "farmers grow wheat"]
    module = ComposerModule(Composer.load("cas"), tables)
    before = module.composer.similarity(*texts)
    optimiser = torch.optim.Adam(module.parameters(), 0.01)
    for _ in range(8):
        optimiser.zero_grad()
        (-torch.cosine_similarity(*module(texts), dim=0)).backward()
        optimiser.step()
        module.save(tmp_path)
    assert Composer.load("cas", tmp_path).similarity(*texts) > before + 0.2
    assert Composer.load("cas").similarity(*texts) == pytest.approx(before)


def test_frequencies_are_not_fitted():
    assert {"vector", "frequency"}.isdisjoint(ComposerModule(Composer.load()).trained)


def test_a_verbs_arguments_pick_out_its_sense():
    composer = Composer.load()

    def prefers(obj, fitting, other):
        sentence, *rivals = (f"the woman {verb} the {obj}" for verb in ("raised", fitting, other))
        return composer.similarity(sentence, rivals[0]) > composer.similarity(sentence, rivals[1])

    assert prefers("lid", "lifted", "reared") and prefers("child", "reared", "lifted")


@pytest.mark.parametrize(
    "frame",
    [
        "{} told {} that Carl left",
        "{} said that {} left",
        "{} persuaded {} to leave",
        "{} promised {} to leave",
        "Carl persuaded {} to sue {}",
        "the money moved from {} to {}",
        "{} sings but {} does not",
    ],
)
def test_the_default_tells_a_swap_in_any_frame(frame):
    nouns = ("the dog", "the farmer")
    assert Composer.load().similarity(frame.format(*nouns), frame.format(*nouns[::-1])) < 0.96


def test_mistakes_in_python_are_named():
    composer = Composer.load("cas")
    with pytest.raises(CcgcompError, match="index 1: the text is empty"):
        list(composer.pipe(["dogs bark", ""]))
    with pytest.raises(CcgcompError, match="index 1: a word may have"):
        composer.encode(["dogs bark", "x" * 3000])
    with pytest.raises(CcgcompError, match="'alpha' must be a finite number"):
        Composer.load("cas", params={"alpha": "high"})
    assert ComposerModule(composer, "from_object").trained == ["from_object"]


def test_a_composer_can_be_evaluated():
    by_name, by_object = evaluate("role-swap", ["cas", Composer.load("cas")])
    assert by_name.items == by_object.items
