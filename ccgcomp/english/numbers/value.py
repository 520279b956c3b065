"""An amount, a date or a time of day."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Value:
    """An amount, a date or a time of day, in a form that its other spellings share.

    >>> print(Value(2_500_000, "USD", bound="about"))
    about 2,500,000 USD
    """

    amount: float | None = None
    """A count, a measure in `unit`, or a share of 1: "50%" and "half" are both 0.5."""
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

    def __str__(self) -> str:
        amounts = [f"{number:,.12g}" for number in (self.amount, self.upper) if number is not None]
        parts = self.bound, " and ".join(amounts), self.unit, self.date, self.time
        return " ".join(filter(None, parts))
