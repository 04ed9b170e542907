"""The predicates that rules can ask, by name."""

from difflib import get_close_matches

from cocktail.heuristics.relations import PAIR_TESTS
from cocktail.heuristics.traits import TRAITS
from cocktail.heuristics.wording import Wording

# These ask about the candidate's chain as it stands, so the resolver answers them.
CHAIN_STATES = {
    "chain.named": "the antecedent's chain has a name",
    "chain.nominal": "the antecedent's chain has a common noun",
    "chain.pronominal": "the antecedent's chain has a pronoun",
    "chain.gendered": 'the antecedent\'s chain has a "he" or a "she"',
    "chain.takes_they": 'the antecedent is a person who is known to take singular "they"',
    "chain.several": "the antecedent's chain has two mentions or more",
    "chain.long": "the antecedent's chain has five mentions or more",
    "chain.agrees": "the antecedent's whole chain agrees with the anaphor",
    "chain.unrivalled": "no readable heuristic proposes another chain",
    "chain.favoured": "more readable heuristics propose this chain than any other",
    "chain.likeliest": "the network rates this chain highest",
}
AFTER_VOTING = ("chain.unrivalled", "chain.favoured", "chain.likeliest")
PAIR_PREDICATES = {
    **{
        f"{side}.{name}": f"the {side} {trait.description}"
        for side in ("anaphor", "antecedent")
        for name, trait in TRAITS.items()
    },
    **{name: test.__doc__ or "" for name, test in PAIR_TESTS.items()},
}
PREDICATES = PAIR_PREDICATES | CHAIN_STATES


def check(condition: str) -> str:
    """A condition in its standard spelling: a predicate, perhaps after "not"."""
    spaced = " ".join(condition.lower().split())
    if wording := Wording.of(predicate_of(spaced)):
        return "not " * spaced.startswith("not ") + str(wording)
    *negation, name = condition.lower().split() or [""]
    if name not in PREDICATES or negation not in ([], ["not"]):
        similar = get_close_matches(name, PREDICATES, 1)
        advice = (
            f"did you mean {similar[0]!r}?" if similar else "see `cocktail heuristics --predicates`"
        )
        raise ValueError(f"unknown predicate {condition!r}; {advice}")
    return " ".join([*negation, name])


def predicate_of(condition: str) -> str:
    return condition.removeprefix("not ")


def in_words(condition: str) -> str:
    name = predicate_of(condition)
    meaning = wording.in_words if (wording := Wording.of(name)) else PREDICATES[name]
    return meaning if name == condition else f"it is not so that {meaning}"
