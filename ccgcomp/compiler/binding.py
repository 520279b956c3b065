"""Whether a lexicon has the tensors that a model declares, in the shapes that it declares."""

import hashlib
import logging
from math import prod
from typing import NamedTuple

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.language.terms import Tensor
from ccgcomp.language.types import Function, size, tensor_space, uncurried
from ccgcomp.lexicon.store import Lexicon

log = logging.getLogger(__name__)

_HOW_TO_TRAIN = "learn it with `ccgcomp train-lexicon --model`, and give the result as --lexicon"


class Signature(NamedTuple):
    """All that a program assumes of a model and a lexicon. Weights and parameters may differ."""

    model: str
    source: str
    """A digest of the model's declarations."""
    dim: int
    keys: tuple[tuple[str, str | None], ...]
    """For each of the model's tensors, a digest of its table's keys, if the lexicon has one."""

    def check(self, other: "Signature") -> None:
        """Refuse to run a program of this signature with another."""
        if self.source != other.source:
            now = "has changed since" if self.model == other.model else f"is not {other.model}"
            cause = f"model {self.model}, which {now}"
        elif self.dim != other.dim:
            cause = f"a lexicon of {self.dim} dimensions, not {other.dim}"
        elif changed := [name for name, keys in self.keys if (name, keys) not in other.keys]:
            cause = f"a lexicon with other words in {', '.join(changed)}"
        else:
            return
        raise CcgcompError(f"the program was compiled for {cause}: compile the texts again")


def signature_of(model: Model, lexicon: Lexicon) -> Signature:
    tables = lexicon.tables
    names = [tensor.name for tensor in model.tensors]
    keys = tuple((name, tables[name].keys_digest if name in tables else None) for name in names)
    source = hashlib.sha256(model.source.encode()).hexdigest()
    return Signature(model.name, source, lexicon.dim, keys)


def shape_of(tensor: Tensor, dim: int) -> tuple[int, ...]:
    """Return the shape of a table that would hold a tensor."""
    if isinstance(tensor.type, Function):
        return tuple(size(space, dim) for space in reversed(uncurried(tensor.type)))
    return tuple(size(space, dim) for space in tensor_space(tensor.type))


def check_fit(model: Model, lexicon: Lexicon) -> None:
    """A word backs off from a table that is missing. A shared tensor needs an `else` to."""
    missing = []
    for tensor in model.tensors:
        if not (tensor.category or tensor.backoff) and lexicon.find(tensor.name, "") is None:
            message = f"model {model.name} needs the shared tensor {tensor.name!r}"
            raise CcgcompError(f"{message}, which the lexicon lacks: {_HOW_TO_TRAIN}")
        if tensor.name not in lexicon.tables:
            missing.append(tensor.name)
            continue
        found, wanted = lexicon.tables[tensor.name].shape, shape_of(tensor, lexicon.dim)
        if found != wanted and wanted != (prod(found),):
            raise CcgcompError(
                f"model {model.name} declares {tensor.name} : {tensor.type}, of shape {wanted},"
                f" but the lexicon's table has shape {found}"
            )
    if missing:
        log.warning(
            "model %s backs off, as the lexicon has no %s: train what it lacks (see"
            " docs/training.md), or use --model additive, which needs only vectors",
            model.name,
            " or ".join(missing[:3]) + f", and lacks {len(missing) - 3} more" * (len(missing) > 3),
        )
