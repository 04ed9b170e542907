"""Fitting the confidence of edits: logistic regression on the edits that a corpus would get."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from cocktail.analysis.detection import given_extents
from cocktail.arrays import Floats, Ints
from cocktail.document import Document
from cocktail.heuristics.model import Model, Sort, setting_of
from cocktail.hints import Hints
from cocktail.learning.cases import Case
from cocktail.output.confidence import UNFITTED, Grounds
from cocktail.output.naming import Namer
from cocktail.output.substitutions import Substituter
from cocktail.resolution.proposals import Proposer

_FROM_NOTHING, _FROM_A_MODEL = 5.0, 50.0  # how firmly weights are held where they start


def fit_edits(
    model: Model, cases: Sequence[Case], rules_only: bool, start: Model | None = None
) -> Model:
    """The model with fresh weights for the setting of `cases`. They stay near `start`'s."""
    analysis = cases[0].analysis
    network, setting = analysis.words.network.name, setting_of(analysis.given, rules_only)
    prior, proposer = (
        (start or model).edit_weights(network, setting),
        cases[0].proposer(model, rules_only),
    )
    by_sort: dict[Sort, list[tuple[Grounds, bool]]] = defaultdict(list)
    for case in cases:
        for grounds, right in judged(case, proposer):
            by_sort[grounds.sort].append((grounds, right))
    fitted = {sort: _fit(own, prior.get(sort, UNFITTED)) for sort, own in sorted(by_sort.items())}
    return model.with_edit_weights(network, setting, prior | fitted)


def judged(case: Case, proposer: Proposer) -> Iterator[tuple[Grounds, bool]]:
    """An edit is right if its mention truly corefers with one that has the name."""
    found, analysis = case.resolve(proposer), case.analysis
    truth = _whatever_the_edges(case)
    voices = () if analysis.words.labels else range(analysis.speech.speaker.max(initial=-1) + 1)
    document = Document("", "", turns=tuple((0, str(voice)) for voice in voices))
    namer = Namer(analysis, document, Hints(), found.groups)
    chains = [chain for chain in found.chains if chain[1:]]
    substituter = Substituter(namer, found, chains, [namer.name(chain) for chain in chains])
    for each, grounds in substituter.substitutions():
        if not each.speakers and (others := [i for i in grounds.bearers if i != each.mention]):
            yield grounds, truth[each.mention] in truth[others]


def _whatever_the_edges(case: Case) -> Ints:
    """A name is as good with a modifier more or less, so a mention is judged by its anchor."""
    words, truth = case.analysis.words, case.truth.copy()
    chain_of = {span: number for number, chain in enumerate(case.key) for span in chain}
    gold = given_extents(words, chain_of)
    by_anchor = {extent.anchor: chain_of[extent.start, extent.end] for extent in gold}
    for index, anchor in enumerate(case.analysis.mentions.anchor.tolist()):
        truth[index] = chain_of.get(case.spans[index], by_anchor.get(anchor, -1 - index))
    return truth


def _fit(examples: Sequence[tuple[Grounds, bool]], prior: Mapping[str, float]) -> dict[str, float]:
    names = list(examples[0][0].signs)
    design = np.array([[grounds.signs[name] for name in names] for grounds, _ in examples])
    right = np.array([right for _, right in examples], float)
    firmness = _FROM_NOTHING if prior is UNFITTED else _FROM_A_MODEL
    start = np.array([prior.get(name, 0.0) for name in names])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, change = design @ weights, weights - start
        value = (np.logaddexp(0, odds) - right * odds).sum() + firmness * change @ change / 2
        return value, design.T @ (expit(odds) - right) + firmness * change

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}
