"""What the names of a model stand for: its spaces, atoms, categories, tensors and definitions."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lark import Token, Tree

from ccgcomp.errors import LimitError, suggestion
from ccgcomp.language import types
from ccgcomp.language.patterns import is_variable
from ccgcomp.language.primitives import BUILT_INS
from ccgcomp.language.source import Declaration, Diagnostic, Syntax
from ccgcomp.language.types import SCALAR, Data, Function, Opaque, Product, Record, Space, Type
from ccgcomp.syntax.category import (
    PUNCTUATION,
    Atom,
    Category,
    Functor,
    N,
    build_category,
    parse_atom,
)

MAX_TYPE_NAMES = 1000
MAX_DEPTH = 150

STANDARD_ATOMS = frozenset({"S", "N", "NP", "PP", "PR", "conj", *PUNCTUATION})

_AS_TYPE = {"name": "named_type", "add": "sum_type", "multiply": "product_type"}

T = TypeVar("T")


class Scope:
    """A model's names, each worked out when first used, so declarations may come in any order.

    A file's declaration replaces an imported one, which is then not checked at all. That is how
    a library leaves spaces, parameters and definitions for the model to choose. But a name that the
    user's files both declare and use is their own: it shadows a shipped or built-in one there, and
    the shipped files keep theirs. Spaces and atoms are the whole model's, and are never shadowed.
    """

    def __init__(self, declarations: list[Declaration], diagnostics: list[Diagnostic]) -> None:
        self.diagnostics = diagnostics
        self.spaces: dict[str, Declaration] = {}
        self.atoms: dict[str, Declaration] = {}
        self.aliases: dict[str, Declaration] = {}
        self.values: dict[str, Declaration] = {}
        self._settled: dict[Declaration, Any] = {}
        self._open: set[Declaration] = set()
        self._depth = 0
        for declaration in declarations:
            first = declaration.parts[0]
            match declaration.kind:
                case "space":
                    self.declare(self.spaces, str(first), declaration, first)
                case "alias":
                    self.declare(self.aliases, str(first), declaration, first)
                case "param" | "tensor" | "definition":
                    self.declare(self.values, str(first), declaration, first)
                case "atom":
                    for name in first.children:
                        self.declare(self.atoms, parse_atom(name).name, declaration, name)
        self._shadowed = _shadowed(declarations)

    def declare(
        self, names: dict[T, Declaration], key: T, declaration: Declaration, part: Syntax | Token
    ) -> None:
        earlier = names.get(key)
        if earlier and earlier.span.path == declaration.span.path:
            message = f"this is already declared on line {earlier.span.line}"
            self.diagnostics.append(declaration.error(part, message))
        names[key] = declaration

    def lookup(self, name: str, user: Declaration) -> Declaration | None:
        """Return the parameter, tensor or definition that a name stands for where `user` has it."""
        if (declaration := self.values.get(name)) is None:
            return None
        declaration = self._shadowed.get((user.span.path, declaration), declaration)
        keeps_built_in = user.is_shipped and not declaration.is_shipped and name in BUILT_INS
        return None if keeps_built_in else declaration

    def settle(self, declaration: Declaration, work: Callable[[Declaration], T]) -> T:
        """Return what `work` makes of a declaration, once, so that a fault is reported once."""
        if declaration in self._open:
            raise declaration.error(declaration.parts[0], "this is defined in terms of itself")
        if declaration not in self._settled:
            self._open.add(declaration)
            try:
                with self.deeper(declaration, declaration.syntax, 2):
                    self._settled[declaration] = work(declaration)
            except Diagnostic as diagnostic:
                self.diagnostics.append(diagnostic)
                self._settled[declaration] = None
            self._open.remove(declaration)
        result: T | None = self._settled[declaration]
        if result is None:
            raise Diagnostic
        return result

    @contextmanager
    def deeper(self, declaration: Declaration, syntax: Syntax, by: int = 1) -> Iterator[None]:
        if self._depth > MAX_DEPTH:
            raise declaration.error(syntax, f"definitions may nest at most {MAX_DEPTH} deep in all")
        self._depth += by
        try:
            yield
        finally:
            self._depth -= by

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Diagnostic as diagnostic:
            self.diagnostics.append(diagnostic)

    def unknown(
        self, declaration: Declaration, what: str, name: Token, known: list[str]
    ) -> Diagnostic:
        if any(diagnostic.declares == name for diagnostic in self.diagnostics):
            return Diagnostic()
        return declaration.error(name, f"unknown {what} '{name}'{suggestion(name, known)}")

    @cached_property
    def word_space(self) -> Space:
        """The lexicon's space, under the name that the model gives it."""
        names = (name for name, d in self.spaces.items() if d.parts[1] == "lexicon.dim")
        return types.lexicon_space(next(names, "lexicon.dim"))

    def space(self, name: str) -> Space:
        return self.settle(self.spaces[name], self._space)

    def _space(self, declaration: Declaration) -> Space:
        name, value = declaration.parts
        if not isinstance(value, Token):
            return self._vector(declaration, value)
        if value == "lexicon.dim":
            return types.lexicon_space(str(name))
        if not (value.isdigit() and len(value) < 10 and int(value) > 0):
            raise declaration.error(value, "expected a whole number from 1 to 999,999,999")
        return types.Base(str(name), int(value), str(name))

    def atom_type(self, name: str) -> Data:
        """Return an atom's type. An atom that is not declared has the type of N."""
        return self.settle(self.atoms.get(name) or self.atoms[N.name], self._atom_type)

    def _atom_type(self, declaration: Declaration) -> Data:
        type_ = self.type(declaration, declaration.parts[1])
        if not isinstance(type_, Data):
            message = f"expected a space or a record, found {type_}"
            raise declaration.error(declaration.parts[1], message)
        return type_

    def category_type(self, category: Category) -> Type:
        if isinstance(category, Functor):
            argument = self.category_type(category.argument)
            return Function(argument, self.category_type(category.result))
        name = category.target.name
        return Opaque(name) if is_variable(category) else self.atom_type(name)

    def category(self, declaration: Declaration, syntax: Syntax) -> Category:
        def operand(token: Token) -> Category:
            if token in self.aliases:
                return self.alias(token, declaration)
            atom = parse_atom(token)
            if atom.name in self.atoms or atom.name in STANDARD_ATOMS or is_variable(atom):
                return Atom(atom.name) if is_variable(atom) or atom.feature == "X" else atom
            raise self.unknown(declaration, "atom or category", token, [*self.atoms, *self.aliases])

        try:
            return build_category(syntax, operand)
        except LimitError as error:
            raise declaration.error(syntax, str(error)) from None

    def alias(self, name: str, user: Declaration) -> Category:
        """Return the category that a name stands for where `user` has it."""
        declaration = self._shadowed.get((user.span.path, self.aliases[name]), self.aliases[name])
        return self.settle(declaration, lambda d: self.category(d, d.parts[1]))

    def type(self, declaration: Declaration, syntax: Syntax) -> Type:
        with self.deeper(declaration, syntax):
            return self.bounded(declaration, syntax, self._type(declaration, syntax))

    def written_space(self, declaration: Declaration, expression: Syntax) -> Space:
        """Return the space that an argument spells, as in `zeros(V + W)`."""
        for part in expression.iter_subtrees():
            if part.data not in _AS_TYPE:
                raise declaration.error(part, "expected a space, found a value")
        return self._vector(declaration, expression)

    def bounded(self, declaration: Declaration, syntax: Syntax, type_: Type) -> Type:
        if types.complexity(type_) > MAX_TYPE_NAMES or str(type_).count("(") > MAX_DEPTH:
            raise declaration.error(syntax, f"a type may have at most {MAX_TYPE_NAMES:,} parts")
        return type_

    def _type(self, declaration: Declaration, syntax: Syntax) -> Type:
        parts: list[Any] = syntax.children
        match _AS_TYPE.get(syntax.data, syntax.data):
            case "function_type":
                return Function(*(self.type(declaration, part) for part in parts))
            case "sum_type":
                return types.concatenation(*(self._vector(declaration, part) for part in parts))
            case "product_type":
                return Product(*(self._vector(declaration, part) for part in parts))
            case "record_type":
                fields = named(declaration, parts).items()
                return Record(tuple((n, self._vector(declaration, t)) for n, t in sorted(fields)))
        (name,) = parts
        if name == SCALAR.name:
            return SCALAR
        if name in self.spaces:
            return self.space(name)
        if name in self.aliases:
            return self.category_type(self.alias(name, declaration))
        if name in self.atoms:
            return self.atom_type(name)
        raise self.unknown(declaration, "space", name, [*self.spaces, *self.atoms, SCALAR.name])

    def _vector(self, declaration: Declaration, syntax: Any) -> Space:
        type_ = self.type(declaration, syntax)
        if not isinstance(type_, Space):
            raise declaration.error(syntax, f"expected a space, found {type_}")
        return type_


