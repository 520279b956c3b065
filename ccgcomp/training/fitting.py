"""What every trainer shares: epochs, progress, checkpoints, early stopping and its guards."""

import hashlib
import json
import logging
import math
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from operator import attrgetter
from typing import NamedTuple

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
    """Every tensor that training changes, which it does in place."""
    training_loss: float | None = None
    """The mean loss of the last epoch, if the trainer works it out."""
    held_out_score: float | None = None
    """A figure such as accuracy, if `held_out_loss` works one out too."""

    @abstractmethod
    def epoch(self, number: int) -> Iterator[int]:
        """Train, yielding the work done. Its random choices depend on its number and the seed."""

    @abstractmethod
    def held_out_loss(self) -> float: ...

    def learnt_weights(self) -> dict[str, Tensor]:
        """Return the part of the state that is kept from the best epoch."""
        return self.state


class Epoch(NamedTuple):
    """A point of a learning curve. Epoch 0 is before training."""

    epoch: int
    training_loss: float | None
    held_out_loss: float
    held_out_score: float | None


def fit(trainer: Trainer, name: str, epochs: int, job: Job, settings: object) -> list[float]:
    """Train for all the epochs, and return the held-out loss before training and after each."""
    losses = [each.held_out_loss for each in run_epochs(trainer, name, epochs, job, settings)]
    best = losses.index(min(losses))
    if losses[-1] > 1.1 * losses[best]:
        log.warning(
            "%s has overfitted: its held-out loss was lowest %s. Give more text%s",
            name,
            f"after epoch {best}" if best else "before training",
            f", or --set epochs={best}" * bool(best),
        )
    return losses


def run_epochs(
    trainer: Trainer,
    name: str,
    epochs: int,
    job: Job | None,
    settings: object,
    *,
    patience: int = 0,
    interval: float = 0,
) -> list[Epoch]:
    """Train, and return the learning curve. A resumed run ends as an unbroken run would.

    Args:
        job: Says where checkpoints go, and whether to resume. With None there are none.
        settings: What a checkpoint must agree with, to be resumed.
        patience: Unless 0, training stops after this many epochs with no lower held-out loss, and
            the trainer is left as it was at the lowest.
        interval: The fewest seconds between two checkpoints, and between two lines of the log.
    """
    weights = trainer.learnt_weights() if patience else {}
    best = {f"best.{key}": tensor.detach().clone() for key, tensor in weights.items()}
    checkpoint = _Checkpoint(job, name, trainer.state | best, (settings, trainer.size))
    curve = checkpoint.restore()
    if curve:
        log.info("%s: resuming after epoch %d", name, len(curve) - 1)
    else:
        curve = [Epoch(0, None, trainer.held_out_loss(), trainer.held_out_score)]
        log.info("%s: held-out loss %.4f before training", name, curve[0].held_out_loss)
    total, done, reported = trainer.size * epochs, trainer.size * (len(curve) - 1), -math.inf
    unit = f" {trainer.unit}"
    with progress(desc=name, total=total, initial=done, unit=unit, unit_scale=True) as bar:
        while len(curve) <= epochs and not 0 < patience < len(curve) - lowest(curve).epoch:
            for done in trainer.epoch(len(curve) - 1):
                bar.update(done)
            loss = trainer.held_out_loss()
            curve.append(Epoch(len(curve), trainer.training_loss, loss, trainer.held_out_score))
            _check_finite(trainer, name, curve, may_rise=patience > 0)
            if patience and lowest(curve) is curve[-1]:
                _copy(best.values(), weights.values())
            if time.monotonic() - reported >= interval:
                with bar.external_write_mode(sys.stderr) if sys.stderr.isatty() else nullcontext():
                    log.info("%s %d/%d: held-out loss %.4f", name, len(curve) - 1, epochs, loss)
                checkpoint.save(curve)
                reported = time.monotonic()
    _copy(weights.values(), best.values())
    return curve


def lowest(curve: Sequence[Epoch]) -> Epoch:
    """Return the first epoch with the lowest held-out loss."""
    return min(curve, key=attrgetter("held_out_loss"))


def _check_finite(trainer: Trainer, name: str, curve: list[Epoch], *, may_rise: bool) -> None:
    first, last = curve[0].held_out_loss, curve[-1].held_out_loss
    sums = torch.stack([tensor.detach().sum() for tensor in trainer.state.values()])
    if not (sums.isfinite().all() and last < (math.inf if may_rise else 10 * (first + 1))):
        raise CcgcompError(
            f"{name} diverged in epoch {len(curve) - 1} (held-out loss {last:.3g}), and"
            " nothing was saved: lower the learning rate, with --set learning_rate=..."
        )


def _copy(targets: Iterable[Tensor], sources: Iterable[Tensor]) -> None:
    for target, source in zip(targets, sources, strict=True):
        target.detach().copy_(source.detach())


class _Checkpoint:
    """A file with a trainer's tensors and its learning curve."""

    def __init__(
        self, job: Job | None, name: str, state: dict[str, Tensor], inputs: object
    ) -> None:
        self.path = job and job.checkpoints / f"{name}.safetensors"
        self.resume, self.state = job and job.resume, state
        shapes = {key: tuple(tensor.shape) for key, tensor in state.items()}
        self.identity = hashlib.sha256(
            repr((inputs, job and job.seed, shapes)).encode()
        ).hexdigest()

    def save(self, curve: list[Epoch]) -> None:
        if not self.path:
            return
        tensors = {key: tensor.detach().cpu() for key, tensor in self.state.items()}
        try:
            with replacing(self.path) as partial:
                save_file(tensors, partial, {"identity": self.identity, "curve": json.dumps(curve)})
        except SafetensorError as error:
            raise CcgcompError(f"cannot write the checkpoint {self.path}: {error}") from None

    def restore(self) -> list[Epoch]:
        """Load the tensors and return the curve, if the job resumes and has a checkpoint."""
        path = self.path
        if not (path and self.resume):
            return []
        if not path.exists():
            log.info("%s: no checkpoint, so starting afresh", path.stem)
            return []
        try:
            with safe_open(path, "pt") as saved:
                if saved.metadata()["identity"] != self.identity:
                    message = "is of a run with other settings or data: drop --resume"
                    raise CcgcompError(f"{path} {message}")
                _copy(self.state.values(), map(saved.get_tensor, self.state))
                return [Epoch(*point) for point in json.loads(saved.metadata()["curve"])]
        except (KeyError, SafetensorError, TypeError, ValueError):
            raise CcgcompError(f"{path} is damaged: drop --resume to start afresh") from None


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
