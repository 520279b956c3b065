"""Groups of paraphrases for `pairs`: a sample of them, and near misses generated for them."""

from collections.abc import Collection, Sequence
from random import Random

from ccgcomp.composer import Composer
from ccgcomp.syntax.term import Term
from ccgcomp.training.learning.objectives import Example
from ccgcomp.training.learning.parsing import terms_of
from ccgcomp.training.near_misses import near_misses


def sampled(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Return at most so many of some examples, drawn at random."""
    return Random(seed).sample(examples, min(count, len(examples)))


def with_near_misses(
    composer: Composer, groups: Sequence[Example], kinds: Collection[str], seed: int
) -> list[Example]:
    """Give each group a near miss of its first text, of one of some kinds, if there is one."""
    random, extended = Random(seed), []
    terms = terms_of(composer, [group.texts[0] for group in groups])
    for group, term in zip(groups, terms, strict=True):
        misses = near_misses(term, random) if isinstance(term, Term) else []
        texts = [miss.text for miss in misses if miss.kind in kinds]
        if texts and isinstance(term, Term):
            group = Example((term, *group.texts[1:], random.choice(texts)), group.target + 1)
        extended.append(group)
    return extended
