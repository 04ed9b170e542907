"""Tables in CSV: a row a mention, or a row a quotation."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from cocktail.output.annotated import Annotated
from cocktail.output.safety import as_cell

HEADERS = {
    "csv": (
        *("document", "start", "end", "text", "kind", "chain", "name", "type", "confidence"),
        *("rule", "paragraph", "sentence", "speaker", "sentence_text"),
    ),
    "quotations": (
        *("document", "start", "end", "paragraph", "sentence", "speaker", "name", "confidence"),
        *("rule", "text"),
    ),
}
_CONTEXT = 400  # characters of a sentence, on either side of a mention


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    written = io.StringIO()
    inert = ([as_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(written, lineterminator="\n").writerows(inert)
    return written.getvalue()


def header(to: str) -> str:
    return as_csv([HEADERS[to]])


def rows(annotated: Annotated, to: str) -> str:
    return as_csv(_mentions(annotated) if to == "csv" else _quotations(annotated))


def _numbers(annotated: Annotated, place: int) -> tuple[int, int]:
    """Of the paragraph and of the sentence, from 1."""
    sentences, paragraphs = annotated.divisions
    return max(bisect_right(paragraphs, place), 1), max(bisect_right(sentences, place), 1)


def _mentions(annotated: Annotated) -> Iterator[Sequence[object]]:
    text, names = annotated.text, annotated.names
    edges = [0, *annotated.divisions.sentences[1:], len(text)]
    said = annotated.outermost_quotations
    mentions = [(mention, chain) for chain in annotated.chains for mention in chain.mentions]
    for mention, chain in sorted(mentions, key=lambda pair: (pair[0].start, -pair[0].end)):
        (start, end), link = mention.span, mention.link
        paragraph, sentence = _numbers(annotated, start)
        low, high = max(edges[sentence - 1], start - _CONTEXT), min(edges[sentence], end + _CONTEXT)
        last = bisect_right(said, start, key=lambda quotation: quotation.start) - 1
        speaker = names.get(said[last].speaker) if last >= 0 and start < said[last].end else None
        yield (
            *(annotated.id, start, end, mention.text, mention.kind, chain.id, chain.name),
            *(chain.type, link and link.confidence, link and " ".join(link.heuristics[:1])),
            *(paragraph, sentence, speaker, " ".join(text[low:high].split())),
        )


def _quotations(annotated: Annotated) -> Iterator[Sequence[object]]:
    for each in annotated.quotations:
        yield (
            *(annotated.id, *each.span, *_numbers(annotated, each.start), each.speaker),
            *(annotated.names.get(each.speaker), each.confidence, each.rule),
            " ".join(annotated.text[each.start : each.end].split()),
        )
