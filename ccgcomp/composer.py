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

from ccgcomp.devices import pick_device
from ccgcomp.drawing.figure import Figure
from ccgcomp.drawing.svg import draw_svg
from ccgcomp.drawing.text import draw_text
from ccgcomp.errors import CcgcompError, LimitError, unless_error
from ccgcomp.language.loader import load_model
from ccgcomp.language.model import Model
from ccgcomp.language.types import size
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import load_parser
from ccgcomp.parsers.base import Parser
from ccgcomp.parsers.lemmas import lemmatised
from ccgcomp.semantics.binding import check_fit
from ccgcomp.semantics.compiler import Compiler
from ccgcomp.semantics.executor import execute
from ccgcomp.semantics.relations import Relation, relations
from ccgcomp.semantics.vectors import Use, Vectors
from ccgcomp.syntax.category import Category
from ccgcomp.syntax.derivation import Derivation
from ccgcomp.syntax.readings import Resolution, ResolvedEllipsis
from ccgcomp.syntax.resolve import resolve
from ccgcomp.syntax.stack import deep_stack

MAX_NUMBERS = 1 << 29  # in the graph of one text
_GRAPH_NUMBERS = 1 << 24  # past which a graph is run, and a new one begun
_BATCH = 1000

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
        notes += dict.fromkeys(f"back-off: {t.word}: {t.backoff}" for t in self.tokens if t.backoff)
        return Figure(self.derivation, self._model.space_of, notes)

    def __str__(self) -> str:
        return draw_text(self.figure())

    def _repr_svg_(self) -> str:
        return draw_svg([self.figure()])


class Composer:
    """A parser, a composition model and a lexicon, together."""

    def __init__(self, model: Model, lexicon: Lexicon, parser: str | Parser = "builtin") -> None:
        check_fit(model, lexicon)
        self.model, self.lexicon, self._parser = model, lexicon, parser
        self.dim = size(model.output_space, lexicon.dim)
        """The size of the vectors."""
        if self.dim > MAX_NUMBERS:
            raise LimitError(f"a model's vectors may have at most {MAX_NUMBERS:,} dimensions")
        self._compiler = Compiler(lexicon.dim)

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

    @cached_property
    def parser(self) -> Parser:
        return load_parser(self._parser) if isinstance(self._parser, str) else self._parser

    def encode(self, texts: Item | Iterable[Item]) -> NDArray[np.float32]:
        """A row for each text or derivation; for a single one, its vector."""
        if isinstance(texts, Item):
            return self.compose(texts).vector
        rows = [unless_error(result).vector for result in self.attempt(texts)]
        return np.stack(rows) if rows else np.zeros((0, self.dim), np.float32)

    def similarity(self, first: Item, second: Item) -> float:
        """The cosine of their vectors."""
        a, b = self.encode([first, second]).astype(np.float64)
        return float(np.clip(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1), -1, 1))

    def compose(self, text: Item) -> Composition:
        return unless_error(next(self.attempt([text])))

    def attempt(
        self, texts: Iterable[Item], root: Category | None = None
    ) -> Iterator[Composition | CcgcompError]:
        """For each text its composition, or the error that it alone met. Memory stays flat."""
        remaining = iter(texts)
        while batch := list(islice(remaining, max(1, min(_BATCH, _GRAPH_NUMBERS // self.dim)))):
            with _without_collection(), torch.no_grad():
                results = self._compose_batch(batch, root)
            yield from results

    def _compose_batch(
        self, batch: list[Item], root: Category | None
    ) -> list[Composition | CcgcompError]:
        results: list[Composition | CcgcompError] = []
        for rows, prepared in self._run(self._resolved(batch, root)):
            vectors = rows.cpu().numpy()
            for vector, is_finite, found in zip(
                vectors, np.isfinite(vectors).all(1).tolist(), prepared, strict=True
            ):
                item = batch[len(results)]
                if isinstance(found, CcgcompError):
                    results.append(found)
                    continue
                text = item if isinstance(item, str) else " ".join(w.word for w in found[0].leaves)
                if is_finite:
                    results.append(Composition(text, vector, *found, self.model))
                else:
                    message = f"model {self.model.name} gives numbers that are not finite"
                    results.append(CcgcompError(f"{message} for {text[:60]!r}"))
        return results

    def _resolved(
        self, batch: Sequence[Item], root: Category | None
    ) -> list[Resolution | CcgcompError]:
        for item in batch:
            if not isinstance(item, Item):
                raise TypeError(f"expected a text or a derivation, found {type(item).__name__}")
        texts = [item for item in batch if isinstance(item, str)]
        parses = iter(self.parser.parse(texts, root) if texts else ())
        resolved: list[Resolution | CcgcompError] = []
        for item in batch:
            found = next(parses) if isinstance(item, str) else lemmatised(item)
            try:
                resolved.append(found if isinstance(found, CcgcompError) else resolve(found))
            except LimitError as error:
                resolved.append(error)
        return resolved

    def _run(
        self, resolutions: Sequence[Resolution | CcgcompError]
    ) -> list[tuple[torch.Tensor, list[_Prepared]]]:
        """The vectors of each graph, with what became of the resolutions that went into it."""
        runs: list[tuple[torch.Tensor, list[_Prepared]]] = []
        done = 0
        while done < len(resolutions):
            interpreter = Vectors(self.model, self.lexicon, self._compiler)
            graph = interpreter.graph
            zero = graph.emit(self._compiler.operations.constant(0.0, self.model.output_space))
            roots: list[int] = []
            prepared: list[_Prepared] = []
            with deep_stack():
                while done < len(resolutions) and (not roots or graph.numbers < _GRAPH_NUMBERS):
                    root, found = _interpret(interpreter, resolutions[done])
                    roots.append(zero if root is None else root)
                    prepared.append(found)
                    done += 1
            runs.append((execute(graph, roots, self.lexicon), prepared))
        return runs


_Prepared = tuple[Resolution, dict[int, list[str]]] | CcgcompError


def _interpret(
    interpreter: Vectors, resolution: Resolution | CcgcompError
) -> tuple[int | None, _Prepared]:
    if isinstance(resolution, CcgcompError):
        return None, resolution
    before = interpreter.graph.numbers
    try:
        root = interpreter.root(resolution)
    except LimitError as error:
        return None, error
    if interpreter.graph.numbers - before > MAX_NUMBERS:
        return None, LimitError(f"a text may take at most {MAX_NUMBERS:,} numbers to compose")
    uses: dict[int, Use] = interpreter.uses
    return root, (resolution, {leaf: lacks for leaf, use in uses.items() if (lacks := use.lacks)})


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
