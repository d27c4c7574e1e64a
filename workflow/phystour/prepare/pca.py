"""Weighted principal components (Pearson, 1901; Hotelling, 1933)."""

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats

_EQUAL = 1e-12


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Variances, largest first, and their directions as columns. Null directions are left out."""
    spread = np.sqrt(np.diag(covariance)).clip(min=np.finfo(float).tiny ** 0.5)
    # The rank is judged on correlations, or a column in small units would count as null.
    spectrum, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
    real = np.flatnonzero(spectrum > moments.NULL_VARIANCE * spectrum[-1])[::-1]
    rank, variances, directions = len(real), spectrum[real] * spread[0] ** 2, directions[:, real]
    if np.ptp(spread) > _EQUAL * spread.max():
        # With the widest column first, the SVD of a root keeps the digits of small components.
        order = np.argsort(-spread, kind="stable")
        root = (directions * np.sqrt(spectrum[real]) * spread[:, None])[order]
        directions, roots, _ = np.linalg.svd(root, full_matrices=False)
        variances, directions = roots**2, directions[np.argsort(order)]
    # The first of the largest loadings is positive; rounding must not decide a tie.
    sizes = np.abs(directions)
    leading = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=0), axis=0)
    return variances, directions * np.sign(directions[leading, np.arange(rank)])


def components_for_share(explained: Floats, share: float) -> int:
    return min(int(np.searchsorted(np.cumsum(explained), share - 1e-12)) + 1, len(explained))
