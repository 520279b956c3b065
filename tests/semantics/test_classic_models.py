"""The classic models against their published formulas, worked out in NumPy."""

import re
from functools import partial
from itertools import pairwise, permutations, product
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import sqrtm
from scipy.special import expit
from toys import assert_close, composer, model_file, tensor, tree

from ccgcomp.composer import Composer
from ccgcomp.language.loader import load_model
from ccgcomp.language.source import find_model
from ccgcomp.lexicon.files import write_tables
from ccgcomp.lexicon.store import Lexicon

SENTENCE = "{{NP {big|N/N dogs|N}} {{chase|TV {the|DET cat|N}} quickly|ADV}}"
PLACED = "{{dogs|NP {in|(NP\\NP)/NP park|NP}} {run|IV {in|PREP music|NP}}}"


class Merging:
    """A model as a value for each word, and one function of a head and its dependant."""

    def __init__(self, model):
        self.row, self.params = partial(tensor, model), model.model.params

    def __getattr__(self, shared_tensor):
        return self.row(shared_tensor, "")

    def leaf(self, word):
        return self.row("vector", word)

    def output(self, phrase):
        return phrase


class WeightedAdditive(Merging):
    def merge(self, u, v):
        return self.params["alpha"] * u + self.params["beta"] * v


class Dilation(Merging):
    def merge(self, u, v):
        return (u @ u) * v + (self.params["lambda"] - 1) * (u @ v) * u

    def output(self, phrase):
        return phrase / np.linalg.norm(phrase)


class FullAdditive(Merging):
    def merge(self, u, v):
        return self.A @ u + self.B @ v


class Recursive(Merging):
    def leaf(self, word):
        return self.embed @ super().leaf(word)

    def merge(self, u, v):
        return np.tanh(self.W @ np.append(u, v) + self.b)


class RecursiveTensor(Recursive):
    def merge(self, u, v):
        x = np.append(u, v)
        return np.tanh(np.einsum("i,kij,j->k", x, self.T, x) + self.W @ x)


class MatrixVector(Recursive):
    def leaf(self, word):
        return super().leaf(word), self.row("word_matrix", word)

    def merge(self, head, dependant):
        (a, A), (b, B) = head, dependant
        W_M = np.hstack([self.W_head, self.W_dependant])
        return np.tanh(self.W @ np.append(B @ a, A @ b)), W_M @ np.vstack([A, B])

    def output(self, phrase):
        return phrase[0]


class TreeLstm(Merging):
    def leaf(self, word):
        x = super().leaf(word)
        c = expit(self.W_i @ x + self.b_i) * np.tanh(self.W_u @ x + self.b_u)
        return expit(self.W_o @ x + self.b_o) * np.tanh(c), c

    def merge(self, head, dependant):
        h = np.append(head[0], dependant[0])
        c = expit(self.U_i @ h + self.b_i) * np.tanh(self.U_u @ h + self.b_u)
        c += expit(self.U_head @ h + self.b_f) * head[1]
        c += expit(self.U_dependant @ h + self.b_f) * dependant[1]
        return expit(self.U_o @ h + self.b_o) * np.tanh(c), c

    def output(self, phrase):
        return phrase[0]


class Density(Merging):
    def leaf(self, word):
        senses = (self.senses @ super().leaf(word)).reshape(8, 8).T
        mixture = sum(np.outer(sense, sense) for sense in senses)
        return mixture / np.trace(mixture)

    def merge(self, head, dependant):
        updated = (sqrtm(head) @ dependant @ sqrtm(head)).real
        return updated / np.trace(updated)

    def output(self, phrase):
        return phrase.ravel()


