"""The errors that a user can cause, and mend."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class CcgcompError(Exception):
    """The root of every error whose message is meant for the user."""


class LimitError(CcgcompError):
    """An input is past a documented limit of size, nesting or work."""


def unless_error(result: T | CcgcompError) -> T:
    """For callers of a function that returns each item's error, who want it raised."""
    if isinstance(result, CcgcompError):
        raise result
    return result


def suggestion(name: str, known: Iterable[str]) -> str:
    """A "did you mean" to append to a message, or nothing when no known name is close."""
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""
