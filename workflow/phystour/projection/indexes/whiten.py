"""Whitening of one view, for the indexes that ignore its position, scale and shear."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats, Ints

# Rows fade out between these radii. Otherwise one far row would shrink the rest to a dot.
_FADE_FROM, _FADE_TO = 5.0, 7.0
_MAX_FADING_PASSES = 12
_CONVERGED = 1e-3


def whitened_core(xy: Floats, weights: Floats, groups: Ints | None = None) -> tuple[Floats, Floats]:
    """A 2 × rows whitened view and its normalised weights, both without the far outliers."""
    axes, given = np.ascontiguousarray(xy.T), moments.normalised_weights(weights)
    normalised, kept = given, np.ones(len(weights))
    view = _whitened(axes, normalised)
    for _ in range(_MAX_FADING_PASSES):
        radii = np.sqrt(np.einsum("ij,ij->j", view, view))
        if radii.max() < _FADE_FROM:
            break
        inside = ((_FADE_TO - radii) / (_FADE_TO - _FADE_FROM)).clip(0, 1)
        smooth = inside * inside * (3 - 2 * inside)
        fading = np.minimum(kept, sparing_far_groups(smooth, given, groups))
        if (kept - fading).max() < _CONVERGED:
            break
        kept, normalised = fading, moments.normalised_weights(given * fading)
        view = _whitened(axes, normalised)
    return view, normalised


def sparing_far_groups(kept: Floats, normalised: Floats, groups: Ints | None) -> Floats:
    """A group that lies far off as a whole is a finding, so its rows are no outliers."""
    if groups is None:
        return kept
    far = np.bincount(groups, normalised * kept) < 0.5 * np.bincount(groups, normalised)
    return np.where(far[groups], 1.0, kept)


def _whitened(axes: Floats, normalised: Floats) -> Floats:
    """Mean 0 and unit covariance. A direction without spread becomes 0."""
    centred = axes - axes[:, np.argmax(normalised), None]
    centred -= (centred @ normalised)[:, None]
    covariance = (centred * normalised) @ centred.T
    spread = np.sqrt(np.diag(covariance))
    spread[spread == 0] = 1.0
    variances, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
    scaled = directions / np.sqrt(np.where(variances > moments.NULL_VARIANCE, variances, np.inf))
    # Turning back keeps the grid's axes on the view's, so the value has no jumps.
    return (scaled @ directions.T / spread) @ centred
