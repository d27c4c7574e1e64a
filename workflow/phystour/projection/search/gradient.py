"""The search of indexes that have a gradient: many starts, bred and climbed from coarse to fine."""

from dataclasses import replace
from functools import partial

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.entropy import BANDWIDTH, entropy_gradients
from phystour.projection.indexes.index import Index
from phystour.projection.search import starts
from phystour.projection.search.evolution import BestSubsetPath, Seeder, evolve
from phystour.projection.search.population import (
    Climber,
    Mapper,
    Slope,
    Survey,
    best_distinct,
    moved,
    starting_at,
)
from phystour.projection.search.sample import Sample, Space

# A wide kernel sees structure from far away; a narrow one tells it from noise.
_SCOUT_BANDWIDTHS = (0.3, 0.24, BANDWIDTH)
_SCOUT_ROWS_PER_DIMENSION = 150
_MIN_SCOUT_ROWS, _MAX_SCOUT_ROWS = 1_500, 10_000
_SCOUTS_PER_SQUARED_DIMENSION = 7
_CLIMBERS_PER_DIMENSION = 6
_SCREENED = 12
# Starts × rows. It bounds the time spent on a large table, where noise makes fewer false hills.
_MAX_WORK = 2e6
# Each group's grid costs as much as this many rows.
_ROWS_PER_GRID = 700


def scout(
    sample: Sample,
    directions: Floats,
    hints: Floats,
    effort: float,
    rng: np.random.Generator,
    mapper: Mapper,
) -> Survey:
    """The least Gaussian planes. They are the result for `entropy`, and starts for the others."""
    rows = _SCOUT_ROWS_PER_DIMENSION * directions.shape[1]
    ungrouped = Sample(sample.table, sample.weights, None)
    few = ungrouped.at_most(min(max(rows, _MIN_SCOUT_ROWS), _MAX_SCOUT_ROWS), rng)
    space = Space.whitened(few.core, directions)
    ladder = _entropy_ladder(space)
    seeders = _least_gaussian_pairs(ladder, rng)
    if len(hints):
        seeders.append(lambda: starting_at(space.frames(hints)))
    count = _affordable(space, _SCOUTS_PER_SQUARED_DIMENSION * space.dimensions**2, effort)
    return evolve(ladder, seeders, count, rng, mapper)


def look_closer(space: Space, scouted: Survey, rng: np.random.Generator, mapper: Mapper) -> Survey:
    """More rows rank the scouts' planes better, and show structure that was too faint for them."""
    ladder = _entropy_ladder(space)
    seeders = [
        *_least_gaussian_pairs(ladder, rng),
        lambda: moved(scouted.best, scouted.space, space),
    ]
    survey = evolve(ladder, seeders, 0, rng, mapper)
    return replace(survey, ends=space.frames(scouted.space.planes(scouted.ends)))


def survey_smooth(
    index: Index,
    space: Space,
    scouted: Survey,
    hints: Floats,
    effort: float,
    rng: np.random.Generator,
    mapper: Mapper,
) -> Survey:
    spins = not index.rotation_invariant
    coarse, fine = (Slope(space, index.gradients[at], spins) for at in (0, -1))

    def scouted_planes() -> list[Climber]:
        seeds = moved(scouted.best, scouted.space, space) + starting_at(space.frames(hints))
        if not spins:
            return seeds
        turns = (best_distinct(coarse.scored(starts.spun(seed.frame)), 1) for seed in seeds)
        return [seed.then(turn.frame) for seed, [turn] in zip(seeds, turns, strict=True)]

    seeders = [scouted_planes, lambda: _screened(coarse, starts.axis_pairs(space))]
    wanted = _CLIMBERS_PER_DIMENSION * index.cheapness * space.dimensions
    count = _affordable(space, wanted, effort)
    return evolve(BestSubsetPath(space, coarse, fine, fine), seeders, count, rng, mapper)


def _entropy_ladder(space: Space) -> BestSubsetPath:
    forms = (partial(entropy_gradients, bandwidth=bandwidth) for bandwidth in _SCOUT_BANDWIDTHS)
    return BestSubsetPath(space, *(Slope(space, form, spins=False) for form in forms))


def _least_gaussian_pairs(ladder: BestSubsetPath, rng: np.random.Generator) -> list[Seeder]:
    first, second = rng.spawn(2)
    space, slope = ladder.space, ladder.middle
    return [
        lambda: _screened(slope, starts.independent_pairs(space, first, cubic=False)),
        lambda: _screened(slope, starts.independent_pairs(space, second, cubic=True)),
        lambda: _screened(slope, starts.axis_pairs(space)),
    ]


def _screened(slope: Slope, frames: Floats) -> list[Climber]:
    return best_distinct(slope.scored(frames), _SCREENED)


def _affordable(space: Space, wanted: float, effort: float) -> int:
    if space.dimensions == 2:
        return 0
    grids = 1 if space.sample.groups is None else len(np.unique(space.sample.groups))
    return round(effort * min(wanted, _MAX_WORK / max(space.rows, grids * _ROWS_PER_GRID)))
