"""The planes that each kind of tour visits. Those without a goal end where they began."""

from itertools import combinations

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.tours.geodesic import geodesic, orthonormalise, random_plane, without_spin

_LOCAL_ANGLE = np.radians(20)


def grand(dimensions: int, stops: int, rng: np.random.Generator) -> Floats:
    """Random planes, setting out from the first two axes (Asimov, 1985)."""
    planes = [np.eye(dimensions, 2), *(random_plane(dimensions, rng) for _ in range(stops - 1))]
    return np.array([planes[0], *without_spin([*planes, planes[0]])[1:]])


def little(dimensions: int, stops: int) -> Floats:
    """Pairs of the first axes (McDonald, 1982). From one to the next, only one axis changes."""
    waiting, pairs = list(combinations(range(min(dimensions, stops + 1)), 2))[1:], [(0, 1)]
    waiting.sort(key=lambda pair: pair[::-1])
    while waiting and len(pairs) < stops:
        across, up = pairs[-1]
        pair = next((one for one in waiting if across in one or up in one), waiting[0])
        waiting.remove(pair)
        pairs.append(pair[::-1] if across == pair[1] or up == pair[0] else pair)
    return np.array([np.eye(dimensions)[:, list(pair)] for pair in [*pairs, pairs[0]]])


def local(plane: Floats, stops: int, rng: np.random.Generator) -> Floats:
    """Short trips from one plane and back, which show how sharply its structure is placed."""
    planes = [plane]
    for _ in range(stops // 2):
        target = without_spin([random_plane(len(plane), rng), plane])[0]
        path = geodesic(plane, target)
        planes += [path.at(min(1.0, _LOCAL_ANGLE / path.length)), plane]
    return np.array(planes)


def radial(plane: Floats, axis: Floats) -> Floats:
    """Turns the part of one axis in the plane to zero and back (Spyrison and Cook, 2020).

    `axis @ plane` is that axis's pair of loadings.
    """
    unit = axis / np.linalg.norm(axis)
    loadings = unit @ plane
    if not loadings.any():
        return plane[None]
    # Only the direction of the picture along which the axis points has to move.
    along = loadings / np.linalg.norm(loadings)
    across = np.array([-along[1], along[0]])
    moving = plane @ along
    away = moving - unit * (unit @ moving)
    if np.linalg.norm(away) < 1e-6:
        away = np.linalg.qr(plane, mode="complete")[0][:, 2]
    without = np.outer(away / np.linalg.norm(away), along) + np.outer(plane @ across, across)
    return np.array([plane, without, plane])


def planned(bases: list[Floats]) -> Floats:
    return np.array([orthonormalise(basis) for basis in bases])
