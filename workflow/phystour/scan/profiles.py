"""Each parameter's range within Δχ² = 1, with the others free (Wilks 1938; as MINOS does)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.spatial import KDTree

from phystour.core.arrays import Floats
from phystour.scan.polynomial import local_polynomial
from phystour.scan.result import Interval

_MAX_SHORTFALL = 0.1
"""The outermost of n points in an ellipsoid falls short of its end by about n^(-2/(d+1))."""
_MIN_LEVELS = 4
_OUTERMOST, _NEIGHBOURS_PER_DIMENSION = 20, 8
_MIN_GAP, _FALSE_GAPS = 0.2, 1e-3


@dataclass(frozen=True)
class Profiles:
    method: Literal["points", "polynomial", "sparse"]
    minimum: float
    intervals: list[Interval]


def profile(points: Floats, chi2: Floats) -> Profiles:
    delta = chi2 - chi2.min()
    inside, tree = points[delta <= 1], KDTree(_in_steps(points))
    intervals = [_from_points(points, delta, tree, axis) for axis in range(points.shape[1])]
    is_resolved = all(
        len(np.unique(own)) >= min(_MIN_LEVELS, len(np.unique(whole)))
        for own, whole in zip(inside.T, points.T, strict=True)
    )
    shortfall = len(inside) ** (-2 / (points.shape[1] + 1))
    is_enough = is_resolved and shortfall <= _MAX_SHORTFALL
    # Random points leave holes by chance, so it takes more of them.
    if is_enough and (shortfall <= _MAX_SHORTFALL / 2 or all(map(_is_gridded, points.T))):
        return Profiles("points", chi2.min(), intervals)
    if not any(one.gaps for one in intervals) and (fitted := _fitted(points, delta, intervals)):
        return replace(fitted, minimum=fitted.minimum + chi2.min())
    return Profiles("points" if is_enough else "sparse", chi2.min(), intervals)


def _is_gridded(values: Floats) -> bool:
    return 2 * len(np.unique(values)) <= len(values)


def _in_steps(points: Floats) -> Floats:
    """Coordinates in which neighbours are about 1 apart along every axis."""
    rows, dimensions = points.shape
    columns = []
    for column in points.T:
        levels, ranks = np.unique(column, return_inverse=True)
        columns.append(
            ranks * (1.0 if _is_gridded(column) else rows ** (1 / dimensions) / len(levels))
        )
    return np.column_stack(columns)


def _from_points(points: Floats, delta: Floats, tree: KDTree, axis: int) -> Interval:
    values = points[:, axis]
    (lower, is_low), (upper, is_high) = (_end(sign * values, delta, tree) for sign in (-1, 1))
    allowed = np.unique(values[delta <= 1])
    best, span = float(values[delta.argmin()]), allowed[[0, -1]].tolist()
    gaps = [
        sorted([_end(values, delta, tree, start)[0], -_end(-values, delta, tree, -stop)[0]])
        for start, stop in _gaps(allowed, values)
    ]
    return Interval(best, -lower, upper, span, is_low, is_high, gaps)


def _end(values: Floats, delta: Floats, tree: KDTree, most: float = np.inf) -> tuple[float, bool]:
    """The greatest allowed value beside the points up to `most`, and whether the scan stops there.

    It is interpolated between neighbours in √Δχ², which is linear for a parabola.
    """
    inside = np.flatnonzero((delta <= 1) & (values <= most))
    outermost = inside[np.lexsort((delta[inside], -values[inside]))[:_OUTERMOST]]
    last, count = values[outermost[0]], min(_NEIGHBOURS_PER_DIMENSION * tree.m, len(values))
    near = np.asarray(tree.query(tree.data[outermost], count)[1])
    is_outside = delta[near] > 1
    start, stop = np.broadcast_to(outermost[:, None], near.shape)[is_outside], near[is_outside]
    low, high = np.sqrt(delta[start]), np.sqrt(delta[stop])
    crossings = values[start] + (values[stop] - values[start]) * (1 - low) / (high - low)
    end = crossings.max(initial=last)
    # Random points stop short of an edge by about their spacing.
    is_random = np.count_nonzero(values == values.max()) == 1 and tree.m > 1
    slack = is_random * np.ptp(values[inside]) * min(3 / len(inside), _MAX_SHORTFALL)
    is_enclosed = (values[near[0]] > last).any() or (is_random and is_outside[0].any())
    return float(end), bool(values.max() - end <= slack or not is_enclosed)


def _gaps(allowed: Floats, scanned: Floats) -> list[list[float]]:
    """Those that were scanned, and are wider than chance leaves between uniform points."""
    if len(allowed) < 3:
        return []
    chance = 1 - (_FALSE_GAPS / len(allowed)) ** (1 / (len(allowed) - 1))
    least = _MIN_GAP if _is_gridded(scanned) else max(chance, _MIN_GAP)
    wide = np.flatnonzero(np.diff(allowed) > least * np.ptp(allowed))
    gaps = [allowed[[at, at + 1]].tolist() for at in wide]
    return [
        gap for gap in gaps if len(np.unique(scanned[(gap[0] < scanned) & (scanned < gap[1])])) > 1
    ]


def _fitted(points: Floats, delta: Floats, found: list[Interval]) -> Profiles | None:
    """The profiles of a local polynomial, within the ranges that were scanned."""
    from scipy.optimize import minimize

    origin, length = points.min(axis=0), np.ptp(points, axis=0)
    unit = (points - origin) / length
    if (polynomial := local_polynomial(unit, delta)) is None:
        return None
    chi2, box = polynomial[0], polynomial[1].clip(0, 1).T
    best = minimize(chi2, unit[delta.argmin()], bounds=box, method="SLSQP", tol=1e-10)
    if not best.success:
        return None
    intervals = []
    for axis, one in enumerate(found):
        low, high = (_furthest(chi2, best.x, box, axis, sign) for sign in (-1, 1))
        if low is None or high is None:
            return None
        middle, lower, upper = origin[axis] + length[axis] * np.array([best.x[axis], low, high])
        # Allowed points beyond its ends belong to another minimum.
        allowed, slack = unit[delta <= best.fun + 1, axis], _MAX_SHORTFALL * (high - low)
        if (allowed < low - slack).any() or (allowed > high + slack).any():
            return None
        intervals.append(Interval(middle, lower, upper, one.span, low < 1e-6, high > 1 - 1e-6))
    return Profiles("polynomial", float(best.fun), intervals)


def _furthest(
    chi2: Callable[[Floats], float], best: Floats, box: Floats, axis: int, sign: int
) -> float | None:
    from scipy.optimize import minimize

    level = chi2(best) + 1
    # The optimiser needs steps of about the region's size.
    steps = np.geomspace(1e-6, 1, 60)
    along = np.clip(best + sign * steps[:, None] * np.eye(len(best))[axis], *box.T)
    first = next((at for at, place in enumerate(along) if chi2(place) > level), len(steps) - 1)
    scale = steps[first]
    end = minimize(
        lambda step: -sign * step[axis],
        (along[first] - best) / scale,
        bounds=(box - best[:, None]) / scale,
        constraints={"type": "ineq", "fun": lambda step: level - chi2(best + scale * step)},
        method="SLSQP",
    )
    place = best + scale * end.x
    leaves_the_box = (np.abs(box - place[:, None]) < 1e-6) & (box > 0) & (box < 1)
    return float(place[axis]) if end.success and not leaves_the_box.any() else None
