"""A clump: a small dense knot within a much wider cloud."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from phystour.core.arrays import Floats, Ints
from phystour.projection.shapes.candidate import Candidate
from phystour.projection.shapes.cloud import (
    Cloud,
    excess_in_sigmas,
    quadratic_features,
    rises_from_a_floor,
    totals,
)
from phystour.projection.shapes.faint import are_ridges
from phystour.projection.shapes.gaussians import Gaussians

_MAX_SHARE, _MAX_SIZE, _MIN_SIZE_RATIO = 0.5, 0.4, 4.5
_MIN_CONTRAST, _MIN_SIGMAS = 1.5, 4.0
_HOLDS_95_PERCENT = 2.45
_CORE, _SURROUNDINGS, _SECTORS = 1.5, (3.0, 4.5, 6.0), 6


def clump(cloud: Cloud, mixture: Gaussians) -> Iterator[Candidate]:
    lengths, is_ridge = mixture.axes[1], are_ridges(cloud, mixture)
    for at in np.flatnonzero(lengths < _MAX_SIZE).tolist():
        is_knot = (mixture.radii(at, mixture.means) < 4) & (lengths < 2 * lengths[at])
        knot, rest = mixture[is_knot].pooled(), mixture[~is_knot]
        if is_knot.all() or knot.shares[0] > _MAX_SHARE or knot.axes[1][0] > _MAX_SIZE:
            continue
        # The rest must have no such features of its own, and be much wider where the knot lies.
        others = mixture.shares @ (is_ridge & ~is_knot)
        behind = rest.terms(quadratic_features(knot.means))[:, 0]
        wider = np.sqrt(
            behind @ (rest.peaks / rest.shares) / behind.sum() * knot.shares / knot.peaks
        )
        is_smooth = others < knot.shares[0] and wider[0] < 1 / _MIN_SIZE_RATIO
        if is_smooth and (contrast := _contrast(cloud, knot)):
            model = knot + rest.as_background()
            yield Candidate(
                "clump",
                model.density(cloud.points),
                model.parameters,
                [knot.outline(0)],
                partial(_members, model),
                float(knot.shares[0]),
                measures={"contrast": contrast},
            )


def _contrast(cloud: Cloud, knot: Gaussians) -> float | None:
    """None unless it stands on a floor on all sides. A cluster has none, a bead on a string has
    one on two sides only, and around a cusp the density keeps falling."""
    x, y = knot.standardised(0, cloud.points).T
    radii, inner = np.hypot(x, y), _SURROUNDINGS[0]
    sectors = (np.arctan2(y, x) / (2 * np.pi) * _SECTORS % _SECTORS).astype(np.int64) % _SECTORS
    near, far = (
        totals(sectors, cloud.weights * ((radii > low) & (radii < high)), _SECTORS)
        for low, high in pairwise(_SURROUNDINGS)
    )
    # Its own tail is no part of the floor.
    near *= max(1 - knot.shares[0] * cloud.size * np.exp(-(inner**2) / 2) / (near.sum() + 1e-9), 0)
    around, areas = near + far, np.diff(np.square(_SURROUNDINGS)) / _CORE**2
    core, floor = cloud.count(radii < _CORE), around.sum() / areas.sum()
    is_level = rises_from_a_floor(core, near.sum() / areas[0], far.sum() / areas[1])
    is_level &= excess_in_sigmas(0.55 * near.sum() * areas[1] / areas[0], far.sum()) < 2
    highest = around.max() * _SECTORS / areas.sum()
    stands_out = core > _MIN_CONTRAST * highest and excess_in_sigmas(core, floor) > _MIN_SIGMAS
    beyond = np.bincount(sectors, cloud.weights * (radii > inner), _SECTORS)
    is_inside = np.min(beyond + np.roll(beyond, 1)) > 0.005 * cloud.size
    return core / max(floor, 1.0) if is_level and stands_out and is_inside else None


def _members(model: Gaussians, points: Floats) -> Ints:
    terms = model.terms(quadratic_features(points))
    is_near = model.radii(0, points) < _HOLDS_95_PERCENT
    return np.asarray(is_near | (terms[0] > terms[1:].sum(axis=0)), np.int64)
