"""From the proposals to chains, each link with the evidence that it rests on."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from cocktail.analysis.analyser import Analysis
from cocktail.formats.links import close_links
from cocktail.heuristics.predicates import Block
from cocktail.resolution.entities import Entities
from cocktail.resolution.evidence import rel
from cocktail.resolution.partition import best_partition
from cocktail.resolution.proposals import Pass, Proposal, Proposer

Method: TypeAlias = Literal["partition", "ordered", "literal"]
_BOUND = 100.0  # a rel that no sum of counted ones outweighs
_BONDED, _HINTED = 1e4, 1e6
HINT = Proposal(-1, 0, 1.0, True, True)


@dataclass(frozen=True)
class Resolution:
    chains: list[list[int]]  # every mention is in one
    links: dict[int, Proposal]  # for each mention but the first of its chain
    proposals: list[list[Proposal]]


def resolve(
    analysis: Analysis,
    blocks: Iterable[Block],
    proposer: Proposer,
    method: Method = "partition",
    min_confidence: float = 0.0,
) -> Resolution:
    done = proposer.run(analysis, blocks, method == "ordered")
    ties = {(i, p.antecedent): p for i, proposals in enumerate(done.proposals) for p in proposals}
    hinted = _hinted(analysis)
    rels = _rels(done, method if any(table.counted for table in proposer.tables) else "ordered")
    if method != "literal":
        rels |= dict.fromkeys(done.bonds, _BONDED)
        ties |= {pair: bond for pair, bond in done.bonds.items() if pair not in ties}
    rels |= dict.fromkeys(done.forbidden, -math.inf) | dict.fromkeys(hinted, _HINTED)
    silence = sum(t.silence for t in proposer.tables) / len(proposer.tables)
    labels = best_partition(
        len(done.proposals), rels, lambda: Entities(analysis), silence * (method == "literal")
    )
    ties |= dict.fromkeys(hinted, HINT)
    held = {
        (i, j): tie
        for (i, j), tie in ties.items()
        if labels[i] == labels[j] and rels.get((i, j), 0) > 0 and tie.probability >= min_confidence
    }
    chains = close_links(range(len(labels)), held)
    return Resolution(chains, _links(chains, held), done.proposals)


def _hinted(analysis: Analysis) -> list[tuple[int, int]]:
    latest: dict[int, int] = {}
    pairs = []
    for mention in (analysis.hinted >= 0).nonzero()[0].tolist():
        entity = int(analysis.hinted[mention])
        if entity in latest:
            pairs.append((mention, latest[entity]))
        latest[entity] = mention
    return pairs


def _rels(done: Pass, method: Method) -> dict[tuple[int, int], float]:
    rels = {}
    for anaphor, proposals in enumerate(done.proposals):
        for proposal in proposals:
            pair = anaphor, proposal.antecedent
            if method == "literal":
                rels[pair] = rel(proposal.probability)
            elif proposal.taken and (proposal.bound or method == "ordered"):
                rels[pair] = _BOUND * proposal.bound + proposal.probability + 1e-6
            elif method == "partition":
                rels[pair] = rel(proposal.probability, proposal.threshold)
    return rels


def _links(chains: list[list[int]], held: dict[tuple[int, int], Proposal]) -> dict[int, Proposal]:
    """Each mention's own best tie or, if a later mention joined it to the chain, that one's."""
    backward, forward = defaultdict(list), defaultdict(list)
    for (anaphor, antecedent), tie in held.items():
        backward[anaphor].append(tie._replace(antecedent=antecedent))
        forward[antecedent].append((anaphor, tie))
    links = {}
    for chain in chains:
        for before, mention in itertools.pairwise(chain):
            if backward[mention]:
                links[mention] = max(backward[mention], key=lambda tie: tie.probability)
            else:
                tie = min(forward[mention], key=lambda later: later[0])[1]
                links[mention] = tie._replace(antecedent=before)
    return links
