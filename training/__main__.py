"""One command from the corpora to the shipped network. Run it again to resume."""

from pathlib import Path

import typer
from huggingface_hub import snapshot_download

from cocktail.networks.network import FOLDER
from cocktail.networks.pieces import Pieces
from training import corpora
from training.export import export
from training.network import BASE_MODEL
from training.train import train


def main(
    data: Path, checkpoint: Path = Path("build/network.pt"), steps: int = 5600, seed: int = 1
) -> None:
    base = Path(snapshot_download(BASE_MODEL, allow_patterns=["model.safetensors", "vocab.txt"]))
    vocabulary = FOLDER / "pieces.txt"
    vocabulary.write_bytes((base / "vocab.txt").read_bytes())
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    export(train(corpora.load(data), base, Pieces(vocabulary), checkpoint, steps, seed), FOLDER)


typer.run(main)
