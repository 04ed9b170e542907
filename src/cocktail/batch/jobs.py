"""What is done to each document. A job is plain data, so it can travel to any worker."""

import json
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cocktail.batch import stored
from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.formats import (
    brat,
    chats,
    conll,
    conllu_writer,
    html,
    jsonlines,
    muc,
    records,
    tabular,
)
from cocktail.formats.tokenised import writable
from cocktail.output import listing, tables
from cocktail.output.chains import annotated_chains, as_markables
from cocktail.output.edits import Rewritten
from cocktail.output.rewriting import Rewriting
from cocktail.output.safety import as_cell

# Conversion never loads the network, and few jobs need the page's templates.
if TYPE_CHECKING:
    from cocktail.output.result import Result
    from cocktail.resolver import Resolver


def _brat(document: Document, ordinal: int) -> str:
    """One line that holds both files, until the output is whole and can be unpacked."""
    files = document.text, brat.write(document, ordinal)
    return json.dumps([brat.file_stem(document.id), *(writable(document, f) for f in files)]) + "\n"


_WRITERS = {
    "json": records.write,
    "conll": conll.write,
    "conllu": conllu_writer.write,
    "jsonlines": jsonlines.write,
    "muc": muc.write,
    "brat": _brat,
}


def _written(document: Document, to: str, ordinal: int) -> str:
    text = _WRITERS[to](document, ordinal)
    return writable(document, text) if to in ("conll", "conllu", "muc") else text


class Task(NamedTuple):
    ordinal: int
    document: Document
    key: list[list[Span]] | None = (
        None  # for the page to mark errors by; the resolver never sees it
    )
    threads: int = 1  # for the network, where a job has cores that no other document needs


@dataclass(frozen=True)
class Conversion:
    to: str

    def frame(self) -> tuple[str, str]:
        """What goes before the first document and after the last."""
        if self.to in tables.HEADERS:
            return tables.header(self.to), ""
        if self.to != "html":
            return "", ""
        from cocktail.output import page

        return page.opening(), page.closing()

    def render(self, task: Task) -> str:
        document = stored.refreshed(task.document) if self.to in ("text", "json") else task.document
        if self.to == "text":
            return _as_text(task, stored.text(document))
        if self.to in tables.HEADERS:
            return tables.rows(stored.annotated(document), self.to)
        if self.to == "chains":
            return _under_title(task, listing.list_chains(annotated_chains(document)))
        if self.to == "html":
            from cocktail.output import page

            return page.draw(stored.described(document), None)
        return _written(document, self.to, task.ordinal)


@dataclass(frozen=True)
class Resolving(Conversion):
    settings: str  # in JSON
    gold_mentions: bool = False
    explain: bool = False
    rewriting: Rewriting = field(default_factory=lambda: Rewriting.checked({}))
    edits: bool = False

    def render(self, task: Task) -> str:
        from cocktail.resolver import resolve_document

        resolver = load_resolver(self.settings)
        result = resolve_document(resolver, task.document, self.gold_mentions, threads=task.threads)
        return self.write(task, result)

    def write(self, task: Task, result: "Result") -> str:
        document, options = task.document, dict(self.rewriting)
        if self.to == "chains":
            return _under_title(
                task, result.explain() if self.explain else listing.list_chains(result.chains)
            )
        if self.to in ("text", "same"):
            return _rewritten(task, result.rewrite(**options), self.to == "same")
        if self.to == "html":
            return result._article(task.key)
        if self.to in tables.HEADERS:
            return tables.rows(result._annotated, self.to)
        if self.to == "json":
            found = result.to_dict(edits=self.edits, **options)
            if document.carrier == "messages" and chats.is_chat(document.fields):
                changes = result.rewrite(**options)._changes
                found["resolved_messages"] = chats.changed(document.fields["messages"], changes)
            own = {"id": document.fields["id"]} if document.fields.get("id") is not None else {}
            record = records.with_fields(document, found | own)
            if "cocktail_version" in document.fields and not self.edits:
                record.pop("edits", None)  # they belong to the result that this one replaces
            return records.dump(record)
        resolved = replace(document, chains=as_markables(result.chains, self.to == "conllu"))
        if self.to == "jsonlines":
            return jsonlines.write_prediction(document, resolved)
        return _written(resolved, self.to, task.ordinal)


@lru_cache(maxsize=2)
def load_resolver(settings: str) -> "Resolver":
    """Once a worker."""
    from cocktail.resolver import Resolver
    from cocktail.settings import Settings

    return Resolver(Settings.model_validate_json(settings))


def _under_title(task: Task, body: str) -> str:
    return "\n" * (task.ordinal > 0) + f"# {listing.quote(task.document.id, width=200)}\n{body}"


def _rewritten(task: Task, new: Rewritten, in_its_record: bool) -> str:
    document = task.document
    match document.carrier:
        case html.Page() as page:
            return _as_text(task, page.changed(new._changes))
        case tabular.Row() as row if in_its_record:
            # The cells that the user wrote come back as they were.
            return row.written(new.text if new.text[:1] == document.text[:1] else as_cell(new.text))
        case str(key) if in_its_record:
            own, chat = document.fields[key], key == "messages" and chats.is_chat(document.fields)
            text = chats.changed(own, new._changes) if chat else new.text
            return records.dump({**document.fields, key: text})
    if in_its_record and (document.layout or document.tokens or document.chains):
        raise CocktailError(
            f"{document.where}: --to same writes text, HTML, CSV and JSON records; use --to text"
        )
    return _as_text(task, new.text)


def _as_text(task: Task, text: str) -> str:
    """A text file comes out with not a character added; records come out a line each."""
    if task.document.fields or task.document.tokens:
        return text + "\n" * (not text.endswith("\n"))
    return "\n" * (task.ordinal > 0) + text