FORMULAS = {
    "weighted-additive": WeightedAdditive,
    "dilation": Dilation,
    "full-additive": FullAdditive,
    "recursive": Recursive,
    "recursive-tensor": RecursiveTensor,
    "matrix-vector": MatrixVector,
    "tree-lstm": TreeLstm,
    "density": Density,
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_head_is_merged_with_each_dependant_in_turn(name):
    model = composer(name)
    formula = FORMULAS[name](model)
    big, dog, chase, cat, quickly = map(formula.leaf, ("big", "dog", "chase", "cat", "quickly"))
    clause = formula.merge(formula.merge(chase, cat), formula.merge(dog, big))
    expected = formula.output(formula.merge(clause, quickly))
    assert_close(model.encode(tree(SENTENCE)), expected, 1e-4)


@pytest.mark.parametrize("name", FORMULAS)
def test_a_long_phrase_stays_finite(name):
    phrase = "{big|N/N {happy|N/N " * 40 + "dog|N" + "}}" * 40
    assert composer(name).encode(tree(phrase)).any()


def test_a_density_matrix_is_positive_with_trace_one():
    matrix = composer("density").encode(tree(f"{{{SENTENCE} {{and|conj {PLACED}}}}}")).reshape(8, 8)
    np.testing.assert_allclose(matrix, matrix.T, atol=1e-6)
    assert np.linalg.eigvalsh(matrix).min() > -1e-6 and np.trace(matrix) == pytest.approx(1)


def test_lexical_function():
    model = composer("lexical-function")
    row = partial(tensor, model)
    dog, cat, quickly = (row("vector", word) for word in ("dog", "cat", "quickly"))
    subject = row("adjective_matrix", "big") @ dog
    expected = np.einsum("ijk,j,k->i", row("verb_cube", "chase"), subject, cat) + quickly
    assert_close(model.encode(tree(SENTENCE)), expected)
    assert_close(model.encode(tree("{dogs|NP run|IV}")), row("verb_matrix", "run") @ dog)


def test_practical_lexical_function():
    model = composer("practical-lexical-function")
    vector = partial(tensor, model, "vector")

    def phrase(word, **arguments):
        results = (tensor(model, f"on_{role}", word) @ x for role, x in arguments.items())
        return vector(word) + sum(results)

    clause = phrase("chase", subject=phrase("big", head=vector("dog")), object=vector("cat"))
    assert_close(model.encode(tree(SENTENCE)), phrase("quickly", head=clause))
    clause = phrase("run", subject=phrase("in", head=vector("dog"), object=vector("park")))
    assert_close(model.encode(tree(PLACED)), phrase("in", head=clause, object=vector("music")))


@pytest.mark.parametrize(
    "name", ["full-additive", "lexical-function", "practical-lexical-function"]
)
def test_before_training_it_is_the_sum(name):
    additive = composer("additive")
    untrained = Composer(load_model(name), Lexicon(additive.lexicon.tables))
    assert_close(untrained.encode(tree(SENTENCE)), additive.encode(tree(SENTENCE)))


@pytest.mark.parametrize("name", [*FORMULAS, "lexical-function", "practical-lexical-function"])
def test_the_command_in_the_header_trains_it(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tables(Path("small"), {"vector": composer("additive").lexicon.vectors})
    nouns = list(permutations(["dog", "cat", "child"], 2))
    texts = [
        f"{size} {a}s {verb} {b}s"
        for a, b in nouns
        for size, verb in product(("big", "happy"), ("eat", "like"))
    ]
    rated = (f"{a}\t{b}\t{len(set(a) & set(b))}\n" for a, b in pairwise(texts))
    Path("ratings.tsv").write_text("first\tsecond\trating\n" + "".join(rated))
    Path("labels.tsv").write_text(
        "text\tlabel\n" + "".join(f"{t}\t{t.split()[1]}\n" for t in texts)
    )
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("".join(f"The {text} in the park.\n" for text in texts))
    (command,) = re.findall(r"^# Train: +ccgcomp (.*)", find_model(name).read_text("utf-8"), re.M)
    result = cli(*command.split(), "--lexicon", "small", "--set", "epochs=2", "--set", "patience=0")
    assert result.exit_code == 0, result.output
    assert any(table.startswith(f"{name}@") for table in Lexicon.open("mine").tables)
    assert Composer.load(name, "mine").encode(texts[0]).any()


def test_the_manuals_examples_load(tmp_path):
    page = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    bare, wider = re.findall(r"^```ccg\n(.*?)^```", page, re.S | re.M)
    expected = composer("cas").encode(tree(SENTENCE))
    assert_close(composer(model_file(tmp_path, bare)).encode(tree(SENTENCE)), expected)
    assert composer(model_file(tmp_path, wider)).dim == 100
