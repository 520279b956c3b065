"""What every parser offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError, or_error
from ccgcomp.parsers.abridgement import Abridgement
from ccgcomp.parsers.tokens import Tagged, sentences
from ccgcomp.support.collector import collector_paused
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation, fragments, sequence

MAX_SENTENCE_WORDS = 250  # a longer one is parsed in pieces, as fragments
_PIECE_WORDS = 60

_Sentence = tuple[list[list[Tagged]], Abridgement | None]
"""The pieces that a parser is shown of a sentence, and what it is not shown."""


class Parse(NamedTuple):
    derivation: Derivation
    score: float
    """A log-probability, or minus infinity for fragments."""
    word_scores: NDArray[np.float32] | None = None
    """For each word, the log-probabilities of its category and of its head, if they are known."""


class Parser(ABC):
    def parse(
        self, texts: Sequence[str], root: Category | None = None
    ) -> list[Derivation | CcgcompError]:
        """Return for each text its best derivation, or the error that it alone met."""
        results = self.nbest(texts, 1, root)
        return [p if isinstance(p, CcgcompError) else p[0].derivation for p in results]

    @collector_paused()
    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]:
        """Return for each text up to `count` parses, best first, or the error that it alone met."""
        return list(self.each_nbest(texts, count, root))

    def each_nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> Iterator[list[Parse] | CcgcompError]:
        """Yield what `nbest` returns, each text's as soon as it is ready."""
        split, shown = tee(or_error(self._split, text) for text in texts)
        pieces = (p for text in shown if isinstance(text, list) for own, _ in text for p in own)
        parses = iter(self.parse_words(pieces, count, root))
        for text in split:
            if isinstance(text, CcgcompError):
                yield text
            else:
                yield or_error(_joined, [([next(parses) for _ in own], rest) for own, rest in text])

    @abstractmethod
    def parse_words(
        self, sentences: Iterable[Sequence[Tagged]], count: int = 1, root: Category | None = None
    ) -> Iterable[list[Parse]]:
        """Return the best parses of sentences that are already split into words."""

    def _split(self, text: str) -> list[_Sentence]:
        split: list[_Sentence] = []
        for words in sentences(text):
            abridged = Abridgement(words) if Abridgement.may_change(words) else None
            split.append((_pieces(list(abridged.shown.values()) if abridged else words), abridged))
        return split


def _whole(pieces: list[list[Parse]], abridgement: Abridgement | None) -> list[Parse]:
    """Return a sentence's parses, given those of the pieces that its parser was shown."""
    parses = pieces[0]
    if len(pieces) > 1:
        parses = [Parse(fragments([own[0].derivation for own in pieces]), -np.inf)]
    if abridgement is None:
        return parses
    restored = []
    for derivation, score, shown_scores in parses:
        word_scores = None
        if shown_scores is not None:  # the hidden words are in no doubt
            word_scores = np.zeros((len(abridgement.written), 2), np.float32)
            word_scores[list(abridgement.shown)] = shown_scores
        restored.append(Parse(abridgement.restored(derivation), score, word_scores))
    return restored


def _pieces(sentence: list[Tagged]) -> list[list[Tagged]]:
    if len(sentence) <= MAX_SENTENCE_WORDS:
        return [sentence]
    pieces: list[list[Tagged]] = [[]]
    for tagged in sentence:
        last = pieces[-1]
        if len(last) == _PIECE_WORDS or (len(last) > _PIECE_WORDS // 3 and last[-1][0] in ",;:"):
            pieces.append([])
        pieces[-1].append(tagged)
    return pieces


def _joined(sentences: list[tuple[list[list[Parse]], Abridgement | None]]) -> list[Parse]:
    """Return a text's best parses, which differ from its very best in one sentence each."""
    options = [_whole(*sentence) for sentence in sentences]
    if len(options) == 1:
        return options[0]
    best = [parses[0] for parses in options]
    changes = [
        (parses[0].score - p.score, i, p) for i, parses in enumerate(options) for p in parses[1:]
    ]
    changes.sort(key=lambda change: change[0])
    count = max(map(len, options))
    chosen = [best, *([*best[:i], parse, *best[i + 1 :]] for _, i, parse in changes[: count - 1])]
    return list(map(_in_sequence, chosen))


def _in_sequence(parses: list[Parse]) -> Parse:
    derivation, score = sequence([p.derivation for p in parses]), sum(p.score for p in parses)
    parts = [parse.word_scores for parse in parses if parse.word_scores is not None]
    word_scores = np.concatenate(parts) if len(parts) == len(parses) else None
    return Parse(derivation, score, word_scores)
