"""The recipe of the shipped models, in the commands that users have.

Evidence is counted only on documents that the networks never saw.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from cocktail.heuristics.model import FOLDER, SHIPPED, Model, load_model
from training.splits import split_gum, split_litbank

_NOT_THE_PAPERS = ("group", "none-alone")  # assumptions that make links of their own


def recipes(data: Path) -> dict[str, list[object]]:
    general = [*split_gum(data / "ontogum")[1], "--scheme", "ontonotes", "--no-singletons"]
    return {
        "general": general,
        "muc": [*split_gum(data / "gum")[1], "--scheme", "muc", "--no-singletons"],
        "literary": [*split_litbank(data / "litbank")[1], "--scheme", "litbank", "--singletons"],
        "paper": general,
    }


def papers_own(seeds: Model) -> Model:
    """The paper's heuristics, with the assumptions that find and describe mentions."""
    kept = tuple(
        h
        for h in seeds.heuristics
        if h.origin == "paper" or (h.effect == "assume" and h.test not in _NOT_THE_PAPERS)
    )
    # With so few rules no link is sure, and no rule lowers the line for pronouns.
    lines = seeds.thresholds | {"predicted": 0.2, "predicted-rules": 0.2}
    return seeds.model_copy(update={"heuristics": kept, "thresholds": lines})


def main(data: Path, only: str = "") -> None:
    for name in [only] if only else SHIPPED:
        with tempfile.TemporaryDirectory() as scratch:
            start, counted = Path(scratch) / "start.toml", Path(scratch) / "counted.toml"
            seeds = load_model("seeds")
            (papers_own(seeds) if name == "paper" else seeds).save(start)
            corpus = recipes(data)[name]
            _run(
                "train" if name == "paper" else "bootstrap",
                *corpus,
                "--model",
                start,
                "-o",
                counted,
            )
            shipped = FOLDER / f"{name}.toml"
            _run("train", *corpus, "--network", "large", "--model", counted, "-o", shipped)


def _run(*arguments: object) -> None:
    # Some of these documents may not be learned into the weights of a network that is shipped.
    line = [sys.executable, "-m", "cocktail", *map(str, arguments), "--no-tune", "--no-check"]
    subprocess.run(line, check=True)


if __name__ == "__main__":
    typer.run(main)
