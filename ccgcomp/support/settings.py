"""Settings that a user gives in several ways, none of which may be dropped."""

from collections.abc import Iterable
from typing import TypeVar

from ccgcomp.errors import CcgcompError

T = TypeVar("T")


def spelling(value: object) -> str:
    """Spell a value alike whether it was typed, read from a recipe or passed from Python.

    >>> spelling("1.0") == spelling(1), spelling(["a"]) == spelling("a"), spelling(False)
    (True, True, 'false')
    """
    if isinstance(value, list | tuple):
        return ", ".join(map(spelling, value))
    text = str(value)
    try:
        return repr(float(text)).removesuffix(".0")
    except ValueError:
        return text.lower() if text.lower() in ("true", "false") else text


def without_clashes(settings: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Gather named values, and refuse two different values for one name."""
    gathered: dict[str, T] = {}
    for name, value in settings:
        first, second = spelling(gathered.setdefault(name, value)), spelling(value)
        if first != second:
            raise CcgcompError(f"{name} is given twice, as {first} and as {second}: keep one")
    return gathered
