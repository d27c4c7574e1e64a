"""A penalised natural cubic spline whose smoothness is chosen by generalised cross-validation.

This is mgcv's `s(x, bs = "cr")` (Wood, 2017). In the basis of Demmler and Reinsch (1975), each
trial penalty costs ten divisions.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from phystour.core.arrays import Floats
from phystour.projection.indexes.spline_basis import SplineBasis

_ROUNDING = 1e-14
# Penalties may run from leaving every mode whole to removing it, both to within 1e-8.
_PENALTY_MARGIN = 1e8
_FIRST_PENALTY, _PENALTY_STEP = 0.1, 1.3
# Where the score is flat, as it is for three rows, the smoother curve wins.
_FLAT = 1e-8
# About 30 are needed.
_MAX_SWEEPS = 300


class SplineFit(NamedTuple):
    explained: float
    modes: Floats
    """k × k: columns that make both the Gram matrix and the roughness diagonal."""
    mass: Floats
    """The Gram matrix's diagonal. The scaled roughness's is 1 − mass."""
    loads: Floats
    """The modes' weighted products with the response."""
    penalty: float
    roughness_scale: float
    stationary: bool
    """Whether the penalty is a turning point of the score, and so moves with the rows."""


def fit_spline(basis: SplineBasis, size: float) -> SplineFit:
    return SplineFit(*_fit(basis.controls, basis.products, basis.responses, basis.roughness, size))


@njit(cache=True, nogil=True, error_model="numpy")
def _fit(
    controls: Floats, products: Floats, responses: Floats, roughness: Floats, size: float
) -> tuple:
    modes, mass, scale = _diagonalise(_product(controls, products), roughness)
    loads = _product(modes, _product(controls, responses)).ravel()
    explained, penalty, stationary = _cross_validate(mass, loads, size)
    return explained, modes, mass, loads, penalty, scale, stationary


@njit(cache=True, nogil=True, error_model="numpy")
def _diagonalise(gram: Floats, roughness: Floats) -> tuple[Floats, Floats, float]:
    """Whitens their sum, which has full rank even where the rows leave an interval empty."""
    count, of_gram, of_roughness = len(gram), 0.0, 0.0
    for one in range(count):
        of_gram, of_roughness = of_gram + gram[one, one], of_roughness + roughness[one, one]
    scale = of_gram / of_roughness
    whitening = _inverse_root(gram, roughness, scale)
    mass, turns = _eigen(_product(whitening, _product(gram, whitening)))
    modes = np.zeros(gram.shape)
    for mode in range(count):
        # The last two modes are the straight lines, which no penalty touches.
        straight = mode >= count - 2 and mass[mode] > 0.5
        mass[mode] = 1.0 if straight else min(max(mass[mode], _ROUNDING), 1 - _ROUNDING)
        for one in range(count):
            for other in range(one, count):
                modes[one, mode] += whitening[one, other] * turns[mode, other]
    return modes, mass, scale


@njit(cache=True, nogil=True, error_model="numpy")
def _inverse_root(gram: Floats, roughness: Floats, scale: float) -> Floats:
    """The inverse of the sum's upper Cholesky factor, with zeros for its null directions."""
    count = len(gram)
    factor, inverse = np.zeros(gram.shape), np.zeros(gram.shape)
    for one in range(count):
        for other in range(one, count):
            factor[one, other] = gram[one, other] + scale * roughness[one, other]
        whole, inverse[one, one] = factor[one, one], 1.0
        for earlier in range(one):
            for other in range(one, count):
                factor[one, other] -= factor[earlier, one] * factor[earlier, other]
            for other in range(earlier + 1):
                inverse[other, one] -= factor[earlier, one] * inverse[other, earlier]
        unit = 1 / np.sqrt(factor[one, one]) if factor[one, one] > _ROUNDING * whole else 0.0
        for other in range(count):
            factor[one, other] *= unit
            inverse[other, one] *= unit
    return inverse


