import math

import pytest
import torch
from toys import DEVICES, assert_close, composer, tensor, tree

from ccgcomp import Composer
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.training import train
from ccgcomp.training.code import Cells, GloveTrainer, Side


@pytest.mark.parametrize("device", DEVICES)
def test_the_loss_is_gloves_and_a_step_follows_its_gradient(device):
    random = torch.Generator().manual_seed(0)
    focal, contexts = (Side(torch.randn(2, 3, generator=random).to(device)) for _ in range(2))
    focal.biases += 0.5
    contexts.biases -= 0.2
    cells = Cells(
        *(torch.tensor(x, device=device) for x in ([0, 1, 1], [1, 0, 1], [2.0, 30.0, 5.0]))
    )
    trainer = GloveTrainer([cells], focal, contexts, x_max=10, power=0.75, rate=0.1, seed=0)
    leaves = [t.clone().requires_grad_() for s in (focal, contexts) for t in (s.vectors, s.biases)]
    w, b, c, d = leaves
    loss = sum(
        min(1, (x / 10) ** 0.75) * (w[i] @ c[j] + b[i] + d[j] - math.log(x)) ** 2
        for i, j, x in zip(*(column.tolist() for column in cells), strict=True)
    )
    assert trainer.loss(cells).item() == pytest.approx(loss.item(), rel=1e-5)
    loss.backward()
    trainer.step(cells)
    for side, vectors, biases in ((focal, w, b), (contexts, c, d)):
        of_vectors, of_biases = side.squares.rsqrt()
        assert_close(
            (vectors - side.vectors).detach().cpu(),
            (0.1 * of_vectors[:, None] * vectors.grad).cpu().numpy(),
            1e-4,
        )
        assert_close(
            (biases - side.biases).detach().cpu(),
            (0.02 * of_biases * biases.grad).cpu().numpy(),
            1e-4,
        )


def test_each_dependant_enters_by_the_offset_of_its_role():
    model = composer("code")
    actual = model.encode(
        tree("{dogs|NP {{chase|TV {the|DET {big|N/N cats|N}}} {in|PREP parks|NP}}}")
    )
    parts = "vector chase, as_nsubj dog, as_dobj cat, as_amod big, vector in, as_nmod park"
    assert_close(actual, sum(tensor(model, *part.split()) for part in parts.split(", ")))
    phrase = tensor(model, "vector", "cat") + tensor(model, "as_amod", "big")
    assert_close(model.encode(tree("{big|N/N cats|N}")), phrase)


def neighbours(cli, *arguments):
    result = cli("neighbours", *arguments, "-n", 3)
    assert result.exit_code == 0, result.output
    return {line.split()[1] for line in result.stdout.splitlines()}


def test_from_scratch_with_its_apt_space(tmp_path, corpus, cli):
    train(tmp_path, corpus=corpus, method="code", dim=12, epochs=20, relations="amod,obj")
    where = "--lexicon", tmp_path
    assert neighbours(cli, "fast^_amod", "--apt", *where) == {"car", "truck", "bus"}
    assert neighbours(cli, "write^dobj", "--apt", *where) == {"book", "poem", "letter"}
    assert neighbours(cli, "fast cars", "--apt", *where) > {"truck", "bus"}
    assert all("^" in name for name in neighbours(cli, "write^dobj", "--among", "offsets", *where))
    assert "no offset for 'dog^_nsubj'" in cli("neighbours", "dog^_nsubj", *where).stderr
    (dogs, *_) = Composer.load("code", tmp_path).compose("dogs eat fish").tokens
    assert "as_nsubj" in dogs.backoff


def test_the_glove_baseline(tmp_path, corpus):
    train(tmp_path, corpus=corpus, method="glove", dim=12, epochs=30)
    vectors = Lexicon.open(tmp_path).vectors
    before, *_, after = vectors.provenance["held_out_loss"]
    assert (vectors.shape, len(vectors.keys)) == ((12,), 24)
    assert after < 0.2 * before
