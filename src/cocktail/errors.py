"""What we raise and warn with when the fault lies in the input."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


class CocktailError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


class CocktailWarning(UserWarning):
    """Something in the input was ambiguous, or could not be kept in the output."""


def or_fault(read: Callable[..., Value], *arguments: object) -> Value | CocktailError:
    """A bad document's fault takes its place in the stream, so that the next is still read."""
    try:
        return read(*arguments)
    except CocktailError as error:
        return error
