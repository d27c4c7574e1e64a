"""All the exponents of a sum moved at once, by variable projection (Kaufman, 1975)."""

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.relations.sums.problem import Problem

_MAX_STEPS, _MIN_GAIN = 15, 1.01
# The damping is the same for each exponent, so that a small term's cannot run away.
_FIRST_DAMPING, _DAMPING_FACTOR = 1.0, 5.0


def relaxed(
    problem: Problem, usable: Bools, exponents: Floats, total: Floats, weights: Floats
) -> Floats:
    """Those with which the weighted terms come closest to `total`. Each term has its own of the
    positive columns, and all share those of sums, such as the denominator of a weighted mean."""
    is_sum = np.array([one.operation == "+" and not one.function for one in problem.operands])
    free = np.flatnonzero((problem.plain | is_sum) & problem.positive & usable)
    own = np.count_nonzero(problem.plain[free])
    logs, damping = problem.logs[:, free], _FIRST_DAMPING
    fixed = problem.products(exponents) * weights[:, None]

    def projected(change: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        values = fixed * np.exp(logs @ change.T)
        inverse = np.linalg.solve(values.T @ values, values.T).astype(np.float64)
        terms = values * (inverse @ total)
        return values, inverse, terms, total - terms.sum(axis=1)

    change = np.zeros((len(exponents), len(free)))
    try:
        values, inverse, terms, residual = projected(change)
        for _ in range(_MAX_STEPS):
            slopes = (terms[:, :, None] * logs[:, None, :own]).reshape(len(logs), -1)
            slopes = np.hstack([slopes, terms.sum(axis=1, keepdims=True) * logs[:, own:]])
            slopes -= values @ (inverse @ slopes)
            left = residual @ residual
            curvature = slopes.T @ slopes + damping * left * np.eye(slopes.shape[1])
            each, shared = np.split(
                np.linalg.solve(curvature, residual @ slopes), [len(change) * own]
            )
            step = np.hstack([each.reshape(len(change), own), np.tile(shared, (len(change), 1))])
            *trial, missed = projected(change + step)
            if not missed @ missed < left:
                damping *= _DAMPING_FACTOR
                continue
            (values, inverse, terms), residual, change = trial, missed, change + step
            damping /= _DAMPING_FACTOR
            if left < _MIN_GAIN * (residual @ residual):
                break
    except np.linalg.LinAlgError:
        return exponents
    moved = exponents.copy()
    moved[:, free] += change
    return moved
