"""Whether confidence means what it says."""

from collections.abc import Sequence

import numpy as np

BANDS = 10


def calibration(links: Sequence[tuple[float, bool]]) -> dict[str, float | None]:
    """Expected calibration error over equal bands, and the area under the ROC curve."""
    confidence, right = np.array(links, float).reshape(-1, 2).T
    band = np.minimum(confidence * BANDS, BANDS - 1).astype(int)
    error = abs(np.bincount(band, confidence - right)).sum() / len(links) if links else None
    good, bad = confidence[right > 0], np.sort(confidence[right == 0])
    below = bad.searchsorted(good, "left").sum() + bad.searchsorted(good, "right").sum()
    area = float(below / 2 / len(good) / len(bad)) if len(good) and len(bad) else None
    return {"calibration_error": error and float(error), "auroc": area}
