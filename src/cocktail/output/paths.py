"""The links that lie between a mention and the words that name its chain."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from cocktail.resolution.decisions import Decision


class Path(NamedTuple):
    chance: float  # that every link holds, were they independent
    weakest: float
    links: int
    end: int  # the mention that bears the name

    def longer(self, chance: float) -> "Path":
        return Path(self.chance * chance, min(self.weakest, chance), self.links + 1, self.end)


def surest_paths(
    chain: Sequence[int], decisions: Mapping[int, Decision], bearers: Collection[int]
) -> dict[int, Path]:
    """From each mention to one that bears the name.

    Each link leads to an earlier mention, so a chain is a tree, and a pass each way is enough.
    """
    paths = {bearer: Path(1.0, 1.0, 0, bearer) for bearer in bearers}
    links = [(i, decisions[i].matched, decisions[i].probability) for i in chain[1:]]
    backwards = [(early, late, chance) for late, early, chance in reversed(links)]
    for mention, via, chance in backwards + links:
        known = paths.get(mention)
        if via in paths and (not known or paths[via].chance * chance > known.chance):
            paths[mention] = paths[via].longer(chance)
    return paths
