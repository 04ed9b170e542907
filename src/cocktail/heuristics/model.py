"""A model: a scheme, its heuristics, and the evidence counted for them. One TOML file."""

import tomllib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

import tomli_w
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from cocktail.errors import CocktailError
from cocktail.files import complaint, read_text, write_whole
from cocktail.heuristics.rule import Heuristic, Scheme

FOLDER = Path(__file__).parent.parent / "data" / "models"
SHIPPED = ("general", "muc", "literary")
VERSION = 1

# Given mentions nearly all corefer and predicted ones mostly do not, so each has its own counts.
Setting: TypeAlias = Literal["predicted", "predicted-rules", "given", "given-rules"]
_Share = Annotated[float, Field(gt=0, lt=1)]
_Counts = tuple[NonNegativeInt, NonNegativeInt]


def setting_of(given: bool, rules_only: bool) -> Setting:
    if given:
        return "given-rules" if rules_only else "given"
    return "predicted-rules" if rules_only else "predicted"


class Evidence(BaseModel):
    """What was counted for one kind of anaphor."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    order: tuple[
        str, ...
    ] = ()  # for ordered application; what is left out does more harm than good
    bias: FiniteFloat = 0
    weights: dict[str, FiniteFloat] = {}  # log odds: the back-off to a vector's single heuristics
    vectors: dict[str, _Counts] = {}  # (p, n) of each common vector; "" is the all-zero vector


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1]
    scheme: Scheme = "ontonotes"
    singletons: bool = False
    # The probability at which rel is zero.
    thresholds: dict[Setting | Literal["he-she", "it-they"], _Share] = {}
    heuristics: tuple[Heuristic, ...] = ()
    evidence: dict[Setting, dict[str, Evidence]] = {}

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        seen = set()
        for number, heuristic in enumerate(self.heuristics):
            if heuristic.name in seen:
                raise ValueError(f"heuristics[{number}]: a second one named {heuristic.name!r}")
            seen.add(heuristic.name)
        return self

    def active(self, rules_only: bool) -> list[Heuristic]:
        usable = (h for h in self.heuristics if h.enabled and self.scheme in h.schemes)
        return [h for h in usable if not (rules_only and h.uses_context)]

    def with_heuristics(self, new: Sequence[Heuristic]) -> Self:
        """They start with no weight, so nothing changes until they are counted."""
        evidence = {
            setting: {
                kind: own.model_copy(
                    update={
                        "weights": own.weights | {h.name: 0.0 for h in new if kind in h.anaphor}
                    }
                )
                for kind, own in kinds.items()
            }
            for setting, kinds in self.evidence.items()
        }
        return self.model_copy(
            update={"heuristics": (*self.heuristics, *new), "evidence": evidence}
        )

    def save(self, path: Path) -> None:
        content = self.model_dump(
            mode="json", exclude_defaults=True, exclude={"heuristics", "evidence"}
        )
        parts = [tomli_w.dumps({"version": self.version, "scheme": self.scheme, **content})]
        for heuristic in self.heuristics:
            parts.append(as_toml(heuristic))
        for setting, kinds in self.evidence.items():
            for kind, evidence in kinds.items():
                parts.append(
                    _one_line_lists({"evidence": {setting: {kind: evidence.model_dump()}}})
                )
        write_whole(path, "\n".join(parts))


def as_toml(heuristic: Heuristic) -> str:
    return "[[heuristics]]\n" + _one_line_lists(heuristic.model_dump(exclude_defaults=True))


def _one_line_lists(content: dict[str, object]) -> str:
    text = tomli_w.dumps(content, indent=0)
    return text.replace("[\n", "[").replace(",\n]", "]").replace(",\n", ", ")


def load_model(source: str | PathLike[str]) -> Model:
    """A shipped model by name, the bare seed heuristics as "seeds", or a file."""
    name = str(source).lower()
    path = FOLDER / f"{name}.toml" if name in (*SHIPPED, "seeds") else Path(source)
    if not path.suffix and not path.exists():
        raise CocktailError(f"{source}: no such model; choose from {', '.join(SHIPPED)}, or a file")
    try:
        content = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CocktailError(f"{path}: not a model in TOML: {error}") from None
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise CocktailError(f"{path}: written by a later release of cocktail; upgrade to read it")
    try:
        return Model.model_validate(content)
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        rule = content["heuristics"][place[1]] if place[:1] == ("heuristics",) and place[1:] else {}
        which = f" (in {rule['name']!r})" if isinstance(rule, dict) and "name" in rule else ""
        raise CocktailError(f"{path}: {complaint(error)}{which}") from None
