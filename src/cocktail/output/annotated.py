"""What the page and the tables are made from: a result, new or stored, or a corpus's marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Self

from cocktail.hints import Hints
from cocktail.output.chains import Chain
from cocktail.output.quotations import Quotation

if TYPE_CHECKING:  # conversion never loads the network
    from cocktail.analysis.words import Words


class Divisions(NamedTuple):
    """Where each sentence and each paragraph starts."""

    sentences: Sequence[int] = ()
    paragraphs: Sequence[int] = ()

    @classmethod
    def of(cls, words: "Words") -> Self:
        marks = words.reading.starts_sentence, words.starts_paragraph
        return cls(*(words.start[marked].tolist() for marked in marks))


@dataclass(frozen=True)
class Annotated:
    id: str
    text: str
    chains: Sequence[Chain]
    quotations: Sequence[Quotation] = ()
    divisions: Divisions = field(default_factory=Divisions)
    descriptions: Mapping[str, str] = field(default_factory=dict)  # of the rules, by name
    hints: Hints = field(default_factory=Hints)  # those that it was made with
