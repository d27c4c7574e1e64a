"""What a contour figure shows of one run, one group or the whole table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import to_rgb

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats, Ints
from phystour.core.dataset import Dataset, Groups
from phystour.core.subsample import subsample
from phystour.density.distribution import weighted_distribution
from phystour.density.kernel.corner import Corner, corner_densities
from phystour.density.support import Support, declared_support
from phystour.present import palette
from phystour.present.figures.parts.column_axis import ColumnAxis, window_of
from phystour.present.figures.parts.marginal import drawn_height
from phystour.present.figures.parts.points import point_colours

Colour = tuple[float, float, float, float]
MARKER_STYLE: dict[str, Any] = {"color": palette.INK, "linestyle": (0, (4, 3)), "linewidth": 0.7}
MAX_ROWS = 50_000
_MAX_DOTS, _MAX_FILLED_LAYERS, _CURVE_POINTS = 2000, 4, 300
_PALEST, _DEEPEST = 0.28, 0.68


@dataclass(frozen=True)
class Layer:
    name: str
    colour: str
    axes: list[ColumnAxis]
    """With its own windows, so that a narrow run is resolved as finely as a wide one."""
    levels: list[float]
    weights: Floats
    values: Floats
    groups: Groups | None
    """Of its rows, for the colours of dots."""
    corner: Corner
    note: str = ""
    """Follows its name in a legend."""

    def outlines(self, x: int, y: int) -> Iterator[tuple[float, list[Floats]]]:
        """Closed lines for each level, the widest first. One that meets a side follows it."""
        if not (regions := self.corner.regions.get((x, y))):
            return
        cells, pair = len(regions.density), (self.axes[x], self.axes[y])
        places = np.concatenate([[-1e-6, 0], (np.arange(cells) + 0.5) / cells, [1, 1 + 1e-6]])
        heights = np.pad(np.pad(regions.density.T, 1, "edge"), 1)
        contours = contour_generator(places, places, heights, line_type="Separate")
        start, length = np.array([(axis.window.lower, axis.length) for axis in pair]).T
        for level, height in zip(self.levels[::-1], regions.levels[::-1], strict=True):
            lines = (np.asarray(line).clip(0, 1) for line in contours.lines(height))
            yield level, [start + length * np.vstack([line[:-1:2], line[-1]]) for line in lines]

    def curve(self, column: int, window: Support) -> Floats | None:
        """Points × (value, share of the peak), as far as they lie in the window."""
        if not (curve := self.corner.curves.get(column)):
            only, *others = self.corner.columns[column].values
            is_shown = not others and window.lower <= only <= window.upper
            return np.array([[only, 0], [only, 1]]) if is_shown else None
        first, last = curve.grid[[0, -1]].clip(window.lower, window.upper)
        grid = np.linspace(first, last, _CURVE_POINTS)
        own = self.axes[column].window
        peak = drawn_height(curve.at(np.linspace(own.lower, own.upper, _CURVE_POINTS))) or 1.0
        return np.column_stack([grid, (curve.at(grid) / peak).clip(max=1.08)])

    def dots(self, layers: int, seed: int) -> tuple[Ints, Floats]:
        """Its share of the figure's dots: their rows and colours."""
        rng = np.random.default_rng(seed)
        drawn = subsample(self.values, self.weights, _MAX_DOTS // layers, rng)
        colours = point_colours(drawn.weights, self.groups and self.groups.take(drawn.rows))
        if self.groups is None:
            colours[:, :3] = to_rgb(self.colour)
        return drawn.rows, colours

    def is_outside(self, x: int, y: int, rows: Ints) -> np.ndarray:
        regions = self.corner.regions.get((x, y))
        return regions.at_rows[rows] < regions.levels[-1] if regions else np.ones(len(rows), bool)

    def fill(self, level: float, layers: int) -> Colour | None:
        """Dots of several colours, or many layers, would be hidden."""
        if self.groups or layers > _MAX_FILLED_LAYERS:
            return None
        depth = np.linspace(_DEEPEST, _PALEST, len(self.levels))[self.levels.index(level)]
        red, green, blue = 1 - depth * (1 - np.array(to_rgb(self.colour)))
        return red, green, blue, 1.0 if layers == 1 else 0.72

    def area(self, x: int, y: int) -> float:
        return self.corner.columns[x].spread * self.corner.columns[y].spread


def contour_layers(
    analysis: Analysis, axes: list[ColumnAxis], levels: list[float], *, dots: bool
) -> list[Layer]:
    """Clusters are parts of one distribution, and its contours are the ones that get quoted."""
    dataset, given = analysis.dataset, analysis.dataset.groups
    whole = np.arange(len(dataset.values))
    if dataset.runs:
        parts = [(name, *_rows_of_run(dataset, name, axes)) for name in dataset.runs]
    elif given and 1 < len(given.names) <= _MAX_FILLED_LAYERS:
        parts = [(name, dataset, whole[given.codes == n]) for n, name in enumerate(given.names)]
    else:
        groups = (given if dataset.kind == "scan" else analysis.groups) if dots else None
        colour = palette.INK if groups else palette.POINTS
        return [_layer("", colour, dataset, whole, axes, levels, groups, analysis.seed)]
    return [
        _layer(name, palette.group_colour(code), part, rows, axes, levels, None, analysis.seed)
        for code, (name, part, rows) in enumerate(parts)
        if part.weights[rows].any()
    ]


def _rows_of_run(dataset: Dataset, name: str, axes: list[ColumnAxis]) -> tuple[Dataset, Ints]:
    """A parameter that the run holds fixed is a coordinate of the pooled rows only."""
    run, origins = dataset.runs[name], dataset.origins
    if origins and any(axis.name not in run.columns for axis in axes):
        return dataset, np.flatnonzero(origins.codes == origins.names.index(name))
    return run, np.arange(len(run.values))


def _layer(
    name: str,
    colour: str,
    dataset: Dataset,
    members: Ints,
    axes: list[ColumnAxis],
    levels: list[float],
    groups: Groups | None,
    seed: int,
) -> Layer:
    whole = dataset.sampling.take(members)
    drawn = subsample(whole.weights, whole.weights, MAX_ROWS, np.random.default_rng(seed))
    rows = members[drawn.rows]
    columns = [axis.transform(dataset.values[axis.name].to_numpy()[rows]) for axis in axes]
    if name:
        axes = [_own(*pair, drawn.weights, dataset) for pair in zip(axes, columns, strict=True)]
    supports, windows = [axis.support for axis in axes], [axis.window for axis in axes]
    values = np.column_stack(columns)
    if dataset.kind == "scan":
        # Whoever made the scan chose where its points lie, so their density means nothing.
        corner = Corner([weighted_distribution(one, drawn.weights) for one in columns], {}, {})
    else:
        corner = corner_densities(values, drawn.sampling(whole), supports, windows, levels)
    coloured = groups and groups.take(rows)
    return Layer(name, colour, axes, levels, drawn.weights, values, coloured, corner)


def _own(axis: ColumnAxis, values: Floats, weights: Floats, dataset: Dataset) -> ColumnAxis:
    """Runs differ in their priors' bounds too."""
    support = axis.support
    if not support.periodic:
        support = declared_support(dataset.metadata_of(axis.name), None)
        support = support.logarithm() if axis.logged else support
    window = window_of(values, weights, [], support, dataset.sampling.effective_rows)
    return replace(axis, support=support, window=window)
