"""Slices: only the rows near the plane are shown (Laa, Cook and Valencia, 2020)."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats


def distances_from(table: Floats, plane: Floats) -> Floats:
    """From each row of a centred table to an orthonormal plane through its centre."""
    return np.linalg.norm(table - table @ plane @ plane.T, axis=1)


def thickness_for_share(table: Floats, weights: Floats, planes: Floats, share: float) -> float:
    """One thickness for a whole tour, at which a typical plane's slice holds this share."""
    each = [moments.quantiles(distances_from(table, plane), weights, share) for plane in planes]
    return float(np.median(each))
