"""Generations of starts, each drawn from the best planes that the earlier ones found."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import call

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.search import proposals
from phystour.projection.search.coordinates import Space
from phystour.projection.search.population import (
    Context,
    GradientAscent,
    Start,
    Survey,
    best_distinct,
    frames_of,
    starting_at,
)

Seeder = Callable[[], list[Start]]
"""Works out some promising starts."""
_Outcome = tuple[list[Start], Floats]
"""The starts worth keeping, and the frames at which all were left."""

_MIN_GENERATIONS, _SMALLEST_GENERATION, _LARGEST_GENERATION = 24, 3, 48
_SHARE_OF_RANDOM_GENERATIONS = 0.15
# A generation does not wait for the few just before it, so that many threads stay busy, and its
# parents are the same however many there are.
_AT_ONCE = 4
_PARENTS = 8
_STARTS_PER_SURVIVOR = 3
_STEPS, _TOLERANCE = 16, 0.02
_FINALISTS, _RETURNED = 16, 12
_FINAL_STEPS, _FINAL_TOLERANCE = 40, 2e-3


@dataclass(frozen=True)
class CoarseToFine:
    """Forms of one index on one space. The coarse one sees a hill from farthest away."""

    space: Space
    coarse: GradientAscent
    middle: GradientAscent
    fine: GradientAscent


def evolve(forms: CoarseToFine, seeders: list[Seeder], count: int, context: Context) -> Survey:
    """Climb from the seeds, and from about `count` other starts."""
    size = int(np.clip(count / _MIN_GENERATIONS, _SMALLEST_GENERATION, _LARGEST_GENERATION))
    streams, mapper = context.rng.spawn(-(-count // size)), context.mapper
    running = deque(mapper(call, [partial(_from_seeds, forms, seeder)]) for seeder in seeders)
    pool: list[Start] = []
    ends: list[Floats] = []

    def collect(outcome: Iterator[_Outcome]) -> list[Start]:
        starts, frames = next(outcome)
        ends.append(frames)
        return best_distinct(pool + starts, _FINALISTS)

    for number, stream in enumerate(streams):
        if len(running) >= _AT_ONCE:
            pool = collect(running.popleft())
        known = pool if number >= _SHARE_OF_RANDOM_GENERATIONS * len(streams) else []
        running.append(mapper(call, [partial(_next_generation, forms, known, size, stream)]))
    while running:
        pool = collect(running.popleft())
    finish = partial(forms.fine.climb, steps=_FINAL_STEPS, tolerance=_FINAL_TOLERANCE)
    parts = mapper(finish, [pool[first::_AT_ONCE] for first in range(_AT_ONCE)])
    finalists = [start for part in parts for start in part]
    return Survey(forms.space, best_distinct(finalists, _RETURNED), np.concatenate(ends))


def _from_seeds(forms: CoarseToFine, seeder: Seeder) -> _Outcome:
    # Seeds skip the coarse form, which could lead them off a narrow hill that they are on.
    starts = forms.middle.climb(seeder(), 2 * _STEPS, _TOLERANCE)
    return starts, frames_of(starts)


def _next_generation(
    forms: CoarseToFine, known: list[Start], size: int, rng: np.random.Generator
) -> _Outcome:
    frames = (
        proposals.offspring(frames_of(best_distinct(known, _PARENTS)), size, rng)
        if known
        else proposals.random_frames(size, forms.space.dimensions, rng)
    )
    starts = forms.coarse.climb(starting_at(frames), _STEPS, _TOLERANCE)
    survivors = best_distinct(starts, -(-size // _STARTS_PER_SURVIVOR))
    return forms.middle.climb(survivors, _STEPS, _TOLERANCE), frames_of(starts)
