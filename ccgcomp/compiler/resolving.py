"""The stages that no model or lexicon affects: from texts or derivations to terms."""

from collections.abc import Iterator, Sequence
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
) -> Iterator[Resolved]:
    """Yield each item's term. The texts are parsed together, by the parser of that name."""
    survive_fork()
    texts = [item for item in batch if isinstance(item, str)]
    parses = load_parser(parser).each_nbest(texts, 1, root) if texts else iter(())
    for item in batch:
        parsed = next(parses) if isinstance(item, str) else item
        try:
            if isinstance(parsed, list):
                yield Resolved(resolve(parsed[0].derivation), parsed[0].word_scores)
            else:
                given = unless_error(parsed)
                yield Resolved(given if isinstance(given, Term) else resolve(lemmatised(given)))
        except CcgcompError as error:
            yield Resolved(error.with_traceback(None))
