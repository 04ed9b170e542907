"""The mutual bootstrapping loop."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count as numbers
from typing import Any

import numpy as np

from cocktail.arrays import Ints
from cocktail.english.kinds import KINDS
from cocktail.errors import CocktailError
from cocktail.heuristics.model import Model
from cocktail.heuristics.rule import Heuristic
from cocktail.learning.candidates import GROUPS, Searcher
from cocktail.learning.cases import Case, score
from cocktail.learning.counting import count
from cocktail.learning.samples import Survey
from cocktail.resolution.proposals import Proposer

PARTS = 3  # each round holds out another third of the annotated documents
_CONVERGED = 0.0005  # of precision and recall, over one turn of all the parts


@dataclass(frozen=True)
class Round:
    number: int
    added: list[Heuristic]
    net_links: int  # right less wrong, gained on the documents held out
    scores: dict[str, Any]  # on all the annotated documents


def bootstrap(
    start: Model,
    cases: Sequence[Case],
    unlabelled: Sequence[Case],
    rules_only: bool,
    rounds: int,
    report: Callable[[Round], None] = lambda _: None,
    as_printed: bool = False,
) -> Model:
    cases = [case for case in cases if case.blocks]
    if len(cases) < PARTS:
        raise CocktailError(
            f"bootstrapping needs {PARTS} annotated documents or more, to hold some out"
        )

    def proposer(model: Model) -> Proposer:
        return cases[0].proposer(model, rules_only)

    model = count(start, cases, rules_only)
    history = [Round(0, [], 0, score(cases, proposer(model)))]
    report(history[0])
    for number in range(1, rounds + 1):
        held = cases[number % PARTS :: PARTS]
        learn = [case for case in cases if case not in held]
        base = count(model, learn, rules_only, start, passes=1)
        share = [case for case in unlabelled[number - 1 :: rounds] or unlabelled if case.blocks]
        closed = Survey(share, proposer(base), closure=True) if share else None
        searcher = Searcher(
            Survey(learn, proposer(base)), Survey(held, proposer(base)), closed, as_printed
        )
        tag, active = _free_tag(model), model.active(rules_only)
        found = [rule for group in GROUPS for rule in searcher.best(group, active, tag)]
        trial = count(model.with_heuristics(found), learn, rules_only, start, passes=1)
        gains = _net_links(held, proposer(trial)) - _net_links(held, proposer(base))
        gained = {
            kinds: sum(int(gains[KINDS.index(kind)]) for kind in kinds) for kinds in GROUPS.values()
        }
        added = [rule for rule in found if gained[rule.anaphor] > 0]
        if added:
            model = count(model.with_heuristics(added), cases, rules_only, start, passes=1)
        net = sum(gained[kinds] for kinds in {rule.anaphor for rule in added})
        history.append(
            Round(
                number,
                added,
                net,
                score(cases, proposer(model)) if added else history[-1].scores,
            )
        )
        report(history[-1])
        if number >= PARTS and _converged([each.scores["muc"] for each in history[-PARTS - 1 :]]):
            break
    return count(model, cases, rules_only, start, passes=1)


def _free_tag(model: Model) -> str:
    taken = {digits for h in model.heuristics for digits in re.findall(r"\d+", h.name)}
    return next(str(number) for number in numbers(1) if str(number) not in taken)


def _net_links(cases: Sequence[Case], proposer: Proposer) -> Ints:
    """For each kind of anaphor, its right links less its wrong ones."""
    net = np.zeros(len(KINDS), int)
    for case in cases:
        kinds = case.analysis.mentions.kind
        for anaphor, decision in case.resolve(proposer).decisions.items():
            net[kinds[anaphor]] += 1 if case.truth[anaphor] == case.truth[decision.matched] else -1
    return net


def _converged(scores: list[dict[str, float]]) -> bool:
    return all(
        np.ptp([each[name] for each in scores]) < _CONVERGED for name in ("precision", "recall")
    )
