"""From the files and folders that a user names to documents."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import BinaryIO

from cocktail.document import LONGEST_DOCUMENT, Document
from cocktail.errors import CocktailError, or_fault
from cocktail.files import (
    LARGEST_FILE,
    STANDARD_INPUT,
    Identity,
    identity,
    naming,
    read_bytes,
    read_whole,
    standard_input,
    status_of,
    warn,
)
from cocktail.formats import (
    brat,
    conll,
    conllu,
    folders,
    gap,
    html,
    json_files,
    jsonlines,
    muc,
    office,
    records,
    tabular,
)
from cocktail.formats.names import Names

_DOCUMENTS = ("html", "csv", *office.LIBRARIES)
_BY_FILE = ("text", *_DOCUMENTS, "conll", "conllu", "muc", "brat", "gap")
_BY_RECORD = ("jsonl", "jsonlines")
_FORMATS = {name: name for name in (*_BY_FILE, *_BY_RECORD)}
_FORMATS |= {"txt": "text", "md": "text", "markdown": "text", "json": "jsonl", "ndjson": "jsonl"}
_FORMATS |= {"sgml": "muc", "sgm": "muc", "ann": "brat", "tsv": "gap"}
_FORMATS |= {"key": "conll", "response": "conll", "htm": "html", "xhtml": "html"}


@dataclass(frozen=True)
class Dialect:
    """What the user says of the inputs: `--from`, `--encoding` and so on."""

    format: str | None = None
    encoding: str = "UTF-8"
    word_column: int | None = None  # of CoNLL, from 1
    text_field: str | None = None  # of CSV and JSON

    def __post_init__(self) -> None:
        if self.format and self.format.lower() not in _FORMATS:
            known = ", ".join([*_BY_FILE, *_BY_RECORD])
            raise CocktailError(f"--from: no format {self.format!r}; choose from {known}")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise CocktailError(
                f"--encoding: no encoding {self.encoding!r}; try utf-16, cp1252 or latin-1"
            ) from None


@dataclass(frozen=True)
class Input:
    path: Path
    format: str
    dialect: Dialect

    @property
    def files(self) -> list[Path]:
        return [self.path, self.path.with_suffix(".txt")] if self.format == "brat" else [self.path]


def format_of(path: Path) -> str | None:
    extension = path.suffix.lower().lstrip(".")
    return "conll" if path.name.lower().endswith("_conll") else _FORMATS.get(extension)


def find_inputs(
    paths: Sequence[Path], given: Dialect | str | None = None, output: Identity | None = None
) -> list[Input]:
    """No path means standard input. The search of a folder passes over the `output` file."""
    dialect = given if isinstance(given, Dialect) else Dialect(given)
    chosen = _FORMATS[dialect.format.lower()] if dialect.format else None
    found = []
    for path in paths or [STANDARD_INPUT]:
        with naming(path):
            if path == STANDARD_INPUT:
                if chosen == "brat":
                    raise CocktailError("standard input: brat is two files; name the .ann file")
                found.append((path, chosen or "text"))
            elif path.is_dir():
                found += _search(path, chosen, bool(dialect.text_field), output)
            else:
                path.stat()
                form = chosen or format_of(path) or (None if path.suffix else "text")
                if not form:
                    raise CocktailError(
                        f"{path}: unknown kind of file; name its format with --from"
                    )
                found.append((path, form))
    return [Input(path, form, dialect) for path, form in found]


def _search(
    folder: Path, chosen: str | None, with_tables: bool, output: Identity | None
) -> list[tuple[Path, str]]:
    found, passed = [], []
    for path in folders.walk(folder):
        form = format_of(path)
        # A table beside the texts is more often their metadata than more texts.
        unasked = (form == "csv" and not with_tables) or not office.is_readable(form)
        form = None if form in _DOCUMENTS and form != chosen and (chosen or unasked) else form
        beside = chosen in _DOCUMENTS and form != chosen and path.suffix  # a site's styles, say
        if path.suffix == ".txt" and chosen != "text" and path.with_suffix(".ann").exists():
            continue
        if output and identity(path) == output:
            warn(f"{path}: is the output, and is not read")
        elif path.is_dir():
            found.append((path, "text"))
        elif beside or (path.exists() and not path.is_file()):  # a pipe could wait for ever
            passed.append(path.name)
        elif chosen and (form in (None, "text", chosen) or (form, chosen) == ("conll", "conllu")):
            found.append((path, chosen))
        elif form and not chosen:
            found.append((path, form))
        else:
            passed.append(path.name)
    if not found:
        raise CocktailError(f"{folder}: no file in a format that can be read")
    if passed:
        warn(f"{folder}: passed over {len(passed)} in other formats, such as {passed[0]}")
    return found


def read_each(inputs: Iterable[Input]) -> Iterator[Document | CocktailError]:
    """Documents in order, with a fault in the place of each document or file that is bad."""
    ids, stems = Names(), Names()
    headers: list[list[str]] = []
    for item in inputs:
        piped = item.path == STANDARD_INPUT
        name = "stdin" if piped else str(item.path)
        try:
            with (
                naming(name),
                nullcontext(standard_input()) if piped else item.path.open("rb") as file,
            ):
                if item.format in _BY_RECORD:
                    yield from _read_records(file, name, item, stems.fresh(PurePath(name).stem))
                    continue
                if item.format == "csv":
                    text, stem = read_whole(file, name, item.dialect.encoding), PurePath(name).stem
                    field = item.dialect.text_field or "text"
                    yield from tabular.read(text, name, stems.fresh(stem), field, headers)
                    continue
                for found in _read_file(file, name, item):
                    if isinstance(found, Document) and not found.named:
                        found = replace(found, id=ids.fresh(found.id))
                    yield found
        except CocktailError as error:
            yield error


def _read_file(file: BinaryIO, name: str, item: Input) -> Iterable[Document | CocktailError]:
    if item.format in office.LIBRARIES:
        return [office.read(bytes(read_bytes(file, name)), name, item.format)]
    limit = 4 * LONGEST_DOCUMENT if item.format in ("text", "html") else LARGEST_FILE
    text = read_whole(file, name, item.dialect.encoding, limit)
    match item.format:
        # The tools of both formats name their files .key, .response and .conll.
        case "conll" if conll.has_header(text) or not conllu.has_rows(text):
            return conll.read(text, name, item.dialect.word_column)
        case "conll" | "conllu":
            return conllu.read(text, name)
        case "html":
            return [html.read(text, name)]
        case "muc":
            return muc.read(text, name)
        case "brat":
            return [brat.read(text, name, item.dialect.encoding)]
        case "gap":
            return gap.read(text, name)
    return [Document(PurePath(name).stem, text, source=name, named=False)]


def _read_records(
    file: BinaryIO, name: str, item: Input, stem: str
) -> Iterator[Document | CocktailError]:
    for count, found in enumerate(json_files.split(file, name, item.dialect.encoding), 1):
        if isinstance(found, CocktailError):
            yield found
        else:
            number, text = found
            yield or_fault(_read_record, text, f"{name}:{number}", f"{stem}:{count}", item)


def _read_record(text: str, place: str, default_id: str, item: Input) -> Document:
    """Other tools give either kind of record either extension, so its keys have the first say."""
    record = records.load(text, place)
    if item.dialect.text_field:
        return records.read(record, place, default_id, item.dialect.text_field)
    raw, tokenised = "text" in record, jsonlines.is_tokenised(record)
    as_tokens = item.format == "jsonlines" if raw == tokenised else tokenised
    return (jsonlines.read if as_tokens else records.read)(record, place, default_id)


def count_documents(inputs: Sequence[Input]) -> int | None:
    """For a progress bar: how many there are, if that is cheap to tell."""
    total = 0
    for item in inputs:
        if item.format in ("text", "brat", "html", *office.LIBRARIES):
            total += 1
        elif item.format in _BY_RECORD and status_of(item.path) and os.access(item.path, os.R_OK):
            with item.path.open("rb") as file:
                if json_files.is_spread(file.readline(100).decode("utf-8-sig", "ignore")):
                    return None
                file.seek(0)
                total += sum(1 for line in file if line.strip())
        else:
            return None
    return total


def read_documents(paths: Sequence[Path], given: Dialect | str | None = None) -> list[Document]:
    """Every document of a corpus. The first fault is raised."""
    return whole(read_each(find_inputs(paths, given)))


def whole(stream: Iterable[Document | CocktailError]) -> list[Document]:
    documents = []
    for document in stream:
        if isinstance(document, CocktailError):
            raise document
        documents.append(document)
    return documents
