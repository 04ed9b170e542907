"""A model: a scheme, its heuristics, and the evidence counted for them. One TOML file."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

import tomli_w
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    NonNegativeInt,
    StringConstraints,
    ValidationError,
    model_validator,
)

from cocktail.analysis.assumptions import Assumptions
from cocktail.errors import CocktailError
from cocktail.files import complaint, write_whole
from cocktail.heuristics.migration import from_version_1
from cocktail.heuristics.rule import Heuristic, Scheme
from cocktail.networks.tuning import Tuning
from cocktail.structured import read_settings

FOLDER = Path(__file__).parent.parent / "data" / "models"
SHIPPED = ("general", "muc", "literary", "paper")
VERSION = 2

# Given mentions nearly all corefer and predicted ones mostly do not, so each has its own counts.
Setting: TypeAlias = Literal["predicted", "predicted-rules", "given", "given-rules"]
# Of an edit: "speaker" is an I, we or you in a chain, and "party" one that the input names.
Sort: TypeAlias = Literal["pronoun", "nominal", "speaker", "party"]
EditWeights: TypeAlias = dict[Sort, dict[str, FiniteFloat]]  # log odds, by sign
_Share = Annotated[float, Field(gt=0, lt=1)]
_Word = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[^\s,@][^\s,]*$")]
_Tally = tuple[NonNegativeInt, NonNegativeInt]


def setting_of(given: bool, rules_only: bool) -> Setting:
    if given:
        return "given-rules" if rules_only else "given"
    return "predicted-rules" if rules_only else "predicted"


class Counts(BaseModel):
    """What was counted for one kind of anaphor."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    order: tuple[str, ...] = ()  # for ordered application, less what does more harm than good
    bias: FiniteFloat = 0
    weights: dict[str, FiniteFloat] = {}  # log odds: the back-off to a vector's single heuristics
    vectors: dict[str, _Tally] = {}  # (p, n) of each common vector; "" is the all-zero vector


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[2]
    scheme: Scheme = "ontonotes"
    singletons: bool = False
    # The probability at which rel is zero.
    thresholds: dict[Setting, _Share] = {}
    lists: dict[_Word, Annotated[tuple[_Word, ...], Field(min_length=1)]] = {}  # for rules to name
    heuristics: tuple[Heuristic, ...] = ()
    evidence: dict[str, dict[Setting, dict[str, Counts]]] = {}  # by network, setting and kind
    edits: dict[str, dict[Setting, EditWeights]] = {}  # by network and setting
    tuning: dict[str, Tuning] = {}  # by network

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, content: Any) -> Any:
        old = isinstance(content, dict) and content.get("version") == 1
        return from_version_1(content) if old else content

    @model_validator(mode="after")
    def _rules_are_usable(self) -> Self:
        seen = set()
        for number, heuristic in enumerate(self.heuristics):
            if heuristic.name in seen:
                raise ValueError(f"heuristics[{number}]: a second one named {heuristic.name!r}")
            seen.add(heuristic.name)
            heuristic.spelled_out(self.lists)
        return self

    def active(self, rules_only: bool) -> list[Heuristic]:
        usable = (h for h in self.heuristics if h.enabled and self.scheme in h.schemes)
        return [h.spelled_out(self.lists) for h in usable if not (rules_only and h.uses_context)]

    @property
    def assumptions(self) -> Assumptions:
        rules = (rule for rule in self.active(rules_only=False) if rule.effect == "assume")
        return Assumptions(self.scheme, {rule.test: rule.value for rule in rules}, self.tuning)

    def in_scheme(self, scheme: Scheme) -> Self:
        """A tuning corrects what the network says in one scheme, so it is not carried over."""
        same = scheme == self.scheme
        return self if same else self.model_copy(update={"scheme": scheme, "tuning": {}})

    def with_tuning(self, network: str, tuning: Tuning) -> Self:
        return self.model_copy(update={"tuning": self.tuning | {network: tuning}})

    @property
    def networks(self) -> list[str]:
        """Those that it has counts for."""
        return list(self.evidence)

    def counts(self, network: str, setting: Setting) -> dict[str, Counts]:
        """By kind of anaphor. A network that has none of its own borrows another's."""
        own = self.evidence.get(network, {})
        return next((e[setting] for e in (own, *self.evidence.values()) if setting in e), {})

    def with_counts(self, network: str, setting: Setting, counts: dict[str, Counts]) -> Self:
        own = self.evidence.get(network, {}) | {setting: counts}
        return self.model_copy(update={"evidence": self.evidence | {network: own}})

    def edit_weights(self, network: str, setting: Setting) -> EditWeights:
        """A network that has none of its own borrows another's, as it does counts."""
        own = self.edits.get(network, {})
        return next((e[setting] for e in (own, *self.edits.values()) if setting in e), {})

    def with_edit_weights(self, network: str, setting: Setting, weights: EditWeights) -> Self:
        own = self.edits.get(network, {}) | {setting: weights}
        return self.model_copy(update={"edits": self.edits | {network: own}})

    def with_heuristics(self, new: Sequence[Heuristic]) -> Self:
        """They start with no weight, so nothing changes until they are counted."""
        model = self.model_copy(update={"heuristics": (*self.heuristics, *new)}, deep=True)
        for kind, counts in (item for _, _, by_kind in model._tables() for item in by_kind.items()):
            counts.weights.update({rule.name: 0.0 for rule in new if kind in rule.anaphor})
        return model

    def without(self, names: Sequence[str]) -> Self:
        """With those rules turned off."""
        known = [rule.name for rule in self.heuristics]
        for name in (name for name in names if name not in known):
            similar = "".join(
                f"; did you mean {other!r}?" for other in get_close_matches(name, known, 1)
            )
            raise CocktailError(f"the model has no rule {name!r}{similar}")
        off = {"enabled": False}
        rules = tuple(h.model_copy(update=off) if h.name in names else h for h in self.heuristics)
        return self.model_copy(update={"heuristics": rules})

    def _tables(self) -> Iterator[tuple[str, Setting, dict[str, Counts]]]:
        for network, by_setting in self.evidence.items():
            for setting, by_kind in by_setting.items():
                yield network, setting, by_kind

    def save(self, path: Path) -> None:
        content = self.model_dump(
            mode="json",
            exclude_defaults=True,
            exclude={"heuristics", "evidence", "edits", "tuning"},
        )
        parts = [tomli_w.dumps({"version": self.version, "scheme": self.scheme, **content})]
        for heuristic in self.heuristics:
            parts.append(as_toml(heuristic))
        for network, setting, by_kind in self._tables():
            for kind, counts in by_kind.items():
                table = {network: {setting: {kind: counts.model_dump()}}}
                parts.append(_one_line_lists({"evidence": table}))
        if self.edits:
            parts.append(tomli_w.dumps({"edits": self.edits}))
        for network, tuning in self.tuning.items():
            parts.append(_one_line_lists({"tuning": {network: tuning.model_dump()}}))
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
    content = read_settings(path, "a model")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise CocktailError(f"{path}: written by a later release of cocktail; upgrade to read it")
    try:
        return Model.model_validate(content)
    except ValidationError as error:
        raise CocktailError(f"{path}: {complaint(error)}{_which_rule(content, error)}") from None


def _which_rule(content: dict[str, Any], error: ValidationError) -> str:
    match error.errors()[0]["loc"]:
        case ("heuristics", int(number), *_) if number < len(content.get("heuristics", ())):
            rule = content["heuristics"][number]
            return f" (in {rule['name']!r})" if isinstance(rule, dict) and "name" in rule else ""
    return ""
