"""Whitening of one view, for the indexes that ignore its position, scale and shear."""

import numpy as np

from phystour.arrays import Floats
from phystour.moments import NULL_VARIANCE


def whitened(axes: Floats, shares: Floats) -> Floats:
    """A 2 × rows view with mean 0 and unit covariance. A direction without spread becomes 0."""
    centred = axes - axes[:, np.argmax(shares), None]
    centred -= (centred @ shares)[:, None]
    covariance = (centred * shares) @ centred.T
    spread = np.sqrt(np.diag(covariance))
    spread[spread == 0] = 1.0
    variances, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
    scaled = directions / np.sqrt(np.where(variances > NULL_VARIANCE, variances, np.inf))
    # Turning back keeps the grid's axes on the view's, so the value has no jumps.
    return (scaled @ directions.T / spread) @ centred
