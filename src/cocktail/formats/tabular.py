"""CSV: a document for each row, whose other cells are kept."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from cocktail.document import LONGEST_DOCUMENT, Document
from cocktail.errors import CocktailError, or_fault
from cocktail.formats import records
from cocktail.formats.names import Names

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 20  # that may stand above the header


class Header(NamedTuple):
    cells: list[str]
    column: int  # of the text
    delimiter: str
    row: int


@dataclass(frozen=True)
class Row:
    header: Header
    above: list[list[str]]  # the rows down to the header, if this is the first below it
    cells: list[str]

    def written(self, text: str) -> str:
        cells, out = list(self.cells), io.StringIO()
        cells[self.header.column] = text
        csv.writer(out, delimiter=self.header.delimiter).writerows([*self.above, cells])
        return out.getvalue()


def read(
    text: str, name: str, stem: str, field: str, headers: list[list[str]]
) -> Iterator[Document | CocktailError]:
    """`headers` holds those of the files before, since a header that repeats is written once."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_DOCUMENT + 1))
    header = _find_header(text, name, field)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=header.delimiter, strict=True)
    above = list(islice(rows, header.row + 1)) * (headers[-1:] != [header.cells])
    headers.append(header.cells)
    keys = list(map(Names().fresh, (cell.strip() or "column" for cell in header.cells)))
    keys = ["id" if key.lower() == "id" else key for key in keys]
    line, count = rows.line_num + 1, 0
    try:
        for cells in rows:
            if any(map(str.strip, cells)):
                count += 1
                row = Row(header, above, cells)
                found = or_fault(_document, row, keys, f"{name}:{line}", f"{stem}:{count}")
                above = [] if isinstance(found, Document) else above
                yield found
            line = rows.line_num + 1
    except csv.Error as error:
        raise CocktailError(
            f"{name}:{line}: broken CSV ({error}), perhaps a quotation mark that is not doubled; "
            "the rest of the file cannot be read"
        ) from None


def _document(row: Row, keys: list[str], place: str, default_id: str) -> Document:
    cells, column = row.cells, row.header.column
    if len(cells) <= column or any(map(str.strip, cells[len(keys) :])):
        raise CocktailError(
            f"{place}: {len(cells)} cells under a header of {len(keys)}; "
            f"put quotation marks around a cell that holds {row.header.delimiter!r}"
        )
    fields = dict(zip(keys, cells, strict=False))
    if not fields.get("id", "").strip():
        fields.pop("id", None)
    name = fields.get("id", default_id)
    return Document(
        name, cells[column], source=place, named="id" in fields, fields=fields, carrier=row
    )


def _find_header(text: str, name: str, field: str) -> Header:
    """The first row that names the field, under the delimiter that gives it the most columns."""
    found: list[Header] = []
    widest: list[str] = []
    for delimiter in _DELIMITERS:
        rows = csv.reader(
            io.StringIO(text[:1_000_000], newline=""), delimiter=delimiter, strict=True
        )
        with suppress(csv.Error):
            for number, cells in enumerate(islice(rows, _TITLE_ROWS)):
                widest = max(widest, cells, key=len) if number == 0 else widest
                if (key := records.key_for(field, cells, name)) is not None:
                    found.append(Header(cells, cells.index(key), delimiter, number))
                    break
    if not found:
        raise CocktailError(
            f"{name}: no column {field!r}; name the one that holds the text with --text-field "
            f"(the first row has {', '.join(map(repr, widest))[:200] or 'nothing'})"
        )
    return min(found, key=lambda header: (header.row, -len(header.cells)))
