"""All the conflicts of a pair of texts, and what is true of the pair as a whole."""

from __future__ import annotations

from math import log1p

import numpy as np

from ccgcomp.comparison.agreement import RELATIONS, SYMMETRIES, Agreement, Floats
from ccgcomp.comparison.alignment import Alignment, Side
from ccgcomp.comparison.analysis import WORD_FEATURES, Analysis
from ccgcomp.comparison.conflicts import Conflict, word_conflicts
from ccgcomp.comparison.structure import StructureConflicts
from ccgcomp.english.connectives import LINK_SENSES

_WIDER, _DERIVED = RELATIONS.index("wider"), RELATIONS.index("derived")
# Symmetry is settled by rule, as too few examples show it for the networks to learn it safely.
_IS_WEIGHED = np.array([name not in SYMMETRIES for name in WORD_FEATURES])
_LEAST_TRUST = 0.6  # what is left of a conflict of roles where the parser has no confidence at all


class Evidence:
    """What there is to weigh. It is the same whichever text comes first."""

    def __init__(self, first: Analysis, second: Analysis, agreement: Agreement) -> None:
        self.alignment = alignment = Alignment(first, second, agreement)
        self.agreement = agreement
        self.confidence = min(first.confidence, second.confidence)
        self.conflicts: list[Conflict] = []
        self.symmetric: tuple[set[int], set[int]] = set(), set()
        """In each text, the words of "A met B" where the other has "B met A"."""
        is_excerpt = _is_excerpt(*alignment.sides) or _is_excerpt(*alignment.sides[::-1])
        for side, other in (alignment.sides, alignment.sides[::-1]):
            self.conflicts += word_conflicts(alignment, side, other)
            if not is_excerpt:
                structure = StructureConflicts(alignment, side, other)
                self.conflicts += structure
                self.symmetric[side.index].update(structure.symmetric)
        self.by_word: dict[int, list[Conflict]] = {}
        """The conflicts of each word, by its code."""
        for conflict in self.conflicts:
            self.by_word.setdefault(conflict.words[0], []).append(conflict)
        self.is_identical = not self.conflicts and first.lemmas == second.lemmas

        traits = np.zeros(
            (2 * max(len(first.words), len(second.words)) + 1, len(WORD_FEATURES)), np.float32
        )
        traits[0 : 2 * len(first.words) : 2] = first.features
        traits[1 : 2 * len(second.words) : 2] = second.features
        codes = np.array([conflict.words for conflict in self.conflicts], np.int64)
        self.traits: Floats = (traits * _IS_WEIGHED)[codes].reshape(
            len(codes), 2 * len(WORD_FEATURES)
        )
        """For each conflict, `WORD_FEATURES` of its two words."""
        trust = _LEAST_TRUST + (1 - _LEAST_TRUST) * self.confidence
        self.trust = np.array(
            [trust if each.is_structural else 1 for each in self.conflicts], np.float32
        )
        """For each conflict, the share of its weight that a doubtful parse leaves."""

        shares = [_shares(alignment, side) for side in alignment.sides]
        context = [bound(pair) for pair in zip(*shares, strict=True) for bound in (min, max)]
        bigrams = [set(zip(["", *t.lemmas], [*t.lemmas, ""], strict=True)) for t in (first, second)]
        context += [
            len(bigrams[0] & bigrams[1]) / len(bigrams[0] | bigrams[1]),
            log1p(len(self.conflicts)) / 2,
            log1p(len(alignment.relations)),
            (first.negations + second.negations) % 2,
            is_excerpt,
            log1p(sum(conflict.is_structural for conflict in self.conflicts)),
            log1p(min(first.sentences, second.sentences, 4) - 1),
            1,
        ]
        self.context = np.array(context, np.float32)

    @property
    def likeness(self) -> Floats:
        """Measures of likeness by vectors: the model's own, the topic's, and the nearest words'."""
        first, second = (side.analysis for side in self.alignment.sides)
        nearest = []
        for index, text in enumerate((first, second)):
            best = np.maximum(self.alignment.nearest[index], 0.85 * self.alignment.agreement[index])
            nearest.append(best @ text.weights / (text.weights.sum() + 1e-6))
        topic, block = first.topic @ second.topic, first.first_block @ second.first_block
        return np.array(
            [
                first.vector @ second.vector,
                block,
                block**2,
                topic,
                topic**2,
                min(nearest),
                max(nearest),
            ],
            np.float32,
        )


def _shares(alignment: Alignment, side: Side) -> tuple[float, ...]:
    """Return the length of a text's sentences, and how much of it the other text has and lacks."""
    weights = side.analysis.weights.tolist()
    same = agreed = lacking = 0.0
    for position, (weight, partner) in enumerate(zip(weights, side.partners, strict=True)):
        if partner < 0 and position not in side.covered:
            lacking += weight
        elif partner >= 0 and (relations := alignment.relation(side, position)):
            agreed += weight * max(relations[_WIDER], relations[_DERIVED])
        else:
            same += weight
    total = sum(weights) + 1e-6
    return (
        log1p(len(weights) / side.analysis.sentences) / 2,
        same / total,
        (same + agreed) / total,
        log1p(lacking),
    )


def _is_excerpt(part: Side, whole: Side) -> bool:
    """Tell whether one text is the other with words left out, so that no role can have changed."""
    last = -1
    for word, partner in zip(part.words[: part.analysis.written], part.partners, strict=False):
        if partner <= last or word.key != (counterpart := whole.words[partner]).key:
            return False
        if partner == last + 1 and word.glue != counterpart.glue:
            return False
        ours, theirs = (each.marker and each.marker.sense for each in (word, counterpart))
        if ours != theirs and (ours or theirs not in LINK_SENSES):
            return False
        last = partner
    return True
