"""A population of climbers, each with the path that it has taken."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from phystour.arrays import Floats
from phystour.indexes.index import SlopesFor
from phystour.pursuit.ascent import ascend
from phystour.pursuit.sample import Space

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

# Planes closer than this, in radians, are on the same hill.
SAME_HILL = np.radians(15)
# A batch's views should stay in the processor's cache.
_ROWS_PER_BATCH = 40_000
_FEWEST_BATCHES = 4


@contextmanager
def parallel(threads: int) -> Iterator[Mapper]:
    """A `map` over threads. Work is cut up without regard to their number, so results repeat."""
    if threads <= 1:
        yield map
        return
    with ThreadPoolExecutor(threads) as pool:
        yield pool.map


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


def distances(frames: Floats, frame: Floats) -> Floats:
    """The sine of the angle between planes, with both principal angles added in quadrature."""
    overlaps = frames.reshape(-1, frame.shape[1]) @ frame.T
    return np.sqrt((2 - np.square(overlaps).reshape(-1, 4).sum(axis=1)).clip(min=0))


def best_distinct(climbers: list[Climber], count: int) -> list[Climber]:
    """The highest climber of each of the best hills, best first."""
    frames = frames_of(climbers)
    merits = np.array([climber.merit for climber in climbers])
    waiting = np.argsort(-merits, kind="stable")
    chosen: list[Climber] = []
    while len(waiting) and len(chosen) < count:
        chosen.append(climbers[waiting[0]])
        waiting = waiting[distances(frames[waiting], chosen[-1].frame) > np.sin(SAME_HILL)]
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

    def __init__(self, space: Space, slopes: SlopesFor, spins: bool, mapper: Mapper) -> None:
        self._surface = space.surface(slopes)
        self._batch = max(1, _ROWS_PER_BATCH // space.rows)
        self._spins, self._map = spins, mapper

    def highest(self, frames: Floats, count: int) -> Floats:
        """The frames that score best as they stand."""
        batches = [frames[part] for part in self._batches(len(frames))]
        merits = np.concatenate([values for values, _ in self._map(self._surface, batches)])
        return frames[np.argsort(-merits, kind="stable")[:count]]

    def climb(self, climbers: list[Climber], steps: int, tolerance: float) -> list[Climber]:
        def climb_batch(part: slice) -> list[Climber]:
            batch = climbers[part]
            paths, merits = ascend(self._surface, frames_of(batch), steps, tolerance, self._spins)
            return [
                Climber(np.concatenate([climber.path[:-1], path]), merit)
                for climber, path, merit in zip(batch, paths, merits, strict=True)
            ]

        batches = self._map(climb_batch, self._batches(len(climbers)))
        return [climber for batch in batches for climber in batch]

    def _batches(self, total: int) -> list[slice]:
        count = min(total, _FEWEST_BATCHES * -(-total // (_FEWEST_BATCHES * self._batch)))
        return [slice(k * total // count, (k + 1) * total // count) for k in range(count)]
