"""What a user knows about the entities of a text."""

from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    model_validator,
)

from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.files import complaint, encode
from cocktail.structured import read_settings

VERSION = 2
NOBODY = "none"


def checksum(text: str) -> str:
    return sha256(encode(text)).hexdigest()[:16]


def fold(name: str) -> str:
    """Names are compared without regard to letter case, spacing or full stops."""
    return "".join(name.casefold().replace("’", "'").replace(".", "").split())


def _name(value: Any) -> Any:
    if isinstance(value, str) and not fold(value):
        raise ValueError("a name cannot be blank")
    return value.strip() if isinstance(value, str) else value


def _label(value: Any) -> Any:
    """Reads "She/Her" as "she", and "Organisation" as "organization"."""
    if not isinstance(value, str):
        return value
    return value.partition("/")[0].strip().lower().replace("organis", "organiz")


def _id(value: Any) -> Any:
    if isinstance(value, str) and not value.strip():
        raise ValueError("an id cannot be blank")
    return str(value) if type(value) is int else value


_Name = Annotated[str, BeforeValidator(_name)]
_Pronouns = Literal["he", "she", "they", "it"]
_Type = Literal[
    "person", "organization", "place", "object", "animal", "plant", "substance", "event", "time",
    "abstract",
]  # fmt: skip


class Entity(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: _Name
    aliases: tuple[_Name, ...] = ()
    pronouns: Annotated[_Pronouns | None, BeforeValidator(_label)] = None
    type: Annotated[_Type | None, BeforeValidator(_label)] = None
    id: Annotated[str | None, BeforeValidator(_id)] = None


def _target(value: Any) -> Any:
    none = value is None or value is False or (isinstance(value, str) and fold(value) == NOBODY)
    if not (none or isinstance(value, str | list | tuple)):
        raise ValueError(f'give a name, a span such as [0, 9], or "{NOBODY}"')
    return NOBODY if none else _name(value)


class Pin(BaseModel):
    """One correction, made after the text is resolved, so that it changes nothing else."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    span: tuple[StrictInt, StrictInt]
    text: str  # what stands there
    entity: Annotated[str | tuple[StrictInt, StrictInt], BeforeValidator(_target)]
    scope: Annotated[Literal["mention", "chain", "name", "quotation"], BeforeValidator(_label)] = (
        "mention"
    )
    document: Annotated[str | None, BeforeValidator(_id)] = None  # if not for every text
    checksum: str | None = None  # of the whole text

    @model_validator(mode="after")
    def _usable(self) -> Self:
        for start, end in self.spans:
            if not 0 <= start < end:
                raise ValueError(f"the span {start}-{end} is empty")
        if not self.text.strip():
            raise ValueError("`text` cannot be blank")
        if self.scope == "name" and (self.entity == NOBODY or not isinstance(self.entity, str)):
            raise ValueError('with the scope "name", `entity` is the new name')
        return self

    @property
    def confidence(self) -> float:
        return 1.0

    @property
    def spans(self) -> list[Span]:
        return [self.span] if isinstance(self.entity, str) else [self.span, self.entity]

    @property
    def mentions(self) -> list[Span]:
        return self.spans[self.scope == "quotation" :]

    def fault(self, text: str, digest: str) -> str | None:
        """Why it cannot be trusted on this text, if it cannot."""
        start, end = self.span
        if (now := text[start:end]).split() != self.text.split():
            return f"{start}-{end} is now {now[:40]!r}, not {self.text[:40]!r}"
        for start, end in self.spans:
            if end > len(text) or text[start:end].isspace():
                return f"there are no words at {start}-{end}"
        return "the checksum differs" if self.checksum not in (None, digest) else None


class Hints(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[2] = 2
    entities: tuple[Entity, ...] = ()
    apart: tuple[Annotated[tuple[_Name, ...], Field(min_length=2)], ...] = ()
    pins: tuple[Pin, ...] = ()  # applied in order

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, content: Any) -> Any:
        """Version 2 only added pins."""
        version = content.get("version") if isinstance(content, Mapping) else None
        if type(version) is int and version > VERSION:
            raise ValueError(f"version {version} needs a later release of cocktail; upgrade")
        return {**content, "version": VERSION} if version == 1 else content

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        ids = Counter(entity.id for entity in self.entities if entity.id)
        for repeated in (id for id, count in ids.items() if count > 1):
            raise ValueError(f"the id {repeated!r} is given to two entities")
        owners = self.owners()
        for names in self.apart:
            seen: dict[int, str] = {}
            for name in names:
                if (owner := owners[fold(name)]) in seen:
                    raise ValueError(f"{seen[owner]!r} and {name!r} are one entity, yet kept apart")
                seen[owner] = name
        return self

    def for_text(self, document: Document) -> Self:
        """With just that document's pins.

        Raises:
            CocktailError: if its text is not what they were made on.
        """
        if not self.pins:
            return self
        digest, own = checksum(document.text), []
        for number, pin in enumerate(self.pins):
            if pin.document in (None, document.id) or pin.checksum == digest:
                if fault := pin.fault(document.text, digest):
                    raise CocktailError(
                        f"{document.where}: the text has changed under pins[{number}] of the "
                        f"hints, or is not the one that they are for: {fault}"
                    )
                own.append(pin)
        return self.model_copy(update={"pins": tuple(own)})

    def names(self) -> list[str]:
        named = (name for entity in self.entities for name in (entity.name, *entity.aliases))
        return [*named, *(name for names in self.apart for name in names)]

    def owners(self) -> dict[str, int]:
        """The entity of each folded name. Names that are only kept apart come after `entities`."""
        owners: dict[str, int] = {}
        for number, entity in enumerate(self.entities):
            for name in (entity.name, *entity.aliases):
                if owners.setdefault(fold(name), number) != number:
                    raise ValueError(f"{name!r} is given to two entities")
        for name in (name for names in self.apart for name in names):
            owners.setdefault(fold(name), len(self.entities) + len(owners))
        return owners


HintSource: TypeAlias = Hints | Mapping[str, Any] | str | PathLike[str] | None


def load_hints(source: HintSource) -> Hints:
    """From a mapping, or from a file in JSON or, with the extension .toml, in TOML."""
    if source is None or isinstance(source, Hints):
        return source or Hints()
    name, content = "hints", source
    if not isinstance(source, Mapping):
        name, path = str(source), Path(source)
        toml = path.suffix.lower() == ".toml"
        content = read_settings(path, "valid hints", toml=toml)
    try:
        return Hints.model_validate(content)
    except ValidationError as error:
        raise CocktailError(f"{name}: {complaint(error)}") from None