def named(declaration: Declaration, pairs: list[Any]) -> Mapping[str, Syntax]:
    """Read a list of `name: something`, and refuse a name that comes twice."""
    values: dict[str, Syntax] = {}
    for name, value in (pair.children for pair in pairs):
        if name in values:
            raise declaration.error(name, f"'{name}' comes twice")
        values[str(name)] = value
    return values


def _shadowed(
    declarations: list[Declaration],
) -> dict[tuple[Path, Declaration], Declaration]:
    """Map a shipped file and a user's declaration to the shipped declaration that it keeps.

    A file that is read before any shipped declaration of a name keeps none: it has left that name
    for the model to declare, as `verbs.ccg` leaves `transitive`.
    """
    naming = [d for d in declarations if d.kind in ("alias", "param", "tensor", "definition")]
    shipped = [d for d in naming if d.is_shipped]
    used = {name for d in declarations if not d.is_shipped for name in _used_names(d.syntax)}
    files = list(dict.fromkeys(d.span.path for d in declarations if d.is_shipped))
    kept: dict[tuple[Path, Declaration], Declaration] = {}
    for own in (d for d in naming if not d.is_shipped and d.parts[0] in used):
        namesakes = [d for d in shipped if _key(d) == _key(own)]
        if namesakes:
            first = files.index(namesakes[0].span.path)
            kept |= {(file, own): namesakes[-1] for file in files[first:]}
    return kept


def _key(declaration: Declaration) -> tuple[bool, str]:
    return declaration.kind == "alias", declaration.parts[0]


def _used_names(syntax: Syntax) -> set[str]:
    """Return the names of values, types and categories that some syntax uses and does not bind."""
    parts: list[Any] = syntax.children
    inner = [_used_names(part) if isinstance(part, Tree) else set() for part in parts]
    match syntax.data:
        case "name" | "named_type" | "category":
            inner.append({str(part) for part in parts if isinstance(part, Token)})
        case "function":
            inner[-1] -= set(parts[:-1])
        case "let":
            inner[-1].discard(parts[0])
        case "definition" if parts[1]:
            inner[-1] -= {parameter.children[0] for parameter in parts[1].children}
    return set().union(*inner)
