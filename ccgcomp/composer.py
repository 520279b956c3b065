"""The public way from text to vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from functools import partial
from itertools import islice, tee
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from ccgcomp.comparison.glossary import Glossary
from ccgcomp.comparison.records import Comparison
from ccgcomp.compiler.batches import Item, batches, checked, holds_numbers
from ccgcomp.compiler.binding import check_fit, signature_of
from ccgcomp.compiler.executor import Executor
from ccgcomp.compiler.graph import concatenate
from ccgcomp.compiler.networks import TokenTracer
from ccgcomp.compiler.program import Program
from ccgcomp.compiler.resolving import resolve_batch
from ccgcomp.compiler.tracer import MAX_NUMBERS, Compiler, MissingTables
from ccgcomp.composition import Composition
from ccgcomp.drawing.network import Network
from ccgcomp.errors import CcgcompError, LimitError, unless_error
from ccgcomp.language.loader import load_model
from ccgcomp.language.model import Model, check_parameter_name, check_parameter_value
from ccgcomp.language.types import size
from ccgcomp.lexicon.owners import owner_name
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.parsers import checked_name
from ccgcomp.support.arrays import as_array, as_tensor, is_tensor, library
from ccgcomp.support.collector import collector_paused
from ccgcomp.support.devices import Device, one_blas_thread, survive_fork
from ccgcomp.support.progress import progress
from ccgcomp.support.workers import spread
from ccgcomp.syntax.category import Category, parse_category
from ccgcomp.syntax.term import Term

if TYPE_CHECKING:
    import torch

    from ccgcomp.comparison.comparer import Comparer
    from ccgcomp.comparison.documents.changes import Change, Diff
    from ccgcomp.comparison.documents.markup import Layout

__all__ = ["Comparison", "Composer", "Composition", "Glossary", "Item", "Program"]

T = TypeVar("T")
Vectors = NDArray[np.float32]
Pair = tuple[Item | Composition, Item | Composition]

_PAIRS_AT_ONCE = 64
_WORDS_RUN = 4000  # at once, while the supertagger works on the rest of their batch
_WORTH_WORKERS = 12  # batches, of which half take as long as a process takes to start


class Composer:
    """A parser, a composition model and a lexicon. It pickles, and threads may share it.

    Wherever a method takes a text, it also takes a composition's `derivation` or `term`.

    >>> composer = Composer.load()
    >>> composer.encode(["dogs chase cats", "cats chase dogs"]).shape
    (2, 768)
    """

    def __init__(self, model: Model, lexicon: Lexicon, parser: str = "builtin") -> None:
        lexicon = lexicon.for_model(owner_name(model.name, model.source))
        if learnt := lexicon.params.keys() & model.params.keys() - model.given:
            model = replace(
                model, params={**model.params, **{n: lexicon.params[n] for n in learnt}}
            )
        check_fit(model, lexicon)
        self.model, self.lexicon, self.parser_name = model, lexicon, checked_name(parser)
        self.dim = size(model.output_space, lexicon.dim)
        """The size of the vectors."""
        if self.dim > MAX_NUMBERS:
            raise LimitError(f"a model's vectors may have at most {MAX_NUMBERS:,} dimensions")
        self._compiled: Compiler | None = None
        self._comparer: Comparer | None = None

    @classmethod
    def load(
        cls,
        model: str | Path = "default",
        lexicon: str | Path | None = None,
        parser: str = "builtin",
        device: Device = None,
        params: Mapping[str, float] | None = None,
    ) -> Self:
        """Return a composer, by default of what ships with the package.

        Args:
            model: A shipped model's name, or a `.ccg` file.
            lexicon: A lexicon's folder.
            parser: `builtin`, `spacy[:PIPELINE]` or `depccg[:MODEL]`.
            device: As torch names it, or `auto` for a GPU if there is one. By default, the CPU.
            params: Values for the model's parameters, in place of declared or learnt ones.

        >>> Composer.load("cas", params={"alpha": 0.3}).dim
        256
        """
        return cls(load_model(model, params), Lexicon.open(lexicon, device), parser)

    def __getstate__(self) -> dict[str, Any]:
        self._compiler()  # which reads the model's tables, so that they travel too
        return {**vars(self), "_compiled": None, "_comparer": None}

    def compose(self, text: Item) -> Composition:
        """Return a text's vector, with its derivation, tokens, relations and ellipses.

        Args:
            text: A phrase, a sentence or several sentences, or a derivation or its term.

        >>> print(Composer.load().compose("children play ball").term)
        play@1([NP](ball@2))([NP](child@0))
        """
        return unless_error(self._compositions(list(checked([text])))[0])

    def encode(
        self,
        texts: Item | Iterable[Item],
        *,
        batch_size: int | None = None,
        normalize_embeddings: bool = False,
        show_progress_bar: bool | None = False,
        convert_to_numpy: bool = True,
        convert_to_tensor: bool = False,
        truncate_dim: int | None = None,
        precision: str | None = None,
        prompt: None = None,
        prompt_name: None = None,
        workers: int = 1,
        cluster: str | None = None,
    ) -> Any:
        """Return a float32 array with a row for each text or, for a single text, its vector.

        A text that is empty has a vector of zeros.

        Args:
            texts: A text, or any iterable of them, such as a pandas Series or a generator.
            batch_size: The most texts composed at once. The default is the fastest.
            normalize_embeddings: Whether to scale each vector to length 1.
            show_progress_bar: Whether to show progress on standard error.
            convert_to_numpy: If False, the result is a list of tensors.
            convert_to_tensor: If True, the result is one tensor, on the lexicon's device.
            truncate_dim: How many of each vector's first dimensions to keep.
            precision: `float32`, or else one that sentence-transformers then quantises to.
            prompt, prompt_name: Only None, as sentence-transformers' functions pass.
            workers: How many processes share the work; -1 is one for each core.
            cluster: The address of a Dask scheduler, whose workers then do the work.

        >>> vector = Composer.load().encode("dogs bark", normalize_embeddings=True)
        >>> round(float(vector @ vector), 3)
        1.0
        """
        if prompt or prompt_name:
            raise CcgcompError("a composer takes no prompt, as every word counts in its vector")
        if truncate_dim is not None and truncate_dim < 1:
            raise CcgcompError(f"truncate_dim must be 1 or more, not {truncate_dim!r}")
        if isinstance(texts, Item):
            rows = np.array([unless_error(self._rows([texts])[0])])
        else:
            items = batches(checked(texts), self.dim, batch_size)
            vectors = _raising(spread(self._rows, items, workers, cluster, least=_WORTH_WORKERS))
            if show_progress_bar:
                total = len(texts) if isinstance(texts, Sized) else None
                vectors = progress(vectors, desc="encoding", total=total, unit=" texts")
            rows = np.fromiter(vectors, np.dtype((np.float32, (self.dim,))))
        rows = np.ascontiguousarray(rows[:, :truncate_dim])
        if normalize_embeddings:
            _normalise(rows)
        if precision not in (None, "float32"):
            rows = _quantised(rows, precision)
        result: Any = rows
        if convert_to_tensor or not convert_to_numpy:
            tensor = as_tensor(rows, self.lexicon.device)
            result = tensor if convert_to_tensor else list(tensor)
        return result[0] if isinstance(texts, Item) else result

    # What sentence-transformers' evaluators also ask of a model. A composer has no card to fill.
    encode_query = encode_document = encode
    similarity_fn_name = "cosine"
    model_card_data = SimpleNamespace(set_evaluation_metrics=lambda *_: None)

    @overload
    def pipe(
        self, texts: Iterable[Item], *, return_errors: Literal[False] = False, **options: Any
    ) -> Iterator[Composition]: ...

    @overload
    def pipe(
        self, texts: Iterable[Item], *, return_errors: bool, **options: Any
    ) -> Iterator[Composition | CcgcompError]: ...

    def pipe(  # type: ignore[misc]
        self,
        texts: Iterable[Item],
        *,
        root: str | Category | None = None,
        return_errors: bool = False,
        batch_size: int | None = None,
        workers: int = 1,
        cluster: str | None = None,
    ) -> Iterator[Composition | CcgcompError]:
        """Yield a composition for each text, in order, reading only a few batches ahead.

        Args:
            texts: Any iterable of texts. It may be endless.
            root: The category that each text must have as a whole, such as `NP`.
            return_errors: Whether a text that fails gives its error, rather than raising it.
            batch_size, workers, cluster: As for `encode`.

        >>> [str(each.derivation.category) for each in Composer.load().pipe(["dogs bark"])]
        ['S[dcl]']
        """
        work = partial(self._compositions, root=_category(root))
        items = batches(checked(texts), self.dim, batch_size)
        results = spread(work, items, workers, cluster, least=_WORTH_WORKERS)
        return results if return_errors else _raising(results)

    def similarity(self, first: Any, second: Any) -> Any:
        """Return the cosine of two texts, or else a matrix of cosines.

        Args:
            first, second: Each a text, a list of texts, or vectors from `encode`.

        The matrix has a row for each of `first` and a column for each of `second`, and is a tensor
        if either is.

        >>> Composer.load().similarity(["dogs bark", "owls hunt"], ["it rains"]).shape
        (2, 1)
        """
        if isinstance(first, Item) and isinstance(second, Item):
            both = np.array([unless_error(row) for row in self._vectors([first, second])], float)
            return float(np.clip(np.dot(*_normalise(both)), -1, 1))
        left, right = (_normalise(self._as_rows(side)) for side in (first, second))
        if left.shape[1] != right.shape[1]:
            raise CcgcompError(f"the vectors have {left.shape[1]} and {right.shape[1]} dimensions")
        cosines = (left @ right.T).clip(-1, 1)
        tensors = [side for side in (first, second) if is_tensor(side)]
        return as_tensor(cosines, tensors[0].device) if tensors else cosines

    def compare(
        self,
        first: Item | Composition,
        second: Item | Composition,
        glossary: Glossary | None = None,
    ) -> Comparison:
        """Return whether two texts say the same, how alike they are, and where they differ.

        Args:
            first, second: Texts of up to 2,000 tokens, or their compositions. A composition is
                analysed only once, so `pipe` is the quick way to compare many with many.
            glossary: Your own terms, which are the same or must never be.

        >>> comparison = Composer.load().compare("Anna sued Ben.", "Anna was sued by Ben.")
        >>> comparison.verdict, comparison.differences[0].kind
        ('different', 'roles')
        """
        return unless_error(self._comparisons([_checked_pair((first, second))], glossary)[0])

    def compare_pairs(
        self,
        pairs: Iterable[Pair],
        *,
        glossary: Glossary | None = None,
        return_errors: bool = False,
        workers: int = 1,
        cluster: str | None = None,
    ) -> Iterator[Any]:
        """Yield a comparison for each pair of texts, in order, reading only a few batches ahead.

        Args:
            pairs: Any iterable of pairs, each of what `compare` takes.
            glossary: As for `compare`.
            return_errors: Whether a pair that fails gives its error, rather than raising it.
            workers, cluster: As for `encode`.

        >>> pairs = [("dogs chase cats", "cats chase dogs"), ("owls hunt", "Owls hunt.")]
        >>> [each.verdict for each in Composer.load().compare_pairs(pairs)]
        ['different', 'same']
        """
        stream = map(_checked_pair, pairs)
        groups = iter(lambda: list(islice(stream, _PAIRS_AT_ONCE)), [])
        work = partial(self._comparisons, glossary=glossary)
        results = spread(work, groups, workers, cluster, least=_WORTH_WORKERS)
        return results if return_errors else _raising(results, what="pair")

    def diff(
        self, old: str | Path, new: str | Path, glossary: Glossary | None = None
    ) -> list[Change]:
        """Return what changed between two versions of a document, in the order of the documents.

        Args:
            old, new: Each a string of Markdown or plain text, or the `Path` of a text or Word file.
            glossary: As for `compare`.

        >>> [change] = Composer.load().diff("We ship. You must pay.", "We ship. You may pay.")
        >>> change.status, change.new.text, change.differences[0].kind
        ('changed', 'You may pay.', 'modality')
        """
        from ccgcomp.comparison.documents.files import read_versions

        return self._diff(*read_versions(old, new), glossary).changes

    def _diff(
        self, old: Layout, new: Layout, glossary: Glossary | None, show_progress_bar: bool = False
    ) -> Diff:
        from ccgcomp.comparison.documents.changes import Diff

        def compare(pairs: list[tuple[str, str]]) -> Iterable[Comparison | CcgcompError]:
            results = self.compare_pairs(pairs, glossary=glossary, return_errors=True)
            bar = partial(progress, desc="comparing", total=len(pairs), delay=2, leave=False)
            return bar(results) if show_progress_bar else results

        return Diff(old, new, compare, partial(self.lexicon.word_vectors, convert_to_numpy=True))

    def network(self, text: Item) -> Network:
        """Return what the model does with a text, which prints as a formula and draws as a diagram.

        Args:
            text: A phrase, a sentence or several sentences, or a derivation or its term.

        >>> print(Composer.load("cube").network("children play ball"))
        cube[play](ball, child)
        """
        term = text if isinstance(text, Term) else self.compose(text).term
        return TokenTracer(self._compiler(), term).network()

    def compile(self, texts: Item | Iterable[Item], root: str | Category | None = None) -> Program:
        """Return the program that computes a vector for each text, for `run`.

        Args:
            texts: A text, or any iterable of them.
            root: The category that each text must have as a whole, such as `NP`.

        >>> len(Composer.load().compile(["dogs bark", "owls hunt mice"]))
        2
        """
        compiler, category = self._compiler(), _category(root)
        graphs, done = [], 0
        for batch in batches(checked(texts), 1):
            with collector_paused():
                resolved = resolve_batch(batch, self.parser_name, category)
                graph, outcomes = compiler.trace(term for term, _ in resolved)
            done += len(list(_raising(outcomes, done)))
            graphs.append(graph.subgraph(graph.roots))
        whole = concatenate(graphs or [compiler.trace([])[0]])
        return Program.of(whole, whole.roots, compiler.signature)

    def run(
        self, program: Program, params: Mapping[str, float | torch.Tensor] | None = None
    ) -> torch.Tensor:
        """Run a program, and return a tensor with a row for each of its texts.

        Args:
            program: What `compile` gave, for this model and a lexicon with the same words.
            params: Values for the model's parameters, in place of the composer's own.

        Gradients reach the tables that are trainable (see `ccgcomp.nn.ComposerModule`), and any
        parameter that is given as a tensor which requires them.

        >>> import torch
        >>> composer = Composer.load("cas")
        >>> alpha = torch.tensor(0.5, requires_grad=True)
        >>> composer.run(composer.compile("owls hunt mice"), {"alpha": alpha}).sum().backward()
        >>> alpha.grad.shape
        torch.Size([])
        """
        from ccgcomp.compiler.gradients import execute  # only now, as torch is slow to import

        if not isinstance(program, Program):
            raise TypeError(f"expected a program from `compile`, found {type(program).__name__}")
        program.signature.check(signature_of(self.model, self.lexicon))
        for name, value in (params or {}).items():
            check_parameter_name(self.model.name, self.model.params, name)
            if not (is_tensor(value) and value.numel() == 1):
                check_parameter_value(name, value)
        survive_fork()
        rows = execute(program, self.lexicon, {**self.model.params, **(params or {})}, self.dim)
        if rows.requires_grad:
            self._comparer = None  # training will change the vectors that it keeps
        return rows

    def _compiler(self) -> Compiler:
        """Return the compiler, which is made anew if the lexicon's tables have other keys."""
        compiler = self._compiled
        if compiler is None or compiler.signature != signature_of(self.model, self.lexicon):
            compiler = self._compiled = Compiler(self.model, self.lexicon)
        return compiler

    def _comparisons(
        self, pairs: list[Pair], glossary: Glossary | None
    ) -> list[Comparison | CcgcompError]:
        from ccgcomp.comparison.comparer import Comparer  # only now, as SciPy is slow to import

        comparer = self._comparer
        if comparer is None or comparer.glossary != glossary:
            comparer = self._comparer = Comparer(self.lexicon, glossary)
        with collector_paused():
            return comparer.compare(pairs, self._compositions)

    def _compositions(
        self, batch: Sequence[Item], root: Category | None = None
    ) -> list[Composition | CcgcompError]:
        """Return for each text its composition, or the error that it alone met."""
        with collector_paused():
            resolved, traced = tee(resolve_batch(batch, self.parser_name, root))
            vectors, outcomes = self._composed(batch, (term for term, _ in traced))
            return [
                outcome
                if isinstance(outcome, CcgcompError)
                else self._composition(item, unless_error(term), scores, vector, outcome)
                for item, (term, scores), vector, outcome in zip(
                    batch, resolved, vectors, outcomes, strict=True
                )
            ]

    def _composition(
        self,
        item: Item,
        term: Term,
        scores: Vectors | None,
        vector: Vectors,
        missing: MissingTables,
    ) -> Composition:
        text, parser = (item, self.parser_name) if isinstance(item, str) else (term.text, None)
        return Composition(text, vector, term, missing, self.model.atoms, parser, scores)

    def _vectors(self, batch: Sequence[Item]) -> list[Vectors | CcgcompError]:
        """Return for each text its vector, or the error that it alone met."""
        terms = (term for term, _ in resolve_batch(batch, self.parser_name))
        parts = batches(batch, self.dim, most_words=_WORDS_RUN)
        composed = (self._composed(part, islice(terms, len(part))) for part in parts)
        pairs = (pair for each in composed for pair in zip(*each, strict=True))
        return [outcome if isinstance(outcome, CcgcompError) else row for row, outcome in pairs]

    def _rows(self, batch: Sequence[Item]) -> list[Vectors | CcgcompError]:
        """Return what `_vectors` does, but zeros for a text that is empty."""
        is_empty = [isinstance(item, str) and not item.strip() for item in batch]
        zeros, pairs = (
            np.zeros(self.dim, np.float32),
            zip(is_empty, self._vectors(batch), strict=True),
        )
        return [zeros if empty else row for empty, row in pairs]

    def _composed(
        self, batch: Sequence[Item], terms: Iterable[Term | CcgcompError]
    ) -> tuple[Vectors, list[MissingTables | CcgcompError]]:
        """Return a row for each text of a batch, and its back-offs or its error."""
        compiler = self._compiler()
        graph, outcomes = compiler.trace(terms)
        program = Program.of(graph, graph.roots, compiler.signature)
        if self.lexicon.is_on_cpu:
            run = Executor(program, self.lexicon, self.model.params, self.dim)
            with one_blas_thread():
                vectors = run.forward(fused=True)
        else:
            import torch

            with torch.no_grad():
                vectors = as_array(self.run(program))
        for index in np.flatnonzero(~np.isfinite(vectors).all(1)).tolist():
            text = item if isinstance(item := batch[index], str) else item.text
            message = f"model {self.model.name} gives numbers that are not finite"
            outcomes[index] = CcgcompError(f"{message} for {text[:60]!r}")
        return vectors, outcomes

    def _as_rows(self, side: Any) -> Vectors:
        """Return a new array of some vectors, or of some texts' vectors."""
        if isinstance(side, Iterator):
            side = list(side)
        if isinstance(side, list) and side and is_tensor(side[0]):
            side = library(side[0]).stack(side)
        if is_tensor(side):
            side = side.detach().float().cpu().numpy()
        return np.array(side if holds_numbers(side) else self.encode(side), np.float32, ndmin=2)


