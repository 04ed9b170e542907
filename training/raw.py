"""Unlabelled text as passages, for a teacher to label."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cocktail.document import Document
from cocktail.english.tokens import sure_sentence_starts
from cocktail.formats.inputs import read_documents
from cocktail.formats.layout import blanked, layout_of
from cocktail.formats.tokenised import split_at
from training.examples import Example

PASSAGE = 800  # words, about those of a document of GUM
_OPENING = 4000  # words; LitBank's labels are of a book's first 2,000
_MOST_OF_A_BOOK = 60_000
_MEASURED_ON = ("pride_and_prejudice", "alices_adventures", "the_awakening")  # PDNC has them


def records(data: Path, *names: str) -> Iterator[Example]:
    documents = read_documents([data / "raw" / f"{name}.jsonl" for name in names])
    for number, document in enumerate(documents):
        yield from unlabelled(document, with_labels=number % 3 == 0).chunks(PASSAGE)


def books(data: Path) -> Iterator[Example]:
    for path in sorted((data / "books").glob("*.txt")):
        if not any(title in path.name for title in _MEASURED_ON):
            (book,) = read_documents([path])
            parts = list(replace(unlabelled(book), narrative=True).chunks(PASSAGE))
            yield from parts[_OPENING // PASSAGE :][: _MOST_OF_A_BOOK // PASSAGE]


def unlabelled(document: Document, with_labels: bool = True) -> Example:
    """Its words as the resolver reads them. The "Name:" of a turn may be left out, as GUM's is."""
    layout = layout_of(document)
    hidden = [*layout.markup, *(() if with_labels else layout.labels)]
    text = blanked(blanked(document.text, layout.verbatim, "x"), hidden)
    tokens, opaque = split_at(text, layout.verbatim), {start for start, _ in layout.verbatim}
    words = ["X" if start in opaque else text[start:end] for start, end in tokens]
    offsets = [start for start, _ in tokens]
    paragraphs = np.zeros(len(words) + 1, bool)
    paragraphs[[bisect_left(offsets, offset) for offset in (0, *layout.paragraphs)]] = True
    voices = [None, *(document.text[start:end] for start, end in layout.labels)]
    turns = np.searchsorted([start for start, _ in layout.labels], offsets, "right")
    passage = Example(
        words,
        (sure_sentence_starts(words) | paragraphs[:-1]).tolist(),
        paragraphs[:-1].tolist(),
        [voices[turn] for turn in turns],
    )
    return replace(passage, all_starts=False)
