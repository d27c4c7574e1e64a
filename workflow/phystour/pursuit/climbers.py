"""A population of climbers, each with the path that it has taken."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from phystour.arrays import Bools, Floats
from phystour.indexes.index import SlopesFor
from phystour.pursuit.ascent import ascend
from phystour.pursuit.sample import Space

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# Planes closer than this, in radians, are on the same hill.
_SAME_HILL = np.radians(15)
# A batch's views should stay in the processor's cache.
_ROWS_PER_BATCH = 40_000


@contextmanager
def parallel(threads: int) -> Iterator[Mapper]:
    """A `map` over threads. Work is cut up without regard to their number, so results repeat."""
    # BLAS's own threads would compete with these, and sum in an order that depends on the machine.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
        yield pool.map if threads > 1 else map


@dataclass(frozen=True)
class Climber:
    path: Floats
    """The frames so far."""
    merit: float = -np.inf

    @property
    def frame(self) -> Floats:
        return self.path[-1]

    def then(self, frame: Floats, merit: float = -np.inf) -> "Climber":
        return Climber(np.concatenate([self.path, frame[None]]), merit)


def starting_at(frames: Floats) -> list[Climber]:
    return [Climber(frame[None]) for frame in frames]


def frames_of(climbers: list[Climber]) -> Floats:
    return np.array([climber.frame for climber in climbers])


def moved(climbers: list[Climber], source: Space, target: Space) -> list[Climber]:
    """The same paths in another space, where their merit is not yet known."""
    return [Climber(target.frames(source.planes(climber.path))) for climber in climbers]


def within(angle: float, frames: Floats, others: Floats) -> Bools:
    """Per pair, whether the planes are that close. Both principal angles count, in quadrature."""
    squared_cosines = sum(np.square(frames[:, i] @ others[:, j].T) for i in (0, 1) for j in (0, 1))
    return 2 - squared_cosines < np.sin(angle) ** 2


def best_distinct(climbers: list[Climber], count: int) -> list[Climber]:
    """The highest climber of each of the best hills, best first."""
    frames = frames_of(climbers)
    same_hill, passed = within(_SAME_HILL, frames, frames), np.zeros(len(climbers), bool)
    chosen: list[Climber] = []
    for number in np.argsort([-climber.merit for climber in climbers], kind="stable"):
        if len(chosen) < count and not passed[number]:
            chosen.append(climbers[number])
            passed |= same_hill[number]
    return chosen


@dataclass(frozen=True)
class Survey:
    """What a population found."""

    space: Space
    best: list[Climber]
    """One from each of the highest hills, best first."""
    ends: Floats
    """The frame at which each start was left."""


class Slope:
    """One smooth index on one space."""

    def __init__(self, space: Space, slopes: SlopesFor, spins: bool) -> None:
        self._surface = space.surface(slopes)
        self._batch = max(1, _ROWS_PER_BATCH // space.rows)
        self._spins = spins

    def highest(self, frames: Floats, count: int) -> Floats:
        """The frames that score best as they stand."""
        merits = np.concatenate([self._surface(frames[at])[0] for at in self._batches(len(frames))])
        return frames[np.argsort(-merits, kind="stable")[:count]]

    def climb(self, climbers: list[Climber], steps: int, tolerance: float) -> list[Climber]:
        climbed = []
        for part in self._batches(len(climbers)):
            batch = climbers[part]
            paths, merits = ascend(self._surface, frames_of(batch), steps, tolerance, self._spins)
            climbed += [
                Climber(np.concatenate([climber.path[:-1], path]), merit)
                for climber, path, merit in zip(batch, paths, merits, strict=True)
            ]
        return climbed

    def _batches(self, total: int) -> list[slice]:
        count = -(-total // self._batch)
        return [slice(k * total // count, (k + 1) * total // count) for k in range(count)]
