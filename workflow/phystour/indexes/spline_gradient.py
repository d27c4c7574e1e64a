"""How the variance that a spline explains changes with the rows.

The chain rule is run backwards through the fit. It includes the knots, which move with the
quantiles, and the penalty, which moves so that it stays a turning point of the score.
"""

import numpy as np
from numba import njit

from phystour.arrays import Floats, Ints
from phystour.indexes.spline_fit import SplineFit


def explained_gradient(fit: SplineFit, size: float) -> Floats:
    """2 × m, by the standardised distinct rows."""
    if fit.explained == 0:
        return np.zeros((2, len(fit.order)))
    return _gradient(*fit[1:], size)


@njit(cache=True, nogil=True, error_model="numpy")
def _gradient(
    axis: int,
    order: Ints,
    rows: Floats,
    knots: Floats,
    knot_rows: Ints,
    starts: Ints,
    widths: Floats,
    curvatures: Floats,
    controls: Floats,
    products: Floats,
    responses: Floats,
    modes: Floats,
    mass: Floats,
    loads: Floats,
    penalty: float,
    roughness_scale: float,
    stationary: bool,
    size: float,
) -> Floats:
    of_gram, of_stiffness, of_loads = _through_fit(mass, loads, penalty, stationary, size)
    of_gram = modes @ of_gram @ modes.T
    of_roughness = modes @ of_stiffness @ modes.T
    of_loads = modes @ of_loads
    of_rows, of_knots = _through_rows(
        rows, knots, starts, controls @ of_gram @ controls.T, controls @ of_loads
    )
    of_controls = products @ of_gram
    for control in range(len(controls)):
        for knot in range(len(knots)):
            of_controls[control, knot] *= 2
            of_controls[control, knot] += responses[control, 0] * of_loads[knot, 0]
    scale = penalty * roughness_scale
    of_widths = _through_widths(
        widths, controls, curvatures, of_controls, curvatures @ of_roughness, scale
    )
    for left, of_width in enumerate(of_widths):
        of_knots[left] -= of_width
        of_knots[left + 1] += of_width
    for knot in range(len(knots)):
        low, high = knot_rows[knot, 0], knot_rows[knot, 1]
        gap = rows[0, high] - rows[0, low]
        part = min((knots[knot] - rows[0, low]) / gap, 1.0) if gap > 0 else 0.0
        of_rows[0, low] += (1 - part) * of_knots[knot]
        of_rows[0, high] += part * of_knots[knot]
    # The response's variance enters so that stretching the response changes nothing.
    stretch = 0.0
    for position in range(len(order)):
        stretch += of_rows[1, position] * rows[1, position]
    gradient = np.empty((2, len(order)))
    for position, row in enumerate(order):
        gradient[axis, row] = of_rows[0, position]
        shrink = stretch * rows[2, position] * rows[1, position]
        gradient[1 - axis, row] = of_rows[1, position] - shrink
    return gradient


@njit(cache=True, nogil=True, error_model="numpy")
def _through_fit(
    mass: Floats, loads: Floats, penalty: float, stationary: bool, size: float
) -> tuple[Floats, Floats, Floats]:
    """Derivatives by the Gram matrix G, the stiffness T = λS and the loads b, in the modes.

    With H = (G + T)⁻¹, β = Hb, α = HTβ and γ = HTα, the share explained is Q = βᵀ(b + Tβ). The
    score turns where g = U (n − τ) − (1 − Q) K is 0, for U = βᵀTα, τ = tr HG and K = tr HTHG.
    So the total derivative is dQ + 2U dg / (∂g/∂ln λ).
    """
    count = len(mass)
    inverse, removed, beta = np.empty(count), np.empty(count), np.empty(count)
    residual, spare, u, k, u_slope, k_slope = 1.0, size, 0.0, 0.0, 0.0, 0.0
    for mode in range(count):
        inverse[mode] = 1 / (mass[mode] + penalty * (1 - mass[mode]))
        lost = removed[mode] = penalty * (1 - mass[mode]) * inverse[mode]
        beta[mode] = loads[mode] * inverse[mode]
        fitted = loads[mode] * beta[mode]
        residual -= fitted * (1 + lost)
        spare -= 1 - lost
        u += fitted * lost**2
        k += lost * (1 - lost)
        u_slope += fitted * lost**2 * (2 - 3 * lost)
        k_slope += lost * (1 - lost) * (1 - 2 * lost)
    g_slope = u_slope * spare - u * k - residual * k_slope
    of_g = 2 * u / g_slope if stationary and g_slope > 0 else 0.0
    of_q, of_u, of_tau, of_k = 1 + of_g * k, of_g * spare, -of_g * u, -of_g * residual
    of_gram, of_stiffness = np.empty((count, count)), np.empty((count, count))
    of_loads = np.empty((count, 1))
    for one in range(count):
        lost = removed[one]
        of_loads[one, 0] = 2 * beta[one] * (of_q * (1 + lost) + of_u * lost**2)
        for other in range(count):
            outer, also = beta[one] * beta[other], removed[other]
            of_sum = -outer * (of_q * (lost + also) + of_u * (lost**2 + also**2 + lost * also))
            of_gram[one, other] = of_sum - of_q * outer
            of_stiffness[one, other] = of_sum + of_u * outer * (lost + also)
        kept = 1 - lost
        of_gram[one, one] += inverse[one] * lost * (of_tau + of_k * (1 - 2 * kept))
        of_stiffness[one, one] += inverse[one] * kept * (of_k * (1 - 2 * lost) - of_tau)
    return of_gram, of_stiffness, of_loads


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
def _through_rows(
    rows: Floats, knots: Floats, starts: Ints, of_products: Floats, of_responses: Floats
) -> tuple[Floats, Floats]:
    """Derivatives by predictor and response, and by the knots through each row's place t."""
    of_rows, of_knots = np.empty((2, rows.shape[1])), np.zeros(len(knots))
    for left in range(len(knots) - 1):
        scale, first = 1 / (knots[left + 1] - knots[left]), 4 * left
        of_start = of_end = 0.0
        for row in range(starts[left], starts[left + 1]):
            t = (rows[0, row] - knots[left]) * scale
            u = 1 - t
            basis = (u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t)
            slope = (-3 * u * u, 3 * u * (u - 2 * t), 3 * t * (2 * u - t), 3 * t * t)
            of_t = of_y = 0.0
            for one in range(4):
                of_basis = rows[1, row] * of_responses[first + one, 0]
                for other in range(4):
                    of_basis += 2 * of_products[first + one, first + other] * basis[other]
                of_t += of_basis * slope[one]
                of_y += of_responses[first + one, 0] * basis[one]
            of_x = rows[2, row] * of_t * scale
            of_rows[0, row], of_rows[1, row] = of_x, rows[2, row] * of_y
            of_start, of_end = of_start - of_x * u, of_end - of_x * t
        of_knots[left] += of_start
        of_knots[left + 1] += of_end
    return of_rows, of_knots


@njit(cache=True, nogil=True, error_model="numpy")
def _through_widths(
    widths: Floats,
    controls: Floats,
    curvatures: Floats,
    of_controls: Floats,
    pulls: Floats,
    scale: float,
) -> Floats:
    """Derivatives by the intervals' widths. `scale` × `pulls` is by the integrals of f″."""
    count = len(curvatures)
    of_widths, of_curvatures = np.zeros(count + 1), np.zeros((count, count))
    for left in range(count - 1):
        for column in range(count):
            start, end = scale * pulls[left, column], scale * pulls[left + 1, column]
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
