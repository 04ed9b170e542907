"""JSON, one record a line: users' texts, and our own results."""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel, StrictInt, TypeAdapter, ValidationError

from cocktail.document import Document, Markable, check_overlap, in_order
from cocktail.errors import CocktailError
from cocktail.files import complaint, warn
from cocktail.formats import chats
from cocktail.formats.tokenised import fitted
from cocktail.structured import dump_json, load_json

RESULT_VERSION = 1
Clusters = list[list[tuple[StrictInt, StrictInt]]]
_CLUSTERS = TypeAdapter(Clusters)
Shape = TypeVar("Shape", bound=BaseModel)


class _Mention(BaseModel):
    start: StrictInt
    end: StrictInt


class _Chain(BaseModel):
    mentions: list[_Mention]
    type: str = ""
    members: tuple[tuple[StrictInt, StrictInt], ...] = ()


class _Annotated(BaseModel):
    chains: list[_Chain]


class _Record(BaseModel):
    text: Any
    cocktail_version: StrictInt = RESULT_VERSION


def load(text: str, place: str) -> dict[str, Any]:
    record = load_json(text, place)
    if not isinstance(record, dict):
        raise CocktailError(f"{place}: expected a JSON object for each record")
    return record


def validated(record: dict[str, Any], shape: type[Shape], place: str) -> Shape:
    try:
        return shape.model_validate(record)
    except ValidationError as error:
        raise CocktailError(f"{place}: {complaint(error)}") from None


def dump(record: dict[str, Any]) -> str:
    line = dump_json(record)
    # Many readers split lines at these too.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def read_line(line: str, place: str, default_id: str) -> Document:
    return read(load(line, place), place, default_id)


def key_for(field: str, keys: Collection[str], place: str) -> str | None:
    """The key that is spelled as the field is or else, if just one is, the one that is nearly."""
    alike = [key for key in keys if key.strip().casefold() == field.strip().casefold()]
    found = [key for key in alike if key == field] or alike
    if found[1:]:
        raise CocktailError(f"{place}: {len(found)} fields are named {field!r}; rename the others")
    return found[0] if found else None


def read(record: dict[str, Any], place: str, default_id: str, field: str | None = None) -> Document:
    """`field` is the key of the text, if the user names one."""
    turns: tuple[tuple[int, str], ...] = ()
    own, key = record, key_for(field, record, place) if field else "text"
    if key is None:
        has = ", ".join(map(repr, record))[:200] or "none"
        raise CocktailError(f"{place}: no key {field!r} for --text-field (the record has {has})")
    if key != "text":
        record = record | {"text": record[key]}
    elif chats.is_chat(record):
        key = "messages"
        said, turns = chats.joined(record["messages"], f"{place}: messages")
        record = record | {"text": said}
    checked = validated(record, _Record, place)
    text = checked.text
    if not isinstance(text, str):
        raise CocktailError(f"{place}: {key}: should be a string")
    if checked.cocktail_version > RESULT_VERSION:
        raise CocktailError(f"{place}: written by a later release of cocktail; upgrade to read it")
    chains = _chains(record, place) if "chains" in record else _clusters(record, place)
    named = record.get("id") is not None
    name = str(record["id"]) if named else default_id
    return Document(
        name,
        text,
        turns=turns,
        chains=in_order(chains),
        source=place,
        named=named,
        fields=own,
        carrier=key,
    )


def _chains(record: dict[str, Any], place: str) -> list[list[Markable]]:
    try:
        found = validated(record, _Annotated, place).chains
    except CocktailError as error:
        raise CocktailError(
            f"{error}; 'chains' is kept for coreference chains, so rename a key of your own"
        ) from None
    _within(record["text"], [[Markable(*span) for span in c.members] for c in found], place)
    chains = [
        [Markable(m.start, m.end, type=c.type, members=c.members) for m in c.mentions]
        for c in found
    ]
    return _within(record["text"], chains, place)


def _clusters(record: dict[str, Any], place: str) -> list[list[Markable]]:
    """fastcoref's spans of characters. The key may also be the user's own, so nothing fails."""
    clusters = record.get("clusters")
    if not (clusters and isinstance(clusters, list) and isinstance(clusters[0], list)):
        return []
    if record.get("tokens") or record.get("sentences"):
        warn(f"{place}: 'clusters' may count tokens, and is not read; try --from jsonlines")
        return []
    try:
        spans = _CLUSTERS.validate_python(clusters)
        return _within(record["text"], [[Markable(*s) for s in chain] for chain in spans], place)
    except ValidationError:
        warn(f"{place}: 'clusters' does not hold spans of the text, and is not read as chains")
    except CocktailError as error:
        warn(f"{error}, so 'clusters' is not read as chains")
    return []


def _within(text: str, chains: list[list[Markable]], place: str) -> list[list[Markable]]:
    spans = [mention.span for chain in chains for mention in chain]
    check_overlap(spans, place)
    for start, end in spans:
        if not 0 <= start < end <= len(text) or text[start:end].isspace():
            raise CocktailError(f"{place}: the span {start}-{end} is empty or outside the text")
    return chains


def with_fields(document: Document, ours: dict[str, Any]) -> dict[str, Any]:
    """The record's keys and ours. A key of the user's that one of ours replaces is reported."""
    theirs = document.fields
    if "cocktail_version" not in theirs:
        annotations = ("chains", "clusters") if document.chains else ()
        for key, value in ours.items():
            if key not in annotations and theirs.get(key) not in (None, [], value):
                warn(f"{document.where}: the record's own {key!r} is replaced")
    return {**theirs, **ours}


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
            | ({"members": chain[0].members} if chain[0].members else {})
            for number, chain in enumerate(fitted(document, "JSON"), 1)
        ]
    return dump(record)
