"""A composition model, checked and ready to interpret."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import groupby
from numbers import Real
from pathlib import Path

from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.language.patterns import matches
from ccgcomp.language.source import Span
from ccgcomp.language.terms import Closed, Tensor
from ccgcomp.language.types import Data, Function, Space, Type, short_name, tensor_space
from ccgcomp.syntax.category import Atom, Category, Functor, N


@dataclass(frozen=True, eq=False)
class Entry:
    """The meaning of the words that match a pattern; with no `word`, of any that does.

    A rule is the entry of a silent word, which takes the step's children.
    """

    word: str | None
    pattern: Category
    meaning: Closed
    span: Span


def step_category(result: Category, *children: Category) -> Category:
    """Return the category of the silent word that would make a step."""
    for child in reversed(children):
        result = Functor(result, "/", child)
    return result


class AtomTypes(dict[Atom, Data]):
    """The type of each atom that a model declares. Any other atom is treated as N."""

    def declared(self, category: Category) -> Atom:
        """Return the declared atom that a category ends in."""
        atom = category.target.bare.target
        return atom if atom in self else N

    def type_of(self, category: Category) -> Type:
        if isinstance(category, Functor):
            return Function(self.type_of(category.argument), self.type_of(category.result))
        return self[self.declared(category)]

    def space_of(self, category: Category) -> str:
        """Return the tensor space that its meanings would be in, if they were multilinear maps."""
        names = [short_name(factor) for factor in tensor_space(self.type_of(category))]
        runs = [(name, len(list(run))) for name, run in groupby(names)]
        return "⊗".join(f"{n}^{count}" if count > 3 else "⊗".join([n] * count) for n, count in runs)


@dataclass(frozen=True, eq=False)
class Model:
    """A checked `.ccg` file. Its clauses are keyed by the declared atoms."""

    path: Path
    source: str
    """The text of its declarations, the imported ones too."""
    params: Mapping[str, float]
    atoms: AtomTypes
    tensors: tuple[Tensor, ...]
    entries: Mapping[str | None, list[Entry]]
    rules: Mapping[int, list[Entry]]
    """The rules, by their number of children."""
    default: Mapping[Atom, Closed]
    coordinate: Mapping[Atom, Closed]
    output: Mapping[Atom, Closed]
    """S always has an output clause. An atom that has none is converted to S first."""
    output_space: Space
    given: frozenset[str] = frozenset()
    """The parameters that the caller set, which no learnt value may replace."""
    respells: bool = False
    """Whether it declares `spelling standard`, and so reads "colour" as "color"."""

    @property
    def name(self) -> str:
        return self.path.stem

    def __deepcopy__(self, memo: object) -> "Model":
        return self

    def entries_for(self, word: str | None, category: Category) -> list[Entry]:
        """Return a word's matching entries (with None, any word's), the most specific first."""
        return _ranked(self.entries.get(word, []), category)

    def rule_for(self, result: Category, *children: Category) -> Entry | None:
        rules = self.rules.get(len(children))
        ranked = _ranked(rules, step_category(result, *children)) if rules else []
        return ranked[0] if ranked else None


def check_parameter_name(model: str, declared: Collection[str], name: str) -> None:
    if name not in declared:
        hint = suggestion(name, declared) or f": it has {', '.join(declared) or 'none'}"
        raise CcgcompError(f"model {model} has no parameter {name!r}{hint}")


def check_parameter_value(name: str, value: object) -> None:
    if not (isinstance(value, Real) and math.isfinite(value)):
        raise CcgcompError(f"parameter {name!r} must be a finite number")


def _ranked(entries: list[Entry], category: Category) -> list[Entry]:
    matching = [entry for entry in entries if matches(entry.pattern, category)]
    return sorted(
        matching, key=lambda e: -sum(matches(other.pattern, e.pattern) for other in matching)
    )
