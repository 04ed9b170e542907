"""Candidate heuristics: where they come from, their FOIL-Gain, and whether they hold up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import ge

import numpy as np
from scipy.special import expit, logit

from cocktail.arrays import Flags, Floats
from cocktail.english.kinds import NOUN_KINDS, PRONOUN_KINDS
from cocktail.heuristics.rule import Heuristic
from cocktail.learning.samples import Sample, Survey, column_of
from cocktail.learning.search import Conjunction, examples, search

# Kinds that behave alike share their rules, and so their evidence.
GROUPS: dict[str, tuple[str, ...]] = {"pronoun": PRONOUN_KINDS, "nominal": NOUN_KINDS}
GROUPS |= {kind: (kind,) for kind in ("demonstrative", "relative", "name")}
COVERAGE = 15  # the fewest times that a candidate must fire on the annotated documents
_OF_CHAINS = ("chain.agrees", "chain.unrivalled", "chain.favoured", "chain.named", "chain.several")
_SURPRISE = 2.5, 1.0  # standard deviations of unexpected verdicts: where found, and held out


def foil_gain(both: float, candidate: float, seed: float, as_printed: bool = False) -> float:
    """From the positives that both cover, and two precisions. The paper prints the other sign."""
    gain = both * (math.log2(candidate) - math.log2(seed))
    return -gain if as_printed else gain


class Searcher:
    """One round's view: annotated documents to learn on and to hold out, and unlabelled text."""

    def __init__(
        self,
        source: str,
        as_printed: bool,
        learn: Survey,
        held: Survey,
        closed: Survey | None = None,
    ) -> None:
        self.learn, self.held, self.closed, self.as_printed = learn, held, closed, as_printed
        self.source = source  # of the labels of `learn` and `held`

    def best(self, group: str, existing: Sequence[Heuristic], tag: str) -> Iterator[Heuristic]:
        """For one group of anaphors: rules that link, and rules that weigh for and against."""
        kinds = GROUPS[group]
        known = [h for h in existing if set(kinds) & set(h.anaphor)]
        yield from self._linking(kinds, known, f"{group}-{tag}")
        yield from self._about_chains(kinds, known, f"{group}-{tag}")
        learn, held = self.learn.proposals(kinds), self.held.proposals(kinds)
        for letter in "abcd":
            options = [
                (sign, when) for sign in (1, -1) for when in _unexpected(learn.thinned(), sign)
            ]
            good = [
                o
                for o in options
                if _is_new(o[1], "weigh", known) and _holds(learn, held, o[1], o[0])
            ]
            if not good:
                return
            sign, when = max(
                good, key=lambda option: abs(_surprise(learn, option[1])) * 0.9 ** len(option[1])
            )
            known.append(
                Heuristic(
                    name=f"{group}-{tag}{letter}-{'for' if sign > 0 else 'against'}",
                    anaphor=kinds,
                    effect="weigh",
                    when=when,
                    example=_example(learn, self.learn, when, sign > 0),
                    origin=f"bootstrapped from {self.source}; {_record(held, when)}",
                )
            )
            yield known[-1]
            learn, held = _allowing_for(learn, when), _allowing_for(held, when)

    def _about_chains(
        self, kinds: tuple[str, ...], known: list[Heuristic], name: str
    ) -> Iterator[Heuristic]:
        """A search sees pairs alone, so what can be asked of a chain is just put to the test."""
        asked = {condition for h in known if h.effect == "weigh" for condition in h.of_the_chain}
        for state in _OF_CHAINS * (not asked):
            yield Heuristic(
                name=f"{name}-{state.removeprefix('chain.')}",
                anaphor=kinds,
                effect="weigh",
                when=(state,),
                origin=f"bootstrapped from {self.source}",
            )

    def _linking(
        self, kinds: tuple[str, ...], known: list[Heuristic], name: str
    ) -> Iterator[Heuristic]:
        learn, held = (_unsolved(survey.anaphors(kinds)) for survey in (self.learn, self.held))
        closed = self.closed.anaphors(kinds).thinned() if self.closed else learn.take(np.arange(0))
        patterns = dict.fromkeys(_uncovered(closed), "the closed chains of unlabelled text")
        seeds = [
            (h, _coverage(h, learn, closed)) for h in known if h.proposes and not h.uses_context
        ]
        for ending in ("", ".2", ".3"):
            sources = patterns | dict.fromkeys(_unexpected(learn.thinned(), 1), self.source)
            scored = []
            for when in sources:
                fresh = _is_new(when, "link", known)
                if fresh and _is_specific(learn, when) and _holds(learn, held, when, 1):
                    rule = Heuristic(name=name + ending, anaphor=kinds, when=when)
                    scored.append((*self._gain(_coverage(rule, learn, closed), seeds), rule))
            if not scored:
                return
            gain, seed, rule = max(scored, key=lambda option: option[0])
            origin = f"bootstrapped from {sources[rule.when]}; FOIL-Gain {gain:.1f} over {seed}; "
            notes = {"origin": origin + _record(held, rule.when)}
            notes["example"] = _example(learn, self.learn, rule.when, True)
            known.append(rule.model_copy(update=notes))
            yield known[-1]
            learn, held = _left_by(learn, rule.when), _left_by(held, rule.when)

    def _gain(
        self, own: tuple[Flags, float], seeds: Sequence[tuple[Heuristic, tuple[Flags, float]]]
    ) -> tuple[float, str]:
        """The greatest over any seed, with that seed's name."""
        covered, precision = own
        gains = (
            (foil_gain((covered & theirs).sum(), precision, other, self.as_printed), seed.name)
            for seed, (theirs, other) in seeds
        )
        return max(gains, default=(0.0, "nothing"))


