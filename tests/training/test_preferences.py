import pytest
import torch
from toys import model_file, tree

from ccgcomp import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.training import train

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=CUDA)])
def test_a_fit_estimates_pmi(corpus, nouns, tmp_path, device):
    train(tmp_path / "out", method="preferences", corpus=corpus, lexicon=nouns, device=device)
    model = model_file(tmp_path, """
        import "function-words.ccg"
        tensor wants_object of TV : V
        tensor object_features : V -> V
        entry TV = fun obj subj -> dot(wants_object, relu(object_features(unit(obj)))) * unit(obj)
    """)  # fmt: skip
    composer = Composer.load(model, tmp_path / "out")

    def fit(verb, noun):
        vector = composer.encode(tree(f"{noun}|NP"))
        found = composer.encode(tree(f"{{{verb}|TV {noun}|NP}}"))
        return found @ vector / (vector @ vector) ** 0.5

    # One verb of three takes each object, so the PMI is log 3, and otherwise minus infinity.
    assert [fit("eat", "bread"), fit("drive", "bus")] == pytest.approx([1.1, 1.1], abs=0.2)
    assert max(fit("drive", "bread"), fit("eat", "bus"), fit("write", "fish")) < -2


def test_preferences_need_text(tmp_path):
    with pytest.raises(CcgcompError, match="--corpus"):
        train(tmp_path, method="preferences")
