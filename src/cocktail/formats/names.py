"""Distinct names for documents that have none but their file's."""

from collections.abc import Callable


class Names:
    """Gives "x", then "x_2", "x_3" and so on. Names that `fold` to the same count as one."""

    def __init__(self, fold: Callable[[str], str] = str) -> None:
        self._fold = fold
        self._copies: dict[str, int] = {}

    def fresh(self, stem: str) -> str:
        name, key = stem, self._fold(stem)
        while self._fold(name) in self._copies:
            self._copies[key] += 1
            name = f"{stem}_{self._copies[key]}"
        self._copies[self._fold(name)] = 1
        return name
