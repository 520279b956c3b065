"""Which word of one text stands for which word of the other."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher

import numpy as np

from ccgcomp.comparison.agreement import RELATIONS, Agreement, Floats
from ccgcomp.comparison.analysis import WORD_FEATURES, Analysis
from ccgcomp.comparison.words import CLASSES, Word
from ccgcomp.english import negation, prepositions
from ccgcomp.english.inflection import are_two_parties
from ccgcomp.english.prepositions import DATIVE, GENITIVE, SOURCE
from ccgcomp.support.imports import import_alone

# All of `scipy.optimize` would take a fifth of a command's time to import.
linear_sum_assignment = import_alone("scipy.optimize", "_lsap").linear_sum_assignment

_ONES = np.ones(len(RELATIONS), np.float32)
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
_SYNONYM, _WIDER, _EXCLUSIVE, _OPPOSITE, _DERIVED, _CONVERSE = range(len(RELATIONS))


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
    turned: set[int] = field(default_factory=set)
    """The verbs whose counterpart says the same from the other party's side, as "sell" does."""


class Alignment:
    """Words are paired one to one: first the same words, and then those that agree or compete."""

    def __init__(self, first: Analysis, second: Analysis, agreement: Agreement) -> None:
        self.sides = tuple(
            Side(index, text, text.words, [-1] * len(text.words))
            for index, text in enumerate((first, second))
        )
        self.cosines: Floats = first.vectors @ second.vectors.T
        self.nearest = [self.cosines.max(axis, initial=0).tolist() for axis in (1, 0)]
        """For each word of each text, its greatest cosine with any word of the other."""
        self.relations: dict[tuple[int, int], list[float]] = {}
        """`RELATIONS`, for each pair of different words, by their positions."""
        self.agreement = tuple(np.zeros(len(side.words), np.float32) for side in self.sides)
        """For each word, how well any word that was left over in the other text agrees with it."""
        self._matches = np.zeros((len(first.words) + 2, len(second.words) + 2), np.float32)
        self._matches[0, 0] = self._matches[first.written + 1, second.written + 1] = 1
        self._pair_same_sentences()
        self._pair_same_words()
        self._pair_compounds(*self.sides)
        self._pair_compounds(*self.sides[::-1])
        self._pair_other_words(agreement)
        for pair, relations in self.relations.items():
            if relations[_CONVERSE] > 0.5 and self._is_one_transfer(*pair):
                relations[:] = (float(name in ("synonym", "wider")) for name in RELATIONS)
                for side, position in zip(self.sides, pair, strict=True):
                    side.turned.add(position)

    def relation(self, side: Side, position: int) -> list[float] | None:
        """Return `RELATIONS` for a word and its counterpart, or None if they are the same word."""
        pair = position, side.partners[position]
        return self.relations.get(pair[::-1] if side.index else pair)

    def cosine(self, side: Side, position: int, theirs: int) -> float:
        """Return the cosine of a word of one text with a word of the other."""
        return self.cosines.item((theirs, position) if side.index else (position, theirs))

    def _pair(self, first: int, second: int) -> None:
        self.sides[0].partners[first], self.sides[1].partners[second] = second, first
        self._matches[first + 1, second + 1] = 1

    def _pair_same_sentences(self) -> None:
        """Pair the words of sentences that both texts have, however often they are repeated."""
        first, second = (side.analysis for side in self.sides)
        if max(first.sentences, second.sentences) == 1:
            return
        theirs = defaultdict(list)
        for spelling, positions in second.by_sentence:
            theirs[spelling].append(positions)
        ours, others = ([spelling for spelling, _ in text.by_sentence] for text in (first, second))
        blocks = SequenceMatcher(None, ours, others, autojunk=False).get_matching_blocks()
        kept = {i + n: second.by_sentence[j + n][1] for i, j, size in blocks for n in range(size)}
        for index, own in kept.items():
            theirs[ours[index]].remove(own)
        for index, (spelling, positions) in enumerate(first.by_sentence):
            if own := kept.get(index) or (theirs[spelling].pop(0) if theirs[spelling] else []):
                for pair in zip(positions, own, strict=True):
                    self._pair(*pair)

    def _pair_same_words(self) -> None:
        first, second = (side.analysis for side in self.sides)
        repeated = []
        for key in first.by_key.keys() & second.by_key.keys():
            ours, theirs = (
                [p for p in side.analysis.by_key[key] if side.partners[p] < 0]
                for side in self.sides
            )
            if len(ours) == len(theirs) == 1:
                self._pair(ours[0], theirs[0])
            elif ours and theirs:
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
            run = [*run[-3:], word] if word.is_joined or word.glue == GENITIVE else [word]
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
        related = agreement.related(ours[:, None], theirs)  # of words and roots, each with each
        relations, by_root = related[0, 0], related.reshape(4, *related.shape[2:]).max(0)
        is_listed = (relations @ _ONES)[..., None] > 0
        relations = np.where(is_listed, relations, np.float32(0.8) * by_root)
        relations[(ours[1] == theirs[1]) & (ours[1] > 0), _DERIVED] = 1
        agrees = np.maximum(relations[..., _WIDER], relations[..., _DERIVED])
        self.agreement[0][rows], self.agreement[1][columns] = agrees.max(1), agrees.max(0)
        # Opposites and converses are aligned too, to be weighed.
        pull = np.maximum(agrees, np.maximum(relations[..., _OPPOSITE], relations[..., _CONVERSE]))
        pull = np.maximum(relations[..., _SYNONYM], np.float32(0.85) * pull)
        gains = np.maximum(pull, self.cosines[rows][:, columns]) - _THRESHOLD
        gains += first.features[rows, _CLASSES] @ _AFFINITY @ second.features[columns, _CLASSES].T
        gains += self._context(rows, columns)
        for row, column in self._best(gains):
            pair = rows[row], columns[column]
            self._pair(*pair)
            words = first.words[pair[0]], second.words[pair[1]]
            self.relations[pair] = _amended(relations[row, column].tolist(), *words)

    def _is_one_transfer(self, *verbs: int) -> bool:
        """Tell whether each verb's subject is the party that the other gives to or takes from."""
        roles = []
        for side, other in (self.sides, self.sides[::-1]):
            theirs = {p: role for role, p in other.words[verbs[other.index]].dependants}
            ours = side.words[verbs[side.index]].dependants
            roles += [theirs.get(side.partners[p]) for role, p in ours if role == "subject"]
        return bool(roles) and all(role in (DATIVE, SOURCE, "indirect-object") for role in roles)

    def _context(self, rows: list[int], columns: list[int]) -> Floats:
        """Return how far each pair of words stands among the same neighbours, from 0 to about 1."""
        first, second = (side.analysis for side in self.sides)
        matches = self._matches
        ties = first.neighbours[rows] @ matches[1:-1, 1:-1] @ second.neighbours[columns].T
        beside = (matches[:-2, :-2] + matches[2:, 2:])[rows][:, columns]
        ours, theirs = first.surroundings[rows, None], second.surroundings[columns]
        alike = (ours == theirs).sum(-1, dtype=np.float32)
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


def _amended(relations: list[float], first: Word, second: Word) -> list[float]:
    """Correct the table's relations by what the two words' spellings and classes show."""
    (verb, _, particle), (other_verb, _, other_particle) = (
        word.key.partition(" ") if word.word_class == "verb" else (word.key, "", "")
        for word in (first, second)
    )
    contrast = (particle, other_particle) if verb == other_verb else (first.key, second.key)
    is_negated = not any(relations) and negation.is_negated_form(first.key, second.key)
    is_negated |= negation.is_reversal(first.form, second.form)
    is_closed = {first.word_class, second.word_class} in ({"quantifier"}, {"pronoun"})
    if is_negated or frozenset(contrast) in prepositions.OPPOSITES:
        holding = ["exclusive", "opposite"]
    elif first.form == second.form and not (particle and other_particle):
        holding = ["synonym", "wider", "derived"]
    elif is_closed or are_two_parties(first.key, second.key):
        holding = ["exclusive"]
    else:
        return relations
    return [float(name in holding) for name in RELATIONS]
