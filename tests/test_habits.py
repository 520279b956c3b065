"""The composer under the habits of other libraries: keywords, tables, copies and threads."""

import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import joblib
import numpy as np
import pandas as pd
import pytest
import torch
from torch.utils.data import DataLoader
from toys import assert_close, model_file

from ccgcomp import CcgcompError, Composer
from ccgcomp.nn import ComposerModule
from ccgcomp.support.collector import collector_paused

TEXTS = [
    "The landlord was sued by the tenant.",
    "Anna sings and Ben does too.",
    "Zorblax gave the children a ball.",
    "white clothes",
]
COPIES = [lambda value: pickle.loads(pickle.dumps(value)), copy.deepcopy]


@pytest.fixture(scope="module")
def composer():
    return Composer.load(device="cpu")


@pytest.fixture(scope="module")
def rows(composer):
    return composer.encode(TEXTS)


@pytest.mark.parametrize("given", [pd.Series(TEXTS, [9, 3, 5, 1]), np.array(TEXTS), iter(TEXTS)])
def test_any_iterable_is_encoded_in_its_order(composer, rows, given):
    assert_close(composer.encode(given, batch_size=3), rows)


def test_the_keywords_of_sentence_transformers(composer, rows):
    unit = composer.encode(TEXTS, normalize_embeddings=True, show_progress_bar=True)
    assert_close(unit, rows / np.linalg.norm(rows, axis=1, keepdims=True))
    assert_close(composer.encode(TEXTS, convert_to_tensor=True).numpy(), rows)
    assert_close(torch.stack(composer.encode(TEXTS, convert_to_numpy=False)).numpy(), rows)
    assert_close(composer.encode(TEXTS[0], convert_to_tensor=True).numpy(), rows[0])
    with pytest.raises(CcgcompError, match="batch_size"):
        composer.encode(TEXTS, batch_size=0)


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_value_is_named_by_its_position(composer, missing):
    texts = [*TEXTS, missing]
    for use in (composer.encode, composer.compile, lambda given: composer.similarity(given, TEXTS)):
        with pytest.raises(TypeError, match="index 4"):
            use(texts)


def test_an_empty_text_is_a_row_of_zeros(composer):
    vectors = composer.encode(["a dog", "", " \n"], normalize_embeddings=True)
    assert vectors.any(1).tolist() == [True, False, False] and not composer.encode("").any()


def test_vectors_are_cut_before_they_are_scaled(composer):
    start = composer.encode("a dog")[:8]
    cut = composer.encode(["a dog"], truncate_dim=8, precision="float32", normalize_embeddings=True)
    assert_close(cut[0], start / np.linalg.norm(start))


def test_sentence_transformers_evaluators_take_a_composer(composer):
    from sentence_transformers.sentence_transformer import evaluation
    from sentence_transformers.util import paraphrase_mining

    first = ["Dogs chase cats", "Owls hunt mice", "It rains"]
    second = ["Cats are chased by dogs", "Owls sleep", "Anna sued Ben"]
    assert sorted(paraphrase_mining(composer, first + second)[0][1:]) == [0, 3]
    for precision in (None, "binary"):
        rated = evaluation.EmbeddingSimilarityEvaluator(
            first, second, [5, 2, 0], precision=precision
        )
        assert rated(composer)["spearman_cosine"] == pytest.approx(1)
    triples = evaluation.TripletEvaluator(first[:1], second[:1], second[2:])
    assert triples(composer)["cosine_accuracy"] == 1


def test_the_similarity_of_lists_or_arrays_is_a_matrix(composer, rows):
    expected = np.array([[composer.similarity(a, b) for b in TEXTS] for a in TEXTS[:2]])
    assert_close(composer.similarity(TEXTS[:2], pd.Series(TEXTS)), expected)
    assert_close(composer.similarity(rows[:2], rows), expected)
    assert_close(composer.similarity(TEXTS[0], rows), expected[:1])
    assert_close(composer.similarity(torch.tensor(rows[:2]), rows).numpy(), expected)
    with pytest.raises(CcgcompError, match="dimensions"):
        composer.similarity(rows, rows[:, :5])
    with pytest.raises(TypeError, match="found ndarray"):
        composer.similarity(rows[None], rows)


def test_pipe_streams_and_can_go_on_past_an_error(composer):
    endless = (f"{number} dogs bark" for number in count())
    assert [c.text for c in islice(composer.pipe(endless, batch_size=4), 2)][1] == "1 dogs bark"
    first, failed, last = composer.pipe(["dogs bark", "", "owls hunt"], return_errors=True)
    assert isinstance(failed, CcgcompError) and (first.text, last.text) == (
        "dogs bark",
        "owls hunt",
    )


@pytest.mark.parametrize("copied", COPIES, ids=["pickle", "deepcopy"])
def test_copies_give_equal_results(composer, rows, copied):
    assert_close(copied(composer).encode(TEXTS), rows)
    for text, row in zip(TEXTS, rows, strict=True):
        original = composer.compose(text)
        other = copied(composer.compose(text))
        assert (other.relations, other.ellipses) == (original.relations, original.ellipses)
        assert_close(composer.encode(other.derivation), row)


@pytest.mark.parametrize("copied", COPIES, ids=["pickle", "deepcopy"])
def test_a_copied_module_has_the_trained_weights_as_its_own(copied):
    module = ComposerModule(Composer.load("cas", device="cpu"), ["from_object"])
    with torch.no_grad():
        next(module.parameters()).mul_(2)
    other = copied(module)
    torch.testing.assert_close(other(TEXTS), module(TEXTS))
    other(TEXTS).sum().backward()
    assert all(weights.grad is not None for weights in other.parameters())
    assert all(weights.grad is None for weights in module.parameters())


def test_threads_may_share_a_new_composer(rows):
    composer = Composer.load(device="cpu")
    with ThreadPoolExecutor(4) as pool:
        assert_close(np.stack(list(pool.map(composer.encode, TEXTS * 8))), np.tile(rows, (8, 1)))


def test_threads_leave_the_garbage_collector_on(monkeypatch):
    def just_before_another_thread_enables_it():
        gc.enable()
        return False

    with monkeypatch.context() as patch:
        patch.setattr(gc, "isenabled", just_before_another_thread_enables_it)
        with collector_paused():
            pass
    assert gc.isenabled()


@pytest.mark.parametrize("copied", COPIES, ids=["pickle", "deepcopy"])
def test_a_models_errors_can_come_back_from_a_worker(tmp_path, copied):
    with pytest.raises(CcgcompError, match="unknown name") as raised:
        Composer.load(model_file(tmp_path, 'import "core.ccg"\nentry N = wrod'))
    other = copied(raised.value)
    assert (str(other), other.messages) == (str(raised.value), raised.value.messages)


def test_the_workers_of_a_data_loader_compile(composer, rows):
    loader = DataLoader(TEXTS, batch_size=2, num_workers=2, collate_fn=composer.compile)
    assert_close(torch.cat([composer.run(program) for program in loader]).numpy(), rows)


def test_joblib(composer, rows):
    jobs = (joblib.delayed(composer.encode)(part) for part in (TEXTS[:2], TEXTS[2:]))
    assert_close(np.concatenate(joblib.Parallel(2)(jobs)), rows)
