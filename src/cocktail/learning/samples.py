"""Anaphors of one kind, laid out for the search for rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from cocktail.arrays import Flags, Floats, Ints, run_starts
from cocktail.english.kinds import KINDS
from cocktail.heuristics.pairs import Masks, pack
from cocktail.heuristics.predicates import PAIR_PREDICATES, predicate_of
from cocktail.heuristics.rule import Heuristic
from cocktail.heuristics.wording import Wording, wordings
from cocktail.learning.cases import Case
from cocktail.networks.features import WIDTH
from cocktail.resolution.proposals import Pass, Proposer

_WORDINGS = 24  # of heads and of verbs, the commonest that rules may name
MOST_ROWS = 6000  # a search's time grows with its rows, and its findings hardly do past this


@dataclass(frozen=True)
class Sample:
    """A row for each anaphor, with a column or a bit for each of its candidates."""

    masks: Masks  # and a column for each of `names`
    scope: Masks
    right: Flags
    expected: Floats  # the model's probability for the candidate's chain
    solved: Flags  # by row: the model already links it rightly
    direct: Flags  # a readable heuristic picked this very candidate
    place: Ints  # the case, and the anaphor in it
    names: Sequence[str]  # of the predicates

    def __len__(self) -> int:
        return len(self.scope)

    def take(self, rows: Ints | Flags) -> "Sample":
        return replace(self, **{name: getattr(self, name)[rows] for name in _ARRAYS})

    def thinned(self) -> "Sample":
        return self.take(np.linspace(0, len(self) - 1, min(len(self), MOST_ROWS)).astype(int))

    def matching(self, when: Sequence[str]) -> Masks:
        masks = self.scope
        for condition in when:
            holds = self.masks[:, self.names.index(condition.removeprefix("not "))]
            masks = masks & (~holds if condition.startswith("not ") else holds)
        return masks

    def picks(self, when: Sequence[str]) -> tuple[Ints, Ints]:
        """The rows where a rule fires, and the nearest candidate that it matches in each."""
        masks = self.matching(when)
        rows = np.flatnonzero(masks)
        return rows, column_of(masks[rows])


_ARRAYS = [field.name for field in fields(Sample) if field.name != "names"]


def predicates_for(cases: Sequence[Case], rules: Sequence[Heuristic] = ()) -> list[str]:
    """What a search may ask. A word must be common to several documents, or it is their topic."""
    uses: Counter[tuple[str, str]] = Counter()
    for case in cases:
        own = Counter((place, word) for _, place, word in wordings(case.analysis))
        uses.update({key: min(times, 3) for key, times in own.items()})
    named = []
    for wanted in ("head", "verb"):
        common = [w for (place, w), times in uses.most_common() if place == wanted and times > 6]
        named += [(wanted, word) for word in common[:_WORDINGS]]
    sides = ("anaphor", "antecedent")
    worded = (str(Wording(side, place, (word,))) for side in sides for place, word in named)
    asked = (predicate_of(condition) for rule in rules for condition in rule.of_the_pair)
    return list(dict.fromkeys([*PAIR_PREDICATES, *worded, *asked]))


def column_of(masks: Masks) -> Ints:
    """The lowest bit of each mask; WIDTH where there is none."""
    columns: Ints = np.bitwise_count(~masks & (masks - np.uint64(1))).astype(np.intp)
    return columns


class Survey:
    """What a model does with some cases, kind by kind."""

    def __init__(
        self, cases: Sequence[Case], proposer: Proposer | None, names: Sequence[str]
    ) -> None:
        self.cases = cases
        parts, proposed, offset = [], [], 0
        for number, case in enumerate(cases):
            if case.blocks:
                done = proposer.run(case.analysis, case.blocks) if proposer else None
                part, proposals = _sample(number, case, done, proposer, names)
                parts.append(part)
                proposed.append(proposals + np.array([offset, 0]))
                offset += len(part)
        whole = {name: np.concatenate([getattr(p, name) for p in parts]) for name in _ARRAYS}
        self._all = Sample(**whole, names=names)
        self._proposed = np.concatenate(proposed)
        kinds = [np.where(case.unmarked, -1, case.analysis.mentions.kind) for case in cases]
        self._kind = np.concatenate(kinds)

    def _among(self, kinds: Sequence[str]) -> Flags:
        return np.isin(self._kind, [KINDS.index(kind) for kind in kinds])

    def anaphors(self, kinds: Sequence[str]) -> Sample:
        return self._all.take(self._among(kinds))

    def proposals(self, kinds: Sequence[str]) -> Sample:
        """A row for each proposal that stood a chance, with just its candidate in scope."""
        rows, columns = self._proposed[self._among(kinds)[self._proposed[:, 0]]].T
        sample = self._all.take(rows)
        sample.scope[:] = np.uint64(1) << columns.astype(np.uint64)
        return sample


def _sample(
    number: int, case: Case, done: Pass | None, proposer: Proposer | None, names: Sequence[str]
) -> tuple[Sample, Ints]:
    candidates = np.concatenate([block.pairs.candidates for block in case.blocks])
    masks = np.concatenate([np.stack([b.holds(name) for name in names], 1) for b in case.blocks])
    for block in case.blocks:
        block.pairs.release()
    size = len(candidates)
    expected, direct = np.zeros((size, WIDTH), np.float32), np.zeros((size, WIDTH), bool)
    solved = np.zeros(size, bool)
    truth, proposed = case.truth, np.zeros((0, 2), int)
    if done and proposer and any(done.proposals):
        label = np.array([referent.last for referent in done.referents.of])
        listed = [(i, p) for i, proposals in enumerate(done.proposals) for p in proposals]
        rows, antecedents, columns = np.array([(i, p.nearest, p.column) for i, p in listed]).T
        odds = np.array([p.probability for _, p in listed], np.float32)
        shares = (label[candidates[rows]] == label[antecedents, None]) * odds[:, None]
        firsts = np.flatnonzero(run_starts(rows))
        expected[rows[firsts]] = np.maximum.reduceat(shares, firsts)
        expected[rows, columns] = odds
        direct[rows, columns] = [p.taken and bool(p.vector & proposer.readable) for _, p in listed]
        solved[[i for i, p in listed if p.taken and truth[i] == truth[p.nearest]]] = True
        proposed = np.stack([rows, columns], 1)[
            (odds > 0.03) & case.known[candidates[rows, columns]]
        ]
    right = (truth[candidates] == truth[:, None]) & (candidates >= 0)
    scope = np.concatenate([block.present for block in case.blocks]) & pack(case.known[candidates])
    place = np.stack([np.full(size, number), np.arange(size)], 1)
    return Sample(masks, scope, right, expected, solved, direct, place, names), proposed
