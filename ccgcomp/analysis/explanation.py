"""Which words account for a similarity: each is made neutral in turn, and the rest composed."""

from typing import NamedTuple

import torch

from ccgcomp.composer import Composer
from ccgcomp.errors import LimitError
from ccgcomp.reading.dependencies import dependencies

MAX_WORDS = 300


class Effect(NamedTuple):
    word: str
    roles: list[str]
    effect: float
    """The similarity with the word, less that without it."""


def effects(composer: Composer, first: str, second: str) -> list[list[Effect]]:
    """Return, for each word of each text, its roles and its effect on their similarity."""
    whole = [composer.compose(text).term for text in (first, second)]
    if max(len(term.leaves) for term in whole) > MAX_WORDS:
        raise LimitError(f"a text to explain may have at most {MAX_WORDS} words")
    sides = []
    for own, other in (whole, whole[::-1]):
        program = composer.compile([other, own, *map(own.without, range(len(own.leaves)))])
        with torch.no_grad():
            vectors = composer.run(program)
        score, *others = torch.cosine_similarity(vectors[1:], vectors[0]).tolist()
        roles: list[list[str]] = [[] for _ in own.leaves]
        for predicate, role, argument in sorted(dependencies(own)):
            roles[argument].append(f"{role}({own.leaves[predicate].lemma})")
        rows = zip(own.leaves, roles, others, strict=True)
        sides.append(
            [
                Effect(leaf.word, own_roles, round(score - rest, 6) + 0.0)
                for leaf, own_roles, rest in rows
            ]
        )
    return sides
