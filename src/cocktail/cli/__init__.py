"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import os
import sys
import warnings
from pathlib import Path

import typer

from cocktail.cli import terminal
from cocktail.cli.commands import app
from cocktail.errors import CocktailError, CocktailWarning

__all__ = ["app", "main"]


def main() -> None:
    # One job means one core. This has to come before numpy is imported.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if sys.stderr is None:  # closed; `print` would send messages among the results
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    warnings.simplefilter("default", CocktailWarning)
    warnings.showwarning = lambda message, *_, **__: terminal.say(f"warning: {message}")
    try:
        status = app(prog_name="cocktail", standalone_mode=False)
    except CocktailError as error:
        terminal.say(str(error))
        status = 1
    except typer.TyperException as error:
        terminal.say(f"{error.format_message()} See --help.")
        status = 2
    except MemoryError:
        terminal.say("out of memory; split the input")
        status = 1
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    sys.exit(status)
