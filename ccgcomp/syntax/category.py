r"""CCG categories.

>>> verb = parse_category(r"s:dcl\np/np")
>>> print(verb, verb.bare, verb.target)
(S[dcl]\NP)/NP (S\NP)/NP S[dcl]
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

from ccgcomp.errors import CcgcompError, LimitError
from ccgcomp.support.resources import shipped

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MAX_ATOMS = 128
MAX_CATEGORY_LENGTH = 2000

PUNCTUATION = frozenset({",", ".", ";", ":", "LRB", "RRB", "LQU", "RQU"})
_SPELLINGS = {
    "CONJ": "conj",
    "COMMA": ",",
    "PERIOD": ".",
    "SEMI": ";",
    "SEMICOLON": ";",
    "COLON": ":",
}


class CategoryError(CcgcompError):
    """The text is not a category."""


class Category:
    """Equal categories are one object, so they compare and hash at no cost."""

    __slots__ = ("_text", "arguments", "bare", "size", "target")

    bare: Category
    """The same category without features."""
    arguments: tuple[Category, ...]
    """What it takes, in the order it takes them."""
    target: Atom
    """What is left when it has taken them all."""
    size: int
    """The number of atoms."""
    _text: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"parse_category({self._text!r})"

    def map_atoms(self, change: Callable[[Atom], Category]) -> Category:
        raise NotImplementedError

    @property
    def is_modifier(self) -> bool:
        r"""Whether this is X/X or X\X, features included."""
        return isinstance(self, Functor) and self.result is self.argument

    @property
    def is_punctuation(self) -> bool:
        return isinstance(self, Atom) and self.name in PUNCTUATION

    @property
    def is_verb(self) -> bool:
        """Whether this is a verb or a predicative adjective, before it has its objects."""
        if self.is_modifier or self.target.feature in (None, "X"):
            return False
        category = self
        while isinstance(category, Functor) and category.slash == "/":
            category = category.result
        return category.bare is VP

    @property
    def looks_right(self) -> bool:
        """Whether its first argument comes after it."""
        return isinstance(self, Functor) and self.slash == "/"


class Atom(Category):
    """An atomic category. The feature "X" is a variable, and matches any other."""

    __slots__ = ("feature", "name")
    __match_args__ = ("name", "feature")
    _made: ClassVar[dict[tuple[str, str | None], Atom]] = {}

    name: str
    feature: str | None

    def __new__(cls, name: str, feature: str | None = None) -> Atom:
        if self := cls._made.get((name, feature)):
            return self
        self = super().__new__(cls)
        self.name, self.feature = name, feature
        self.bare = Atom(name) if feature else self
        self.arguments, self.target, self.size = (), self, 1
        self._text = f"{name}[{feature}]" if feature else name
        return cls._made.setdefault((name, feature), self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.name, self.feature)

    def map_atoms(self, change: Callable[[Atom], Category]) -> Category:
        return change(self)


class Functor(Category):
    """Gives `result` for an `argument` on its right ("/") or its left."""

    __slots__ = ("argument", "result", "slash")
    __match_args__ = ("result", "slash", "argument")
    _made: ClassVar[dict[tuple[Category, str, Category], Functor]] = {}

    result: Category
    slash: str
    argument: Category

    def __new__(cls, result: Category, slash: str, argument: Category) -> Functor:
        if self := cls._made.get((result, slash, argument)):
            return self
        self = super().__new__(cls)
        self.result, self.slash, self.argument = result, slash, argument
        self.size = result.size + argument.size
        if self.size > MAX_ATOMS:
            raise LimitError(f"a category may have at most {MAX_ATOMS} atoms")
        plain = result.bare is result and argument.bare is argument
        self.bare = self if plain else Functor(result.bare, slash, argument.bare)
        self.arguments, self.target = (argument, *result.arguments), result.target
        self._text = slash.join(f"({c})" if c.arguments else str(c) for c in (result, argument))
        return cls._made.setdefault((result, slash, argument), self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Functor, (self.result, self.slash, self.argument)

    def map_atoms(self, change: Callable[[Atom], Category]) -> Category:
        return Functor(self.result.map_atoms(change), self.slash, self.argument.map_atoms(change))


S, NP, N, PP, CONJ = map(Atom, ("S", "NP", "N", "PP", "conj"))
VP = Functor(S, "\\", NP)
ADVERB, DETERMINER = Functor(VP, "\\", VP), Functor(NP, "/", N)
# Two features by which a word's category says what part a noun phrase plays.
PREDICATIVE = Atom("NP", "prd")  # what the object is called or made: "elected her president"
CIRCUMSTANCE = Atom("NP", "obl")  # a time, means or amount after "by", and so no agent


def taking(result: Category, *arguments: Category) -> Category:
    """Return the category that takes arguments on its right, in this order."""
    for argument in reversed(arguments):
        result = Functor(result, "/", argument)
    return result


def verb_phrase(feature: str | None, *complements: Category) -> Category:
    """Return the category that takes complements on its right, in order, and then a subject."""
    return taking(Functor(Atom("S", feature), "\\", NP), *complements)


def modifier_of(host: Category, slash: str) -> Category:
    return Functor(host, slash, host)


@lru_cache(maxsize=1 << 14)
def parse_category(text: str) -> Category:
    """Read a category in CCGbank's, Jigg's or Boxer's spelling."""
    from lark import UnexpectedCharacters, UnexpectedToken

    if len(text) > MAX_CATEGORY_LENGTH:
        raise LimitError(f"a category may have at most {MAX_CATEGORY_LENGTH} characters")
    try:
        return build_category(_parser().parse(text), parse_atom)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            cause = "a bracket is not closed" if "RPAR" in error.expected else "it ends too soon"
        else:
            position = error.pos_in_stream or 0
            cause = f"unexpected '{text[position]}' at character {position + 1}"
        raise CategoryError(f"'{text}' is not a category: {cause}") from None


def parse_atom(text: str) -> Atom:
    name, feature = re.findall(r"^(\w+|.)[\[:]?(\w*)", text)[0]
    name = _SPELLINGS.get(name.upper(), name.upper())
    is_variable = feature.startswith("_") or (len(feature) == 1 and feature.isupper())
    return Atom(name, "X" if is_variable else feature.lower() or None)


def build_category(tree: Tree[Token], atom: Callable[[Token], Category]) -> Category:
    """Return the category that a parse tree of category.lark stands for."""
    built: dict[int, Category] = {}
    for subtree in tree.iter_subtrees():
        operands = [
            atom(part) if isinstance(part, str) else built[id(part)]
            for part in subtree.children[::2]
        ]
        category = operands[0]
        for slash, argument in zip(subtree.children[1::2], operands[1:], strict=True):
            category = Functor(category, str(slash), argument)
        built[id(subtree)] = category
    return built[id(tree)]


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark.open(str(shipped("grammar") / "category.lark"), start="category", parser="lalr")