def _left_by(sample: Sample, when: Conjunction) -> Sample:
    """What is still unsolved once a rule is added."""
    rows, columns = sample.picks(when)
    solved = sample.solved.copy()
    solved[rows] |= sample.right[rows, columns]
    return _unsolved(replace(sample, solved=solved))


def _unsolved(sample: Sample) -> Sample:
    """A second right link for an anaphor that already has one is no news."""
    known = sample.right & sample.solved[:, None]
    return replace(sample, expected=np.where(known, 1, sample.expected))


def _is_specific(sample: Sample, when: Conjunction) -> bool:
    """No catch-all: it asks two things or more, and is right more often than not."""
    right = sample.right[sample.picks(when)]
    return len(when) > 1 and 2 * int(right.sum()) > len(right)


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


def _surprise(sample: Sample, when: Conjunction) -> float:
    """By how many standard deviations a rule's picks are right more often than expected."""
    picked = sample.picks(when)
    expected = sample.expected[picked]
    variance = np.maximum(expected * (1 - expected), 0.05).sum()
    return float((sample.right[picked] - expected).sum() / math.sqrt(variance + 0.5))


def _holds(learn: Sample, held: Sample, when: Conjunction, sign: int) -> bool:
    surprises = (sign * _surprise(sample, when) for sample in (learn, held))
    return all(map(ge, surprises, _SURPRISE)) and len(learn.picks(when)[0]) >= COVERAGE


def _allowing_for(sample: Sample, when: Conjunction) -> Sample:
    """What the model would expect with a cue added, by one step of Newton's method."""
    picked, expected = sample.picks(when), sample.expected.copy()
    odds = expected[picked].clip(1e-3, 1 - 1e-3)
    weight = (sample.right[picked] - odds).sum() / ((odds * (1 - odds)).sum() + 1)
    expected[picked] = expit(logit(odds) + weight)
    return replace(sample, expected=expected)


def _is_new(when: Conjunction, effect: str, known: Sequence[Heuristic]) -> bool:
    return not any(set(h.when) == set(when) and h.effect == effect for h in known)


def _coverage(heuristic: Heuristic, annotated: Sample, closed: Sample) -> tuple[Flags, float]:
    """The anaphors that a rule links into their closed chains, and its annotated precision."""
    when = heuristic.of_the_pair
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
