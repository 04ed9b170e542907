"""The mutual bootstrapping loop."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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
from cocktail.learning.samples import Survey, predicates_for
from cocktail.resolution.proposals import Proposer

PARTS = 3  # each round holds out another third of the annotated documents
_ENOUGH_TO_COUNT = 8000  # mentions
_SHARES = 6  # a round closes the chains of one share of the unlabelled text
_CONVERGED = 0.0005  # of precision and recall, over one turn of all the parts


@dataclass(frozen=True)
class Round:
    number: int
    added: list[Heuristic]
    net_links: int  # right less wrong, gained on the documents held out
    scores: dict[str, Any]  # on all the annotated documents


@dataclass(frozen=True)
class Bootstrapping:
    rounds: int
    unlabelled: Sequence[Case] = ()  # with the chains that the network is sure of
    as_printed: bool = False
    report: Callable[[Round], None] = lambda _: None

    def taught(self, start: Model, rules_only: bool) -> Model:
        """With the rules that unlabelled text shows, where the rules and the network disagree.

        The network cannot vouch for itself, so only counts that leave it out are taken from there.
        """
        cases = [case for case in self.unlabelled if case.blocks]
        if len(cases) < PARTS:
            return start
        quiet = replace(self, unlabelled=(), report=lambda _: None)
        taught = quiet.grow(start, cases, True, "unlabelled text")
        return (
            taught
            if rules_only
            else start.with_heuristics(taught.heuristics[len(start.heuristics) :])
        )

    def topped_up(self, cases: Sequence[Case], rules_only: bool) -> list[Case]:
        """A few annotated documents are too few to count on, so labelled text makes up the rest."""
        short = _ENOUGH_TO_COUNT - sum(len(case.spans) for case in cases)
        own = [case for case in self.unlabelled if case.analysis.given == cases[0].analysis.given]
        if not rules_only or short <= 0 or cases[0].partial or not own:
            return list(cases)
        return [*cases, *own[:: max(sum(len(case.spans) for case in own) // short, 1)]]

    def grow(
        self, start: Model, cases: Sequence[Case], rules_only: bool, source: str = "annotated text"
    ) -> Model:
        cases = [case for case in cases if case.blocks]
        if len(cases) < PARTS:
            raise CocktailError(
                f"bootstrapping needs {PARTS} annotated documents or more, to hold some out"
            )
        counted = self.topped_up(cases, rules_only)
        source = "annotated and unlabelled text" if len(counted) > len(cases) else source

        def proposer(model: Model) -> Proposer:
            return cases[0].proposer(model, rules_only)

        model = count(start, counted, rules_only)
        names = predicates_for(cases, start.active(rules_only))
        history = [Round(0, [], 0, score(cases, proposer(model)))]
        self.report(history[0])
        for number in range(1, self.rounds + 1):
            held = cases[number % PARTS :: PARTS]
            learn = [case for case in counted if case not in held]
            base = count(model, learn, rules_only, start, passes=1)
            share = self.unlabelled[number - 1 :: max(self.rounds, _SHARES)]
            views = (learn, held, [case for case in share if case.blocks])
            surveys = [Survey(view, proposer(base), names) for view in views if view]
            searcher = Searcher(source, self.as_printed, *surveys)
            tag, active = _free_tag(model), model.active(rules_only)
            found = [rule for group in GROUPS for rule in searcher.best(group, active, tag)]
            trial = count(model.with_heuristics(found), learn, rules_only, start, passes=1)
            gains = _net_links(held, proposer(trial)) - _net_links(held, proposer(base))
            gained = {
                kinds: sum(int(gains[KINDS.index(k)]) for k in kinds) for kinds in GROUPS.values()
            }
            added, scores = [rule for rule in found if gained[rule.anaphor] > 0], history[-1].scores
            if added:
                model = count(model.with_heuristics(added), counted, rules_only, start, passes=1)
                scores = score(cases, proposer(model))
            net = sum(gained[kinds] for kinds in {rule.anaphor for rule in added})
            history.append(Round(number, added, net, scores))
            self.report(history[-1])
            if number >= PARTS and _converged([r.scores["muc"] for r in history[-PARTS - 1 :]]):
                break
        return count(model, counted, rules_only, start, passes=1)


def _free_tag(model: Model) -> str:
    taken = {digits for h in model.heuristics for digits in re.findall(r"\d+", h.name)}
    return next(str(number) for number in numbers(1) if str(number) not in taken)


def _net_links(cases: Sequence[Case], proposer: Proposer) -> Ints:
    """For each kind of anaphor, its right links less its wrong ones."""
    net = np.zeros(len(KINDS), int)
    for case in cases:
        kinds = case.analysis.mentions.kind
        for anaphor, decision in case.resolve(proposer).decisions.items():
            if case.known[anaphor] and case.known[decision.matched]:
                right = case.truth[anaphor] == case.truth[decision.matched]
                net[kinds[anaphor]] += 1 if right else -1
    return net


def _converged(scores: list[dict[str, float]]) -> bool:
    return all(
        np.ptp([each[name] for each in scores]) < _CONVERGED for name in ("precision", "recall")
    )
