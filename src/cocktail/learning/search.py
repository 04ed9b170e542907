"""Beam search over conjunctions of predicates."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from cocktail.arrays import Flags, Floats
from cocktail.learning.cases import Case
from cocktail.learning.samples import Sample, column_of

Conjunction: TypeAlias = tuple[str, ...]
# From the sums of two values over the candidates that a rule picks, and how many it picks.
Merit: TypeAlias = Callable[[Floats, Floats, Floats], Floats]

_BEAM, _DEPTH = 4, 4
_WORTHWHILE = 1.15  # a further condition must raise the merit by this much


def search(
    sample: Sample, values: Sequence[Floats | Flags], merit: Merit, least: int
) -> list[Conjunction]:
    """Conjunctions that fire at least `least` times, the best first."""
    # One complex number holds both values, so that one gather and one sum serve for both.
    table = np.zeros((len(sample), values[0].shape[1] + 1), np.complex64)
    table[:, :-1] = values[0] + 1j * values[1]
    conditions = [*sample.names, *(f"not {name}" for name in sample.names)]
    found: dict[Conjunction, float] = {}
    beam: list[Conjunction] = [()]
    for _ in range(_DEPTH):
        grown: dict[tuple[complex, int], tuple[float, Conjunction]] = {}
        for when in beam:
            sums, fired = _extend(sample, when, table)
            merits = np.where(fired >= least, merit(sums.real, sums.imag, np.maximum(fired, 1)), 0)
            for best in np.argsort(-merits, kind="stable")[:_BEAM].tolist():
                if merits[best] > _WORTHWHILE * found.get(when, 0):
                    # Conjunctions with the same effect are one.
                    effect = complex(np.round(sums[best], 2)), int(fired[best])
                    grown.setdefault(effect, (float(merits[best]), (*when, conditions[best])))
        ranked = sorted(grown.values(), reverse=True)[:_BEAM]
        found |= {when: value for value, when in ranked}
        beam = [when for _, when in ranked]
    return sorted(found, key=lambda when: -found[when])


def _extend(sample: Sample, when: Conjunction, table: np.ndarray) -> tuple[np.ndarray, Floats]:
    """For every further condition: the sum of the values picked, and their number."""
    base = sample.matching(when)
    sums, fired = np.zeros(2 * len(sample.names), complex), np.zeros(2 * len(sample.names))
    live = np.flatnonzero(base)
    for rows in np.array_split(live, len(live) // 256 + 1):
        holding = sample.masks[rows] & base[rows, None]
        masks = np.hstack([holding, holding ^ base[rows, None]])
        sums += table.take(column_of(masks) + rows[:, None] * table.shape[1]).sum(0)
        fired += np.count_nonzero(masks, axis=0)
    return sums, fired


def examples(
    sample: Sample, cases: Sequence[Case], when: Conjunction, right: bool = True
) -> list[str]:
    """The commonest pairs of phrases that a conjunction picks, rightly or wrongly."""
    rows, columns = sample.picks(when)
    chosen = sample.right[rows, columns] == right
    seen: Counter[str] = Counter()
    for (number, anaphor), column in zip(sample.place[rows[chosen]], columns[chosen], strict=True):
        case = cases[number]
        text = case.analysis.words.text
        spans = case.spans[case.candidate(anaphor, column)], case.spans[anaphor]
        seen[" … ".join(f"[{' '.join(text[a:b].split())}]" for a, b in spans)] += 1
    return sorted(seen, key=lambda pair: (len(pair) > 40, -seen[pair], len(pair)))[:3]
