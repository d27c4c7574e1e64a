"""The hidden Gaussian values behind a table's ranks.

A normal score errs by a random walk along its column's order, with steps as long as the gaps
between scores. Where other columns predict the column, they pin that walk down. This is the mode
of the rank likelihood (Hoff, 2007), with the gaps taken to be Gaussian.
"""

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

_CLOSE = 0.25
"""The share of a column's variance that the others leave."""
_ROWS_PER_COLUMN = 4
_SWEEPS = 25
# Rows × (1 − W′) of Shapiro and Francia (1972); hardly any Gaussian sample exceeds this.
MIN_ABNORMAL = 10
_RIDGE = 1e-9


def closely_predicted(scores: Floats) -> Bools:
    """`scores` is columns × rows, each column of length 1."""
    if scores.shape[1] < _ROWS_PER_COLUMN * len(scores):
        return np.zeros(len(scores), bool)
    return 1 / np.diag(_precision(scores)) < _CLOSE


def sharpened(scores: Floats, order: Ints, columns: Ints) -> Floats | None:
    """None when the result is not Gaussian: it has then bent to explain a real curve away."""
    if not len(columns):
        return None
    from scipy.linalg import solveh_banded

    latent, rows = scores.copy(), scores.shape[1]
    for _ in range(_SWEEPS):
        precision = _precision(latent)
        for at in columns:
            ascending, pull = scores[at, order[at]], rows * precision[at, at]
            predicted = latent[at] - precision[at] @ latent / precision[at, at]
            stiffness = 1 / np.gradient(ascending, edge_order=1)[1:].clip(min=1e-3 / rows**1.5) ** 2
            bands = np.array([np.append(0, -stiffness), np.convolve(stiffness, [1, 1]) + pull])
            # The prediction's slope is below 1, and that must not be taken for an error of rank.
            misfit = (predicted - scores[at])[order[at]]
            misfit -= ascending * (ascending @ misfit)
            latent[at, order[at]] = ascending + solveh_banded(bands, pull * misfit)
    agreements = [np.corrcoef(latent[at], scores[at])[0, 1] ** 2 for at in columns]
    return latent if rows * (1 - min(agreements)) < MIN_ABNORMAL else None


def _precision(scores: Floats) -> Floats:
    return np.asarray(np.linalg.inv(scores @ scores.T + _RIDGE * np.eye(len(scores))))
