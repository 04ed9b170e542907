"""What a user knows about the entities of a text."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from cocktail.errors import CocktailError
from cocktail.files import complaint
from cocktail.structured import read_settings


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


class Hints(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    entities: tuple[Entity, ...] = ()
    apart: tuple[Annotated[tuple[_Name, ...], Field(min_length=2)], ...] = ()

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
        what = "valid hints" if toml else "valid hints in JSON (or TOML, as .toml)"
        content = read_settings(path, what, toml=toml)
    try:
        return Hints.model_validate(content)
    except ValidationError as error:
        raise CocktailError(f"{name}: {complaint(error)}") from None
