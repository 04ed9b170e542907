"""Running the commands that the docs give, and printing their figures as Markdown."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any


def run(data: Path, line: str) -> Any:
    """One of the commands that the docs give, run in the data's folder."""
    command = [sys.executable, "-m", "cocktail", *line.split()]
    done = subprocess.run(command, cwd=data, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout or "null")


def run_all(data: Path, lines: Iterable[str]) -> Iterator[tuple[str, Any]]:
    lines = list(lines)
    with ThreadPoolExecutor(2) as pool:
        return zip(
            lines,
            list(pool.map(partial(run, data), (f"{line} --json" for line in lines))),
            strict=True,
        )


def table(header: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"| {header} |\n|" + "---|" * (header.count("|") + 1))
    for row in rows:
        cells = (f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def muc(scores: dict[str, Any]) -> list[float]:
    return [scores["muc"][name] for name in ("precision", "recall", "f1")]
