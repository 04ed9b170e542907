"""JSON, one record a line: users' texts, and our own results."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel, StrictInt, ValidationError

from cocktail.document import Document, Markable, in_order
from cocktail.errors import CocktailError
from cocktail.files import complaint
from cocktail.formats.tokenised import fitted

RESULT_VERSION = 1
Shape = TypeVar("Shape", bound=BaseModel)


class _Mention(BaseModel):
    start: StrictInt
    end: StrictInt


class _Chain(BaseModel):
    mentions: list[_Mention]
    type: str = ""


class _Record(BaseModel):
    text: Any
    chains: list[_Chain] = []
    cocktail_version: StrictInt = RESULT_VERSION


def parse(line: str, place: str, shape: type[Shape]) -> tuple[dict[str, Any], Shape]:
    """A record as it stands, and as checked."""
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise CocktailError(f"{place}: broken JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise CocktailError(f"{place}: JSON nested too deeply, or with too long a number") from None
    if not isinstance(record, dict):
        raise CocktailError(f"{place}: expected a JSON object on each line")
    try:
        return record, shape.model_validate(record)
    except ValidationError as error:
        raise CocktailError(f"{place}: {complaint(error)}") from None


def dump(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Many readers split lines at these too.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def read_line(line: str, place: str, default_id: str) -> Document:
    record, checked = parse(line, place, _Record)
    text = checked.text
    if not isinstance(text, str):
        raise CocktailError(f"{place}: text: should be a string")
    if checked.cocktail_version > RESULT_VERSION:
        raise CocktailError(f"{place}: written by a later release of cocktail; upgrade to read it")
    chains = [[Markable(m.start, m.end, type=c.type) for m in c.mentions] for c in checked.chains]
    for start, end in (mention.span for chain in chains for mention in chain):
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise CocktailError(f"{place}: the span {start}-{end} is empty or outside the text")
    named = record.get("id") is not None
    name = str(record["id"]) if named else default_id
    return Document(name, text, chains=in_order(chains), source=place, named=named, fields=record)


def write(document: Document, _ordinal: int) -> str:
    """A corpus in the shape of a result, with the keys that need no resolver."""
    text = document.text
    record = {"id": document.id, **document.fields, "text": text}
    if not {"text", "chains"} <= document.fields.keys():
        record["cocktail_version"] = RESULT_VERSION
        record["chains"] = [
            {
                "id": number,
                "type": chain[0].type,
                "mentions": [
                    {"start": m.start, "end": m.end, "text": text[m.start : m.end]} for m in chain
                ],
            }
            for number, chain in enumerate(fitted(document, "JSON"), 1)
        ]
    return dump(record)
