"""The chain rule, run backwards through a spline basis to the rows that made it."""

import numpy as np
from numba import njit

from phystour.core.arrays import CompactInts, Floats
from phystour.projection.indexes.distinct import Distinct
from phystour.projection.indexes.spline_basis import BINOMIALS, SplineBasis


def through_basis(
    view: Distinct, basis: SplineBasis, of_gram: Floats, of_roughness: Floats, of_loads: Floats
) -> Floats:
    """From derivatives by the Gram matrix, the roughness and the loads to those by the rows."""
    axis, controls, curvatures = basis.axis, basis.controls, basis.curvatures
    of_sums = controls.dot(of_gram).dot(controls.T), controls.dot(of_loads)
    of_rows, of_knots = _through_rows(
        view.standard, axis, view.weights, basis.knots, basis.intervals, *of_sums
    )
    of_controls = basis.products.dot(2 * of_gram) + basis.responses * of_loads
    pulls = curvatures.dot(of_roughness)
    of_widths = _through_widths(basis.widths, controls, curvatures, of_controls, pulls)
    _through_knots(
        view.standard[axis], basis.knots, basis.knot_rows, of_knots, of_widths, of_rows[axis]
    )
    return of_rows


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _through_rows(
    values: Floats,
    axis: int,
    weights: Floats,
    knots: Floats,
    intervals: CompactInts,
    of_products: Floats,
    of_responses: Floats,
) -> tuple[Floats, Floats]:
    """Derivatives by predictor and response, and by the knots through each row's place t."""
    # A row adds its share of p(t) + y r(t), with coefficients of tⁱ(1 − t)⁶⁻ⁱ and tⁱ(1 − t)³⁻ⁱ.
    count = len(knots) - 1
    p, r, scales = np.zeros((count, 7)), np.empty((count, 4)), np.empty(count)
    for left in range(count):
        scales[left] = 1 / (knots[left + 1] - knots[left])
        for one in range(4):
            r[left, one] = BINOMIALS[one] * of_responses[4 * left + one]
            for other in range(4):
                of_product = of_products[4 * left + one, 4 * left + other]
                p[left, one + other] += BINOMIALS[one] * BINOMIALS[other] * of_product
    p_slope, r_slope = _differentiate(p), _differentiate(r)
    of_rows, of_knots, stretch = np.empty(values.shape), np.zeros(len(knots)), 0.0
    for row in range(len(weights)):
        left, y = intervals[row], values[1 - axis, row]
        t = (values[axis, row] - knots[left]) * scales[left]
        of_t = _polynomial(p_slope, left, 5, t) + y * _polynomial(r_slope, left, 2, t)
        of_x, of_y = weights[row] * of_t * scales[left], weights[row] * _polynomial(r, left, 3, t)
        of_rows[axis, row], of_rows[1 - axis, row] = of_x, of_y
        of_knots[left] -= of_x * (1 - t)
        of_knots[left + 1] -= of_x * t
        stretch += of_y * y
    # The response's variance enters so that stretching the response changes nothing.
    for row in range(len(weights)):
        of_rows[1 - axis, row] -= stretch * weights[row] * values[1 - axis, row]
    return of_rows, of_knots


@njit(cache=True, nogil=True)
def _differentiate(terms: Floats) -> Floats:
    degree = terms.shape[1] - 1
    gradients = np.empty((len(terms), degree))
    for left in range(len(terms)):
        for power in range(degree):
            rising, falling = terms[left, power + 1], terms[left, power]
            gradients[left, power] = (power + 1) * rising - (degree - power) * falling
    return gradients


@njit(inline="always")
def _polynomial(terms: Floats, left: int, degree: int, t: float) -> float:
    total, power = terms[left, 0], 1.0
    for term in range(1, degree + 1):
        power *= t
        total = total * (1 - t) + terms[left, term] * power
    return total


@njit(cache=True, nogil=True, error_model="numpy")
def _through_widths(
    widths: Floats,
    controls: Floats,
    curvatures: Floats,
    of_controls: Floats,
    pulls: Floats,
) -> Floats:
    """Derivatives by the intervals' widths. `pulls` is by the integrals of f″."""
    count = len(curvatures)
    of_widths, of_curvatures = np.zeros(count + 1), np.zeros((count, count))
    for left in range(count - 1):
        for column in range(count):
            start, end = pulls[left, column], pulls[left + 1, column]
            of_start, of_end = (2 * start + end) / 6, (start + 2 * end) / 6
            of_widths[left + 1] += of_start * curvatures[left, column]
            of_widths[left + 1] += of_end * curvatures[left + 1, column]
            of_curvatures[left, column] += 2 * widths[left + 1] * of_start
            of_curvatures[left + 1, column] += 2 * widths[left + 1] * of_end
    for knot in range(1, count - 1):
        before, after, first = widths[knot], widths[knot + 1], 4 * knot
        for column in range(count):
            of_joint = (of_controls[first - 1, column] + of_controls[first, column]) / (
                before + after
            )
            of_controls[first - 2, column] += after * of_joint
            of_controls[first + 1, column] += before * of_joint
            bend = of_curvatures[knot, column] * curvatures[knot, column] / (before + after)
            joint = controls[first, column]
            of_widths[knot] += of_joint * (controls[first + 1, column] - joint) - bend
            of_widths[knot + 1] += of_joint * (controls[first - 2, column] - joint) - bend
    for left in range(count - 1):
        span, first = widths[left] + widths[left + 1] + widths[left + 2], 4 * left
        of_near = of_controls[first + 1, left + 1] - of_controls[first + 1, left]
        of_far = of_controls[first + 2, left + 1] - of_controls[first + 2, left]
        of_span = -of_near * controls[first + 1, left + 1] - of_far * controls[first + 2, left + 1]
        for knot, sign in ((left, 1.0), (left + 1, -1.0)):
            if 0 < knot < count - 1:
                bend = 6 * sign / (span * (widths[knot] + widths[knot + 1]))
                of_span -= bend * (of_curvatures[knot, left + 1] - of_curvatures[knot, left])
        of_widths[left] += (of_span + of_near + of_far) / span
        of_widths[left + 1] += (of_span + of_far) / span
        of_widths[left + 2] += of_span / span
    of_widths[1] += of_widths[0]
    of_widths[-2] += of_widths[-1]
    return of_widths[1:-1]


@njit(cache=True, nogil=True, error_model="numpy")
def _through_knots(
    x: Floats, knots: Floats, rows: CompactInts, of_knots: Floats, of_widths: Floats, of_x: Floats
) -> None:
    """Adds each knot's derivative to those of the two rows that it lies between."""
    for left in range(len(of_widths)):
        of_knots[left] -= of_widths[left]
        of_knots[left + 1] += of_widths[left]
    for knot in range(len(knots)):
        low, high = rows[knot, 0], rows[knot, 1]
        part = min((knots[knot] - x[low]) / (x[high] - x[low]), 1.0) if x[high] > x[low] else 0.0
        of_x[low] += (1 - part) * of_knots[knot]
        of_x[high] += part * of_knots[knot]
