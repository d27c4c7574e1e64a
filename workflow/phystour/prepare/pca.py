"""Weighted principal components (Pearson, 1901; Hotelling, 1933)."""

import numpy as np

from phystour import moments
from phystour.arrays import Floats


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """Variances, largest first, and their directions as columns. Null directions are left out."""
    variances, directions = np.linalg.eigh(covariance)
    variances, directions = variances[::-1], directions[:, ::-1]
    # The rank is judged on correlations, or a column in small units would count as null.
    spread = np.sqrt(np.diag(covariance)).clip(min=np.finfo(float).tiny ** 0.5)
    spectrum = np.linalg.eigvalsh(covariance / np.outer(spread, spread))
    rank = np.count_nonzero(spectrum > moments.NULL_VARIANCE * spectrum[-1])
    rank = min(rank, np.count_nonzero(variances > 0))
    directions = directions[:, :rank]
    # The first of the largest loadings is positive; rounding must not decide a tie.
    sizes = np.abs(directions)
    leading = np.argmax(sizes >= (1 - 1e-6) * sizes.max(axis=0), axis=0)
    return variances[:rank], directions * np.sign(directions[leading, np.arange(rank)])


def components_for_share(explained: Floats, share: float) -> int:
    return min(int(np.searchsorted(np.cumsum(explained), share - 1e-12)) + 1, len(explained))
