"""Predicates by name, evaluated once over a block of candidate pairs."""

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.mentions import KINDS
from cocktail.arrays import Flags, Floats
from cocktail.heuristics.lookahead import none_left_alone
from cocktail.heuristics.pairs import Masks, Pairs, Vocabulary, pack, unpack
from cocktail.heuristics.relations import RELATIONS
from cocktail.heuristics.traits import TRAITS

BLOCK = 256  # anaphors: few enough for the arrays of a block to stay in the processor's cache

# Taken off the log odds of a pronoun's candidates: the network is lax about agreement.
_DISAGREEMENTS = (
    (np.float32(4), ["anaphor.third_person", "not may_agree"]),
    (np.float32(3), ["anaphor.he_or_she", "may_agree", "not agrees"]),
    (np.float32(3), ["anaphor.it", "may_agree", "not agrees"]),
    (np.float32(3), ["plural_rival"]),
    (np.float32(5), ["not anaphor.third_person", "antecedent.relative"]),
    (
        np.float32(2.5),
        [
            "anaphor.first_person",
            "antecedent.third_person",
            "same_voice",
            "not antecedent.coordination",
        ],
    ),
)
# Taken off the log odds of having no antecedent, which the network overrates in short texts.
_NEEDING_ONE = (
    (np.float32(1), ["anaphor.third_person"]),
    (np.float32(1), ["anaphor.they"]),
    (np.float32(1), ["anaphor.third_person", "anaphor.opens_text", "not anaphor.fronted"]),
)

# These ask about the candidate's chain as it stands, so the resolver answers them.
CHAIN_STATES = {
    "chain.named": "the antecedent's chain has a name",
    "chain.nominal": "the antecedent's chain has a common noun",
    "chain.pronominal": "the antecedent's chain has a pronoun",
    "chain.takes_they": 'the antecedent is a person who is known to take singular "they"',
    "chain.several": "the antecedent's chain has two mentions or more",
    "chain.long": "the antecedent's chain has five mentions or more",
    "chain.agrees": "the antecedent's whole chain agrees with the anaphor",
    "chain.unrivalled": "no readable heuristic proposes another chain",
    "chain.favoured": "more readable heuristics propose this chain than any other",
    "chain.likeliest": "the network rates this chain highest",
}
PAIR_PREDICATES = {
    **{
        f"{side}.{name}": f"the {side} {description}"
        for side in ("anaphor", "antecedent")
        for name, (_, description) in TRAITS.items()
    },
    **{name: test.__doc__ or "" for name, test in RELATIONS.items()},
}
PREDICATES = PAIR_PREDICATES | CHAIN_STATES


def check(condition: str) -> str:
    """A condition in its standard spelling: a predicate, perhaps after "not"."""
    *negation, name = condition.lower().split() or [""]
    if name not in PREDICATES or negation not in ([], ["not"]):
        similar = get_close_matches(name, PREDICATES, 1)
        advice = (
            f"did you mean {similar[0]!r}?" if similar else "see `cocktail heuristics --predicates`"
        )
        raise ValueError(f"unknown predicate {condition!r}; {advice}")
    return " ".join([*negation, name])


def in_words(condition: str) -> str:
    name = condition.removeprefix("not ")
    return PREDICATES[name] if name == condition else f"it is not so that {PREDICATES[name]}"


class Block:
    """Remembers each condition's masks, so that resolving and rule search share one fast path."""

    def __init__(
        self, pairs: Pairs, traits: dict[str, Flags], revised: Callable[[], Floats] | None
    ) -> None:
        self._revised = revised
        self.pairs = pairs
        self.present = pack(pairs.present)
        self._traits = traits
        self._masks: dict[str, Masks] = {}

    def holds(self, condition: str) -> Masks:
        if condition not in self._masks:
            self._masks[condition] = self._evaluate(condition)
        return self._masks[condition]

    def _evaluate(self, condition: str) -> Masks:
        if condition.startswith("not "):
            return self.present & ~self.holds(condition[4:])
        if condition in RELATIONS:
            return self.present & pack(RELATIONS[condition](self.pairs))
        side, name = condition.split(".")
        if name not in self._traits:
            self._traits[name] = TRAITS[name][0](self.pairs.analysis)
        if side == "anaphor":
            return self.present * self._traits[name][self.pairs.rows]
        return self.present & pack(self.pairs.antecedent(self._traits[name]))

    def matching(self, kinds: Sequence[str], within: int | None, when: Sequence[str]) -> Masks:
        """The candidates within so many sentences that meet every condition but the chain's."""
        scope = f"{' '.join(kinds)} within {within}"
        if scope not in self._masks:
            wanted = np.array([kind in kinds for kind in KINDS])
            reach = self.present if within is None else pack(self.pairs.sentences_apart <= within)
            chosen = wanted[self.pairs.analysis.mentions.kind[self.pairs.rows]]
            self._masks[scope] = (self.present & reach) * chosen
        masks = self._masks[scope]
        for condition in when:
            if "chain." not in condition:
                masks = masks & self.holds(condition)
        return masks

    @cached_property
    def context(self) -> Floats:
        """The network's probability for each candidate, with agreement taken into account."""
        if self._revised:
            return self._revised()[self.pairs.rows]
        scores = self.pairs.scores()
        for penalty, when in _DISAGREEMENTS:
            scores[:, :-1] -= penalty * unpack(self.matching(KINDS[:3], None, when))
        for penalty, when in _NEEDING_ONE:
            scores[:, -1] -= penalty * (self.matching(KINDS[:3], None, when) > 0)
        odds = np.exp((scores - scores.max(1, keepdims=True)).clip(-50))
        shares: Floats = (odds / odds.sum(1, keepdims=True))[:, :-1]
        return shares * unpack(self.present)


def blocks(analysis: Analysis) -> Iterator[Block]:
    candidates, vocabulary = analysis.candidates(), Vocabulary.of(analysis)
    traits: dict[str, Flags] = {}

    def each(revised: Callable[[], Floats] | None) -> Iterator[Block]:
        for start in range(0, len(candidates), BLOCK):
            rows = slice(start, min(start + BLOCK, len(candidates)))
            yield Block(Pairs(analysis, vocabulary, rows, candidates[rows]), traits, revised)

    @cache
    def with_lookahead() -> Floats:
        return none_left_alone(candidates, np.concatenate([block.context for block in each(None)]))

    # This scheme marks no mention that is alone.
    return each(with_lookahead if analysis.given and analysis.scheme == "ontonotes" else None)
