"""The interpreter: combinators as lambda terms, whatever the values of the atoms are."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ccgcomp.errors import LimitError
from ccgcomp.semantics.scheme import WORD, Plan, plan_for
from ccgcomp.syntax.category import Atom, Category, Functor, S
from ccgcomp.syntax.combinators import Combinator
from ccgcomp.syntax.derivation import Derivation, Leaf, Node
from ccgcomp.syntax.readings import Call, Recast, Resolution

STEPS = 50_000
STEPS_PER_WORD = 500

Value = Any
"""That of a functor is a function of one argument. That of an atom is None where neutral."""

W = TypeVar("W")


class Budget:
    """The steps left to a derivation. Contrived coordination takes exponentially many."""

    __slots__ = ("left",)

    def __init__(self) -> None:
        self.left = STEPS

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise LimitError(
                f"a derivation may take at most {STEPS:,} evaluation steps,"
                f" and {STEPS_PER_WORD} more for each word"
            )


class Interpreter(ABC, Generic[W]):
    """A subclass says what words and atoms are. `W` is its account of a word in the scheme."""

    def __init__(self) -> None:
        self.budget = Budget()
        self._readings: dict[int, Any] = {}
        self._values: dict[int, Value] = {}

    @abstractmethod
    def word(self, leaf: Leaf, category: Category) -> Value: ...

    @abstractmethod
    def alone(self, word: W, atom: Atom) -> Value:
        """The word as a value of an atom."""

    @abstractmethod
    def conclude(
        self, plan: Plan, word: W | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        """The end of the default scheme, given the result of each part of the plan."""

    @abstractmethod
    def conjoin(self, atom: Atom, left: Value, right: Value) -> Value: ...

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        """From one atom to another."""
        return value

    def rule(self, node: Node) -> Value:
        """A function of a step's children, where a model gives the step one."""
        return None

    def interpret(self, resolution: Resolution) -> tuple[Atom, Value]:
        """The derivation's value, with neutral for any argument that it still lacks."""
        derivation = resolution.derivation
        self.budget.left = STEPS + STEPS_PER_WORD * derivation.size
        self._readings, self._values = resolution.readings, {}
        try:
            return derivation.category.target, self._closed(derivation)
        except RecursionError:
            raise LimitError("the meaning of this derivation nests too deeply") from None

    def scheme(self, plan: Plan, word: W | None) -> Value:
        def finish(arguments: tuple[Value, ...]) -> Value:
            self.budget.spend()
            results = []
            for place, category, sources in plan.parts:
                value = arguments[place]
                for slot, source in zip(category.arguments, sources, strict=True):
                    if source is None or (source == WORD and word is None):
                        value = value(self.neutral(slot))
                    elif source == WORD and word is not None:
                        value = value(self.alone(word, slot.target))
                    elif slot.bare is plan.arguments[source].bare:
                        value = value(arguments[source])
                    else:
                        value = value(self.convert(arguments[source], plan.arguments[source], slot))
                results.append(value)
            return self.conclude(plan, word, arguments, results)

        return curry(finish, len(plan.arguments))

    def neutral(self, category: Category) -> Value:
        """As a function it passes its arguments through, so that no word is lost."""
        return self.scheme(plan_for(category), None) if category.arguments else None

    def _closed(self, phrase: Derivation) -> Value:
        value = self._value(phrase)
        for argument in phrase.category.arguments:
            value = value(self.neutral(argument))
        return value

    def _value(self, phrase: Derivation) -> Value:
        if not self._readings:
            return self._own_value(phrase)
        key = id(phrase)
        if key not in self._values:
            has_reading = key in self._readings
            self._values[key] = self._read(phrase) if has_reading else self._own_value(phrase)
        return self._values[key]

    def _read(self, phrase: Derivation) -> Value:
        reading = self._readings[id(phrase)]
        if isinstance(reading, Recast):
            return self.word(reading.leaf, reading.category)
        if not isinstance(reading, Call):
            return self._value(reading) if reading else self.neutral(phrase.category)

        def call(arguments: tuple[Value, ...]) -> Value:
            value = self.word(reading.word.leaf, reading.word.category)
            for source in reading.arguments:
                if isinstance(source, Derivation):
                    value = value(self._value(source))
                else:
                    value = value(None if source is None else arguments[source])
            return value

        return curry(call, len(phrase.category.arguments))

    def _own_value(self, phrase: Any) -> Value:
        children = phrase.children
        if not children:
            return self.word(phrase, phrase.category)
        combinator, forward, degree, _ = phrase.rule
        if combinator is Combinator.APPLICATION:
            left, right = self._value(children[0]), self._value(children[1])
            return left(right) if forward else right(left)
        if combinator is Combinator.FRAGMENTS or combinator is Combinator.SEQUENCE:
            total = None
            for child in children:
                value = self.convert(self._closed(child), child.category.target, S)
                total = self.conjoin(S, total, value)
            return total
        values = [self._value(child) for child in children]
        primary, secondary = (values[0], values[-1]) if forward else (values[-1], values[0])
        if combinator is Combinator.COMPOSITION:
            return _compose(primary, secondary, degree)
        if combinator is Combinator.SUBSTITUTION:
            return lambda shared: primary(shared)(secondary(shared))
        if combinator is Combinator.RAISING:
            return lambda function: function(primary)
        function = self.rule(phrase)
        if function is None:
            if combinator is Combinator.COORDINATION:
                joiner, category = children[0].category, children[1].category
                return lambda left: self.coordinate(category, left, secondary, primary, joiner)
            if combinator is Combinator.PUNCTUATION and primary is None:
                return secondary
            function = self.scheme(plan_for(phrase.category, *[c.category for c in children]), None)
        for value in values:
            function = function(value)
        return function

    def coordinate(
        self, category: Category, left: Value, right: Value, word: Value, joiner: Category
    ) -> Value:
        """Pointwise, at any category. Without the memo, nested conjuncts would double the work."""
        self.budget.spend()
        if not isinstance(category, Functor):
            atom = category.target
            return self.with_conjunction(atom, self.conjoin(atom, left, right), word, joiner)
        memo: dict[Value, Value] = {}

        def apply(argument: Value) -> Value:
            if argument not in memo:
                results = left(argument), right(argument)
                memo[argument] = self.coordinate(category.result, *results, word, joiner)
            return memo[argument]

        return apply

    def with_conjunction(self, atom: Atom, value: Value, word: Value, joiner: Category) -> Value:
        """Coordinated phrases with the value of the word between them."""
        return value


def curry(
    finish: Callable[[tuple[Value, ...]], Value], arity: int, taken: tuple[Value, ...] = ()
) -> Value:
    """A function that takes `arity` arguments one by one, and gives them all to `finish`."""
    if not arity:
        return finish(taken)
    if arity == 1:
        return lambda last: finish((*taken, last))
    return lambda argument: curry(finish, arity - 1, (*taken, argument))


def _compose(outer: Value, inner: Value, degree: int) -> Value:
    if degree == 1:
        return lambda argument: outer(inner(argument))
    return lambda argument: _compose(outer, inner(argument), degree - 1)