def _raising(
    results: Iterable[T | CcgcompError], start: int = 0, what: str = "text"
) -> Iterator[T]:
    """Yield results, but raise the first error, with the position of its text."""
    for index, result in enumerate(results, start):
        if isinstance(result, CcgcompError):
            raise type(result)(f"the {what} at index {index}: {result}")
        yield result


def _checked_pair(pair: Pair) -> Pair:
    if isinstance(pair, str) or len(texts := tuple(pair)) != 2:
        raise TypeError(f"expected a pair of texts, found {pair!r:.60}")
    list(checked([text for text in texts if not isinstance(text, Composition)]))
    return texts[0], texts[1]


def _quantised(rows: Vectors, precision: Any) -> NDArray[Any]:
    try:
        from sentence_transformers.util import quantize_embeddings

        return np.asarray(quantize_embeddings(rows, precision))
    except ImportError:
        raise CcgcompError(
            f"precision={precision!r} needs: pip install 'ccgcomp[encoders]'"
        ) from None
    except ValueError as error:
        raise CcgcompError(str(error)) from None


def _category(root: str | Category | None) -> Category | None:
    return parse_category(root) if isinstance(root, str) else root


def _normalise(rows: NDArray[Any]) -> NDArray[Any]:
    """Scale rows to length 1 in place, leaving zeros as they are, and return them."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float))[:, None]
    return np.divide(rows, lengths, out=rows, where=lengths > 0, casting="same_kind")
