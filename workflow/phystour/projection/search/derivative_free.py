"""The search of indexes without a gradient: good starts, then a (1 + 1) evolution strategy.

Steps follow the one-fifth rule (Rechenberg, 1973), and a failed one is tried in reverse.
"""

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.indexes.index import Index
from phystour.projection.search import proposals
from phystour.projection.search.coordinates import Space
from phystour.projection.search.population import (
    Context,
    Start,
    Survey,
    best_distinct,
    frames_of,
    starting_at,
)
from phystour.projection.tours.geodesic import orthonormal_frames

# Per round: how many starts go on, their trials per dimension, and their first step in radians.
_ROUNDS = ((8, 4, 0.4), (4, 10, 0.2), (2, 20, 0.1))
_RANDOM_STARTS_PER_DIMENSION = 4
_MAX_AXES = 16
_MAX_DIMENSIONS_PAID_FOR = 30
# On a jagged surface most steps fail at any size, so the rule alone would shrink them to nothing.
_SHORTEST_STEP, _LONGEST_STEP = 0.01, 0.8
_GROWTH = 1.4
_SHARE_OF_SPINS = 0.15


def derivative_free_search(index: Index, space: Space, initial: Survey, context: Context) -> Survey:
    def best_turn(start: Start) -> Start:
        frames = start.frame[None] if index.rotation_invariant else proposals.spun(start.frame)
        merits = [_merit(index, space, frame) for frame in frames]
        return start.then(frames[np.argmax(merits)], max(merits))

    def scored(frame: Floats) -> Start:
        return Start(frame[None], _merit(index, space, frame))

    effort, rng, mapper = context.effort, context.rng, context.mapper
    seeds = initial.moved(space) + starting_at(space.frames(context.hints))
    count = trials(index, space, _RANDOM_STARTS_PER_DIMENSION * effort)
    others = [
        *proposals.axis_pairs(space, _MAX_AXES),
        *proposals.random_frames(count, space.dimensions, rng),
    ]
    starts = [*mapper(best_turn, seeds), *mapper(scored, others)]
    ends: list[Start] = []
    for survivors, per_dimension, step in _ROUNDS:
        chosen = best_distinct(starts, survivors)
        ends += [one for one in starts if not any(one is other for other in chosen)]
        budget = trials(index, space, per_dimension * effort)
        jobs = [(one, budget, step, rng.spawn(1)[0]) for one in chosen]
        starts = list(mapper(lambda job: random_ascent(index, space, *job), jobs))
    return Survey(space, best_distinct(starts, len(starts)), frames_of(ends + starts))


def trials(index: Index, space: Space, per_dimension: float) -> int:
    dimensions = min(space.dimensions, _MAX_DIMENSIONS_PAID_FOR)
    return max(1, round(per_dimension * index.cheapness * dimensions))


def random_ascent(
    index: Index, space: Space, start: Start, budget: int, step: float, rng: np.random.Generator
) -> Start:
    start = Start(start.path, _merit(index, space, start.frame))
    reverse = None
    for _ in range(budget):
        move = step * _random_move(index, start.frame, rng) if reverse is None else reverse
        frame = orthonormal_frames(start.frame + move)
        if (merit := _merit(index, space, frame)) > start.merit:
            start, reverse = start.then(frame, merit), None
            step = min(step * _GROWTH, _LONGEST_STEP)
        else:
            reverse = -move if reverse is None else None
            step = max(step * _GROWTH**-0.25, _SHORTEST_STEP)
    return start


def _random_move(index: Index, frame: Floats, rng: np.random.Generator) -> Floats:
    """About a radian long, at times much more or less: a spin, or a tilt of one direction."""
    dimensions = frame.shape[1]
    length = rng.lognormal(0, 0.7)
    if dimensions == 2 or (not index.rotation_invariant and rng.random() < _SHARE_OF_SPINS):
        return rng.choice([-length, length]) * np.array([frame[1], -frame[0]])
    away = rng.standard_normal(frame.shape[1:])
    away -= frame.T @ (frame @ away)
    move = np.outer(rng.standard_normal(2), away)
    return length * move / np.linalg.norm(move)


def _merit(index: Index, space: Space, frame: Floats) -> float:
    return space.sample.merit(index, space.basis @ frame.T)
