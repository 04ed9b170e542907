"""From the files and folders that a user names to documents."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO

from cocktail.document import LONGEST_DOCUMENT, Document
from cocktail.errors import CocktailError
from cocktail.files import LARGEST_FILE, decode, naming, warn
from cocktail.formats import brat, conll, conllu, gap, jsonlines, muc, records

STANDARD_INPUT = Path("-")
LONGEST_LINE = 12 * LONGEST_DOCUMENT  # bytes: JSON may spend twelve on a character


def _read_text(text: str, name: str) -> Iterator[Document]:
    yield Document(PurePath(name).stem, text, source=name, named=False)


_BY_FILE: dict[str, Callable[[str, str], Iterator[Document]]] = {
    "text": _read_text,
    "conll": conll.read,
    "conllu": conllu.read,
    "muc": muc.read,
    "brat": brat.read,
    "gap": gap.read,
}
_BY_LINE = {"jsonl": records.read_line, "jsonlines": jsonlines.read_line}
_FORMATS = {name: name for name in (*_BY_FILE, *_BY_LINE)}
_FORMATS |= {"txt": "text", "md": "text", "markdown": "text", "json": "jsonl", "ndjson": "jsonl"}
_FORMATS |= {"sgml": "muc", "sgm": "muc", "ann": "brat", "tsv": "gap"}
_FORMATS |= {"key": "conll", "response": "conll"}


@dataclass(frozen=True)
class Input:
    path: Path
    format: str

    @property
    def files(self) -> list[Path]:
        return [self.path, self.path.with_suffix(".txt")] if self.format == "brat" else [self.path]


def format_of(path: Path) -> str | None:
    extension = path.suffix.lower().lstrip(".")
    return "conll" if path.name.lower().endswith("_conll") else _FORMATS.get(extension)


def find_inputs(paths: Sequence[Path], given: str | None = None) -> list[Input]:
    """Folders are searched in the order of their names. No path means standard input."""
    if given and given.lower() not in _FORMATS:
        known = ", ".join([*_BY_FILE, *_BY_LINE])
        raise CocktailError(f"--from: no format {given!r}; choose from {known}")
    chosen = _FORMATS[given.lower()] if given else None
    inputs = []
    for path in paths or [STANDARD_INPUT]:
        with naming(path):
            if path == STANDARD_INPUT:
                if chosen == "brat":
                    raise CocktailError("standard input: brat is two files; name the .ann file")
                inputs.append(Input(path, chosen or "text"))
            elif path.is_dir():
                inputs += _search(path, chosen)
            else:
                path.stat()
                form = chosen or format_of(path) or (None if path.suffix else "text")
                if not form:
                    raise CocktailError(
                        f"{path}: unknown kind of file; name its format with --from"
                    )
                inputs.append(Input(path, form))
    return inputs


def _search(folder: Path, chosen: str | None) -> list[Input]:
    inputs, passed = [], []
    for path in sorted(folder.rglob("*")):
        if path.is_dir() or any(part.startswith(".") for part in path.relative_to(folder).parts):
            continue
        form = format_of(path)
        if path.suffix == ".txt" and chosen != "text" and path.with_suffix(".ann").exists():
            continue
        if chosen and form in (None, "text", chosen):
            inputs.append(Input(path, chosen))
        elif form and not chosen:
            inputs.append(Input(path, form))
        else:
            passed.append(path.name)
    if not inputs:
        raise CocktailError(f"{folder}: no file in a format that can be read")
    if passed:
        warn(f"{folder}: passed over {len(passed)} in other formats, such as {passed[0]}")
    return inputs


def read_each(inputs: Iterable[Input]) -> Iterator[Document | CocktailError]:
    """Documents in order, with a fault in the place of each record or file that is bad."""
    for item in inputs:
        piped = item.path == STANDARD_INPUT
        name = "stdin" if piped else str(item.path)
        try:
            with (
                naming(name),
                nullcontext(sys.stdin.buffer) if piped else item.path.open("rb") as file,
            ):
                if item.format in _BY_LINE:
                    yield from _read_lines(file, name, item.format)
                else:
                    yield from _BY_FILE[item.format](_read_whole(file, name, item.format), name)
        except CocktailError as error:
            yield error


def _read_whole(file: BinaryIO, name: str, form: str) -> str:
    limit = 4 * LONGEST_DOCUMENT if form == "text" else LARGEST_FILE
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > limit:
            raise CocktailError(f"{name}: over the limit of {limit:,} bytes; split it")
    return decode(bytes(data), name)


def _read_lines(file: BinaryIO, name: str, form: str) -> Iterator[Document | CocktailError]:
    count = 0
    for number, data in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), 1):
        if len(data) == LONGEST_LINE:
            raise CocktailError(f"{name}:{number}: a line over the limit of {LONGEST_LINE:,} bytes")
        if number == 1 and b"\0" in data:
            decode(data, name)  # one complaint for a binary file, not one a line
        try:
            if line := decode(data, name, number).strip():
                count += 1
                yield _BY_LINE[form](line, f"{name}:{number}", f"{PurePath(name).stem}:{count}")
        except CocktailError as error:
            yield error


def count_documents(inputs: Sequence[Input]) -> int | None:
    """For a progress bar: how many there are, if that is cheap to tell."""
    total = 0
    for item in inputs:
        if item.format in ("text", "brat"):
            total += 1
        elif item.format in _BY_LINE and item.path.is_file() and os.access(item.path, os.R_OK):
            with item.path.open("rb") as file:
                total += sum(1 for line in file if line.strip())
        else:
            return None
    return total


def read_documents(paths: Sequence[Path], given: str | None = None) -> list[Document]:
    """Every document of a corpus. The first fault is raised."""
    documents = []
    for document in read_each(find_inputs(paths, given)):
        if isinstance(document, CocktailError):
            raise document
        documents.append(document)
    return documents
