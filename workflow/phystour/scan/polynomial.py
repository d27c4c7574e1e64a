"""A polynomial through the points of lowest χ², for a scan that is too coarse to profile."""

from collections.abc import Callable
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from phystour.core.arrays import Floats

_MAX_DEGREE, _MAX_TERMS = 4, 250
_POINTS_PER_TERM = (3, 6, 12)
_MARGIN = 0.1
_MAX_MISS = 0.05
"""In χ², as the root mean square over points that are left out in turn."""


def local_polynomial(
    points: Floats, chi2: Floats
) -> tuple[Callable[[Floats], float], Floats] | None:
    """Of the lowest degree that predicts those points, with the box in which it holds."""
    order, dimensions = np.argsort(chi2, kind="stable"), points.shape[1]
    for degree in range(2, _MAX_DEGREE + 1):
        if (terms := comb(dimensions + degree, degree)) > min(_MAX_TERMS, len(points) - 2):
            break
        # It must hold over the whole region within Δχ² = 1, and beyond it.
        reach = 2 * np.count_nonzero(chi2 <= chi2.min() + 1)
        for times in _POINTS_PER_TERM:
            rows = order[: max(times * terms, reach)]
            if fitted := _fitted(points[rows], chi2[rows], degree):
                margin = _MARGIN * np.ptp(points[rows], axis=0)
                return fitted, np.array(
                    [points[rows].min(0) - margin, points[rows].max(0) + margin]
                )
    return None


def _fitted(points: Floats, chi2: Floats, degree: int) -> Callable[[Floats], float] | None:
    centre, scale = points.mean(axis=0), np.ptp(points, axis=0)
    if not scale.all():
        return None
    factors = np.array([*combinations_with_replacement(range(len(centre) + 1), degree)])

    def terms(at: Floats) -> Floats:
        padded = np.column_stack([np.ones(len(at)), (at - centre) / scale])
        return np.asarray(padded[:, factors].prod(axis=2))

    left, sizes, right = np.linalg.svd(terms(points), full_matrices=False)
    free = 1 - (left**2).sum(axis=1)
    if sizes[-1] < 1e-9 * sizes[0] or free.min() < 1e-9:
        return None
    misses = (chi2 - left @ (left.T @ chi2)) / free
    if np.sqrt(np.mean(misses**2)) > _MAX_MISS:
        return None
    coefficients = right.T @ (left.T @ chi2 / sizes)
    return lambda at: float(terms(at[None])[0] @ coefficients)
