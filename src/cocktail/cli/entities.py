"""The command that merges named chains across documents."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError

if TYPE_CHECKING:
    from cocktail.entities.register import Register
    from cocktail.formats.inputs import Input


def entities(
    inputs: options.Inputs = None,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    text_field: options.TextField = None,
    to: Annotated[
        Literal["json", "csv", "graphml"] | None,
        Option("--to", case_sensitive=False, help="Else by the extension of -o, or json."),
    ] = None,
    outputs: Annotated[
        list[Path] | None, Option("-o", "--output", help="A file to write. May be repeated.")
    ] = None,
    doubtful: Annotated[
        bool, Option("--all", help="Keep names seen once, with only a guess at their type.")
    ] = False,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    min_confidence: options.MinConfidence = 0.0,
    hints: options.Hints = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=256, help="Processes to use.")] = 1,
) -> None:
    """List the named entities of a corpus, merged across its documents."""
    from cocktail.batch.sinks import open_sink
    from cocktail.entities.register import Register
    from cocktail.entities.writers import WRITERS
    from cocktail.formats.inputs import Dialect, find_inputs
    from cocktail.settings import Settings

    settings = Settings.load(
        model, network=network, hints=hints, min_confidence=min_confidence, singletons=True
    )
    found = find_inputs(inputs or [], Dialect(source, encoding, word_column, text_field))
    read = [*(file for item in found for file in item.files), *filter(None, (Path(model), hints))]
    with ExitStack() as stack:
        sinks = []
        # Opened first, so that a bad path is not found out after hours of work.
        for path in outputs or [Path("-")]:
            sink = stack.enter_context(closing(open_sink(path, False, read, False)))
            stack.callback(sink.discard)
            sinks.append((sink, WRITERS.get(to or path.suffix.lower()[1:], WRITERS["json"])))
        register = stack.enter_context(closing(Register(settings.hints)))
        good, bad = _gather(found, settings.model_dump_json(), jobs, register)
        if left_out := register.merge(doubtful):
            terminal.say(
                f"left out names seen once, of doubtful type: {left_out}; --all keeps them"
            )
        for sink, write in sinks if good or not bad else ():
            for piece in write(register):
                sink.write(piece, None)
            sink.finish()
    if bad:
        raise typer.Exit(1)


def _gather(
    found: list["Input"], settings: str, jobs: int, register: "Register"
) -> tuple[int, int]:
    """How many documents were good, and how many bad."""
    from cocktail.batch.jobs import Task
    from cocktail.batch.workers import outcomes
    from cocktail.entities.job import Sighter, unpack
    from cocktail.formats.inputs import read_each

    items = (d if isinstance(d, CocktailError) else Task(0, d) for d in read_each(found))
    good = bad = 0
    with (
        terminal.progress("Documents", None) as advance,
        closing(outcomes(Sighter("entities", settings), items, jobs, None)) as stream,
    ):
        for outcome in stream:
            for warning in outcome.warnings:
                terminal.say(f"warning: {warning}")
            if outcome.error:
                terminal.say(outcome.error)
                bad += 1
            else:
                register.add(*unpack(outcome.text))
                good += 1
            advance()
    return good, bad
