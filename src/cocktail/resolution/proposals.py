"""One pass through a text, in which each anaphor's proposals are weighed and the best taken."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.mentions import KINDS
from cocktail.heuristics.model import Model, setting_of
from cocktail.heuristics.predicates import Block
from cocktail.heuristics.traits import he_or_she, it, opens_text, they
from cocktail.resolution.entities import Entities
from cocktail.resolution.evidence import Table
from cocktail.resolution.votes import Ballot, Voters

# A further link would merge two chains, so it must be surer than the first, and surer still
# where a binding rule has settled a personal pronoun.
_AFTER_TAKEN, _AFTER_BOUND = 0.5, 0.6
_PERSONAL = KINDS.index("personal")


class Proposal(NamedTuple):
    antecedent: int  # the nearest member of the chain
    vector: int
    probability: float
    taken: bool
    bound: bool
    column: int = 0  # of the nearest candidate that was matched
    threshold: float = 0.5  # what it had to clear


@dataclass
class Pass:
    """By anaphor: its proposals, the best first, and the threshold for that one."""

    entities: Entities
    thresholds: list[float]
    proposals: list[list[Proposal]] = field(default_factory=list)
    forbidden: list[tuple[int, int]] = field(default_factory=list)
    bonds: dict[tuple[int, int], Proposal] = field(default_factory=dict)


class Proposer:
    """A model made ready for one setting. It keeps nothing of any text, so threads can share it."""

    def __init__(self, model: Model, given: bool, rules_only: bool) -> None:
        setting = setting_of(given, rules_only)
        self.heuristics = heuristics = model.active(rules_only)
        counted = model.evidence.get(setting, {})
        self.tables = [Table(heuristics, counted.get(kind)) for kind in KINDS]
        self.threshold = model.thresholds.get(setting, 0.5)
        self.readable = sum(
            1 << n for n, h in enumerate(heuristics) if h.proposes and not h.uses_context
        )
        self._binding = sum(1 << n for n, h in enumerate(heuristics) if h.effect == "bind")
        self._lenient = {} if given else model.thresholds
        self._voters = Voters(heuristics)

    def run(self, analysis: Analysis, blocks: Iterable[Block], ordered: bool = False) -> Pass:
        """With `ordered`, the first heuristic in order decides; else the counts do."""
        thresholds = np.full(len(analysis.mentions), self.threshold)
        # These pronouns nearly always refer to something, so their best guess is worth more.
        thresholds[it(analysis) | they(analysis)] = self._lenient.get("it-they", self.threshold)
        # Early in a text, "it" and "they" have as few candidates as "he" and "she" have.
        early = (it(analysis) | they(analysis)) & opens_text(analysis)
        thresholds[he_or_she(analysis) | early] = self._lenient.get("he-she", self.threshold)
        done = Pass(Entities(analysis), thresholds.tolist())
        awaiting = analysis.speech.awaiting(analysis.mentions).tolist()
        for block in blocks:
            for ballot in self._voters.ballots(block, done.entities):
                anaphor, vectors = ballot.anaphor, ballot.vectors
                if awaiting[anaphor]:
                    vectors = {j: vote for j, vote in vectors.items() if vote[0] & self._binding}
                done.proposals.append(self._choose(done, anaphor, ballot.kind, vectors, ordered))
                self._constrain(done, ballot)
        return done

    def _constrain(self, done: Pass, ballot: Ballot) -> None:
        done.forbidden += [(ballot.anaphor, other) for other in ballot.barred]
        for number, other in ballot.bonds:
            odds = (p.probability for p in done.proposals[-1] if p.vector >> number & 1)
            probability = next(odds, None) or self.tables[ballot.kind].probability(1 << number)
            done.bonds[ballot.anaphor, other] = Proposal(
                other, 1 << number, probability, True, True
            )

    def _choose(
        self,
        done: Pass,
        anaphor: int,
        kind: int,
        vectors: dict[int, tuple[int, int]],
        ordered: bool,
    ) -> list[Proposal]:
        table = self.tables[kind]
        ranked = sorted(
            (
                (bool(v & self._binding), table.probability(v), j, v, c)
                for j, (v, c) in vectors.items()
            ),
            reverse=True,
        )
        if ordered or not table.counted:
            first = next(
                (j for bit in table.order for j, (v, _) in vectors.items() if v & bit), None
            )
            ranked.sort(key=lambda option: (not option[0], option[2] != first))
        proposals: list[Proposal] = []
        chosen, threshold = False, done.thresholds[anaphor]
        for bound, probability, antecedent, vector, column in ranked:
            if ordered or not table.counted:
                wanted = antecedent == first
            else:
                wanted = probability > threshold
            taken = (bound or wanted) and (
                not chosen or done.entities.compatible(anaphor, antecedent)
            )
            proposals.append(
                Proposal(antecedent, vector, probability, taken, bound, column, threshold)
            )
            if taken:
                done.entities.join(anaphor, antecedent)
                further = _AFTER_BOUND if bound and kind == _PERSONAL else _AFTER_TAKEN
                chosen, threshold = True, max(threshold, further)
        return proposals
