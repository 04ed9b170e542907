"""Whether learning helps: a before and an after, on documents that it did not learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cocktail.arrays import Floats
from cocktail.heuristics.model import Model
from cocktail.learning.adapting import Lesson
from cocktail.learning.bootstrapping import PARTS
from cocktail.learning.corpus import Text
from cocktail.scoring.metrics import summarise

_ENOUGH = 15_000  # words; until so many are tested, another third is held out


class Check(NamedTuple):
    before: float  # CoNLL F1, without singletons
    after: float
    error: float  # the standard error of their difference
    texts: int

    @property
    def gains(self) -> bool:
        return self.after - self.before > self.error


def check(start: Model, lesson: Lesson, texts: Sequence[Text]) -> Check | None:
    """None if there is too little to hold any out."""
    tallies: list[tuple[Floats, Floats]] = []
    tested = 0
    for part in range(PARTS):
        held = texts[PARTS - 1 - part :: PARTS]
        rest = [text for text in texts if text not in held]
        if tested < _ENOUGH and held and len(rest) >= PARTS:
            learned = lesson.for_checking().learn(rest)
            tallies += [(_tally(start, lesson, t), _tally(learned, lesson, t)) for t in held]
            tested += sum(text.size for text in held)
    if not tallies:
        return None
    both = np.array(tallies)
    total = both.sum(0)
    gains = [np.diff(_scores(total - one))[0] for one in both]  # the jackknife
    before, after = _scores(total)
    return Check(before, after, float(np.std(gains) * (len(gains) - 1) ** 0.5), len(both))


def _tally(model: Model, lesson: Lesson, text: Text) -> Floats:
    case = text.case(model.assumptions, lesson.given)
    return case.tally(case.proposer(model, lesson.rules_only))


def _scores(tallies: Floats) -> list[float]:
    return [summarise([each])["conll"] for each in tallies]
