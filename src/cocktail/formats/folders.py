"""The files under a folder."""

from collections.abc import Iterator
from pathlib import Path

from cocktail.files import warn


def walk(folder: Path) -> Iterator[Path]:
    """In the order of their names, without hidden ones. A linked folder is searched once.

    A folder that cannot be listed is given as if it were a file, so reading it names the cause.
    """
    waiting, searched = [folder], set()
    while waiting:
        path = waiting.pop()
        try:
            if path.is_dir():
                real = path.resolve()
                if path != folder and path.parent.resolve().is_relative_to(real):
                    warn(f"{path}: a link that makes a loop is not followed")
                elif real not in searched:
                    searched.add(real)
                    shown = (item for item in path.iterdir() if not item.name.startswith("."))
                    waiting += sorted(shown, reverse=True)
                continue
        except OSError:
            pass
        yield path
