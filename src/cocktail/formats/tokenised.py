"""Between lists of tokens, as column formats hold them, and a document's text and offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from cocktail.document import Document, Markable, Span
from cocktail.english.tokens import sure_sentence_starts, tokenize
from cocktail.errors import CocktailError
from cocktail.files import warn
from cocktail.formats.layout import layout_of

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {escape.lower(): bracket for escape, bracket in _ESCAPES.items()}
_ESCAPES |= {"/.": ".", "/?": "?", "/-": "-"}
# JSON can hold these, and a text file cannot: NUL, and half a surrogate pair.
UNWRITABLE = re.compile("[\0\ud800-\udfff]")
STAND_IN = "□"  # the UD validator takes U+FFFD for a fault of encoding


class TextBuilder:
    """Lays tokens out as a text."""

    def __init__(self) -> None:
        self.tokens: list[Span] = []
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""
        self._sentences: list[int] = []
        self._paragraphs: list[int] = []
        self._turns: list[tuple[int, str | None]] = []

    def add(
        self,
        word: str,
        speaker: str | None = None,
        *,
        sentence: bool = False,
        paragraph: bool = False,
        space_after: bool = True,
    ) -> None:
        gap = "\n\n" if paragraph and self.tokens else self._gap
        word = _ESCAPES.get(word, word)
        start = self._length + len(gap)
        self._parts += gap, word
        self._length = start + len(word)
        self._gap = " " if space_after else ""
        self.tokens.append((start, self._length))
        if sentence:
            self._sentences.append(start)
        if paragraph:
            self._paragraphs.append(start)
        speaker = None if speaker in ("", "-", "_") else speaker
        if speaker != (self._turns[-1][1] if self._turns else None):
            self._turns.append((start, speaker))

    def span(self, first: int, last: int) -> Span:
        return self.tokens[first][0], self.tokens[last][1]

    def document(self, name: str, **rest: Any) -> Document:
        given: dict[str, Any] = {
            "sentences": tuple(self._sentences),
            "paragraphs": tuple(self._paragraphs),
        }
        text = "".join(self._parts)
        return Document(name, text, tuple(self.tokens), turns=tuple(self._turns), **given | rest)


def from_sentences(
    sentences: Sequence[Sequence[str]], speakers: Sequence[Sequence[object]] | None, place: str
) -> TextBuilder:
    """`speakers` has an entry for each token."""
    speakers = speakers or [[None] * len(sentence) for sentence in sentences]
    if list(map(len, speakers)) != list(map(len, sentences)):
        raise CocktailError(
            f"{place}: speakers must have one entry for each token of each sentence"
        )
    builder = TextBuilder()
    for words, voices in zip(sentences, speakers, strict=True):
        for index, (word, voice) in enumerate(zip(words, voices, strict=True)):
            if not word.strip():
                raise CocktailError(f"{place}: token {len(builder.tokens)} is blank")
            builder.add(word, None if voice is None else str(voice), sentence=index == 0)
    return builder


class TokenView:
    """A document as sentences of tokens. Raw text is split by rule, and at its mentions' edges."""

    def __init__(self, document: Document) -> None:
        self.document = document
        spans = (span for mention in document.markables for span in mention.parts or [mention.span])
        self.tokens = list(document.tokens) or split_at(document.text, spans)
        self.words = [document.text[start:end] for start, end in self.tokens]
        self._starts = [start for start, _ in self.tokens]
        self._ends = [end for _, end in self.tokens]
        paragraphs = document.paragraphs or layout_of(document).paragraphs
        self.paragraphs = {bisect_left(self._starts, offset) for offset in paragraphs}

    def sentences(self, whole_mentions: bool = False) -> list[range]:
        """With `whole_mentions`, even given sentences are joined where a mention spans them."""
        starts = {bisect_left(self._starts, offset) for offset in self.document.sentences}
        if whole_mentions or not starts:
            if not starts:
                starts = {*sure_sentence_starts(self.words).nonzero()[0].tolist(), *self.paragraphs}
            for mention in self.document.markables:
                first, last = self.extent(mention.span)
                starts.difference_update(range(first + 1, last + 1))
        return [range(*pair) for pair in pairwise(sorted(starts | {0, len(self.words)}))]

    def speaker(self, token: int) -> str | None:
        turn = bisect_right(self.document.turns, self._starts[token], key=lambda turn: turn[0])
        return self.document.turns[turn - 1][1] if turn else None

    def extent(self, span: Span) -> tuple[int, int]:
        """The first and last token that a span touches."""
        return bisect_right(self._ends, span[0]), bisect_left(self._starts, span[1]) - 1


def split_at(text: str, spans: Iterable[Span]) -> list[Span]:
    """The tokens of a text, cut further wherever a span starts or ends inside one."""
    edges = sorted({edge for span in spans for edge in span})
    if not edges:
        return tokenize(text)
    tokens: list[Span] = []
    for start, end in tokenize(text):
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        tokens += pairwise([start, *inside, end])
    return tokens


def report_loss(document: Document, form: str, what: str, mentions: Sequence[Markable]) -> None:
    if mentions:
        example = document.text[mentions[0].start : mentions[0].end][:40]
        warn(f"{document.where}: {form} cannot hold {what} ({len(mentions)}, such as {example!r})")


def writable(document: Document, written: str) -> str:
    """One character stands for one, so offsets hold."""
    text, count = UNWRITABLE.subn(STAND_IN, written)
    if count:
        warn(f"{document.where}: NUL or a lone surrogate is written as {STAND_IN}")
    return text


def fitted(
    document: Document, form: str, *, gaps: bool = False, options: bool = False
) -> list[list[Markable]]:
    """The chains less what a format cannot hold, which is reported.

    `gaps` says that it holds discontinuous mentions, and `options` MUC's MIN and STATUS.
    """
    mentions = document.markables
    empty = [mention for mention in mentions if mention.start == mention.end]
    report_loss(document, form, "mentions with no words: left out", empty)
    if not gaps:
        broken = [mention for mention in mentions if mention.parts]
        report_loss(document, form, "discontinuous mentions: their gaps are filled", broken)
    if not options:
        marked = [mention for mention in mentions if mention.minimal or mention.optional]
        report_loss(document, form, "MIN and STATUS: the mentions are kept without them", marked)
    chains = (
        [m if gaps or not m.parts else replace(m, parts=()) for m in chain if m.start < m.end]
        for chain in document.chains
    )
    return [chain for chain in chains if chain]


def crossing(mentions: Iterable[Markable]) -> list[Markable]:
    """The mentions that must go for the rest to nest."""
    open_ends: list[int] = []
    crossers = []
    for mention in sorted(mentions, key=lambda mention: mention.place):
        while open_ends and open_ends[-1] <= mention.start:
            open_ends.pop()
        if open_ends and mention.end > open_ends[-1]:
            crossers.append(mention)
        else:
            open_ends.append(mention.end)
    return crossers
