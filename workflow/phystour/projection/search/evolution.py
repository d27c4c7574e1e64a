"""Broods of climbers, each bred from the best planes that the broods before it found."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import call

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.search import starts
from phystour.projection.search.population import (
    Climber,
    Mapper,
    Slope,
    Survey,
    best_distinct,
    frames_of,
    starting_at,
)
from phystour.projection.search.sample import Space

Seeder = Callable[[], list[Climber]]
"""Works out some promising starts."""
_Outcome = tuple[list[Climber], Floats]
"""The climbers worth keeping, and the frames at which all were left."""

_MIN_BROODS, _SMALLEST_BROOD, _LARGEST_BROOD = 24, 3, 48
_SHARE_OF_RANDOM_BROODS = 0.15
# A brood does not wait for the few just before it, so that many threads stay busy, and its parents
# are the same however many there are.
_BROODS_AT_ONCE = 4
_PARENTS = 8
_STARTS_PER_SURVIVOR = 3
_STEPS, _ROUGHLY = 16, 0.02
_FINALISTS, _RETURNED = 16, 12
_FINAL_STEPS, _CLOSELY = 40, 2e-3


@dataclass(frozen=True)
class BestSubsetPath:
    """Forms of one index on one space. The coarse one sees a hill from farthest away."""

    space: Space
    coarse: Slope
    middle: Slope
    fine: Slope


def evolve(
    ladder: BestSubsetPath,
    seeders: list[Seeder],
    count: int,
    rng: np.random.Generator,
    mapper: Mapper,
) -> Survey:
    """Climb from the seeds, and from about `count` other starts."""
    size = int(np.clip(count / _MIN_BROODS, _SMALLEST_BROOD, _LARGEST_BROOD))
    streams = rng.spawn(-(-count // size))
    running = deque(mapper(call, [partial(_sow, ladder, seeder)]) for seeder in seeders)
    pool: list[Climber] = []
    ends: list[Floats] = []

    def collect(outcome: Iterator[_Outcome]) -> list[Climber]:
        climbers, frames = next(outcome)
        ends.append(frames)
        return best_distinct(pool + climbers, _FINALISTS)

    for number, stream in enumerate(streams):
        if len(running) >= _BROODS_AT_ONCE:
            pool = collect(running.popleft())
        known = pool if number >= _SHARE_OF_RANDOM_BROODS * len(streams) else []
        running.append(mapper(call, [partial(_breed, ladder, known, size, stream)]))
    while running:
        pool = collect(running.popleft())
    finish = partial(ladder.fine.climb, steps=_FINAL_STEPS, tolerance=_CLOSELY)
    parts = mapper(finish, [pool[first::_BROODS_AT_ONCE] for first in range(_BROODS_AT_ONCE)])
    finalists = [climber for part in parts for climber in part]
    return Survey(ladder.space, best_distinct(finalists, _RETURNED), np.concatenate(ends))


def _sow(ladder: BestSubsetPath, seeder: Seeder) -> _Outcome:
    # Seeds skip the coarse form, which could lead them off a narrow hill that they are on.
    climbers = ladder.middle.climb(seeder(), 2 * _STEPS, _ROUGHLY)
    return climbers, frames_of(climbers)


def _breed(
    ladder: BestSubsetPath, known: list[Climber], size: int, rng: np.random.Generator
) -> _Outcome:
    frames = (
        starts.offspring(frames_of(best_distinct(known, _PARENTS)), size, rng)
        if known
        else starts.random_frames(size, ladder.space.dimensions, rng)
    )
    climbers = ladder.coarse.climb(starting_at(frames), _STEPS, _ROUGHLY)
    survivors = best_distinct(climbers, -(-size // _STARTS_PER_SURVIVOR))
    return ladder.middle.climb(survivors, _STEPS, _ROUGHLY), frames_of(climbers)
