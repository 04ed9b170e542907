"""The one command that uses the internet."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from cocktail.cli import terminal
from cocktail.errors import CocktailError


def download(
    network: Annotated[Literal["small", "large"], Argument(case_sensitive=False, help="large")],
    source: Annotated[
        Path | None,
        Option("--from", metavar="FOLDER", help="Take the base model's files from here, offline."),
    ] = None,
) -> None:
    """Fetch the large network's base model from Hugging Face, and build the network from it."""
    try:
        from cocktail.networks.building import install
    except ModuleNotFoundError:
        raise CocktailError(
            "download needs an extra: pip install 'cocktail-coref[large]'"
        ) from None
    terminal.say(f"{network} is ready, in {install(network, source)}")
