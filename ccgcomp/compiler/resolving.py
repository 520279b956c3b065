"""The stages that no model or lexicon affects: from texts or derivations to terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.batches import Item
from ccgcomp.errors import CcgcompError, unless_error
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.support.devices import survive_fork
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.resolve import resolve
from ccgcomp.syntax.term import Term


class Resolved(NamedTuple):
    """An item's term, or the error that it alone met."""

    term: Term | CcgcompError
    word_scores: NDArray[np.float32] | None = None
    """The parser's scores for the words, if the item was a text."""


def resolve_batch(
    batch: Sequence[Item], parser: str, root: Category | None = None
) -> list[Resolved]:
    """Parse a batch's texts together, with the parser of that name, and resolve every item."""
    survive_fork()
    texts = [item for item in batch if isinstance(item, str)]
    parses = iter(load_parser(parser).nbest(texts, 1, root) if texts else ())
    resolved = []
    for item in batch:
        try:
            if isinstance(item, str):
                (parse,) = unless_error(next(parses))
                resolved.append(Resolved(resolve(parse.derivation), parse.word_scores))
            else:
                term = item if isinstance(item, Term) else resolve(lemmatised(item))
                resolved.append(Resolved(term))
        except CcgcompError as error:
            resolved.append(Resolved(error.with_traceback(None)))
    return resolved
