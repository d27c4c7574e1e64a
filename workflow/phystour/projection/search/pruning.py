"""Drops the columns that a view can spare."""

import numpy as np

from phystour.core.arrays import Bools, Floats
from phystour.projection.indexes.index import Index
from phystour.projection.search.coordinates import Space
from phystour.projection.search.sample import Sample
from phystour.projection.tours.geodesic import orthonormalise

# What pruning may cost: a share of the index, and a share of the view's spread.
_PRUNING_LOSS, _PRUNING_CHANGE = 0.01, 0.2
_COST_OF_A_LOADING = 0.002
_CHANCE_GAIN = 1
_CHEAPEST = 24
_ROUNDING = 1e-9


def prune(
    whole: Sample,
    index: Index,
    plane: Floats,
    to_columns: Floats,
    seed: int = 0,
    rows: float = np.inf,
) -> Floats:
    """A plane near `plane` that uses fewer of the user's columns, and scores almost as well.

    `to_columns @ plane` holds the loadings on the standardised columns. For the result, a pruned
    column's row of that product is zero, up to rounding. With the effective `rows` of a view that
    `entropy` found, a column also goes if it adds no more than chance would (Akaike, 1974).
    """
    sample = whole.at_most(index.rows_to_polish(whole.table), np.random.default_rng(seed))
    directions = sample.directions()
    if directions.shape[1] <= 2:
        return plane
    planes = _ever_sparser(Space.whitened(sample, directions), plane, to_columns)
    merit = sample.merit(index, plane)
    good, bad = 0, len(planes)
    while bad - good > 1:
        middle = (good + bad) // 2
        allowed = max(_PRUNING_LOSS * index.yardstick(merit), _CHANCE_GAIN * middle / rows)
        if sample.merit(index, planes[middle]) >= merit - allowed:
            good = middle
        else:
            bad = middle
    return planes[good]


def is_pruned(loadings: Floats) -> Bools:
    sizes = np.linalg.norm(loadings, axis=1)
    return sizes <= _ROUNDING * sizes.max()


def _ever_sparser(space: Space, plane: Floats, to_columns: Floats) -> list[Floats]:
    """`plane`, then the planes left as columns go one by one, the least missed first.

    In whitened coordinates a zero loading is one direction to project out, and that projection
    changes the picture least: the remaining columns make up for the lost one where they can.
    """
    constraints = to_columns @ space.basis
    negligible = 1e-8 * np.linalg.norm(constraints, axis=1)
    current = space.inverse @ plane
    # Changes are measured against the view's own spread in each direction.
    relative = np.linalg.pinv(np.linalg.qr(current)[1])
    planes, change = [plane], 0.0
    for _ in range(space.dimensions - 2):
        lengths = np.linalg.norm(constraints, axis=1)
        if not (left := lengths > negligible).any():
            break
        units = constraints[left] / lengths[left, None]
        lost = units @ current @ relative
        costs = np.square(lost).sum(axis=1)
        cheapest = np.argsort(costs, kind="stable")[:_CHEAPEST]
        units, lost, costs = units[cheapest], lost[cheapest], costs[cheapest]
        # Of a sum and its terms any one can go at no cost, so the smallest loadings decide.
        loadings = constraints @ current @ relative
        without = loadings - (units @ constraints.T)[:, :, None] * lost[:, None]
        chosen = np.argmin(costs + _COST_OF_A_LOADING * np.linalg.norm(without, axis=2).sum(axis=1))
        if (change := change + costs[chosen]) > _PRUNING_CHANGE**2:
            break
        unit = units[chosen]
        current = current - np.outer(unit, unit @ current)
        constraints = constraints - np.outer(constraints @ unit, unit)
        planes.append(orthonormalise(space.basis @ current))
    return planes
