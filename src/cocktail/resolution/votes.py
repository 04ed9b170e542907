"""Which heuristics pick which chain, for one anaphor after another.

A heuristic that picks any member of a chain speaks for the whole chain: as in the paper's Table 2,
its vote goes to the member nearest the anaphor. The votes on one chain are the vector v_ij.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from cocktail.analysis.mentions import KINDS
from cocktail.heuristics.pairs import Masks
from cocktail.heuristics.predicates import Block
from cocktail.heuristics.rule import Heuristic
from cocktail.networks.features import WIDTH
from cocktail.resolution.entities import STATE, Entities, Entity
from cocktail.resolution.evidence import bits

_AGREES, _UNRIVALLED = STATE["agrees"], STATE["unrivalled"]
_FAVOURED, _LIKELIEST = STATE["favoured"], STATE["likeliest"]
_NEGLIGIBLE = 0.005  # of the network's probability for one candidate
_LEAST_LEFT = 0.05  # the probability of chains that are ruled out is shared among the others
_COLUMNS = [np.uint64(1 << column) for column in range(WIDTH)]
_Match: TypeAlias = tuple[int, int]  # a heuristic's number, and the mask of its candidates


class Ballot(NamedTuple):
    anaphor: int
    kind: int
    vectors: dict[
        int, tuple[int, int]
    ]  # by a chain's nearest member: its vector and matched column
    barred: list[int]
    # A binding rule that asks nothing of the chain joins the two mentions themselves. Through the
    # nearest member alone, one doubtful pronoun could cut a novel's character in two.
    bonds: list[tuple[int, int]]  # the heuristic, and the mention


class _Demand(NamedTuple):
    """What a heuristic asks of a chain's state."""

    asked: int
    wanted: int

    @classmethod
    def of(cls, heuristic: Heuristic) -> "_Demand":
        named = [
            (c.rpartition("chain.")[2], c[:4] != "not ") for c in heuristic.when if "chain." in c
        ]
        return cls(sum({STATE[n] for n, _ in named}), sum({STATE[n] for n, yes in named if yes}))


