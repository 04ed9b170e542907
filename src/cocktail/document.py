"""The document model that every stage shares. All offsets count code points of the text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Literal, NamedTuple, TypeAlias

from cocktail.errors import CocktailError

Span: TypeAlias = tuple[int, int]  # the end is exclusive
Change: TypeAlias = tuple[int, int, str]  # a span, and the text that takes its place

LONGEST_DOCUMENT = 20_000_000  # characters
DEEPEST_MENTIONS = 100  # over one word; the work of writing them grows as the square of this


@dataclass(frozen=True)
class Markable:
    """A mention as a corpus records it."""

    start: int
    end: int
    parts: tuple[Span, ...] = ()  # only where it is discontinuous
    empty_node: int = 0  # for a mention with no words: which of the empty nodes at `start`, from 1
    head: Span | None = None
    minimal: tuple[Span, ...] = ()  # MUC's MIN and its alternatives
    optional: bool = False
    type: str = ""
    members: tuple[Span, ...] = ()  # on a group's first mention: one mention of each member

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def place(self) -> tuple[int, int, int, tuple[Span, ...]]:
        """Sorts in reading order, outer before inner; equal for mentions of the same words."""
        return self.start, -self.end, self.empty_node, self.parts


Chains: TypeAlias = tuple[tuple[Markable, ...], ...]


def in_order(chains: Iterable[Iterable[Markable]]) -> Chains:
    """Chains that start with one mention keep their given order, as in the reference scorer."""
    ordered = (tuple(sorted(chain, key=lambda mention: mention.place)) for chain in chains)
    return tuple(sorted(filter(None, ordered), key=lambda chain: chain[0].place))


def check_depth(depth: int, place: str) -> None:
    if depth > DEEPEST_MENTIONS:
        raise CocktailError(
            f"{place}: over the limit of {DEEPEST_MENTIONS} mentions that nest or overlap"
        )


def check_overlap(spans: Iterable[Span], place: str) -> None:
    steps = sorted(step for start, end in spans for step in ((start, 1), (end, -1)))
    check_depth(max(accumulate(change for _, change in steps), default=0), place)


BlockKind: TypeAlias = Literal["paragraph", "heading", "item", "cell", "turn"]


class Block(NamedTuple):
    """A stretch of prose. No sentence runs from one into the next."""

    kind: BlockKind
    start: int
    end: int


@dataclass(frozen=True)
class Layout:
    """A text's blocks, and its spans that are not prose: these get no mention and no edit."""

    blocks: tuple[Block, ...] = ()
    markup: tuple[Span, ...] = ()  # no part of any sentence: marks, fenced code, front matter
    verbatim: tuple[Span, ...] = ()  # each one word of its sentence: code, a formula or a URL
    labels: tuple[Span, ...] = ()  # the "Name" of each "Name:" that opens a turn
    seams: tuple[int, ...] = ()  # where the source has markup that the text leaves out, in order

    @property
    def paragraphs(self) -> list[int]:
        """Where each block starts. A speaker's label stands apart from what is said."""
        return [*(block.start for block in self.blocks), *(end for _, end in self.labels)]


@dataclass(frozen=True)
class Document:
    """A text, with whatever its file said about it. What was not given is empty."""

    id: str
    text: str
    tokens: tuple[Span, ...] = ()
    sentences: tuple[int, ...] = ()  # where each starts
    paragraphs: tuple[int, ...] = ()
    turns: tuple[tuple[int, str | None], ...] = ()  # where each speaker takes over
    chains: Chains = ()
    source: str = ""  # the file and line, for messages
    named: bool = True  # False if the id is only the file's name
    fields: Mapping[str, Any] = field(default_factory=dict)  # a JSON record's other keys
    original: object = None  # what its format needs to write it back with all else kept
    part: tuple[str, int] | None = None  # the name and part number by which CoNLL-2012 knows it
    layout: Layout | None = None  # where its format marks it; else it is read from the text
    carrier: object = None  # the page, row or key that held the text, and can hold it rewritten

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST_DOCUMENT:
            raise CocktailError(
                f"{self.where}: {len(self.text):,} characters, over the limit of "
                f"{LONGEST_DOCUMENT:,} for one document; split it"
            )
        check_overlap((mention.span for mention in self.markables), self.where)

    @property
    def where(self) -> str:
        return self.source or self.id

    @property
    def markables(self) -> list[Markable]:
        return [mention for chain in self.chains for mention in chain]

    @property
    def mention_spans(self) -> list[Span]:
        """In reading order, so that they say nothing of the chains."""
        return sorted({mention.span for mention in self.markables if mention.start < mention.end})

    def without_chains(self) -> "Document":
        return replace(self, chains=(), fields={}, original=None, carrier=None)
