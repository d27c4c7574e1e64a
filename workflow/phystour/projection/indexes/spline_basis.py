"""Natural cubic splines of one column, and the few sums by which the rows enter a fit of them."""

from typing import Any, NamedTuple, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from phystour.core.arrays import CompactInts, Floats
from phystour.projection.indexes.distinct import Distinct
from phystour.projection.indexes.ranked import even_quantiles

# tourr's rule for the number of knots.
_KNOTS, _FEW_KNOTS, _FEW_VALUES = 10, 3, 20
_NARROWEST_INTERVAL = 1e-12
BINOMIALS = (1.0, 3.0, 3.0, 1.0)


class SplineBasis(NamedTuple):
    """With k knots, and as many coefficients."""

    axis: int
    """The column that predicts."""
    knots: Floats
    knot_rows: CompactInts
    """k × 2: the rows between which each knot lies."""
    intervals: CompactInts
    """Each row's interval."""
    widths: Floats
    """The k − 1 intervals' widths, with the first and the last repeated."""
    controls: Floats
    """4 (k − 1) × k: from coefficients to each interval's Bernstein coefficients."""
    curvatures: Floats
    """k × k: from coefficients to the second derivatives at the knots."""
    roughness: Floats
    """k × k: ∫f″² as a quadratic form in the coefficients."""
    products: Floats
    """The Bernstein polynomials' weighted products with each other, times `controls`."""
    responses: Floats
    """Their weighted products with the response."""


def spline_basis(view: Distinct, axis: int) -> SplineBasis:
    """As in mgcv, the knots are at even quantiles of the distinct values."""
    weights, values = _weigh_values(view.levels, axis, view.weights, view.ceiling)
    count = _KNOTS if values >= _FEW_VALUES else _FEW_KNOTS
    knots, knot_rows = even_quantiles(view.standard[axis], weights, count)
    return SplineBasis(axis, knots, knot_rows, *_build(view.standard, axis, view.weights, knots))


@njit(cache=True, nogil=True)
def _weigh_values(
    levels: CompactInts, axis: int, normalised: Floats, ceiling: float
) -> tuple[Floats, int]:
    """A value weighs as its heaviest row, and its first row stands for it. Also their number."""
    weights = np.empty(len(normalised))
    for row in range(len(normalised)):
        weights[row] = min(normalised[row], ceiling)
    if levels[axis, -1] == len(normalised) - 1:
        return weights, len(normalised)
    firsts, count = np.empty(len(normalised), np.int64), 0
    for row in range(len(normalised)):
        if levels[axis, row] == count:
            firsts[count], count = row, count + 1
        else:
            first = firsts[levels[axis, row]]
            weights[first], weights[row] = max(weights[first], weights[row]), 0.0
    return weights, count


@njit(cache=True, nogil=True, error_model="numpy")
def _build(values: Floats, axis: int, weights: Floats, knots: Floats) -> tuple:
    """Also moves apart knots that coincide."""
    narrowest = _NARROWEST_INTERVAL * max(knots[-1] - knots[0], 1.0)
    for knot in range(1, len(knots)):
        knots[knot] = max(knots[knot], knots[knot - 1] + narrowest)
    widths, controls, curvatures, roughness = _natural_splines(knots)
    intervals = _find_intervals(values[axis], knots)
    sums = _sum_intervals(values[axis], values[1 - axis], weights, knots, intervals)
    products, responses = np.zeros(controls.shape), np.empty((len(controls), 1))
    for left in range(len(knots) - 1):
        for one in range(4):
            responses[4 * left + one, 0] = BINOMIALS[one] * sums[12 * left + 8 + one]
            for other in range(4):
                power = one + other
                moment = BINOMIALS[one] * BINOMIALS[other] * sums[12 * left + power + (power > 3)]
                for column in range(max(left - 1, 0), min(left + 3, len(knots))):
                    products[4 * left + one, column] += moment * controls[4 * left + other, column]
    return intervals, widths, controls, curvatures, roughness, products, responses


@njit(cache=True, nogil=True, error_model="numpy")
def _natural_splines(knots: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The `widths`, `controls` and `curvatures` of SplineBasis, and the roughness ∫f″².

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
    roughness = np.zeros((count, count))
    for left in range(count - 1):
        for one in range(count):
            start, end = curvatures[left, one], curvatures[left + 1, one]
            by_start, by_end = 2 * start + end, start + 2 * end
            for other in range(count if start or end else 0):
                both = by_start * curvatures[left, other] + by_end * curvatures[left + 1, other]
                roughness[one, other] += widths[left + 1] * both / 6
    return widths, controls, curvatures, roughness


@njit(cache=True, nogil=True, error_model="numpy")
def _find_intervals(x: Floats, knots: Floats) -> CompactInts:
    # A fixed number of edges lets the compiler compare four rows at once.
    edges, intervals = np.empty(_KNOTS - 2), np.empty(len(x), np.uint32)
    for knot in range(1, _KNOTS - 1):
        edges[knot - 1] = knots[knot] if knot < len(knots) - 1 else np.inf
    for row in range(len(x)):
        passed = 0
        for edge in range(_KNOTS - 2):
            passed += x[row] > edges[edge]
        intervals[row] = passed
    return intervals


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _sum_intervals(
    x: Floats, y: Floats, weights: Floats, knots: Floats, intervals: CompactInts
) -> Floats:
    """Twelve weighted sums per interval: of bᵢ = tⁱ(1 − t)³⁻ⁱ times b₀, times b₃ and times y.

    These polynomials are never negative, so a far outlier costs the sums no digits.
    """
    scales, sums = np.empty(len(knots) - 1), np.zeros(12 * (len(knots) - 1))
    for left in range(len(scales)):
        scales[left] = 1 / (knots[left + 1] - knots[left])
    for row in range(len(x)):
        left, weight = intervals[row], weights[row]
        t = (x[row] - knots[left]) * scales[left]
        u = 1 - t
        cubics = (u * u * u, u * u * t, t * t * u, t * t * t)
        _add_four(sums, 12 * left, weight * cubics[0], cubics)
        _add_four(sums, 12 * left + 4, weight * cubics[3], cubics)
        _add_four(sums, 12 * left + 8, weight * y[row], cubics)
    return sums


@cast(Any, intrinsic)  # Callers leave out the first argument.
def _add_four(_: Any, sums: Any, start: Any, scale: Any, four: Any) -> tuple:
    """sums[start : start + 4] += scale * four as one vector, which numba's own code is not."""

    def generate(context: Any, code: Any, signature: Any, given: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), 4)
        terms = scales = vector(ir.Undefined)
        for lane in range(4):
            place = ir.IntType(32)(lane)
            terms = code.insert_element(terms, code.extract_value(given[3], lane), place)
            scales = code.insert_element(scales, given[2], place)
        data = context.make_array(sums)(context, code, given[0]).data
        target = code.bitcast(code.gep(data, [given[1]]), vector.as_pointer())
        code.store(code.fadd(code.load(target, align=8), code.fmul(terms, scales)), target, align=8)

    return types.void(sums, types.int64, scale, four), generate
