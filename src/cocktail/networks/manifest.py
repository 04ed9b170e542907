"""What a network says of itself. It is saved beside the weights, so an encoder can be swapped."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

FOLDER = Path(__file__).parent.parent / "data" / "networks"


class Base(BaseModel):
    """The public encoder that a network's adapters are merged into."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    repository: str
    checksums: dict[str, str]  # SHA-256, by file
    prefix: str  # of its tensors' names
    layers: int  # how many of its first layers are kept
    heads: int  # of attention


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    pieces: Literal["word-pieces", "byte-pairs"]
    window: int  # pieces
    longest_window: int
    parser: str | None = None  # the network that finds the sentences and syntax, if another does
    base: Base | None = None  # if the encoder is not bundled
    choices: tuple[str, ...]  # the rows of the reader's first output
    chances: tuple[str, ...]  # the rows of its second
    schemes: tuple[str, ...]
    labels: dict[str, tuple[str, ...]]  # for each choice that is a label, what its numbers mean


def read_manifest(folder: Path) -> Manifest:
    return Manifest.model_validate(tomllib.loads((folder / "manifest.toml").read_text("utf-8")))
