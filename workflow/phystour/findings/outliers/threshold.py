"""How far is too far: beyond a Gaussian cloud's reach, and beyond the table's own tail."""

import numpy as np
from scipy.special import ndtri

from phystour import moments
from phystour.arrays import Floats
from phystour.findings.outliers.metric import gaussian_distance

# The tail is measured between the points with this many effective rows beyond them, and a bulk.
_ROWS_IN_TAIL, _THINNEST_TAIL, _THICKEST_TAIL = 5, 0.001, 0.15
_BULK_OVER_TAIL = 25


def threshold(
    distances: Floats, weights: Floats, size: float, dimensions: int, chance: float
) -> float:
    """The distance that one ordinary row exceeds with this chance.

    Skewed and curved clouds have longer tails than a Gaussian. So the tail of the rows inside
    the threshold is continued as a log-normal, and the threshold moves out until that takes in
    no more rows. A continuous tail is absorbed; rows beyond a gap stay outside.
    """
    tail = float(np.clip(_ROWS_IN_TAIL / size, _THINNEST_TAIL, _THICKEST_TAIL))
    beyond = np.array([min(0.5, _BULK_OVER_TAIL * tail), tail])
    bulk_score, tail_score, wanted_score = -ndtri([*beyond, chance])
    limit, taken = gaussian_distance(chance, dimensions, size), 0
    while (inside := distances <= limit).sum() > taken:
        taken = inside.sum()
        bulk, far = moments.quantiles(distances[inside], weights[inside], 1 - beyond)
        if bulk > 0:
            steps = (wanted_score - tail_score) / (tail_score - bulk_score)
            limit = max(limit, far * (far / bulk) ** steps)
    return limit
