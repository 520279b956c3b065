"""The paths that a GPU takes, on a stand-in device and, where there is one, on a real GPU."""

import numpy as np
import pytest
import torch
from stand_in import MixedDevicesError, stand_in_gpu
from toys import assert_close

from ccgcomp import CcgcompError, Composer
from ccgcomp.support.devices import pick_device

TEXTS = ["children play ball", "Anna eats zorkles and Ben does too.", "the very big dog"]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda there, here: there + here,
        lambda there, here: torch.cat([here, there[1:]]),
        lambda there, here: torch.stack([there.sum(), here.sum()]),
        lambda there, here: here.sum().add_(there.sum()),
        lambda there, here: torch.hstack([there, here.sum()]),
        lambda there, here: there.index_add_(0, there[:1].long(), here.sum()),
        lambda there, here: here[there.long()],
        lambda there, here: there.index_add_(0, here.long(), there),
        lambda there, here: np.asarray(there * 2),
        lambda there, here: torch.rand(2, device="cuda", generator=torch.Generator()),
    ],
)
def test_the_stand_in_refuses_what_cuda_refuses(mistake):
    with stand_in_gpu(), pytest.raises(MixedDevicesError):
        mistake(torch.ones(2, device="cuda"), torch.ones(2))


def test_the_stand_in_checks_a_hand_written_backward_pass():
    class Careless(torch.autograd.Function):
        forward = staticmethod(lambda _, values: values + 1)
        backward = staticmethod(lambda _, gradient: gradient * torch.ones(2))

    with stand_in_gpu(), pytest.raises(MixedDevicesError):
        Careless.apply(torch.ones(2, device="cuda", requires_grad=True)).sum().backward()


def test_the_stand_in_counts_copies_and_waits():
    with stand_in_gpu() as counts:
        there = torch.ones(3).to("cuda")[[0, 1]] * torch.tensor(2.0)
        assert (there.device.type, counts["copies"], counts["waits"]) == ("cuda", 2, 0)
        assert float(there[there > 0].sum()) == 4 and there.cpu().device.type == "cpu"
        assert (counts["copies"], counts["waits"]) == (3, 3)


@pytest.mark.parametrize("model", ["default", "cas", "code", "additive", "cube"])
def test_encoding_gives_the_cpus_vectors_with_copies_that_do_not_grow(model):
    expected = Composer.load(model, device="cpu").encode(TEXTS)
    with stand_in_gpu() as counts:
        composer = Composer.load(model, device="cuda")
        assert_close(composer.encode(TEXTS), expected)
        traffic = []
        for repeats in (2, 12):
            counts.clear()
            composer.encode(
                [text.replace("zork", f"z{n}") for n in range(repeats) for text in TEXTS]
            )
            traffic.append((counts["copies"], counts["waits"]))
    assert counts["operations"] and traffic[0] == traffic[1], traffic


def test_inference_is_on_the_cpu_unless_a_device_is_asked_for():
    with stand_in_gpu():
        for asked, wanted in ((None, "cpu"), ("auto", "cuda"), (torch.device("cuda"), "cuda")):
            assert Composer.load("additive", device=asked).lexicon.device.type == wanted
        assert Composer.load("additive").lexicon.device.type == "cpu"


def test_devices_are_named_as_torch_names_them(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert pick_device("cuda:1") == torch.device("cuda", 1)
    for name, cause in (("cuda:2", "no CUDA:2 device"), ("gpu", "unknown"), ("meta", "unknown")):
        with pytest.raises(CcgcompError, match=cause):
            pick_device(name)
