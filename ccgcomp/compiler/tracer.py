"""The tracer: terms evaluated to calls of templates, with each kind of word staged only once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ccgcomp.compiler.binding import bound_tables, signature_of
from ccgcomp.compiler.graph import Graph, expand
from ccgcomp.compiler.meanings import Context, Meaning, WordKind
from ccgcomp.compiler.operations import NO_ROW
from ccgcomp.compiler.staging import Staged
from ccgcomp.compiler.templates import Template
from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.language.model import Model
from ccgcomp.lexicon.spelling import standard_keys, with_whole_numbers, with_whole_terms
from ccgcomp.lexicon.store import Lexicon, variants
from ccgcomp.semantics.evaluator import Evaluator, Value
from ccgcomp.syntax.category import Atom, Category, N
from ccgcomp.syntax.derivation import Leaf
from ccgcomp.syntax.term import TOO_MANY_STEPS, Combination, Term, Word

MAX_NUMBERS = 1 << 29  # in the graph of one text
NO_TOKEN = -1

MissingTables = dict[int, tuple[str, ...]]
"""For each token that backed off, the tables that had no row for it."""


class _StagedWord(NamedTuple):
    staged: Staged
    missing: tuple[str, ...]


class Compiler:
    """Compiles terms for one model and one lexicon's keys. Threads may share it."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self.model, self.signature = model, signature_of(model, lexicon)
        self.context = Context(model, lexicon.dim)
        tables = bound_tables(model, lexicon)
        indexes = [tables[t.name].index if t.name in tables else {} for t in model.tensors]
        own = (column for column, tensor in enumerate(model.tensors) if tensor.category)
        self._indexes = [(column, indexes[column]) for column in own if indexes[column]]
        self._known, self.terms = lexicon.vectors.index, lexicon.terms
        self.shared_rows = tuple(index.get("", NO_ROW) for index in indexes)
        self._kinds: dict[WordKind, list[tuple[dict[str, bool], _StagedWord]]] = {}
        self._steps: dict[object, Staged] = {}
        self._classes = lru_cache(maxsize=1 << 14)(self._word_class)
        self.word = lru_cache(maxsize=1 << 16)(self._word)

    def trace(
        self, terms: Iterable[Term | CcgcompError]
    ) -> tuple[Graph, list[MissingTables | CcgcompError]]:
        """Return the graph of some terms, and for each term its back-offs or its error.

        A term that is past a limit, or an error in place of a term, gets a vector of zeros.
        """
        tracer = GraphTracer(self)
        outcomes = [tracer.trace(term) for term in terms]
        graph = tracer.graph()
        vars(tracer).clear()  # its closures refer to it, and cycles are slow to collect
        roots, zero = graph.roots[1:], graph.roots[0]
        if graph.widths().sum() > MAX_NUMBERS:
            for index in range(len(outcomes)):
                if graph.subgraph(roots[index : index + 1]).widths().sum() > MAX_NUMBERS:
                    message = f"a text may take at most {MAX_NUMBERS:,} numbers to compose"
                    roots[index], outcomes[index] = zero, LimitError(message)
        return Graph(graph.operations, graph.nodes, roots, graph.words), outcomes

    def step(self, meaning: Callable[..., Staged], *categories: Category) -> Staged:
        """Return what a method of `Meaning` stages for some categories and no word."""
        key = meaning, categories
        if key not in self._steps:
            with self.context.library.lock:
                self._steps[key] = meaning(self._meaning(self.shared_rows), *categories)
        return self._steps[key]

    def _word(
        self, word: str, lemma: str, category: Category | None
    ) -> tuple[_StagedWord, tuple[int, ...]]:
        """Return a word's meaning and rows. With no category, it is taken for any other noun."""
        keys = variants(lemma, word)
        if self.model.respells:
            keys = standard_keys(keys, self._known)
        rows = self._rows(keys)
        kind = WordKind.of(word, lemma, category, self.model) if category else WordKind(N)
        return self._classes(kind, tuple([0 if row > 0 else row for row in rows])), rows

    def _rows(self, keys: Sequence[str]) -> tuple[int, ...]:
        """Return, for each tensor, the row of the first key that its table has."""
        rows = list(self.shared_rows)
        for column, index in self._indexes:
            rows[column] = NO_ROW
            for key in keys:
                if key in index:
                    rows[column] = index[key]
                    break
        return tuple(rows)

    def _word_class(self, kind: WordKind, rows: tuple[int, ...]) -> _StagedWord:
        """Stage a word, unless one of its kind had rows in the same tables, of those sought."""
        with self.context.library.lock:
            meaning = self._meaning(rows)
            known = self._kinds.setdefault(kind, [])
            for sought, staged in known:
                if all((name in meaning.tables) == has_row for name, has_row in sought.items()):
                    return staged
            staged = _StagedWord(meaning.of_word(kind), tuple(meaning.missing))
            known.append((meaning.sought, staged))
            return staged

    def _meaning(self, rows: tuple[int, ...]) -> Meaning:
        pairs = zip(self.model.tensors, rows, strict=True)
        return Meaning(self.context, {tensor.name for tensor, row in pairs if row != NO_ROW})


