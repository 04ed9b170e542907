"""The choices of rewriting, as one value that every shell shares."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cocktail.english.labels import ENTITY_TYPES
from cocktail.errors import CocktailError
from cocktail.files import complaint

Unit: TypeAlias = Literal["sentence", "paragraph"]
EDIT_CONFIDENCE = 0.7
THIRD_PERSON, SPEAKERS = ("he", "she", "it", "they"), ("i", "we", "you")


def _among(*choices: str) -> BeforeValidator:
    """Some of the choices, as a list or as a string with commas."""

    def chosen(value: Any) -> Any:
        if not isinstance(value, str | list | tuple | set | frozenset):
            return value
        listed = " ".join(map(str, [value] if isinstance(value, str) else value))
        names = listed.lower().replace(",", " ").split()
        for name in [name for name in names if name not in choices] or [""] * (not names):
            raise ValueError(f"{name[:40]!r} is not one of {', '.join(choices)}")
        return tuple(choice for choice in choices if choice in names)

    return BeforeValidator(chosen)


class Rewriting(BaseModel):
    """An option that is added here reaches Python, spaCy, the server and the adapters."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    edit_confidence: float = Field(
        EDIT_CONFIDENCE, ge=0, le=1, description="Make only the edits this sure; 0 makes all."
    )
    pronouns: Annotated[tuple[str, ...] | None, _among(*THIRD_PERSON, *SPEAKERS)] = Field(
        None, description="Rewrite only these, in all their forms: he, she, it, they, I, we, you."
    )
    types: Annotated[tuple[str, ...] | None, _among(*ENTITY_TYPES)] = Field(
        None, description="Rewrite only the chains of these types, such as person,organization."
    )
    named_only: bool = Field(False, description="Rewrite only the chains with a proper name.")
    keep_quotations: bool = Field(False, description="Leave what is in quotation marks alone.")
    speakers: bool = Field(False, description="Replace I, we and you by their speakers too.")
    keep_pronouns: bool = Field(False, description="Put the name after the pronoun, in brackets.")
    nominals: bool = Field(False, description="Rewrite definite nominals and short names too.")
    first_in: Unit | None = Field(None, description="Rewrite only each chain's first in each.")

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            raise CocktailError(complaint(error)) from None

    @property
    def families(self) -> tuple[str, ...]:
        """The pronouns to replace."""
        return (self.pronouns or THIRD_PERSON) + SPEAKERS * self.speakers
