"""A funnel: the scatter of one combination grows steadily with another."""

from collections.abc import Iterator

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    MIN_WIDTH,
    Cloud,
    Profile,
    normal,
    quantiles,
    turned,
    unit,
)
from phystour.projection.shapes.gaussians import Gaussians

_ANGLES, _SLICES = 36, 5
_MIN_DEPENDENCE = 0.05
"""In nats per row."""
_MIN_GROWTH = 2.0
"""Of the scatter, from the first fifth of the rows to the last."""


def funnel(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    angles = np.arange(_ANGLES) * np.pi / _ANGLES
    spreads = np.array([_spreads(cloud, unit(angle)) for angle in angles])
    growth = np.abs(np.log(spreads[:, -1] / spreads[:, 0]))
    if growth.max() < np.log(_MIN_GROWTH):
        return
    narrowness = np.where(growth > 0.7 * growth.max(), np.log(spreads).sum(axis=1), np.inf)
    at = narrowness.argmin()
    angle = angles[at] + np.pi * (spreads[at, -1] < spreads[at, 0])
    cloud = cloud.without_strays(_candidate(cloud, angle).density)
    best = _candidate(cloud, angle)
    for step in np.radians([16, 8, 4, 2]):
        tried = {angle: best} | {
            one: _candidate(cloud, one) for one in (angle - step, angle + step)
        }
        angle = max(tried, key=lambda one: cloud.log_likelihood(tried[one].density))
        best = tried[angle]
    length = cloud.description_length(best.density, best.parameters)
    margin = _MIN_DEPENDENCE * cloud.size
    if _widens_steadily(cloud, best) and length + margin < _length_if_independent(cloud):
        yield best


def _slices(values: Floats, weights: Floats) -> Ints:
    return np.searchsorted(quantiles(values, weights, np.arange(1, _SLICES) / _SLICES), values)


def _spreads(cloud: Cloud, direction: Floats) -> Floats:
    """The mean absolute deviation across, in each slice along."""
    weights, across = cloud.weights, cloud.points @ turned(direction)
    slices = _slices(cloud.points @ direction, weights)
    totals = np.bincount(slices, weights, _SLICES) + 1e-300
    means = np.bincount(slices, weights * across, _SLICES) / totals
    deviations = np.bincount(slices, weights * np.abs(across - means[slices]), _SLICES)
    return np.asarray(deviations / totals + MIN_WIDTH)


def _candidate(cloud: Cloud, angle: float) -> Candidate:
    """A straight trend, and a log scatter that is cubic in the rank (after Harvey, 1976)."""
    direction, weights = unit(angle), cloud.weights
    along, across = cloud.points @ direction, cloud.points @ turned(direction)
    order, ranks = np.argsort(along), np.empty(len(along))
    ranks[order] = (np.cumsum(weights[order]) - weights[order] / 2) / cloud.size
    ranks = ranks.clip(0.002, 0.998)
    scores = ranks**0.14 - (1 - ranks) ** 0.14
    powers = np.stack([np.ones(len(along)), scores, scores**2, scores * scores**2])
    smoother = np.linalg.pinv((powers * weights) @ powers.T) @ (powers * weights)
    line, width = np.stack([along, powers[0]]), np.ones(len(along))
    for _ in range(6):
        trusted = line * (weights / width**2)
        trend = np.linalg.solve(trusted @ line.T + 1e-9 * np.eye(2), trusted @ across)
        residuals = across - trend @ line
        surprise = np.minimum(np.abs(residuals) / width * 1.25, 5) - 1
        width = np.maximum(width * np.exp(smoother @ surprise @ powers), MIN_WIDTH)
    lengthwise, crosswise = Profile.fit(along, weights), Profile.fit(residuals / width, weights)
    scatter, free = min(
        (normal(residuals / width, 1.0), 0),
        (crosswise.density(residuals / width), crosswise.parameters),
        key=lambda one: cloud.description_length(*one),
    )
    density = lengthwise.density(along) * scatter / width
    drawn = order[
        np.searchsorted(ranks[order], np.linspace(0.01, 0.95, 50)).clip(max=len(order) - 1)
    ]
    lines = [
        np.outer(along[drawn], direction)
        + np.outer(trend @ line[:, drawn] + side * width[drawn], turned(direction))
        for side in quantiles(residuals / width, weights, [0.05, 0.95])
    ]
    forms = np.array([[*direction, 0], [*(turned(direction) - trend[0] * direction), -trend[1]]])
    parameters = 6 + lengthwise.parameters + free
    return Candidate("funnel", density, parameters, lines, forms=forms)


def _widens_steadily(cloud: Cloud, found: Candidate) -> bool:
    """And it stays filled: a fork or a bend also widens, but around an empty middle."""
    along, across = found.forms[:, :2] @ cloud.points.T
    slices = _slices(along, cloud.weights)
    if len(np.unique(slices)) < _SLICES:
        return False
    levels = [0.1, 0.35, 0.65, 0.9]
    low, left, right, high = np.transpose(
        [
            quantiles(across[slices == at], cloud.weights[slices == at], levels)
            for at in range(_SLICES)
        ]
    )
    spreads, noise = high - low + MIN_WIDTH, 1 / np.sqrt(cloud.size / _SLICES)
    never_narrows = np.all(spreads > (0.95 - 2 * noise) * np.maximum.accumulate(spreads))
    grows = spreads[-1] > _MIN_GROWTH * (1 + noise) * spreads[0]
    # The middle 30% of a flat distribution span 3/8 of what its middle 80% do.
    is_filled = np.mean(((right - left) / spreads)[-2:]) < 0.43 + noise / 2
    return bool(never_narrows and grows and is_filled)


def _length_if_independent(cloud: Cloud) -> float:
    """Two unrelated skewed quantities also fan out, along their diagonal."""
    angles = np.arange(2 * _ANGLES) * np.pi / (2 * _ANGLES)
    values = unit(angles) @ cloud.points.T
    profiles = [Profile.fit(one, cloud.weights) for one in values]
    entropies = np.array([profile.entropy for profile in profiles])
    areas = np.abs(np.sin(angles[:, None] - angles)) + 1e-12
    costs = entropies[:, None] + entropies - np.log(areas)
    first, second = np.unravel_index(costs.argmin(), costs.shape)
    density = profiles[first].density(values[first]) * profiles[second].density(values[second])
    return cloud.description_length(density * areas[first, second], 2 + 2 * profiles[0].parameters)
