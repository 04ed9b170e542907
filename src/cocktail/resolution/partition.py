"""The search for the partition with the greatest m = m+ + m-.

m is twice the sum of rel within chains, less a constant, so this is correlation clustering:
greedy merges, then moves of single mentions, in time near linear in the number of scored pairs.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Protocol, TypeAlias

Rels: TypeAlias = Mapping[tuple[int, int], float]
_SMALL = 1e-9
_MOST_SWEEPS = 6


class Constraints(Protocol):
    """Follows the merges, and vetoes those that would join what must stay apart."""

    def compatible(self, one: int, other: int) -> bool: ...

    def join(self, one: int, other: int) -> None: ...


def measure(labels: Sequence[int], rels: Rels, silence: float = 0.0) -> float:
    """m itself, over all pairs; those with no rel of their own have `silence`."""
    return sum(
        rels.get((i, j), silence) * (1 if labels[i] == labels[j] else -1)
        for i in range(len(labels))
        for j in range(i)
    )


def best_partition(
    size: int, rels: Rels, constraints: Callable[[], Constraints], silence: float = 0.0
) -> list[int]:
    """A label for each mention. `rels` is keyed by (later, earlier); -inf forbids a pair."""
    neighbours: list[dict[int, float]] = [{} for _ in range(size)]
    for (i, j), value in rels.items():
        neighbours[i][j] = neighbours[j][i] = value - silence
    labels = _merge(neighbours, constraints(), silence, None)
    for _ in range(_MOST_SWEEPS):
        moved = _move(neighbours, labels, silence)
        if moved == labels:
            break
        # Merging again within the moved groups applies the constraints to them, and splits any
        # group that nothing holds together any more.
        better = _merge(neighbours, constraints(), silence, moved)
        if _within(better, rels, silence) <= _within(labels, rels, silence) + _SMALL:
            break
        labels = better
    return labels


def _sizes(labels: Iterable[int]) -> dict[int, int]:
    sizes: dict[int, int] = defaultdict(int)
    for label in labels:
        sizes[label] += 1
    return sizes


def _within(labels: list[int], rels: Rels, silence: float) -> float:
    scored = sum(value - silence for (i, j), value in rels.items() if labels[i] == labels[j])
    return scored + silence * sum(math.comb(size, 2) for size in _sizes(labels).values())


def _merge(
    neighbours: list[dict[int, float]],
    constraints: Constraints,
    silence: float,
    groups: list[int] | None,
) -> list[int]:
    """Join the two chains that gain most, until none gain. The `groups` are joined first."""
    between = [dict(edges) for edges in neighbours]
    members = [[mention] for mention in range(len(neighbours))]
    labels = list(range(len(neighbours)))

    def gain(a: int, b: int) -> float:
        return between[a][b] + silence * len(members[a]) * len(members[b])

    def join(a: int, b: int) -> list[int]:
        """Gives the chains whose tie to the joined one has changed."""
        constraints.join(a, b)
        if len(between[a]) + len(members[a]) < len(between[b]) + len(members[b]):
            a, b = b, a
        del between[a][b], between[b][a]
        for other, value in between[b].items():
            del between[other][b]
            between[a][other] = between[other][a] = between[a].get(other, 0.0) + value
        for mention in members[b]:
            labels[mention] = a
        members[a] += members[b]
        changed, between[b], members[b] = list(between[b]), {}, []
        return changed

    if groups:
        ties = ((v, i, j) for i, edges in enumerate(neighbours) for j, v in edges.items() if j < i)
        for value, i, j in sorted(ties, reverse=True):
            a, b = labels[i], labels[j]
            wanted = value > 0 and groups[i] == groups[j] and a != b
            if wanted and between[a][b] > -math.inf and constraints.compatible(a, b):
                join(a, b)
    heap = [
        (-gain(a, b), a, b)
        for a, edges in enumerate(between)
        for b, value in edges.items()
        if b < a and value > 0
    ]
    heapq.heapify(heap)
    while heap and heap[0][0] < -_SMALL:
        promised, a, b = heapq.heappop(heap)
        if b not in between[a]:
            continue
        if gain(a, b) < -promised - _SMALL:
            heapq.heappush(heap, (-gain(a, b), a, b))
        elif constraints.compatible(a, b):
            for other in join(a, b):
                if between[labels[a]][other] > 0:
                    heapq.heappush(heap, (-gain(labels[a], other), labels[a], other))
    return labels


def _move(neighbours: list[dict[int, float]], labels: list[int], silence: float) -> list[int]:
    """Each mention in turn goes to the chain that pulls it most, or stands alone."""
    labels, sizes = list(labels), _sizes(labels)
    for mention, edges in enumerate(neighbours):
        if not edges:
            continue
        own = labels[mention]
        sizes[own] -= 1
        pull = {own: 0.0, len(labels) + mention: 0.0}
        for other, value in edges.items():
            pull[labels[other]] = pull.get(labels[other], 0.0) + value
        best, most = own, pull[own] + silence * sizes[own] + _SMALL
        for label, value in pull.items():
            if (value := value + silence * sizes[label]) > most:
                best, most = label, value
        labels[mention] = best
        sizes[best] += 1
    return labels
