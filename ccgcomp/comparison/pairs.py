"""Comparing many pairs of texts, of which each is composed and analysed once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ccgcomp.comparison.records import Comparison
from ccgcomp.errors import CcgcompError, unless_error

if TYPE_CHECKING:
    from ccgcomp.composer import Composer, Composition, Item


def compare_pairs(
    composer: Composer, pairs: Sequence[tuple[Item, Item]]
) -> Iterator[Comparison | CcgcompError]:
    """Yield each pair's comparison, or the error that it alone met.

    >>> from ccgcomp import Composer
    >>> pairs = [("dogs chase cats", "cats chase dogs"), ("dogs chase cats", "dogs chase cats")]
    >>> [each.verdict for each in compare_pairs(Composer.load(), pairs)]
    ['different', 'same']
    """
    for outcomes in composed_pairs(composer, pairs):
        try:
            yield composer.compare(*map(unless_error, outcomes))
        except CcgcompError as error:
            yield error


def composed_pairs(
    composer: Composer, pairs: Sequence[tuple[Item, Item]]
) -> Iterator[list[Composition | CcgcompError]]:
    """Yield each pair's compositions. They are made in batches, and kept until their last pair."""
    uses = Counter(text for pair in pairs for text in pair)
    stream = composer.pipe(list(uses), return_errors=True)
    held: dict[Item, Composition | CcgcompError] = {}
    for pair in pairs:
        for text in pair:
            if text not in held:
                held[text] = next(stream)
        yield [held[text] for text in pair]
        for text in pair:
            uses[text] -= 1
            if not uses[text]:
                del held[text]
