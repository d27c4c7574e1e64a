"""The last steps on a view: climbing to the top of its hill."""

from collections.abc import Sequence

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.index import Index
from phystour.projection.search.coordinates import Space
from phystour.projection.search.deflation import Earlier
from phystour.projection.search.derivative_free import random_ascent, trials
from phystour.projection.search.population import GradientAscent, Start
from phystour.projection.search.sample import Sample
from phystour.projection.tours.geodesic import orthonormalise, principal_angles

_MAX_STEPS, _TOLERANCE = 150, 1e-4
_RANDOM_TRIALS_PER_DIMENSION, _RANDOM_STEP = 20, 0.05
_LAST_STEPS, _LAST_ANGLE = 8, np.radians(20)
_WORTH_BORROWING = 0.1


def polish(
    whole: Sample,
    index: Index,
    plane: Floats,
    earlier: Sequence[Floats],
    rng: np.random.Generator,
    to_columns: Floats | None = None,
    stays_near: bool = False,
) -> Floats:
    """The path to the top of the hill that `plane` is on; it never ends lower than `plane`.

    It stays distinct from the `earlier` planes; `to_columns` is as for `search`. A large table is
    climbed on a subsample.
    """
    sample = whole.at_most(index.rows_to_polish(whole.table), rng)
    plane, others = orthonormalise(plane), Earlier(earlier, to_columns)
    climbs = [climb(index, sample, left, plane, rng) for left in others.remainders(sample)]
    climbs = [_if_near(sample, path) if stays_near else path for path in climbs]
    path = max([*climbs, plane[None]], key=lambda one: sample.merit(index, one[-1]))
    if not earlier:
        return path
    onward = freed(index, sample, path[-1], others, rng)
    return np.concatenate([path, _if_near(sample, onward) if stays_near else onward])


def freed(
    index: Index, sample: Sample, plane: Floats, earlier: Earlier, rng: np.random.Generator
) -> Floats:
    """The path onward from a later view, if borrowing from the earlier ones makes it much sharper.

    Otherwise the path is `plane` alone.
    """
    path = climb(index, sample, sample.directions(), plane, rng)
    before, after = (sample.merit(index, end) for end in path[[0, -1]])
    worthwhile = after - before > _WORTH_BORROWING * index.yardstick(before)
    return path if worthwhile and not earlier.repeated_by(sample, path[-1]) else path[:1]


def polish_nearby(
    whole: Sample, index: Index, plane: Floats, directions: Floats, rng: np.random.Generator
) -> Floats:
    """The path to the top of the hill among these directions, unless that is another view."""
    sample = whole.at_most(index.rows_to_polish(whole.table), rng)
    return _if_near(sample, climb(index, sample, directions, plane, rng))


def finish(
    whole: Sample, index: Index, plane: Floats, directions: Floats, rng: np.random.Generator
) -> Floats:
    """A last few steps on every row of a large table, among the directions that pruning left."""
    if len(whole.weights) <= index.rows_to_polish(whole.table) or index.is_derivative_free:
        return plane
    sample = whole.at_most(len(whole.weights), rng)
    return _if_near(sample, climb(index, sample, directions, plane, rng, _LAST_STEPS))[-1]


def _if_near(sample: Sample, path: Floats) -> Floats:
    """A view must not slide back to an earlier one, nor off to a striking margin."""
    is_near = principal_angles(sample.table @ path[0], sample.table @ path[-1]).max() < _LAST_ANGLE
    return path if is_near else path[:1]


def climb(
    index: Index,
    sample: Sample,
    directions: Floats,
    plane: Floats,
    rng: np.random.Generator,
    steps: int = _MAX_STEPS,
) -> Floats:
    if index.solve is not None:
        return np.array([plane, sample.solved(index, directions)])
    space = Space.of(index, sample, directions)
    start = Start(space.frames(plane[None]))
    if index.gradients:
        ascent = GradientAscent(space, index.gradients[-1], not index.rotation_invariant)
        [top] = ascent.climb([start], steps, _TOLERANCE)
    else:
        budget = trials(index, space, _RANDOM_TRIALS_PER_DIMENSION)
        top = random_ascent(index, space, start, budget, _RANDOM_STEP, rng)
    return np.concatenate([plane[None], space.planes(top.path)])
