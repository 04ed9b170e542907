"""Counting the evidence: (p, n) for each vector, its back-off, and the order of each set."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from cocktail.arrays import Floats
from cocktail.english.kinds import KINDS
from cocktail.heuristics.model import Counts, Model, setting_of
from cocktail.heuristics.rule import Heuristic
from cocktail.learning.cases import Case
from cocktail.resolution.evidence import as_flags, bits
from cocktail.resolution.proposals import Proposer

COMMON = 10  # examples; a rarer vector is left to the back-off
# How firmly weights are held where they start: those shared by all kinds, and each kind's own.
_FROM_NOTHING, _FROM_A_MODEL = (1.0, 10.0), (3.0, 15.0)
_OF_A_BOND = 2.0  # the weight that a binding rule starts with, since most fire too seldom to tell


class Example(NamedTuple):
    kind: int
    anaphor: int  # counted through the corpus
    vector: int
    right: bool


def examples(cases: Sequence[Case], proposer: Proposer) -> list[Example]:
    """Every proposal of a pass. It is positive if AUTOTAG-COREF implies its link."""
    found, offset = [], 0
    for case in cases:
        truth, kinds = case.truth.tolist(), case.analysis.mentions.kind.tolist()
        known = case.known.tolist()
        for i, proposals in enumerate(proposer.run(case.analysis, case.blocks).proposals):
            found += [
                Example(kinds[i], offset + i, p.vector, truth[i] == truth[other])
                for p in proposals
                if not case.unmarked[i]
                and known[other := p.nearest if known[p.nearest] else p.matched]
            ]
        offset += len(truth)
    return found


def count(
    model: Model,
    cases: Sequence[Case],
    rules_only: bool,
    start: Model | None = None,
    passes: int = 3,
) -> Model:
    """The model with fresh evidence for the setting of `cases`. Weights stay near `start`'s.

    What is proposed depends on the chains so far, so each pass counts under the one before.
    """
    analysis = cases[0].analysis
    network, setting = analysis.words.network.name, setting_of(analysis.given, rules_only)
    prior = (start or model).counts(network, setting)
    silent, partial = _all_pairs(cases), cases[0].partial and bool(prior)
    for _ in range(passes):
        proposer = cases[0].proposer(model, rules_only)
        found = examples(cases, proposer)
        weights = _fit(found, proposer.heuristics, prior, partial)
        seen = {example.kind for example in found}
        evidence = {
            kind: _counts(
                [example for example in found if example.kind == number],
                [(n, h) for n, h in enumerate(proposer.heuristics) if kind in h.anaphor],
                weights[number],
                silent[number],
                proposer.threshold,
                prior.get(kind),
            )
            for number, kind in enumerate(KINDS)
            if number in seen
        }
        if partial:  # a vector's record would be of the marked links alone
            evidence = {
                kind: own.model_copy(update={"vectors": prior.get(kind, Counts()).vectors})
                for kind, own in evidence.items()
            }
        model = model.with_counts(network, setting, prior | evidence)
    return model


def _all_pairs(cases: Sequence[Case]) -> list[tuple[int, int]]:
    """For each kind of anaphor, how many of its pairs with earlier mentions corefer and do not."""
    totals = np.zeros((len(KINDS), 2), int)
    for case in cases:
        seen: Counter[int] = Counter()
        for i, (chain, kind) in enumerate(
            zip(case.truth, case.analysis.mentions.kind, strict=True)
        ):
            totals[kind] += seen[chain], i - seen[chain]
            seen[chain] += 1
    return [(p, n) for p, n in totals.tolist()]


def _fit(
    found: list[Example], heuristics: list[Heuristic], prior: dict[str, Counts], partial: bool
) -> Floats:
    """Logistic regression on the counts: a row of weights for each kind, with the bias last.

    Where annotation is `partial`, the links that were marked are right far more often than the
    rest. That much is allowed for first, so that only the rules' merits among them are learned.
    """
    width = len(heuristics) + 1
    counts = Counter((example.kind, example.vector, example.right) for example in found)
    rows_of, columns = as_flags(
        (vector | 1 << len(heuristics) for _, vector, _ in counts), width
    ).nonzero()
    columns += width * np.array([kind for kind, _, _ in counts], int)[rows_of]
    design = sparse.csr_array(
        (np.ones(len(columns)), (rows_of, columns)), (len(counts), len(KINDS) * width)
    )
    right, times = np.array([key[2] for key in counts], float), np.array(list(counts.values()))
    rows = (prior.get(kind, Counts()) for kind in KINDS)
    usual = {h.name: _OF_A_BOND * (h.effect == "bind") for h in heuristics}
    start = np.array([[*(e.weights.get(*each) for each in usual.items()), e.bias] for e in rows])
    shared, own = _FROM_A_MODEL if prior else _FROM_NOTHING

    kinds, lift = np.array([kind for kind, _, _ in counts], int), np.zeros(len(KINDS))
    for _ in range(20 * partial):  # Newton's method, with short steps
        expected = expit(design @ start.ravel() + lift[kinds])
        surplus = np.bincount(kinds, times * (right - expected), len(KINDS))
        spread = np.bincount(kinds, times * expected * (1 - expected), len(KINDS))
        lift += (surplus / (spread + 1)).clip(-1, 1)

    def loss(flat: Floats) -> tuple[float, Floats]:
        change = flat.reshape(-1, width) - start
        # The part of the change that all kinds share, at its best for these weights.
        common = own * change.sum(0) / (shared + own * len(KINDS))
        odds = design @ flat + lift[kinds]
        value = times @ (np.logaddexp(0, odds) - right * odds)
        value += (shared * (common**2).sum() + own * ((change - common) ** 2).sum()) / 2
        return value, design.T @ (times * (expit(odds) - right)) + own * (change - common).ravel()

    # A rule that proposes a link is never a reason against it.
    least = np.tile([*(0 if h.proposes else -np.inf for h in heuristics), -np.inf], len(KINDS))
    fitted = minimize(
        loss,
        np.maximum(start.ravel(), least),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(least, np.inf),
        options={"ftol": 1e-7},
    )
    weights: Floats = fitted.x.reshape(-1, width)
    return weights


def _counts(
    found: list[Example],
    heuristics: list[tuple[int, Heuristic]],
    weights: Floats,
    pairs: tuple[int, int],
    threshold: float,
    prior: Counts | None,
) -> Counts:
    counts: dict[int, list[int]] = defaultdict(lambda: [0, 0])
    for example in found:
        counts[example.vector][not example.right] += 1
    name = {number: heuristic.name for number, heuristic in heuristics}
    vectors = {
        " ".join(name[number] for number in bits(vector)): (p, n)
        for vector, (p, n) in sorted(counts.items(), key=lambda item: -sum(item[1]))
        if p + n >= COMMON
    }
    proposed = sum(example.right for example in found)
    vectors[""] = pairs[0] - proposed, pairs[1] - (len(found) - proposed)
    # A rule that binds, or that a user wrote, keeps its trust until the corpus says otherwise.
    fired = set(bits(reduce(or_, counts, 0)))
    known = prior.weights if prior else {}
    trusted = {n for n, h in heuristics if h.origin == "user" or h.effect == "bind"} - fired
    weighed = [(n, h) for n, h in heuristics if n not in trusted or h.name in known]
    proposing = {number: h.name for number, h in weighed if h.proposes}
    return Counts(
        order=_order(found, proposing, threshold, prior.order if prior else ()),
        bias=round(float(weights[-1]), 2),
        weights={h.name: round(float(weights[n]), 2) for n, h in weighed if h.effect != "forbid"},
        vectors=vectors,
    )


def _order(
    found: list[Example], names: dict[int, str], threshold: float, before: Sequence[str]
) -> tuple[str, ...]:
    """A decision list: next comes the heuristic that is most precise on the anaphors still left."""
    numbers = list(names)
    wanted = sum(1 << number for number in numbers)
    fired = as_flags((example.vector & wanted for example in found), wanted.bit_length() + 1)[
        :, numbers
    ]
    anaphors = np.array([example.anaphor for example in found])
    right = np.array([example.right for example in found])
    trusted = np.array([0.8 if name in before else threshold for name in names.values()])
    order: list[str] = []
    while len(order) < len(names):
        precision = (fired[right].sum(0) + 4 * trusted) / (fired.sum(0) + 4)
        best = int(precision.argmax())
        if precision[best] <= threshold + 1e-9:
            break
        order.append(names[numbers[best]])
        trusted[best] = 0
        left = ~np.isin(anaphors, anaphors[fired[:, best]])
        fired, anaphors, right = fired[left], anaphors[left], right[left]
    return tuple(order)
