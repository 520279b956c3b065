"""Expressions: a model's arithmetic, set aside until it is known which operands are neutral."""

from __future__ import annotations

from typing import NamedTuple

from ccgcomp.compiler.operations import Emitter


class Expression:
    """An emitter over other expressions and None, which is neutral; with no emitter, a variable."""

    __slots__ = ("emitter", "name", "number", "operands")

    def __init__(
        self, number: int, emitter: Emitter | None, operands: tuple[Operand, ...], name: str
    ) -> None:
        self.number, self.emitter, self.operands, self.name = number, emitter, operands, name


Operand = Expression | None


class Subexpressions(NamedTuple):
    variables: list[Expression]
    compounds: list[Expression]
    """Each comes after its operands."""


class Expressions:
    """Makes each expression once, so that words with equal arithmetic share their templates."""

    def __init__(self) -> None:
        self._made: dict[object, Expression] = {}

    def variable(self, name: str) -> Expression:
        return self._made.setdefault(name, Expression(len(self._made), None, (), name))

    def apply(self, emitter: Emitter, *operands: Operand) -> Operand:
        """Return an emitter applied to operands. A function of neutral alone is neutral."""
        if operands and not any(operands):
            return None
        made = Expression(len(self._made), emitter, operands, "")
        return self._made.setdefault((emitter, operands), made)


def subexpressions(expression: Expression) -> Subexpressions:
    """Return every part of an expression once, the expression itself included."""
    seen = {expression}
    waiting = [expression]
    for each in waiting:
        new = set(filter(None, each.operands)) - seen
        seen |= new
        waiting += new
    waiting.sort(key=lambda each: each.number)
    return Subexpressions(
        [each for each in waiting if not each.emitter], [each for each in waiting if each.emitter]
    )
