"""From the body of a request to the body of its answer. This runs in a worker process."""

import json
import signal
import warnings
from dataclasses import replace
from typing import Any

from pydantic import Field

from cocktail.batch.jobs import Resolving, Task, load_resolver
from cocktail.batch.workers import follow_parent
from cocktail.errors import CocktailError
from cocktail.files import decode, encode
from cocktail.formats import records
from cocktail.hints import load_hints
from cocktail.output.rewriting import Rewriting
from cocktail.resolver import resolve_document
from cocktail.structured import Numeral

_PLACE = "request"
_settings = ""  # in JSON; too long to send with every request


class Options(Rewriting):
    edits: bool = Field(False, description="List the edits of the rewritten text.")


def start_worker(settings: str) -> None:
    global _settings
    _settings = settings
    follow_parent()
    # These go to a whole process group, and the server finishes its requests before it stops us.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    warnings.simplefilter("ignore")  # a warning may quote the text


def warm_up() -> None:
    load_resolver(_settings).resolve("Ready.")


def answer(body: bytes, query: dict[str, Any], with_page: bool) -> bytes:
    """The record as `--to json` has it or, for the playground, with its page."""
    fields = records.load(decode(body, _PLACE), _PLACE)
    if isinstance(fields.get("edits"), list):
        del fields["edits"]  # not the option, but the edits of an earlier result
    hints = fields.pop("hints", None)
    if not isinstance(hints, dict | None):
        raise CocktailError("hints: should be an object; the service opens no files")
    # A dialogue's record may well have `speakers` of its own.
    own_keys = {"speakers"} if isinstance(fields.get("speakers"), list) else set()
    given = {
        name: fields.pop(name) for name in Options.model_fields.keys() & fields.keys() - own_keys
    }
    given |= {name: str(value) for name, value in given.items() if isinstance(value, Numeral)}
    options = dict(Options.checked(query | given))
    edits = options.pop("edits")
    job = Resolving("json", _settings, rewriting=Rewriting(**options), edits=edits)
    document = records.read(fields, _PLACE, _PLACE)
    own = None if hints is None else load_hints(hints)
    result = resolve_document(load_resolver(_settings), document, hints=own)
    record = job.write(Task(0, document), result)
    if with_page:
        record = records.dump(json.loads(record) | {"page": replace(result, id="").to_html()})
    return encode(record)
