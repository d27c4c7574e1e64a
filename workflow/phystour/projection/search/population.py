"""A population of starts, each with the path that it has taken."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from phystour.core.arrays import Bools, Floats
from phystour.core.threads import Mapper
from phystour.projection.indexes.index import GradientsFor
from phystour.projection.search.ascent import ascend
from phystour.projection.search.coordinates import Space

# How many directions two planes have in common. The first amounts to an angle of 15°.
_SAME_HILL, _UNRELATED = 1.93, 0.7
# Most starts are left after a few steps, so those that end this near a view count as agreeing.
AGREEMENT = np.radians(25)
# Large batches need the interpreter less often; small ones stay in the cache.
_ROWS_PER_BATCH = 250_000


@dataclass(frozen=True)
class Context:
    """What the parts of one search have in common."""

    hints: Floats
    """Planes of the table to start from."""
    effort: float
    """Multiplies the number of starts."""
    rng: np.random.Generator
    mapper: Mapper


@dataclass(frozen=True)
class Start:
    path: Floats
    """The frames so far."""
    merit: float = -np.inf

    @property
    def frame(self) -> Floats:
        return self.path[-1]

    def then(self, frame: Floats, merit: float = -np.inf) -> "Start":
        return Start(np.concatenate([self.path, frame[None]]), merit)


def starting_at(frames: Floats) -> list[Start]:
    return [Start(frame[None]) for frame in frames]


def frames_of(starts: list[Start]) -> Floats:
    return np.array([start.frame for start in starts])


def within(angle: float, planes: Floats, other: Floats) -> Bools:
    """Which planes are that close to the other. Both principal angles count, in quadrature."""
    return 2 - np.square(planes.mT @ other).sum(axis=(1, 2)) < np.sin(angle) ** 2


def best_distinct(starts: list[Start], count: int) -> list[Start]:
    """The highest start of each of the best hills, best first.

    Up to half of the places go to planes with no direction in common. Otherwise the many pairs
    of a few striking directions would take them all.
    """
    ranked = sorted(starts, key=lambda start: -start.merit)
    return [ranked[number] for number in np.flatnonzero(_distinct(frames_of(ranked), count))]


# Compiled, because every other thread waits while one runs Python.
@njit(cache=True)
def _distinct(frames: Floats, count: int) -> Bools:
    chosen, most_shared, taken = np.zeros(len(frames), np.bool_), np.zeros(len(frames)), 0
    for places, limit in ((count // 2, _UNRELATED), (count, _SAME_HILL)):
        for one in range(len(frames)):
            if taken < places and most_shared[one] <= limit:
                chosen[one], taken = True, taken + 1
                for other in range(len(frames)):
                    shared = 0.0
                    for axes in range(4):
                        cosine = 0.0
                        for k in range(frames.shape[2]):
                            cosine += frames[one, axes // 2, k] * frames[other, axes % 2, k]
                        shared += cosine**2
                    most_shared[other] = max(most_shared[other], shared)
    return chosen


@dataclass(frozen=True)
class Survey:
    """What a population found."""

    space: Space
    best: list[Start]
    """One from each of the highest hills, best first."""
    ends: Floats
    """The frame at which each start was left."""

    def moved(self, space: Space) -> list[Start]:
        """The best paths in another space, where their merit is not yet known."""
        return [Start(space.frames(self.space.planes(start.path))) for start in self.best]


class GradientAscent:
    """Of one smooth index on one space."""

    def __init__(
        self, space: Space, gradients: GradientsFor, spins: bool, single: bool = False
    ) -> None:
        self._coordinates = space.single_coordinates if single else space.coordinates
        self._gradients = gradients(space.sample.weights, space.sample.groups)
        self._batch = max(1, _ROWS_PER_BATCH // space.rows)
        self._spins = spins

    def scored(self, frames: Floats) -> list[Start]:
        merits = np.concatenate([self._surface(frames[at])[0] for at in self._batches(len(frames))])
        return [Start(frame[None], merit) for frame, merit in zip(frames, merits, strict=True)]

    def climb(self, starts: list[Start], steps: int, tolerance: float) -> list[Start]:
        climbed = []
        for part in self._batches(len(starts)):
            batch = starts[part]
            paths, merits = ascend(self._surface, frames_of(batch), steps, tolerance, self._spins)
            climbed += [
                Start(np.concatenate([start.path[:-1], path]), merit)
                for start, path, merit in zip(batch, paths, merits, strict=True)
            ]
        return climbed

    def _surface(self, frames: Floats) -> tuple[Floats, Floats]:
        coordinates = self._coordinates
        views = frames.reshape(-1, frames.shape[2]).astype(coordinates.dtype) @ coordinates
        values = self._gradients(views.reshape(len(frames), 2, -1))
        return values, (views @ coordinates.T).reshape(frames.shape).astype(np.float64)

    def _batches(self, total: int) -> list[slice]:
        count = -(-total // self._batch)
        return [slice(k * total // count, (k + 1) * total // count) for k in range(count)]
