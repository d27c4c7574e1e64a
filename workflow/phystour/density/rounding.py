"""Keeps the steps of rounded or counted values from becoming peaks or components."""

import math

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.support import Support

# In steps: where rounding starts to matter to a logarithm, and where it has stopped.
_COARSE_LEVEL, _FINE_LEVEL = 10, 100
# In ln x.
_PIECE = 0.004
_MIN_HEAPS = 4


def without_steps(
    logs: WeightedDistribution, support: Support, step: float
) -> tuple[WeightedDistribution, Support] | None:
    """Spreads the logarithms of small counts, or of values rounded near zero, over their intervals.

    ln 1, ln 2 and ln 3 lie far apart, and would each get a peak or a component. The support then
    starts with the first interval that it allows, since whatever rounds to zero is left out.
    """
    lowest = math.exp(logs.values[0]) / step
    if (
        len(logs.values) < 3
        or not 1 <= round(lowest) < _COARSE_LEVEL
        or abs(lowest - round(lowest)) > 0.01
    ):
        return None
    count = logs.values.searchsorted(math.log(step * (_FINE_LEVEL + 0.5)))
    levels = np.rint(np.exp(logs.values[:count]) / step).astype(np.int64)
    shares, squares = (moments.totals(levels, part[:count]) for part in (logs.shares, logs.squares))
    edges = np.log(step * (np.arange(len(shares)) + 0.5))[levels[0] - 1 :]
    shares, squares = shares[levels[0] :], squares[levels[0] :]
    pieces = np.append(0, np.cumsum(np.ceil(np.diff(edges) / _PIECE).astype(np.int64)))
    cuts = np.interp(np.arange(pieces[-1] + 1), pieces, edges)
    level = np.repeat(np.arange(len(shares)), np.diff(pieces))
    parts = np.diff(_smooth_cumulative(edges, shares, cuts))
    held = (parts > 0) & (shares[level] > 0)
    level, parts = level[held], parts[held]
    spread = WeightedDistribution(
        np.append((cuts[1:] + cuts[:-1])[held] / 2, logs.values[count:]),
        np.append(parts, logs.shares[count:]),
        np.append(squares[level] * parts / shares[level], logs.squares[count:]),
    )
    below = math.floor(math.exp(support.lower) / step + 1e-6)
    lower = min(edges[0], math.log(step * (below + 0.5)))
    return spread, Support(float(lower), max(support.upper, float(edges[-1])))


def _smooth_cumulative(edges: Floats, shares: Floats, points: Floats) -> Floats:
    """A spline, kept from falling (Hyman, 1983). Straight lines would make the density a
    staircase, which enough rows turn into components again."""
    from scipy.interpolate import CubicHermiteSpline, CubicSpline

    totals, heights = np.append(0, np.cumsum(shares)), np.pad(shares / np.diff(edges), 1, "edge")
    slopes = CubicSpline(edges, totals)(edges, 1).clip(0, 3 * np.minimum(heights[1:], heights[:-1]))
    return CubicHermiteSpline(edges, totals, slopes)(points)


def without_heaps(column: WeightedDistribution, effective_rows: float) -> WeightedDistribution:
    """If some rows were rounded more coarsely than others, rounds them all so."""
    beside = np.pad(column.shares, 1)
    neighbours = np.maximum(beside[:-2], beside[2:])
    # The square root of a count has a standard deviation of one half.
    excess = np.sqrt(effective_rows) * (np.sqrt(column.shares) - np.sqrt(neighbours))
    heaps = column.values[excess > 2]
    if len(heaps) < _MIN_HEAPS:
        return column
    step = np.quantile(np.diff(heaps), 0.5, method="lower")
    origin = column.values[np.argmax(excess)]
    multiples = (heaps - origin) / step
    if np.count_nonzero(np.abs(multiples - multiples.round()) < 0.01) < 0.8 * len(heaps):
        return column
    levels = np.floor((column.values - origin) / step + 0.501)
    rounded = WeightedDistribution(
        origin + step * levels, column.shares, column.squares, float(step)
    )
    return rounded.merged(np.flatnonzero(np.diff(levels, prepend=-np.inf)))
