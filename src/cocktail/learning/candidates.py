"""Candidate heuristics: where they come from, their FOIL-Gain, and whether they hold up."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cocktail.analysis.mentions import KINDS
from cocktail.arrays import Flags, Floats
from cocktail.heuristics.rule import Heuristic
from cocktail.learning.samples import Sample, Survey, column_of
from cocktail.learning.search import Conjunction, examples, search

COVERAGE = 15  # the fewest times that a candidate must fire on the annotated documents
_SURPRISE = 2.5, 1.0  # standard deviations of unexpected verdicts: where found, and held out


def foil_gain(both: float, candidate: float, seed: float, as_printed: bool = False) -> float:
    """From the positives that both cover, and two precisions. The paper prints the other sign."""
    gain = both * (math.log2(candidate) - math.log2(seed))
    return -gain if as_printed else gain


class Searcher:
    """One round's view: annotated documents to learn on and to hold out, and unlabelled text."""

    def __init__(
        self, learn: Survey, held: Survey, closed: Survey | None, as_printed: bool
    ) -> None:
        self.learn, self.held, self.closed, self.as_printed = learn, held, closed, as_printed

    def best(self, kind: int, existing: Sequence[Heuristic], tag: str) -> Iterator[Heuristic]:
        """For one kind of anaphor: a rule that links, and rules that weigh for and against."""
        known = [h for h in existing if KINDS[kind] in h.anaphor]
        yield from self._linking(kind, known, f"{KINDS[kind]}-{tag}")
        learn, held = self.learn.proposals(kind), self.held.proposals(kind)
        for sign, stance in ((1, "for"), (-1, "against")):
            for when in _unexpected(learn.thinned(), sign):
                if _is_new(when, "weigh", known) and _holds(learn, held, when, sign):
                    yield Heuristic(
                        name=f"{KINDS[kind]}-{tag}-{stance}",
                        anaphor=(KINDS[kind],),
                        effect="weigh",
                        when=when,
                        example=_example(learn, self.learn, when, sign > 0),
                        origin=f"bootstrapped from annotated text; {_record(held, when)}",
                    )
                    break

    def _linking(self, kind: int, known: list[Heuristic], name: str) -> Iterator[Heuristic]:
        learn, held = self.learn.anaphors(kind), self.held.anaphors(kind)
        sources = dict.fromkeys(_unexpected(learn.thinned(), 1), "annotated text")
        closed = self.closed.anaphors(kind).thinned() if self.closed else learn.take(np.arange(0))
        sources = (
            dict.fromkeys(_uncovered(closed), "the closed chains of unlabelled text") | sources
        )
        seeds = [
            (h, _coverage(h, learn, closed)) for h in known if h.proposes and not h.uses_context
        ]
        scored = []
        for when, source in sources.items():
            if _is_new(when, "link", known) and _holds(learn, held, when, 1):
                rule = Heuristic(name=name, anaphor=(KINDS[kind],), when=when)
                covered, precision = _coverage(rule, learn, closed)
                gains = (
                    (
                        foil_gain((covered & theirs).sum(), precision, other, self.as_printed),
                        seed.name,
                    )
                    for seed, (theirs, other) in seeds
                )
                scored.append((*max(gains, default=(0.0, "nothing")), when, source, rule))
        if scored:
            gain, seed, when, source, rule = max(scored, key=lambda option: option[0])
            origin = f"bootstrapped from {source}; FOIL-Gain {gain:.1f} over {seed}; "
            origin += _record(held, when)
            yield rule.model_copy(
                update={"origin": origin, "example": _example(learn, self.learn, when, True)}
            )


def _uncovered(closed: Sample) -> list[Conjunction]:
    """Patterns among the links that only closure gives, as in the paper's Figure 3."""
    unexplained = np.where(closed.direct.any(1, keepdims=True), 0.1, 1)

    def merit(uncovered: Floats, right: Floats, fired: Floats) -> Floats:
        return np.multiply(uncovered, (right / fired) ** 4)

    return search(
        closed, ((closed.right & ~closed.direct) * unexplained, closed.right), merit, COVERAGE
    )


def _residuals(sample: Sample) -> tuple[Floats, Floats]:
    """How far each verdict is from what the model expected, and the variance of that."""
    return sample.right - sample.expected, np.maximum(sample.expected * (1 - sample.expected), 0.05)


def _unexpected(sample: Sample, sign: int) -> list[Conjunction]:
    """Patterns among the links that the model rates too low or, with `sign` -1, too high."""

    def merit(residual: Floats, variance: Floats, _fired: Floats) -> Floats:
        merits: Floats = np.maximum(sign * residual, 0) ** 2 / (variance + 5)
        return merits

    return search(sample, _residuals(sample), merit, COVERAGE)


def _holds(learn: Sample, held: Sample, when: Conjunction, sign: int) -> bool:
    for sample, least in zip((learn, held), _SURPRISE, strict=True):
        picked = sample.picks(when)
        expected = sample.expected[picked]
        spread = math.sqrt(np.maximum(expected * (1 - expected), 0.05).sum() + 0.5)
        if sign * (sample.right[picked] - expected).sum() < least * spread:
            return False
    return len(learn.picks(when)[0]) >= COVERAGE


def _is_new(when: Conjunction, effect: str, known: Sequence[Heuristic]) -> bool:
    return not any(set(h.when) == set(when) and h.effect == effect for h in known)


def _coverage(heuristic: Heuristic, annotated: Sample, closed: Sample) -> tuple[Flags, float]:
    """The anaphors that a rule links into their closed chains, and its annotated precision."""
    when = [condition for condition in heuristic.when if "chain." not in condition]
    if heuristic.within is not None and heuristic.within <= 3:
        when.append("nearby" if heuristic.within else "same_sentence")
    covered = []
    for sample in (annotated, closed):
        columns = column_of(sample.matching(when))
        covered.append(np.pad(sample.right, ((0, 0), (0, 1)))[np.arange(len(sample)), columns])
    return np.concatenate(covered), (covered[0].sum() + 1) / (len(annotated.picks(when)[0]) + 2)


def _record(held: Sample, when: Conjunction) -> str:
    right = held.right[held.picks(when)]
    return f"{right.sum()} right and {(~right).sum()} wrong on held-out documents"


def _example(sample: Sample, survey: Survey, when: Conjunction, right: bool) -> str:
    return next(iter(examples(sample, survey.cases, when, right)), "")
