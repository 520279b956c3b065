"""Each operation of the language against NumPy, and its gradient against plain autograd."""

import numpy as np
import pytest
import scipy.linalg
import scipy.special
import torch
from toys import DIM, assert_close, composer, model_file, tensor, tree

from ccgcomp.compiler.gradients import TensorExecutor
from ccgcomp.compiler.primitives import PRIMITIVES
from ccgcomp.errors import CcgcompError
from ccgcomp.language.source import ModelError

PREAMBLE = """
import "function-words.ccg"
space W = 3
tensor a : V
tensor b : V
tensor w : W
tensor m : V * W
tensor n : W * V
tensor q : V * V
"""
FORMULAS = {
    "m @ n": "m @ n",
    "n @ q @ m": "n @ q @ m",
    "m @ w": "m @ w",
    "a @ m": "a @ m",
    "a @ m @ w": "a @ m @ w",
    "2 * q @ q + q": "2 * q @ q + q",
    "trace(n @ m)": "np.trace(n @ m)",
    "q + identity": "q + np.eye(DIM)",
    "n @ m - 3 * identity(W)": "n @ m - 3 * np.eye(3)",
    "concat(w, zeros(V + W))": "np.append(w, np.zeros(DIM + 3))",
    "max(a, zeros)": "np.maximum(a, 0)",
    "min(0, a)": "np.minimum(0, a)",
    "diag(a) @ q": "np.diag(a) @ q",
    "sqrtm(n @ transpose(n))": "scipy.linalg.sqrtm(n @ n.T)",
    "sigmoid(a)": "scipy.special.expit(a)",
    "exp(a)": "np.exp(a)",
    "softmax(a)": "scipy.special.softmax(a)",
    "norm(a)": "np.linalg.norm(a)",
    "norm(m)": "np.linalg.norm(m, 'fro')",
    "sum(abs(a))": "np.linalg.norm(a, 1)",
    "dot(a, b) + a": "a @ b + a",
    "1 - q": "1 - q",
    "a - sum(b)": "a - b.sum()",
    "a / b": "a / b",
    "sum(a) / b": "a.sum() / b",
    "{x: a, y: w} / {x: b, y: exp(w)}": "np.append(a / b, w / np.exp(w))",
    "1 + {x: a, y: w}": "1 + np.append(a, w)",
    "q @ neutral": "q",
    "a / neutral": "a",
    "dot(a, neutral) + a": "a",
}


def evaluating(folder, expression):
    """Return a composer that gives this expression for any noun."""
    return composer(model_file(folder, f"{PREAMBLE}output = fun s -> concat({expression})"))


def values(model):
    return {t.name: tensor(model, t.name, "") for t in model.model.tensors if not t.category}


@pytest.mark.parametrize("expression", FORMULAS)
def test_an_operation_gives_numpys_result(tmp_path, expression):
    model = evaluating(tmp_path, expression)
    expected = eval(FORMULAS[expression], {"np": np, "scipy": scipy, "DIM": DIM, **values(model)})
    assert_close(model.encode(tree("dog|N")), np.ravel(expected))
    assert_close(model.run(model.compile(tree("dog|N")))[0], np.ravel(expected))  # and in torch


@pytest.mark.parametrize("expression", FORMULAS)
def test_the_reverse_sweep_gives_autograds_gradient(tmp_path, expression):
    model = evaluating(tmp_path, expression)
    arrays = [model.lexicon.tables[name].arrays["weights"] for name in values(model)]
    for array in arrays:
        array.make_trainable()
    weights, program = [array.values for array in arrays], model.compile([tree("dog|N")])
    plain = TensorExecutor(program, model.lexicon, {}, model.dim).forward()
    direction = torch.randn(plain.shape, generator=torch.Generator().manual_seed(0))
    swept, expected = (
        torch.autograd.grad(rows, weights, direction, materialize_grads=True)
        for rows in (model.run(program), plain)
    )
    assert any(gradient.any() for gradient in expected)
    torch.testing.assert_close(swept, expected)


@pytest.mark.parametrize("eigenvalues", [(1, 2, 3), (1, 1, 1), (2, 2, -1), (3, -1, -2)])
def test_the_matrix_roots_gradient_is_its_slope(eigenvalues):
    basis = torch.linalg.qr(torch.arange(9.0).view(3, 3).cos().double()).Q
    matrix = (basis * torch.tensor(eigenvalues) @ basis.T).view(1, 9).requires_grad_()
    assert torch.autograd.gradcheck(lambda m: PRIMITIVES["sqrtm"](m, 3), matrix)


