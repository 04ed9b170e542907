"""Fitting a correction to a network's choices: a conditional logit over its own log odds."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from cocktail.arrays import Flags, Floats, Ints, run_starts, softmax_in_runs
from cocktail.networks.tuning import Correction

_RARE = 3  # a sign that is seen less often gets no weight
_SLIGHT = 0.02  # nor is a smaller weight kept
_STEPS = 60


class Choices(NamedTuple):
    """A row for each option. The options of one choice are together, and any may be right."""

    choice: Ints
    odds: Floats
    right: Flags
    values: sparse.csr_array
    signs: Sequence[Sequence[str]]


def fit(parts: Sequence[Choices], firmness: tuple[float, float]) -> Correction:
    """`firmness` holds the weights of the values near zero, and those of the signs."""
    choice = np.concatenate([run_starts(part.choice) for part in parts]).cumsum()
    odds, right = (
        np.concatenate(each) for each in zip(*((p.odds, p.right) for p in parts), strict=True)
    )
    values = sparse.vstack([part.values for part in parts], "csr")
    names, signs = _numbered([row for part in parts for row in part.signs])
    # Each value counts by its usual size, so that one firmness suits any network.
    uses = np.bincount(values.indices, minlength=values.shape[1])
    sizes = np.sqrt(values.power(2).sum(0) / np.maximum(uses, 1)) + 1e-3
    scales = np.append(1 / sizes / firmness[0] ** 0.5, np.full(len(names), firmness[1] ** -0.5))
    design = sparse.hstack([values, signs], "csr", np.float32)

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = softmax_in_runs(odds + design @ (weights * scales).astype(np.float32), choice)
        of_right = np.bincount(choice, chances * right)[1:] + 1e-12
        slopes = (chances - chances * right / of_right[choice - 1]).astype(np.float32)
        value = weights @ weights / 2 - np.log(of_right).sum()
        return value, weights + scales * (slopes @ design)

    found = minimize(
        loss,
        np.zeros(len(scales)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _STEPS, "ftol": 1e-5},
    )
    layer, named = np.split(found.x * scales, [len(sizes)])
    kept = {n: round(w, 2) for n, w in zip(names, named.tolist(), strict=True) if abs(w) > _SLIGHT}
    return Correction(layer=tuple(layer.round(4).tolist()), signs=kept)


def _numbered(rows: Sequence[Sequence[str]]) -> tuple[list[str], sparse.csr_array]:
    seen = Counter(sign for row in rows for sign in row)
    names = sorted(sign for sign, times in seen.items() if times >= _RARE and sign.isprintable())
    column = {name: number for number, name in enumerate(names)}
    listed = [[column[sign] for sign in row if sign in column] for row in rows]
    columns = np.array([number for row in listed for number in row], np.int32)
    ends = np.cumsum([0, *map(len, listed)])
    ones = np.ones(len(columns), np.float32)
    return names, sparse.csr_array((ones, columns, ends), (len(rows), len(names)))
