from random import Random

import pytest
from toys import DEVICES, model_file, tree
from trees import conllu, dependency_tree

from ccgcomp import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training import train


@pytest.mark.parametrize("device", DEVICES)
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
        encoded = composer.encode(tree(f"{{{verb}|TV {noun}|NP}}"))
        return encoded @ vector / (vector @ vector) ** 0.5

    # One verb of three takes each object, so the PMI is log 3, and otherwise minus infinity.
    assert [fit("eat", "bread"), fit("drive", "bus")] == pytest.approx([1.1, 1.1], abs=0.2)
    assert max(fit("drive", "bread"), fit("eat", "bus"), fit("write", "fish")) < -2


def test_the_model_that_reads_them_is_the_one_to_score(cli, corpus, nouns, tmp_path):
    options = "--corpus", corpus, "--lexicon", nouns, "--set", "epochs=1", "--output", tmp_path
    printed = cli("train-lexicon", "--method", "preferences", *options).stdout
    assert "ccgcomp eval --model additive --model default " in printed


def test_preferences_need_text(tmp_path):
    with pytest.raises(CcgcompError, match="--corpus"):
        train(tmp_path, method="preferences")


def test_too_little_text_is_warned_of(tmp_path, caplog):
    words = [
        "dog",
        "cat",
        "law",
        "tree",
        "bread",
        "car",
        "song",
        "wall",
        "king",
        "rain",
        "book",
        "road",
    ]
    random = Random(0)
    trees = (
        dependency_tree(f"{random.choice(words)}/N/2/nsubj {verb}/V/0/root {noun}/N/2/obj")
        for verb, noun in zip(
            random.choices(["eat", "see"], k=300), Lexicon.open().vectors.keys[2000:], strict=False
        )
    )
    (tmp_path / "small.conllu").write_text(conllu(*trees), encoding="utf-8")
    train(tmp_path / "out", method="preferences", corpus=tmp_path / "small.conllu")
    assert "wants_object has overfitted" in caplog.text
    assert "wants_object had 3,500 lemmas, and is replaced by a table of 2" in caplog.text
