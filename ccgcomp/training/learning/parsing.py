"""Parsing a trainer's texts, each once."""

import logging
from collections.abc import Iterable, Sequence

from ccgcomp.compiler.batches import batches, checked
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
            terms += composer._terms(batch, None)
            bar.update(len(batch))
    return terms


def parsed(composer: Composer, parts: Iterable[Sequence[Example]]) -> list[list[Example]]:
    """Return the examples with terms for texts. One whose text fails is left out and reported."""
    parts = list(parts)
    texts = {_key(text): text for part in parts for example in part for text in example.texts}
    terms = dict(zip(texts, terms_of(composer, list(texts.values())), strict=True))
    errors = {key: term for key, term in terms.items() if isinstance(term, CcgcompError)}
    if errors:
        key = next(iter(errors))
        message = "the examples of %d texts are left out, such as %r: %s"
        log.warning(message, len(errors), str(texts[key])[:60], errors[key])
    known = {key: term for key, term in terms.items() if isinstance(term, Term)}
    return [
        [
            Example(tuple(known[_key(text)] for text in example.texts), example.target)
            for example in part
            if all(_key(text) in known for text in example.texts)
        ]
        for part in parts
    ]


def _key(text: Item) -> object:
    return text if isinstance(text, str) else id(text)
