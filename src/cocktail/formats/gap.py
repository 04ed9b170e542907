"""GAP: snippets that each ask which of two names a pronoun refers to."""

from collections.abc import Iterator
from dataclasses import dataclass

from cocktail.document import Document, Markable, Span, in_order
from cocktail.errors import CocktailError, or_fault
from cocktail.files import numbered_lines

_COLUMNS = "id text pronoun pronoun-offset a a-offset a-coref b b-offset b-coref".split()


@dataclass(frozen=True)
class Question:
    pronoun: Span
    names: tuple[tuple[Span, bool], ...]


def read(text: str, name: str) -> Iterator[Document | CocktailError]:
    lines = numbered_lines(text)
    rows = [(n, line.split("\t")) for n, line in lines if line.strip()]
    headers = ([cell.strip().lower() for cell in row] for _, row in rows)
    start, header = next(
        ((n, h) for n, h in enumerate(headers) if set(_COLUMNS) <= set(h)), (0, [])
    )
    if not header:
        raise CocktailError(f"{name}:1: not GAP: no header with the columns {', '.join(_COLUMNS)}")
    for number, row in rows[start + 1 :]:
        yield or_fault(_document, header, row, f"{name}:{number}")


def _document(header: list[str], row: list[str], place: str) -> Document:
    cells = dict(zip(header, row, strict=False))
    if not set(_COLUMNS) <= cells.keys():
        raise CocktailError(f"{place}: expected {len(header)} columns between tabs")
    pronoun = _span(cells, "pronoun", place)
    names = tuple((_span(cells, key, place), _truth(cells, key, place)) for key in "ab")
    chain = [Markable(*pronoun), *(Markable(*span) for span, right in names if right)]
    question = Question(pronoun, names)
    return Document(
        cells["id"], cells["text"], chains=in_order([chain]), source=place, original=question
    )


def _span(cells: dict[str, str], key: str, place: str) -> Span:
    offset, words = cells[f"{key}-offset"].strip(), cells[key].strip()
    start = int(offset) if offset.isdecimal() and len(offset) < 10 else -1
    if start < 0 or not words or not cells["text"].startswith(words, start):
        raise CocktailError(f"{place}: {words!r} is not at offset {offset!r} of the text")
    return start, start + len(words)


def _truth(cells: dict[str, str], key: str, place: str) -> bool:
    value = cells[f"{key}-coref"].strip().lower()
    if value not in ("true", "false"):
        raise CocktailError(f"{place}: {key.upper()}-coref is {value!r}, not TRUE or FALSE")
    return value == "true"
