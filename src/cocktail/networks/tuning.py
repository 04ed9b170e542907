"""What `cocktail train` learns on top of a network: a few linear corrections, as plain data."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, FiniteFloat

from cocktail.arrays import Floats

Judgement: TypeAlias = Literal[
    "chained",  # whether a word anchors a mention of a chain
    "later",  # whether that mention has an antecedent
    "first",  # where it starts
    "last",
    "predicted",  # the pair scorer's last layer, for mentions that were found
    "given",
]


class Correction(BaseModel):
    """Log odds to add to one of the network's judgements."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    layer: tuple[FiniteFloat, ...] = ()  # a weight for each of the network's own values
    signs: dict[str, FiniteFloat] = {}

    def of_values(self, values: Floats, start: int = 0) -> Floats:
        """For each row. The weights of its columns begin at `start`."""
        weights = np.zeros(values.shape[1], np.float32)
        own = self.layer[start : start + len(weights)]
        weights[: len(own)] = own
        return values @ weights

    def of_signs(self, rows: Iterable[Iterable[str]]) -> Floats:
        weight = self.signs.get
        return np.array([sum(weight(sign, 0.0) for sign in row) for row in rows], np.float32)


class Tuning(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    fingerprint: str  # of the network's weights, to which alone it applies
    corrections: dict[Judgement, Correction] = {}
