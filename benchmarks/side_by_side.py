"""Speed against another checkout, such as an earlier release. The two take turns, on one core."""

import json
import os
import resource
import subprocess
import sys
from collections import Counter
from pathlib import Path

import typer

from cocktail.formats.inputs import read_documents


def seconds(source: Path, records: str, *options: str) -> float:
    line = [sys.executable, "-m", "cocktail", "resolve", "--from", "jsonl", "--to", "json"]
    environment = os.environ | {"PYTHONPATH": str(source / "src")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(
        [*line, *options], input=records.encode(), env=environment, capture_output=True, check=True
    )
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main(corpus: Path, other: Path, every: int = 4) -> None:
    documents = read_documents([corpus])[::every]
    ours = Path(__file__).parent.parent
    runs = {"other": (other,), "small": (ours,), "large": (ours, "--network", "large")}
    spent: Counter[str] = Counter()
    for half in (documents[::2], documents[1::2]):
        records = "".join(json.dumps({"text": document.text}) + "\n" for document in half)
        for name, (source, *options) in runs.items():
            start_up = seconds(Path(source), '{"text": "Ada left."}', *map(str, options))
            spent[name] += seconds(Path(source), records, *map(str, options)) - start_up
    words = sum(len(document.tokens) for document in documents)
    for name, taken in spent.items():
        print(f"{name:6} {words / taken:6.0f} words/s, {spent['other'] / taken:.2f} of the other's")


if __name__ == "__main__":
    typer.run(main)
