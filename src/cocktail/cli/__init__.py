"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import os
import sys
import warnings
from typing import Annotated

import typer

from cocktail import __version__
from cocktail.cli import corpora, learning, resolving, terminal
from cocktail.errors import CocktailError, CocktailWarning

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    resolving.resolve,
    resolving.convert,
    corpora.score,
    corpora.evaluate,
    learning.heuristics,
    learning.autotag,
    learning.mine,
    learning.train,
    learning.bootstrap,
    learning.crossval,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def cocktail(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Find what refers to what in English text, and say why."""
    if version or not context.invoked_subcommand:
        typer.echo(f"cocktail {__version__}" if version else context.get_help())
        raise typer.Exit


def main() -> None:
    # One job means one core. This has to come before numpy is imported.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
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
