"""The paper's protocol: ten test documents a fold, until all have been tested."""

from collections.abc import Sequence
from random import Random

from cocktail.arrays import Floats
from cocktail.errors import CocktailError
from cocktail.heuristics.model import Model
from cocktail.learning.adapting import Track
from cocktail.learning.bootstrapping import PARTS, Bootstrapping
from cocktail.learning.cases import Case
from cocktail.learning.counting import count

FOLD = 10
ROWS = ("heuristics", "combined", "bootstrapped", "literal")


def seeds_of(model: Model) -> Model:
    """A model with nothing that was counted or learned."""
    written = tuple(
        h for h in model.heuristics if not h.origin.startswith(("bootstrapped", "mined"))
    )
    return model.model_copy(update={"heuristics": written, "evidence": {}, "tuning": {}})


def cross_validate(
    seeds: Model,
    cases: Sequence[Case],
    bootstrapping: Bootstrapping,
    rules_only: bool,
    track: Track,
) -> dict[str, list[Floats]]:
    """For each row of Table 4, and for the paper's literal measure, a tally of each document."""
    if len(cases) <= PARTS:
        raise CocktailError(
            f"cross-validation needs {PARTS + 1} documents or more, not {len(cases)}"
        )
    taught = bootstrapping.taught(seeds, rules_only)
    shuffled = Random(0).sample(list(cases), len(cases))
    size = min(FOLD, len(cases) // 2, len(cases) - PARTS)
    tallies: dict[str, dict[Case, Floats]] = {row: {} for row in ROWS}
    for start in track(range(0, len(cases), size), "Folds"):
        tested = shuffled[start : start + size]
        rest = shuffled[:start] + shuffled[start + size :]
        counted = rest[0].proposer(count(seeds, rest, rules_only), rules_only)
        grown = bootstrapping.grow(taught, rest, rules_only)
        bootstrapped = rest[0].proposer(grown, rules_only)
        for case in tested:
            tallies["heuristics"][case] = case.tally(counted, "ordered")
            tallies["combined"][case] = case.tally(counted)
            tallies["bootstrapped"][case] = case.tally(bootstrapped)
            tallies["literal"][case] = case.tally(counted, "literal")
    return {row: [by_case[case] for case in cases] for row, by_case in tallies.items()}
