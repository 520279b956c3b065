"""The CCG parser: a supertagger's scores, decoded."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Protocol

import numpy as np

from ccgcomp.english.casing import recased, with_plain_quotes
from ccgcomp.english.tidying import tidied
from ccgcomp.errors import CcgcompError, or_error
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.decoder import Scores, best_fragments, decode
from ccgcomp.parsers.depccg_decoder import decode_nbest
from ccgcomp.parsers.lemmas import respelt
from ccgcomp.parsers.priors import as_tagged, favour_clauses
from ccgcomp.parsers.tokens import Tagged, sentences
from ccgcomp.support.collector import collector_paused
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import unifies
from ccgcomp.syntax.derivation import fragments, sequence

MAX_SENTENCE_WORDS = 250  # a longer one is parsed in pieces, as fragments
_PIECE_WORDS = 60


class Supertagger(Protocol):
    @property
    def categories(self) -> Sequence[Category]: ...

    def scores(self, sentences: Sequence[Sequence[str]]) -> list[Scores]: ...


class CcgParser(Parser):
    """A supertagger and a decoder. depccg's decoder serves where asked, and for n-best lists."""

    def __init__(self, supertagger: Supertagger, *, depccg_decoder: bool = False) -> None:
        self.supertagger, self.depccg_decoder = supertagger, depccg_decoder

    @collector_paused()
    def nbest(
        self, texts: Sequence[str], count: int, root: Category | None = None
    ) -> list[list[Parse] | CcgcompError]:
        split = [or_error(_split, text) for text in texts]
        pieces = [p for text in split if isinstance(text, list) for s in text for p in s]
        parses = iter(self.parse_words(pieces, count, root))

        def joined(text: list[list[list[Tagged]]]) -> list[Parse]:
            return _joined([[next(parses) for _ in sentence] for sentence in text])

        return [or_error(joined, text) for text in split]

    def parse_words(
        self, sentences: Sequence[Sequence[Tagged]], count: int = 1, root: Category | None = None
    ) -> list[list[Parse]]:
        """Return the best parses of sentences that are already split into words."""
        known = self.supertagger.categories
        words = [[word for word, _ in sentence] for sentence in sentences]
        usual = list(map(recased, words))
        scores = self.supertagger.scores([as_tagged(with_plain_quotes(each)) for each in usual])
        for own, each in zip(scores, usual, strict=True):
            own.words = each
            favour_clauses(own, known)
        is_free = [not any(map(itemgetter(1), sentence)) for sentence in sentences]
        free = [s for s, plain in zip(scores, is_free, strict=True) if plain]
        parses = iter(self._decode(free, known, count, root))
        results = []
        for sentence, own, plain in zip(sentences, scores, is_free, strict=True):
            categories = known if plain else _constrain(own, known, [c for _, c in sentence])
            best = next(parses) if plain else self._decode([own], categories, count, root)[0]
            results.append(best or [Parse(best_fragments(own, categories), -np.inf)])
        for own_parses, written, parsed in zip(results, words, usual, strict=True):
            if parsed is not written:
                own_parses[:] = [
                    p._replace(derivation=respelt(p.derivation, written)) for p in own_parses
                ]
        return results

    def _decode(
        self,
        scores: list[Scores],
        categories: Sequence[Category],
        count: int,
        root: Category | None,
    ) -> list[list[Parse]]:
        if count > 1 or self.depccg_decoder:
            return decode_nbest(scores, categories, count, root)
        return decode(scores, categories, root)


def _constrain(
    scores: Scores, known: Sequence[Category], given: list[Category | None]
) -> list[Category]:
    """Forbid a word the categories that its user's excludes, and add that one if it is new."""
    new = [c for c in dict.fromkeys(given) if c and not any(unifies(c, k) for k in known)]
    categories = [*known, *new]
    scores.tags = np.pad(scores.tags, ((0, 0), (0, len(new))), constant_values=-np.inf)
    for row, wanted in zip(scores.tags, given, strict=True):
        if wanted:
            allowed = np.array([unifies(wanted, category) for category in categories])
            row[:] = np.where(allowed, np.nan_to_num(row, neginf=0.0), -np.inf)
    # The head scores are for the reading that the user has just rejected.
    scores.heads = np.maximum(scores.heads * np.float32(0.25), np.float32(-1e4))
    return categories


def _split(text: str) -> list[list[list[Tagged]]]:
    return [_pieces(sentence) for sentence in sentences(tidied(text))]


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


def _joined(text: list[list[list[Parse]]]) -> list[Parse]:
    """Return a text's best parses, which differ from its very best in one sentence each."""
    if len(text) == 1 and len(text[0]) == 1:
        return text[0][0]
    options = [
        pieces[0]
        if len(pieces) == 1
        else [Parse(fragments([p[0].derivation for p in pieces]), -np.inf)]
        for pieces in text
    ]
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
