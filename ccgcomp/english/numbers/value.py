"""An amount, a date or a time of day, and how one stands to another."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

Relation = Literal["equal", "narrower", "wider", "disjoint", "unknown"]


@dataclass(frozen=True, slots=True)
class Value:
    """An amount, a date or a time of day, in a form that its other spellings share.

    Two phrases have equal values only if they mean the same.

    >>> print(Value(2_500_000, "USD", bound="about"))
    about 2,500,000 USD
    """

    amount: float | None = None
    """A count, a measure in `unit`, or a share of 1: "50%" and "half" are both 0.5. A whole number
    is an `int` with every digit, and any other is the float nearest to the exact amount."""
    unit: str | None = None
    """A currency's code or a base unit of measure, such as `USD`, `meter` or `second`."""
    bound: str | None = None
    """One of `about`, `more than`, `less than`, `at least`, `at most` and `between`."""
    upper: float | None = None
    """Where the bound is `between`, the amount at the top of the range."""
    date: str | None = None
    """As `2029-11-05`, with X for each digit that is not given, or the name of a weekday."""
    time: str | None = None
    """As `16:00`."""
    detail: str | None = None
    """What tells the value from others with the same fields: the zone of "3 pm EST", `times` for
    "twice", `hours` for "48 hours", or the digits of "03/04/2024", whose order is open."""

    def __str__(self) -> str:
        amounts = [f"{number:,}" for number in (self.amount, self.upper) if number is not None]
        detail = self.detail and f"({self.detail})"
        parts = self.bound, " and ".join(amounts), self.unit, self.date, self.time, detail
        return " ".join(filter(None, parts))

    def relation(self, other: Value) -> Relation:
        """Say how the cases that this value allows stand to those that another allows.

        Args:
            other: The value to compare with.

        Returns:
            `equal`; `narrower`, if the other allows all that this one does; `wider`; `disjoint`,
            if nothing fits both; or `unknown`, if they overlap or measure different things.

        >>> Value(30, bound="more than").relation(Value(20, bound="more than"))
        'narrower'
        >>> Value(date="2020-03-XX").relation(Value(date="2020-03-05"))
        'wider'
        """
        if self == other:
            return "equal"
        if self.date and other.date:
            return _of_dates(self, other)
        if (self.unit, self._kind()) != (other.unit, other._kind()):
            return "unknown"
        if self.time and other.time:
            return "unknown" if self.time[:5] == other.time[:5] else "disjoint"
        own, others = self._interval(), other._interval()
        if not (own and others):
            return "unknown"
        if own[1] < others[0] or others[1] < own[0]:
            return "disjoint"
        if others[0] <= own[0] and own[1] <= others[1]:
            return "narrower"
        return "wider" if own[0] <= others[0] and others[1] <= own[1] else "unknown"

    def _kind(self) -> str | None:
        return self.detail or usual_kind(self.unit, self.amount or 0, self.upper)

    def _interval(self) -> tuple[tuple[float, int], tuple[float, int]] | None:
        """Return the least and the greatest amount, each nudged inwards by 1 if it is left out."""
        if self.amount is None or self.bound == "about":
            return None
        low, high = self.amount, self.amount if self.upper is None else self.upper
        return (
            (-inf if self.bound in ("less than", "at most") else low, self.bound == "more than"),
            (
                inf if self.bound in ("more than", "at least") else high,
                -(self.bound == "less than"),
            ),
        )


class Mention(NamedTuple):
    """A value, and the offsets of the words that give it."""

    start: int
    end: int
    value: Value


def usual_kind(unit: str | None, amount: float, upper: float | None) -> str | None:
    """Return what an amount is taken for where it has no `detail`.

    "100%" is not "1", and since days are counted by the calendar, "48 hours" is not "2 days".
    """
    size = max(abs(amount), abs(upper or 0))
    if unit == "second":
        return "hours" if size < 86_400 else "days"
    return None if unit else "share" if 0 < size < 1 else "number"


def _of_dates(first: Value, second: Value) -> Relation:
    assert first.date and second.date
    if ("-" in first.date) != ("-" in second.date):
        return "unknown"
    unlike = [pair for pair in zip(first.date, second.date, strict=False) if pair[0] != pair[1]]
    if any("X" not in pair for pair in unlike):
        return "disjoint"
    if not second.detail and all(digit == "X" for _, digit in unlike):
        return "narrower" if unlike or "-" in first.date else "unknown"
    if not first.detail and all(digit == "X" for digit, _ in unlike):
        return "wider" if unlike or "-" in first.date else "unknown"
    return "unknown"
