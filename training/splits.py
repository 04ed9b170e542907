"""The documents that the network learns from, and those that it must never see."""

from pathlib import Path

from cocktail.document import Document
from cocktail.formats.inputs import read_documents

NON_COMMERCIAL = ("essay", "fiction", "letter", "podcast", "whow")


def split_gum(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files that the network learns from, and those kept for counting evidence."""
    files = sorted((folder / "train").glob("*.conllu"))
    permitted = [path for path in files if path.name.split("_")[1] not in NON_COMMERCIAL]
    seen = [path for index, path in enumerate(permitted) if index % 10 != 5]
    return seen, [path for path in files if path not in seen]


def split_litbank(folder: Path) -> tuple[list[Path], list[Path]]:
    files = sorted((folder / "train").glob("*.conll"))
    return [path for path in files if path not in files[2::5]], files[2::5]


def split_gap(folder: Path) -> tuple[list[Document], list[Document]]:
    snippets = read_documents([folder / "gap-development.tsv"])
    return [snippet for index, snippet in enumerate(snippets) if index % 8], snippets[::8]
