"""The table of commands."""

from typing import Annotated

import typer

from cocktail import __version__
from cocktail.cli import cast, corpora, downloading, entities, learning, resolving, serving

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    resolving.resolve,
    resolving.convert,
    entities.entities,
    serving.serve,
    cast.cast,
    downloading.download,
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
