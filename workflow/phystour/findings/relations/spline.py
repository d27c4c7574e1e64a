"""A smooth function of one linear combination: the single-index model (Ichimura, 1993), with
cubic B-splines and Gauss–Newton steps on the direction."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline

from phystour import moments
from phystour.arrays import Floats

_DEGREE = 3
# In rows' worth of weight: enough to steady a piece with few rows, too little to bias the others.
_SMOOTHING = 0.003
_SETTLED = 0.005


@dataclass(frozen=True)
class SplineFit:
    direction: Floats
    combination: Floats
    spline: BSpline
    basis: Floats
    penalty: Floats
    residual: Floats
    variance: float

    def slopes(self) -> Floats:
        return self.spline(self.combination, nu=1)


def fit_spline(
    x: Floats, y: Floats, shares: Floats, direction: Floats, intervals: int
) -> SplineFit:
    combination = x @ direction
    # Knots at equal steps in probability would leave one piece for each long tail.
    levels = (1 - np.cos(np.linspace(0, np.pi, intervals + 1)[1:-1])) / 2
    low, high = combination.min(), combination.max()
    inner = np.unique(moments.quantiles(combination, shares, levels))
    inner = inner[(inner > low) & (inner < high)]
    knots = np.pad([low, *inner, max(high, low + 1e-9)], _DEGREE, mode="edge")
    identity = np.eye(len(knots) - _DEGREE - 1)
    basis = BSpline.construct_fast(knots, identity, _DEGREE)(combination)
    differences = np.diff(identity, axis=0)
    penalty = _SMOOTHING / len(y) * differences.T @ differences
    weighted = basis.T * shares
    coefficients = np.linalg.solve(weighted @ basis + penalty, weighted @ y)
    residual = y - basis @ coefficients
    spline = BSpline.construct_fast(knots, coefficients, _DEGREE)
    return SplineFit(
        direction, combination, spline, basis, penalty, residual, float(shares @ residual**2)
    )


def fit_direction(
    x: Floats, y: Floats, shares: Floats, start: Floats, intervals: int, steps: int = 6
) -> SplineFit:
    """The largest coefficient stays fixed, since the spline absorbs the scale."""
    best = fit_spline(x, y, shares, start / start[np.argmax(np.abs(start))], intervals)
    for _ in range(steps if len(start) > 1 else 0):
        free = np.arange(len(start)) != np.argmax(np.abs(best.direction))
        design = tangent_design(best, x[:, free])
        weighted = design.T * shares
        change = np.zeros(len(start))
        solution = np.linalg.lstsq(weighted @ design, weighted @ best.residual)[0]
        change[free] = solution[: free.sum()]
        for length in (1.0, 0.3):
            trial = fit_spline(x, y, shares, best.direction + length * change, intervals)
            if trial.variance < best.variance:
                break
        else:
            break
        settled, best = trial.variance > (1 - _SETTLED) * best.variance, trial
        if settled:
            break
    return best


def tangent_design(fit: SplineFit, free: Floats) -> Floats:
    """Derivatives of the prediction: by the free columns' coefficients, then by the spline's."""
    return np.column_stack([free * fit.slopes()[:, None], fit.basis])


def gains(fit: SplineFit, x: Floats, shares: Floats) -> Floats:
    """To first order, the variance that each column would explain as a further term."""
    tangents = x * fit.slopes()[:, None]
    weighted = fit.basis.T * shares
    tangents -= fit.basis @ np.linalg.solve(weighted @ fit.basis + fit.penalty, weighted @ tangents)
    return ((shares * fit.residual) @ tangents) ** 2 / np.maximum(shares @ tangents**2, 1e-12)
