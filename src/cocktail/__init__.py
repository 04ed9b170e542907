"""English coreference resolution that runs offline on a CPU and explains every link."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cocktail.errors import CocktailError, CocktailWarning

if TYPE_CHECKING:
    from cocktail.output.chains import Chain, Link, Mention
    from cocktail.output.edits import Edit, Rewritten
    from cocktail.output.quotations import Quotation
    from cocktail.output.result import Result
    from cocktail.resolution.reasons import Evidence
    from cocktail.resolver import Resolver, resolve

__version__ = "0.1.0"
__all__ = [
    "Chain",
    "CocktailError",
    "CocktailWarning",
    "Edit",
    "Evidence",
    "Link",
    "Mention",
    "Quotation",
    "Resolver",
    "Result",
    "Rewritten",
    "resolve",
]

# Imported on first use, so that `--help`, scoring and conversion never load the network.
_HOMES = dict.fromkeys(("Chain", "Link", "Mention"), "output.chains")
_HOMES |= {"Result": "output.result", "Edit": "output.edits", "Rewritten": "output.edits"}
_HOMES |= {"Resolver": "resolver", "resolve": "resolver", "Evidence": "resolution.reasons"}
_HOMES |= {"Quotation": "output.quotations"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'cocktail' has no attribute {name!r}")
        return getattr(import_module(f"cocktail.{_HOMES[name]}"), name)
