"""The share of one column's variance that a smooth curve of the other explains (Grimm, 2016).

The better of the two directions counts, as in tourr's `splines2d`.
"""

from phystour.core.arrays import Floats
from phystour.projection.indexes.distinct import Distinct, distinct
from phystour.projection.indexes.spline_basis import SplineBasis, spline_basis
from phystour.projection.indexes.spline_fit import SplineFit, fit_spline
from phystour.projection.indexes.spline_gradient import explained_gradient


def splines(xy: Floats, weights: Floats) -> float:
    return _better_direction(distinct(xy, weights))[1].explained


def splines_gradient(xy: Floats, weights: Floats) -> tuple[float, Floats]:
    view = distinct(xy, weights)
    basis, fit = _better_direction(view)
    return fit.explained, view.per_row(explained_gradient(view, basis, fit), weights)


def _better_direction(view: Distinct) -> tuple[SplineBasis, SplineFit]:
    bases = (spline_basis(view, axis) for axis in range(2))
    fits = ((basis, fit_spline(basis, view.size)) for basis in bases)
    return max(fits, key=lambda pair: pair[1].explained)
