"""Mining: the conjunctions with the widest coverage and few or no negative examples."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cocktail.arrays import Floats
from cocktail.english.kinds import KINDS
from cocktail.heuristics.rule import Heuristic
from cocktail.learning.cases import Case
from cocktail.learning.samples import Sample, Survey, predicates_for
from cocktail.learning.search import Conjunction, examples, search


class Mined(NamedTuple):
    heuristic: Heuristic
    right: int  # of the anaphors that the rules before it leave
    wrong: int
    examples: list[str]


def mine(cases: Sequence[Case], precision: float, coverage: int, most: int) -> Iterator[Mined]:
    """An ordered set for each kind: each rule is the best on the anaphors that are still left."""
    survey = Survey(cases, None, predicates_for(cases))
    for kind in KINDS:
        left = survey.anaphors([kind])
        for rank in range(1, most + 1):
            options = [
                (*_verdicts(left, when), when) for when in _precise(left, precision, coverage)
            ]
            good = [o for o in options if o[0] >= max(coverage, precision * (o[0] + o[1]))]
            if not good:
                break
            right, wrong, when = max(
                good, key=lambda option: (option[0], -option[1], -len(option[2]))
            )
            shown = examples(left, cases, when)
            origin = f"mined: {right} right, {wrong} wrong"
            rule = Heuristic(
                name=f"mined-{kind}-{rank}",
                anaphor=(kind,),
                when=when,
                example=shown[0],
                origin=origin,
            )
            yield Mined(rule, right, wrong, shown)
            left = left.take(left.matching(when) == 0)


def _verdicts(sample: Sample, when: Conjunction) -> tuple[int, int]:
    right = sample.right[sample.picks(when)]
    return int(right.sum()), int((~right).sum())


def _precise(sample: Sample, precision: float, coverage: int) -> list[Conjunction]:
    thinned = sample.thinned()

    def merit(right: Floats, wrong: Floats, fired: Floats) -> Floats:
        share = np.minimum(right / fired / max(precision, 1e-6), 1)
        merits: Floats = right * share**12 * np.where(share < 1, 0.5, 1)
        return merits

    return search(thinned, (thinned.right, ~thinned.right), merit, min(coverage, len(thinned)))
