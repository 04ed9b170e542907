"""The words of a document, with their syntax."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cocktail.arrays import Flags, Ints, flags
from cocktail.document import Document, Span
from cocktail.english import tags
from cocktail.english.labels import RELATIONS, TAGS
from cocktail.english.spelling import plain
from cocktail.formats.layout import blanked, layout_of
from cocktail.formats.tokenised import split_at
from cocktail.networks.network import Network
from cocktail.networks.reading import Reading

SUBJECTS = "nsubj nsubj:pass nsubj:outer"
_STAND_IN = "X"  # what the network reads in place of code, a formula or a URL


@dataclass(frozen=True)
class Words:
    text: str
    forms: list[str]
    start: Ints
    end: Ints
    starts_paragraph: Flags
    labels: list[Span]  # the "Name" of each "Name:" that opens a turn
    network: Network
    reading: Reading
    verbatim: Flags  # for each word, whether it is code, a formula or a URL
    prose: Flags  # for each character
    seams: Sequence[int]  # see `Layout`

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def lower(self) -> list[str]:
        return [plain(form).lower() for form in self.forms]

    @cached_property
    def tags(self) -> list[str]:
        return [TAGS[tag] for tag in self.reading.tag.tolist()]

    @cached_property
    def relations(self) -> list[str]:
        return [RELATIONS[relation] for relation in self.reading.relation.tolist()]

    @cached_property
    def heads(self) -> list[int]:
        return list(self.reading.head.tolist())

    @cached_property
    def sentence(self) -> Ints:
        numbers: Ints = self.reading.starts_sentence.cumsum(dtype=np.int32) - 1
        return numbers

    @cached_property
    def paragraph(self) -> Ints:
        return self.starts_paragraph.cumsum(dtype=np.int32)

    def tagged(self, chosen: frozenset[str]) -> Flags:
        return _among(TAGS, chosen)[self.reading.tag]

    def attached_as(self, relations: str) -> Flags:
        return _among(RELATIONS, frozenset(relations.split()))[self.reading.relation]

    def among(self, listed: frozenset[str]) -> Flags:
        return np.fromiter(map(listed.__contains__, self.lower), bool, len(self))

    def child(self, which: Flags) -> Ints:
        """For each word, its first dependent of those marked, or -1."""
        children = np.full(len(self), -1, np.int32)
        marked = np.flatnonzero(which)[::-1]
        children[self.reading.head[marked]] = marked
        return children

    @cached_property
    def subject(self) -> Ints:
        """For each predicate, the head of its subject, stated or understood; else -1."""
        head = self.reading.head
        subject = self.child(self.attached_as(SUBJECTS))
        relative = (
            (subject >= 0)
            & self.tagged(tags.RELATIVE_SUBJECT)[subject]
            & self.attached_as("acl:relcl")
        )
        subject = np.where(relative, head, subject)
        controller = np.where(
            self.attached_as("xcomp"), self.child(self.attached_as("obj iobj"))[head], -1
        )
        inherits = self.attached_as("conj xcomp advcl") & ~self.tagged(tags.NOMINAL)
        for _ in range(3):
            understood = np.where(controller >= 0, controller, subject[head])
            subject = np.where((subject < 0) & inherits, understood, subject)
        return subject

    @cached_property
    def ambiguous_her(self) -> Flags:
        """In "sent her money", the parse may be wrong that "her" is an object."""
        before_noun = np.append(self.tagged(tags.COMMON_NOUN)[1:], False)
        return flags(self.among(frozenset({"her"})) & self.attached_as("iobj") & before_noun)

    def is_prose(self, start: int, end: int) -> bool:
        """Whether the span holds no markup, code, formula or URL."""
        cut = bisect_right(self.seams, start) < bisect_left(self.seams, end)
        return not cut and bool(self.prose[start:end].all())

    def extent(self, span: Span) -> tuple[int, int]:
        """The first and last word that a span touches."""
        first = min(int(self.end.searchsorted(span[0], "right")), len(self) - 1)
        return first, max(int(self.start.searchsorted(span[1])) - 1, first)


@cache
def _among(labels: tuple[str, ...], chosen: frozenset[str]) -> Flags:
    marked = np.zeros(len(labels), bool)
    marked[[labels.index(label) for label in chosen]] = True
    return marked


def read_words(
    document: Document, network: Network, scheme: str, edges: Iterable[Span] = (), threads: int = 1
) -> Words:
    """Given tokens and sentences are kept. Raw text is also split at the edges of `edges`."""
    text, layout, edges = document.text, layout_of(document), list(edges)
    hidden, verbatim = _covered(layout.markup, len(text)), _covered(layout.verbatim, len(text))
    spans = document.tokens or split_at(
        blanked(text, layout.verbatim, "x"), [*edges, *layout.verbatim]
    )
    tokens = np.array(spans, np.int32).reshape(-1, 2)
    markup = hidden[tokens[:, 0]] & hidden[tokens[:, 1] - 1]
    tokens = tokens if edges and markup.all() else tokens[~markup]
    start, end = tokens.T.copy()
    forms = [text[low:high] for low, high in tokens.tolist()]

    def mark(offsets: Iterable[int]) -> Flags:
        marked = np.zeros(len(forms) + 1, bool)
        marked[end.searchsorted([0, *offsets], "right")] = True
        return marked[:-1]

    paragraphs = mark([*(document.paragraphs or layout.paragraphs), *dict(document.turns)])
    known = mark(document.sentences) if document.sentences else paragraphs
    opaque = verbatim[start]
    read = [_STAND_IN if odd else form for form, odd in zip(forms, opaque.tolist(), strict=True)]
    reading = network.read(read, known, paragraphs, bool(document.sentences), scheme, threads)
    prose = ~(hidden | verbatim)
    labels, seams = list(layout.labels), layout.seams
    return Words(
        text, forms, start, end, paragraphs, labels, network, reading, opaque, prose, seams
    )


def _covered(spans: Iterable[Span], size: int) -> Flags:
    covered = np.zeros(size, bool)
    for low, high in spans:
        covered[low:high] = True
    return covered
