"""Which word of one text stands for which word of the other."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from ccgcomp.comparison import english
from ccgcomp.comparison.agreement import RELATIONS, Agreement, Floats
from ccgcomp.comparison.analysis import WORD_FEATURES, Analysis
from ccgcomp.comparison.words import CLASSES, Word

# How much each of RELATIONS speaks for aligning two words. Opposites are aligned, to be weighed.
_PULL = np.array([1.0, 0.85, 0.0, 0.8, 0.9, 0.9], np.float32)
_THRESHOLD = 0.55
_CLASSES = slice(WORD_FEATURES.index(CLASSES[0]), WORD_FEATURES.index(CLASSES[-1]) + 1)
_AFFINITY = np.array(
    [  # in the order of CLASSES
        [0.10, 0.00, -0.1, 0.00, -0.2, -0.2, 0.00, -0.2],
        [0.00, 0.20, -0.3, -0.1, -0.3, -0.2, 0.00, -0.3],
        [-0.1, -0.3, 0.12, 0.00, -0.2, -0.4, -0.4, -0.4],
        [0.00, -0.1, 0.00, 0.12, 0.00, -0.1, -0.3, -0.1],
        [-0.2, -0.3, -0.2, 0.00, 0.10, -0.2, -0.4, -0.1],
        [-0.2, -0.2, -0.4, -0.1, -0.2, 0.35, -0.3, 0.05],
        [0.00, 0.00, -0.4, -0.3, -0.4, -0.3, 0.00, -0.2],
        [-0.2, -0.3, -0.4, -0.1, -0.1, 0.05, -0.2, 0.10],
    ],
    np.float32,
)
_SYNONYM, _WIDER, _EXCLUSIVE, _OPPOSITE, _DERIVED = range(5)


@dataclass(eq=False, slots=True)
class Side:
    """One text of an aligned pair."""

    index: int
    analysis: Analysis
    words: list[Word]
    partners: list[int]
    """For each word, the position of its counterpart in the other text, or -1."""
    covered: set[int] = field(default_factory=set)
    """The words that share a neighbour's counterpart, as "skate" does in "skate board"."""


