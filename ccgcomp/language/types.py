"""Types. A space's size may depend on the lexicon, so a model is checked without one."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from math import prod


@dataclass(frozen=True)
class Base:
    """A declared space. All spaces of the lexicon's size (`dimensions` is None) are equal."""

    identity: str
    dimensions: int | None
    name: str = field(compare=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Sum:
    """Vectors end to end."""

    parts: tuple[Space, ...]

    def __str__(self) -> str:
        return " + ".join(map(str, self.parts))


@dataclass(frozen=True)
class Product:
    """A tensor product. As a matrix it takes a vector of `right`, and gives one of `left`."""

    left: Space
    right: Space

    def __str__(self) -> str:
        left = f"({self.left})" if isinstance(self.left, Sum) else str(self.left)
        return f"{left} * " + (
            str(self.right) if isinstance(self.right, Base) else f"({self.right})"
        )


@dataclass(frozen=True)
class Record:
    """Fields are kept in the order of their names, so the order they are written in is free."""

    fields: tuple[tuple[str, Space], ...]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.fields]

    def __str__(self) -> str:
        return "{" + ", ".join(f"{name}: {space}" for name, space in self.fields) + "}"


@dataclass(frozen=True)
class Function:
    argument: Type
    result: Type

    def __str__(self) -> str:
        nested = isinstance(self.argument, Function)
        return (
            f"({self.argument}) -> {self.result}" if nested else f"{self.argument} -> {self.result}"
        )


@dataclass(frozen=True)
class Opaque:
    """The type of a pattern's variable, of which an entry may assume nothing."""

    name: str

    def __str__(self) -> str:
        return self.name


Space = Base | Sum | Product
Data = Space | Record
Type = Data | Function | Opaque

SCALAR = Base("Scalar", 1, "Scalar")


def lexicon_space(name: str = "lexicon.dim") -> Base:
    return Base("lexicon.dim", None, name)


def concatenation(*data: Data) -> Space:
    parts: list[Space] = []
    for part in data:
        for space in [s for _, s in part.fields] if isinstance(part, Record) else [part]:
            parts += space.parts if isinstance(space, Sum) else [space]
    return parts[0] if len(parts) == 1 else Sum(tuple(parts))


def curried(*types: Type) -> Type:
    """Return the type of a function from all but the last of some types to the last."""
    *arguments, result = types
    for argument in reversed(arguments):
        result = Function(argument, result)
    return result


def uncurried(type_: Type) -> list[Type]:
    """Return the types of a function's arguments, and then of its result."""
    types = []
    while isinstance(type_, Function):
        types.append(type_.argument)
        type_ = type_.result
    return [*types, type_]


def tensor_space(type_: Type) -> list[Space]:
    """Return the factors of the space of a type's multilinear maps, the result first."""
    match type_:
        case Function(argument, result):
            return tensor_space(result) + tensor_space(argument)
        case Product(left, right):
            return tensor_space(left) + tensor_space(right)
        case Opaque():
            raise ValueError(f"{type_} is a variable")
    return [concatenation(type_)]


def is_tensor(type_: Type) -> bool:
    """Tell whether a type is a space, or a map between such types."""
    if isinstance(type_, Function):
        return is_tensor(type_.argument) and is_tensor(type_.result)
    return isinstance(type_, Space)


def short_name(space: Space) -> str:
    """Return a space's name, with like parts counted: 3V for V + V + V."""
    if isinstance(space, Base):
        return space.name
    parts = Counter(map(str, space.parts)) if isinstance(space, Sum) else Counter([str(space)])
    text = " + ".join(f"{count}{name}" if count > 1 else name for name, count in parts.items())
    return f"({text})" if " " in text else text


def size(type_: Type, dim: int) -> int:
    """Count the numbers of a value, as a dense tensor, with a lexicon of `dim` dimensions."""
    match type_:
        case Base(_, dimensions):
            return dimensions or dim
        case Sum(parts):
            return sum(size(part, dim) for part in parts)
    return prod(size(factor, dim) for factor in tensor_space(type_))


def complexity(type_: Type) -> int:
    """Count the names that it takes to write a type."""
    match type_:
        case Function(one, other) | Product(one, other):
            return complexity(one) + complexity(other)
        case Sum(parts):
            return sum(map(complexity, parts))
        case Record(fields):
            return sum(complexity(space) for _, space in fields)
    return 1
