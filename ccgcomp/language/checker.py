"""The type checker: from an expression and the type expected of it to a term."""

import math
from typing import Any

from lark import Token

from ccgcomp.language import primitives, terms, types
from ccgcomp.language.scope import Scope, named
from ccgcomp.language.source import Declaration, Diagnostic, Syntax
from ccgcomp.language.terms import Closed, Tensor, Term
from ccgcomp.language.types import SCALAR, Data, Function, Product, Record, Space, Type
from ccgcomp.syntax.category import Atom, N

Locals = tuple[tuple[str, Type], ...]

BASE_VECTORS = "vector"  # the table that `word` reads


class Checker:
    """Checks the expressions of one declaration.

    Types flow inwards where they are known (`check`), so functions need no annotations, and
    outwards elsewhere (`infer`).
    """

    def __init__(self, scope: Scope, declaration: Declaration) -> None:
        self.scope, self.declaration = scope, declaration
        self.error = declaration.error
        self._tensors: dict[Tensor, None] = {}
        self._own_type: Type | None = None

    def closed(self, syntax: Syntax, expected: Type, *, is_word: bool = False) -> Closed:
        """Check a declaration's body. An entry's or a rule's may be `neutral` at any type."""
        self._own_type = expected if is_word else None
        if is_word and syntax.data == "neutral":
            return Closed(terms.Neutral(), expected)
        return Closed(self.check(syntax, expected, ()), expected, tuple(self._tensors))

    def value(self) -> Closed:
        """Return the value that a `param`, `tensor` or `def` declares."""
        name, *parts = self.declaration.parts
        # A model has one parameter and one table of each name, so a shadowed one goes without.
        owner = self.scope.values[name]
        is_hidden = owner is not self.declaration
        if self.declaration.kind == "param":
            number = terms.Constant(self._number(parts[0]))
            return Closed(number if is_hidden else terms.Parameter(str(name)), SCALAR)
        if self.declaration.kind == "tensor":
            tensor = self._tensor(str(name), *parts)
            if is_hidden and owner.kind == "tensor":
                own = settled_value(self.scope, owner)
                is_alike = own.type == tensor.type and bool(owner.parts[2]) == bool(tensor.category)
                return tensor.backoff if tensor.backoff and not is_alike else own
            return Closed(tensor, tensor.type, (tensor,))
        parameters, body = parts
        written = named(self.declaration, parameters.children if parameters else [])
        local = tuple((n, self.scope.type(self.declaration, t)) for n, t in written.items())
        term, result = self.infer(body, local)
        for _ in local:
            term = terms.Lambda(term)
        type_ = types.curried(*(type_ for _, type_ in local), result)
        return Closed(term, self.scope.bounded(self.declaration, body, type_), tuple(self._tensors))

    def _tensor(
        self, name: str, mark: str | None, of: Syntax | None, written: Syntax, other: Syntax | None
    ) -> Tensor:
        type_ = self.scope.type(self.declaration, written)
        if not types.is_tensor(type_):
            raise self.error(written, f"expected a space or a map between spaces, found {type_}")
        category = self.scope.category(self.declaration, of) if of else None
        backoff = self.closed(other, type_) if other else None
        return Tensor(name, type_, category, backoff, is_optional=bool(mark))

    def check(self, syntax: Syntax, expected: Type, local: Locals) -> Term:
        """Return the term of an expression of a known type. A fault is noted, and not raised."""
        with self.scope.noting_faults(), self.scope.deeper(self.declaration, syntax):
            match syntax.data:
                case "function":
                    return self._function(syntax, expected, local)
                case "let":
                    name, bound, body = syntax.children
                    value, type_ = self.infer(bound, local)
                    inner = self.check(body, expected, (*local, (str(name), type_)))
                    return terms.Apply(terms.Lambda(inner), value)
                case "record" if isinstance(expected, Record):
                    return self._record(syntax, expected, local)
                case "neutral":
                    if not isinstance(expected, Data):
                        raise self.error(syntax, f"expected {expected}, found neutral")
                    return terms.Neutral()
                case "name" if (name := self._built_in(syntax, local)) in primitives.CONSTANTS:
                    return self._constant(syntax, name, expected, local)
            term, actual = self._infer(syntax, local)
            if actual != expected:
                raise self.error(syntax, f"expected {expected}, found {actual}")
            return term
        return terms.Neutral()

    def _function(self, syntax: Syntax, expected: Type, local: Locals) -> Term:
        *names, body = syntax.children
        *arguments, result = types.uncurried(expected)
        if len(names) > len(arguments):
            count = f"{len(names)} argument{'s' * (len(names) > 1)}"
            raise self.error(syntax, f"expected {expected}, found a function of {count}")
        local += tuple(zip(map(str, names), arguments, strict=False))
        term = self.check(body, types.curried(*arguments[len(names) :], result), local)
        for _ in names:
            term = terms.Lambda(term)
        return term

    def _record(
        self, syntax: Syntax, expected: Record, local: Locals, others: Term | None = None
    ) -> Term:
        *fields, rest = syntax.children
        given = named(self.declaration, fields)
        for name, _ in (field.children for field in fields):
            if name not in expected.names:
                raise self.error(name, f"expected a field of {expected}, found '{name}'")
        if missing := [] if rest else [name for name in expected.names if name not in given]:
            raise self.error(syntax, f"expected {expected}, found no field '{missing[0]}'")
        if others is None:
            others = self.check(rest, expected, local) if rest else terms.Neutral()
        inner = (*local, ("..", expected))  # so that the rest is worked out once

        def field(index: int, name: str, space: Space) -> Term:
            if name in given:
                return self.check(given[name], space, inner)
            if isinstance(others, terms.Neutral):
                return others
            return terms.Project(terms.Variable(len(local)), index)

        values = tuple(field(index, *each) for index, each in enumerate(expected.fields))
        return terms.Apply(terms.Lambda(terms.Fields(values)), others)

    def infer(self, syntax: Syntax, local: Locals) -> tuple[Term, Type]:
        with self.scope.deeper(self.declaration, syntax):
            return self._infer(syntax, local)

    def _infer(self, syntax: Syntax, local: Locals) -> tuple[Term, Type]:
        parts: list[Any] = syntax.children
        match syntax.data:
            case "name":
                return self._name(parts[0], local)
            case "number":
                return terms.Constant(self._number(parts[0])), SCALAR
            case "call":
                return self._call(syntax, local)
            case "let":
                value, type_ = self.infer(parts[1], local)
                body, result = self.infer(parts[2], (*local, (str(parts[0]), type_)))
                return terms.Apply(terms.Lambda(body), value), result
            case "projection":
                record, type_ = self.infer(parts[0], local)
                if not isinstance(type_, Record) or parts[1] not in type_.names:
                    wanted = f"a record with a field '{parts[1]}'"
                    raise self.error(syntax, f"expected {wanted}, found {type_}")
                index = type_.names.index(parts[1])
                return terms.Project(record, index), type_.fields[index][1]
            case "record" if whole := self._atom_record(parts):
                return self._record(syntax, whole, local), whole
            case "record" if parts[-1] is None:
                return self._new_record(parts[:-1], local)
            case "record" if parts[-1].data != "neutral":
                rest, type_ = self.infer(parts[-1], local)
                if not isinstance(type_, Record):
                    raise self.error(parts[-1], f"expected a record, found {type_}")
                return self._record(syntax, type_, local, rest), type_
            case operator if operator in (*primitives.OPERATORS, "matmul"):
                return self._primitive(syntax, str(operator), parts, local)
        what = {"function": "a function", "record": "a record with '..neutral'"}.get(
            syntax.data, "neutral"
        )
        raise self.error(syntax, f"the type of {what} cannot be told here")

    def _atom_record(self, parts: list[Any]) -> Record | None:
        """Return the one atom's type that has the fields of a record with something neutral."""
        *fields, rest = parts
        values = [rest] if rest else [field.children[1] for field in fields]
        if not any(value.data == "neutral" for value in values):
            return None
        names = {str(field.children[0]) for field in fields}
        records = {
            type_
            for type_ in map(self.scope.atom_type, self.scope.atoms)
            if isinstance(type_, Record) and names <= set(type_.names)
        }
        return records.pop() if len(records) == 1 else None

    def _new_record(self, fields: list[Syntax], local: Locals) -> tuple[Term, Type]:
        values, spaces = [], []
        for name, part in sorted(named(self.declaration, fields).items()):
            term, type_ = self.infer(part, local)
            if not isinstance(type_, Space):
                raise self.error(part, f"expected a vector or a scalar, found {type_}")
            values.append(term)
            spaces.append((name, type_))
        return terms.Fields(tuple(values)), Record(tuple(spaces))

    def _number(self, token: Token) -> float:
        if not math.isfinite(number := float(token)):
            raise self.error(token, "this number is too large")
        return number

    def _name(self, name: Token, local: Locals) -> tuple[Term, Type]:
        for level, (bound, type_) in reversed(list(enumerate(local))):
            if bound == name:
                return terms.Variable(level), type_
        if declaration := self.scope.lookup(name, self.declaration):
            value = settled_value(self.scope, declaration)
            self._tensors.update(dict.fromkeys(value.tensors))
            return value, value.type
        if name == "word":
            tensor = Tensor(BASE_VECTORS, self.scope.word_space, N)
            self._tensors[tensor] = None
            return tensor, tensor.type
        if name == "scheme" and isinstance(self._own_type, Function):
            return terms.Scheme(), self._own_type
        if name in primitives.FUNCTIONS or name in ("merge", "matrix"):
            raise self.error(name, f"'{name}' must be given its arguments")
        if name in primitives.CONSTANTS:
            raise self.error(name, f"the type of {name} cannot be told here: write {name}(SPACE)")
        known = [*dict(local), *self.scope.values, *primitives.FUNCTIONS, *primitives.CONSTANTS]
        raise self.scope.unknown(self.declaration, "name", name, [*known, "word"])

    def _built_in(self, syntax: Syntax, local: Locals) -> str:
        """Return the name that an expression is, unless the model gives that name a meaning."""
        name = str(syntax.children[0]) if syntax.data == "name" else ""
        return "" if name in dict(local) or self.scope.lookup(name, self.declaration) else name

    def _constant(self, syntax: Syntax, name: str, type_: Type, local: Locals) -> Term:
        if (term := primitives.constant(name, type_, len(local))) is None:
            raise self.error(syntax, f"expected {type_}, which has no {name}")
        return term

    def _call(self, syntax: Syntax, local: Locals) -> tuple[Term, Type]:
        callee, *arguments = syntax.children
        name = self._built_in(callee, local)
        if name == "merge":
            self._check_count(syntax, name, 2)
            return self._merge(arguments, local)
        if name == "matrix":
            self._check_count(syntax, name, 1)
            return self._matrix(arguments[0], local)
        if name in primitives.FUNCTIONS:
            self._check_count(syntax, name, primitives.FUNCTIONS[name][0])
            return self._primitive(syntax, name, arguments, local)
        if name in primitives.CONSTANTS:
            self._check_count(syntax, name, 1)
            space = self.scope.written_space(self.declaration, arguments[0])
            space = Product(space, space) if name == "identity" else space
            return self._constant(syntax, name, space, local), space
        term, type_ = self.infer(callee, local)
        for argument in arguments:
            if isinstance(type_, Function):
                term = terms.Apply(term, self.check(argument, type_.argument, local))
                type_ = type_.result
            elif isinstance(type_, Product):
                operands = term, self.check(argument, type_.right, local)
                term = terms.Primitive("contract", operands, (type_, type_.right), type_.left)
                type_ = type_.left
            else:
                raise self.error(syntax, f"expected a function, found {type_}")
        return term, type_

    def _matrix(self, syntax: Syntax, local: Locals) -> tuple[Term, Type]:
        function, type_ = self.infer(syntax, local)
        spaces = [part for part in types.uncurried(type_) if isinstance(part, Space)]
        if len(spaces) != 2 or type_ != Function(*spaces):
            raise self.error(syntax, f"expected a map from one space to another, found {type_}")
        return terms.Matrix(function, type_), Product(*reversed(spaces))

    def _check_count(self, call: Syntax, name: str, count: int | None) -> None:
        if count not in (None, given := len(call.children) - 1):
            raise self.error(call, f"expected {count} arguments for '{name}', found {given}")

    def _operands(self, parts: list[Syntax], local: Locals) -> list[primitives.Operand]:
        """Check operands. Where an operand's type cannot be told, it takes the type before it."""
        operands: list[primitives.Operand] = []
        for part in parts:
            with self.scope.noting_faults():
                is_open = part.data == "neutral" or (part.data == "record" and part.children[-1])
                is_constant = self._built_in(part, local) in primitives.CONSTANTS
                if operands and (is_open or (is_constant and operands[-1][1] != SCALAR)):
                    operands.append((self.check(part, operands[-1][1], local), operands[-1][1]))
                    continue
                term, type_ = self.infer(part, local)
                if not isinstance(type_, Data):
                    raise self.error(part, f"expected a vector or a record, found {type_}")
                operands.append((term, type_))
        if len(operands) < len(parts):
            raise Diagnostic
        return operands

    def _primitive(
        self, syntax: Syntax, name: str, parts: list[Syntax], local: Locals
    ) -> tuple[Term, Type]:
        operands = self._operands(parts, local)
        try:
            term, result = primitives.application(name, *operands)
        except primitives.OperandError as error:
            message = f"expected {error.expected}, found {operands[error.index][1]}"
            raise self.error(parts[error.index], message) from None
        return term, self.scope.bounded(self.declaration, syntax, result)

    def _merge(self, parts: list[Syntax], local: Locals) -> tuple[Term, Type]:
        (head, result), (dependant, other) = self._operands(parts, local)
        atoms = {self.scope.atom_type(name): Atom(name) for name in reversed(self.scope.atoms)}
        for part, type_ in zip(parts, (result, other), strict=True):
            if type_ not in atoms:
                raise self.error(part, f"expected the type of an atom, found {type_}")
        return terms.Merge(head, atoms[result], dependant, atoms[other]), result


def settled_value(scope: Scope, declaration: Declaration) -> Closed:
    return scope.settle(declaration, lambda d: Checker(scope, d).value())
