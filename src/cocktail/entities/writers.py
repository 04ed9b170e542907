"""A register as JSON, CSV or GraphML, a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from cocktail.entities.register import Register
from cocktail.formats.records import dump

VERSION = 1
_COLUMNS = "id name type aliases document reason start end text".split()
_FORMULA = re.compile(r"\s*[=+@-]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NODE = {
    "name": "string",
    "type": "string",
    "aliases": "string",
    "documents": "int",
    "mentions": "int",
}
_EDGE = {"weight": "int", "documents": "int"}


def as_json(register: Register) -> Iterator[str]:
    """One object. It is opened and closed by hand, so that no entity is ever held whole."""
    yield f'{{"cocktail_entities_version": {VERSION}, "entities": ['
    for number, entity in enumerate(register.entities):
        head = {
            "id": entity.id,
            "name": entity.name,
            "type": entity.type,
            "aliases": entity.aliases,
        }
        yield "," * (number > 0) + f'\n{json.dumps(head, ensure_ascii=False)[:-1]}, "documents": ['
        for count, (document, name, reason, spans) in enumerate(register.appearances(entity)):
            mentions = [{"start": start, "end": end, "text": text} for start, end, text in spans]
            record = {"id": document, "name": name, "reason": reason, "mentions": mentions}
            yield "," * (count > 0) + f"\n  {dump(record).rstrip()}"
        yield "]}"
    yield "\n]}\n"


def as_csv(register: Register) -> Iterator[str]:
    """A row for each mention."""
    yield _rows([_COLUMNS])
    for entity in register.entities:
        head = entity.id, entity.name, entity.type, "|".join(entity.aliases)
        for document, _, reason, mentions in register.appearances(entity):
            yield _rows((*head, document, reason, *mention) for mention in mentions)


def _rows(rows: Iterable[Iterable[Any]]) -> str:
    """A spreadsheet would run a cell that opens like a formula, so that gets an apostrophe."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if _FORMULA.match(str(cell)) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def as_graphml(register: Register) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for part, keys in (("node", _NODE), ("edge", _EDGE)):
        for name, kind in keys.items():
            yield f'<key id="{part}_{name}" for="{part}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="undirected">\n'
    for entity in register.entities:
        values = (
            entity.name,
            entity.type,
            "|".join(entity.aliases),
            entity.documents,
            entity.mentions,
        )
        yield _element("node", f"id={quoteattr(entity.id)}", zip(_NODE, values, strict=True))
    for one, other, *counts in register.pairs():
        ends = f"source={quoteattr(one)} target={quoteattr(other)}"
        yield _element("edge", ends, zip(_EDGE, counts, strict=True))
    yield "</graph>\n</graphml>\n"


def _element(part: str, attributes: str, values: Iterable[tuple[str, object]]) -> str:
    data = "".join(f'<data key="{part}_{key}">{escape(str(value))}</data>' for key, value in values)
    return _NOT_XML.sub(
        lambda match: ascii(match[0])[1:-1], f"<{part} {attributes}>{data}</{part}>\n"
    )


WRITERS = {"json": as_json, "csv": as_csv, "graphml": as_graphml}
