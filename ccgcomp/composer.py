"""The public way from text to vectors."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from ccgcomp.drawing.figure import Figure
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text
from ccgcomp.errors import CcgcompError, LimitError, unless_error
from ccgcomp.language.loader import load_model
from ccgcomp.language.model import Model
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import checked_name, load_parser
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.semantics.engine import Engine
from ccgcomp.semantics.relations import Relation, relations
from ccgcomp.support.devices import pick_device
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.readings import Resolution, ResolvedEllipsis
from ccgcomp.syntax.resolve import resolve

_BATCH_TEXTS = 1000
_BATCH_NUMBERS = 1 << 24

Item = str | Derivation


class Token(NamedTuple):
    word: str
    lemma: str
    category: str
    backoff: str | None
    """Which of its tensors the lexicon lacks, if any."""


@dataclass(eq=False)
class Composition:
    """A text's vector, and how it came about."""

    text: str
    vector: NDArray[np.float32]
    _resolution: Resolution = field(repr=False)
    _lacks: Mapping[int, Sequence[str]] = field(repr=False)
    _model: Model = field(repr=False)

    @property
    def derivation(self) -> Derivation:
        return self._resolution.derivation

    @property
    def fallback(self) -> bool:
        """Whether fragments were composed, for want of a full parse."""
        return self.derivation.fallback

    @property
    def ellipses(self) -> list[ResolvedEllipsis]:
        return self._resolution.ellipses

    @cached_property
    def relations(self) -> list[Relation]:
        """Who did what to whom, with passives, relative clauses and ellipsis resolved."""
        return relations(self._resolution)

    @cached_property
    def tokens(self) -> list[Token]:
        return [
            Token(
                leaf.word, leaf.lemma, str(leaf.category), _backoff(self._lacks.get(id(leaf), ()))
            )
            for leaf in self._resolution.leaves
        ]

    @property
    def unknown_words(self) -> list[str]:
        """Those that have no base vector."""
        leaves = self._resolution.leaves if self._lacks else ()
        return [leaf.word for leaf in leaves if VECTORS in self._lacks.get(id(leaf), ())]

    def figure(self) -> Figure:
        notes = ["fallback: no full parse was found, so fragments were composed"] * self.fallback
        notes += map(str, self.ellipses)
        words: dict[str, dict[str, None]] = {}
        for token in self.tokens:
            if token.backoff:
                words.setdefault(token.backoff, {})[token.word] = None
        notes += [f"back-off: {', '.join(each)}: {cause}" for cause, each in words.items()]
        return Figure(self.derivation, self._model.space_of, notes)

    def __str__(self) -> str:
        return draw_text(self.figure())

    def _repr_svg_(self) -> str:
        return draw_svg([self.figure()])


class Composer:
    """A parser, a composition model and a lexicon, together.

    Methods that start with _ serve the rest of the package, and may change.
    """

    def __init__(self, model: Model, lexicon: Lexicon, parser: str = "builtin") -> None:
        self.model, self.lexicon, self.parser_name = model, lexicon, checked_name(parser)
        self._engine = Engine(model, lexicon)
        self.dim = self._engine.dim
        """The size of the vectors."""

    @classmethod
    def load(
        cls,
        model: str | Path = "default",
        lexicon: str | Path | None = None,
        parser: str = "builtin",
        device: str = "auto",
        params: Mapping[str, float] | None = None,
    ) -> Self:
        """A shipped model or a .ccg file, with the shipped lexicon or a folder."""
        return cls(load_model(model, params), Lexicon.open(lexicon, pick_device(device)), parser)

    def encode(self, texts: Item | Iterable[Item]) -> NDArray[np.float32]:
        """A row for each text or derivation; for a single one, its vector."""
        if isinstance(texts, Item):
            return self.compose(texts).vector
        rows = []
        for index, result in enumerate(self._attempt(texts)):
            if isinstance(result, CcgcompError):
                raise type(result)(f"the text at index {index}: {result}")
            rows.append(result.vector)
        return np.stack(rows) if rows else np.zeros((0, self.dim), np.float32)

    def similarity(self, first: Item, second: Item) -> float:
        """The cosine of their vectors."""
        both = map(unless_error, self._attempt([first, second]))
        a, b = (found.vector.astype(np.float64) for found in both)
        return float(np.clip(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1), -1, 1))

    def compose(self, text: Item) -> Composition:
        return unless_error(next(self._attempt([text])))

    def _attempt(
        self, texts: Iterable[Item], root: Category | None = None
    ) -> Iterator[Composition | CcgcompError]:
        """For each text its composition, or the error that it alone met. Memory stays flat."""
        remaining = iter(texts)
        while batch := list(
            islice(remaining, max(1, min(_BATCH_TEXTS, _BATCH_NUMBERS // self.dim)))
        ):
            with _without_collection(), torch.no_grad():
                results = self._compose_batch(batch, root)
            yield from results

    def _compose_batch(
        self, batch: list[Item], root: Category | None
    ) -> list[Composition | CcgcompError]:
        resolved = self._resolve(batch, root)
        usable = [found for found in resolved if isinstance(found, Resolution)]
        outcomes = (
            pair
            for rows, lacks in self._engine.run(usable)
            for pair in zip(_finite_rows(rows), lacks, strict=True)
        )
        results: list[Composition | CcgcompError] = []
        for item, found in zip(batch, resolved, strict=True):
            if isinstance(found, CcgcompError):
                results.append(found)
                continue
            vector, lacks = next(outcomes)
            text = item if isinstance(item, str) else " ".join(leaf.word for leaf in found.leaves)
            if isinstance(lacks, CcgcompError):
                results.append(lacks)
            elif vector is None:
                message = f"model {self.model.name} gives numbers that are not finite"
                results.append(CcgcompError(f"{message} for {text[:60]!r}"))
            else:
                results.append(Composition(text, vector, found, lacks, self.model))
        return results

    def _resolve(
        self, batch: Sequence[Item], root: Category | None = None
    ) -> list[Resolution | CcgcompError]:
        """The first half of composing, which no model or lexicon affects."""
        for item in batch:
            if not isinstance(item, Item):
                raise TypeError(f"expected a text or a derivation, found {type(item).__name__}")
        texts = [item for item in batch if isinstance(item, str)]
        parses = iter(load_parser(self.parser_name).parse(texts, root) if texts else ())
        resolved: list[Resolution | CcgcompError] = []
        for item in batch:
            found = next(parses) if isinstance(item, str) else lemmatised(item)
            try:
                resolved.append(found if isinstance(found, CcgcompError) else resolve(found))
            except LimitError as error:
                resolved.append(error)
        return resolved

    def _tensors(self, resolutions: Sequence[Resolution]) -> torch.Tensor:
        """The second half, with gradients."""
        parts = [torch.zeros(0, self.dim, device=self.lexicon.device)]
        for rows, lacks in self._engine.run(resolutions):
            list(map(unless_error, lacks))
            parts.append(rows)
        return torch.cat(parts)


def _finite_rows(rows: torch.Tensor) -> list[NDArray[np.float32] | None]:
    vectors = rows.cpu().numpy()
    are_finite = np.isfinite(vectors).all(1).tolist()
    return [row if is_finite else None for row, is_finite in zip(vectors, are_finite, strict=True)]


def _backoff(tables: Sequence[str]) -> str | None:
    if VECTORS in tables:
        return "unknown word: its vector is made from its spelling"
    return f"no {' or '.join(tables)} in the lexicon" if tables else None


@contextmanager
def _without_collection() -> Iterator[None]:
    """A batch makes many small closures, and collecting as they come would take half its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
