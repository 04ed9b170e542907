"""What is taken for granted. The model's `assume` rules turn each on, and set its line."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias, overload

import numpy as np

from cocktail.arrays import Flags, Floats
from cocktail.networks.tuning import Tuning

if TYPE_CHECKING:  # reading a model does not load onnxruntime
    from cocktail.networks.network import Network

# fmt: off
Assumption: TypeAlias = Literal[
    # Which words anchor a mention
    "likely-mention", "any-pronoun", "pronoun-but-it", "argument", "taken-up", "relative-pronoun",
    "coordination", "whole-name", "weather-it", "ambient-it", "expletive-it",
    "any-name", "name-in-clause", "clause-it", "name-ending", "one-apposition", "definition",
    "former-latter", "style",
    # Where a mention ends
    "with-office",
    "whole-modifier", "parsed-end", "with-appositive", "with-possessive-ending",
    # What a mention is
    "company", "titled-person", "listed-person", "listed-animal", "word-for-person",
    "namesake-firm", "thing", "person", "given-name", "heard-feminine", "heard-masculine",
    "stated-they", "name-beside", "either-gender", "party", "business", "group",
    "title-as-name", "title-bearer", "chat-topic", "founded", "asked-what",
    # Who speaks a quotation
    "speech-tag", "pronoun-tag", "actor-before", "actor-after", "called-answers", "called-back",
    "turn-taking", "turn-taking-back", "last-actor", "other-party",
    "nameless-tag", "called-newcomer",
    # Which links and chains are kept
    "none-alone", "second-link", "second-link-when-bound", "lone-mention", "lone-name",
]
# fmt: on


@dataclass(frozen=True)
class Assumptions:
    scheme: str
    lines: Mapping[str, float]  # those that are on, each with the chance at which it applies
    tunings: Mapping[str, Tuning] = field(default_factory=dict)  # by network

    def tuning(self, network: "Network") -> Tuning | None:
        own = self.tunings.get(network.name)
        return own if own and own.fingerprint == network.fingerprint else None

    def __contains__(self, name: Assumption) -> bool:
        return name in self.lines

    @overload
    def above(self, name: Assumption, chance: float) -> bool: ...
    @overload
    def above(self, name: Assumption, chance: Floats) -> Flags: ...
    def above(self, name: Assumption, chance: float | Floats) -> bool | Flags:
        """Whether a chance is over an assumption's line. Nothing is, if that is turned off."""
        return chance > self.lines.get(name, np.inf)

    @overload
    def below(self, name: Assumption, chance: float) -> bool: ...
    @overload
    def below(self, name: Assumption, chance: Floats) -> Flags: ...
    def below(self, name: Assumption, chance: float | Floats) -> bool | Flags:
        return chance < self.lines.get(name, -np.inf)
