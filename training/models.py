"""The recipe of the shipped models, in the commands that users have.

Evidence is counted only on documents that the networks never saw.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from cocktail.heuristics.model import FOLDER, SHIPPED, Model, Setting, load_model
from training.splits import split_gum, split_litbank

_NOT_THE_PAPERS = ("group", "none-alone")  # assumptions that make links of their own
_BOOTSTRAPPED = ("muc",)  # on dev, the others gain nothing from learned rules
_THRESHOLDS: dict[str, dict[Setting, float]] = {
    "literary": {"predicted": 0.24},  # chosen on LitBank dev
    "paper": {"predicted": 0.2, "predicted-rules": 0.2},  # no rule lowers the line for pronouns
}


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
    return seeds.model_copy(update={"heuristics": kept})


def starting_model(name: str) -> Model:
    seeds = load_model("seeds")
    start = papers_own(seeds) if name == "paper" else seeds
    return start.model_copy(update={"thresholds": seeds.thresholds | _THRESHOLDS.get(name, {})})


def main(data: Path, only: str = "", networks: str = "small,large") -> None:
    """`small` starts a model afresh, and `large` adds its counts to what is there."""
    for name in [only] if only else SHIPPED:
        for network in networks.split(","):
            fresh = network == "small"
            command = "bootstrap" if fresh and name in _BOOTSTRAPPED else "train"
            with tempfile.TemporaryDirectory() as scratch:
                start = Path(scratch) / "start.toml"
                (starting_model(name) if fresh else load_model(name)).save(start)
                files = "--model", start, "-o", FOLDER / f"{name}.toml"
                _run(command, *recipes(data)[name], "--network", network, *files)


def _run(*arguments: object) -> None:
    # Some of these documents may not be learned into the weights of a network that is shipped.
    line = [sys.executable, "-m", "cocktail", *map(str, arguments), "--no-tune", "--no-check"]
    subprocess.run(line, check=True)


if __name__ == "__main__":
    typer.run(main)
