"""Equal values that are no feature of a density: rounding, counting and copies."""

import math

import numpy as np

from phystour import moments
from phystour.arrays import Floats
from phystour.density.support import Support
from phystour.density.tally import Tally

# In steps: where rounding starts to matter to a logarithm, and where it has stopped.
_COARSE_LEVEL, _FINE_LEVEL = 10, 100
_FEWEST_TIED_ROWS = 5
# In ln x.
_PIECE = 0.004
# Of neighbouring gaps, 5% are this alike among random values, and most are on a grid.
_ALIKE, _SHARE_ALIKE_ON_A_GRID = 0.9, 0.15
# Fewer copies than this can be ties on a grid that is too sparsely filled to show.
_FEWEST_COPIED_VALUES, _FEWEST_COPIES = 30, 1.4
_FEWEST_HEAPS = 4


def without_steps(
    logs: Tally, support: Support, effective_rows: float
) -> tuple[Tally, Support] | None:
    """Spreads the logarithms of small counts, or of values rounded near zero, over their intervals.

    ln 1, ln 2 and ln 3 lie far apart, and would each get a peak or a component. The support then
    starts with the first interval that it allows, since whatever rounds to zero is left out.
    """
    if not (step := _step_near_zero(logs, effective_rows)):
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
    spread = Tally(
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


def _step_near_zero(logs: Tally, effective_rows: float) -> float:
    """The unit of x, if the three lowest values are successive small multiples of it; else 0."""
    lowest = np.exp(logs.values[logs.values < logs.values[0] + math.log(2 * _FINE_LEVEL)])
    # Differences of rounded columns miss their level by a few digits.
    distinct = lowest[np.diff(lowest, prepend=0) > 1e-5 * lowest]
    if len(distinct) < 3:
        return 0.0
    step = float(distinct[2] - distinct[0]) / 2
    if not 0.99 * step < lowest[0] < (_COARSE_LEVEL - 0.5) * step:
        return 0.0
    multiples = lowest[lowest < (_FINE_LEVEL + 0.5) * step] / step
    tied = effective_rows * logs.shares[: len(multiples)].max() >= _FEWEST_TIED_ROWS
    return step if tied and np.abs(multiples - multiples.round()).max() < 0.01 else 0.0


def uncopied_rows(column: Tally, effective_rows: float) -> float:
    """The effective rows if copies of a value count once, as after resampling with replacement.

    Ties on a grid are observations of their own, and so are those of one popular value.
    """
    shares = column.without_spikes(effective_rows)
    distinct = float(shares.sum() / (shares @ shares))
    if len(shares) < _FEWEST_COPIED_VALUES or _FEWEST_COPIES * distinct > effective_rows:
        return effective_rows
    gaps, ties = np.diff(column.values), shares[1:-1] ** 2
    alike = np.minimum(gaps[1:], gaps[:-1]) > _ALIKE * np.maximum(gaps[1:], gaps[:-1])
    return effective_rows if ties @ alike > _SHARE_ALIKE_ON_A_GRID * ties.sum() else distinct


def without_heaps(column: Tally, effective_rows: float) -> Tally:
    """If some rows were rounded more coarsely than others, rounds them all so."""
    beside = np.pad(column.shares, 1)
    neighbours = np.maximum(beside[:-2], beside[2:])
    # The square root of a count has a standard deviation of one half.
    excess = np.sqrt(effective_rows) * (np.sqrt(column.shares) - np.sqrt(neighbours))
    heaps = column.values[excess > 2]
    if len(heaps) < _FEWEST_HEAPS:
        return column
    step = np.quantile(np.diff(heaps), 0.5, method="lower")
    origin = column.values[np.argmax(excess)]
    multiples = (heaps - origin) / step
    if np.count_nonzero(np.abs(multiples - multiples.round()) < 0.01) < 0.8 * len(heaps):
        return column
    levels = np.floor((column.values - origin) / step + 0.501)
    rounded = Tally(origin + step * levels, column.shares, column.squares)
    return rounded.merged(np.flatnonzero(np.diff(levels, prepend=-np.inf)))
