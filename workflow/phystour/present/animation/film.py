"""A tour as the frames of a film."""

from dataclasses import replace

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.dataset import Groups
from phystour.core.subsample import subsample
from phystour.present.animation.dots import Dots, Pixels
from phystour.present.animation.panel import Dial, Panel
from phystour.present.animation.scene import Scene, dot_opacity, tour_reach
from phystour.projection.tours.geodesic import interpolate, path_length
from phystour.projection.tours.tour import Tour

_RADIANS_PER_FRAME = 0.06
_MIN_FRAMES, _MAX_FRAMES = 40, 200

_PREVIEW_SIZE, _PREVIEW_DIAL = 200, 104
_PREVIEW_ROWS = 1_000
_PREVIEW_FRAMES, _PREVIEW_RADIANS = 36, 3.5


def natural_frame_count(tour: Tour) -> int:
    frames = path_length(tour.planes) / _RADIANS_PER_FRAME
    return int(np.clip(frames, _MIN_FRAMES, _MAX_FRAMES))


def film(scene: Scene, groups: Groups | None, tour: Tour, frames: int, size: int) -> list[Pixels]:
    """The whole tour beside its panel. The last frame is exactly the tour's last plane."""
    size += size % 2  # Video encoders need even sides.
    diameter = round(size / 400 * np.clip(150 / np.sqrt(len(scene.table)), 2, 7))
    plot = _Plot(scene, groups, tour, size, diameter)
    panel = Panel(size, scene.names, tour.title, groups, tour.index, tour.index_values)
    return [
        np.hstack([plot.draw(plane), panel.draw(plot.space @ plane, number / (frames - 1))])
        for number, plane in enumerate(interpolate(tour.planes, frames))
    ]


def preview(
    scene: Scene, groups: Groups | None, tour: Tour, rng: np.random.Generator
) -> list[Pixels]:
    """The tour's last stretch with fewer rows, small enough to go into the report."""
    few = subsample(scene.table, scene.weights, _PREVIEW_ROWS, rng)
    scene = replace(scene, table=scene.table[few.rows], weights=few.weights)
    diameter = 2 if len(few.rows) > 200 else 4
    plot = _Plot(scene, groups and groups.take(few.rows), tour, _PREVIEW_SIZE, diameter)
    dial = Dial(_PREVIEW_DIAL, scene.names, text_height=10)
    stretches = max(1.0, path_length(tour.planes) / _PREVIEW_RADIANS)
    planes = interpolate(tour.planes, round(stretches * _PREVIEW_FRAMES))[-_PREVIEW_FRAMES:]
    gap = (_PREVIEW_SIZE - _PREVIEW_DIAL) // 2
    return [
        np.hstack([plot.draw(plane), np.pad(dial.draw(plot.space @ plane), ((gap, gap), (0, 0)))])
        for plane in planes
    ]


class _Plot:
    def __init__(
        self, scene: Scene, groups: Groups | None, tour: Tour, size: int, diameter: int
    ) -> None:
        self.space = scene.from_prepared @ tour.space
        self._table = scene.table @ self.space
        self._squared_lengths = np.square(self._table).sum(axis=1)
        self._thickness = tour.slice_thickness
        self._reach = tour_reach(scene.table, scene.weights, self.space, tour.planes)
        codes = groups.codes if groups else np.zeros(len(scene.table), np.int64)
        self._dots = Dots(size, diameter, dot_opacity(scene.weights, groups), codes)

    def draw(self, plane: Floats) -> Pixels:
        xy = self._table @ plane
        if self._thickness is None:
            return self._dots.draw(xy / self._reach)
        squared_distances = self._squared_lengths - np.square(xy).sum(axis=1)
        return self._dots.draw(xy / self._reach, squared_distances <= self._thickness**2)
