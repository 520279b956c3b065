"""Whether a lexicon has the tensors that a model declares, in the shapes that it declares."""

import logging
from math import prod

from ccgcomp.errors import CcgcompError
from ccgcomp.language.model import Model
from ccgcomp.language.terms import Closed, Tensor
from ccgcomp.language.types import Function, size, tensor_space, uncurried
from ccgcomp.lexicon.store import Lexicon

log = logging.getLogger(__name__)


def shape_of(tensor: Tensor, dim: int) -> tuple[int, ...]:
    """The shape of a table that would hold it."""
    if isinstance(tensor.type, Function):
        return tuple(size(space, dim) for space in reversed(uncurried(tensor.type)))
    return tuple(size(space, dim) for space in tensor_space(tensor.type))


def check_fit(model: Model, lexicon: Lexicon) -> None:
    """A word backs off from a table that is missing. A clause or a rule has nothing to back off to."""
    for tensor in model.tensors:
        if tensor.name in lexicon.tables:
            found, wanted = lexicon.tables[tensor.name].shape, shape_of(tensor, lexicon.dim)
            is_flat = len(wanted) == 1 and prod(found) == wanted[0]
            if found != wanted and not is_flat:
                raise CcgcompError(
                    f"model {model.name} declares {tensor.name} : {tensor.type}, of shape {wanted},"
                    f" but the lexicon's table has shape {found}"
                )
        elif tensor.category is not None:
            log.warning(
                "the lexicon has no table %r, so model %s backs off for every %s;"
                " `ccgcomp train-lexicon --help` shows how to train one",
                *(tensor.name, model.name, tensor.category),
            )
    rules = [rule.meaning for rules in model.rules.values() for rule in rules]
    for clauses in (
        model.default.values(),
        model.coordinate.values(),
        model.output.values(),
        rules,
    ):
        for meaning in clauses:
            _require(meaning, model, lexicon)


def _require(meaning: Closed, model: Model, lexicon: Lexicon) -> None:
    for tensor in meaning.tensors:
        if lexicon.find(tensor.name, "") is None:
            if tensor.backoff is None:
                message = f"model {model.name} needs the shared tensor {tensor.name!r}"
                raise CcgcompError(f"{message}, which the lexicon lacks")
            _require(tensor.backoff, model, lexicon)
