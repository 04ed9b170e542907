"""An annotated corpus, read once for the many models that are tried on it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.words import Words
from cocktail.document import Document, Markable, in_order
from cocktail.english.pronouns import HE, PRONOUNS, SHE
from cocktail.errors import CocktailError
from cocktail.formats.gap import Question
from cocktail.hints import Hints
from cocktail.learning.cases import Case, prepare, words_of
from cocktail.networks.network import Network
from cocktail.output.chains import as_markables
from cocktail.resolver import Resolver, resolve_document

_FEWEST = 6  # texts: a third to check on, and enough for bootstrapping to hold out another
_MOSTLY = 0.7  # of "he" and "she", which every scheme marks
_TELLING = 0.001  # of the words; where they are rarer, they may be symbols, as "his" is in biology


@dataclass(eq=False)
class Text:
    document: Document
    network: Network
    partial: bool  # whether what is unmarked may still be a mention
    _words: dict[tuple[str, bool], Words] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return len(self.document.tokens or self.document.text.split())

    def words(self, scheme: str, given: bool = False) -> Words:
        key = scheme, given and not self.document.tokens  # raw text is split at given edges
        if key not in self._words:
            self._words[key] = words_of(self.document, self.network, *key)
        return self._words[key]

    def case(self, assumed: Assumptions, given: bool) -> Case:
        words = self.words(assumed.scheme, given)
        return prepare(self.document, self.network, assumed, given, words, self.partial)


def annotated(documents: Sequence[Document]) -> Sequence[Document]:
    for document in documents:
        if isinstance(document.original, Question):
            raise CocktailError(
                f"{document.where}: GAP marks one pronoun a text; learning needs whole chains"
            )
    if not any(chain[1:] for document in documents for chain in document.chains):
        where = documents[0].where if documents else "the corpus"
        raise CocktailError(f"{where}: no coreference chains to learn from")
    return documents


def seems_partial(documents: Sequence[Document]) -> bool:
    forms = "|".join(form for form, pronoun in PRONOUNS.items() if pronoun.fits in (HE, SHE))
    marked: list[bool] = []
    for document in documents:
        starts = {mention.start for mention in document.markables}
        marked += (
            m.start() in starts for m in re.finditer(rf"\b({forms}|He|She)\b", document.text)
        )
    words = sum(document.text.count(" ") for document in documents)
    return len(marked) >= max(10, _TELLING * words) and sum(marked) < _MOSTLY * len(marked)


def corrected(document: Document, resolver: Resolver, hints: Hints) -> Document:
    """With just the chains that a pin touches, before or after it is applied."""
    pinned = {span for pin in hints.for_text(document).pins for span in pin.mentions}
    unpinned = hints.model_copy(update={"pins": ()})
    before, after = (
        as_markables(resolve_document(resolver, document, hints=each).chains)
        for each in (unpinned, hints)
    )
    touched = pinned.union(*(s for c in before if pinned & (s := {m.span for m in c})))
    kept = [chain for chain in after if any(mention.span in touched for mention in chain)]
    alone = pinned - {mention.span for chain in kept for mention in chain}
    return replace(document, chains=in_order([*kept, *([Markable(*span)] for span in alone)]))


def in_pieces(documents: Sequence[Document]) -> list[Document]:
    """Too few documents are cut up, since some must be held out."""
    pieces = -(-_FEWEST // len(documents))
    return [
        part for whole in documents for part in (_cut(whole, pieces) if pieces > 1 else [whole])
    ]


def _cut(document: Document, pieces: int) -> Iterator[Document]:
    text = document.text
    starts = document.sentences or [
        m.end() for m in re.finditer(r"[.!?]\s+(?=[A-Z])|\n\s*\n", text)
    ]
    places = (bisect_left(starts, len(text) * n // pieces) for n in range(1, pieces))
    cuts = sorted({0, *(starts[n] for n in places if n < len(starts)), len(text)})
    for low, high in pairwise(cuts):
        turns = {max(start - low, 0): speaker for start, speaker in document.turns if start < high}
        yield Document(
            document.id,
            text[low:high],
            tuple((a - low, b - low) for a, b in document.tokens if low <= a < high),
            tuple(start - low for start in document.sentences if low <= start < high),
            tuple(start - low for start in document.paragraphs if low <= start < high),
            tuple(turns.items()),
            in_order(
                [
                    Markable(m.start - low, m.end - low)
                    for m in chain
                    if low <= m.start < m.end <= high
                ]
                for chain in document.chains
            ),
            document.source,
        )
