"""The one form that seed, learned and users' heuristics share."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cocktail.analysis.mentions import KINDS
from cocktail.english.labels import SCHEMES
from cocktail.heuristics.predicates import check, in_words

_GROUPS = {"any": KINDS, "pronoun": KINDS[:3], "nominal": KINDS[5:8]}
Scheme = Literal["ontonotes", "muc", "litbank"]


def _kinds(value: Any) -> Any:
    named = [value] if isinstance(value, str) else value
    if not isinstance(named, list | tuple):
        return value
    kinds = [k for name in named for k in _GROUPS.get(str(name).lower(), [str(name).lower()])]
    for kind in set(kinds) - set(KINDS):
        raise ValueError(
            f"no kind of anaphor {kind!r}; choose from {', '.join((*KINDS, *_GROUPS))}"
        )
    return tuple(kind for kind in KINDS if kind in kinds)


class Heuristic(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Annotated[str, Field(pattern=r"^[\w:.+-]+$")]
    anaphor: Annotated[tuple[str, ...], BeforeValidator(_kinds), Field(min_length=1)]
    # link: proposes a chain. bind: joins it, whatever the counts say. forbid: rules out every
    # match. weigh: proposes nothing, but counts as evidence on the chains that others propose.
    effect: Literal["link", "bind", "forbid", "weigh"] = "link"
    within: Annotated[int, Field(ge=0)] | None = None  # sentences
    direction: Literal["nearest", "leftmost"] = "nearest"
    when: tuple[Annotated[str, AfterValidator(check)], ...] = ()
    context: tuple[float, float] | None = None  # a band of the network's probability for a chain
    schemes: tuple[Scheme, ...] = SCHEMES  # type: ignore[assignment]
    description: str = ""
    example: str = ""
    origin: str = "user"
    enabled: bool = True

    @model_validator(mode="after")
    def _says_if_it_uses_the_network(self) -> Self:
        if (
            self.context is not None or "chain.likeliest" in " ".join(self.when)
        ) != self.uses_context:
            raise ValueError("a name begins with 'context' just if it uses the network's score")
        if self.context and (self.when or self.effect != "link"):
            raise ValueError("a band of `context` takes no `when` or `effect`")
        if self.effect != "weigh" and any(name in " ".join(self.when) for name in _AFTER_VOTING):
            raise ValueError(f"only a rule that weighs can ask {', '.join(_AFTER_VOTING)}")
        if self.effect == "forbid" and "chain." in " ".join(self.when):
            raise ValueError("a rule that forbids cannot ask about the chain")
        return self

    @property
    def uses_context(self) -> bool:
        return self.name.startswith("context")

    @property
    def proposes(self) -> bool:
        return self.effect in ("link", "bind")

    @property
    def in_words(self) -> str:
        if self.description:
            return self.description
        sentence = "; ".join(map(in_words, self.when)) or "any candidate"
        return f"{sentence[0].upper()}{sentence[1:]}."


_AFTER_VOTING = ("chain.unrivalled", "chain.favoured", "chain.likeliest")
