"""A job from its inputs to its output, in input order and constant memory."""

import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import fields
from itertools import islice

from cocktail import __version__
from cocktail.batch.jobs import Conversion, Task
from cocktail.batch.sinks import File, Mark, Stream
from cocktail.batch.workers import Item, Outcome, outcomes
from cocktail.document import Document, Span
from cocktail.errors import CocktailError
from cocktail.files import encode, warn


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
    with closing(sink):
        reached = _catch_up(items, marks, sink, report)
        opening, ending = job.frame()
        with closing(outcomes(job, items, jobs, scheduler)) as stream:
            for outcome in stream:
                reached = marks.popleft()._replace(faults=reached.faults + bool(outcome.error))
                sink.write(opening * (reached.items == 1) + outcome.text, reached)
                report(outcome)
        if reached.faults and reached.faults == reached.items:
            sink.discard()
        else:
            sink.write(opening * (not reached.items) + ending, None)
            sink.finish()
    return not reached.faults


def _catch_up(
    items: Iterator[Item],
    marks: deque[Mark],
    sink: Stream | File,
    report: Callable[[Outcome], None],
) -> Mark:
    """Pass over what an earlier run has written, if it is still the same."""
    reached, unread = Mark(), 0
    for item in islice(items, sink.mark.items):
        reached = marks.popleft()
        unread += isinstance(item, CocktailError)
        report(Outcome(error=str(item) if isinstance(item, CocktailError) else ""))
    if reached._replace(faults=sink.mark.faults) != sink.mark:
        raise CocktailError(f"{sink.name}: cannot resume: the input or the options have changed")
    if failed := sink.mark.faults - unread:
        warn(f"{sink.name}: lacks documents that failed before the job was cut short ({failed})")
    return sink.mark


def _items(
    job: Conversion,
    documents: Iterable[Document | CocktailError],
    keys: Mapping[int, list[list[Span]]],
    marks: deque[Mark],
) -> Iterator[Item]:
    checksum, ordinal = zlib.crc32(encode(repr((__version__, job, keys)))), 0
    ids: set[str] = set()
    for count, document in enumerate(documents, 1):
        if isinstance(document, CocktailError):
            marks.append(Mark(count, checksum := zlib.crc32(b"fault", checksum)))
            yield document
        else:
            if job.to in ("conll", "conllu", "muc"):  # their scorers pair documents by name
                if document.id in ids:
                    warn(f"{document.where}: a second document named {document.id!r}")
                ids.add(document.id)
            content = [getattr(document, f.name) for f in fields(document) if f.name != "source"]
            marks.append(Mark(count, checksum := zlib.crc32(encode(repr(content)), checksum)))
            yield Task(ordinal, document, keys.get(ordinal))
            ordinal += 1
