"""Which columns of a wide table depend on another in more than a correlation.

Principal components keep what is correlated, and lose a ring in two columns. So every pair is
tested on its ranks, in two ways: by the mutual information of a binned table beyond that of a
Gaussian, and by the cross moments of orders three and four (Kallenberg and Ledwina, 1999). The
second feels a shape that is spread over a few columns.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import chdtri, ndtri

from phystour.core import moments
from phystour.core.arrays import Floats, Ints
from phystour.core.sampling import kish_size
from phystour.core.subsample import subsample

MAX_SCREENED_COLUMNS = 14
# The chance that a table without such a pair yields a column.
_LEVEL = 0.02
_BINS, _ROWS_PER_CELL = 8, 8
_MIN_ROWS, _MAX_ROWS, _MAX_PAIRS_TIMES_ROWS = 1_000, 10_000, 1e9
# The moments' null distribution holds for weak correlations only. The components keep strong ones.
_MAX_CORRELATION = 0.3


def dependent_columns(
    table: Floats, weights: Floats, effective_rows: float, rng: np.random.Generator
) -> Ints:
    """Those of the most significant pairs first, each pair followed by its weaker partners."""
    width = table.shape[1]
    pairs = width * (width - 1) / 2
    most = int(np.clip(_MAX_PAIRS_TIMES_ROWS / pairs, _MIN_ROWS, _MAX_ROWS))
    part = subsample(table, weights, most, rng)
    normalised = moments.normalised_weights(part.weights)
    rows = min(effective_rows, kish_size(part.weights))
    bins = min(_BINS, int(np.sqrt(rows / _ROWS_PER_CELL)))
    if bins < 3:
        return np.empty(0, np.int64)
    ranks = np.array([moments.mid_ranks(column, normalised) for column in table[part.rows].T])
    codes = (ranks * bins).clip(max=bins - 1).astype(np.uint8)
    centres = ndtri((np.arange(bins) + 0.5) / bins)
    tests = (
        (2 * rows * _information_beyond_gaussian(codes, normalised, centres), (bins - 1) ** 2 - 1),
        (rows * _cross_moments(ndtri(ranks.clip(1e-9, 1 - 1e-9)).T, normalised), 3),
    )

    def strength(tries: float) -> Floats:
        """Above 1 where a pair passes one of the tests, allowing for so many tries."""
        return np.maximum(*(chi2 / chdtri(dof, _LEVEL / (2 * tries)) for chi2, dof in tests))

    among_all, as_partner = strength(pairs), strength(MAX_SCREENED_COLUMNS * width)
    chosen: dict[int, None] = {}
    while len(chosen) < MAX_SCREENED_COLUMNS and among_all.max() > 1:
        pair = list(divmod(int(among_all.argmax()), width))
        among_all[np.ix_(pair, pair)] = among_all[np.ix_(list(chosen), list(chosen))] = 0
        partners = as_partner[pair].max(axis=0)
        nearest = np.argsort(-partners, kind="stable")[:4]
        chosen |= dict.fromkeys([*pair, *nearest[partners[nearest] > 1].tolist()])
    return np.array(list(chosen)[:MAX_SCREENED_COLUMNS], np.int64)


def _cross_moments(scores: Floats, normalised: Floats) -> Floats:
    """Per pair, the sum of the squared correlations of x² with y, x with y², and x² with y²."""
    linear = moments.standardise(scores, normalised)
    squares = linear**2 - 1 - linear * (normalised @ linear**3)
    spread = np.sqrt(normalised @ squares**2)
    # The square of a two-valued column is a linear function of it.
    squares /= np.where(spread > 1e-6, spread, np.inf)
    correlations = linear.T * normalised @ linear
    mixed, both = (squares.T * normalised @ other for other in (linear, squares))
    total = mixed**2 + mixed.T**2 + (both - correlations**2) ** 2
    return np.where(np.abs(correlations) < _MAX_CORRELATION, total / (1 + 4 * correlations**2), 0)


@njit(cache=True, nogil=True, error_model="numpy")
def _information_beyond_gaussian(
    codes: NDArray[np.uint8], normalised: Floats, centres: Floats
) -> Floats:
    width, bins = len(codes), len(centres)
    entropies, scores = np.zeros(width), np.zeros((width, bins))
    for column in range(width):
        shares = np.zeros(bins)
        for row in range(len(normalised)):
            shares[codes[column, row]] += normalised[row]
        mean = variance = 0.0
        for at in range(bins):
            entropies[column] -= shares[at] * np.log(shares[at] + 1e-300)
            mean += shares[at] * centres[at]
            variance += shares[at] * centres[at] ** 2
        for at in range(bins):
            scores[column, at] = (centres[at] - mean) / np.sqrt(max(variance - mean**2, 1e-9))
    excess, cells = np.zeros((width, width)), np.zeros((bins, bins))
    for one in range(width):
        for other in range(one):
            cells[:] = 0
            for row in range(len(normalised)):
                cells[codes[one, row], codes[other, row]] += normalised[row]
            information, correlation = entropies[one] + entropies[other], 0.0
            for i in range(bins):
                for j in range(bins):
                    information += cells[i, j] * np.log(cells[i, j] + 1e-300)
                    correlation += cells[i, j] * scores[one, i] * scores[other, j]
            gaussian = -0.5 * np.log(max(1 - correlation**2, 1e-300))
            excess[one, other] = excess[other, one] = information - gaussian
    return excess
