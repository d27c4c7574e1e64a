"""A penalised natural cubic spline whose smoothness is chosen by generalised cross-validation.

This is mgcv's `s(x, bs = "cr")` (Wood, 2017). The rows enter only through a few sums per
interval, and in the basis of Demmler and Reinsch (1975) each trial penalty costs ten divisions.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from phystour.arrays import Floats, Ints
from phystour.indexes.ranked import Ranked

# tourr's rule for the number of knots.
_KNOTS, _FEW_KNOTS, _FEW_VALUES = 10, 3, 20
_NARROWEST_INTERVAL = 1e-12
_ROUNDING = 1e-14
# Penalties may run from leaving every mode whole to removing it, both to within 1e-8.
_PENALTY_MARGIN = 1e8
_FIRST_PENALTY, _PENALTY_STEP = 0.1, 1.3
# Where the score is flat, as it is for three rows, the smoother curve wins.
_FLAT = 1e-8
_BINOMIALS = (1.0, 3.0, 3.0, 1.0)


class SplineFit(NamedTuple):
    """With k knots, and as many coefficients."""

    explained: float
    axis: int
    """The column that predicts."""
    order: Ints
    rows: Floats
    """3 × m: predictor, response and share, in that order of the rows."""
    knots: Floats
    knot_rows: Ints
    """k × 2: the rows between which each knot lies."""
    starts: Ints
    """The first row of each interval, and m."""
    widths: Floats
    """The k − 1 intervals' widths, with the first and the last repeated."""
    curvatures: Floats
    """k × k: from coefficients to the second derivatives at the knots."""
    controls: Floats
    """4 (k − 1) × k: from coefficients to each interval's Bernstein coefficients."""
    products: Floats
    """The Bernstein polynomials' weighted products with each other, times `controls`."""
    responses: Floats
    """Their weighted products with the response."""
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


