"""What a model makes of a word or a step: its entries and rules, evaluated over expressions."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from ccgcomp.compiler.matrices import Matrices
from ccgcomp.compiler.operations import (
    Operation,
    Operations,
    field_of,
    if_present,
    record_of,
    unless_neutral,
)
from ccgcomp.compiler.staging import Staged, Stager
from ccgcomp.compiler.templates import Expressions, Library
from ccgcomp.english.auxiliaries import SUBJECT_CONTROL
from ccgcomp.english.punctuation import BULLET, is_punctuation
from ccgcomp.language import terms
from ccgcomp.language.model import Model, step_category
from ccgcomp.language.terms import Closed, Tensor
from ccgcomp.language.types import size, uncurried
from ccgcomp.lexicon.manifest import VECTORS
from ccgcomp.semantics.evaluator import Budget, Value, curry
from ccgcomp.semantics.scheme import Plan, Scheme, plan_for
from ccgcomp.syntax.category import Atom, Category, S


class WordKind(NamedTuple):
    """All that a word's meaning depends on, but for which tables have a row for it."""

    category: Category
    spellings: tuple[str, ...] = ()
    """Its lower-case form and its lemma, where they have entries of their own."""
    is_punctuation: bool = False
    subject_control: bool = False

    @classmethod
    def of(cls, word: str, lemma: str, category: Category, model: Model) -> WordKind:
        spellings = tuple(filter(model.entries.__contains__, (word.lower(), lemma)))
        is_mark = is_punctuation(word) or lemma == BULLET
        return cls(category, spellings, is_mark, lemma in SUBJECT_CONTROL)


class Context:
    """What the meanings of one model share. A word's rows are numbered as the model's tensors."""

    def __init__(self, model: Model, dim: int) -> None:
        self.model, self.operations = model, Operations(dim)
        self.expressions, self.library = Expressions(), Library()
        self.matrices = Matrices(self.operations, self.expressions)
        self.columns = {tensor.name: column for column, tensor in enumerate(model.tensors)}
        self.entries, self.rule = cache(self._entries), cache(self._rule)

    def _entries(self, word: str | None, category: Category) -> list[Closed]:
        return [entry.meaning for entry in self.model.entries_for(word, category)]

    def _rule(self, result: Category, *children: Category) -> Closed | None:
        entry = self.model.rule_for(result, *children)
        return None if not entry or isinstance(entry.meaning.term, terms.Neutral) else entry.meaning


