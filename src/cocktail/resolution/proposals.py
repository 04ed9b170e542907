"""One pass through a text, in which the heuristics propose chains for each anaphor.

A heuristic that picks any member of a chain speaks for the whole chain: as in the paper's Table 2,
its vote goes to the member nearest the anaphor. The votes on one chain are the vector v_ij.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.mentions import KINDS
from cocktail.heuristics.model import Model, setting_of
from cocktail.heuristics.predicates import Block
from cocktail.heuristics.rule import Heuristic
from cocktail.heuristics.traits import he_or_she, it, they
from cocktail.resolution.entities import STATE, Entities, Entity
from cocktail.resolution.evidence import Table, bits

_AGREES, _UNRIVALLED = STATE["agrees"], STATE["unrivalled"]
_FAVOURED, _LIKELIEST = STATE["favoured"], STATE["likeliest"]
_NEGLIGIBLE = 0.005  # of the network's probability for one candidate
_Match: TypeAlias = tuple[int, int]  # a heuristic's number, and the mask of its candidates


class Proposal(NamedTuple):
    antecedent: int  # the nearest member of the chain
    vector: int
    probability: float
    taken: bool
    bound: bool
    column: int = 0  # of the nearest candidate that was matched


@dataclass
class Pass:
    """By anaphor: its proposals, the best first, and the threshold that they had to clear."""

    entities: Entities
    thresholds: list[float]
    proposals: list[list[Proposal]] = field(default_factory=list)
    forbidden: list[tuple[int, int]] = field(default_factory=list)
    # A binding rule that asks nothing of the chain joins the two mentions themselves. Through the
    # nearest member alone, one doubtful pronoun could cut a novel's character in two.
    bonds: dict[tuple[int, int], Proposal] = field(default_factory=dict)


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


class Proposer:
    """A model made ready for one setting. It keeps nothing of any text, so threads can share it."""

    def __init__(self, model: Model, given: bool, rules_only: bool) -> None:
        setting = setting_of(given, rules_only)
        self.heuristics = heuristics = model.active(rules_only)
        counted = model.evidence.get(setting, {})
        self.tables = [Table(heuristics, counted.get(kind)) for kind in KINDS]
        self.threshold = model.thresholds.get(setting, 0.5)
        self._lenient = {} if given else model.thresholds
        self._demands = [_Demand.of(heuristic) for heuristic in heuristics]
        self._leftmost = [heuristic.direction == "leftmost" for heuristic in heuristics]
        self._binding = sum(1 << n for n, h in enumerate(heuristics) if h.effect == "bind")
        self._bonding = {
            n for n, h in enumerate(heuristics) if h.effect == "bind" and not self._demands[n].asked
        }
        self.readable = sum(
            1 << n for n, h in enumerate(heuristics) if h.proposes and not h.uses_context
        )
        self._bands = [
            [
                (*h.context, 1 << n)
                for n, h in enumerate(heuristics)
                if h.context and kind in h.anaphor
            ]
            for kind in KINDS
        ]
        self._cues = sum(1 << n for n, h in enumerate(heuristics) if h.effect == "weigh")
        self._cues_by_state: dict[int, int] = {}

    def run(self, analysis: Analysis, blocks: Iterable[Block], ordered: bool = False) -> Pass:
        """With `ordered`, the first heuristic in order decides; else the counts do."""
        thresholds = np.full(len(analysis.mentions), self.threshold)
        # These pronouns nearly always refer to something, so their best guess is worth more.
        thresholds[it(analysis) | they(analysis)] = self._lenient.get("it-they", self.threshold)
        thresholds[he_or_she(analysis)] = self._lenient.get("he-she", self.threshold)
        done = Pass(Entities(analysis), thresholds.tolist())
        kinds = analysis.mentions.kind.tolist()
        awaiting = analysis.speech.awaiting(analysis.mentions).tolist()
        for block in blocks:
            rows = zip(
                block.pairs.candidates.tolist(),
                *self._matches(block),
                self._context(block),
                strict=True,
            )
            for row, (candidates, matches, forbidden, cues, context) in enumerate(rows):
                anaphor = block.pairs.rows.start + row
                bonds = [(number, mask) for number, mask in matches if number in self._bonding]
                for _, mask in bonds:
                    forbidden &= ~mask
                barred = [candidates[column] for column in bits(forbidden)] if forbidden else []
                done.forbidden += [(anaphor, other) for other in barred]
                kind = kinds[anaphor]
                votes = self._vote(
                    done.entities, anaphor, kind, candidates, matches, barred, context
                )
                vectors = {
                    entity.last: (vector | (cues[column] & self._cues_for(state)), column)
                    for entity, (vector, column, state) in votes.items()
                    if not awaiting[anaphor] or vector & self._binding
                }
                done.proposals.append(
                    self._choose(done, anaphor, self.tables[kind], vectors, ordered)
                )
                for number, mask in bonds:
                    other = candidates[self._first(number, mask)]
                    odds = (p.probability for p in done.proposals[-1] if p.vector >> number & 1)
                    probability = next(odds, None) or self.tables[kind].probability(1 << number)
                    done.bonds[anaphor, other] = Proposal(
                        other, 1 << number, probability, True, True
                    )
        return done

    def _first(self, number: int, mask: int) -> int:
        """The column that a heuristic comes to first."""
        return (mask if self._leftmost[number] else mask & -mask).bit_length() - 1

    def _matches(self, block: Block) -> tuple[list[list[_Match]], list[int], list["_Cues"]]:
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
        matches = [found[low:high] for low, high in itertools.pairwise(edges)]
        return matches, forbidden.tolist(), [_Cues(row) for row in masks * (effects == "weigh")]

    def _context(self, block: Block) -> list[list[tuple[int, float]]]:
        shares: list[list[tuple[int, float]]] = [[] for _ in block.present]
        if any(self._bands):
            rows, columns = np.nonzero(block.pairs.context > _NEGLIGIBLE)
            values = block.pairs.context[rows, columns].tolist()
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
        for column, share in context:
            entity = entity_of[candidates[column]]
            if (states.get(entity) or state_of(entity)) > 0:
                shares[entity] = shares.get(entity, 0.0) + share
                columns.setdefault(entity, column)
        most = max(shares.values(), default=0.0)
        for entity, share in shares.items():
            for low, high, bit in self._bands[kind]:
                if low < min(share, 1) <= high:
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

    def _choose(
        self,
        done: Pass,
        anaphor: int,
        table: Table,
        vectors: dict[int, tuple[int, int]],
        ordered: bool,
    ) -> list[Proposal]:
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
        chosen = False
        for bound, probability, antecedent, vector, column in ranked:
            if ordered or not table.counted:
                wanted = antecedent == first
            else:
                wanted = probability > (done.thresholds[anaphor] if not chosen else 0.5)
            taken = (bound or wanted) and (
                not chosen or done.entities.compatible(anaphor, antecedent)
            )
            if taken:
                done.entities.join(anaphor, antecedent)
                chosen = True
            proposals.append(Proposal(antecedent, vector, probability, taken, bound, column))
        return proposals


class _Cues:
    """The cues that hold of each of one anaphor's candidates, as the bits of a vector."""

    __slots__ = ("_masks",)

    def __init__(self, masks: "np.ndarray") -> None:
        self._masks = masks

    def __getitem__(self, column: int) -> int:
        held = (self._masks & _COLUMNS[column]).astype(bool)
        return int.from_bytes(np.packbits(held, bitorder="little"), "little")


_COLUMNS = [np.uint64(1 << column) for column in range(64)]


def _mark_the_favourite(votes: dict[Entity, list[int]]) -> None:
    ranked = sorted(votes.values(), key=lambda vote: vote[0].bit_count())
    if len(ranked) == 1:
        ranked[0][2] |= _UNRIVALLED | _FAVOURED
    elif ranked and ranked[-1][0].bit_count() > ranked[-2][0].bit_count():
        ranked[-1][2] |= _FAVOURED
