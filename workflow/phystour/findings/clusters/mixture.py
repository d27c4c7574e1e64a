"""Weighted Gaussian mixtures by expectation–maximisation (Dempster, Laird and Rubin, 1977)."""

from dataclasses import dataclass

import numpy as np

from phystour.arrays import Floats, Ints

_MOST_STEPS = 60
# In log-likelihood per row.
_SETTLED = 1e-3
# Each covariance is drawn towards the pooled one by this many rows, so that none collapses.
_PRIOR_ROWS = 1.0
_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Mixture:
    masses: Floats
    means: Floats
    covariances: Floats

    def log_densities(self, points: Floats) -> Floats:
        """Components × points, each times its mass."""
        roots = np.linalg.cholesky(self.covariances)
        heights = np.log(self.masses) - np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        heights -= points.shape[1] / 2 * np.log(2 * np.pi)
        white = np.linalg.inv(roots) @ (np.ascontiguousarray(points.T) - self.means[:, :, None])
        return heights[:, None] - np.einsum("kdn,kdn->kn", white, white) / 2

    def memberships(self, points: Floats) -> tuple[Floats, Floats]:
        """Components × points, summing to 1 for each point; and the log-density there."""
        parts = self.log_densities(points)
        largest = parts.max(axis=0)
        # The floor keeps the arithmetic clear of slow subnormal numbers.
        parts = np.exp(np.maximum(parts - largest, -200))
        total = parts.sum(axis=0)
        return parts / total, largest + np.log(total)


@dataclass(frozen=True)
class Fit:
    mixture: Mixture
    shared: bool
    bic: float
    """Schwarz (1978), with the likelihood scaled to the effective number of rows."""


def fit_mixture(white: Floats, shares: Floats, size: float, start: Ints, shared: bool) -> Fit:
    """From a first assignment of whitened rows; `shared` gives all components one covariance."""
    memberships = (start == np.unique(start)[:, None]).astype(np.float64)
    likelihood = -np.inf
    for _ in range(_MOST_STEPS):
        mixture = _maximise(white, memberships * shares, size, shared)
        memberships, log_density = mixture.memberships(white)
        before, likelihood = likelihood, float(shares @ log_density)
        if likelihood - before < _SETTLED:
            break
    k, dimensions = mixture.means.shape
    shapes = (1 if shared else k) * dimensions * (dimensions + 1) // 2
    parameters = k * (dimensions + 1) - 1 + shapes
    return Fit(mixture, shared, parameters * np.log(size) - 2 * size * likelihood)


def _maximise(white: Floats, weights: Floats, size: float, shared: bool) -> Mixture:
    masses = np.maximum(weights.sum(axis=1), 1e-300)
    means = weights @ white / masses[:, None]
    squares = (np.ascontiguousarray(white.T) * weights[:, None]) @ white
    scatters = squares - masses[:, None, None] * means[:, :, None] * means[:, None]
    pooled, prior = scatters.sum(axis=0), _PRIOR_ROWS / size
    own = (scatters + prior * pooled) / (masses + prior)[:, None, None]
    covariances = np.broadcast_to(pooled, own.shape) if shared else own
    return Mixture(masses, means, covariances + _LEAST_VARIANCE * np.eye(white.shape[1]))
