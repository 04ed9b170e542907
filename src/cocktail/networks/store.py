"""Where a network's files are: in the package or, once it has been built, in the user's cache."""

import os
from functools import cache
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from cocktail.errors import CocktailError
from cocktail.networks.manifest import FOLDER, read_manifest

CACHE_VARIABLE = "COCKTAIL_CACHE"
_BUILD = b"1"  # changes with the graph that `encoder.py` builds


def shipped(name: str) -> Path:
    """The package's own part of a network."""
    known = sorted(path.parent.name for path in FOLDER.glob("*/manifest.toml"))
    if name not in known:
        raise CocktailError(f"no network {name!r}; choose from {', '.join(known)}")
    return FOLDER / name


def home(name: str) -> Path:
    """The folder that a network runs from, whether or not it is there yet."""
    folder = shipped(name)
    if not read_manifest(folder).base:
        return folder
    root = os.environ.get(CACHE_VARIABLE) or user_cache_path("cocktail", appauthor=False)
    return Path(root) / f"{name}-{_digest(folder)}"


def locate(name: str) -> Path:
    if not (folder := home(name)).is_dir():
        raise CocktailError(f"the {name} network is not here yet: run `cocktail download {name}`")
    return folder


@cache
def _digest(folder: Path) -> str:
    """So that a release with other weights never runs what an earlier one built."""
    contents = (path.read_bytes() for path in sorted(folder.iterdir()))
    return sha256(b"".join([_BUILD, *contents])).hexdigest()[:12]
