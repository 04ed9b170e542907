"""One pass through a text, in which each anaphor's proposals are weighed and the best taken."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.english.kinds import KINDS, PRONOUN_KINDS
from cocktail.heuristics.blocks import Block
from cocktail.heuristics.context import with_shares
from cocktail.heuristics.model import Model, setting_of
from cocktail.resolution.evidence import Scales
from cocktail.resolution.referents import Referents, Separator
from cocktail.resolution.votes import Ballot, Vote, Voters


class Proposal(NamedTuple):
    """A chain for an anaphor, as it was weighed. Rules go by their numbers."""

    nearest: int  # the chain's latest member at the time
    matched: int  # the mention that the strongest rule matched
    matches: dict[int, int]  # the mention that each proposing rule matched
    vector: int
    probability: float
    column: int  # of the candidate that the cues were asked of
    threshold: float  # what it had to clear
    bound: bool
    taken: bool


@dataclass
class Pass:
    referents: Referents
    proposals: list[list[Proposal]] = field(default_factory=list)  # by anaphor, the best first
    bonds: dict[tuple[int, int], Proposal] = field(default_factory=dict)
    forbidden: dict[tuple[int, int], int] = field(default_factory=dict)  # with the rule's number


class Proposer:
    """A model made ready for one setting. It keeps nothing of any text, so threads can share it."""

    def __init__(self, model: Model, network: str, given: bool, rules_only: bool) -> None:
        setting, self._rules = setting_of(given, rules_only), model.active(rules_only)
        self.heuristics = voting = [h for h in self._rules if h.is_evidence or h.effect == "forbid"]
        counted = model.counts(network, setting)
        self.scales = [Scales(voting, counted.get(kind)) for kind in KINDS]
        self.threshold = model.thresholds.get(setting, 0.5)
        self.readable = sum(
            1 << n for n, h in enumerate(voting) if h.proposes and not h.uses_context
        )
        self._binding = sum(1 << n for n, h in enumerate(voting) if h.effect == "bind")
        self._apart = {h.test: h.name for h in self._rules if h.effect == "apart"}
        self._given, self._voters = given, Voters(voting)

    def run(self, analysis: Analysis, blocks: Iterable[Block], ordered: bool = False) -> Pass:
        """With `ordered`, the first heuristic in order decides; else the counts do."""
        done = Pass(Separator(analysis, self._apart).each_alone())
        lines = analysis.assumed.lines
        scored = (
            with_shares(analysis, blocks, self._rules)
            if self._voters.use_the_network
            else ((block, None) for block in blocks)
        )
        for block, shares in scored:
            ballots = self._voters.ballots(block, shares, done.referents)
            for ballot, threshold, waits in zip(ballots, *self._terms(block), strict=True):
                anaphor = ballot.anaphor
                if waits:
                    ballot.votes[:] = [v for v in ballot.votes if v.vector & self._binding]
                done.proposals.append(
                    self._choose(done.referents, ballot, threshold, lines, ordered)
                )
                done.forbidden |= {(anaphor, other): rule for other, rule in ballot.barred.items()}
                for bond in ballot.bonds:
                    probability = self.scales[ballot.kind].probability(bond.vector)
                    done.bonds[anaphor, bond.nearest] = self._proposal(
                        ballot, bond, probability, 0.5, True
                    )
        return done

    def _terms(self, block: Block) -> tuple[list[float], list[bool]]:
        """For each anaphor: the confidence that its link needs, and whether it must be bound."""
        thresholds = np.full(len(block.present), self.threshold)
        waits = np.zeros(len(block.present), bool)
        for rule in self._rules:
            if rule.effect == "threshold" and not self._given:
                thresholds[block.matching(rule) > 0] = rule.value
            elif rule.effect == "wait":
                waits |= block.matching(rule) > 0
        return thresholds.tolist(), waits.tolist()

    def _choose(
        self,
        referents: Referents,
        ballot: Ballot,
        threshold: float,
        lines: Mapping[str, float],
        ordered: bool,
    ) -> list[Proposal]:
        scales, binding = self.scales[ballot.kind], self._binding
        chance = {vote.nearest: scales.probability(vote.vector) for vote in ballot.votes}
        first = None
        if by_order := ordered or not scales.counted:
            picks = (vote for bit in scales.order for vote in ballot.votes if vote.vector & bit)
            first = next(picks, None)

        def merit(vote: Vote) -> tuple[bool, bool, float, int]:
            return bool(vote.vector & binding), vote is first, chance[vote.nearest], vote.nearest

        proposals, linked = [], False
        for vote in sorted(ballot.votes, key=merit, reverse=True):
            bound, probability = bool(vote.vector & binding), chance[vote.nearest]
            wanted = bound or (vote is first if by_order else probability > threshold)
            taken = wanted and (not linked or referents.compatible(ballot.anaphor, vote.nearest))
            proposals.append(self._proposal(ballot, vote, probability, threshold, taken))
            if taken:
                referents.join(ballot.anaphor, vote.nearest)
                linked, threshold = True, max(threshold, lines.get("second-link", 0))
                if bound and KINDS[ballot.kind] in PRONOUN_KINDS:
                    threshold = max(threshold, lines.get("second-link-when-bound", 0))
        return proposals

    def _proposal(
        self, ballot: Ballot, vote: Vote, probability: float, threshold: float, taken: bool
    ) -> Proposal:
        strongest = self.scales[ballot.kind].strongest_first(vote.vector, vote.matches)[0]
        return Proposal(
            nearest=vote.nearest,
            matched=vote.matches[strongest],
            matches=vote.matches,
            vector=vote.vector,
            probability=probability,
            column=vote.column,
            threshold=threshold,
            bound=bool(vote.vector & self._binding),
            taken=taken,
        )
