"""Terms compiled, once each, to closures that emit graph nodes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ccgcomp.language import terms
from ccgcomp.language.checker import WORD
from ccgcomp.language.terms import Closed, Tensor, Term
from ccgcomp.language.types import Space, size, uncurried
from ccgcomp.semantics.interpreter import Value, curry
from ccgcomp.semantics.operations import Operations, record

if TYPE_CHECKING:
    from ccgcomp.semantics.vectors import Use

Code = Callable[[tuple[Any, ...]], Value]
"""Takes an environment: the `Use` of the word, and then the values of the variables."""


class Compiler:
    def __init__(self, dim: int) -> None:
        self.operations = Operations(dim)
        self._compiled: dict[Closed, Code] = {}

    def value(self, closed: Closed, use: Use) -> Value:
        return self._closed(closed)((use,))

    def _closed(self, closed: Closed) -> Code:
        if closed not in self._compiled:
            self._compiled[closed] = self._compile(closed.term)
        return self._compiled[closed]

    def _compile(self, term: Term) -> Code:
        match term:
            case terms.Variable(level):
                return lambda env: env[level + 1]
            case terms.Lambda(body):
                inner = self._compile(body)
                return lambda env: lambda argument: inner((*env, argument))
            case terms.Apply(terms.Lambda(body), argument):  # a `let`, which needs no closure
                inner, bound = self._compile(body), self._compile(argument)
                return lambda env: inner((*env, bound(env)))
            case terms.Apply(function, argument):
                return _application(self._compile(function), self._compile(argument))
            case terms.Fields(values):
                fields = [self._compile(value) for value in values]
                return lambda env: record([field(env) for field in fields])
            case terms.Project(terms.Variable(level), index):
                return lambda env: (found := env[level + 1]) and found[index]
            case terms.Project(whole, index):
                inner = self._compile(whole)
                return lambda env: (found := inner(env)) and found[index]
            case terms.Constant(number):
                constant = self.operations.constant(number)
                return lambda env: env[0].graph.emit(constant)
            case terms.Neutral():
                return lambda env: None
            case terms.Scheme():
                return lambda env: env[0].interpreter.by_scheme(env[0])
            case terms.Primitive():
                return self._primitive(term)
            case terms.Merge(head, atom, dependant, other):
                a, b = self._compile(head), self._compile(dependant)
                return lambda env: env[0].interpreter.merge(atom, a(env), b(env), other)
            case terms.Tensor():
                return self._tensor(term)
            case Closed():
                return _definition(self._closed(term))

    def _primitive(self, term: terms.Primitive) -> Code:
        emit = self.operations.emitter(term.name, term.types, term.result)
        operands = [self._compile(operand) for operand in term.operands]
        if len(operands) == 2:
            a, b = operands
            return lambda env: emit(env[0].graph, a(env), b(env))
        return lambda env: emit(env[0].graph, *[operand(env) for operand in operands])

    def _tensor(self, tensor: Tensor) -> Code:
        *inputs, result = uncurried(tensor.type)
        width = size(result, self.operations.dim)
        operation = self.operations.operation("table", width, tensor.name, len(inputs))
        unknown = self.operations.operation("unknown", width)
        ones = [self.operations.ones(space) for space in inputs if isinstance(space, Space)]
        is_own = tensor.category is not None
        backoff = self._closed(tensor.backoff) if tensor.backoff else None

        def evaluate(env: tuple[Any, ...]) -> Value:
            use = env[0]
            graph, row = use.graph, use.row(tensor)
            use.reads += is_own and not inputs
            if row is None:
                if backoff:
                    return backoff(env[:1])
                assert tensor.name == WORD, "an entry is chosen only if it has its tensors"
                return graph.emit(unknown, (), use.leaf.lemma)

            def apply(arguments: tuple[Value, ...]) -> Value:
                if None in arguments:
                    if arguments.count(None) == len(arguments):
                        return None
                    pairs = zip(arguments, ones, strict=True)
                    arguments = tuple([graph.emit(one) if a is None else a for a, one in pairs])
                use.reads += is_own
                return graph.emit(operation, arguments, row)

            return curry(apply, len(inputs)) if inputs else graph.emit(operation, (), row)

        return evaluate


def _application(function: Code, argument: Code) -> Code:
    def evaluate(env: tuple[Any, ...]) -> Value:
        env[0].budget.spend()
        return function(env)(argument(env))

    return evaluate


def _definition(body: Code) -> Code:
    def evaluate(env: tuple[Any, ...]) -> Value:
        env[0].budget.spend()
        return body(env[:1])

    return evaluate
