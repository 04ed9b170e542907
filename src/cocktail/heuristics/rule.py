"""The one form that seed, learned and users' rules share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    model_validator,
)

from cocktail.analysis.assumptions import Assumption
from cocktail.english.kinds import KINDS, NOUN_KINDS, PRONOUN_KINDS
from cocktail.heuristics.predicates import AFTER_VOTING, CHAIN_STATES, check, in_words, predicate_of
from cocktail.heuristics.wording import Wording

Scheme: TypeAlias = Literal["ontonotes", "muc", "litbank"]
Effect: TypeAlias = Literal[
    "link",  # proposes a chain
    "bind",  # joins it, whatever the evidence
    "forbid",  # rules out every match
    "weigh",  # proposes nothing, but is evidence on the chains that others propose
    "wait",  # lets only a binding rule link the anaphor
    "threshold",  # the confidence that the anaphor's link needs is `value`
    "lower",  # takes `value` off the network's log odds for each match
    "expect",  # takes `value` off its log odds for the anaphor's having no antecedent
    "apart",  # keeps whole chains apart, by its `test`
    "assume",  # turns on its `test` in the analysis, with `value` as its line
]
Conflict: TypeAlias = Literal[
    "genders",
    "speakers",
    "speaker-as-other",
    "narrator-named",
    "narrator-quoted",
    "names",
    "main-characters",
]
_TESTS = {"apart": get_args(Conflict), "assume": get_args(Assumption)}
_GROUPS = {"any": KINDS, "pronoun": PRONOUN_KINDS, "nominal": NOUN_KINDS}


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
    anaphor: Annotated[tuple[str, ...], BeforeValidator(_kinds), Field(min_length=1)] = KINDS
    effect: Effect = "link"
    within: Annotated[int, Field(ge=0)] | None = None  # sentences
    direction: Literal["nearest", "leftmost"] = "nearest"
    when: tuple[Annotated[str, AfterValidator(check)], ...] = ()
    context: tuple[float, float] | None = None  # a band of the network's probability for a chain
    test: str = ""
    value: Annotated[FiniteFloat, Field(ge=0, le=100)] = 0
    schemes: tuple[Scheme, ...] = get_args(Scheme)
    description: str = ""
    example: str = ""
    origin: str = "user"
    enabled: bool = True

    @model_validator(mode="after")
    def _fields_suit_the_effect(self) -> Self:
        asked = set(map(predicate_of, self.of_the_chain))
        scored = self.context is not None or self.effect in ("lower", "expect")
        scored |= "chain.likeliest" in asked or self.test == "none-alone"
        tests = _TESTS.get(self.effect, ("",))
        if scored != self.uses_context:
            raise ValueError("a name begins with 'context' just if it uses the network's score")
        if self.context and (self.when or self.effect != "link"):
            raise ValueError("a band of `context` takes no `when` or `effect`")
        if self.effect != "weigh" and asked.intersection(AFTER_VOTING):
            raise ValueError(f"only a rule that weighs can ask {', '.join(AFTER_VOTING)}")
        if asked and not self.is_evidence:
            raise ValueError(f"a rule with the effect {self.effect} cannot ask about the chain")
        if self.test not in tests:
            raise ValueError(
                f"the effect {self.effect} takes as its `test`: {', '.join(tests) or 'none'}"
            )
        if self.test and (self.when or self.within is not None or self.anaphor != KINDS):
            raise ValueError("a `test` takes no `anaphor`, `within` or `when`")
        if self.effect == "threshold" and not 0 < self.value < 1:
            raise ValueError("a threshold's `value` is between 0 and 1")
        if self.test and (self.value >= 1 or (self.test == "none-alone" and not self.value)):
            raise ValueError("the `value` of a `test` is a chance, between 0 and 1")
        return self

    @property
    def uses_context(self) -> bool:
        return self.name.startswith("context")

    @property
    def proposes(self) -> bool:
        return self.effect in ("link", "bind")

    @property
    def is_evidence(self) -> bool:
        """Whether it has a place in a link's vector, and so a weight."""
        return self.effect in ("link", "bind", "weigh")

    @property
    def of_the_pair(self) -> list[str]:
        return [each for each in self.when if predicate_of(each) not in CHAIN_STATES]

    @property
    def of_the_chain(self) -> list[str]:
        return [each for each in self.when if predicate_of(each) in CHAIN_STATES]

    def spelled_out(self, lists: Mapping[str, Sequence[str]]) -> Self:
        """With the words of each list in the place of its name."""

        def spell(condition: str) -> str:
            wording = Wording.of(name := predicate_of(condition))
            return (
                condition.replace(name, str(wording.spelled_out(lists))) if wording else condition
            )

        listing = any("@" in condition for condition in self.when)
        return self.model_copy(update={"when": tuple(map(spell, self.when))}) if listing else self

    @property
    def in_words(self) -> str:
        if self.description:
            return self.description
        sentence = "; ".join(map(in_words, self.when)) or self.test or "any candidate"
        return f"{sentence[0].upper()}{sentence[1:]}."
