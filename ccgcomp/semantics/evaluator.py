"""The evaluator of terms: combinators as functions, whatever the values of the atoms are."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from ccgcomp.errors import LimitError
from ccgcomp.syntax.category import Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Leaf, deep_stack
from ccgcomp.syntax.term import (
    STEPS,
    STEPS_PER_WORD,
    TOO_MANY_STEPS,
    Application,
    Combination,
    Neutral,
    Reframing,
    Term,
    Word,
)

Value = Any
"""A functor's value is a function of one argument. An atom's value is false if it is neutral."""

TOO_DEEP = "the meaning of this derivation nests too deeply"


class Budget:
    """The steps left to an evaluation. Contrived coordination takes exponentially many."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = STEPS

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise LimitError(TOO_MANY_STEPS)


class Evaluator(ABC):
    """Runs terms. A subclass says what words, atoms and the steps without a combinator mean."""

    def __init__(self) -> None:
        self.budget = Budget()
        self._combinations: dict[Combination, Callable[..., Value]] = {}

    @abstractmethod
    def word(self, word: Word, leaf: Leaf) -> Value:
        """Return the value of one use of a token."""

    @abstractmethod
    def neutral(self, category: Category) -> Value:
        """Return the value that adds nothing of its own."""

    @abstractmethod
    def silent_word(self, category: Category, children: tuple[Category, ...]) -> Value:
        """Return the function that takes a step's children to its category."""

    @abstractmethod
    def conjoin(self, atom: Atom, left: Value, right: Value) -> Value:
        """Return the value of two phrases of an atom, side by side."""

    def has_rule(self, step: Combination) -> bool:
        """Tell whether `silent_word` is to replace coordination or punctuation at this step."""
        return False

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        """Return coordinated phrases with the value of the word between them."""
        return value

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        """Return a value of one atom as a value of another."""
        return value

    def evaluate(self, term: Term) -> Value:
        """Return the value of a term's target atom, with neutral for any argument that it lacks."""
        try:
            return self._evaluate(term)
        except RecursionError:
            pass  # hundreds of modifiers of one verb call one another
        try:
            with deep_stack():
                return self._evaluate(term)
        except RecursionError:
            raise LimitError(TOO_DEEP) from None

    def _evaluate(self, term: Term) -> Value:
        leaves, word, combinations = term.leaves, self.word, self._combinations
        forward, backward = Application.FORWARD, Application.BACKWARD
        self.budget.left = STEPS + STEPS_PER_WORD * len(leaves)
        stack: list[Value] = []
        for step in term.steps:
            if type(step) is Word:
                stack.append(word(step, leaves[step.token]))
            elif step is forward:
                argument = stack.pop()
                stack[-1] = stack[-1](argument)
            elif step is backward:
                function = stack.pop()
                stack[-1] = function(stack[-1])
            elif type(step) is Combination:
                function = combinations.get(step)
                if function is None:
                    function = combinations[step] = self._combination(step)
                first = -len(step.children)
                stack[first:] = [function(*stack[first:])]
            elif type(step) is Reframing:
                first = -1 - step.sources.count(None)
                stack[first:] = [_reframed(step, *stack[first:])]
            elif type(step) is Neutral:
                stack.append(self.neutral(step.category))
        return self._saturated(stack[0], term.derivation.category)

    def _saturated(self, value: Value, category: Category) -> Value:
        for argument in category.arguments:
            value = value(self.neutral(argument))
        return value

    def _combination(self, step: Combination) -> Callable[..., Value]:
        """Return a step's meaning, as a function of all its children's values."""
        combinator, forward, degree, _ = step.rule
        category, children = step.category, step.children

        def directed(function: Callable[[Value, Value], Value]) -> Callable[..., Value]:
            return function if forward else lambda left, right: function(right, left)

        def silently(left: Value, right: Value) -> Value:
            return self.silent_word(category, children)(left)(right)

        match combinator:
            case Combinator.FRAGMENTS | Combinator.SEQUENCE:
                return partial(self._series, children)
            case Combinator.COMPOSITION:
                return directed(partial(_composed, degree))
            case Combinator.SUBSTITUTION:
                return directed(lambda outer, inner: lambda shared: outer(shared)(inner(shared)))
            case Combinator.RAISING:
                return lambda raised: lambda function: function(raised)
            case Combinator.COORDINATION if not self.has_rule(step):
                joiner, conjunct = children
                return lambda word, right: (
                    lambda left: self.coordinate(conjunct, left, right, word, joiner)
                )
            case Combinator.PUNCTUATION if not self.has_rule(step):
                if forward:
                    return lambda mark, phrase: silently(mark, phrase) if mark else phrase
                return lambda phrase, mark: silently(phrase, mark) if mark else phrase
        return self.silent_word(category, children) if len(children) == 1 else silently

    def _series(self, categories: tuple[Category, ...], *values: Value) -> Value:
        total = self.neutral(S)
        for value, category in zip(values, categories, strict=True):
            sentence = self.convert(self._saturated(value, category), category.target, S)
            total = self.conjoin(S, total, sentence)
        return total

    def coordinate(
        self, category: Category, left: Value, right: Value, word: Value, joiner: Category
    ) -> Value:
        """Return two values of any category, conjoined pointwise."""
        self.budget.spend()
        if not isinstance(category, Functor):
            atom = category.target
            return self.with_conjunction(atom, self.conjoin(atom, left, right), word, joiner)
        memo: dict[Value, Value] = {}  # or each nested conjunct would double the work

        def apply(argument: Value) -> Value:
            if argument not in memo:
                results = left(argument), right(argument)
                memo[argument] = self.coordinate(category.result, *results, word, joiner)
            return memo[argument]

        return apply


def curry(
    finish: Callable[[tuple[Value, ...]], Value], arity: int, taken: tuple[Value, ...] = ()
) -> Value:
    """Return a function that takes `arity` arguments one by one, and gives all to `finish`."""
    if not arity:
        return finish(taken)
    if arity == 1:
        return lambda last: finish((*taken, last))
    return lambda argument: curry(finish, arity - 1, (*taken, argument))


def _composed(degree: int, outer: Value, inner: Value) -> Value:
    if degree == 1:
        return lambda argument: outer(inner(argument))
    return lambda argument: _composed(degree - 1, outer, inner(argument))


def _reframed(step: Reframing, function: Value, *phrases: Value) -> Value:
    def call(arguments: tuple[Value, ...]) -> Value:
        value, remaining = function, iter(phrases)
        for source in step.sources:
            value = value(next(remaining) if source is None else arguments[source])
        return value

    return curry(call, len(step.category.arguments))
