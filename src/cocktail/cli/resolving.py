"""The commands that stream documents: resolve and convert."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer
from typer import Option

from cocktail.cli import options, terminal
from cocktail.errors import CocktailError

if TYPE_CHECKING:
    from cocktail.batch.jobs import Conversion
    from cocktail.batch.workers import Outcome
    from cocktail.formats.inputs import Dialect


def resolve(
    inputs: options.Inputs = None,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    text_field: options.TextField = None,
    to: Annotated[
        options.Format | None,
        Option(case_sensitive=False, help="The format of the results; chains if not given."),
    ] = None,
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
    edit_confidence: Annotated[
        float | None,
        Option(min=0, max=1, help="Make only the edits that are this sure; 0 makes every edit."),
    ] = None,
    pronouns: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Rewrite only these, in all their forms, such as he,she."),
    ] = None,
    types: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Rewrite only these types, such as person,organization."),
    ] = None,
    named_only: Annotated[
        bool, Option("--named-only", help="Rewrite only the chains with a proper name.")
    ] = False,
    keep_quotations: Annotated[
        bool, Option("--keep-quotations", help="Leave what is in quotation marks alone.")
    ] = False,
    speakers: Annotated[
        bool, Option("--speakers", help="Replace I, we and you by their speakers too.")
    ] = False,
    keep_pronouns: Annotated[
        bool, Option("--keep-pronouns", help="Put the name after the pronoun, in brackets.")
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
    from cocktail.formats.inputs import Dialect
    from cocktail.output.rewriting import Rewriting
    from cocktail.settings import Settings

    if to is None and output:
        _warn_of_listing(output)
    to = to or "chains"
    choices = {
        "edit_confidence": edit_confidence,
        "pronouns": pronouns,
        "types": types,
        "named_only": named_only,
        "keep_quotations": keep_quotations,
        "speakers": speakers,
        "keep_pronouns": keep_pronouns,
        "nominals": nominals,
        "first_in": first_in,
    }
    chosen = {name: v for name, v in choices.items() if v is not None and v is not False}
    for flag, used, formats in (
        ("--explain", explain, ("chains",)),
        ("--edits", edits, ("json",)),
        ("--key", key, ("html",)),
        *((f"--{name.replace('_', '-')}", True, ("text", "same", "json")) for name in chosen),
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
        to, settings.model_dump_json(), gold_mentions, explain, Rewriting.checked(chosen), edits
    )
    also_read = filter(None, (Path(model), hints, key))
    dialect = Dialect(source, encoding, word_column, text_field)
    _run(job, inputs, dialect, output, also_read, key, jobs, scheduler, resume)


def _warn_of_listing(output: Path) -> None:
    """The name of the output never chooses its format, since scripts rely on that."""
    from cocktail.formats.inputs import format_of

    form = format_of(output)
    form = "json" if form == "jsonl" else form
    if form != "text" and form in get_args(options.Format):
        terminal.say(f"warning: {output} gets a plain listing; for {form}, add --to {form}")


def convert(
    inputs: options.Inputs = None,
    *,
    to: options.To,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    word_column: options.WordColumn = None,
    text_field: options.TextField = None,
    output: options.Output = None,
) -> None:
    """Write a corpus in another format."""
    from cocktail.batch.jobs import Conversion
    from cocktail.formats.inputs import Dialect

    if to == "same":
        raise CocktailError("--to same goes with `cocktail resolve`")
    _run(Conversion(to), inputs, Dialect(source, encoding, word_column, text_field), output)


def _run(
    job: "Conversion",
    paths: list[Path] | None,
    dialect: "Dialect",
    output: Path | None,
    also_read: Iterable[Path] = (),
    key: Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
) -> None:
    from cocktail.batch.runner import run
    from cocktail.batch.sinks import open_sink
    from cocktail.files import identity, standard_input, standard_output
    from cocktail.formats.inputs import count_documents, find_inputs, read_each, whole

    inputs = find_inputs(paths or [], dialect, None if output else identity(standard_output()))
    documents, keys = read_each(inputs), None
    if key:
        from cocktail.scoring.alignment import pair_documents

        texts = whole(documents)
        truths = whole(read_each(find_inputs([key], replace(dialect, format=None))))
        if not any(truth.chains for truth in truths):
            raise CocktailError(f"{key}: the key has no chains to mark errors by")
        pairs = pair_documents(texts, truths, ("input", "key"))
        keys = {
            n: [[m.span for m in c] for c in truth.chains] for n, (_, truth) in enumerate(pairs)
        }
        documents = iter(texts)
    if not paths and standard_input().isatty():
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