class Meaning(Scheme[WordKind]):
    """Stages one meaning, for any word that has rows in the same tables. Use an instance once."""

    def __init__(self, context: Context, tables: Container[str]) -> None:
        self.context, self.model, self.tables = context, context.model, tables
        self.budget = Budget()
        self.sought: dict[str, bool] = {}
        """For each table that the meaning depends on, whether the word has a row there."""
        self.missing: dict[str, None] = {}
        self._stager = Stager(context.expressions, context.library)
        self._apply = context.expressions.apply
        self._definitions: dict[Closed, Value] = {}
        self._is_read = False
        self._maps: list[Value] = []

    def of_word(self, kind: WordKind) -> Staged:
        return self._stager.stage(self._word(kind), kind.category)

    def of_neutral(self, category: Category) -> Staged:
        return self._stager.stage(self.neutral(category), category)

    def of_step(self, category: Category, *children: Category) -> Staged:
        """Stage a step that no combinator explains: by the model's rule, or else by the scheme."""
        function = self._rule(category, *children)
        function = function or self.scheme(plan_for(category, *children), None)
        return self._stager.stage(function, *children, category)

    def of_coordination(self, atom: Atom) -> Staged:
        clause = self.model.coordinate[self.model.atoms.declared(atom)]
        return self._stager.stage(self._definition(clause), atom, atom, atom)

    def of_merge(self, atom: Atom, other: Atom) -> Staged:
        function = curry(lambda both: self._merge(atom, both[0], both[1], other), 2)
        return self._stager.stage(function, atom, other, atom)

    def of_conversion(self, source: Atom, target: Atom) -> Staged:
        return self._stager.stage(lambda value: self.convert(value, source, target), source, target)

    def of_output(self, atom: Atom) -> Staged:
        """Stage the function from an atom's value to the vector of a whole text."""
        own = atom if atom in self.model.output else S
        output = self._definition(self.model.output[own])
        return self._stager.stage(lambda value: output(self.convert(value, atom, own)), atom, S)

    def of_zeros(self) -> Staged:
        operations = self.context.operations
        zeros = operations.source(operations.constant(0.0, self.model.output_space))
        return self._stager.stage(self._apply(zeros), S)

    def alone(self, word: WordKind, atom: Atom) -> Value:
        self._is_read = True
        return self._atom_entry(atom, self.context.entries(None, atom))

    def conclude(
        self, plan: Plan, word: WordKind | None, arguments: tuple[Value, ...], results: list[Value]
    ) -> Value:
        target = plan.target
        own = None if word is None or plan.fills_gap else self.alone(word, target)
        is_modifier = bool(results) and plan.parts[0].position == plan.host
        total = None if is_modifier else own
        for part, result in zip(plan.parts, results, strict=True):
            total = self._merge(target, total, result, part.category.target)
        return self._merge(target, total, own, target) if is_modifier else total

    def convert(self, value: Value, source: Category, target: Category) -> Value:
        source, target = self.model.atoms.declared(source), self.model.atoms.declared(target)
        function = None if value is None or source is target else self._rule(target, source)
        return self._apply(if_present, function(value), None, value) if function else value

    def _word(self, kind: WordKind) -> Value:
        category = kind.category
        entries = [e for word in kind.spellings for e in self.context.entries(word, category)]
        if not kind.is_punctuation:
            entries += self.context.entries(None, category)
        elif not entries:
            return self.neutral(category)
        if isinstance(category, Atom):
            return self._atom_entry(category, entries)
        entry = next(self._usable(entries), None)
        if entry is None:
            return self._by_scheme(kind)
        if isinstance(entry.term, terms.Neutral):
            return self.neutral(category)
        if not any(tensor.category for tensor in entry.tensors):
            return self._evaluate(entry.term, (kind,))
        return curry(
            lambda arguments: self._apply_entry(kind, entry, arguments), len(category.arguments)
        )

    def _apply_entry(self, kind: WordKind, entry: Closed, arguments: tuple[Value, ...]) -> Value:
        """Apply an entry, and merge the word's vector in if none of its tensors was used.

        That happens when each of its maps is given only neutral arguments.
        """
        value = self._evaluate(entry.term, (kind,))
        for argument in arguments:
            value = value(argument)
        witnesses = [value] if self._is_read else list(self._maps)
        missing, target = dict(self.missing), kind.category.target
        merged = self._merge(target, self.alone(kind, target), value, target)
        self.missing = missing  # what only that rare case lacks is not worth a note
        return self._apply(if_present, value, merged, *witnesses)

    def _atom_entry(self, atom: Atom, entries: Sequence[Closed]) -> Value:
        general = self.context.entries(None, self.model.atoms.declared(atom))
        return self._definition(next(self._usable([*entries, *general])))

    def _usable(self, entries: Sequence[Closed]) -> Iterator[Closed]:
        """Yield the entries for each of whose tensors the word has a row or a back-off."""
        for entry in entries:
            if all(
                self._has(tensor)
                or tensor.name == VECTORS
                or (tensor.backoff and any(self._usable([tensor.backoff])))
                for tensor in entry.tensors
            ):
                yield entry

    def _has(self, tensor: Tensor) -> bool:
        """Tell whether the word has a row in a tensor's table, and note that it was sought."""
        has_row = self.sought[tensor.name] = tensor.name in self.tables
        if tensor.category and not (has_row or tensor.is_optional):
            self.missing[tensor.name] = None
        return has_row

    def _by_scheme(self, word: WordKind | Category) -> Value:
        """Return the default meaning of a word, or of the silent word of a category."""
        if isinstance(word, Category):
            return self.scheme(plan_for(word), None)
        return self.scheme(plan_for(word.category, subject_control=word.subject_control), word)

    def _rule(self, *step: Category) -> Value:
        rule = self.context.rule(*step)
        return rule and self._evaluate(rule.term, (step_category(*step),))

    def _merge(self, atom: Atom, head: Value, dependant: Value, other: Atom) -> Value:
        clause = self.model.default[self.model.atoms.declared(atom)]
        converted = self.convert(dependant, other, atom)
        if head is None or dependant is None:
            return head or converted
        both = self._definition(clause)(head)(converted)
        return self._apply(unless_neutral, head, dependant, converted, both)

    def _definition(self, closed: Closed) -> Value:
        if closed not in self._definitions:
            self._definitions[closed] = self._evaluate(closed.term, (None,))
        return self._definitions[closed]

    def _evaluate(self, term: terms.Term, env: tuple[Any, ...]) -> Value:
        """Return a term's value. `env` is the word that `scheme` means, and then the variables."""
        operations = self.context.operations
        match term:
            case terms.Variable(level):
                return env[level + 1]
            case terms.Primitive(name, operands, types, result):
                values = [self._evaluate(operand, env) for operand in operands]
                return self._apply(operations.emitter(name, types, result), *values)
            case terms.Project(record, index):
                return self._apply(field_of(index), self._evaluate(record, env))
            case terms.Apply(function, argument):
                self.budget.spend()
                return self._evaluate(function, env)(self._evaluate(argument, env))
            case terms.Lambda(body):
                return lambda argument: self._evaluate(body, (*env, argument))
            case Closed():
                return self._definition(term)
            case terms.Neutral():
                return None
            case terms.Fields(fields):
                return self._apply(record_of, *[self._evaluate(field, env) for field in fields])
            case Tensor():
                return self._tensor(term)
            case terms.Constant(number):
                return self._apply(operations.source(operations.constant(number)))
            case terms.Parameter(name):
                return self._apply(operations.source(Operation("parameter", 1, name)))
            case terms.Merge(head, atom, dependant, other):
                values = [self._evaluate(operand, env) for operand in (head, dependant)]
                return self._merge(atom, values[0], values[1], other)
            case terms.Matrix(function, type_):
                return self.context.matrices.matrix(self._evaluate(function, env), type_)
            case terms.Scheme():
                return self._by_scheme(env[0])

    def _tensor(self, tensor: Tensor) -> Value:
        operations, columns = self.context.operations, self.context.columns
        *types, result = uncurried(tensor.type)
        inputs = list(map(self.context.matrices.space, types))
        width, is_own = size(result, operations.dim), tensor.category is not None
        has_row = self._has(tensor)
        self._is_read |= is_own and not inputs and (has_row or not tensor.is_optional)
        if not has_row:
            if tensor.backoff:
                return self._definition(tensor.backoff)
            assert tensor.name == VECTORS, "an entry is chosen only if it has its tensors"
            return self._apply(operations.source(Operation("unknown", width), len(columns)))
        widths = tuple(size(space, operations.dim) for space in inputs)
        operation = Operation("table", width, tensor.name, widths)
        emitter = operations.source(operation, columns[tensor.name], *inputs)

        def apply(arguments: tuple[Value, ...]) -> Value:
            value = self._apply(emitter, *map(self.context.matrices.matrix, arguments, types))
            if is_own:
                self._maps.append(value)
                self._is_read |= self._stager.depth > 1  # its variables are out of reach there
            return value

        return curry(apply, len(inputs))
