"""One parameter's credible intervals and one-sided limits, by the rule of GetDist (Lewis, 2019)."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal

import numpy as np

from phystour.density.distribution import WeightedDistribution
from phystour.density.kernel.smooth import smooth
from phystour.density.results import Curve
from phystour.density.support import Support

Limit = Literal["both", "upper", "lower", "none"]
"""Which ends the samples set: `upper` is "x < …", and `none` leaves x anywhere in its range."""

# Of the peak. Ends whose densities differ by less are taken from the quantiles, which are steadier.
_SAME_DENSITY = 0.05
# Of the density at the ends. A shallower dip between them may be noise on a plateau.
_GAP_DENSITY = 0.5
_GRID_POINTS = 4096
# With fewer, a column numbers models or states, and has no density.
_MIN_DISTINCT_VALUES = 10


@dataclass(frozen=True)
class Interval:
    level: float
    limit: Limit
    lower: float
    """An end that is no limit is the bound of the parameter's range. So is `upper`."""
    upper: float
    has_gap: bool = False
    """It spans separate peaks, with improbable values between them."""


def credible_intervals(
    column: WeightedDistribution, effective_rows: float, support: Support, levels: list[float]
) -> list[Interval]:
    if len(column.values) < _MIN_DISTINCT_VALUES:
        return [Interval(level, "both", *_equal_tails(column, level)) for level in levels]
    smoothed = smooth(column, effective_rows, support)
    # An estimate with corrected bias is best at a width that falls as n^(-1/9), not as n^(-1/5).
    widening = effective_rows ** (1 / 5 - 1 / 9) / 2
    density = replace(smoothed, bandwidth=widening * smoothed.bandwidth).without_ripples()
    return [_interval(column, density, smoothed.support, level) for level in levels]


def _interval(
    column: WeightedDistribution, density: Curve, support: Support, level: float
) -> Interval:
    """An end is open if the densest region that holds `level` reaches the bound there."""
    first, last = density.grid[[0, -1]]
    grid = np.union1d(density.grid, np.linspace(first, last, _GRID_POINTS))
    heights = density.at(grid) / density.density.max()
    order = np.argsort(heights)
    below = np.cumsum((heights * np.gradient(grid))[order])
    cutoff = np.interp((1 - level) * below[-1], below, heights[order])
    at_bounds = np.where([first == support.lower, last == support.upper], heights[[0, -1]], -1)
    open_below, open_above = at_bounds >= cutoff
    # Where both bounds are denser than the ends of a normal's interval, nothing is ruled out.
    is_flat = at_bounds.min() > math.exp(-(NormalDist().inv_cdf((1 + level) / 2) ** 2) / 2)
    inside = np.flatnonzero(heights >= cutoff)
    has_gap = bool(heights[inside[0] : inside[-1] + 1].min() < _GAP_DENSITY * cutoff)
    if is_flat or (open_below and open_above):
        return Interval(level, "none", support.lower, support.upper, has_gap)
    if open_below:
        return Interval(level, "upper", support.lower, float(column.quantiles(level)), has_gap)
    if open_above:
        return Interval(level, "lower", float(column.quantiles(1 - level)), support.upper, has_gap)
    lower, upper = _equal_tails(column, level)
    if np.ptp(np.interp([lower, upper], grid, heights)) >= _SAME_DENSITY:
        lower, upper = grid[inside[[0, -1]]].tolist()
    return Interval(level, "both", lower, upper, has_gap)


def _equal_tails(column: WeightedDistribution, level: float) -> tuple[float, float]:
    lower, upper = column.quantiles([(1 - level) / 2, (1 + level) / 2]).tolist()
    return lower, upper
