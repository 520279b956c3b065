"""Each way of learning a model on a GPU: its traffic with the host."""

from functools import partial
from itertools import permutations, product

import pytest
import torch
from stand_in import traffic_of_a_step
from toys import WORDS, model_file

from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.tables import Dense
from ccgcomp.training import train
from ccgcomp.training.learning import weights
from ccgcomp.training.learning.corpora import teacher_vectors
from ccgcomp.training.optimiser import Adam
from ccgcomp_data.evaluations.gpu import MODEL

NOUNS = ["dog", "cat", "child", "fish"]
CLAUSES = [(s, v, o) for (s, o), v in product(permutations(NOUNS, 2), ["chase", "eat", "like"])]
TEXTS = [f"the {s} {v}s the big {o}" for s, v, o in CLAUSES]
SWAPS = [f"the {o} {v}s the big {s}" for s, v, o in CLAUSES]
PAIRS = list(zip(TEXTS, TEXTS[2:] + TEXTS[:2], strict=True))
# Each kind of run: its method, and the header and rows of its examples.
RUNS = {
    "labels": ("classify", "text,label", [(text, text.split()[1]) for text in TEXTS]),
    "labelled pairs": ("classify", "text1,text2,label", [(a, b, a[4] == b[4]) for a, b in PAIRS]),
    "ratings": ("pairs", "text1,text2,score", [(a, b, 1 + 4 * (a[4] == b[4])) for a, b in PAIRS]),
    "paraphrases": (
        "pairs",
        "sentence,paraphrase,near miss",
        [(text, text.replace("big ", ""), swap) for text, swap in zip(TEXTS, SWAPS, strict=True)],
    ),
    "distil": ("distil", None, None),
    "regression": ("regression", None, None),
}


@pytest.fixture(params=RUNS)
def run(request, tmp_path, monkeypatch):
    """Trains a small model by one method, into a folder of the given name."""
    method, header, rows = RUNS[request.param]
    vectors = torch.randn(len(WORDS), 8, generator=torch.Generator().manual_seed(0)) / 8**0.5
    write_tables(tmp_path / "words", {"vector": Dense(WORDS, {"weights": vectors})})
    monkeypatch.setattr(weights, "_FEW_NUMBERS", 100)  # so that some tables step by rows
    options = {"method": method, "model": model_file(tmp_path, MODEL), "held_out": 0}
    if rows:
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        options["data"] = tmp_path / "examples.csv"
        options["data"].write_text("\n".join(lines))
    else:
        options["corpus"] = tmp_path / "corpus.txt"
        options["corpus"].write_text("\n".join(TEXTS))
    if method == "distil":  # the teacher's own code is not under test, so its vectors are cached
        options["teacher"] = request.getfixturevalue("encoder")(NOUNS)
        teacher_vectors(TEXTS, options["teacher"], torch.device("cpu"))
    return lambda name, **more: train(
        tmp_path / name, lexicon=tmp_path / "words", **options, **more
    )


def test_a_steps_traffic_does_not_grow_with_its_batch(run):
    (small, many), (large, few) = (
        traffic_of_a_step(
            partial(run, str(size), device="cuda", batch_size=size, epochs=1), Adam, "descend"
        )
        for size in (3, 9)
    )
    assert small == large and small[1] == 0 and many > few
