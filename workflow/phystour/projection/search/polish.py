"""The last steps on a view: climbing to the top of its hill, and tidying its loadings."""

from collections.abc import Sequence

import numpy as np

from phystour.core.arrays import Bools, Floats, Ints
from phystour.projection.indexes.index import Index
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.derivative_free import trials, wander
from phystour.projection.search.population import Climber, Slope
from phystour.projection.search.sample import Sample, Space
from phystour.projection.search.trace import traced
from phystour.projection.search.view import Optimum
from phystour.projection.tours.geodesic import orthonormalise, principal_angles

_MAX_STEPS, _TOLERANCE = 150, 1e-4
_ROUGH_TRIALS_PER_DIMENSION, _ROUGH_STEP = 20, 0.05
_LAST_STEPS, _LAST_ANGLE = 8, np.radians(10)
_ROUNDING = 1e-9
_MAX_CELLS = 3_000_000
_MIN_ROWS = 20_000
_WORTH_BORROWING = 0.1
# What pruning may cost: a share of the index, and a share of the view's spread.
_PRUNING_LOSS, _PRUNING_CHANGE = 0.01, 0.2
_COST_OF_A_LOADING = 0.002


def polish(
    table: Floats,
    index: Index,
    weights: Floats,
    groups: Ints | None,
    plane: Floats,
    earlier: Sequence[Floats] = (),
    seed: int = 0,
    to_columns: Floats | None = None,
) -> Optimum:
    """The top of the hill that `plane` is on; never worse than `plane`.

    It stays distinct from the `earlier` planes; `to_columns` is as for `search`. A large table is
    climbed and scored on a subsample.
    """
    rng = np.random.default_rng(seed)
    sample = Sample(table, weights, groups).at_most(_polish_rows(index, table), rng)
    plane, others = orthonormalise(plane), Earlier(earlier, to_columns)
    climbs = [_climb(index, sample, left, plane, rng) for left in others.remainders(sample)]
    path = max([*climbs, plane[None]], key=lambda one: sample.merit(index, one[-1]))
    if earlier:
        path = np.concatenate([path, freed(index, sample, path[-1], others, rng)])
    value = index.sign * sample.merit(index, path[-1])
    return traced(index, sample, path, value, starts=1, agreeing=1)


def freed(
    index: Index, sample: Sample, plane: Floats, earlier: Earlier, rng: np.random.Generator
) -> Floats:
    """The path onward from a later view, if borrowing from the earlier ones makes it much sharper.

    Otherwise the path is `plane` alone.
    """
    path = _climb(index, sample, sample.directions(), plane, rng)
    before, after = (sample.merit(index, end) for end in path[[0, -1]])
    worthwhile = after - before > _WORTH_BORROWING * index.yardstick(before)
    return path if worthwhile and not earlier.repeated_by(sample, path[-1]) else path[:1]


def prune(
    table: Floats,
    index: Index,
    weights: Floats,
    groups: Ints | None,
    plane: Floats,
    to_columns: Floats,
    seed: int = 0,
) -> Floats:
    """A plane near `plane` that uses fewer of the user's columns, and scores almost as well.

    `to_columns @ plane` holds the loadings on the standardised columns. For the result, a pruned
    column's row of that product is zero, up to rounding.
    """
    sample = Sample(table, weights, groups)
    sample = sample.at_most(_polish_rows(index, table), np.random.default_rng(seed))
    directions = sample.directions()
    if directions.shape[1] <= 2:
        return plane
    planes = _ever_sparser(Space.whitened(sample, directions), plane, to_columns)
    merit = sample.merit(index, plane)
    good, bad = 0, len(planes)
    while bad - good > 1:
        middle = (good + bad) // 2
        if sample.merit(index, planes[middle]) >= merit - _PRUNING_LOSS * index.yardstick(merit):
            good = middle
        else:
            bad = middle
    return planes[good]


def finish(
    whole: Sample, index: Index, plane: Floats, to_columns: Floats, rng: np.random.Generator
) -> Floats:
    """A last few steps on every row of a large table, among the columns that pruning left."""
    if len(whole.weights) <= _polish_rows(index, whole.table) or not (
        index.gradients or index.solve
    ):
        return plane
    pruned = to_columns[is_pruned(to_columns @ plane) & to_columns.any(axis=1)]
    directions = (
        np.linalg.svd(pruned)[2][np.linalg.matrix_rank(pruned) :].T
        if len(pruned)
        else np.eye(len(plane))
    )
    top = _climb(
        index, whole.at_most(len(whole.weights), rng), directions, plane, rng, _LAST_STEPS
    )[-1]
    # A later view must not slide back to an earlier one.
    return top if principal_angles(plane, top).max() < _LAST_ANGLE else plane


def is_pruned(loadings: Floats) -> Bools:
    sizes = np.linalg.norm(loadings, axis=1)
    return sizes <= _ROUNDING * sizes.max()


def _polish_rows(index: Index, table: Floats) -> int:
    return min(index.polish_rows, max(_MAX_CELLS // table.shape[1], _MIN_ROWS))


def _climb(
    index: Index,
    sample: Sample,
    directions: Floats,
    plane: Floats,
    rng: np.random.Generator,
    steps: int = _MAX_STEPS,
) -> Floats:
    if index.solve is not None:
        solved = index.solve(sample.table @ directions, sample.weights, sample.groups)
        return np.array([plane, orthonormalise(directions @ solved)])
    space = Space.of(index, sample, directions)
    start = Climber(space.frames(plane[None]))
    if index.gradients:
        slope = Slope(space, index.gradients[-1], not index.rotation_invariant)
        [top] = slope.climb([start], steps, _TOLERANCE)
    else:
        budget = trials(index, space, _ROUGH_TRIALS_PER_DIMENSION)
        top = wander(index, space, start, budget, _ROUGH_STEP, rng)
    return np.concatenate([plane[None], space.planes(top.path)])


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
