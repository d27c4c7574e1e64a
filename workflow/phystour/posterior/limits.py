"""One parameter's credible intervals and one-sided limits, by the rule of GetDist (Lewis, 2019)."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.kernel.smooth import smooth
from phystour.density.support import Support

Limit = Literal["both", "upper", "lower", "none"]
"""Which ends the samples set: `upper` is "x < …", and `none` leaves x anywhere in its range."""

# Of the peak. Ends whose densities differ by less are taken from the quantiles, which are steadier.
_SAME_DENSITY = 0.05
# Of the density at the ends. A shallower dip between them may be noise on a plateau.
_GAP_DENSITY = 0.5
_GRID_POINTS = 4096
# The last row misses a bound by the room of more rows than this once in a thousand times.
_EMPTY_ROWS = 7
_NEGLIGIBLE = 1e-3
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
    column: WeightedDistribution, effective_rows: float, declared: Support, levels: list[float]
) -> list[Interval]:
    if len(column.values) < _MIN_DISTINCT_VALUES:
        return [Interval(level, "both", *_equal_tails(column, level)) for level in levels]
    smoothed = smooth(column, effective_rows, declared)
    # An estimate with corrected bias is best at a width that falls as n^(-1/9), not as n^(-1/5).
    widening = effective_rows ** (1 / 5 - 1 / 9) / 2
    density = replace(smoothed, bandwidth=widening * smoothed.bandwidth).without_ripples()
    grid = np.union1d(density.grid, np.linspace(density.grid[0], density.grid[-1], _GRID_POINTS))
    heights = density.at(grid) / density.density.max()
    edges = np.array([smoothed.support.lower, smoothed.support.upper])
    at_edges = np.where(grid[[0, -1]] == edges, heights[[0, -1]], -1)
    bounds = _prior_bounds(column, declared, edges, at_edges * density.density.max())
    marginal = _Marginal(column, grid, heights, edges, at_edges, bounds)
    return [marginal.interval(level) for level in levels]


def _prior_bounds(
    column: WeightedDistribution, declared: Support, edges: Floats, densities: Floats
) -> Floats:
    """Those that are declared, and sharp edges at round numbers; NaN for any other end.

    Priors end at numbers such as 0, 10 or π. An edge elsewhere is a result, as the least value of
    the heavier of two masses is.
    """
    given = np.array([declared.lower, declared.upper])
    bounds = np.where(edges == given, given, np.nan)
    outwards = np.array([-1, 1])
    room = _EMPTY_ROWS * column.squares.sum() / densities.clip(min=1e-300)
    for step in (10.0 ** math.floor(math.log10(np.ptp(column.values))) / 2, math.pi / 2):
        nearest = outwards * step * np.ceil(outwards * column.values[[0, -1]] / step - 1e-6)
        is_near = np.abs(nearest - edges) <= np.minimum(room, step / 10) + column.step
        bounds = np.where(np.isnan(bounds) & is_near, nearest + 0.0, bounds)
    # Values that crowd towards zero over many decades never quite reach it.
    nearly_zero = np.abs(edges) < _NEGLIGIBLE * column.standard_deviation
    return np.where(np.isnan(bounds) & nearly_zero, 0.0, bounds)


@dataclass(frozen=True)
class _Marginal:
    column: WeightedDistribution
    grid: Floats
    heights: Floats
    """Of the peak."""
    edges: Floats
    """Where the density stops, at a bound or otherwise."""
    at_edges: Floats
    """The heights there; negative where the density fades out."""
    bounds: Floats

    def interval(self, level: float) -> Interval:
        """An end is open if the densest region that holds `level` reaches the bound there."""
        order = np.argsort(self.heights)
        below = np.cumsum((self.heights * np.gradient(self.grid))[order])
        cutoff = np.interp((1 - level) * below[-1], below, self.heights[order])
        inside = np.flatnonzero(self.heights >= cutoff)
        has_gap = bool(self.heights[inside[0] : inside[-1] + 1].min() < _GAP_DENSITY * cutoff)
        reached, is_bound = self.at_edges >= cutoff, np.isfinite(self.bounds)
        lower, upper = np.where(is_bound, self.bounds, self.edges).tolist()
        # Where both ends are denser than those of a normal's interval, nothing is ruled out.
        is_flat = self.at_edges.min() > math.exp(-(NormalDist().inv_cdf((1 + level) / 2) ** 2) / 2)
        if (is_flat and is_bound[0] == is_bound[1]) or all(reached & is_bound):
            return Interval(level, "none", lower, upper)
        limit: Limit = "both"
        if reached[0] and (is_bound[0] or not reached[1]):
            limit, upper = "upper" if is_bound[0] else limit, float(self.column.quantiles(level))
        elif reached[1] and (is_bound[1] or not reached[0]):
            limit, lower = (
                "lower" if is_bound[1] else limit,
                float(self.column.quantiles(1 - level)),
            )
        else:
            lower, upper = _equal_tails(self.column, level)
            if np.ptp(np.interp([lower, upper], self.grid, self.heights)) >= _SAME_DENSITY:
                lower, upper = self.grid[inside[[0, -1]]].clip(*self.column.values[[0, -1]])
        return Interval(level, limit, float(lower), float(upper), has_gap and limit == "both")


def _equal_tails(column: WeightedDistribution, level: float) -> tuple[float, float]:
    lower, upper = column.quantiles([(1 - level) / 2, (1 + level) / 2]).tolist()
    return lower, upper
