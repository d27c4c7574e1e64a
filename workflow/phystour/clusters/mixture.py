"""Weighted Gaussian mixtures by expectation–maximisation (Dempster, Laird and Rubin, 1977)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints

_MAX_STEPS = 60
# In log-likelihood per row.
_TOLERANCE = 1e-3
# Each covariance is drawn towards the pooled one by this many rows, so that none collapses.
_PRIOR_ROWS = 1.0
_MIN_VARIANCE = 1e-8


@dataclass(frozen=True)
class Mixture:
    masses: Floats
    means: Floats
    covariances: Floats

    def take(self, kept: Ints | Bools) -> "Mixture":
        return Mixture(self.masses[kept], self.means[kept], self.covariances[kept])

    @property
    def log_peaks(self) -> Floats:
        """Each component's log-density at its mean, times its mass."""
        return np.log(self.masses) - np.linalg.slogdet(2 * np.pi * self.covariances)[1] / 2

    def gaps(self, shift: Floats | float = 0.0) -> Floats:
        """From each mean to each other one after the shift, in their common standard deviations."""
        differences = self.means + shift - self.means[:, None]
        within = (self.covariances + self.covariances[:, None]) / 2
        pulls = np.linalg.solve(within, differences[..., None])[..., 0]
        return np.sqrt(np.sum(differences * pulls, axis=2))

    def memberships(self, points: Floats) -> tuple[Floats, Floats]:
        """Components × points, summing to 1 for each point; and the log-density there."""
        return _expect(self, _monomials(points))


@dataclass(frozen=True)
class Fit:
    mixture: Mixture
    codes: Ints
    """Each row's most probable component."""
    bic: float
    """Schwarz (1978), with the likelihood scaled to the effective number of rows."""


def fit_mixture(
    white: Floats,
    weights: Floats,
    size: float,
    start: Ints | Bools,
    shared: bool = False,
    steps: int = _MAX_STEPS,
) -> Fit:
    """From a first assignment of whitened rows; `shared` gives all components one covariance."""
    memberships = (start == np.unique(start)[:, None]).astype(np.float64)
    monomials, dimensions, likelihood = _monomials(white), white.shape[1], -np.inf
    for _ in range(steps):
        mixture = _maximise((memberships * weights) @ monomials.T, dimensions, size, shared)
        memberships, log_density = _expect(mixture, monomials)
        before, likelihood = likelihood, float(weights @ log_density)
        if likelihood - before < _TOLERANCE:
            break
    k = len(mixture.masses)
    shapes = (1 if shared else k) * dimensions * (dimensions + 1) // 2
    parameters = k * (dimensions + 1) - 1 + shapes
    bic = parameters * np.log(size) - 2 * size * likelihood
    return Fit(mixture, memberships.argmax(axis=0), float(bic))


def _monomials(points: Floats) -> Floats:
    """1, xᵢ and xᵢxⱼ, by points. In these, each step for all components is one matrix product."""
    padded = np.vstack([np.ones(len(points)), points.T])
    first, second = _upper_triangle(len(padded))
    return padded[first] * padded[second]


@cache
def _upper_triangle(size: int) -> tuple[Ints, ...]:
    return np.triu_indices(size)


def _expect(mixture: Mixture, monomials: Floats) -> tuple[Floats, Floats]:
    count, dimensions = mixture.means.shape
    centring = np.zeros((count, dimensions, dimensions + 1))
    centring[:, :, 0], centring[:, :, 1:] = -mixture.means, np.eye(dimensions)
    forms = centring.mT @ np.linalg.solve(mixture.covariances, centring)
    first, second = _upper_triangle(dimensions + 1)
    coefficients = forms[:, first, second] * np.where(first == second, -0.5, -1)
    coefficients[:, 0] += mixture.log_peaks
    parts = coefficients @ monomials
    largest = parts.max(axis=0)
    parts -= largest
    # The floor keeps the arithmetic clear of slow subnormal numbers.
    np.exp(np.maximum(parts, -200, out=parts), out=parts)
    total = parts.sum(axis=0)
    parts /= total
    return parts, largest + np.log(total)


def _maximise(sums: Floats, dimensions: int, size: float, shared: bool) -> Mixture:
    first, second = _upper_triangle(dimensions + 1)
    products = np.empty((len(sums), dimensions + 1, dimensions + 1))
    products[:, first, second] = products[:, second, first] = sums
    masses = np.maximum(products[:, 0, 0], 1e-300)
    means = products[:, 0, 1:] / masses[:, None]
    scatters = products[:, 1:, 1:] - masses[:, None, None] * means[:, :, None] * means[:, None]
    pooled, prior = scatters.sum(axis=0), _PRIOR_ROWS / size
    own = (scatters + prior * pooled) / (masses + prior)[:, None, None]
    covariances = np.broadcast_to(pooled, own.shape) if shared else own
    return Mixture(masses, means, covariances + _MIN_VARIANCE * np.eye(dimensions))
