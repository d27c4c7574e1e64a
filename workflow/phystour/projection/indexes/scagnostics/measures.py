"""The nine scagnostics (Wilkinson, Anand and Grossman, 2005; Wilkinson and Wills, 2008).

Where implementations differ from those papers, this follows the R package binostics.
"""

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.distinct import distinct
from phystour.projection.indexes.scagnostics.alpha_shape import shape_measures
from phystour.projection.indexes.scagnostics.hexagons import LATTICE, bin_rows
from phystour.projection.indexes.scagnostics.tree import tree_measures

_WIDEST_ALPHA = 0.1
_ROWS_OF_HALF_CORRECTION = 500


def scagnostics(xy: Floats, weights: Floats) -> Floats:
    """In the order of names.SCAGNOSTICS, each from 0 to 1."""
    view = distinct(xy, weights)
    points, normalised = bin_rows(view.values, view.weights, view.ceiling)
    points, reach, of_tree = tree_measures(points, normalised)
    outlying, skewed, clumpy, striated, stringy, monotonic = of_tree
    convex, skinny = shape_measures(points, min(reach, _WIDEST_ALPHA * LATTICE))
    # Binning makes large samples look more even and more solid than small ones.
    correction = 0.7 + 0.3 / (1 + (view.size / _ROWS_OF_HALF_CORRECTION) ** 2)
    skewed = 1 - correction * (1 - skewed)
    sparse = correction * min(reach / LATTICE, 1.0)
    convex *= correction
    return np.array(
        [outlying, skewed, clumpy, sparse, striated, convex, skinny, stringy, monotonic]
    )
