"""Each trainer's GPU path: its loss against the CPU's, and its traffic with the host."""

from functools import partial

import numpy as np
import pytest
import torch
from stand_in import GPUS, traffic_of_a_step

from ccgcomp.corpus.extraction import extract
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.manifest import read_manifest
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.lexicon.tables import Dense
from ccgcomp.lexicon.vector_files import write_word2vec
from ccgcomp.parsers.builtin import BuiltinTagger
from ccgcomp.training import code, train
from ccgcomp.training.optimiser import Adam
from ccgcomp.training.skipgram import forms, maps
from ccgcomp.training.skipgram import nouns as noun_training
from ccgcomp.training.skipgram.nouns import Groups, NounTrainer
from ccgcomp.training.skipgram.settings import Skipgram
from ccgcomp_data.trainers import preferences

MAP = {"category": "verb", "predict": "object|subject"}
# Each trainer's settings, and a table that records its loss.
RUNS = {
    "noun": ({"category": "noun"}, "vector"),
    "glove": ({"method": "glove"}, "vector"),
    "code": ({"method": "code"}, "as_amod"),
    "dense": (MAP | {"form": "dense"}, "from_subject"),
    "low-rank": (MAP | {"form": "low-rank"}, "from_subject"),
    "shared-factor": (MAP | {"form": "shared-factor"}, "from_subject"),
    "preferences": ({"method": "preferences"}, "wants_object"),
}
FROM_SCRATCH = ("noun", "glove", "code")


@pytest.fixture(scope="module")
def common_words(tmp_path_factory):
    """A small lexicon, whose words have so many pairs in the shipped counts as to fill a GPU's batch."""
    vectors, folder = Lexicon.open().vectors, tmp_path_factory.mktemp("common")
    weights = vectors.dense(torch.arange(700))[:, :16].clone()
    write_tables(folder, {"vector": Dense(vectors.keys[:700], {"weights": weights})})
    return folder


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("name", RUNS)
def test_the_gpus_path_reaches_the_cpus_loss_at_default_settings(
    tmp_path, request, common_words, name, gpu
):
    settings, table = RUNS[name]
    options = {"lexicon": None if name in FROM_SCRATCH else common_words, **settings}
    if name not in forms.FORMS:
        treebank = request.getfixturevalue("shared_data") / "corpora/ud-ewt"
        options["corpus"] = treebank / "en_ewt-ud-dev.conllu.gz"
    train(tmp_path / "cpu", device="cpu", **options)
    with gpu():
        train(tmp_path / "cuda", device="cuda", **options)
    (before, *_, on_cpu), (*_, on_gpu) = (
        read_manifest(tmp_path / device)[table].provenance["held_out_loss"]
        for device in ("cpu", "cuda")
    )
    assert before - on_gpu > 0.8 * (before - on_cpu) > 0


def test_a_batch_full_of_a_few_nouns_is_stable(corpus):
    trainer = NounTrainer(
        extract([corpus]),
        Skipgram(category="noun", dim=16, subsample=0),
        None,
        torch.device("cpu"),
        0,
    )
    random = np.random.default_rng(0)
    windows, _ = trainer._windows(0, random)
    losses = [trainer.held_out_loss()]
    for _ in range(12):
        centres = random.choice(len(windows.tokens), noun_training._CUDA_BATCH)
        trainer.step(trainer._groups(windows, centres, random), trainer.rate)
        losses.append(trainer.held_out_loss())
    assert max(losses[4:]) < 0.6 * losses[0]


def test_a_lone_nouns_step_follows_autograds_gradient(corpus):
    trainer = NounTrainer(
        extract([corpus]), Skipgram(category="noun", dim=4), None, torch.device("cpu"), 0
    )
    trainer.contexts += trainer.vectors.flip(0)
    vectors, contexts = (t.clone().requires_grad_() for t in (trainer.vectors, trainer.contexts))
    maps.losses(
        vectors[None, [0, 0]], contexts[None, 1:3], contexts[None, 4:5], 0.0
    ).sum().backward()
    columns = [0], [[1, 2, 3, 4]], [[1.0, 1, 0, 0]], [[1.0, 1, 0, 2]]
    trainer.step(Groups(*map(torch.tensor, columns)), 0.01)
    for before, after in ((vectors, trainer.vectors), (contexts, trainer.contexts)):
        assert torch.allclose((before - after) / 0.01, before.grad, rtol=0.01, atol=1e-5)


# For each trainer, what steps, and how to give it batches of a size.
BATCHES = {
    "noun": (NounTrainer, lambda size: (noun_training, "_CUDA_BATCH", 8 * size)),
    "glove": (code.GloveTrainer, lambda size: (code, "_GPU_BATCH", size)),
    "code": (code.GloveTrainer, lambda size: (code, "_GPU_BATCH", size)),
    **{
        name: (maps.MapTrainer, lambda size, form=form: (form, "groups", size))
        for name, form in forms.FORMS.items()
    },
    "preferences": (Adam, lambda size: (preferences, "_NOUNS_AT_ONCE", 16 * size)),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_steps_traffic_does_not_grow_with_its_batch(tmp_path, corpus, nouns, monkeypatch, name):
    stepper, resize = BATCHES[name]
    start = {"dim": 4} if name in FROM_SCRATCH else {"lexicon": nouns}
    options = {"corpus": corpus, "device": "cuda", "epochs": 1, **start, **RUNS[name][0]}
    monkeypatch.setattr(forms.FORMS.get(name, forms.Dense), "group", 2)
    counts = []
    for size in (1, 4):
        monkeypatch.setattr(*resize(size))
        run = partial(train, tmp_path / str(size), **options)
        traffic, steps = traffic_of_a_step(run, stepper, "descend" if stepper is Adam else "step")
        assert traffic == ((3, 0) if name == "preferences" else (0, 0))
        counts.append(steps)
    assert counts[0] > counts[1] or name == "preferences"  # whose small epochs have 20 steps


def test_the_supertaggers_gpu_path(tmp_path, corpus, nouns):
    with (tmp_path / "vectors.txt").open("wb") as file:
        write_word2vec(Lexicon.open(nouns).vectors, file)
    options = {
        "method": "supertagger",
        "sources": [{"path": str(corpus), "words": 1500}],
        "vectors": str(tmp_path / "vectors.txt"),
        "sizes": {"vector": 8, "spelling": 8, "hidden": 16, "layers": 1, "arc": 8},
    }
    small, large = (
        traffic_of_a_step(
            partial(train, tmp_path / str(size), batch_words=size, device="cuda", **options), Adam
        )
        for size in (30, 120)
    )
    assert small[0] == large[0] and small[1] > large[1]
    train(tmp_path / "cpu", batch_words=30, device="cpu", **options)
    on_cpu, on_gpu = (
        next(BuiltinTagger.open(tmp_path / name).scores([["dog", "eat", "fresh", "fish"]]))
        for name in ("cpu", "30")
    )
    assert np.allclose(on_gpu.tags, on_cpu.tags, atol=0.05)
