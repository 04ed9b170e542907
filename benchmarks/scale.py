"""Time and memory of the command: from a cold start, on a book, in parallel, on hard input."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typer

from cocktail.formats.inputs import read_documents

HARD = {
    "no sentence ends": lambda n: "the cat saw a dog and " * (n // 6),
    "one word": lambda n: "a" * 10 * n,
    "pronouns": lambda n: "he she it they " * (n // 4),
    "nested brackets": lambda n: "(" * (n // 2) + "he" + ")" * (n // 2),
    "quotation marks": lambda n: '"I" ' * (n // 3),
    "distinct names": lambda n: " ".join(f"Ann {_name(k)} left." for k in range(n // 4)),
    "control characters": lambda n: "he\x01\x1b[0m\x7f " * (n // 3),
    "other languages": lambda n: "他说他很好。Он сказал, что устал. " * (n // 8),
}


def _name(number: int) -> str:
    return "B" + "".join("aeioulmnrs"[int(digit)] for digit in str(number))


def measure(*arguments: object) -> tuple[float, float]:
    """The seconds and megabytes of one run."""
    began = time.monotonic()
    command = [sys.executable, "-m", "cocktail", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return time.monotonic() - began, usage.ru_maxrss / 1024


def main(data: Path, only: str = "start book jobs hard", network: str = "small") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, results = Path(scratch, "in.txt"), Path(scratch, "out.json")

        def resolve(text: str, *options: object) -> tuple[float, float]:
            source.write_text(text, encoding="utf-8")
            options = "--network", network, *options
            return measure("resolve", source, "--to", "json", "-o", results, *options)

        if "start" in only:
            print(f"--help: {min(measure('--help')[0] for _ in range(3)):.2f} s")
            print(
                f"a short text: {min(resolve('Nora left. She waved.')[0] for _ in range(3)):.2f} s"
            )
        if "book" in only:
            book = (data / "books" / "145_middlemarch.txt").read_text(encoding="utf-8")
            (tenth, _), (whole, memory) = resolve(book[: len(book) // 10]), resolve(book)
            print(
                f"Middlemarch: {whole:.0f} s, {memory:.0f} MB, "
                f"{whole / tenth:.1f} times its first tenth"
            )
        if "jobs" in only:
            texts = [document.text for document in read_documents([data / "ontogum" / "train"])]
            records = "".join(json.dumps({"text": text}) + "\n" for text in texts * 2)
            (alone, _), expected = resolve(records, "--from", "jsonl"), results.read_bytes()
            paired, _ = resolve(records, "--from", "jsonl", "--jobs", 2)
            same = results.read_bytes() == expected
            print(
                f"--jobs 2: {alone / paired:.2f} times as fast ({paired:.0f} s); same bytes: {same}"
            )
        for name, make in HARD.items() if "hard" in only else ():
            (small, _), (large, memory) = resolve(make(20_000)), resolve(make(80_000))
            print(
                f"{name}: {small:.1f} s; four times as much, "
                f"{large / small:.1f} times as long, {memory:.0f} MB"
            )


if __name__ == "__main__":
    typer.run(main)