class Voters:
    def __init__(self, heuristics: Sequence[Heuristic]) -> None:
        self.heuristics = heuristics
        self._demands = [_Demand.of(heuristic) for heuristic in heuristics]
        self._leftmost = [heuristic.direction == "leftmost" for heuristic in heuristics]
        numbered = list(enumerate(heuristics))
        self._bonding = {
            n for n, h in numbered if h.effect == "bind" and not self._demands[n].asked
        }
        self._bands = [
            [(*h.context, 1 << n) for n, h in numbered if h.context and kind in h.anaphor]
            for kind in KINDS
        ]
        self._cues = sum(1 << n for n, h in numbered if h.effect == "weigh")
        self._cues_by_state: dict[int, int] = {}

    def ballots(self, block: Block, entities: Entities) -> Iterator[Ballot]:
        """Each is taken on the entities as they stand when it is asked for."""
        pairs = block.pairs
        kinds = pairs.analysis.mentions.kind[pairs.rows].tolist()
        rows = zip(
            kinds,
            pairs.candidates.tolist(),
            *self._matches(block),
            self._context(block),
            strict=True,
        )
        for anaphor, (kind, candidates, matches, forbidden, cues, context) in enumerate(
            rows, pairs.rows.start
        ):
            bonds = []
            for number, mask in matches:
                if number in self._bonding:
                    bonds.append((number, candidates[self._first(number, mask)]))
                    forbidden &= ~mask
            barred = [candidates[column] for column in bits(forbidden)] if forbidden else []
            votes = self._vote(entities, anaphor, kind, candidates, matches, barred, context)
            vectors = {
                entity.last: (vector | (_holding(cues, column) & self._cues_for(state)), column)
                for entity, (vector, column, state) in votes.items()
            }
            yield Ballot(anaphor, kind, vectors, barred, bonds)

    def _first(self, number: int, mask: int) -> int:
        """The column that a heuristic comes to first."""
        return (mask if self._leftmost[number] else mask & -mask).bit_length() - 1

    def _matches(self, block: Block) -> tuple[list[list[_Match]], list[int], list[Masks]]:
        """For each anaphor: what each heuristic matches, what is forbidden, and the cues."""
        masks = np.zeros((len(block.present), len(self.heuristics)), np.uint64)
        for number, h in enumerate(self.heuristics):
            if not h.context:
                masks[:, number] = block.matching(h.anaphor, h.within, h.when)
        effects = np.array([heuristic.effect for heuristic in self.heuristics], str)
        forbidden = np.bitwise_or.reduce(masks[:, effects == "forbid"], 1)
        rows, numbers = np.nonzero(masks * ((effects == "link") | (effects == "bind")))
        found = list(zip(numbers.tolist(), masks[rows, numbers].tolist(), strict=True))
        edges = np.searchsorted(rows, np.arange(len(masks) + 1)).tolist()
        matches = [found[low:high] for low, high in pairwise(edges)]
        return matches, forbidden.tolist(), list(masks * (effects == "weigh"))

    def _context(self, block: Block) -> list[list[tuple[int, float]]]:
        shares: list[list[tuple[int, float]]] = [[] for _ in block.present]
        if any(self._bands):
            context = block.context
            rows, columns = np.nonzero(context > _NEGLIGIBLE)
            values = context[rows, columns].tolist()
            for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
                shares[row].append((column, value))
        return shares

    def _vote(
        self,
        entities: Entities,
        anaphor: int,
        kind: int,
        candidates: Sequence[int],
        matches: list[_Match],
        barred: list[int],
        context: list[tuple[int, float]],
    ) -> dict[Entity, list[int]]:
        """For each proposed chain: its vector, its nearest matched column, and its state."""
        entity_of, own = entities.of, entities.of[anaphor]
        states = dict.fromkeys((entity_of[other] for other in barred), -1)
        votes: dict[Entity, list[int]] = {}

        def state_of(entity: Entity) -> int:
            open_to_it = entities.compatible(anaphor, entity.last)
            agreement = _AGREES if entity.fits & own.fits else 0
            states[entity] = entity.state | agreement if open_to_it else -1
            return states[entity]

        for number, mask in matches:
            asked, wanted = self._demands[number]
            while mask:
                column = self._first(number, mask)
                entity = entity_of[candidates[column]]
                state = states.get(entity) or state_of(entity)
                if state > 0 and state & asked == wanted:
                    vote = votes.setdefault(entity, [0, column, state])
                    vote[0] |= 1 << number
                    vote[1] = min(vote[1], column)
                    break
                mask ^= 1 << column
        _mark_the_favourite(votes)
        shares: dict[Entity, float] = {}
        columns: dict[Entity, int] = {}
        ruled_out = 0.0
        for column, share in context:
            entity = entity_of[candidates[column]]
            if (states.get(entity) or state_of(entity)) > 0:
                shares[entity] = shares.get(entity, 0.0) + share
                columns.setdefault(entity, column)
            else:
                ruled_out += share
        left = max(1 - ruled_out, _LEAST_LEFT)
        most = max(shares.values(), default=0.0)
        for entity, share in shares.items():
            for low, high, bit in self._bands[kind]:
                if low < min(share / left, 1) <= high:
                    vote = votes.setdefault(entity, [0, columns[entity], states[entity]])
                    vote[0] |= bit
                    vote[1] = min(vote[1], columns[entity])
                    vote[2] |= _LIKELIEST if share == most else 0
        return votes

    def _cues_for(self, state: int) -> int:
        if state not in self._cues_by_state:
            met = (n for n, (asked, wanted) in enumerate(self._demands) if state & asked == wanted)
            self._cues_by_state[state] = self._cues & sum(1 << number for number in met)
        return self._cues_by_state[state]


def _holding(cues: Masks, column: int) -> int:
    """The cues that hold of one candidate, as the bits of a vector."""
    held = (cues & _COLUMNS[column]).astype(bool)
    return int.from_bytes(np.packbits(held, bitorder="little"), "little")


def _mark_the_favourite(votes: dict[Entity, list[int]]) -> None:
    ranked = sorted(votes.values(), key=lambda vote: vote[0].bit_count())
    if len(ranked) == 1:
        ranked[0][2] |= _UNRIVALLED | _FAVOURED
    elif ranked and ranked[-1][0].bit_count() > ranked[-2][0].bit_count():
        ranked[-1][2] |= _FAVOURED
