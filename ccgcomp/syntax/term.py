r"""Terms: what a derivation means, once its ellipses, passives and datives are resolved.

A term is a flat sequence of steps in postorder, as for a stack machine. So it prints, compares,
hashes and pickles without recursion, however deep it is.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from ccgcomp.syntax.category import Category
from ccgcomp.syntax.combinators import Combinator, Rule
from ccgcomp.syntax.derivation import Derivation, Leaf

STEPS = 50_000
STEPS_PER_WORD = 500
TOO_MANY_STEPS = (
    f"a derivation may take at most {STEPS:,} evaluation steps,"
    f" and {STEPS_PER_WORD} more for each word"
)


class Word(NamedTuple):
    """One use of a token, at a category that may differ from the token's in the derivation."""

    token: int
    copy: int
    """0 for the word as written, and 1, 2 and so on for each ellipsis that repeats it."""
    category: Category


class Neutral(NamedTuple):
    """The meaning that adds nothing, as that of a passive's missing agent does."""

    category: Category


class Application(Enum):
    """One of the last two values applied to the other."""

    FORWARD = ">"
    BACKWARD = "<"


class Combination(NamedTuple):
    """Any other rule of the grammar, over as many values as it has children."""

    rule: Rule
    category: Category
    children: tuple[Category, ...]


class Reframing(NamedTuple):
    """A function with its arguments rearranged, so that it has another category.

    Its operands are the function and then a phrase for each source that is None.
    """

    category: Category
    sources: tuple[int | None, ...]
    """For each argument of the function, the argument of `category` that is handed to it."""


Step = Word | Neutral | Application | Combination | Reframing


@dataclass(frozen=True)
class ResolvedEllipsis:
    """A place where words are left out, and what they were taken to be."""

    kind: str
    """One of verb phrase, pseudogapping, comparative, gapping, stripping, sluicing and noun."""
    site: str
    """The words that stand where something is left out."""
    meaning: str | None
    """What they were taken to say, or None if no antecedent was found."""
    index: int
    """The position of the site's first token."""

    def __str__(self) -> str:
        outcome = f'is "{self.meaning}"' if self.meaning else "has no antecedent"
        return f'{self.kind} ellipsis: "{self.site}" {outcome}'


@dataclass(frozen=True, repr=False)
class Term:
    """The meaning of a derivation, for any model. `ccgcomp.syntax.resolve.resolve` makes one.

    A word prints as its lemma and its position, and a copy with its number too: `sing@1.1`.
    """

    steps: tuple[Step, ...]
    leaves: tuple[Leaf, ...]
    """The tokens, which each `Word` indexes."""
    ellipses: tuple[ResolvedEllipsis, ...]
    derivation: Derivation = field(compare=False)

    @property
    def text(self) -> str:
        """The words, with spaces between them."""
        return " ".join([leaf.word for leaf in self.leaves])

    def words(self) -> list[Word]:
        """Return every use of a token, in the order of evaluation."""
        return [step for step in self.steps if isinstance(step, Word)]

    def without(self, token: int) -> Term:
        """Return the same term with every use of one token made neutral."""
        steps = (
            Neutral(step.category) if isinstance(step, Word) and step.token == token else step
            for step in self.steps
        )
        return replace(self, steps=tuple(steps))

    def __str__(self) -> str:
        stack: list[str] = []
        for step in self.steps:
            first = len(stack) - _operand_count(step)
            stack[first:] = [self._printed(step, stack[first:])]
        return stack[0]

    def __repr__(self) -> str:
        return f"<Term {self}>"

    def _printed(self, step: Step, operands: list[str]) -> str:
        match step:
            case Word(token, copy):
                return f"{self.leaves[token].lemma}@{token}" + f".{copy}" * bool(copy)
            case Neutral():
                return "neutral"
            case Combination(rule, category):
                is_change = rule.combinator is Combinator.TYPE_CHANGING
                return f"{f'[{category}]' if is_change else rule}({', '.join(operands)})"
            case Reframing(category, sources):
                phrases = iter(operands[1:])
                calls = (f"({next(phrases) if s is None else f'x{s}'})" for s in sources)
                names = (f"x{index}" for index in range(len(category.arguments)))
                return f"(fun {' '.join(names)} -> {operands[0]}{''.join(calls)})"
        function, argument = operands if step is Application.FORWARD else reversed(operands)
        return f"{function}({argument})"


def _operand_count(step: Step) -> int:
    match step:
        case Application():
            return 2
        case Combination():
            return len(step.children)
        case Reframing():
            return 1 + step.sources.count(None)
    return 0
