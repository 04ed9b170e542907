"""Results on standard output; progress and messages on standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from cocktail.output.safety import visible

Item = TypeVar("Item")


def say(message: str) -> None:
    print(f"cocktail: {visible(' '.join(message.splitlines()))}", file=sys.stderr, flush=True)


def show(text: str) -> None:
    from cocktail.files import encode, naming, standard_output  # pydantic would slow --help

    with naming("standard output"):
        standard_output().write(encode(visible(text)) + b"\n")
        standard_output().flush()


def show_json(content: Any) -> None:
    show(json.dumps(content, indent=2))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Fractions are shown as percentages."""
    cells = [list(header)]
    cells += [[f"{100 * v:.2f}" if isinstance(v, float) else str(v) for v in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        numbers = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        show("  ".join([first.ljust(widths[0]), *numbers]).rstrip())


@contextmanager
def progress(
    description: str, total: int | None, shown: bool = True
) -> Iterator[Callable[[], None]]:
    """A bar, on a terminal only. Call what it gives after each step."""
    if not (shown and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


def track(items: Sequence[Item], description: str) -> Iterator[Item]:
    with progress(description, len(items)) as advance:
        for item in items:
            yield item
            advance()
