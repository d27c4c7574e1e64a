"""Standard errors of a mixture's parameters."""

import numpy as np

from phystour.arrays import Floats
from phystour.density.domain import Observations
from phystour.density.model import LOG_SD, LOG_WEIGHT
from phystour.density.points import Points
from phystour.density.search import Fit

_FLAT_CURVATURE = 1e-11


def standard_errors(fit: Fit, points: Points, observations: Observations) -> Floats:
    """Components × (weight, mean, sd), from the observed information.

    Importance weights can make one part of a column far noisier than Kish's size says, so they
    get the sandwich estimate (White, 1982).
    """
    model, parameters = fit.model, fit.parameters
    stuck = model.free & fit.limits.reached(parameters)
    varied = model.free & ~stuck
    # The weights sum to 1, so one of them follows from the others.
    free_weights = np.where(varied[:, LOG_WEIGHT], parameters[:, LOG_WEIGHT], -np.inf)
    varied[np.argmax(free_weights), LOG_WEIGHT] = False
    chosen = np.ix_(varied.ravel(), varied.ravel())

    derivatives = model.derivatives(parameters[None], points)
    information = -derivatives.hessian[0][chosen]
    if np.any(np.linalg.eigvalsh(information) < _FLAT_CURVATURE):
        return np.where(model.free, np.nan, 0.0)
    inverse = np.linalg.inv(information)
    if observations.importance:
        influence = inverse @ derivatives.scores[0][varied.ravel()]
        inverse = (influence * points.row_squares) @ influence.T / points.row_squares.sum()
    covariance = np.zeros((parameters.size,) * 2)
    covariance[chosen] = inverse / observations.effective_rows

    errors = np.sqrt(np.diag(covariance)).reshape(-1, 3) * np.exp(parameters[:, [LOG_SD]])
    weights = np.exp(parameters[:, [LOG_WEIGHT]])
    jacobian = weights * model.weight_jacobian(parameters[None])[0][0]
    errors[:, LOG_WEIGHT] = np.sqrt(np.diag(jacobian @ covariance[::3, ::3] @ jacobian.T))
    return np.where(stuck, np.nan, errors)
