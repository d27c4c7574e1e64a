"""Generations of starts, each drawn from the best planes that the earlier ones found."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from phystour.core.arrays import Floats
from phystour.projection.search import proposals
from phystour.projection.search.coordinates import Space
from phystour.projection.search.population import (
    AGREEMENT,
    Context,
    GradientAscent,
    Start,
    Survey,
    best_distinct,
    frames_of,
    starting_at,
    within,
)

Seeder = Callable[[], list[Start]]
"""Works out some promising starts."""
Patience = Callable[[float], float]
"""The best merit so far to the share of the starts that must fail to beat it, to end a search."""
_Outcome = tuple[list[Start], Floats]
"""The starts worth keeping, and the frames at which all were left."""

_MIN_GENERATIONS, _SMALLEST_GENERATION, _LARGEST_GENERATION = 24, 3, 48
_SHARE_OF_RANDOM_GENERATIONS = 0.15
# A generation does not wait for the few just before it, so that many threads stay busy, and its
# parents are the same however many there are.
_AT_ONCE = 4
_FIRST_GENERATIONS, _FIRST_SIZE = 6, 12
# A search ends early only if so many starts agree, and so many in a row have gained under a share.
_QUORUM, _MIN_IDLE, _IMPROVEMENT = 4, 36, 0.03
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


@dataclass
class _Pool:
    """The best starts so far."""

    starts: list[Start] = field(default_factory=list)
    ends: list[Floats] = field(default_factory=list)
    idle: int = 0
    """How many starts have come in since the best one."""

    @property
    def merit(self) -> float:
        return self.starts[0].merit if self.starts else 0.0

    def add(self, starts: list[Start], ends: Floats) -> None:
        before, self.starts = self.merit, best_distinct(self.starts + starts, _FINALISTS)
        self.idle = 0 if self.merit > (1 + _IMPROVEMENT) * before else self.idle + len(ends)
        self.ends.append(ends)

    def is_settled(self, patience: float) -> bool:
        if self.idle < max(patience, _MIN_IDLE):
            return False
        return (
            within(AGREEMENT, np.concatenate(self.ends).mT, self.starts[0].frame.T).sum() >= _QUORUM
        )


def evolve(
    forms: CoarseToFine,
    seeders: Sequence[Seeder],
    count: int,
    context: Context,
    patience: Patience = lambda merit: np.inf,
    costly: Sequence[Seeder] = (),
) -> Survey:
    """Climb from the seeds, and from up to `count` other starts.

    The `costly` seeders are called only if the first generations settle nothing.
    """
    size = int(np.clip(count / _MIN_GENERATIONS, _SMALLEST_GENERATION, _LARGEST_GENERATION))
    streams, pool = context.rng.spawn(-(-count // size)), _Pool()

    def jobs() -> Iterator[Callable[[], _Outcome]]:
        yield from (partial(_from_seeds, forms, seeder) for seeder in seeders)
        for number, stream in enumerate(streams):
            if number == _FIRST_GENERATIONS:
                yield from (partial(_from_seeds, forms, seeder) for seeder in costly)
            is_random = number < _SHARE_OF_RANDOM_GENERATIONS * len(streams)
            known = [] if is_random and patience(pool.merit) >= 1 else pool.starts
            members = min(size, _FIRST_SIZE) if number < _FIRST_GENERATIONS else size
            yield partial(_next_generation, forms, known, members, stream)

    def unless_settled(job: Callable[[], _Outcome]) -> _Outcome | None:
        return None if is_settled else job()

    waiting, is_settled = jobs(), False
    running = deque(context.mapper(unless_settled, [job]) for job in islice(waiting, _AT_ONCE))
    while running and not is_settled:
        pool.add(*next(running.popleft()))
        has_seeds = len(pool.ends) >= len(seeders)
        is_settled = has_seeds and pool.is_settled(count * patience(pool.merit))
        running.extend(context.mapper(unless_settled, [job]) for job in islice(waiting, 1))
    finish = partial(forms.fine.climb, steps=_FINAL_STEPS, tolerance=_FINAL_TOLERANCE)
    parts = context.mapper(finish, [pool.starts[first::_AT_ONCE] for first in range(_AT_ONCE)])
    finalists = [start for part in parts for start in part]
    return Survey(forms.space, best_distinct(finalists, _RETURNED), np.concatenate(pool.ends))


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
