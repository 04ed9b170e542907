"""A job from its inputs to its output, in input order and constant memory."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice

from cocktail.batch.jobs import Conversion, Task
from cocktail.batch.sinks import File, Mark, Stream
from cocktail.batch.workers import Item, Outcome, outcomes
from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.files import encode


def run(
    job: Conversion,
    documents: Iterable[Document | CocktailError],
    sink: Stream | File,
    report: Callable[[Outcome], None],
    jobs: int = 1,
    scheduler: str | None = None,
    keys: Mapping[int, list[list[Span]]] | None = None,
) -> bool:
    """Whether every record was good. `report` hears of each as it is written."""
    marks: deque[Mark] = deque()
    items = _items(job, documents, keys or {}, marks)
    faults = 0
    reached = Mark()
    for item in islice(items, sink.mark.items):
        reached = marks.popleft()
        faults += isinstance(item, CocktailError)
        report(Outcome(error=str(item) if isinstance(item, CocktailError) else ""))
    if reached != sink.mark:
        raise CocktailError(f"{sink.name}: cannot resume: the input or the options have changed")
    opening, ending = job.frame()
    with closing(outcomes(job, items, jobs, scheduler)) as stream:
        for outcome in stream:
            reached = marks.popleft()
            sink.write(opening * (reached.items == 1) + outcome.text, reached)
            faults += bool(outcome.error)
            report(outcome)
    if faults and faults == reached.items:
        sink.discard()
    else:
        sink.write(opening * (not reached.items) + ending, None)
        sink.finish()
    return not faults


def _items(
    job: Conversion,
    documents: Iterable[Document | CocktailError],
    keys: Mapping[int, list[list[Span]]],
    marks: deque[Mark],
) -> Iterator[Item]:
    checksum, ordinal = zlib.crc32(encode(repr((job, keys)))), 0
    for count, document in enumerate(documents, 1):
        if isinstance(document, CocktailError):
            marks.append(Mark(count, checksum := zlib.crc32(b"fault", checksum)))
            yield document
        else:
            content = document.id, document.text, document.fields, document.mention_spans
            marks.append(Mark(count, checksum := zlib.crc32(encode(repr(content)), checksum)))
            yield Task(ordinal, document, keys.get(ordinal))
            ordinal += 1
