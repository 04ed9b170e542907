"""What we raise and warn with when the fault lies in the input."""


class CocktailError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


class CocktailWarning(UserWarning):
    """Something in the input was ambiguous, or could not be kept in the output."""
