"""Edges: straight lines at which a dense cloud stops."""

from collections.abc import Iterator

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    MIN_WIDTH,
    Cloud,
    quadratic_features,
    quantiles,
    turned,
    unit,
)
from phystour.projection.shapes.gaussians import Gaussians

_ANGLES, _RIM, _STRAYS = 60, 0.12, (0.002, 0.007, 0.015)
_MAX_RIM_DEPTH = 0.65
"""Of the layer that holds that share of the rows. A Gaussian has 1.1; a flat cloud has 0.4."""
_MAX_BLUR, _MIN_STRAIGHTNESS, _MIN_LENGTH = 0.13, 1.15, 1.5
_NODES = 4000


def edge(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    walls = [wall for angle in _steep_sides(cloud) if (wall := _wall(cloud, angle))]
    if not walls:
        return
    forms, blurs = np.array([form for form, _ in walls]), np.array([blur for _, blur in walls])

    def inside(points: Floats) -> Floats:
        return np.asarray(_step((points @ forms[:, :2].T + forms[:, 2]) / blurs).prod(axis=1))

    density = _truncated_gaussian(cloud, inside(cloud.points), inside(_nodes(cloud)))
    lines = [_drawn(cloud.without_strays(density), form) for form in forms]
    yield Candidate("edge", density, 5 + 3 * len(walls), lines, forms=forms)


def _step(sigmas: Floats) -> Floats:
    """The logistic curve of unit variance."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.9069 * sigmas))


def _depth(cloud: Cloud, angle: float) -> float:
    """The thinnest layer that holds the rim, with or without a few strays beyond it."""
    levels = np.add.outer([0, _RIM], _STRAYS).ravel()
    outer, inner = quantiles(cloud.points @ unit(angle), cloud.weights, levels).reshape(2, -1)
    return float(np.min(inner - outer))


def _steep_sides(cloud: Cloud) -> Iterator[float]:
    """Inward directions in which the outermost rows crowd, and more than in those nearby."""
    step = 2 * np.pi / _ANGLES
    depths = np.array([_depth(cloud, at * step) for at in range(_ANGLES)])
    nearby = np.array([np.roll(depths, shift) for shift in range(-5, 6)])
    sides = np.minimum(nearby[:5].max(axis=0), nearby[6:].max(axis=0))
    is_steep = (depths == nearby.min(axis=0)) & (depths < _MAX_RIM_DEPTH)
    straightness = _MIN_STRAIGHTNESS + 3 / np.sqrt(cloud.size)
    yield from step * np.flatnonzero(is_steep & (sides > straightness * depths))


def _wall(cloud: Cloud, angle: float) -> tuple[Floats, float] | None:
    """The outer rows as a level density times a blurred step, by maximum likelihood."""
    depths = cloud.points @ unit(angle)
    start, end = quantiles(depths, cloud.weights, [_STRAYS[-1], 2 * _RIM])
    outer = np.flatnonzero((depths <= end) & (depths > 2 * start - end))
    if not cloud.weights[outer].any():
        return None
    points, weights, scale = cloud.points[outer], cloud.weights[outer], end - start + MIN_WIDTH
    normal, sideways = unit(angle), turned(unit(angle))
    depths, along = points @ normal, points @ sideways
    middle = np.average(along, weights=weights)
    best, steps = np.array([start, 0, np.log(0.1 * scale)]), np.array([0.1 * scale, 0.05, 0.8])
    moves = np.stack(np.meshgrid(*[[0, -1, 1]] * 3), axis=-1).reshape(-1, 3)
    for _ in range(14):
        tried = best + moves * steps
        level, tilt, blur = tried[:, :1], tried[:, 1:2], np.exp(tried[:, 2:]) + MIN_WIDTH
        wall = level + tilt * (along - middle)
        # The step's integral up to the end of the outer rows.
        totals = blur / 1.8138 * np.logaddexp(0, 1.8138 * (end - wall) / blur) + 1e-3 * scale
        chosen = np.argmax(np.log((_step((depths - wall) / blur) + 1e-3) / totals) @ weights)
        best, steps = tried[chosen], steps * (0.5 if chosen == 0 else 1)
    level, tilt, blur = best[0], best[1], np.exp(best[2]) + MIN_WIDTH
    form = np.append(normal - tilt * sideways, tilt * middle - level) / np.hypot(1, tilt)
    is_long = np.hypot(*np.ptp(_drawn(cloud, form), axis=0)) > _MIN_LENGTH
    return (form, float(blur)) if blur < _MAX_BLUR and is_long else None


def _drawn(cloud: Cloud, form: Floats) -> Floats:
    """As far as there are rows at the edge."""
    depths = cloud.points @ form[:2] + form[2]
    rim = depths <= quantiles(depths, cloud.weights, [_RIM])[0]
    ends = quantiles(cloud.points[rim] @ turned(form[:2]), cloud.weights[rim], [0.01, 0.99])
    return np.asarray(np.outer(ends, turned(form[:2])) - form[2] * form[:2])


def _reach(cloud: Cloud) -> float:
    return float(1.2 * quantiles(np.hypot(*cloud.points.T), cloud.weights, [0.998])[0])


def _nodes(cloud: Cloud) -> Floats:
    """A sunflower, which fills a disc evenly and lines up with no edge (Vogel, 1979)."""
    counts = np.arange(_NODES) + 0.5
    return np.asarray(_reach(cloud) * np.sqrt(counts / _NODES)[:, None] * unit(2.39996323 * counts))


def _truncated_gaussian(cloud: Cloud, at_rows: Floats, at_nodes: Floats) -> Floats:
    """exp(quadratic) within the walls, which may also be level or exponential. Newton's method."""
    within = np.hypot(*cloud.points.T) < _reach(cloud)
    features = quadratic_features(_nodes(cloud))
    areas = at_nodes * np.pi * _reach(cloud) ** 2 / _NODES
    wanted = cloud.features @ (cloud.weights * within) / cloud.size
    coefficients = np.array([-np.log(2 * np.pi), 0, 0, -0.3, 0, -0.3])
    for _ in range(12):
        masses = areas * np.exp(np.minimum(coefficients @ features, 30))
        step = np.linalg.lstsq((features * masses) @ features.T, wanted - features @ masses)[0]
        coefficients += step / max(1, np.abs(step).max())
    total = areas @ np.exp(np.minimum(coefficients @ features, 30)) + 1e-300
    return np.asarray(
        within * at_rows * np.exp(np.minimum(coefficients @ cloud.features, 30)) / total
    )
