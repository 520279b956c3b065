"""Staging: a meaning, reduced once to a Python function that does little but name templates.

The meaning is applied to variables, so its definitions, records and schemes are worked away. What
is left is the calls that it makes to its arguments, and expressions between them. An adverb is:

    def make(calls, emit, spend, word):
        def f0(v1, v2):
            spend()
            v3 = v1(v2)
            v4 = emit(t0[(calls[v3], )], word, v3)
            return v4
        return lambda v1: lambda v2: f0(v1, v2)

An atom's value there is an index into the tracer's `calls`, where the number of its presence
stands; neutral is 0. No text of a model or a sentence enters the source.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any

from ccgcomp.compiler.templates import Expressions, Library
from ccgcomp.errors import LimitError
from ccgcomp.semantics.evaluator import TOO_DEEP, Value, curry
from ccgcomp.syntax.category import Category

Staged = Callable[[list[int], Callable[..., int], Callable[[], None], int], Value]
"""Takes a tracer's calls, `emit` and `spend`, and the number of a word, and gives its value."""


class Stager:
    """Writes the function of one meaning."""

    def __init__(self, expressions: Expressions, library: Library) -> None:
        self._expressions, self._library = expressions, library
        self._lines = ["def make(calls, emit, spend, word):"]
        self._globals: dict[str, Any] = {}
        self._numbers = count()
        self._names: dict[Value, str] = {}
        """The name of each variable that is a function."""
        self.depth = 0
        """How many functions enclose the line being written."""

    def stage(self, value: Value, *categories: Category) -> Staged:
        """Stage a value of the last category, or a function to it from the others."""
        *children, category = categories
        self._write(f"return {self._written(value, (*children, *category.arguments))}")
        exec(_compiled("\n".join(self._lines)), self._globals)
        return self._globals["make"]

    def _written(self, value: Value, arguments: tuple[Category, ...]) -> str:
        """Write the lines that compute a value, and return the source that stands for it."""
        if not arguments:
            return self._written_atom(value)
        if value in self._names:
            return self._names[value]
        function = self._fresh("f")
        names = [self._fresh("v") for _ in arguments]
        self._write(f"def {function}({', '.join(names)}):")
        self.depth += 1
        if any(argument.arguments for argument in arguments):
            self._write("spend()")
        for name, argument in zip(names, arguments, strict=True):
            value = value(self._variable(name, argument))
        self._write(f"return {self._written_atom(value)}")
        self.depth -= 1
        if len(names) == 1:
            return function
        return "".join(f"lambda {name}: " for name in names) + f"{function}({', '.join(names)})"

    def _written_atom(self, expression: Value) -> str:
        if expression is None:
            return "0"
        if expression.name:
            return expression.name
        templates = f"t{len(self._globals)}"
        variants = self._globals[templates] = self._library.variants(expression)
        names = [variable.name for variable in variants.variables]
        presences = "".join(f"calls[{name}], " for name in names)
        return self._assigned(f"emit({', '.join([f'{templates}[({presences})]', 'word', *names])})")

    def _variable(self, name: str, category: Category) -> Value:
        """Return what stands for an argument. If it is a function, a call of it writes a line."""
        if not category.arguments:
            return self._expressions.variable(name)

        def call(values: tuple[Value, ...]) -> Value:
            pairs = zip(values, category.arguments, strict=True)
            sources = [f"({self._written(value, slot.arguments)})" for value, slot in pairs]
            return self._expressions.variable(self._assigned(name + "".join(sources)))

        function = curry(call, len(category.arguments))
        self._names[function] = name
        return function

    def _assigned(self, source: str) -> str:
        self._write(f"{(name := self._fresh('v'))} = {source}")
        return name

    def _fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def _write(self, line: str) -> None:
        self._lines.append("    " * (1 + self.depth) + line)


@lru_cache(maxsize=1 << 12)
def _compiled(source: str) -> CodeType:
    try:
        return compile(source, "<staged meaning>", "exec")
    except (MemoryError, SyntaxError):  # how Python's parser refuses deep nesting
        raise LimitError(TOO_DEEP) from None
