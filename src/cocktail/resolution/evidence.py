"""From a vector of heuristics to a probability, and from that to the paper's rel."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import getitem

import numpy as np

from cocktail.arrays import Flags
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


def unpack(vectors: Iterable[int], width: int) -> Flags:
    """A row of flags for each vector."""
    size = width // 8 + 1
    packed = np.frombuffer(
        b"".join(vector.to_bytes(size, "little") for vector in vectors), np.uint8
    )
    return np.unpackbits(packed.reshape(-1, size), 1, width, "little").view(bool)


class Table:
    """The evidence for one kind of anaphor. A vector is an int, with a bit for each heuristic."""

    def __init__(self, heuristics: Sequence[Heuristic], evidence: Evidence | None) -> None:
        evidence = evidence or Evidence()
        bit = {heuristic.name: 1 << number for number, heuristic in enumerate(heuristics)}
        self.counted = bool(evidence.weights)
        self._bias = evidence.bias
        weights = [evidence.weights.get(heuristic.name, 0.0) for heuristic in heuristics]
        # For each byte of a vector, the sum of the weights of each value that it can have.
        in_bytes = np.reshape(weights + [0.0] * (-len(weights) % 8), (-1, 1, 8))
        self._sums: list[list[float]] = (in_bytes * unpack(range(256), 8)).sum(2).tolist()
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

    def probability(self, vector: int) -> float:
        odds: float = self._bias + sum(
            map(getitem, self._sums, vector.to_bytes(len(self._sums), "little"))
        )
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
