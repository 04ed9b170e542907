"""What the page and the tables are made from: a result, new or stored, or a corpus's marks."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

from cocktail.hints import Hints, checksum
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

    @cached_property
    def names(self) -> dict[int | None, str]:
        """Of the chains, by id."""
        return {chain.id: chain.name for chain in self.chains}

    @cached_property
    def outermost_quotations(self) -> list[Quotation]:
        outermost: list[Quotation] = []
        for each in sorted(self.quotations, key=lambda each: (each.start, -each.end)):
            if not outermost or each.start >= outermost[-1].end:
                outermost.append(each)
        return outermost


def chains_checksum(chains: Iterable[Chain]) -> str:
    """It tells whether somebody has corrected a stored result since its text was rewritten."""
    return checksum(json.dumps([[c.name, [m.span for m in c.mentions]] for c in chains]))
