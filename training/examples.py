"""Annotated passages, as a network learns from them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from cocktail.arrays import Floats, Ints


class Gold(NamedTuple):
    first: int
    last: int
    chain: int
    type: str = ""


class Choice(NamedTuple):
    """Of GAP or WinoGrande: a pronoun, and two phrases that are right or wrong for it."""

    pronoun: int
    names: list[tuple[int, int, bool]]


class Lesson(NamedTuple):
    """A teacher's outputs, by the names of its manifest: a row for each scheme, by word."""

    choices: dict[str, Ints]
    chances: dict[str, Floats]
    vectors: Floats


@dataclass(frozen=True)
class Example:
    """A passage. Lists are by word; a corpus leaves empty what it does not annotate."""

    words: list[str]
    sentence_starts: list[bool]
    paragraph_starts: list[bool]
    speakers: list[str | None]
    tags: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)  # a root is its own head
    relations: list[str] = field(default_factory=list)
    gold_syntax: bool = False  # else it is the bundled network's
    mentions: dict[str, list[Gold]] = field(default_factory=dict)  # by scheme
    quotations: list[Gold] = field(default_factory=list)  # with their speakers' LitBank chains
    groups: dict[int, list[int]] = field(default_factory=dict)  # GUM's chains, and their members'
    choice: Choice | None = None
    swapped: bool = False
    all_starts: bool = True  # else the parser finds the rest
    teachable: bool = True
    narrative: bool = False
    lesson: Lesson | None = None

    @property
    def labelled(self) -> bool:
        return bool(self.gold_syntax or self.mentions or self.choice)

    def chunks(self, size: int) -> Iterator["Example"]:
        """Parts of about equal size, cut at sentence starts."""
        total = len(self.words)
        count = max(round(total / size), 1)
        starts = [place for place, start in enumerate(self.sentence_starts) if start] + [total]
        cuts = sorted({starts[bisect_left(starts, total * n // count)] for n in range(count + 1)})
        return (self.cut(start, end) for start, end in pairwise(cuts))

    def cut(self, start: int, end: int) -> "Example":
        """The part between two sentence starts, as if it were the whole text."""

        def within(golds: list[Gold]) -> list[Gold]:
            return [
                gold._replace(first=gold.first - start, last=gold.last - start)
                for gold in golds
                if start <= gold.first and gold.last < end
            ]

        part = slice(start, end)
        return replace(
            self,
            words=self.words[part],
            sentence_starts=self.sentence_starts[part],
            paragraph_starts=[True, *self.paragraph_starts[part][1:]],
            speakers=self.speakers[part],
            tags=self.tags[part],
            heads=[min(max(head, start), end - 1) - start for head in self.heads[part]],
            relations=self.relations[part],
            mentions={scheme: within(golds) for scheme, golds in self.mentions.items()},
            quotations=within(self.quotations),
        )
