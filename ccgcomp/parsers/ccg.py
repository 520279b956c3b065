"""The CCG parser: a supertagger's scores, decoded."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Protocol

import numpy as np

from ccgcomp.english.casing import recased, with_plain_quotes
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.decoder import Scores, best_fragments, decode
from ccgcomp.parsers.depccg_decoder import UnaryRules, decode_nbest
from ccgcomp.parsers.lemmas import respelt
from ccgcomp.parsers.tokens import Tagged
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import unifies


class Supertagger(Protocol):
    @property
    def categories(self) -> Sequence[Category]: ...

    def scores(self, sentences: Sequence[Sequence[str]]) -> list[Scores]: ...


class CcgParser(Parser):
    """A supertagger and a decoder. depccg's decoder serves where asked, and for n-best lists."""

    def __init__(
        self,
        supertagger: Supertagger,
        *,
        depccg_decoder: bool = False,
        unary_rules: UnaryRules = (),
    ) -> None:
        self.supertagger, self.depccg_decoder = supertagger, depccg_decoder
        self.unary_rules = unary_rules
        """Those of the supertagger's own grammar, for depccg's decoder."""

    def parse_words(
        self, sentences: Sequence[Sequence[Tagged]], count: int = 1, root: Category | None = None
    ) -> list[list[Parse]]:
        known = self.supertagger.categories
        words = [[word for word, _ in sentence] for sentence in sentences]
        usual = list(map(recased, words))
        scores = self.supertagger.scores(list(map(with_plain_quotes, usual)))
        for own, each in zip(scores, usual, strict=True):
            own.words = each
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
            return decode_nbest(scores, categories, count, root, self.unary_rules)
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
