"""Section pursuit (Laa, Cook, Buja and Valencia, 2022): does a slice differ from the rest?

The rows near the plane are compared with all the others, as both appear in the plane. Where the
paper counts rows in polar bins, this uses the smooth densities of `overlap`, and the slice holds
a fixed share of the weight, so it is never empty in many dimensions.
"""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.indexes.overlap import overlap

SHARE_IN_SLICE = 0.1
# Wider than for groups, because the slice holds few rows.
_BANDWIDTH = 0.3


def section(table: Floats, plane: Floats, weights: Floats) -> float:
    """0 when the slice looks like the projection, 1 when they have no place in common."""
    view, distances = _view_and_distances(table, plane)
    inside = distances <= moments.quantiles(distances, weights, SHARE_IN_SLICE)
    return overlap(view, weights, inside.astype(np.int64), _BANDWIDTH)


def slice_thickness(table: Floats, plane: Floats, weights: Floats) -> float:
    """The rows within this distance of the plane are the slice that `section` scores."""
    return float(moments.quantiles(_view_and_distances(table, plane)[1], weights, SHARE_IN_SLICE))


def _view_and_distances(table: Floats, plane: Floats) -> tuple[Floats, Floats]:
    view, lengths = table @ plane, np.einsum("ij,ij->i", table, table)
    squares = lengths - np.einsum("ij,ij->i", view, view)
    # Rows in the plane must tie at 0, or rounding would decide which are in the slice.
    return view, np.sqrt(np.where(squares > moments.NULL_VARIANCE * lengths, squares, 0.0))