def fit_better_direction(ranked: Ranked) -> SplineFit:
    return SplineFit(
        *_fit_both(ranked.standard, ranked.shares, ranked.by_y, ranked.size, ranked.ceiling)
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _fit_both(values: Floats, shares: Floats, by_y: Ints, size: float, ceiling: float) -> tuple:
    most_explained = 0.0
    for axis, order in enumerate((np.arange(len(shares)), by_y)):
        rows = np.empty((3, len(order)))
        for position, row in enumerate(order):
            rows[0, position], rows[1, position] = values[axis, row], values[1 - axis, row]
            rows[2, position] = shares[row]
        knots, knot_rows, starts = _place_knots(rows[0], rows[2], ceiling)
        widths, controls, curvatures, roughness = _natural_splines(knots)
        products, responses = _sum_intervals(rows, knots, starts, controls)
        modes, mass, scale = _diagonalise(_product(controls, products), roughness)
        loads = _product(modes, _product(controls, responses)).ravel()
        explained, penalty, stationary = _cross_validate(mass, loads, size)
        if axis == 0 or explained > most_explained:
            most_explained = explained
            fit = (
                explained, axis, order, rows, knots, knot_rows, starts, widths, curvatures,
                controls, products, responses, modes, mass, loads, penalty, scale, stationary,
            )  # fmt: skip
    return fit


@njit(cache=True, nogil=True, error_model="numpy")
def _place_knots(x: Floats, shares: Floats, ceiling: float) -> tuple[Floats, Ints, Ints]:
    """Knots at even quantiles of the distinct values, each weighing as its heaviest row."""
    firsts, weights = np.empty(len(x) + 1, np.int64), np.empty(len(x))
    levels = 0
    for row in range(len(x)):
        if row == 0 or x[row] != x[row - 1]:
            firsts[levels], weights[levels] = row, 0.0
            levels += 1
        weights[levels - 1] = max(weights[levels - 1], min(shares[row], ceiling))
    length = 0.0
    for level in range(levels - 1):
        length += weights[level] + weights[level + 1]
    count = _KNOTS if levels >= _FEW_VALUES else _FEW_KNOTS
    knots, knot_rows = np.empty(count), np.zeros((count, 2), np.int64)
    starts = np.zeros(count, np.int64)
    knots[0], level, passed = x[0], 0, 0.0
    for knot in range(1, count - 1):
        target, part = length * knot / (count - 1), 0.0
        while level < levels - 1:
            step = weights[level] + weights[level + 1]
            if passed + step > target:
                part = (target - passed) / step
                break
            level, passed = level + 1, passed + step
        low, high = firsts[level], firsts[min(level + 1, levels - 1)]
        knots[knot] = x[low] + part * (x[high] - x[low])
        knot_rows[knot, 0], knot_rows[knot, 1], starts[knot] = low, high, high
    knots[-1], starts[-1] = x[-1], len(x)
    knot_rows[-1, 0] = knot_rows[-1, 1] = len(x) - 1
    narrowest = _NARROWEST_INTERVAL * max(x[-1] - x[0], 1.0)
    for knot in range(1, count):
        knots[knot] = max(knots[knot], knots[knot - 1] + narrowest)
    return knots, knot_rows, starts


@njit(cache=True, nogil=True, error_model="numpy")
def _natural_splines(knots: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The `widths`, `controls` and `curvatures` of SplineFit, and the roughness ∫f″².

    The coefficients are de Boor points, so every control is a weighted mean of them (Böhm, 1977).
    """
    count = len(knots)
    widths = np.empty(count + 1)
    for knot in range(1, count):
        widths[knot] = knots[knot] - knots[knot - 1]
    widths[0], widths[-1] = widths[1], widths[-2]
    controls, curvatures = np.zeros((4 * count - 4, count)), np.zeros((count, count))
    controls[0, 0] = controls[-1, -1] = 1.0
    for left in range(count - 1):
        before, width, after = widths[left], widths[left + 1], widths[left + 2]
        span, first = before + width + after, 4 * left
        controls[first + 1, left] = (width + after) / span
        controls[first + 1, left + 1] = before / span
        controls[first + 2, left] = after / span
        controls[first + 2, left + 1] = (before + width) / span
        for knot, sign in ((left, 1.0), (left + 1, -1.0)):
            if 0 < knot < count - 1:
                bend = 6 * sign / (span * (widths[knot] + widths[knot + 1]))
                curvatures[knot, left] -= bend
                curvatures[knot, left + 1] += bend
        for column in range(count if left > 0 else 0):
            joint = width * controls[first - 2, column] + before * controls[first + 1, column]
            controls[first - 1, column] = controls[first, column] = joint / (before + width)
    # f″ is linear between knots.
    integrals = np.zeros((count, count))
    for left in range(count - 1):
        for column in range(count):
            start, end = curvatures[left, column], curvatures[left + 1, column]
            integrals[left, column] += widths[left + 1] * (2 * start + end) / 6
            integrals[left + 1, column] += widths[left + 1] * (start + 2 * end) / 6
    return widths, controls, curvatures, _product(curvatures, integrals)


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _sum_intervals(
    rows: Floats, knots: Floats, starts: Ints, controls: Floats
) -> tuple[Floats, Floats]:
    """Bernstein polynomials are never negative, so a far outlier costs these sums no digits."""
    products, responses = np.zeros(controls.shape), np.empty((len(controls), 1))
    for left in range(len(knots) - 1):
        inside = slice(starts[left], starts[left + 1])
        x, y, shares = rows[0][inside], rows[1][inside], rows[2][inside]
        start, scale = knots[left], 1 / (knots[left + 1] - knots[left])
        m0 = m1 = m2 = m3 = m4 = m5 = m6 = r0 = r1 = r2 = r3 = 0.0
        for row in range(len(x)):
            t = (x[row] - start) * scale
            u = 1 - t
            b0, b1, b2, b3 = u * u * u, u * u * t, u * t * t, t * t * t
            low, high, response = shares[row] * b0, shares[row] * b3, shares[row] * y[row]
            m0, m1, m2, m3 = m0 + low * b0, m1 + low * b1, m2 + low * b2, m3 + low * b3
            m4, m5, m6 = m4 + high * b1, m5 + high * b2, m6 + high * b3
            r0, r1 = r0 + response * b0, r1 + response * b1
            r2, r3 = r2 + response * b2, r3 + response * b3
        moments, sums = (m0, m1, m2, m3, m4, m5, m6), (r0, r1, r2, r3)
        for one in range(4):
            responses[4 * left + one, 0] = _BINOMIALS[one] * sums[one]
            for other in range(4):
                moment = _BINOMIALS[one] * _BINOMIALS[other] * moments[one + other]
                for column in range(len(knots)):
                    products[4 * left + one, column] += moment * controls[4 * left + other, column]
    return products, responses


@njit(cache=True, nogil=True, error_model="numpy")
def _diagonalise(gram: Floats, roughness: Floats) -> tuple[Floats, Floats, float]:
    """Whitens their sum, which has full rank even where the rows leave an interval empty."""
    count = len(gram)
    scale, both = np.trace(gram) / np.trace(roughness), np.empty(gram.shape)
    units = np.empty(count)
    for one in range(count):
        units[one] = 1 / np.sqrt(gram[one, one] + scale * roughness[one, one])
        for other in range(one + 1):
            summed = gram[one, other] + scale * roughness[one, other]
            both[one, other] = both[other, one] = summed * units[one] * units[other]
    sizes, directions = np.linalg.eigh(both)
    whitening = np.zeros(gram.shape)
    for other in range(count):
        if sizes[other] > _ROUNDING * sizes[-1]:
            for one in range(count):
                whitening[one, other] = units[one] * directions[one, other] / np.sqrt(sizes[other])
    mass, turns = np.linalg.eigh(_product(whitening, _product(gram, whitening)))
    for mode in range(count):
        # The last two modes are the straight lines, which no penalty touches.
        straight = mode >= count - 2 and mass[mode] > 0.5
        mass[mode] = 1.0 if straight else min(max(mass[mode], _ROUNDING), 1 - _ROUNDING)
    return _product(whitening.T.copy(), np.ascontiguousarray(turns)), mass, scale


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
    """leftᵀ right. At this size a call to BLAS gains nothing, and is slow to compile."""
    product = np.zeros((left.shape[1], right.shape[1]))
    for inner in range(len(left)):
        for one in range(left.shape[1]):
            for other in range(right.shape[1]):
                product[one, other] += left[inner, one] * right[inner, other]
    return product
