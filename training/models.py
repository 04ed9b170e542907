"""The recipe of the three shipped models, in the commands that users have.

Evidence is counted only on documents that the network never saw.
"""

import subprocess
import sys
from pathlib import Path

import typer

from cocktail.heuristics.model import FOLDER, SHIPPED
from training.splits import split_gum, split_litbank


def recipes(data: Path) -> dict[str, list[object]]:
    return {
        "general": [*split_gum(data / "ontogum")[1], "--scheme", "ontonotes", "--no-singletons"],
        "muc": [*split_gum(data / "gum")[1], "--scheme", "muc", "--no-singletons"],
        "literary": [*split_litbank(data / "litbank")[1], "--scheme", "litbank", "--singletons"],
    }


def main(data: Path, only: str = "") -> None:
    raw = [data / "books", data / "ewt" / "train.conllu", data / "gap" / "gap-development.tsv"]
    unlabelled = [argument for path in raw for argument in ("--unlabelled", path)]
    for name in [only] if only else SHIPPED:
        plot = ["--plot", "docs/learning-curve.svg"] * (name == "general")
        arguments = [*recipes(data)[name], *unlabelled, *plot, "-o", FOLDER / f"{name}.toml"]
        command = [sys.executable, "-m", "cocktail", "bootstrap", "--model", "seeds"]
        subprocess.run([*command, *map(str, arguments)], check=True)


if __name__ == "__main__":
    typer.run(main)
