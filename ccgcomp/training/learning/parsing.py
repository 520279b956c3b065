"""Parsing a trainer's texts, each once."""

import logging
from collections.abc import Iterable, Sequence

from ccgcomp.compiler.batches import batches, checked
from ccgcomp.compiler.resolving import resolve_batch
from ccgcomp.composer import Composer, Item
from ccgcomp.errors import CcgcompError
from ccgcomp.support.collector import collector_paused
from ccgcomp.support.progress import progress
from ccgcomp.syntax.term import Term
from ccgcomp.training.learning.objectives import Example

log = logging.getLogger(__name__)


def terms_of(composer: Composer, texts: Sequence[Item]) -> list[Term | CcgcompError]:
    """Return each text's term, or the error that it alone met."""
    terms: list[Term | CcgcompError] = []
    with (
        progress(desc="parsing", total=len(texts), unit=" texts", delay=3) as bar,
        collector_paused(),
    ):
        for batch in batches(checked(texts), 1):
            terms += [each.term for each in resolve_batch(batch, composer.parser_name)]
            bar.update(len(batch))
    return terms


def parsed(composer: Composer, parts: Iterable[Sequence[Example]]) -> list[list[Example]]:
    """Return the examples with terms for texts. One whose text fails is left out and reported."""
    numbers: dict[Item, int] = {}
    numbered = [[(number(each.texts, numbers), each.target) for each in part] for part in parts]
    texts = list(numbers)
    outcomes = terms_of(composer, texts)
    terms = {index: term for index, term in enumerate(outcomes) if isinstance(term, Term)}
    if failed := [index for index in range(len(texts)) if index not in terms]:
        message = "the examples of %d texts are left out, such as %r: %s"
        log.warning(message, len(failed), str(texts[failed[0]])[:60], outcomes[failed[0]])
    return [
        [
            Example(tuple(terms[index] for index in indices), target)
            for indices, target in part
            if all(index in terms for index in indices)
        ]
        for part in numbered
    ]


def number(texts: Iterable[Item], numbers: dict[Item, int]) -> tuple[int, ...]:
    """Return each text's number, giving the next to any that is new. Equal texts share one."""
    return tuple(numbers.setdefault(text, len(numbers)) for text in texts)
