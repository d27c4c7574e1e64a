"""How the variance that a spline explains changes with the rows.

The chain rule is run backwards through the fit. It includes the knots, which move with the
quantiles, and the penalty, which moves so that it stays a turning point of the score.
"""

import numpy as np
from numba import njit

from phystour.core.arrays import Floats
from phystour.projection.indexes.distinct import Distinct
from phystour.projection.indexes.spline_basis import SplineBasis
from phystour.projection.indexes.spline_basis_gradient import through_basis
from phystour.projection.indexes.spline_fit import SplineFit


def explained_gradient(view: Distinct, basis: SplineBasis, fit: SplineFit) -> Floats:
    """2 × m, by the standardised distinct rows."""
    if fit.explained == 0:
        return np.zeros(view.standard.shape)
    of_gram, of_stiffness, of_loads = _through_fit(
        fit.mass, fit.loads, fit.penalty, fit.stationary, view.size
    )
    of_roughness = fit.penalty * fit.roughness_scale * of_stiffness
    of_gram, of_roughness = (fit.modes.dot(of).dot(fit.modes.T) for of in (of_gram, of_roughness))
    return through_basis(view, basis, of_gram, of_roughness, fit.modes.dot(of_loads))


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
    of_loads = np.empty(count)
    for one in range(count):
        lost = removed[one]
        of_loads[one] = 2 * beta[one] * (of_q * (1 + lost) + of_u * lost**2)
        for other in range(count):
            outer, also = beta[one] * beta[other], removed[other]
            of_sum = -outer * (of_q * (lost + also) + of_u * (lost**2 + also**2 + lost * also))
            of_gram[one, other] = of_sum - of_q * outer
            of_stiffness[one, other] = of_sum + of_u * outer * (lost + also)
        kept = 1 - lost
        of_gram[one, one] += inverse[one] * lost * (of_tau + of_k * (1 - 2 * kept))
        of_stiffness[one, one] += inverse[one] * kept * (of_k * (1 - 2 * lost) - of_tau)
    return of_gram, of_stiffness, of_loads
