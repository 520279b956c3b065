"""The CCG parser: a supertagger's scores, decoded."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from operator import itemgetter
from typing import Protocol

import numpy as np

from ccgcomp.english.casing import recased, with_plain_quotes
from ccgcomp.parsers import hints
from ccgcomp.parsers.base import Parse, Parser
from ccgcomp.parsers.decoder import Scores, best_fragments, decode
from ccgcomp.parsers.depccg_decoder import UnaryRules, decode_nbest
from ccgcomp.parsers.lemmas import respelt
from ccgcomp.parsers.tokens import Tagged
from ccgcomp.syntax.category import Atom, Category
from ccgcomp.syntax.combinators import unifies

_AT_ONCE = 50  # sentences, which are decoded and used while the supertagger scores the next
_STATEMENT = Atom("S", "dcl")
_CAPTION_COST = 4.0  # how much likelier, in log-probability, a doubtful caption must be

_Scored = tuple[Sequence[Tagged], Scores]


class Supertagger(Protocol):
    @property
    def categories(self) -> Sequence[Category]: ...

    def scores(self, sentences: Iterable[Sequence[str]]) -> Iterable[Scores]: ...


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
        self, sentences: Iterable[Sequence[Tagged]], count: int = 1, root: Category | None = None
    ) -> Iterator[list[Parse]]:
        scored = self._scored(sentences)
        while run := list(islice(scored, _AT_ONCE)):
            for (sentence, scores), parses in zip(run, self._best(run, count, root), strict=True):
                if scores.words != (written := [word for word, _ in sentence]):
                    parses = [p._replace(derivation=respelt(p.derivation, written)) for p in parses]
                yield parses

    def _scored(self, sentences: Iterable[Sequence[Tagged]]) -> Iterator[_Scored]:
        """Yield each sentence with its scores, whose words are in their usual case."""
        kept, shown = tee((each, recased([word for word, _ in each])) for each in sentences)
        scores = self.supertagger.scores(with_plain_quotes(usual) for _, usual in shown)
        known = self.supertagger.categories
        for (sentence, usual), own in zip(kept, scores, strict=True):
            if joined := hints.with_conjunctions(own, known):
                (own,) = self.supertagger.scores([joined])
            own.words = usual
            hints.correct(own, known)
            yield sentence, own

    def _best(self, run: list[_Scored], count: int, root: Category | None) -> Iterator[list[Parse]]:
        """Yield each sentence's best parses that keep its given categories, or else fragments."""
        known = self.supertagger.categories
        is_free = [not any(map(itemgetter(1), sentence)) for sentence, _ in run]
        free = [own for (_, own), plain in zip(run, is_free, strict=True) if plain]
        parses = iter(self._decode(free, known, count, root))
        for (sentence, own), plain in zip(run, is_free, strict=True):
            categories = known if plain else _constrain(own, known, [c for _, c in sentence])
            best = next(parses) if plain else self._decode([own], categories, count, root)[0]
            if best and count == 1 and root is None and hints.may_be_clause(best[0].derivation):
                (clause,) = self._decode([own], categories, 1, _STATEMENT)
                if clause and clause[0].score > best[0].score - _CAPTION_COST:
                    best = clause
            yield best or [Parse(best_fragments(own, categories), -np.inf)]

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
