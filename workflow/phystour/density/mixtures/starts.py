"""Starting points for a mixture fit."""

import numpy as np

from phystour.core.arrays import Floats
from phystour.density.distribution import WeightedDistribution
from phystour.density.mixtures.model import LOG_SD, LOG_WEIGHT, MEAN, Model
from phystour.density.mixtures.points import Points

# In units of the column's spread.
_TRIAL_WIDTHS = np.array([0.02, 0.06, 0.2, 0.5, 1.5])


def fresh_starts(
    model: Model, column: WeightedDistribution, count: int, rng: np.random.Generator
) -> Floats:
    """The first start spaces the components evenly through the rows; the others are random."""
    size = len(model.fixed)
    levels = rng.beta(0.8, 0.8, (count, size)).clip(0.001, 0.999)
    widths = column.spread * np.exp(rng.uniform(np.log(0.15), np.log(1.2), (count, size)))
    levels[0], widths[0] = (np.arange(size) + 0.5) / size, column.spread / size
    return _parameters(model, np.full((count, size), 1 / size), column.quantiles(levels), widths)


def wanted_bumps(points: Points, log_density: Floats, spread: float) -> Floats:
    """Rows of weight, centre and width: for each trial width, the normal that a fit lacks most.

    They are ranked by the score test for adding a component (Lindsay, 1983).
    """
    centres = points.values[:: 1 + len(points.values) // 200]
    widths = spread * _TRIAL_WIDTHS[:, None, None]
    log_bumps = -0.5 * ((points.values - centres[:, None]) / widths) ** 2
    log_bumps -= np.log(np.sqrt(2 * np.pi) * widths)
    excess = np.exp((log_bumps - log_density).clip(-30, 30)) - 1
    slope, curvature = excess @ points.shares, excess**2 @ points.shares + 1e-12
    best = np.arange(len(widths)), np.argmax(slope / np.sqrt(curvature), axis=1)
    weights = (slope / curvature)[best].clip(0.002, 0.3)
    return np.column_stack([weights, centres[best[1]], widths.ravel()])


def with_bumps(model: Model, parameters: Floats, slot: int, bumps: Floats) -> Floats:
    """One start per bump, which takes the place of one component."""
    starts = np.repeat(parameters[None], len(bumps), axis=0)
    starts[:, slot] = _parameters(model, *bumps.T[..., None])[:, slot]
    return starts


def with_splits(model: Model, parameters: Floats, slot: int) -> Floats:
    """Starts in which one component gives way to half of another (Ueda et al., 2000)."""
    donors = np.flatnonzero(model.exponentiated == model.exponentiated[slot])
    donors = donors[donors != slot]
    starts = np.repeat(parameters[None], len(donors), axis=0)
    for start, donor in zip(starts, donors, strict=True):
        shift = 0.6 * np.exp(parameters[donor, LOG_SD])
        start[[slot, donor]] = parameters[donor] + np.log([0.5, 1, 0.8])
        start[[slot, donor], MEAN] += [shift, -shift]
    return starts


def _parameters(model: Model, weights: Floats, centres: Floats, widths: Floats) -> Floats:
    """Components of either family that lie at these places of the fitted domain."""
    parameters = np.empty((len(weights), *model.fixed.shape))
    parameters[..., LOG_WEIGHT], parameters[..., MEAN] = np.log(weights), centres
    parameters[..., LOG_SD] = np.log(widths)
    for slot in np.flatnonzero(model.exponentiated):
        component = parameters[:, slot]
        component[:, LOG_SD] = component[:, LOG_SD].clip(max=0) + component[:, MEAN]
        component[:, MEAN] = np.exp(component[:, MEAN])
    # A component whose mean is held elsewhere must be wide enough to reach its place.
    distance = np.nan_to_num(parameters[..., MEAN] - model.fixed[:, MEAN])
    parameters[..., LOG_SD] = np.log(np.hypot(np.exp(parameters[..., LOG_SD]), distance))
    return parameters
