"""From the proposals to chains. Each link is recorded as it joins two of their parts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from cocktail.analysis.analyser import Analysis
from cocktail.heuristics.blocks import Block
from cocktail.resolution import reasons
from cocktail.resolution.evidence import rel
from cocktail.resolution.groups import Member, gather
from cocktail.resolution.partition import best_partition
from cocktail.resolution.proposals import Pass, Proposal, Proposer
from cocktail.resolution.referents import Referents

Method: TypeAlias = Literal["partition", "ordered", "literal"]
_BOUND = 100.0  # a rel that no sum of counted ones outweighs
_BONDED, _HINTED = 1e4, 1e6


class Tie(NamedTuple):
    """A reason to put two mentions in one chain."""

    anaphor: int
    antecedent: int
    probability: float
    proposal: Proposal | None  # None for a hint


class Decision(NamedTuple):
    """Why a mention is in the chain of an earlier one."""

    matched: int
    probability: float
    tie: Tie
    # A later mention, the tie's anaphor, was linked to both: "Kit ... the pilot ... Captain Kit".
    bridged: bool


@dataclass(frozen=True)
class Resolution:
    chains: list[list[int]]  # in reading order; every mention is in one
    decisions: dict[int, Decision]  # for each mention but the first of its chain
    groups: dict[int, list[Member]]  # by the first mention of a chain that gathers others
    done: Pass
    proposer: Proposer
    method: Method

    def lost_to(self, anaphor: int, rival: Proposal) -> str:
        """The rule, or else the step, that kept an anaphor from a chain proposed for it."""
        of = self._referents.of
        if conflict := self._referents.conflict(anaphor, rival.matched):
            return conflict
        if (rule := self._forbidden.get(frozenset((of[anaphor], of[rival.matched])))) is not None:
            return self.proposer.heuristics[rule].name
        if not rival.taken:
            chosen = self.done.proposals[anaphor][0]
            rules = (self.proposer.heuristics[rule] for rule in chosen.matches)
            if binding := [rule.name for rule in rules if rule.effect == "bind"]:
                return binding[0]
            if self.method == "ordered":
                return reasons.ORDER
        return reasons.OUTWEIGHED

    @cached_property
    def _referents(self) -> Referents:
        referents = self.done.referents.separator.each_alone()
        for first, *others in self.chains:
            for other in others:
                referents.join(first, other)
        return referents

    @cached_property
    def _forbidden(self) -> dict[frozenset[object], int]:
        of = self._referents.of
        return {frozenset((of[i], of[j])): rule for (i, j), rule in self.done.forbidden.items()}


def resolve(
    analysis: Analysis,
    blocks: Iterable[Block],
    proposer: Proposer,
    method: Method = "partition",
    min_confidence: float = 0.0,
) -> Resolution:
    done = proposer.run(analysis, blocks, method == "ordered")
    literal = method == "literal"
    method = method if any(scales.counted for scales in proposer.scales) else "ordered"
    hinted = list(_hinted(analysis))
    proposed = [
        Tie(i, p.matched, p.probability, p) for i, own in enumerate(done.proposals) for p in own
    ]
    bonds = [] if literal else [Tie(i, j, p.probability, p) for (i, j), p in done.bonds.items()]
    rels = {_pair(tie): value for tie in proposed if (value := _rel(tie, method)) is not None}
    rels |= dict.fromkeys(map(_pair, bonds), _BONDED) | dict.fromkeys(done.forbidden, -math.inf)
    rels |= dict.fromkeys(map(_pair, hinted), _HINTED)
    silence = literal * sum(scales.silence for scales in proposer.scales) / len(proposer.scales)
    labels = best_partition(len(done.proposals), rels, done.referents.separator.each_alone, silence)
    # Of a mention's ties the surest is its link. A bond stands in where no proposal holds.
    ranked = [*hinted, *sorted(proposed, key=lambda tie: -tie.probability), *bonds]
    held = (
        tie
        for tie in sorted(ranked, key=lambda tie: tie.anaphor)
        if labels[tie.anaphor] == labels[tie.antecedent] and rels.get(_pair(tie), 0) > 0
    )
    chains, decisions = _link(analysis, held, min_confidence)
    groups = (
        gather(analysis, chains) if analysis.assumed.lines.get("group", 0) >= min_confidence else {}
    )
    return Resolution(chains, decisions, groups, done, proposer, method)


def _pair(tie: Tie) -> tuple[int, int]:
    return tie.anaphor, tie.antecedent


def _hinted(analysis: Analysis) -> Iterator[Tie]:
    latest: dict[int, int] = {}
    for mention in (analysis.hinted >= 0).nonzero()[0].tolist():
        entity = int(analysis.hinted[mention])
        if entity in latest:
            yield Tie(mention, latest[entity], 1.0, None)
        latest[entity] = mention


def _rel(tie: Tie, method: Method) -> float | None:
    proposal = tie.proposal
    assert proposal
    if method == "literal":
        return rel(proposal.probability)
    if proposal.taken and (proposal.bound or method == "ordered"):
        return _BOUND * proposal.bound + proposal.probability + 1e-6
    return rel(proposal.probability, proposal.threshold) if method == "partition" else None


def _link(
    analysis: Analysis, ties: Iterable[Tie], min_confidence: float
) -> tuple[list[list[int]], dict[int, Decision]]:
    """Whenever a tie joins two parts of a chain, the later part's first mention gets its link."""
    m = analysis.mentions
    place = list(zip(m.start.tolist(), (-m.end).tolist(), strict=True))
    leads_to = list(range(len(m)))

    def first_of(mention: int) -> int:
        while leads_to[mention] != mention:
            leads_to[mention] = leads_to[leads_to[mention]]
            mention = leads_to[mention]
        return mention

    decisions = {}
    own: dict[int, Tie] = {}  # each anaphor's first tie
    for tie in ties:
        early, late = sorted(_pair(tie), key=lambda mention: place[first_of(mention)])
        head, joining = first_of(early), first_of(late)
        if head == joining:
            continue
        other = own.get(tie.anaphor)
        decision = Decision(early, tie.probability, tie, False)
        if joining != late or place[early] > place[late]:
            matched = other.antecedent if other and early == tie.anaphor else early
            matched = matched if place[matched] < place[joining] else head
            decision = Decision(matched, tie.probability * (other or tie).probability, tie, True)
        if decision.probability >= min_confidence:
            decisions[joining], leads_to[joining] = decision, head
            own.setdefault(tie.anaphor, tie)
    chains = defaultdict(list)
    for mention in sorted(range(len(m)), key=place.__getitem__):
        chains[first_of(mention)].append(mention)
    return list(chains.values()), decisions
