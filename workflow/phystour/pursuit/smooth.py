"""The search of indexes that have a gradient: many starts, bred and climbed from coarse to fine."""

from functools import partial

import numpy as np

from phystour.arrays import Floats
from phystour.indexes.entropy import BANDWIDTH, entropy_slopes
from phystour.indexes.index import Index
from phystour.pursuit import starts
from phystour.pursuit.climbers import (
    Climber,
    Mapper,
    Slope,
    Survey,
    best_distinct,
    frames_of,
    moved,
    starting_at,
)
from phystour.pursuit.sample import Sample, Space

# A wide kernel sees structure from far away; a narrow one tells it from noise.
_SCOUT_BANDWIDTHS = (0.36, 0.26, BANDWIDTH)
_SCOUT_ROWS_PER_DIMENSION = 150
_FEWEST_SCOUT_ROWS, _MOST_SCOUT_ROWS = 1_500, 10_000
_SCOUTS_PER_DIMENSION = 12
_CLIMBERS_PER_DIMENSION = 1
_GENERATIONS = 6
_PARENTS = 12
_SCREENED = 12
_FINALISTS = 8
_STEPS = 14
_ROUGHLY = 0.02
_FINAL_STEPS, _CLOSELY = 40, 2e-3
# Starts in a generation × cells of the table. It bounds the time spent on a large table.
_MOST_WORK = 6e7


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
    few = ungrouped.at_most(min(max(rows, _FEWEST_SCOUT_ROWS), _MOST_SCOUT_ROWS), rng)
    space = Space.whitened(few.without_outliers(), directions)
    ladder = [
        Slope(space, partial(entropy_slopes, bandwidth=bandwidth), False, mapper)
        for bandwidth in _SCOUT_BANDWIDTHS
    ]
    streams = zip((False, True), rng.spawn(2), strict=True)
    independent = mapper(lambda stream: starts.independent_pairs(space, *stream), streams)
    families = [*independent, starts.axis_pairs(space)]
    seeds = [space.frames(hints), *(ladder[1].highest(pairs, _SCREENED) for pairs in families)]
    size = _generation_size(space, _SCOUTS_PER_DIMENSION, effort)
    return _evolve(space, ladder, starting_at(np.concatenate(seeds)), size, rng)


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
    ladder = [Slope(space, slopes, spins, mapper) for slopes in index.slopes]
    seeds = moved(scouted.best, scouted.space, space) + starting_at(space.frames(hints))
    if spins:
        seeds = [seed.then(ladder[0].highest(starts.spun(seed.frame), 1)[0]) for seed in seeds]
    seeds += starting_at(ladder[0].highest(starts.axis_pairs(space), _SCREENED))
    size = _generation_size(space, _CLIMBERS_PER_DIMENSION * index.cheapness, effort)
    return _evolve(space, ladder, seeds, size, rng)


def _generation_size(space: Space, per_dimension: float, effort: float) -> int:
    if space.dimensions == 2:
        return 1
    affordable = _MOST_WORK / space.coordinates.size
    return max(4, round(effort * min(per_dimension * space.dimensions, affordable)))


def _evolve(
    space: Space, ladder: list[Slope], seeds: list[Climber], size: int, rng: np.random.Generator
) -> Survey:
    """The first generation starts at random; each later one is bred from the best planes so far."""
    coarse, middle, fine = ladder[0], ladder[len(ladder) // 2], ladder[-1]
    # The seeds skip the coarse form, which could lead them off a narrow hill that they are on.
    pool = middle.climb(seeds, 2 * _STEPS, _ROUGHLY)
    ends = [frames_of(pool)]
    for generation in range(_GENERATIONS):
        frames = (
            starts.offspring(frames_of(best_distinct(pool, _PARENTS)), size, rng)
            if generation
            else starts.random_frames(size, space.dimensions, rng)
        )
        climbers = coarse.climb(starting_at(frames), _STEPS, _ROUGHLY)
        ends.append(frames_of(climbers))
        pool += middle.climb(best_distinct(climbers, -(-size // 3)), _STEPS, _ROUGHLY)
    finalists = fine.climb(best_distinct(pool, 2 * _FINALISTS), _FINAL_STEPS, _CLOSELY)
    return Survey(space, best_distinct(finalists, _FINALISTS), np.concatenate(ends))
