"""Terms: expressions once they are checked, with every name looked up."""

from __future__ import annotations

from dataclasses import dataclass

from ccgcomp.language.types import Data, Type
from ccgcomp.syntax.category import Atom, Category


@dataclass(frozen=True, eq=False)
class Variable:
    level: int
    """How many binders are outside its own."""


@dataclass(frozen=True, eq=False)
class Lambda:
    body: Term


@dataclass(frozen=True, eq=False)
class Apply:
    function: Term
    argument: Term


@dataclass(frozen=True, eq=False)
class Fields:
    """A record, in the order of its type's fields."""

    values: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class Project:
    record: Term
    index: int


@dataclass(frozen=True, eq=False)
class Constant:
    value: float


@dataclass(frozen=True, eq=False)
class Parameter:
    """A number that is given when a program is run."""

    name: str


@dataclass(frozen=True, eq=False)
class Neutral:
    """Nothing at all: every operation passes over it."""


@dataclass(frozen=True, eq=False)
class Scheme:
    """The meaning that the default scheme gives the word."""


@dataclass(frozen=True, eq=False)
class Primitive:
    name: str
    operands: tuple[Term, ...]
    types: tuple[Data, ...]
    result: Data


@dataclass(frozen=True, eq=False)
class Matrix:
    """The matrix of a function of this type."""

    function: Term
    type: Type


@dataclass(frozen=True, eq=False)
class Merge:
    """The `default` clause of `atom`, after `other` is converted to it."""

    head: Term
    atom: Atom
    dependant: Term
    other: Atom


@dataclass(frozen=True, eq=False)
class Tensor:
    """A table of the lexicon: a row for each lemma or, with no category, one for all words."""

    name: str
    type: Type
    category: Category | None
    backoff: Closed | None = None
    is_optional: bool = False
    """Whether a lexicon or a word may lack it without that being reported."""


@dataclass(frozen=True, eq=False)
class Closed:
    """A term with no free variable, and the tensors that it uses."""

    term: Term
    type: Type
    tensors: tuple[Tensor, ...] = ()


Term = (
    Variable
    | Lambda
    | Apply
    | Fields
    | Project
    | Constant
    | Parameter
    | Neutral
    | Scheme
    | Primitive
    | Matrix
    | Merge
    | Tensor
    | Closed
)
