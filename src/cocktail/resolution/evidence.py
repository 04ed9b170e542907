"""From a vector of heuristics to its evidence and probability, and on to the paper's rel."""

import math
from collections.abc import Iterable, Iterator, Sequence
from operator import getitem

import numpy as np

from cocktail.arrays import Flags
from cocktail.heuristics.model import Counts
from cocktail.heuristics.rule import Heuristic
from cocktail.resolution.reasons import RECORD, Evidence

BACK_OFF = 30  # how many counted examples the back-off is worth
UNCOUNTED = 0.9  # the confidence of a heuristic that nothing has been counted for
_LEAST = 1e-5  # so that log odds stay finite


def entropy(share: float) -> float:
    return -sum(part * math.log2(part) for part in (share, 1 - share) if part > 0)


def rel(share: float, threshold: float = 0.5) -> float:
    """The paper's measure, with p and n first rescaled so that it is zero at `threshold`."""
    p, n = share * (1 - threshold), (1 - share) * threshold
    return math.copysign(1 - entropy(p / (p + n)), p - n)


def log_odds(probability: float) -> float:
    chance = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(chance / (1 - chance))


def bits(vector: int) -> Iterator[int]:
    while vector:
        lowest = vector & -vector
        yield lowest.bit_length() - 1
        vector ^= lowest


def as_flags(vectors: Iterable[int], width: int) -> Flags:
    """A row of flags for each vector."""
    size = width // 8 + 1
    packed = np.frombuffer(
        b"".join(vector.to_bytes(size, "little") for vector in vectors), np.uint8
    )
    return np.unpackbits(packed.reshape(-1, size), 1, width, "little").view(bool)


class Scales:
    """Weighs the links of one kind of anaphor. A vector is an int, with a bit for each rule."""

    def __init__(self, heuristics: Sequence[Heuristic], counts: Counts | None) -> None:
        counts = counts or Counts()
        bit = {heuristic.name: 1 << number for number, heuristic in enumerate(heuristics)}
        self.counted, self.base = bool(counts.weights), counts.bias
        self._heuristics = heuristics
        self._evidence = [Evidence(h.name, counts.weights.get(h.name, 0.0)) for h in heuristics]
        weights = [each.weight for each in self._evidence]
        # For each byte of a vector, the sum of the weights of each value that it can have.
        in_bytes = np.reshape(weights + [0.0] * (-len(weights) % 8), (-1, 1, 8))
        self._sums: list[list[float]] = (in_bytes * as_flags(range(256), 8)).sum(2).tolist()
        self._counts = {
            sum(bit[name] for name in names.split()): tally
            for names, tally in counts.vectors.items()
            if all(name in bit for name in names.split())
        }
        new = [h.name for h in heuristics if h.proposes and h.name not in counts.weights]
        if not self.counted:
            new = [h.name for h in _untrained_order(heuristics)]
        self._uncounted = sum(bit[name] for name in new)
        self.order = [bit[name] for name in (*new, *counts.order) if name in bit]
        self._shown = sum(
            bit[h.name] for h, w in zip(heuristics, weights, strict=True) if w or h.proposes
        )
        # Where weights are equal, a rule that binds comes first, and the network last.
        self._rank = [
            (-weight, h.effect != "bind", h.uses_context)
            for h, weight in zip(heuristics, weights, strict=True)
        ]

    def probability(self, vector: int) -> float:
        chance = self._smoothed(vector, self._summed(vector))
        return max(chance, UNCOUNTED) if vector & self._uncounted else chance

    def evidence(self, vector: int) -> list[Evidence]:
        """With `base`, these add up to the log odds of `probability`. The strongest is first."""
        trusted, lift = self._lift(vector)
        found = [self._evidence[rule] for rule in bits(vector & self._shown) if rule != trusted]
        if lift:
            found.append(Evidence(self._heuristics[trusted].name, lift))
        if vector in self._counts:
            summed = self._summed(vector)
            found.append(
                Evidence(RECORD, round(log_odds(self._smoothed(vector, summed)) - summed, 3))
            )
        found.sort(key=lambda each: -abs(each.weight))
        return found

    def strongest_first(self, vector: int, rules: Iterable[int]) -> list[int]:
        trusted, lift = self._lift(vector)
        if lift:
            return sorted(
                rules, key=lambda n: (-lift, False, False) if n == trusted else self._rank[n]
            )
        return sorted(rules, key=self._rank.__getitem__)

    def _lift(self, vector: int) -> tuple[int, float]:
        """The first rule that nothing was counted for, and the weight that it is trusted with."""
        if vector & self._uncounted:
            short = log_odds(UNCOUNTED) - log_odds(self._smoothed(vector, self._summed(vector)))
            if (lift := round(short, 3)) > 0:
                return next(bit for bit in self.order if bit & vector).bit_length() - 1, lift
        return -1, 0.0

    def _summed(self, vector: int) -> float:
        odds: float = sum(map(getitem, self._sums, vector.to_bytes(len(self._sums), "little")))
        return self.base + odds

    def _smoothed(self, vector: int, summed: float) -> float:
        prior = 1 / (1 + math.exp(-max(summed, -30)))
        p, n = self._counts.get(vector, (0, 0))
        return (p + BACK_OFF * prior) / (p + n + BACK_OFF)

    @property
    def silence(self) -> float:
        """The rel of a pair that no heuristic proposes."""
        p, n = self._counts.get(0, (0, 0))
        return rel(p / (p + n)) if p + n else 0.0


def _untrained_order(heuristics: Sequence[Heuristic]) -> list[Heuristic]:
    """As listed, with the network's word first where it is more likely than not."""
    bands = [h for h in heuristics if h.context and h.context[0] >= 0.5]
    return bands + [h for h in heuristics if h.proposes and not h.context]
