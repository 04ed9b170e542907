"""The commands that stream documents: resolve and convert."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError

if TYPE_CHECKING:
    from cocktail.batch.jobs import Conversion
    from cocktail.batch.workers import Outcome


def resolve(
    inputs: options.Inputs = None,
    source: options.From = None,
    to: options.To = "chains",
    output: options.Output = None,
    model: options.ModelName = "general",
    network: options.NetworkName = "small",
    gold_mentions: options.GoldMentions = False,
    rules_only: options.RulesOnly = False,
    min_confidence: options.MinConfidence = 0.0,
    hints: options.Hints = None,
    method: options.Method = "partition",
    singletons: options.Singletons = None,
    explain: Annotated[
        bool, Option("--explain", help="Say in words why each link was made.")
    ] = False,
    nominals: Annotated[
        bool, Option("--nominals", help="Rewrite definite nominals and short names too.")
    ] = False,
    first_in: Annotated[
        Literal["sentence", "paragraph"] | None,
        Option(case_sensitive=False, help="Rewrite only each chain's first pronoun in each."),
    ] = None,
    edits: Annotated[
        bool, Option("--edits", help="List the edits of the rewritten text in the JSON.")
    ] = False,
    key: Annotated[
        Path | None, Option(help="The true chains, for the page to mark errors by.")
    ] = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, max=256, help="Processes to use.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Finish a job that was cut short.")] = False,
) -> None:
    """Find the coreference chains of texts or corpora."""
    from cocktail.batch.jobs import Resolving
    from cocktail.settings import Settings

    for flag, used, formats in (
        ("--explain", explain, ("chains",)),
        ("--edits", edits, ("json",)),
        ("--key", key, ("html",)),
        ("--nominals", nominals, ("text", "json")),
        ("--first-in", first_in, ("text", "json")),
    ):
        if used and to not in formats:
            raise CocktailError(f"{flag} goes with --to {' or '.join(formats)}")
    settings = Settings.load(
        model,
        network=network,
        hints=hints,
        rules_only=rules_only,
        min_confidence=min_confidence,
        method=method,
        singletons=singletons,
    )
    job = Resolving(
        to, settings.model_dump_json(), gold_mentions, explain, nominals, first_in, edits
    )
    also_read = filter(None, (Path(model), hints, key))
    _run(job, inputs, source, output, also_read, key, jobs, scheduler, resume)


def convert(
    inputs: options.Inputs = None,
    *,
    to: options.To,
    source: options.From = None,
    output: options.Output = None,
) -> None:
    """Write a corpus in another format."""
    from cocktail.batch.jobs import Conversion

    _run(Conversion(to), inputs, source, output)


def _run(
    job: "Conversion",
    paths: list[Path] | None,
    source: str | None,
    output: Path | None,
    also_read: Iterable[Path] = (),
    key: Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
) -> None:
    from cocktail.batch.runner import run
    from cocktail.batch.sinks import open_sink
    from cocktail.formats.inputs import count_documents, find_inputs, read_documents, read_each

    inputs = find_inputs(paths or [], source)
    documents, keys = read_each(inputs), None
    if key:
        from cocktail.scoring.alignment import pair_documents

        texts = read_documents(paths or [], source)
        pairs = pair_documents(texts, read_documents([key]), ("input", "key"))
        keys = {
            n: [[m.span for m in c] for c in truth.chains] for n, (_, truth) in enumerate(pairs)
        }
        documents = iter(texts)
    if not paths and sys.stdin.isatty():
        terminal.say("reading from the keyboard; end with Ctrl-D")
    files = [*(file for item in inputs for file in item.files), *also_read]
    sink = open_sink(output, job.to == "brat", files, resume)
    # A bar would cut into results that go to the same terminal.
    shown = sys.stderr.isatty() and bool(output or not sys.stdout.isatty())
    with terminal.progress(
        "Documents", count_documents(inputs) if shown else None, shown
    ) as advance:

        def report(outcome: "Outcome") -> None:
            for warning in outcome.warnings:
                terminal.say(f"warning: {warning}")
            if outcome.error:
                terminal.say(outcome.error)
            advance()

        if not run(job, documents, sink, report, jobs, scheduler, keys):
            raise typer.Exit(1)
