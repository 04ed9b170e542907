"""The network's antecedent scores, as the model's rules correct them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Floats, Ints
from cocktail.heuristics.blocks import Block
from cocktail.heuristics.pairs import unpack
from cocktail.heuristics.rule import Heuristic


def with_shares(
    analysis: Analysis, blocks: Iterable[Block], rules: Sequence[Heuristic]
) -> Iterator[tuple[Block, Floats]]:
    """Each block, with the network's probability for each of its candidates."""
    alone = analysis.assumed.lines.get("none-alone")
    if alone is None or not analysis.given or not len(analysis.mentions):
        return ((block, shares(block, rules)) for block in blocks)
    parts = [(block.pairs.candidates, shares(block, rules)) for block in blocks]
    candidates, first = map(np.concatenate, zip(*parts, strict=True))
    revised = none_left_alone(candidates, first, alone)
    return ((block, revised[block.pairs.rows]) for block in blocks)


def shares(block: Block, rules: Sequence[Heuristic]) -> Floats:
    scores = block.scores.copy()
    for_candidates, for_none = scores[:, :-1], scores[:, -1]
    for rule in rules:
        if rule.effect == "lower":
            for_candidates -= np.float32(rule.value) * unpack(block.matching(rule))
        elif rule.effect == "expect":
            for_none -= np.float32(rule.value) * (block.matching(rule) > 0)
    odds = np.exp((scores - scores.max(1, keepdims=True)).clip(-50))
    chances: Floats = (odds / odds.sum(1, keepdims=True))[:, :-1]
    return chances * unpack(block.present)


def none_left_alone(candidates: Ints, chances: Floats, alone: float) -> Floats:
    """The chances of antecedents, given that every mention is in a chain of two or more.

    If "the fee" is given as a mention and nothing later takes it up, it must have an antecedent.
    This is one step of belief propagation, in which a mention that is left with no link either way
    multiplies the odds by `alone`.
    """
    places = candidates.clip(0)
    first = (1 - chances.sum(1)).clip(1e-6)
    passed_over = np.log((1 - chances).clip(1e-4))
    unwanted = np.bincount(places.ravel(), passed_over.ravel(), len(chances))
    alone_otherwise = first[places] * np.exp(unwanted[places] - passed_over)
    odds = chances / (1 - (1 - alone) * alone_otherwise)
    of_none = first * (1 - (1 - alone) * np.exp(unwanted))
    revised: Floats = (odds / (odds.sum(1) + of_none)[:, None]).astype(np.float32)
    return revised
