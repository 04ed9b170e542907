import math
from itertools import combinations
from random import Random

import pytest

from cocktail.resolution.evidence import rel
from cocktail.resolution.partition import best_partition, measure


class Free:
    def compatible(self, one, other):
        return True

    def join(self, one, other):
        pass


def all_partitions(size):
    labels = [[]]
    for _ in range(size):
        labels = [[*some, label] for some in labels for label in range(max(some, default=-1) + 2)]
    return labels


def problem(seed):
    random = Random(seed)
    size = random.randint(2, 7)
    return size, {
        (i, j): random.uniform(-1, 1)
        for j, i in combinations(range(size), 2)
        if random.random() < 0.6
    }


def test_rel_is_the_papers():
    assert [rel(0), rel(0.5), rel(1)] == [-1, 0, 1]
    assert rel(0.75) == pytest.approx(1 - 0.8113, abs=1e-4) == -rel(0.25)
    assert rel(0.3, threshold=0.3) == pytest.approx(0)


@pytest.mark.parametrize("silence", [0, -0.3])
def test_the_search_against_exhaustive_search(silence):
    shortfalls = []
    for size, rels in map(problem, range(200)):
        best = max(measure(labels, rels, silence) for labels in all_partitions(size))
        shortfalls.append(best - measure(best_partition(size, rels, Free, silence), rels, silence))
    assert sum(shortfall < 1e-9 for shortfall in shortfalls) >= 190
    assert sum(shortfalls) / len(shortfalls) < 0.02


def test_forbidden_pairs_stay_apart_whatever_the_order():
    for size, rels in map(problem, range(100)):
        rels[1, 0] = -math.inf
        labels = best_partition(size, rels, Free)
        assert labels[0] != labels[1]
        assert best_partition(size, dict(reversed(rels.items())), Free) == labels


def test_a_long_chain_stays_whole():
    size = 20_000
    assert len(set(best_partition(size, {(i, i - 1): 0.5 for i in range(1, size)}, Free))) == 1
