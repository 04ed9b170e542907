"""A learning curve, as SVG."""

import math
from collections.abc import Mapping, Sequence

from cocktail.output.page import TEMPLATES

_LEFT, _TOP, _WIDTH, _HEIGHT = 56, 36, 440, 240


def learning_curve(series: Mapping[str, Sequence[float]]) -> str:
    """Each series has a percentage for each round, from round 0."""
    values = [value for line in series.values() for value in line]
    low, high = math.floor(min(values)), math.floor(max(values)) + 1
    rounds = max(map(len, series.values()))
    columns = [round(_LEFT + _WIDTH * n / max(rounds - 1, 1), 1) for n in range(rounds)]

    def height(value: float) -> float:
        return round(_TOP + _HEIGHT * (high - value) / (high - low), 1)

    lines = {
        name: list(zip(columns, map(height, line), strict=False)) for name, line in series.items()
    }
    ticks = {value: height(value) for value in range(low, high + 1, max((high - low) // 6, 1))}
    return TEMPLATES.get_template("curve.svg").render(lines=lines, ticks=ticks, columns=columns)
