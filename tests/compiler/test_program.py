"""Programs: kept, sliced, refused and differentiated."""

import pickle

import numpy as np
import pytest
import torch
from toys import DEVICES, MODELS, WORDS, assert_close, composer, model_file, tree

from ccgcomp import CcgcompError, Composer
from ccgcomp.compiler import program as programs
from ccgcomp.compiler.gradients import TensorExecutor
from ccgcomp.nn import ComposerModule

TREES = [
    tree(text)
    for text in (
        "{dog|NP {chases|TV {NP {big|N/N cat|N}}}}",
        "{cat|NP {{chases|TV zorblax|NP} {in|PREP park|NP}}}",
        "{ball|NP {was|BE kicked|PSS}}",
        "{anna|NP {{gives|DTV ben|NP} book|NP}}",
        "{child|NP {sleeps|IV quickly|ADV}}",
    )
]


@pytest.mark.parametrize("device", DEVICES)
def test_a_program_is_kept_moved_and_run_again(device):
    own = composer("cas")
    expected = own.encode(TREES)
    ComposerModule(own, []).to(device)
    program = pickle.loads(pickle.dumps(own.compile(TREES))).to(device)
    assert program.to("cpu").indices.dtype == torch.int32 and program.indices.ndim == 1
    for _ in range(2):
        assert_close(own.run(program).cpu().numpy(), expected)


@pytest.mark.parametrize(
    "index",
    [[3, 1, 1], slice(1, None, 2), np.array([4, 0]), torch.tensor([2]), np.arange(5) > 2, [-1]],
    ids=repr,
)
def test_a_minibatch_has_its_texts_rows(index):
    own = composer("default")
    program = own.compile(TREES)
    assert_close(own.run(program[index]).numpy(), own.run(program)[index].numpy())


def test_a_minibatch_does_only_its_own_work():
    program = composer("default").compile(TREES)
    assert len(program[4].graph.nodes) == len(composer("default").compile(TREES[4]).graph.nodes)
    assert len(program[:0]) == 0
    with pytest.raises(IndexError):
        program[5]


def test_no_texts_give_no_rows():
    own = composer("cas")
    assert own.run(own.compile([])).shape == own.encode([]).shape == (0, own.dim)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (lambda: composer("cata"), "model cas, which is not cata"),
        (lambda: composer("cas", dim=7), "5 dimensions, not 7"),
        (lambda: composer("cas", WORDS[::-1]), "other words"),
    ],
)
def test_a_program_refuses_what_it_was_not_compiled_for(other, cause):
    with pytest.raises(CcgcompError, match=cause):
        other().run(composer("cas").compile(TREES))


def test_an_edited_model_is_another_model(tmp_path):
    def load(verb):
        text = f'import "core.ccg"\natom N, NP, PP, S : V\nentry TV = fun o s -> {verb}'
        return composer(model_file(tmp_path, text))

    program = load("s + o").compile(TREES)
    with pytest.raises(CcgcompError, match="has changed"):
        load("s * o").run(program)


def test_parameters_are_inputs():
    own = composer("cas")
    program, expected = own.compile(TREES), composer("cas", alpha=0.1).encode(TREES)
    assert_close(own.run(program, {"alpha": 0.1}).numpy(), expected)
    assert_close(composer("cas", alpha=0.1).run(program).numpy(), expected)
    assert not np.allclose(own.run(program), expected)
    with pytest.raises(CcgcompError, match="alpha"):
        own.run(program, {"alhpa": 0.1})


@pytest.mark.parametrize("name", MODELS)
def test_gradients_agree_with_plain_autograd(name, monkeypatch):
    monkeypatch.setattr(programs, "_SEGMENT_NUMBERS", 200)  # so that there are several segments
    own = composer(name)
    module = ComposerModule(own, list(own.lexicon.tables))
    params = {
        key: torch.tensor(float(v), requires_grad=True) for key, v in own.model.params.items()
    }
    program, inputs = own.compile(TREES), [*module.parameters(), *params.values()]
    weights = torch.randn(len(TREES), own.dim, generator=torch.Generator().manual_seed(0))
    plain = TensorExecutor(program, own.lexicon, params, own.dim).forward()
    torch.testing.assert_close(own.run(program, params), plain)  # the kernel against torch
    swept, expected = (
        torch.autograd.grad(rows, inputs, weights, materialize_grads=True)
        for rows in (own.run(program, params), plain)
    )
    assert any(gradient.any() for gradient in expected)
    torch.testing.assert_close(swept, expected, rtol=1e-3, atol=1e-4)


def test_a_parameter_may_be_a_numpy_number():
    own = composer("cas")
    program = own.compile(TREES)
    assert own.run(program, {"alpha": np.float32(0.25)}).equal(own.run(program, {"alpha": 0.25}))


def _gradient(module):
    return torch.autograd.grad(module(TREES).square().sum(), [*module.parameters()])[0]


@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_a_module_trains_at_another_precision(dtype):
    module = ComposerModule(composer("cas"), "from_object").to(dtype)
    gradient = _gradient(module)
    torch.testing.assert_close(gradient, _gradient(module.float()).to(dtype))


def test_a_module_is_differentiated_at_weights_that_are_not_its_own():
    module = ComposerModule(composer("cas"), "from_object")
    ((name, own),) = module.named_parameters()
    other = (2 * own.detach()).requires_grad_()

    def loss(weights):
        return torch.func.functional_call(module, {name: weights}, (TREES,)).square().sum()

    gradients = torch.autograd.grad(loss(other), other)[0], torch.func.grad(loss)(other)
    own.data *= 2
    torch.testing.assert_close(gradients, (_gradient(module),) * 2)


def test_a_module_leaves_out_a_shipped_table_that_only_shares_a_tensors_name(tmp_path):
    text = 'import "core.ccg"\ntensor cube of N : V else word\nentry N = cube'
    assert ComposerModule(Composer.load(model_file(tmp_path, text))).trained == []


def test_a_gradient_has_a_gradient():
    own = composer("cas")
    alpha = torch.tensor(0.3, requires_grad=True)
    loss = own.run(own.compile(TREES[0]), {"alpha": alpha}).square().sum()
    (slope,) = torch.autograd.grad(loss, alpha, create_graph=True)
    losses = [np.square(composer("cas", alpha=a).encode(TREES[0])).sum() for a in (0.2, 0.3, 0.4)]
    assert float(torch.autograd.grad(slope, alpha)[0]) == pytest.approx(
        np.diff(losses, 2)[0] * 100, 0.01
    )


def test_a_failure_names_its_text():
    with pytest.raises(CcgcompError, match="index 1: the text is empty"):
        Composer.load("additive").compile(["dogs bark", " "])
