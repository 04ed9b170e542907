"""One command from the corpora to a network's files. Run it again to resume."""

import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal, cast

import torch
import typer
from huggingface_hub import snapshot_download
from typer import Option

from cocktail.networks.base import WEIGHTS_FILE, read_base
from cocktail.networks.manifest import FOLDER
from cocktail.networks.pieces import KINDS_OF_PIECES
from training import corpora
from training.encoder import Dense
from training.export import export, usual_sizes
from training.network import Network
from training.recipes import RECIPES
from training.train import train


def main(
    data: Path,
    network: Literal["small", "large"] = "small",
    output: Annotated[Path | None, Option(help="By default, the package's own folder.")] = None,
    checkpoints: Path = Path("build"),
    steps: Annotated[int | None, Option(help="Of each stage; by default, the recipe's.")] = None,
    examples: Annotated[int | None, Option(help="The most to take from each corpus.")] = None,
    seed: int = 1,
) -> None:
    stages = (replace(stage, steps=steps or stage.steps) for stage in RECIPES[network].stages)
    recipe = replace(RECIPES[network], stages=tuple(stages))
    base = Path(snapshot_download(recipe.base, allow_patterns=[WEIGHTS_FILE, *recipe.vocabulary]))
    output = output or FOLDER / network
    for folder in (output, checkpoints):
        folder.mkdir(parents=True, exist_ok=True)
    if not recipe.adapted:
        shutil.copyfile(base / recipe.vocabulary[0], output / "pieces.txt")
    pieces = KINDS_OF_PIECES[recipe.pieces](base if recipe.adapted else output)
    torch.manual_seed(seed)
    learner = Network(recipe, read_base(base / WEIGHTS_FILE, recipe.prefix, recipe.layers))
    names = {name for stage in recipe.stages for name in stage.shares}
    passages = {name: list(islice(corpora.load(data, name), examples)) for name in names}
    # Those that are seen often are parsed once, and the rest when they are due.
    passages |= {name: list(map(corpora.parsed, passages[name])) for name in ("litbank", "gap")}
    sample = passages["gum"][::10]
    if recipe.adapted and not torch.cuda.is_available():
        for name, usual in usual_sizes(learner, pieces, sample).items():
            cast(Dense, learner.encoder.get_submodule(name)).use_integers(usual)
    train(learner.train(), passages, pieces, checkpoints / f"{network}.pt", seed)
    export(learner, base, pieces, sample, output)


if __name__ == "__main__":
    typer.run(main)
