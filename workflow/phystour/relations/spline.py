"""A smooth function of one linear combination: the single-index model (Ichimura, 1993), with
cubic B-splines and Gauss–Newton steps on the direction."""

from dataclasses import dataclass

import numpy as np

from phystour.core import moments
from phystour.core.arrays import Floats

_DEGREE = 3
# In rows' worth of weight: enough to steady a piece with few rows, too little to bias the others.
_SMOOTHING = 0.003
_SETTLED = 0.005


@dataclass(frozen=True)
class Spline:
    knots: Floats
    coefficients: Floats

    def __call__(self, points: Floats) -> Floats:
        return b_splines(self.knots, points, _DEGREE) @ self.coefficients

    def slopes(self, points: Floats) -> Floats:
        inner = self.knots[1:-1]
        steps = _DEGREE * np.diff(self.coefficients) / (inner[_DEGREE:] - inner[:-_DEGREE])
        return b_splines(inner, points, _DEGREE - 1) @ steps


@dataclass(frozen=True)
class SplineFit:
    direction: Floats
    combination: Floats
    spline: Spline
    basis: Floats
    penalty: Floats
    residual: Floats
    variance: float

    def slopes(self) -> Floats:
        return self.spline.slopes(self.combination)


def b_splines(knots: Floats, points: Floats, degree: int) -> Floats:
    """Points × basis functions, by de Boor's (1972) recurrence. Importing SciPy's takes longer
    than the whole search of a small table."""
    count = len(knots) - degree - 1
    piece = (knots.searchsorted(points, side="right") - 1).clip(degree, count - 1)
    below = points - knots[piece - np.arange(degree)[:, None]]
    above = knots[piece + np.arange(1, degree + 1)[:, None]] - points
    values = np.zeros((degree + 1, len(points)))
    values[0] = 1
    for order in range(1, degree + 1):
        left, right = below[order - 1 :: -1], above[:order]
        scaled = values[:order] / (left + right)
        values[:order] = scaled * right
        values[1 : order + 1] += scaled * left
    basis = np.zeros((len(points), count))
    basis[np.arange(len(points)), piece + np.arange(-degree, 1)[:, None]] = values
    return basis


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
    basis = b_splines(knots, combination, _DEGREE)
    differences = np.diff(np.eye(basis.shape[1]), axis=0)
    penalty = _SMOOTHING / len(y) * differences.T @ differences
    weighted = basis.T * shares
    coefficients = np.linalg.solve(weighted @ basis + penalty, weighted @ y)
    residual = y - basis @ coefficients
    spline = Spline(knots, coefficients.astype(np.float64))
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
