"""Array types, and the few array idioms that several stages share."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def flags(values: Any) -> Flags:
    """numpy's comparisons are untyped; this says what they give."""
    return np.asarray(values, bool)


def number(values: Iterable[Hashable]) -> Ints:
    """Give equal values equal numbers, and None the number -1."""
    seen: dict[Hashable, int] = {None: -1}
    return np.array([seen.setdefault(value, len(seen) - 1) for value in values], np.int32)


def run_starts(groups: Ints) -> Flags:
    """Mark each element that differs from the one before it."""
    starts = np.ones(len(groups), bool)
    starts[1:] = groups[1:] != groups[:-1]
    return starts


def rank_in_run(marked: Flags, groups: Ints) -> Ints:
    """For each element, how many are marked before it within its run of equal groups."""
    before: Ints = np.cumsum(marked) - marked
    ranks: Ints = before - np.maximum.accumulate(np.where(run_starts(groups), before, 0))
    return ranks


def softmax_in_runs(odds: Floats, runs: Ints) -> Floats:
    """Chances that add up to one over each run of equal values."""
    opens = run_starts(runs)
    starts, run = np.flatnonzero(opens), opens.cumsum() - 1
    weights = np.exp(odds - np.maximum.reduceat(odds, starts)[run])
    chances: Floats = weights / np.add.reduceat(weights, starts)[run]
    return chances
