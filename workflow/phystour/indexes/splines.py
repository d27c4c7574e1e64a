"""The share of one column's variance that a smooth curve of the other explains (Grimm, 2016).

The better of the two directions counts, as in tourr's `splines2d`.
"""

from phystour.arrays import Floats
from phystour.indexes.ranked import rank
from phystour.indexes.spline_fit import fit_better_direction
from phystour.indexes.spline_gradient import explained_gradient


def splines(xy: Floats, weights: Floats) -> float:
    return fit_better_direction(rank(xy, weights)).explained


def splines_gradient(xy: Floats, weights: Floats) -> tuple[float, Floats]:
    ranked = rank(xy, weights)
    fit = fit_better_direction(ranked)
    return fit.explained, ranked.per_row(explained_gradient(fit, ranked.size), weights)
