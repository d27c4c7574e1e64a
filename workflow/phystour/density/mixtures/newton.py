"""Damped Newton ascent of a mixture's likelihood, from many starts at once.

EM crawls where components overlap, and has no closed step for a truncated one.
"""

from dataclasses import dataclass

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.density.mixtures.model import LOG_SD, LOG_WEIGHT, MEAN, Model
from phystour.density.mixtures.points import Points

_MAX_ITERATIONS = 150
_LARGEST_STEP = 1.0


@dataclass(frozen=True)
class Limits:
    """A box, components × 3, that keeps a fit finite."""

    least: Floats
    most: Floats

    def reached(self, parameters: Floats) -> Bools:
        return (parameters <= self.least) | (parameters >= self.most)


def climb(
    model: Model, points: Points, limits: Limits, starts: Floats, tolerance: float
) -> tuple[Floats, Floats]:
    """The local maximum above each start, and its mean log-likelihood."""
    parameters = model.constrain(starts.clip(limits.least, limits.most))
    first = model.derivatives(parameters, points)
    value, gradient, hessian = first.value, first.gradient, first.hessian
    damping = np.full(len(starts), 0.1)
    active = np.arange(len(starts))
    for _ in range(_MAX_ITERATIONS):
        here = parameters[active]
        rising = gradient[active].reshape(here.shape) > 0
        movable = model.free & np.where(rising, here < limits.most, here > limits.least)
        step = _step(here, gradient[active], hessian[active], movable, damping[active])
        going = np.sum(step * gradient[active], axis=1) > tolerance
        if not going.any():
            break
        active, here, step = active[going], here[going], step[going].reshape(-1, *here.shape[1:])
        step[..., MEAN] *= np.exp(here[..., LOG_SD])
        trial = model.constrain((here + step).clip(limits.least, limits.most))
        there = model.derivatives(trial, points)
        better = there.value > value[active]
        moved = active[better]
        parameters[moved], value[moved] = trial[better], there.value[better]
        gradient[moved], hessian[moved] = there.gradient[better], there.hessian[better]
        damping[active] = (damping[active] * np.where(better, 0.25, 6)).clip(min=1e-10)
    return parameters, value


def _step(
    parameters: Floats, gradient: Floats, hessian: Floats, movable: Bools, damping: Floats
) -> Floats:
    """Taking curvatures by their size walks away from saddles (Dauphin et al., 2014)."""
    # A component's information grows with its weight, so light ones are damped less.
    scale = (movable * np.exp(-0.5 * parameters[..., [LOG_WEIGHT]])).reshape(gradient.shape)
    curvatures, directions = np.linalg.eigh(hessian * scale[:, :, None] * scale[:, None, :])
    along = ((gradient * scale)[:, None] @ directions)[:, 0]
    along /= np.abs(curvatures) + damping[:, None]
    step = scale * (directions @ along[..., None])[..., 0]
    return step / (np.abs(step).max(axis=1, keepdims=True) / _LARGEST_STEP).clip(min=1)
