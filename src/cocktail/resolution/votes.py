"""Which heuristics pick which chain, for one anaphor after another.

A heuristic that picks any member of a chain speaks for the whole chain, as in the paper's Table 2.
The votes on one chain are the vector v_ij.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cocktail.arrays import Floats
from cocktail.english.kinds import KINDS
from cocktail.heuristics.blocks import Block
from cocktail.heuristics.pairs import Masks
from cocktail.heuristics.predicates import predicate_of
from cocktail.heuristics.rule import Heuristic
from cocktail.networks.features import WIDTH
from cocktail.resolution.evidence import bits
from cocktail.resolution.referents import STATE, Referent, Referents

_AGREES, _UNRIVALLED = STATE["chain.agrees"], STATE["chain.unrivalled"]
_FAVOURED, _LIKELIEST = STATE["chain.favoured"], STATE["chain.likeliest"]
_RULED_OUT = -1  # in place of a chain's state
_NEGLIGIBLE = 0.005  # of the network's probability for one candidate
_LEAST_LEFT = 0.05  # the probability of chains that are ruled out is shared among the others
_COLUMNS = [np.uint64(1 << column) for column in range(WIDTH)]


@dataclass(slots=True)
class Vote:
    """What the rules say of one chain. Rules go by their numbers."""

    nearest: int  # the chain's latest member
    state: int
    column: int  # of the nearest candidate that was matched; the cues are asked of that one
    matches: dict[int, int]  # the mention that each proposing rule matched
    vector: int = 0

    def add(self, rule: int, column: int, mention: int) -> None:
        self.vector |= 1 << rule
        self.column = min(self.column, column)
        self.matches[rule] = mention


class Ballot(NamedTuple):
    anaphor: int
    kind: int
    votes: list[Vote]
    barred: dict[int, int]  # each forbidden mention, with a rule that forbids it
    # A binding rule that asks nothing of the chain joins the two mentions themselves. Through the
    # chain alone, one doubtful pronoun could cut a novel's character in two.
    bonds: list[Vote]


class _Row(NamedTuple):
    """One anaphor, before any chain is looked at. A mask has a bit for each candidate."""

    anaphor: int
    kind: int
    candidates: list[int]
    matches: list[tuple[int, int]]  # each proposing rule that matches, with its mask
    forbidden: list[tuple[int, int]]  # the same for the rules that forbid
    cues: Masks  # by rule
    shares: list[tuple[int, float]]  # the network's probability, by column


class _Demand(NamedTuple):
    """What a heuristic asks of a chain's state."""

    asked: int
    wanted: int

    @classmethod
    def of(cls, heuristic: Heuristic) -> "_Demand":
        asked = {STATE[predicate_of(condition)] for condition in heuristic.of_the_chain}
        return cls(sum(asked), sum({STATE.get(condition, 0) for condition in heuristic.when}))


