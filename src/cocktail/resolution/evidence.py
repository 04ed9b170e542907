"""From a vector of heuristics to a probability, and from that to the paper's rel."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from cocktail.heuristics.model import Evidence
from cocktail.heuristics.rule import Heuristic

BACK_OFF = 30  # how many counted examples the back-off is worth
UNCOUNTED = 0.9  # the confidence of a heuristic that nothing has been counted for


def entropy(share: float) -> float:
    return -sum(part * math.log2(part) for part in (share, 1 - share) if part > 0)


def rel(share: float, threshold: float = 0.5) -> float:
    """The paper's measure, with p and n first rescaled so that it is zero at `threshold`."""
    p, n = share * (1 - threshold), (1 - share) * threshold
    return math.copysign(1 - entropy(p / (p + n)), p - n)


def bits(vector: int) -> Iterator[int]:
    while vector:
        lowest = vector & -vector
        yield lowest.bit_length() - 1
        vector ^= lowest


class Table:
    """The evidence for one kind of anaphor. A vector is an int, with a bit for each heuristic."""

    def __init__(self, heuristics: Sequence[Heuristic], evidence: Evidence | None) -> None:
        evidence = evidence or Evidence()
        bit = {heuristic.name: 1 << number for number, heuristic in enumerate(heuristics)}
        self.counted = bool(evidence.weights)
        self._bias = evidence.bias
        self._weights = [evidence.weights.get(heuristic.name, 0.0) for heuristic in heuristics]
        self._counts = {
            sum(bit[name] for name in names.split()): counts
            for names, counts in evidence.vectors.items()
            if all(name in bit for name in names.split())
        }
        new = [h.name for h in heuristics if h.proposes and h.name not in evidence.weights]
        if not self.counted:
            new = [h.name for h in _untrained_order(heuristics)]
        self.uncounted = sum(bit[name] for name in new)
        self.order = [bit[name] for name in (*new, *evidence.order) if name in bit]
        self.probability = lru_cache(maxsize=20_000)(self._probability)

    def _probability(self, vector: int) -> float:
        odds = self._bias + sum(map(self._weights.__getitem__, bits(vector)))
        prior = 1 / (1 + math.exp(-max(odds, -30)))
        p, n = self._counts.get(vector, (0, 0))
        smoothed = (p + BACK_OFF * prior) / (p + n + BACK_OFF)
        return max(smoothed, UNCOUNTED) if vector & self.uncounted else smoothed

    @property
    def silence(self) -> float:
        """The rel of a pair that no heuristic proposes."""
        p, n = self._counts.get(0, (0, 0))
        return rel(p / (p + n)) if p + n else 0.0


def _untrained_order(heuristics: Sequence[Heuristic]) -> list[Heuristic]:
    """As listed, with the network's word first where it is more likely than not."""
    bands = [h for h in heuristics if h.context and h.context[0] >= 0.5]
    return bands + [h for h in heuristics if h.proposes and not h.context]