@njit(cache=True, nogil=True, error_model="numpy")
def _eigen(matrix: Floats) -> tuple[Floats, Floats]:
    """Rising eigenvalues, which lie from 0 to 1, and their vectors as rows. Spoils the matrix.

    This is the QR algorithm with Wilkinson's (1968) shift. At this size LAPACK is mostly overhead,
    and would be a quarter of the index's cost.
    """
    count, turns = len(matrix), np.zeros(matrix.shape)
    for one in range(count):
        turns[one, one] = 1.0
    for column in range(count - 2):
        for one in range(count - 2, column, -1):
            _rotate(matrix, turns, one, matrix[one, column], matrix[one + 1, column], column, count)
    last = count - 1
    for _ in range(_MAX_SWEEPS):
        first = last
        while first > 0 and abs(matrix[first, first - 1]) > _ROUNDING / 10:
            first -= 1
        if last == 0:
            break
        if first == last:
            last -= 1
            continue
        half, beside = (matrix[last - 1, last - 1] - matrix[last, last]) / 2, matrix[last, last - 1]
        root = np.sqrt(half * half + beside * beside)
        shift = matrix[last, last] - beside * beside / (half + root if half > 0 else half - root)
        for one in range(first, last):
            column = max(one - 1, first)
            kept = matrix[one, column] - (shift if one == first else 0.0)
            _rotate(
                matrix, turns, one, kept, matrix[one + 1, column], column, min(one + 2, last) + 1
            )
    values, vectors = np.empty(count), np.empty(matrix.shape)
    for one in range(count):
        place = 0
        for other in range(count):
            place += (matrix[other, other], other) < (matrix[one, one], one)
        values[place] = matrix[one, one]
        for other in range(count):
            vectors[place, other] = turns[one, other]
    return values, vectors


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _rotate(
    matrix: Floats, turns: Floats, one: int, kept: float, cleared: float, start: int, end: int
) -> None:
    """Turns axes `one` and `one` + 1 so that the vector (kept, cleared) lies along the first."""
    length = np.sqrt(kept * kept + cleared * cleared)
    cosine, sine = (kept / length, cleared / length) if length > 1e-100 else (1.0, 0.0)
    i, j = np.uint32(one), np.uint32(one + 1)
    for k in range(np.uint32(start), np.uint32(end)):
        a, b = matrix[i, k], matrix[j, k]
        matrix[i, k], matrix[j, k] = cosine * a + sine * b, cosine * b - sine * a
    for k in range(np.uint32(start), np.uint32(end)):
        a, b = matrix[k, i], matrix[k, j]
        matrix[k, i], matrix[k, j] = cosine * a + sine * b, cosine * b - sine * a
    for k in range(len(turns)):
        a, b = turns[i, k], turns[j, k]
        turns[i, k], turns[j, k] = cosine * a + sine * b, cosine * b - sine * a


@njit(cache=True, nogil=True, error_model="numpy")
def _cross_validate(mass: Floats, loads: Floats, size: float) -> tuple[float, float, bool]:
    """The share explained at a minimum of the score (Craven and Wahba, 1979).

    Like mgcv, it goes downhill from a moderate penalty: the minimum need not be the lowest.
    """
    least = mass[0] / (1 - mass[0]) / _PENALTY_MARGIN
    most = mass[-3] / (1 - mass[-3]) * _PENALTY_MARGIN
    best = _FIRST_PENALTY
    rising = _score(mass, loads, size, best)[0] > 0
    step = 1 / _PENALTY_STEP if rising else _PENALTY_STEP
    stationary = False
    while not stationary and (best > least if rising else best < most):
        best *= step
        stationary = (_score(mass, loads, size, best)[0] > 0) != rising
    low, high = min(best, best / step), max(best, best / step)
    while stationary and high > low * (1 + 1e-11):
        best = np.sqrt(low * high)
        if _score(mass, loads, size, best)[0] > 0:
            high = best
        else:
            low = best
    return min(_score(mass, loads, size, best)[1], 1.0), best, stationary


@njit(cache=True, nogil=True, error_model="numpy")
def _score(mass: Floats, loads: Floats, size: float, penalty: float) -> tuple[float, float]:
    """A number with the sign of the score's slope in the penalty, and the share explained."""
    explained = freedom = fit_lost = freedom_lost = 0.0
    for mode in range(len(mass)):
        stiffness = penalty * (1 - mass[mode])
        inverse = 1 / (mass[mode] + stiffness)
        kept, removed = mass[mode] * inverse, stiffness * inverse
        fitted = loads[mode] ** 2 * inverse
        explained += fitted * (1 + removed)
        freedom += kept
        fit_lost += fitted * removed**2
        freedom_lost += kept * removed
    residual, spare = max(1 - explained, _ROUNDING), size - freedom
    # A curve that could pass through every row has no residual to judge it by.
    slope = fit_lost * spare - residual * freedom_lost * (1 + _FLAT) if spare > 0.5 else -1.0
    return slope, explained


@njit(cache=True, nogil=True, fastmath={"contract"})
def _product(left: Floats, right: Floats) -> Floats:
    """leftᵀ right. These are small and mostly zeros, so BLAS would gain nothing."""
    product = np.zeros((left.shape[1], right.shape[1]))
    for inner in range(len(left)):
        for one in range(left.shape[1]):
            for other in range(right.shape[1] if left[inner, one] else 0):
                product[one, other] += left[inner, one] * right[inner, other]
    return product
