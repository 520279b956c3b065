"""Clozes: the short phrases of a corpus, each with a word that its vector should predict.

There are millions, too many to trace one by one. But phrases whose words have rows in the same
tables differ only in those rows, so one phrase of each shape is traced, and its graph repeated.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgcomp.compiler.graph import OPERANDS, OPERATION, ROW, Graph, concatenate
from ccgcomp.compiler.networks import TokenTracer
from ccgcomp.compiler.operations import NO_ROW, Operation
from ccgcomp.compiler.tracer import Compiler
from ccgcomp.corpus import frames
from ccgcomp.corpus.counts import Counts
from ccgcomp.corpus.shard import Ids
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.syntax.category import NP, Category, N
from ccgcomp.syntax.derivation import Leaf, Node
from ccgcomp.syntax.term import Application, Combination, Neutral, Step, Term, Word
from ccgcomp.training.skipgram.objective import CLAUSE, Objective
from ccgcomp.training.skipgram.pairs import NoPairsError, collect
from ccgcomp.training.skipgram.settings import Skipgram

GAP = -1
"""A word that is left out. An argument is then neutral, and a head has a vector of zeros."""

_BLANK = ""  # the lemma of a gap, which no table is given a row for
_NOUN_PHRASE = Combination(Node(NP, (Leaf(N, _BLANK),)).rule, NP, (N,))


class Clozes(NamedTuple):
    """Phrases of one category that predict one kind of word. Words are rows of the base vectors."""

    category: Category
    kind: str
    """What is predicted: `arguments`, `head`, `window` or `clause`."""
    phrases: Ids
    """For each, the word of the category, and then the heads of its arguments."""
    contexts: Ids


def clozes_of(
    sources: Sequence[Path | Counts], kind: str, lexicon: Lexicon, limits: Skipgram, seed: int
) -> Iterator[Clozes]:
    """Yield a corpus's clozes of one kind and the category of `limits`: a set for each argument."""
    category = frames.category_named(limits.category)
    roles = frames.roles(category)
    predicted = {"arguments": roles, "head": roles[:1], "window": ["window"], "clause": [CLAUSE]}
    for context in predicted[kind]:
        objective = Objective(category, (context,), tuple(r for r in roles if r != context))
        with suppress(NoPairsError):
            words, rows = collect(sources, objective, lexicon, limits, None, seed)
            phrases = np.full((len(rows), 1 + len(roles)), GAP, np.int32)
            phrases[:, objective.columns(objective.inputs)] = rows[:, 1:-1]
            phrases[phrases == len(lexicon.vectors.keys)] = GAP
            phrases[:, 0] = np.array([lexicon.vectors.index[word] for word in words])[rows[:, 0]]
            contexts = rows[:, -1].copy()
            if kind == "head":
                phrases[:, 1], contexts, phrases[:, 0] = contexts, phrases[:, 0].copy(), GAP
            yield Clozes(category, kind, phrases, contexts)


def term_of(category: Category, phrase: Sequence[int], lemmas: Sequence[str]) -> Term:
    """Return a phrase's term. An argument that is a function is its head word, as that function."""
    kinds = _categories(category)
    steps: list[Step] = [Word(0, 0, kinds[0])]
    tokens = {position: token for token, position in enumerate(frames.positions(category), 1)}
    for position, argument in enumerate(kinds[0].arguments):
        token = tokens.get(position)
        if token is None or phrase[token] == GAP:
            steps.append(Neutral(argument))
        else:
            steps += [Word(token, 0, kinds[token]), *[_NOUN_PHRASE] * (argument is NP)]
        steps.append(Application.FORWARD)
    words = [_BLANK if word == GAP else lemmas[word] for word in phrase]
    return Term(tuple(steps), tuple(map(Leaf, kinds, words, words)), (), Leaf(kinds[0].target, ""))


@cache
def _categories(category: Category) -> list[Category]:
    """Return the category of each word of a phrase, as the parser would give it."""
    arguments = (category.arguments[position] for position in frames.positions(category))
    return [frames.tensed(each) for each in (category, *(N if a is NP else a for a in arguments))]


def covering_terms(clozes: Clozes, lemmas: Sequence[str], min_count: int) -> list[Term]:
    """Return few phrases, among which each frequent word stands in each place that it has."""
    counts = (np.bincount(column - GAP) for column in clozes.phrases.T)
    columns = [np.flatnonzero(own >= min(min_count, own.max())) + GAP for own in counts]
    columns = [own[own != GAP] if len(own) > 1 else own for own in columns]
    phrases = np.stack([np.resize(own, max(map(len, columns))) for own in columns], 1)
    return [term_of(clozes.category, phrase, lemmas) for phrase in phrases.tolist()]


class Phrases:
    """Makes the graph of any of a set's phrases, from a traced phrase of each shape."""

    def __init__(self, clozes: Clozes, compiler: Compiler, lemmas: Sequence[str]) -> None:
        self._phrases, tensors = clozes.phrases, compiler.model.tensors
        self._rows = np.full((len(lemmas) + 1, len(tensors)), NO_ROW, np.int32)
        shapes = np.zeros(len(self._phrases), np.int64)
        for column, category in zip(self._phrases.T, _categories(clozes.category), strict=True):
            classes, numbers = np.zeros(len(self._rows), np.int64), {object(): 0}
            for word in set(column.tolist()) - {GAP}:
                staged, self._rows[word] = compiler.word(lemmas[word], lemmas[word], category)
                classes[word] = numbers.setdefault(staged, len(numbers))
            shapes = shapes * len(numbers) + classes[column]
        _, first, self._shapes = np.unique(shapes, return_index=True, return_inverse=True)
        terms = (term_of(clozes.category, p, lemmas) for p in self._phrases[first].tolist())
        graphs = [TokenTracer(compiler, term).graph() for term in terms]
        self._sizes = np.array([len(graph.nodes) for graph in graphs])
        self._starts = self._sizes.cumsum() - self._sizes
        self.shapes = concatenate(graphs)
        """The graph of a phrase of each shape, with tokens in place of its words' rows."""
        own = {tensor.name: n for n, tensor in enumerate(tensors) if tensor.category}
        columns = [
            own.get(o.detail, -1) if o.name == "table" else -1 for o in self.shapes.operations
        ]
        self._columns = np.array(columns)[self.shapes.nodes[:, OPERATION]]
        self._operations = (
            *self.shapes.operations,
            Operation("constant", compiler.signature.dim, 0),
        )

    @property
    def numbers(self) -> float:
        """How many numbers the graph of a phrase holds, on average."""
        return float(np.add.reduceat(self.shapes.widths(), self._starts)[self._shapes].mean())

    def graph(self, examples: NDArray[np.intp]) -> Graph:
        """Return the graph of the phrases at some positions."""
        shapes = self._shapes[examples]
        sizes = self._sizes[shapes]
        shifts = (sizes.cumsum() - sizes - self._starts[shapes]).astype(np.int32)
        moved = np.repeat(shifts, sizes)
        originals = np.arange(len(moved)) - moved
        nodes, columns = self.shapes.nodes[originals], self._columns[originals]
        nodes[:, OPERANDS:] += moved[:, None] * (nodes[:, OPERANDS:] >= 0)
        own = np.flatnonzero(columns >= 0)
        words = self._phrases[np.repeat(examples, sizes)[own], nodes[own, ROW]]
        nodes[own, ROW] = self._rows[words, columns[own]]
        nodes[own[words == GAP], OPERATION] = len(self._operations) - 1
        return Graph(self._operations, nodes, self.shapes.roots[shapes] + shifts, [])