class GraphTracer(Evaluator):
    """Evaluates a batch of terms. An atom's value is where its call starts in `calls`."""

    def __init__(self, compiler: Compiler) -> None:
        super().__init__()
        self.compiler, self.model = compiler, compiler.model
        self.calls = [0]
        self._rows, self._lemmas, self._tokens = [compiler.shared_rows], [""], [NO_TOKEN]
        self._words: dict[tuple[str, str, Category], tuple[Value, tuple[str, ...]]] = {}
        self._steps: dict[object, Value] = {}
        self._missing: MissingTables = {}
        self._results = [self._step(Meaning.of_zeros)]

    def trace(self, term: Term | CcgcompError) -> MissingTables | CcgcompError:
        """Add a term's vector to the results, and return its back-offs or its error."""
        self._results.append(self._results[0])
        if isinstance(term, CcgcompError):
            return term
        self._missing = {}
        if self.model.respells:
            term = with_whole_numbers(term)
        if self.compiler.terms:
            term = with_whole_terms(term, self.compiler.terms)
        try:
            atom, value = term.derivation.category.target, self.evaluate(term)
            if not value:  # nothing but function words, which then stand for themselves
                atom, value = N, self._bare_words(term)
            result = self._step(Meaning.of_output, self.model.atoms.declared(atom))(value)
        except LimitError as error:
            return error
        if result:
            self._results[-1] = result
        return self._missing

    def graph(self) -> Graph:
        """Return the graph of all the calls. Its roots are zeros and then each term's vector."""
        rows = np.empty((len(self._rows), len(self._rows[0]) + 1), np.int32)
        rows[:, :-1], rows[:, -1] = self._rows, np.arange(len(rows))
        calls, results = (np.fromiter(each, np.int32) for each in (self.calls, self._results))
        return expand(calls, results, rows, self._lemmas, *self.compiler.context.library.contents())

    def emit(self, template: Template, *operands: int) -> int:
        """Record a call of a template on a word and some values, and return its value."""
        presence, start, cost = template
        calls, budget = self.calls, self.budget
        budget.left -= cost
        if budget.left < 0:
            raise LimitError(TOO_MANY_STEPS)
        if not presence:
            return 0
        value = len(calls)
        calls += presence, start
        calls += operands
        return value

    def word(self, word: Word, leaf: Leaf) -> Value:
        key = leaf.word, leaf.lemma, word.category
        known = self._words.get(key)
        if known is None:
            (staged, missing), rows = self.compiler.word(*key)
            known = self._words[key] = self._bound(staged, leaf.lemma, rows, word.token), missing
        if known[1]:
            self._missing[word.token] = known[1]
        return known[0]

    def neutral(self, category: Category) -> Value:
        return self._step(Meaning.of_neutral, category) if category.arguments else 0

    def silent_word(self, category: Category, children: tuple[Category, ...]) -> Value:
        return self._step(Meaning.of_step, category, *children)

    def has_rule(self, step: Combination) -> bool:
        return self.compiler.context.rule(step.category, *step.children) is not None

    def conjoin(self, atom: Atom, left: Value, right: Value) -> Value:
        if not (left and right):
            return left or right
        return self._step(Meaning.of_coordination, atom)(left)(right)

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        return self._step(Meaning.of_merge, atom, joiner.target)(value)(word) if word else value

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        return self._step(Meaning.of_conversion, source, target)(value)

    def _bare_words(self, term: Term) -> Value:
        total = 0
        for token in sorted({word.token for word in term.words()}):
            leaf = term.leaves[token]
            (staged, missing), rows = self.compiler.word(leaf.word, leaf.lemma, None)
            self._missing[token] = missing
            total = self.conjoin(N, total, self._bound(staged, leaf.lemma, rows, token))
        return total

    def _bound(self, staged: Staged, lemma: str, rows: tuple[int, ...], token: int) -> Value:
        self._tokens.append(token)
        self._rows.append(rows)
        self._lemmas.append(lemma)
        return staged(self.calls, self.emit, self.budget.spend, len(self._rows) - 1)

    def _step(self, *key: Any) -> Value:
        if key not in self._steps:
            self._steps[key] = self.compiler.step(*key)(self.calls, self.emit, self.budget.spend, 0)
        return self._steps[key]
