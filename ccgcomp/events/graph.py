"""The dependencies between the uses of a term's words, in which an elided copy is a node too."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ccgcomp.semantics.evaluator import Value
from ccgcomp.semantics.relations import HeadEvaluator
from ccgcomp.semantics.scheme import Plan
from ccgcomp.syntax.category import Atom, Category
from ccgcomp.syntax.term import Term, Word

_PREDICATE_FEATURES = frozenset({"dcl", "b", "ng", "pt", "pss", "adj", "q", "inv"})


class Arc(NamedTuple):
    """A role, and the node at the other end of it."""

    role: str
    node: int


class WordGraph:
    """A term evaluated over heads. A word as written has its token for a node; copies follow."""

    def __init__(self, term: Term) -> None:
        self.size = len(term.leaves)
        """The number of tokens."""
        renumbered, self.tokens = _with_leaves_for_copies(term)
        self.leaves = renumbered.leaves
        self.lemmas = [leaf.lemma for leaf in self.leaves]
        self.words = [leaf.word.lower() for leaf in self.leaves]
        evaluator = _MarkingEvaluator(renumbered)
        self.roots = [head.token for head in evaluator.evaluate(renumbered) or ()]
        """The heads of the whole text."""
        self.predicates = evaluator.predicates
        """The feature, such as `dcl` or `adj`, of each verb and predicative adjective."""
        self.markers = evaluator.markers
        """For a head, the auxiliaries, modifiers and other words that pass it on, inmost first."""
        self.hosts = evaluator.hosts
        """The inverse of `markers`."""
        self.conjuncts = evaluator.conjuncts
        """For a conjunction, the heads that it joins."""
        self.dependants: dict[int, list[Arc]] = defaultdict(list)
        self.governors: dict[int, list[Arc]] = defaultdict(list)
        for head, role, dependant in sorted(evaluator.dependencies, key=lambda arc: arc[::-1]):
            self.add(head, Arc(role, dependant))

    def add(self, head: int, arc: Arc) -> None:
        """Give a node another dependant."""
        self.dependants[head].append(arc)
        self.governors[arc.node].append(Arc(arc.role, head))

    def remove(self, head: int, arc: Arc) -> None:
        """Take a dependant from a node."""
        self.dependants[head].remove(arc)
        self.governors[arc.node].remove(Arc(arc.role, head))

    def word(self, token: int) -> str:
        """Return a token in lower case, or nothing if it is past either end of the text."""
        return self.words[token] if 0 <= token < self.size else ""

    def lemma(self, token: int) -> str:
        """Return a token's lemma, or nothing if it is past either end of the text."""
        return self.lemmas[token] if 0 <= token < self.size else ""


def _with_leaves_for_copies(term: Term) -> tuple[Term, list[int]]:
    """Return the term with a new leaf for each copy of a word, and the token of every leaf."""
    tokens = list(range(len(term.leaves)))
    if not term.ellipses:
        return term, tokens
    nodes: dict[tuple[int, int], int] = {}
    steps = [
        Word(nodes.setdefault(step[:2], len(tokens) + len(nodes)), 0, step.category)
        if isinstance(step, Word) and step.copy
        else step
        for step in term.steps
    ]
    tokens += [token for token, _ in nodes]
    return replace(term, steps=tuple(steps), leaves=tuple(term.leaves[t] for t in tokens)), tokens


class _MarkingEvaluator(HeadEvaluator):
    """Also notes the words that dependencies leave out: auxiliaries, conjunctions and the like."""

    def __init__(self, term: Term) -> None:
        super().__init__(term, None)
        self.predicates: dict[int, str] = {}
        self.markers: dict[int, dict[int, None]] = defaultdict(dict)
        self.hosts: dict[int, dict[int, None]] = defaultdict(dict)
        self.conjuncts: dict[int, dict[int, None]] = defaultdict(dict)

    def conclude(
        self, plan: Plan, word: int | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        heads = super().conclude(plan, word, arguments, results)
        if word is not None and heads:
            target = plan.target
            for head in heads:
                if head.token != word:
                    self.markers[head.token][word] = self.hosts[word][head.token] = None
                elif plan.host is None and target.feature in _PREDICATE_FEATURES:
                    self.predicates[word] = target.feature
        return heads

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        if value and isinstance(word, tuple):
            self.conjuncts[word[0].token].update(dict.fromkeys(head.token for head in value))
        return super().with_conjunction(atom, value, word, joiner)
