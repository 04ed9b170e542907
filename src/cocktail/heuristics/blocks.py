"""Predicates evaluated once over a block of candidate pairs."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Flags, Floats
from cocktail.english.kinds import KINDS
from cocktail.heuristics.pairs import Masks, Pairs, Vocabulary, pack
from cocktail.heuristics.relations import PAIR_TESTS
from cocktail.heuristics.rule import Heuristic
from cocktail.heuristics.traits import TRAITS
from cocktail.heuristics.wording import Wording

BLOCK = 256  # anaphors: few enough for the arrays of a block to stay in the processor's cache


class Block:
    """Remembers each condition's masks, so that resolving and rule search share one fast path."""

    def __init__(self, pairs: Pairs, traits: dict[str, Flags]) -> None:
        self.pairs = pairs
        self.present = pack(pairs.present)
        self._traits = traits
        self._masks: dict[str, Masks] = {}
        self._scopes: dict[tuple[Sequence[str], int | None], Masks] = {}

    def holds(self, condition: str) -> Masks:
        if condition not in self._masks:
            self._masks[condition] = self._evaluate(condition)
        return self._masks[condition]

    def _evaluate(self, condition: str) -> Masks:
        if condition.startswith("not "):
            return self.present & ~self.holds(condition.removeprefix("not "))
        if condition in PAIR_TESTS:
            return self.present & pack(PAIR_TESTS[condition](self.pairs))
        side, name = condition.split(".", 1)
        if name not in self._traits:
            test = wording.holds if (wording := Wording.of(condition)) else TRAITS[name].test
            self._traits[name] = test(self.pairs.analysis)
        if side == "anaphor":
            return self.present * self._traits[name][self.pairs.rows]
        return self.present & pack(self.pairs.antecedent(self._traits[name]))

    def matching(self, rule: Heuristic) -> Masks:
        """The candidates in a rule's reach that meet all that it asks of the pair."""
        scope = rule.anaphor, rule.within
        if scope not in self._scopes:
            wanted = np.array([kind in rule.anaphor for kind in KINDS])
            near = (
                self.present
                if rule.within is None
                else pack(self.pairs.sentences_apart <= rule.within)
            )
            chosen = wanted[self.pairs.analysis.mentions.kind[self.pairs.rows]]
            self._scopes[scope] = (self.present & near) * chosen
        masks = self._scopes[scope]
        for condition in rule.of_the_pair:
            masks = masks & self.holds(condition)
        return masks

    @cached_property
    def scores(self) -> Floats:
        return self.pairs.scores()


class Blocks:
    """A document's blocks. Each pass makes them afresh, so that a book never holds them all."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._candidates, self._vocabulary = analysis.candidates(), Vocabulary.of(analysis)
        self._traits: dict[str, Flags] = {}

    def __iter__(self) -> Iterator[Block]:
        for start in range(0, len(self._candidates), BLOCK):
            rows = slice(start, min(start + BLOCK, len(self._candidates)))
            pairs = Pairs(self._analysis, self._vocabulary, rows, self._candidates[rows])
            yield Block(pairs, self._traits)