def test_a_singular_matrix_has_a_root_with_a_finite_gradient():
    matrices = torch.tensor([[1.0, 1, 1, 1], [0, 0, 0, 0]], requires_grad=True)
    root = PRIMITIVES["sqrtm"](matrices, 2)
    torch.testing.assert_close(root, matrices / 2**0.5)
    assert torch.autograd.grad(root[:, 0].sum(), matrices)[0].isfinite().all()


def test_the_root_of_what_is_not_finite_is_an_error(tmp_path):
    with pytest.raises(CcgcompError, match="not finite"):
        evaluating(tmp_path, "sqrtm(q / 0)").encode(tree("dog|N"))


def test_a_scalar_fills_a_neutral_vector(tmp_path):
    text = 'import "function-words.ccg"\nentry VP = fun subj -> word * (2 - subj)'
    model = composer(model_file(tmp_path, text))
    assert_close(model.encode(tree("run|IV")), 2 * tensor(model, "vector", "run"))


def test_a_map_may_be_the_identity_or_zeros(tmp_path):
    model = composer(model_file(tmp_path, """
        import "function-words.ccg"
        entry N/N = identity
        entry TV = fun obj -> zeros
        entry VP/PP = fun pp -> identity
    """))  # fmt: skip
    for phrase in ("{big|N/N dog|N}", "{dog|NP {go|(S\\NP)/PP in|PP}}"):
        assert_close(model.encode(tree(phrase)), tensor(model, "vector", "dog"))
    assert not model.encode(tree("{dog|NP {chase|TV cat|NP}}")).any()


@pytest.mark.parametrize(
    ("expression", "message", "culprit"),
    [
        ("m @ m", "expected W, or a matrix that gives W, found V * W", "m)"),
        ("w @ m", "expected V, found W", "w @"),
        ("a @ w", "expected V, found W", "w)"),
        ("trace(m)", "expected a square matrix, found V * W", "m)"),
        ("sqrtm(a)", "expected a matrix, found V", "a)"),
        ("a / w", "expected V, found W", "w)"),
        ("norm({x: a})", "expected a vector, found {x: V}", "{x"),
        ("m + identity", "expected V * W, which has no identity", "identity"),
        ("q + 2 * identity", "cannot be told here: write identity(SPACE)", "identity"),
        ("zeros(3)", "expected a space, found a value", "3"),
        ("zeros(a)", "unknown space 'a'", "a)"),
        ("identity(V, W)", "expected 1 arguments for 'identity', found 2", "identity"),
        ("sigmod(a)", "did you mean 'sigmoid'?", "sigmod"),
    ],
)
def test_a_misuse_is_pointed_at(tmp_path, expression, message, culprit):
    with pytest.raises(ModelError) as error:
        evaluating(tmp_path, expression)
    heading, line, caret = error.value.messages[0].splitlines()
    assert heading.endswith(message) and line[caret.index("^") :].startswith(culprit)


@pytest.mark.parametrize("name", ["norm", "sigmoid", "trace", "zeros", "identity"])
@pytest.mark.parametrize(
    "declarations",
    [
        "def NAME(x : V) = 3 * x\nentry N = NAME(word)",
        "def NAME = 3 * word\nentry N =\n    NAME or word",
        "param NAME = 3\nentry N = word * NAME",
        "entry N = let NAME = 2 * word in word + NAME",
    ],
)
def test_a_models_own_name_hides_a_built_in_one(tmp_path, name, declarations):
    model = composer(
        model_file(tmp_path, f'import "core.ccg"\n{declarations}'.replace("NAME", name))
    )
    assert_close(model.encode(tree("dog|N")), 3 * tensor(model, "vector", "dog"))


def test_a_models_own_name_does_not_reach_the_shipped_files_that_it_imports(tmp_path):
    text = 'import "density.ccg"\nparam trace = 2\noutput = fun s -> trace * s'
    own, shipped = composer(model_file(tmp_path, text)), composer("density")
    phrase = tree("{big|N/N dog|N}")
    assert_close(own.encode(phrase), 2 * shipped.encode(phrase))
