"""A sum's coefficients and exponents by least squares in the target itself, and its exponents
snapped to simple fractions."""

import math
from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations.fractions import simple_fraction, tells
from phystour.relations.sums import length
from phystour.relations.sums.form import EXPONENTIAL, raised
from phystour.relations.sums.problem import Problem

_MAX_STEPS, _DAMPINGS = 20, (0.0, 1e-6, 1e-4, 1e-2, 1.0)
# A fit has converged when a step gains less than this, in nats.
_SMALL_GAIN = 0.05
_MIN_ERROR = 1e-8


@dataclass(frozen=True)
class Fit:
    """target = (Σ coefficient × Π operand ^ exponent) ^ power, in the problem's units."""

    power: float
    exponents: Floats
    coefficients: Floats
    predicted: Floats
    noise: Floats
    """Each row's standard deviation."""
    relative: bool
    length: float
    """Of the formula and of what it leaves of the rows, in nats."""


def fit_coefficients(problem: Problem, power: float, exponents: Floats) -> Fit | None:
    """None if the formula has no value in some row."""
    total, weights = problem.linearised(power)
    coefficients = solve(problem.products(exponents) * weights[:, None], total * weights)
    start = _judged(problem, power, exponents, coefficients)
    return start and refined(problem, start, np.zeros(exponents.shape, dtype=bool))


def refined(problem: Problem, fit: Fit, free: Bools) -> Fit:
    """By Marquardt's (1963) method, in the coefficients and the `free` exponents."""
    count = len(fit.coefficients)
    for _ in range(_MAX_STEPS):
        weights = np.sqrt(problem.shares) / fit.noise
        design = jacobian(problem, fit, free) * weights[:, None]
        residual = (problem.target - fit.predicted) * weights
        for damping in _DAMPINGS:
            step, exponents = solve(design, residual, damping), fit.exponents.copy()
            if problem.size / 2 * np.square(design @ step).sum() < _SMALL_GAIN:
                return fit
            exponents[free] += step[count:]
            trial = _judged(problem, fit.power, exponents, fit.coefficients + step[:count])
            if trial and _misfit(problem, trial) < _misfit(problem, fit):
                fit = trial
                break
        else:
            break
    return fit


def jacobian(problem: Problem, fit: Fit, free: Bools) -> Floats:
    products = problem.products(fit.exponents)
    terms, operands = np.nonzero(free)
    in_exponents = (products * fit.coefficients)[:, terms] * problem.logs[:, operands]
    slope = fit.predicted
    if fit.power != EXPONENTIAL:
        slope = fit.power * (products @ fit.coefficients) ** (fit.power - 1)
    return np.column_stack([products, in_exponents]) * slope[:, None]


def covariance(problem: Problem, fit: Fit, design: Floats) -> Floats:
    """Of the parameters with this Jacobian, whatever the noise (White, 1980)."""
    weights = np.sqrt(problem.shares) / fit.noise
    design = design * weights[:, None]
    norms = np.linalg.norm(design, axis=0)
    if not (np.isfinite(norms).all() and norms.all()):
        return np.full((len(norms), len(norms)), np.inf)
    basis, singular, axes = np.linalg.svd(design / norms, full_matrices=False)
    leverage = np.square(basis).sum(axis=1).clip(max=0.99)
    pulls = basis * ((problem.target - fit.predicted) * weights / (1 - leverage))[:, None]
    influence = pulls / np.maximum(singular, 1e-15) @ axes / norms
    dependence = max(1.0, 1 / (problem.size * float(problem.shares @ problem.shares)))
    return dependence * influence.T @ influence


def snapped(problem: Problem, start: Fit) -> Fit | None:
    """With its exponents set free, and then fixed one by one, the best known first.

    None unless the data pin them all down. Over a narrow range many formulas fit alike.
    """
    fit = _with_fractions(problem, start)
    # Every power of a sign or of a flag is alike.
    sized = problem.logs.max(axis=0) > _MIN_ERROR
    if fit and (whole := (fit.exponents != 0) & ~problem.positive & sized).any():
        # An operand of either sign has whole powers only, but they too must be told apart.
        variances = np.diag(covariance(problem, fit, jacobian(problem, fit, whole)))
        return fit if tells(math.sqrt(variances[len(fit.coefficients) :].max()), 1) else None
    return fit


def _with_fractions(problem: Problem, start: Fit) -> Fit | None:
    free = (start.exponents != 0) & problem.positive
    fit = refined(problem, start, free)
    while free.any():
        cells, count = np.argwhere(free), len(fit.coefficients)
        values = np.append(fit.coefficients, fit.exponents[free])
        spread = covariance(problem, fit, jacobian(problem, fit, free))
        if not np.isfinite(spread).all():
            return None
        errors = np.sqrt(np.diag(spread)[count:]).clip(min=_MIN_ERROR)
        fractions = list(map(simple_fraction, values[count:], errors))
        known = [at for at in np.argsort(errors) if fractions[at] is not None]
        if not known:
            # A decimal is stated only of a column, and only where halves could be told from it.
            return fit if tells(errors.max(), 2) and problem.plain[cells[:, 1]].all() else None
        fixed = count + np.array(known)
        targets = np.array([fractions[at] for at in known])
        values += spread[:, fixed] @ solve(spread[np.ix_(fixed, fixed)], targets - values[fixed])
        values[fixed] = targets
        exponents = fit.exponents.copy()
        exponents[free] = values[count:]
        free[tuple(cells[known].T)] = False
        if (moved := _judged(problem, fit.power, exponents, values[:count])) is None:
            return None
        fit = refined(problem, moved, free)
    return fit


def _misfit(problem: Problem, fit: Fit) -> float:
    return float(problem.shares @ np.log(fit.noise))


def _judged(problem: Problem, power: float, exponents: Floats, coefficients: Floats) -> Fit | None:
    """With the likeliest noise: relative, absolute, or one above and the other below some size."""
    predicted = raised(problem.products(exponents) @ coefficients, power)
    shapes = predicted**2 + problem.noise_floors[:, None] ** 2
    variances = ((problem.target - predicted) ** 2 / shapes) @ problem.shares
    variances = np.maximum(variances, problem.precision**2 / (1 + problem.noise_floors**2))
    misfits = (np.log(variances) + np.log(shapes) @ problem.shares) / 2
    if not np.isfinite(misfits).all():
        return None
    best = int(np.argmin(misfits))
    noise = np.sqrt(variances[best] * shapes[best])
    total = problem.size * misfits[best]
    total += length.of_formula(problem.operands, exponents, power, problem.size)
    return Fit(power, exponents, coefficients, predicted, noise, best == 0, float(total))


def solve(design: Floats, target: Floats, damping: float = 0.0) -> Floats:
    norms = np.linalg.norm(design, axis=0)
    if not (np.isfinite(norms).all() and norms.all() and np.isfinite(target).all()):
        return np.zeros(len(norms))
    design = design / norms
    if damping:
        design = np.vstack([design, math.sqrt(damping) * np.eye(len(norms))])
        target = np.append(target, np.zeros(len(norms)))
    return np.linalg.lstsq(design, target)[0] / norms
