"""Which words account for a similarity: each is made neutral in turn, and the rest composed."""

from copy import copy
from typing import NamedTuple

import torch

from ccgcomp.composer import Composer
from ccgcomp.errors import LimitError
from ccgcomp.semantics.relations import dependencies
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.readings import Call, Recast, Resolution
from ccgcomp.syntax.resolve import resolve

MAX_WORDS = 300


class Effect(NamedTuple):
    word: str
    roles: list[str]
    effect: float
    """The similarity with the word, less that without it."""


def effects(composer: Composer, first: str, second: str) -> list[list[Effect]]:
    """For each word of each text."""
    whole = [resolve(composer.compose(text).derivation) for text in (first, second)]
    if max(len(resolution.leaves) for resolution in whole) > MAX_WORDS:
        raise LimitError(f"a text to explain may have at most {MAX_WORDS} words")
    sides = []
    for own, other in (whole, whole[::-1]):
        with torch.no_grad():
            vectors = composer._tensors([other, own, *(_without(own, leaf) for leaf in own.leaves)])
        score, *others = torch.cosine_similarity(vectors[1:], vectors[0]).tolist()
        roles: list[list[str]] = [[] for _ in own.leaves]
        for predicate, role, argument in sorted(dependencies(own)):
            roles[argument].append(f"{role}({own.leaves[predicate].lemma})")
        rows = zip(own.leaves, roles, others, strict=True)
        sides.append(
            [Effect(leaf.word, found, round(score - rest, 6) + 0.0) for leaf, found, rest in rows]
        )
    return sides


def _without(resolution: Resolution, leaf: Leaf) -> Resolution:
    changed = copy(resolution)
    reading = resolution.readings.get(id(leaf))
    silent = None
    if isinstance(reading, Call):  # its arguments must still be reached, so a mark takes its place
        category = reading.word.category
        silent = Call(Recast(Leaf(category, "-", "-"), category), reading.arguments)
    changed.readings = {**resolution.readings, id(leaf): silent}
    return changed
