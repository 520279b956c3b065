"""Whether a lexicon has the tensors that a model declares, in the shapes that it declares."""

import logging
from math import prod

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.language.terms import Tensor
from ccgcomp.language.types import Function, size, tensor_space, uncurried
from ccgcomp.lexicon.store import Lexicon

log = logging.getLogger(__name__)


def shape_of(tensor: Tensor, dim: int) -> tuple[int, ...]:
    """The shape of a table that would hold it."""
    if isinstance(tensor.type, Function):
        return tuple(size(space, dim) for space in reversed(uncurried(tensor.type)))
    return tuple(size(space, dim) for space in tensor_space(tensor.type))


def check_fit(model: Model, lexicon: Lexicon) -> None:
    """A word backs off from a table that is missing. A shared tensor needs an `else` to."""
    missing = []
    for tensor in model.tensors:
        if not (tensor.category or tensor.backoff) and lexicon.find(tensor.name, "") is None:
            message = f"model {model.name} needs the shared tensor {tensor.name!r}"
            raise CcgcompError(f"{message}, which the lexicon lacks")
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
