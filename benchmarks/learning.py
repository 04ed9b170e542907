"""Every figure of docs/learning.md, as Markdown. Name sections to get just those."""

import tempfile
import time
from pathlib import Path
from random import Random
from statistics import mean
from typing import Annotated

import typer

from benchmarks.running import muc, run, run_all, table
from cocktail.heuristics.model import load_model
from training.splits import split_gum

BARE = "--gold-mentions --rules-only"
RAW = ("raw/news.jsonl", "raw/wikipedia-articles.jsonl", "raw/meetings.jsonl", "ewt/train.conllu")
UNLABELLED = " ".join(f"--unlabelled {path}" for path in RAW) + " --words 100000"


def _table_4(data: Path, options: str, rows: tuple[str, ...]) -> None:
    s = run(data, f"crossval ontogum/dev ontogum/test {options} --json")
    half = s["parts"]["ontogum/test"]
    cells = ([row, *muc(s[row]), s[row]["conll"], *muc(half[row])] for row in rows)
    table("row | P | R | F | CoNLL | test half: P | R | F", cells)


def paper(data: Path, _scratch: str) -> None:
    _table_4(data, f"--model paper {BARE}", ("heuristics", "combined", "bootstrapped", "literal"))


def seeds(data: Path, _scratch: str) -> None:
    _table_4(data, f"{BARE} --rounds 3", ("heuristics", "combined", "bootstrapped"))


def curve(data: Path, scratch: str) -> None:
    """Draws the learning curve, and lists the linking rules that were learned."""
    plot = Path("docs/learning-curve.svg").resolve()
    line = f"bootstrap ontogum/dev --model paper {BARE} --no-tune --no-check --plot {plot}"
    run(data, f"{line} -o {scratch}/own.toml")
    rules = load_model(f"{scratch}/own.toml").heuristics[len(load_model("paper").heuristics) :]
    table("rule | when", ([h.name, ", ".join(h.when)] for h in rules if h.proposes))
    print(f"and {sum(not h.proposes for h in rules)} cues\n")


def unlabelled(data: Path, scratch: str) -> None:
    """Five documents are drawn, three times, from those that the network never saw."""
    unseen, rows = split_gum(data / "ontogum")[1], []
    for draw in range(3):
        line = (
            f"bootstrap {' '.join(map(str, Random(draw).sample(unseen, 5)))} --model paper {BARE}"
        )
        for name, option in (("without", ""), ("with", UNLABELLED)):
            run(data, f"{line} {option} -o {scratch}/{name}.toml")
        lines = (
            f"evaluate ontogum/dev {BARE} --model {scratch}/{n}.toml" for n in ("without", "with")
        )
        rows.append([s["muc"]["f1"] for _, s in run_all(data, lines)])
    listed = [[number, *row] for number, row in enumerate(rows, 1)]
    table("draw | MUC F without | with", [*listed, ["mean", *map(mean, zip(*rows, strict=True))]])


def _adapted(data: Path, scratch: str, corpus: str, tested: str, options: str = "") -> list[object]:
    began = time.monotonic()
    run(data, f"train {corpus} {options} -o {scratch}/own.toml")
    seconds = round(time.monotonic() - began)
    lines = (f"evaluate {tested} --model {model}" for model in ("general", f"{scratch}/own.toml"))
    return [*(s["conll"] for _, s in run_all(data, lines)), seconds]


def _craft(data: Path, scratch: str, articles: int) -> None:
    first = Path(scratch) / "first.jsonlines"
    first.write_bytes(
        b"".join((data / "craft/train.jsonlines").read_bytes().splitlines(True)[:articles])
    )
    row = _adapted(data, scratch, str(first), "craft/dev.jsonlines")
    table("CRAFT articles | before | after | seconds", [[articles, *row]])


def craft10(data: Path, scratch: str) -> None:
    _craft(data, scratch, 10)


def craft60(data: Path, scratch: str) -> None:
    _craft(data, scratch, 60)


def essays(data: Path, scratch: str) -> None:
    """A domain that the model knows already."""
    corpus = " ".join(map(str, sorted((data / "ontogum/train").glob("GUM_essay*"))))
    table("before | after | seconds", [_adapted(data, scratch, corpus, "ontogum/dev")])


SECTIONS = {f.__name__: f for f in (paper, seeds, curve, unlabelled, craft10, craft60, essays)}


def main(data: Path, sections: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in sections or SECTIONS:
        print(f"## {name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[name](data.resolve(), scratch)


if __name__ == "__main__":
    typer.run(main)
