"""From any coreference structure to its chains."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def close_links(items: Sequence[Item], links: Iterable[tuple[int, int]]) -> list[list[Item]]:
    """Group the items that links join, directly or through others, keeping their order."""
    parent = list(range(len(items)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    for one, other in links:
        parent[root(one)] = root(other)
    groups: dict[int, list[Item]] = defaultdict(list)
    for index, item in enumerate(items):
        groups[root(index)].append(item)
    return list(groups.values())
