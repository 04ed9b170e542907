"""Making a network from its public base and our adapters. Only `_fetch` uses the internet."""

import hashlib
import shutil
from pathlib import Path

import onnx
from filelock import FileLock
from huggingface_hub import hf_hub_download
from onnx import compose, helper
from safetensors.numpy import load_file

from cocktail.errors import CocktailError
from cocktail.files import naming
from cocktail.networks.base import WEIGHTS_FILE, read_base
from cocktail.networks.encoder import RUNTIME, encoder_graph, merged
from cocktail.networks.manifest import Base, read_manifest
from cocktail.networks.network import Network
from cocktail.networks.store import home, shipped

_ADAPTERS, _HEADS = "adapters.safetensors", "heads.onnx"


def install(name: str, source: Path | None) -> Path:
    """Gives the network's folder, which is there whole or not at all. `source` holds the base."""
    parts, folder = shipped(name), home(name)
    base = read_manifest(parts).base
    if not base:
        return folder
    unfinished = folder.with_suffix(".part")
    with naming(folder.parent):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if _works(folder):
                return folder
            files = {
                file: source / file if source else _fetch(base, file) for file in base.checksums
            }
            _verify(files, base)
            for stale in (unfinished, folder):
                shutil.rmtree(stale, ignore_errors=True)
            unfinished.mkdir()
            _build(parts, files, base, unfinished)
            unfinished.rename(folder)
    return folder


def _works(folder: Path) -> bool:
    try:
        Network(folder)
    except CocktailError:
        return False
    return True


def _fetch(base: Base, file: str) -> Path:
    """The hub's client shows the progress, resumes a broken download, and keeps its own copy."""
    try:
        return Path(hf_hub_download(base.repository, file))
    except Exception as error:  # its HTTP library differs between releases, and so do its errors
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CocktailError(
            f"{base.repository}: cannot fetch {file} from Hugging Face ({cause}); "
            "try again, or use --from FOLDER"
        ) from None


def _verify(files: dict[str, Path], base: Base) -> None:
    for path in files.values():
        if not path.is_file():
            raise CocktailError(f"{path}: not found; {base.repository} has {', '.join(files)}")
    for file, path in files.items():
        with naming(path), path.open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != base.checksums[file]:
                raise CocktailError(
                    f"{path.resolve()}: wrong checksum, so not {base.repository}'s own {file}; "
                    "delete it, and fetch it again"
                )


def _build(parts: Path, files: dict[str, Path], base: Base, folder: Path) -> None:
    for path in (*parts.iterdir(), *files.values()):
        if path.name not in (WEIGHTS_FILE, _ADAPTERS, _HEADS):
            shutil.copyfile(path, folder / path.name)
    public = read_base(files[WEIGHTS_FILE], base.prefix, base.layers)
    encoder = encoder_graph(merged(public, load_file(parts / _ADAPTERS)), base.layers, base.heads)
    heads = onnx.load(parts / _HEADS)
    graph = compose.merge_graphs(encoder, heads.graph, [("states", "states")])
    opsets = [*heads.opset_import, helper.make_opsetid(RUNTIME, 1)]
    reader = helper.make_model(graph, opset_imports=opsets, ir_version=heads.ir_version)
    onnx.save(reader, folder / "reader.onnx")
