"""A mixture of truncated normals, each in x or in ln x, and its likelihood.

Parameters come as an array starts × components × 3, so that all starts are fitted at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr

from phystour.core.arrays import Bools, Floats
from phystour.density.mixtures.points import Points
from phystour.density.support import Support

LOG_WEIGHT, MEAN, LOG_SD = range(3)
_LOG_ROOT_TWO_PI = 0.5 * np.log(2 * np.pi)
# As good as infinite, in standard deviations, yet its fourth power does not overflow.
_FAR = 1e30


@dataclass(frozen=True)
class Derivatives:
    """Of the mean log-likelihood, with each mean measured in its component's sd."""

    value: Floats
    gradient: Floats
    hessian: Floats
    scores: Floats
    """Starts × parameters × points: each point's own gradient."""


@dataclass(frozen=True)
class Model:
    exponentiated: Bools
    """Per component: it is normal in x, while values and support are in ln x."""
    fixed: Floats
    """Components × 3; NaN where the parameter is fitted."""
    support: Support

    @cached_property
    def free(self) -> Bools:
        return np.isnan(self.fixed)

    @property
    def parameter_count(self) -> int:
        return int(self.free.sum() - self.free[:, LOG_WEIGHT].any())

    def own_coordinates(self, values: Floats) -> Floats:
        """Components × values: the quantity in which each component is normal."""
        if not self.exponentiated.any():
            return np.broadcast_to(values, (len(self.fixed), len(values)))
        return np.where(self.exponentiated[:, None], np.exp(values), values)

    def constrain(self, parameters: Floats) -> Floats:
        """Puts the fixed values in, and makes the weights sum to 1."""
        parameters = np.where(self.free, parameters, self.fixed)
        if (free := self.free[:, LOG_WEIGHT]).any():
            remainder = 1 - np.exp(self.fixed[~free, LOG_WEIGHT]).sum()
            total = np.exp(parameters[:, free, LOG_WEIGHT]).sum(axis=1, keepdims=True)
            parameters[:, free, LOG_WEIGHT] += np.log(remainder / total)
        return parameters

    def weight_jacobian(self, parameters: Floats) -> tuple[Floats, Floats]:
        """How `constrain` passes a change in the log weights on, and the free weights' shares."""
        free = self.free[:, LOG_WEIGHT]
        shares = np.exp(parameters[..., LOG_WEIGHT]) * free
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1e-300)
        return np.diag(free) - free[:, None] * shares[:, None, :], shares

    def memberships(self, parameters: Floats, values: Floats) -> tuple[Floats, Floats]:
        """The log density, starts × values, and each component's share of it."""
        log_mass = _log_mass(*self._ends(parameters))
        return self._mix(parameters, values, self._standardise(parameters, values), log_mass)

    def cumulative(self, parameters: Floats, values: Floats) -> Floats:
        low, high = (end[..., None] for end in self._ends(parameters))
        z = self._standardise(parameters, values).clip(low, high)
        log_parts = parameters[..., [LOG_WEIGHT]] + _log_mass(low, z) - _log_mass(low, high)
        return np.exp(log_parts).sum(axis=1)

    def derivatives(self, parameters: Floats, points: Points) -> Derivatives:
        starts, count = parameters.shape[:2]
        low, high = self._ends(parameters)
        log_mass = _log_mass(low, high)
        z = self._standardise(parameters, points.values)
        log_density, memberships = self._mix(parameters, points.values, z, log_mass)
        m1, m2, m3, m4 = _truncated_moments(low, high, log_mass)

        own = np.empty((starts, count, 3, len(points.values)))
        own[:, :, LOG_WEIGHT] = 1
        own[:, :, MEAN] = z - m1[..., None]
        own[:, :, LOG_SD] = z * z - m2[..., None]
        scores = own * memberships[:, :, None]
        weighted = scores * points.shares
        blocks = weighted @ own.swapaxes(2, 3)
        mass, by_mean, by_sd = blocks[:, :, LOG_WEIGHT].transpose(2, 0, 1).copy()
        cross = 2 * by_mean + mass * (m3 - m1 * m2)
        blocks[..., MEAN, MEAN] -= mass * (m2 - m1**2)
        blocks[..., MEAN, LOG_SD] -= cross
        blocks[..., LOG_SD, MEAN] -= cross
        blocks[..., LOG_SD, LOG_SD] -= 2 * by_sd + mass * (m4 - m2**2)

        flat = (starts, 3 * count, -1)
        hessian = -weighted.reshape(flat) @ scores.reshape(flat).swapaxes(1, 2)
        for k in range(count):
            hessian[:, 3 * k : 3 * k + 3, 3 * k : 3 * k + 3] += blocks[:, k]

        # The chain rule for the condition that the weights sum to 1.
        jacobian = np.tile(np.eye(3 * count), (starts, 1, 1))
        jacobian[:, ::3, ::3], shares = self.weight_jacobian(parameters)
        hessian = jacobian.swapaxes(1, 2) @ hessian @ jacobian
        free_mass = mass @ self.free[:, LOG_WEIGHT]
        hessian[:, ::3, ::3] -= (free_mass[:, None] * shares)[..., None] * jacobian[:, ::3, ::3]
        scores = jacobian.swapaxes(1, 2) @ scores.reshape(flat)
        return Derivatives(log_density @ points.shares, scores @ points.shares, hessian, scores)

    def _standardise(self, parameters: Floats, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            z = self.own_coordinates(values) - parameters[..., MEAN, None]
            z *= np.exp(-parameters[..., LOG_SD, None])
        return z.clip(-_FAR, _FAR, out=z)

    def _ends(self, parameters: Floats) -> tuple[Floats, Floats]:
        ends = self._standardise(parameters, np.array([self.support.lower, self.support.upper]))
        return ends[..., 0], ends[..., 1]

    def _mix(
        self, parameters: Floats, values: Floats, z: Floats, log_mass: Floats
    ) -> tuple[Floats, Floats]:
        height = parameters[..., LOG_WEIGHT] - parameters[..., LOG_SD] - log_mass - _LOG_ROOT_TWO_PI
        terms = height[..., None] - 0.5 * z * z
        # dx / d ln x puts every component in the same measure.
        terms[:, self.exponentiated] += values
        largest = terms.max(axis=1, keepdims=True)
        terms -= largest
        # Exponentials that underflow are many times slower to compute.
        np.exp(terms.clip(min=-300, out=terms), out=terms)
        total = terms.sum(axis=1, keepdims=True)
        terms /= total
        return (largest + np.log(total))[:, 0], terms


def _log_mass(low: Floats, high: Floats) -> Floats:
    """ln(Φ(high) − Φ(low)), accurate in both tails."""
    near, far = log_ndtr(np.minimum(high, -low)), log_ndtr(np.minimum(low, -high))
    return near + np.log((-np.expm1(far - near)).clip(min=1e-300))


def _truncated_moments(low: Floats, high: Floats, log_mass: Floats) -> list[Floats]:
    """The first four raw moments of a standard normal between two limits."""
    at_low, at_high = (
        np.exp((-0.5 * end**2 - _LOG_ROOT_TWO_PI - log_mass).clip(max=30)) for end in (low, high)
    )
    moments = [np.ones_like(low), at_low - at_high]
    for order in range(1, 4):
        moments.append(order * moments[-2] + low**order * at_low - high**order * at_high)
    return moments[1:]
