"""What the rest of a text says of a link, where every mention is known to be in some chain."""

import numpy as np

from cocktail.arrays import Floats, Ints

_ALONE = 0.1  # by how much the odds fall if a mention is left with no link either way


def none_left_alone(candidates: Ints, shares: Floats) -> Floats:
    """The probabilities of antecedents after one step of belief propagation.

    A mention that nothing later wants needs an antecedent, or else the one anaphor that it has.
    """
    places = candidates.clip(0)
    first = (1 - shares.sum(1)).clip(1e-6)
    passed_over = np.log((1 - shares).clip(1e-4))
    unwanted = np.bincount(places.ravel(), passed_over.ravel(), len(shares))
    alone_otherwise = first[places] * np.exp(unwanted[places] - passed_over)
    odds = shares / (1 - (1 - _ALONE) * alone_otherwise)
    of_none = first * (1 - (1 - _ALONE) * np.exp(unwanted))
    revised: Floats = (odds / (odds.sum(1) + of_none)[:, None]).astype(np.float32)
    return revised
