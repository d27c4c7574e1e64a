"""One parameter's credible intervals and one-sided limits, by the rule of GetDist (Lewis, 2019)."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from phystour.density.distribution import WeightedDistribution
from phystour.density.results import Curve
from phystour.density.support import Support

Limit = Literal["both", "upper", "lower", "none"]
"""Which ends the samples set: `upper` is "x < …", and `none` leaves x anywhere in its range."""

# Of the peak. Ends whose densities differ by less are taken from the quantiles, which are steadier.
_SAME_DENSITY = 0.05
_GRID_POINTS = 4096


@dataclass(frozen=True)
class Interval:
    level: float
    limit: Limit
    lower: float
    """An end that is no limit is the bound of the parameter's range. So is `upper`."""
    upper: float


def credible_interval(
    column: WeightedDistribution, density: Curve, support: Support, level: float
) -> Interval:
    """An end is open if the densest region that holds `level` reaches the bound there."""
    grid = np.union1d(density.grid, np.linspace(*density.grid[[0, -1]], _GRID_POINTS))
    heights = density.at(grid)
    heights /= heights.max()
    order = np.argsort(heights)
    below = np.cumsum((heights * np.gradient(grid))[order])
    cutoff = np.interp((1 - level) * below[-1], below, heights[order])
    at_bounds = np.where(grid[[0, -1]] == (support.lower, support.upper), heights[[0, -1]], 0)
    # Both bounds above a normal's density at its own limits: nothing is ruled out.
    is_flat = at_bounds.min() > math.exp(-(NormalDist().inv_cdf((1 + level) / 2) ** 2) / 2)
    open_below, open_above = (at_bounds >= cutoff) & (at_bounds > 0)
    if is_flat or (open_below and open_above):
        return Interval(level, "none", support.lower, support.upper)
    if support.periodic:
        open_below = open_above = False
    if open_below:
        return Interval(level, "upper", support.lower, float(column.quantiles(level)))
    if open_above:
        return Interval(level, "lower", float(column.quantiles(1 - level)), support.upper)
    ends = column.quantiles([(1 - level) / 2, (1 + level) / 2])
    if np.ptp(np.interp(ends, grid, heights)) >= _SAME_DENSITY:
        ends = grid[np.flatnonzero(heights >= cutoff)[[0, -1]]]
    return Interval(level, "both", float(ends[0]), float(ends[1]))
