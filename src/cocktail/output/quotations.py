"""Quotations as users see them."""

from dataclasses import asdict, dataclass
from typing import Any

from cocktail.document import Span


@dataclass(frozen=True, slots=True)
class Quotation:
    """Words that somebody says, within quotation marks.

    Attributes:
        start, end: where it is, with its marks.
        speaker: the id of the speaker's chain, or None if nobody is found.
        confidence: the chance that the speaker is right; 0 if there is none.
        rule: the rule of the model that found the speaker, or "hint".
    """

    start: int
    end: int
    speaker: int | None
    confidence: float
    rule: str | None = None

    @property
    def span(self) -> Span:
        return self.start, self.end

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
