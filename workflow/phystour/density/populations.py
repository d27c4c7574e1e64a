"""Whether a column may be one population, however skewed or heavy-tailed.

The usual families (normal, gamma, Weibull, Schechter, power laws, Student's t down to Cauchy's)
have a density f, of x or of ln x, for which 1 / √f is convex (Koenker and Mizera, 2010). Then an
interval that is a weighted average of two others holds at least as much as the lighter of them
(Borell, 1975). A second peak or a shoulder breaks that.
"""

from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.domain import Observations
from phystour.density.rounding import without_heaps

_INTERVAL_SHARES = 0.5 ** np.arange(2, 7)
# In standard errors. Small intervals are many, so they need more (Dümbgen and Spokoiny, 2001).
_THRESHOLDS = 1.7 + np.sqrt(2 * np.log(np.e / _INTERVAL_SHARES))
_BLENDS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])[:, None]
# In steps of a rounded column: narrower intervals would see its staircase.
_MIN_WIDTH = 2


def is_one_population(observations: Observations) -> bool:
    rows = observations.effective_rows
    column = without_heaps(observations.distribution, rows)
    if len(column.values) < 3:
        return True
    # One value that many rows share is no population.
    shares = column.without_spikes(rows)
    squares = column.squares * shares / column.shares if observations.importance else shares
    rows *= shares.sum()
    column = WeightedDistribution(
        column.values, shares / shares.sum(), squares / squares.sum() / rows
    )
    scales = [column]
    if observations.measure == "x" and column.values[0] > 0:
        scales.append(replace(column, values=np.log(column.values)))
    return any(
        np.less([_largest_deficit(scale, share) for share in _INTERVAL_SHARES], _THRESHOLDS).all()
        for scale in scales
    )


def _largest_deficit(column: WeightedDistribution, share: float) -> float:
    """Of any interval between two that hold this share, in standard errors. The column's
    `squares` are the variances of its shares."""
    totals, variances = (np.append(0, np.cumsum(one)) for one in (column.shares, column.squares))

    def inside(sums: Floats, lower: Floats, upper: Floats) -> Floats:
        return np.interp(upper, column.edges, sums) - np.interp(lower, column.edges, sums)

    ends = np.interp(np.linspace(0, 1, round(2 / share) + 1), totals, column.edges)
    wide = ends[2:] - ends[:-2] >= _MIN_WIDTH * column.resolution
    lower, upper = ends[:-2][wide], ends[2:][wide]
    first, second = np.triu_indices(len(lower), 1)
    between, beyond, outer_variance = (
        _BLENDS * one[first] + (1 - _BLENDS) * one[second]
        for one in (lower, upper, inside(variances, lower, upper))
    )
    errors = np.sqrt(outer_variance + inside(variances, between, beyond))
    return float(np.max((share - inside(totals, between, beyond)) / errors, initial=0))
