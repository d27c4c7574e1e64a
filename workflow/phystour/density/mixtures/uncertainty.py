"""Standard errors of a mixture's parameters."""

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.density.domain import Observations
from phystour.density.mixtures.model import LOG_SD, LOG_WEIGHT
from phystour.density.mixtures.points import Points
from phystour.density.mixtures.search import Fit

_FLAT_CURVATURE = 1e-11


def standard_errors(fit: Fit, points: Points, observations: Observations) -> Floats:
    """Components × (weight, mean, sd), from the observed information.

    Importance weights can make one part of a column far noisier than Kish's size says, so they
    get the sandwich estimate (White, 1982).
    """
    model, parameters = fit.model, fit.parameters
    stuck, varied = model.free & fit.limits.reached(parameters), _varied(fit)
    chosen = np.ix_(varied, varied)

    derivatives = model.derivatives(parameters[None], points)
    information = -derivatives.hessian[0][chosen]
    if np.any(np.linalg.eigvalsh(information) < _FLAT_CURVATURE):
        return np.where(model.free, np.nan, 0.0)
    inverse = np.linalg.inv(information)
    if observations.importance:
        influence = inverse @ derivatives.scores[0][varied]
        inverse = (influence * points.row_squares) @ influence.T / points.row_squares.sum()
    covariance = np.zeros((parameters.size,) * 2)
    covariance[chosen] = inverse / observations.effective_rows

    errors = np.sqrt(np.diag(covariance)).reshape(-1, 3) * np.exp(parameters[:, [LOG_SD]])
    weights = np.exp(parameters[:, [LOG_WEIGHT]])
    jacobian = weights * model.weight_jacobian(parameters[None])[0][0]
    errors[:, LOG_WEIGHT] = np.sqrt(np.diag(jacobian @ covariance[::3, ::3] @ jacobian.T))
    return np.where(stuck, np.nan, errors)


def surplus_parameters(fit: Fit, points: Points) -> float:
    """How many parameters more a fit should pay for because it rests on heavy rows.

    Each counts as its design effect beyond Kish's (Rao and Scott, 1984).
    """
    scores = fit.model.derivatives(fit.parameters[None], points).scores[0][_varied(fit)]
    plain, weighted = (
        (scores * weights) @ scores.T / weights.sum()
        for weights in (points.shares, points.row_squares)
    )
    effects = np.linalg.eigvals(np.linalg.pinv(plain, hermitian=True) @ weighted).real
    return float((effects - 1).clip(min=0).sum())


def _varied(fit: Fit) -> Bools:
    """Flat: the parameters that are free, within their limits, and independent."""
    varied = fit.model.free & ~fit.limits.reached(fit.parameters)
    # The weights sum to 1, so one of them follows from the others.
    free_weights = np.where(varied[:, LOG_WEIGHT], fit.parameters[:, LOG_WEIGHT], -np.inf)
    varied[np.argmax(free_weights), LOG_WEIGHT] = False
    return varied.ravel()
