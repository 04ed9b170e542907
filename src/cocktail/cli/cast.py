"""The command that lists a work's characters."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from cocktail.cli import options, terminal

if TYPE_CHECKING:
    from cocktail.output.characters import Cast

_Form = Literal["table", "csv", "json", "hints", "edges"]
_ALIASES = 6  # that the table shows


def cast(
    inputs: options.Inputs = None,
    source: options.From = None,
    encoding: options.Encoding = "UTF-8",
    text_field: options.TextField = None,
    to: Annotated[
        _Form,
        Option(case_sensitive=False, help="hints is a draft to edit; edges, who is with whom."),
    ] = "table",
    output: Annotated[Path | None, Option("-o", "--output", help="The file to write.")] = None,
    model: options.ModelName = "literary",
    network: options.NetworkName = "small",
    hints: options.Hints = None,
    min_mentions: Annotated[int, Option(min=1, help="Leave out who has fewer mentions.")] = 1,
) -> None:
    """List the characters of a text, or of a stored result."""
    from cocktail.batch import stored
    from cocktail.files import refuse_overwriting, standard_output, write_whole
    from cocktail.formats.inputs import Dialect, find_inputs, read_each, whole
    from cocktail.output.characters import Cast
    from cocktail.resolver import Resolver, resolve_document

    resolver, gathered = Resolver.load(model, network=network, hints=hints), Cast()
    found = find_inputs(inputs or [], Dialect(source, encoding, text_field=text_field))
    read = [*(file for item in found for file in item.files), *filter(None, (Path(model), hints))]
    output = None if str(output) == "-" else output
    refuse_overwriting([output or standard_output()], read)
    for document in terminal.track(whole(read_each(found)), "Documents"):
        if stored.is_result(document) and not hints:
            gathered.add(stored.annotated(document))
        else:
            gathered.add(resolve_document(resolver, document)._annotated)
    as_json = bool(output and output.suffix.lower() != ".toml")  # as `--hints` will read it
    written = _written(gathered, to, min_mentions, as_json)
    if output:
        write_whole(output, written)
    else:
        terminal.show(written.removesuffix("\n"))


def _written(gathered: "Cast", to: _Form, least: int, hints_as_json: bool) -> str:
    import json

    import tomli_w

    from cocktail.output.listing import quote
    from cocktail.output.tables import as_csv

    listed = [character.to_dict() for character in gathered.characters(least)]
    if to == "edges":
        return as_csv([("source", "target", "kind", "weight"), *gathered.edges(least)])
    if to == "hints" and not hints_as_json:
        draft = gathered.draft_hints(least)
        tables = (f"\n[[entities]]\n{tomli_w.dumps(entity)}" for entity in draft["entities"])
        return f"version = {draft['version']}\n" + "".join(tables)
    if to in ("json", "hints"):
        content = listed if to == "json" else gathered.draft_hints(least)
        return json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    header = ("name", "pronouns", "mentions", "quotations", "aliases")
    if to == "csv":
        rows = ([*(c[key] for key in header[:-1]), "; ".join(c["aliases"])] for c in listed)
        return as_csv([header, *rows])
    cells = [header] + [
        (
            *(quote(c["name"]), c["pronouns"] or "-", str(c["mentions"]), str(c["quotations"])),
            quote(", ".join(c["aliases"][:_ALIASES]), width=200)
            + ", …" * (len(c["aliases"]) > _ALIASES),
        )
        for c in listed
    ]
    width = max(len(row[0]) for row in cells)
    lines = (f"{n:{width}}  {p:8}  {m:>8}  {q:>10}  {a}".rstrip() for n, p, m, q, a in cells)
    return "\n".join(lines) + "\n"
