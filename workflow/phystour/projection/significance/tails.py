"""Heavy tails that all directions share, as in a multivariate Student's t."""

import numpy as np
from scipy.special import ndtri

from phystour.core import moments
from phystour.core.arrays import Floats
from phystour.projection.significance.elliptical import Ellipsoid

_MIN_SIGMAS = 4


def has_heavy_tails(table: Floats) -> bool:
    """Of independent rows. The tails must outlast the normal scores, or each column has its own."""
    scores = ndtri((np.argsort(np.argsort(table, axis=0), axis=0) + 0.5) / len(table))
    return (
        min(_excess_spread(table), _excess_spread(scores)) > _MIN_SIGMAS
        and Ellipsoid(table).is_plausible
    )


def _excess_spread(table: Floats) -> float:
    """By how many σ the rows' distances from the centre vary more than a Gaussian's.

    The cube root of χ² is nearly normal (Wilson and Hilferty, 1931), and tames a lone outlier.
    """
    white = moments.whitened(table, np.ones(len(table)))
    if not white.size:
        return 0.0
    roots = np.cbrt(np.square(white).mean(axis=1))
    return float((roots.var() * 9 * white.shape[1] / 2 - 1) * np.sqrt(len(table) / 2))
