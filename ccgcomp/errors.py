"""The errors that a user can cause, and mend."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")
Given = TypeVar("Given")


class CcgcompError(Exception):
    """The root of every error whose message is meant for the user.

    >>> from ccgcomp import Composer
    >>> try:
    ...     Composer.load().compose("")
    ... except CcgcompError as error:
    ...     print(error)
    the text is empty
    """


class LimitError(CcgcompError):
    """An input is past a documented limit of size, nesting or work."""


def unless_error(result: T | CcgcompError) -> T:
    """Return an item's result, or raise it if it is an error."""
    if isinstance(result, CcgcompError):
        raise result
    return result


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return a "did you mean" to append to a message, or "" if no known name is close."""
    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def or_error(function: Callable[[Given], T], given: Given | CcgcompError) -> T | CcgcompError:
    """Apply a function, and return in place of its result the error that it meets or is given."""
    try:
        return function(unless_error(given))
    except CcgcompError as error:
        return error
