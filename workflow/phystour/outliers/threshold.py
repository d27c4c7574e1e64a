"""How far is too far: beyond a Gaussian cloud's reach, and beyond the table's own tail."""

import numpy as np
from scipy.special import ndtri

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.outliers.metric import Metric, gaussian_distance

# The tail is measured between the points with this many effective rows beyond them, and a bulk.
_ROWS_IN_TAIL, _THINNEST_TAIL, _THICKEST_TAIL = 5, 0.001, 0.15
_BULK_OVER_TAIL = 25
# A tail is long when it reaches this much farther than a Gaussian's, beyond its own noise.
_NEARLY_GAUSSIAN, _NOISE = 1.15, 5.0
# Beyond all but j of n rows, a tail of index this × j / n may go unseen. It keeps false alarms
# near 1% in log-normal tables of 15 to 40 rows, and hardly matters above a few hundred.
_UNSEEN_TAIL = 9.0


def threshold(
    distances: Floats, weights: Floats, size: float, metric: Metric, chance: float
) -> float:
    """The distance that one ordinary row exceeds with this chance.

    Skewed and curved clouds have longer tails than a Gaussian. So the tail of the rows inside
    the threshold is continued, as a log-normal, or as a power law if it is long or the table is
    known to be skewed. The threshold moves out until that takes in no more rows: a continuous
    tail is absorbed, and rows beyond a gap stay outside.
    """
    tail = float(np.clip(_ROWS_IN_TAIL / size, _THINNEST_TAIL, _THICKEST_TAIL))
    beyond = np.array([min(0.5, _BULK_OVER_TAIL * tail), tail])
    chances = np.append(beyond, chance)
    bulk, far, gaussian = (gaussian_distance(one, metric.dimensions, size) for one in chances)
    # In one dimension the log-normal overshoots by so much that a Gaussian tail would seem long.
    usual = _continued(bulk, far, ndtri(chances)) if metric.dimensions == 1 else gaussian
    limit, taken = gaussian, 0
    while (inside := distances <= limit).sum() > taken:
        taken = inside.sum()
        bulk, far = moments.quantiles(distances[inside], weights[inside], 1 - beyond)
        if bulk > 0:
            reach = _continued(bulk, far, ndtri(chances))
            if metric.logarithms or reach > (_NEARLY_GAUSSIAN + _NOISE / np.sqrt(size)) * usual:
                reach = _continued(bulk, far, np.log(chances))
            limit = max(limit, reach)
    return limit


def beyond_a_gap(distances: Floats, limit: float, size: float, false_alarm: float) -> float:
    """Moves the limit out to a gap that no tail leaves by chance. Few rows say little about
    their tail, and the end of a skewed column would otherwise stand out.

    In a power-law tail, j times the logarithm of the gap inside the j farthest rows is
    exponential, with the tail's index as its mean (Rényi, 1953; Hill, 1975).
    """
    count = min(int(np.count_nonzero(distances > limit)), len(distances) - 1)
    farthest = np.sort(np.partition(distances, -count - 1)[-count - 1 :])[::-1]
    rank = np.arange(1.0, count + 1)
    # The chances 1 / (j (j + 1)) add up to 1.
    ratios = (rank * (rank + 1) / false_alarm) ** (_UNSEEN_TAIL / size)
    edges = ratios * farthest[1:]
    if len(gaps := np.flatnonzero(farthest[:-1] > edges)):
        return max(limit, float(edges[gaps[-1]]))
    return float(ratios[0] * farthest[0]) if count else limit


def _continued(bulk: float, far: float, scores: Floats) -> float:
    """The distance at the third score, if its logarithm is linear in the score."""
    return float(far * (far / bulk) ** ((scores[2] - scores[1]) / (scores[1] - scores[0])))