class Voters:
    def __init__(self, heuristics: Sequence[Heuristic]) -> None:
        self.heuristics = heuristics
        self._demands = [_Demand.of(heuristic) for heuristic in heuristics]
        self._leftmost = [heuristic.direction == "leftmost" for heuristic in heuristics]
        numbered = list(enumerate(heuristics))
        self._bonding = {n for n, h in numbered if h.effect == "bind" and not h.of_the_chain}
        self._bands = [
            [(*h.context, n) for n, h in numbered if h.context and kind in h.anaphor]
            for kind in KINDS
        ]
        self.use_the_network = any(self._bands)
        self._cues = sum(1 << n for n, h in numbered if h.effect == "weigh")
        self._cues_by_state: dict[int, int] = {}

    def ballots(
        self, block: Block, shares: Floats | None, referents: Referents
    ) -> Iterator[Ballot]:
        """Each is taken on the chains as they stand when it is asked for."""
        for row in self._rows(block, shares):
            bonds, bonded = [], 0
            for rule, mask in row.matches:
                if rule in self._bonding:
                    column = self._first(rule, mask)
                    other = row.candidates[column]
                    bonds.append(
                        Vote(other, referents.of[other].state, column, {rule: other}, 1 << rule)
                    )
                    bonded |= mask
            barred = {
                row.candidates[column]: rule
                for rule, mask in row.forbidden
                for column in bits(mask & ~bonded)
            }
            votes = self._vote(row, referents, barred)
            for vote in votes:
                vote.vector |= _holding(row.cues, vote.column) & self._cues_for(vote.state)
            yield Ballot(row.anaphor, row.kind, votes, barred, bonds)

    def _first(self, rule: int, mask: int) -> int:
        """The column that a heuristic comes to first."""
        return (mask if self._leftmost[rule] else mask & -mask).bit_length() - 1

    def _rows(self, block: Block, shares: Floats | None) -> Iterator[_Row]:
        pairs = block.pairs
        masks = np.zeros((len(block.present), len(self.heuristics)), np.uint64)
        for number, heuristic in enumerate(self.heuristics):
            if not heuristic.context:
                masks[:, number] = block.matching(heuristic)
        effects = np.array([heuristic.effect for heuristic in self.heuristics], str)
        shares = np.zeros((len(masks), 0)) if shares is None else shares
        return map(
            _Row,
            range(pairs.rows.start, pairs.rows.stop),
            pairs.analysis.mentions.kind[pairs.rows].tolist(),
            pairs.candidates.tolist(),
            _by_row(masks * np.isin(effects, ("link", "bind"))),
            _by_row(masks * (effects == "forbid")),
            list(masks * (effects == "weigh")),
            _by_row(shares * (shares > _NEGLIGIBLE)),
        )

    def _vote(self, row: _Row, referents: Referents, barred: dict[int, int]) -> list[Vote]:
        of, own, candidates = referents.of, referents.of[row.anaphor], row.candidates
        states = dict.fromkeys((of[other] for other in barred), _RULED_OUT)
        votes: dict[Referent, Vote] = {}

        def state_of(chain: Referent) -> int:
            ruled_out = referents.separator.conflict(own, chain)
            states[chain] = (
                _RULED_OUT if ruled_out else chain.state | _AGREES * bool(chain.fits & own.fits)
            )
            return states[chain]

        def vote_for(chain: Referent, column: int) -> Vote:
            if chain not in votes:
                votes[chain] = Vote(chain.last, states[chain], column, {})
            return votes[chain]

        for rule, mask in row.matches:
            asked, wanted = self._demands[rule]
            while mask:
                column = self._first(rule, mask)
                chain = of[candidates[column]]
                state = states.get(chain) or state_of(chain)
                if state != _RULED_OUT and state & asked == wanted:
                    vote_for(chain, column).add(rule, column, candidates[column])
                    break
                mask ^= 1 << column
        _mark_the_favourite(list(votes.values()))
        by_chain: dict[Referent, dict[int, float]] = {}
        ruled_out = 0.0
        for column, share in row.shares:
            chain = of[candidates[column]]
            if (states.get(chain) or state_of(chain)) == _RULED_OUT:
                ruled_out += share
            else:
                by_chain.setdefault(chain, {})[column] = share
        totals = [sum(shares.values()) for shares in by_chain.values()]
        left = max(1 - ruled_out, _LEAST_LEFT)
        for (chain, shares), total in zip(by_chain.items(), totals, strict=True):
            for low, high, rule in self._bands[row.kind]:
                if low < min(total / left, 1) <= high:
                    vote = vote_for(chain, min(shares))
                    vote.add(rule, min(shares), candidates[max(shares, key=shares.__getitem__)])
                    vote.state |= _LIKELIEST * (total == max(totals))
        return list(votes.values())

    def _cues_for(self, state: int) -> int:
        if state not in self._cues_by_state:
            met = (n for n, (asked, wanted) in enumerate(self._demands) if state & asked == wanted)
            self._cues_by_state[state] = self._cues & sum(1 << number for number in met)
        return self._cues_by_state[state]


def _by_row(table: NDArray[Any]) -> list[list[tuple[int, Any]]]:
    """For each row, the columns that are not zero, with their values."""
    rows, columns = np.nonzero(table)
    found = list(zip(columns.tolist(), table[rows, columns].tolist(), strict=True))
    edges = np.searchsorted(rows, np.arange(len(table) + 1)).tolist()
    return [found[low:high] for low, high in pairwise(edges)]


def _holding(cues: Masks, column: int) -> int:
    """The cues that hold of one candidate, as the bits of a vector."""
    held = (cues & _COLUMNS[column]).astype(bool)
    return int.from_bytes(np.packbits(held, bitorder="little"), "little")


def _mark_the_favourite(votes: list[Vote]) -> None:
    votes.sort(key=lambda vote: len(vote.matches), reverse=True)
    if len(votes) == 1:
        votes[0].state |= _UNRIVALLED | _FAVOURED
    elif votes and len(votes[0].matches) > len(votes[1].matches):
        votes[0].state |= _FAVOURED