class Alignment:
    """Words are paired one to one: first the same words, and then those that agree or compete."""

    def __init__(self, first: Analysis, second: Analysis, agreement: Agreement) -> None:
        self.sides = tuple(
            Side(index, text, text.words, [-1] * len(text.words))
            for index, text in enumerate((first, second))
        )
        self.cosines: Floats = first.vectors @ second.vectors.T
        self.relations: dict[tuple[int, int], list[float]] = {}
        """`RELATIONS`, for each pair of different words, by their positions."""
        self.agreement = tuple(np.zeros(len(side.words), np.float32) for side in self.sides)
        """For each word, how well any word that was left over in the other text agrees with it."""
        self._matches = np.zeros((len(first.words) + 2, len(second.words) + 2), np.float32)
        self._matches[0, 0] = self._matches[first.written + 1, second.written + 1] = 1
        self._pair_same_words()
        self._pair_compounds(*self.sides)
        self._pair_compounds(*self.sides[::-1])
        self._pair_other_words(agreement)

    def relation(self, side: Side, position: int) -> list[float] | None:
        """Return `RELATIONS` for a word and its counterpart, or None if they are the same word."""
        pair = position, side.partners[position]
        return self.relations.get(pair[::-1] if side.index else pair)

    def _pair(self, first: int, second: int) -> None:
        self.sides[0].partners[first], self.sides[1].partners[second] = second, first
        self._matches[first + 1, second + 1] = 1

    def _pair_same_words(self) -> None:
        first, second = (side.analysis for side in self.sides)
        repeated = []
        for key in first.by_key.keys() & second.by_key.keys():
            ours, theirs = first.by_key[key], second.by_key[key]
            if len(ours) == len(theirs) == 1:
                self._pair(ours[0], theirs[0])
            else:
                repeated.append((ours, theirs))
                self._matches[np.add(ours, 1)[:, None], np.add(theirs, 1)] = 0.6
        if not repeated:
            return
        rows, columns = (sorted(p for group in repeated for p in group[i]) for i in (0, 1))
        is_same = self._matches[np.add(rows, 1)[:, None], np.add(columns, 1)] > 0
        gains = (1 + self._context(rows, columns)) * is_same
        self._matches[np.add(rows, 1)[:, None], np.add(columns, 1)] = 0
        for row, column in self._best(gains):
            self._pair(rows[row], columns[column])

    def _pair_compounds(self, side: Side, other: Side) -> None:
        """Pair "skate board" with "skateboard", and "United States" with "US"."""
        wholes = {w.key: p for p, w in enumerate(other.words) if other.partners[p] < 0}
        run: list[Word] = []
        for position, word in enumerate(side.words if wholes else ()):
            if side.partners[position] >= 0:
                run = []
                continue
            run = [*run[-3:], word] if word.is_joined or word.glue == "of" else [word]
            if len(run) < 2:
                continue
            spellings = [(2, run[-2].form + word.key), (2, run[-2].key + word.key)]
            spellings.append((2, f"{run[-2].key} {word.key}"))
            if word.word_class == "name":
                spellings += [
                    (n, "".join(w.key[0] for w in run[-n:])) for n in range(len(run), 1, -1)
                ]
            for length, spelling in spellings:
                if (whole := wholes.pop(spelling, None)) is not None:
                    self._pair(*((whole, position) if side.index else (position, whole)))
                    side.covered.update(range(position - length + 1, position))
                    run = []
                    break

    def _pair_other_words(self, agreement: Agreement) -> None:
        first, second = (side.analysis for side in self.sides)
        rows, columns = (
            [p for p, partner in enumerate(side.partners) if partner < 0 and p not in side.covered]
            for side in self.sides
        )
        if not (rows and columns):
            return
        ours, theirs = first.rows[:, rows, None], second.rows[:, None, columns]
        relations, of_roots = agreement.related(ours, theirs)
        by_root = np.maximum(of_roots, agreement.related(ours, theirs[::-1]).max(0))
        is_unlisted = ~relations.any(-1)
        relations[is_unlisted] = 0.8 * by_root[is_unlisted]
        relations[(ours[1] == theirs[1]) & (ours[1] > 0), _DERIVED] = 1
        pull = (relations * _PULL).max(-1)
        agrees = np.maximum(relations[..., _WIDER], relations[..., _DERIVED])
        self.agreement[0][rows], self.agreement[1][columns] = agrees.max(1), agrees.max(0)
        gains = np.maximum(pull, self.cosines[rows][:, columns]) - _THRESHOLD
        gains += first.features[rows, _CLASSES] @ _AFFINITY @ second.features[columns, _CLASSES].T
        gains += self._context(rows, columns)
        for row, column in self._best(gains):
            pair = rows[row], columns[column]
            self._pair(*pair)
            words = first.words[pair[0]], second.words[pair[1]]
            self.relations[pair] = _amended(relations[row, column].tolist(), *words)

    def _context(self, rows: list[int], columns: list[int]) -> Floats:
        """Return how far each pair of words stands among the same neighbours, from 0 to about 1."""
        first, second = (side.analysis for side in self.sides)
        matches = self._matches
        ties = first.neighbours[rows] @ matches[1:-1, 1:-1] @ second.neighbours[columns].T
        beside = (matches[:-2, :-2] + matches[2:, 2:])[rows][:, columns]
        ours = np.array([_surroundings(first, position) for position in rows])
        theirs = np.array([_surroundings(second, position) for position in columns])
        alike = (ours[:, None] == theirs).sum(-1, dtype=np.float32)
        return beside * (0.09 + 0.035 * alike) + 0.02 * alike + 0.5 * ties / (1 + ties)

    def _best(self, gains: Floats) -> list[tuple[int, int]]:
        """Return the pairs that gain most in all. Ties break alike whichever text is first."""
        gains = np.maximum(gains, 0)
        if self.sides[0].analysis.text <= self.sides[1].analysis.text:
            rows, columns = linear_sum_assignment(gains, maximize=True)
        else:
            columns, rows = linear_sum_assignment(gains.T, maximize=True)
        is_gain = gains[rows, columns] > 0
        return list(zip(rows[is_gain].tolist(), columns[is_gain].tolist(), strict=True))


def _surroundings(analysis: Analysis, position: int) -> tuple[int, int, int]:
    """Return codes of the function words before and after a word, and of its role."""
    words = analysis.words
    after = words[position + 1].glue if position + 1 < analysis.written else "."
    word = words[position]
    return hash(word.glue), hash(after), hash(word.governors[0][0] if word.governors else "")


def _amended(relations: list[float], first: Word, second: Word) -> list[float]:
    """Correct the table's relations by what the two words' spellings and classes show."""
    short, long = sorted((first.key, second.key), key=len)
    if first.form == second.form:
        return [float(name in ("synonym", "wider", "derived")) for name in RELATIONS]
    if frozenset((short, long)) in english.OPPOSITE_MARKERS or (
        english.is_negated_form(short, long) and not any(relations)
    ):
        return [float(name in ("exclusive", "opposite")) for name in RELATIONS]
    if first.word_class == second.word_class and first.word_class in ("quantifier", "pronoun"):
        return [float(name == "exclusive") for name in RELATIONS]
    if " " in long and first.word_class == "verb":
        particles = (word.key.partition(" ")[2] for word in (first, second))
        if frozenset(particles) in english.OPPOSITE_MARKERS and short[:3] == long[:3]:
            return [float(name in ("exclusive", "opposite")) for name in RELATIONS]
    return relations
