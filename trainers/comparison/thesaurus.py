"""WordNet as sparse matrices over lemmas: which pairs are related, and by what."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, eye_array
from torch.nn.functional import normalize

from ccgcomp.comparison.agreement import Floats, Indices
from ccgcomp.english.negation import is_negated_form
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.text_files import read_text
from ccgcomp_data.trainers.wordnet import PARTS, Senses, WordNet

# So many of the commonest words are each paired with so many of their nearest common words.
_NEIGHBOURS = {4000: 80, 22_000: 25, 50_000: 8}
_DEPTH = 12  # of hypernyms

SenseCounts = dict[tuple[str, str, int], int]
"""By part of speech, lemma and the sense's rank."""


class Thesaurus:
    """Lemmas, the commonest first, with their senses and vectors. Row 0 is any other word."""

    def __init__(
        self,
        wordnet: WordNet,
        sense_counts: SenseCounts,
        lexicon: Lexicon,
        counts: Mapping[str, int],
        common: int,
    ) -> None:
        self.wordnet, self.common = wordnet, common
        self.synsets = {key: row for row, key in enumerate(wordnet.synsets)}
        frequency = lexicon.tables["frequency"]
        shares = dict(zip(frequency.keys, frequency.whole()[:, 0].tolist(), strict=True))
        listed = {lemma.replace("_", " ") for _, lemma in wordnet.senses if lemma[0].isalpha()}
        total = sum(counts.values())
        shares |= {lemma: counts[lemma] / total for lemma in listed - shares.keys()}
        kept = (lemma for lemma in listed if shares[lemma] or " " not in lemma)
        self.lemmas = ["", *sorted(kept, key=lambda lemma: (-shares[lemma], lemma))]
        self.rows = {lemma: row for row, lemma in enumerate(self.lemmas)}
        self.frequency = np.array([shares.get(lemma, 0) for lemma in self.lemmas], np.float32)
        self.senses, self.parts = self._senses(sense_counts)
        self.vectors = self._vectors(lexicon)

        same = eye_array(len(self.synsets), dtype=np.float32, format="csr")
        wider, similar, opposite = self._links("@"), self._links("&$^"), self._links("!")
        self.ancestors = steps = wider
        for _ in range(_DEPTH):
            steps = steps @ wider
            self.ancestors = self.ancestors + 0.8 * steps
        near = same + similar + wider
        self.links = {
            "synonym": same,
            "wider": wider,
            "ancestor": self.ancestors,
            "similar": similar,
            "both similar": similar @ similar,
            "implies": self._links("*>"),
            "derived": self._links("+\\=<"),
            "antonym": opposite,
            "nearly antonym": near @ opposite @ near.T,
            "part": self._links("#m", "#p", "#s"),
        }
        self._reached = {name: self.senses @ links for name, links in self.links.items()}
        self._defining = self.senses @ self._definitions()

    def candidates(self) -> Indices:
        """Return the pairs of rows that may agree or be confused, with the lower row first."""
        common = self.senses[: self.common].T
        lists = []
        for name, reached in self._reached.items():
            is_close = name in ("synonym", "antonym", "derived", "similar")
            reach = None if is_close else max(_NEIGHBOURS) if name == "wider" else self.common
            scores = coo_array(reached[:reach] @ common)
            lists.append(np.stack(scores.coords, 1)[scores.data > (0.03 if is_close else 0.12)])
        vectors = torch.from_numpy(self.vectors)
        for (start, stop), count in zip(
            pairwise([0, *_NEIGHBOURS]), _NEIGHBOURS.values(), strict=True
        ):
            for rows in torch.arange(len(vectors))[start:stop].split(1000):
                nearest = (vectors[rows] @ vectors[: self.common].T).topk(count).indices
                lists.append(np.stack([rows.repeat_interleave(count), nearest.flatten()], 1))
        pairs = np.concatenate(lists)
        pairs = np.sort(pairs.astype(np.int64), 1)
        pairs = pairs[(pairs[:, 0] > 0) & (pairs[:, 0] < pairs[:, 1])]
        codes = np.unique(pairs[:, 0] * len(self.lemmas) + pairs[:, 1])
        return np.stack(np.divmod(codes, len(self.lemmas)), 1)

    def strength(self, name: str, first: Indices, second: Indices) -> Floats:
        """Return how far each first word has one of `links` to the second, by common senses."""
        return _overlap(self._reached[name][first], self.senses[second])

    def features(self, first: Indices, second: Indices) -> Floats:
        """Describe each pair of words, for a model of whether the first implies the second."""
        ways = (first, second), (second, first)
        wider, ancestors = self._reached["wider"], self._reached["ancestor"]
        spellings = [(self.lemmas[a], self.lemmas[b]) for a, b in zip(first, second, strict=True)]
        columns = [
            *(self.strength(name, *way) ** 0.5 for name in self.links for way in ways),
            *(self._defining[way] ** 0.5 for way in ways),
            _overlap(wider[first], wider[second]) ** 0.5,
            np.log1p(_overlap(ancestors[first], ancestors[second])),
            *(np.log1p(ancestors[rows].sum(1)) for rows in (first, second)),
            *(np.log(self.frequency[rows] + 1e-8) / 5 + 2 for rows in (first, second)),
            *np.sqrt(self.parts[first] * self.parts[second]).T,
            3 * np.einsum("ij,ij->i", self.vectors[first], self.vectors[second]),
            [shared_start(*pair) / min(map(len, pair)) for pair in spellings],
            [is_negated_form(*pair) for pair in spellings],
        ]
        return np.stack(columns, 1).astype(np.float32)

    def share_under(self, *lemmas: str) -> Floats:
        """Return the share of each word's uses that are kinds of these nouns' first senses."""
        tops = np.zeros(len(self.synsets), np.float32)
        tops[[self.synsets[self.wordnet.senses["n", lemma][0]] for lemma in lemmas]] = 1
        return self.senses.power(2) @ np.sign(self.ancestors @ tops + tops)

    def _senses(self, counts: SenseCounts) -> tuple[csr_array, Floats]:
        """Return the root of each sense's probability, and each part of speech's probability."""
        cells, parts = [], np.zeros((len(self.lemmas), len(PARTS)), np.float32)
        for (part, lemma), keys in self.wordnet.senses.items():
            if row := self.rows.get(lemma.replace("_", " ")):
                for rank, key in enumerate(keys, 1):
                    weight = counts.get((part, lemma, rank), 0) ** 0.75 + 1 / rank
                    cells.append((row, self.synsets[key], weight))
                    parts[row, list(PARTS).index(part)] += weight
        totals = np.maximum(parts.sum(1, keepdims=True), 1e-9)
        weights = _matrix(cells, len(self.lemmas), len(self.synsets))
        return csr_array(weights.multiply(1 / totals)).sqrt(), parts / totals

    def _vectors(self, lexicon: Lexicon) -> Floats:
        """Return unit vectors. A word that the lexicon lacks takes its senses' mean."""
        known = [lemma for lemma in self.lemmas if lemma in lexicon.vectors.index]
        rows = [self.rows[lemma] for lemma in known]
        vectors = normalize(lexicon.word_vectors(known).detach().cpu())
        senses = Senses(self.wordnet, known, vectors, torch.from_numpy(self.frequency[rows]))
        meanings = sum(normalize(view).numpy() for view in senses.views[:3])
        everyone = normalize(torch.from_numpy(self.senses.power(2) @ meanings))
        everyone[rows] = vectors
        return everyone.numpy()

    def _links(self, first: str, *others: str) -> csr_array:
        """Return the pointers with some symbols: the characters of one string, or several whole."""
        symbols = {first, *others} if others else set(first)
        cells = (
            (self.synsets[key], self.synsets[other], 1.0)
            for key, synset in self.wordnet.synsets.items()
            for symbol, other in synset.pointers
            if symbol in symbols
        )
        return _matrix(cells, len(self.synsets), len(self.synsets)).sign()

    def _definitions(self) -> csr_array:
        cells = (
            (self.synsets[key], self.rows[word], 1 / (1 + position / 4))
            for key, synset in self.wordnet.synsets.items()
            for position, word in enumerate(synset.definition)
            if word in self.rows
        )
        return _matrix(cells, len(self.synsets), len(self.lemmas))


def read_sense_counts(folder: Path) -> SenseCounts:
    """Read how often each sense was tagged, from WordNet's cntlist(5)."""
    counts = {}
    for key, rank, count in map(str.split, read_text(folder / "cntlist.rev").splitlines()):
        lemma, _, sense = key.partition("%")
        counts["nvara"[int(sense[0]) - 1], lemma, int(rank)] = int(count)
    return counts


def shared_start(first: str, second: str) -> int:
    """Count the letters with which both words begin."""
    return len(commonprefix([first, second]))  # noqa: RUF071, as these are no paths


def _matrix(cells: Iterable[tuple[int, int, float]], height: int, width: int) -> csr_array:
    rows, columns, values = np.array(list(cells)).reshape(-1, 3).T
    positions = rows.astype(int), columns.astype(int)
    return csr_array((values.astype(np.float32), positions), (height, width))


def _overlap(first: csr_array, second: csr_array) -> NDArray[np.float32]:
    return first.multiply(second).sum(1)
