"""`python -m evaluations.gpu`: each trainer's loss on a device against the CPU's."""

from importlib.resources import files

import pytest
import torch
from click.testing import CliRunner
from stand_in import GPUS, stand_in_gpu

from ccgcomp.compiler import resolving
from ccgcomp.support import resources
from ccgcomp.training.learning import weights
from ccgcomp.training.optimiser import Adam
from ccgcomp_data.evaluations.gpu import TRAINERS, World, check, main


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("world"), sentences=2000, dim=16)


@pytest.fixture(autouse=True)
def no_parser_or_shipped_table(monkeypatch, tmp_path):
    monkeypatch.setattr(resolving, "load_parser", None)
    absent = tmp_path / "lexicon"
    monkeypatch.setattr(
        resources, "files", lambda name: absent if "lexicon" in name else files(name)
    )


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("name", TRAINERS)
def test_the_gpus_path_reaches_the_cpus_loss(world, monkeypatch, name, gpu):
    monkeypatch.setattr(weights, "_FEW_NUMBERS", 1000)  # so that some tables step by rows
    on_cpu = TRAINERS[name](world, device="cpu")
    with gpu():
        on_gpu = TRAINERS[name](world, device="cuda")
    assert on_cpu[0] - on_gpu[-1] == pytest.approx(on_cpu[0] - on_cpu[-1], rel=0.15)
    assert on_cpu[-1] < 0.9 * on_cpu[0]


@pytest.mark.parametrize("fault", [lambda: None, lambda: 1 / 0], ids=["idle", "crash"])
def test_a_fault_that_only_the_device_has_is_found(world, monkeypatch, capsys, fault):
    step = Adam._step
    monkeypatch.setattr(
        Adam,
        "_step",
        lambda self, use, *rest: step(self, use, *rest) if use.values.is_cpu else fault(),
    )
    with stand_in_gpu():
        assert not check("labels", world, torch.device("cuda"))
    assert "FAILED" in capsys.readouterr().out


def test_the_command_runs_on_the_cpu(monkeypatch, tmp_path):
    monkeypatch.setenv("CCGCOMP_CACHE", str(tmp_path))  # which the command sets
    result = CliRunner().invoke(main, "ratings --device cpu --sentences 1000 --dim 8")
    assert result.exit_code == 0 and result.output.endswith("ok\n"), result.output
