"""What every trainer shares: epochs, progress, checkpoints, and a guard against divergence."""

import hashlib
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.atomic import replacing
from ccgcomp.support.progress import progress
from ccgcomp.training.recipes import Job

log = logging.getLogger(__name__)


class Trainer(ABC):
    unit = "pairs"
    size: int
    """The units of work in an epoch."""
    state: dict[str, Tensor]
    """All that changes as it trains. It is changed in place."""

    @abstractmethod
    def epoch(self, number: int) -> Iterator[int]:
        """Train, yielding the work done. Its random choices depend on its number and the seed."""

    @abstractmethod
    def held_out_loss(self) -> float: ...


def fit(trainer: Trainer, name: str, epochs: int, job: Job, settings: object) -> list[float]:
    """The held-out loss before training and after each epoch. A resumed run ends as a whole one."""
    path = job.checkpoints / f"{name}.safetensors"
    shapes = {key: tuple(tensor.shape) for key, tensor in trainer.state.items()}
    identity = hashlib.sha256(repr((settings, job.seed, trainer.size, shapes)).encode()).hexdigest()
    losses = _restore(path, trainer, identity) if job.resume else []
    if losses:
        log.info("%s: resuming after epoch %d", name, len(losses) - 1)
    else:
        losses = [trainer.held_out_loss()]
        log.info("%s: held-out loss %.4f before training", name, losses[0])
    for number in range(len(losses) - 1, epochs):
        title = f"{name} {number + 1}/{epochs}"
        with progress(
            desc=title, total=trainer.size, unit=f" {trainer.unit}", unit_scale=True
        ) as bar:
            for done in trainer.epoch(number):
                bar.update(done)
        losses.append(trainer.held_out_loss())
        is_finite = all(tensor.isfinite().all() for tensor in trainer.state.values())
        if not (is_finite and math.isfinite(losses[-1]) and losses[-1] < 10 * (losses[0] + 1)):
            raise CcgcompError(
                f"{name} diverged in epoch {number + 1} (held-out loss {losses[-1]:.3g}), and"
                " nothing was saved: lower the learning rate, with --set learning_rate=..."
            )
        log.info("%s: held-out loss %.4f", title, losses[-1])
        _save(path, trainer, {"identity": identity, "losses": " ".join(map(repr, losses))})
    best = losses.index(min(losses))
    if losses[-1] > 1.1 * losses[best]:
        log.warning(
            "%s has overfitted: its held-out loss was lowest %s. Give more text%s",
            name,
            f"after epoch {best}" if best else "before training",
            f", or --set epochs={best}" * bool(best),
        )
    return losses


def remove_checkpoints(job: Job) -> None:
    """Remove this step's checkpoints, and no other run's."""
    for checkpoint in job.checkpoints.glob("*.safetensors"):
        checkpoint.unlink()


def _save(path: Path, trainer: Trainer, metadata: dict[str, str]) -> None:
    try:
        with replacing(path) as partial:
            save_file(
                {key: t.detach().cpu() for key, t in trainer.state.items()}, partial, metadata
            )
    except SafetensorError as error:
        raise CcgcompError(f"cannot write the checkpoint {path}: {error}") from None


def _restore(path: Path, trainer: Trainer, identity: str) -> list[float]:
    if not path.exists():
        log.info("%s: no checkpoint, so starting afresh", path.stem)
        return []
    try:
        with safe_open(path, "pt") as saved, torch.no_grad():
            if saved.metadata()["identity"] != identity:
                raise CcgcompError(f"{path} is of a run with other settings or data: drop --resume")
            for key, tensor in trainer.state.items():
                tensor.copy_(saved.get_tensor(key))
            return [float(loss) for loss in saved.metadata()["losses"].split()]
    except (KeyError, SafetensorError, TypeError):
        raise CcgcompError(f"{path} is damaged: drop --resume to start afresh") from None


def adam(weights: dict[str, Tensor], rate: float, state: dict[str, Tensor]) -> torch.optim.Adam:
    """Its moments are made now and entered in `state`, so that a checkpoint holds them."""
    optimiser = torch.optim.Adam(weights.values(), rate, fused=True)
    for name, weight in weights.items():
        moments = {key: torch.zeros_like(weight) for key in ("exp_avg", "exp_avg_sq")}
        optimiser.state[weight] = {"step": weight.new_zeros(()), **moments}
        state.update({f"{name}.{key}": t for key, t in optimiser.state[weight].items()})
    return optimiser


def check_memory(numbers: int, device: torch.device, what: str, remedies: Iterable[str]) -> None:
    """Refuse a table that, with the two copies made to save it, would not fit."""
    free = psutil.virtual_memory().available
    if device.type == "cuda":
        free = min(free, 3 * torch.cuda.mem_get_info(device)[0])
    if 12 * numbers > free:
        raise LimitError(
            f"{what} would take {4 * numbers / 1e9:,.1f} GB, and training needs three times that"
            f" of the {free / 1e9:,.1f} GB free: {', or '.join(remedies)}"
        )


def seeded(device: torch.device, *numbers: int) -> torch.Generator:
    digest = hashlib.sha256(repr(numbers).encode()).digest()
    return torch.Generator(device).manual_seed(int.from_bytes(digest[:7]))
