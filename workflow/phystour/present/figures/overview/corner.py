"""A weighted corner plot with contours that hold a stated share of the weight."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from contourpy import contour_generator

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats, Ints
from phystour.core.numbers import interval_latex
from phystour.core.subsample import subsample
from phystour.core.wording import listed
from phystour.density.kernel.corner import PROBABILITIES, Corner, corner_densities
from phystour.density.kernel.plane import Regions
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.column_axis import (
    ColumnAxis,
    choice_of_columns,
    column_axes,
    values_on,
)
from phystour.present.figures.parts.corner_sheet import Sheet
from phystour.present.figures.parts.points import group_legend, point_colours

_MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE = 10, 8
_MAX_ROWS, _MAX_DOTS = 50_000, 2000
_MAX_GROUPS_WITH_CONTOURS = 4
_INTERVAL = (0.16, 0.5, 0.84)


@dataclass(frozen=True)
class _Layer:
    """The whole table, or one group of it."""

    name: str
    colour: str
    rows: Ints
    weights: Floats
    values: Floats
    corner: Corner


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    axes = column_axes(analysis, _MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE)
    # Clusters are parts of one distribution, and its contours are the ones that get quoted.
    given = analysis.dataset.groups
    compared = given is not None and 1 < len(given.names) <= _MAX_GROUPS_WITH_CONTOURS
    filled = compared or analysis.groups is None
    layers, sheet = list(_layers(analysis, axes, compared)), Sheet(axes)
    tables: list[pd.DataFrame] = []
    for layer in layers:
        _draw_dots(sheet, analysis, layer, _MAX_DOTS // len(layers), outside_only=filled)
        tables += _draw_contours(sheet, layer, (0.3 if compared else 1.0) * filled)
    for number in range(len(axes)):
        curves = [(one.corner.curves.get(number), one.colour) for one in layers]
        sheet.curves(number, [(curve, colour) for curve, colour in curves if curve])
    if not compared:
        tables += _write_intervals(sheet, layers[0].corner)
    figure = sheet.finish()
    group_legend(figure, analysis.groups)
    columns = ["group", "x column", "y column", "probability", "line", "x", "y"]
    numbers = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    entry = Entry("corner", "data", "Corner plot", _caption(analysis, axes, layers, compared))
    yield CaptionedFigure(entry, figure, numbers.reindex(columns=columns))


def _layers(analysis: Analysis, axes: list[ColumnAxis], compared: bool) -> Iterator[_Layer]:
    dataset, groups = analysis.dataset, analysis.groups
    parts = [("", palette.INK if groups else palette.POINTS, np.arange(len(dataset.values)))]
    if groups and compared:
        parts = [
            (name, palette.group_colour(code), np.flatnonzero(groups.codes == code))
            for code, name in enumerate(groups.names)
        ]
    supports, windows = [axis.support for axis in axes], [axis.window for axis in axes]
    for name, colour, members in parts:
        if dataset.weights[members].any():
            whole, rng = dataset.sampling.take(members), np.random.default_rng(analysis.seed)
            drawn = subsample(whole.weights, whole.weights, _MAX_ROWS, rng)
            values = values_on(axes, analysis, members[drawn.rows])
            corner = corner_densities(values, drawn.sampling(whole), supports, windows)
            yield _Layer(name, colour, members[drawn.rows], drawn.weights, values, corner)


def _draw_dots(
    sheet: Sheet, analysis: Analysis, layer: _Layer, most: int, *, outside_only: bool
) -> None:
    dots = subsample(layer.values, layer.weights, most, np.random.default_rng(analysis.seed))
    groups = analysis.groups and analysis.groups.take(layer.rows[dots.rows])
    colours = point_colours(dots.weights, groups)
    for x, y in combinations(range(len(sheet.axes)), 2):
        shown = colours[:, 3] > 0
        if outside_only and (regions := layer.corner.regions.get((x, y))):
            shown &= regions.at_rows[dots.rows] < regions.levels[-1]
        sheet.dots(x, y, layer.values[dots.rows[shown]][:, [x, y]], colours[shown], len(dots.rows))


def _draw_contours(sheet: Sheet, layer: _Layer, opacity: float) -> Iterator[pd.DataFrame]:
    for (x, y), regions in layer.corner.regions.items():
        across, up = sheet.axes[x], sheet.axes[y]
        for depth, (probability, lines) in enumerate(_outlines(regions)):
            sheet.region(x, y, lines, layer.colour, depth, opacity)
            if lines:
                points = np.concatenate(lines).clip(0, 1)
                names = {"group": layer.name, "x column": across.name, "y column": up.name}
                line = np.repeat(np.arange(len(lines)) + 1, list(map(len, lines)))
                numbers = {"x": across.value(points[:, 0]), "y": up.value(points[:, 1])}
                yield pd.DataFrame(names | {"probability": probability, "line": line} | numbers)


def _outlines(regions: Regions) -> Iterator[tuple[float, list[Floats]]]:
    """Closed lines, the widest region first. One that meets a side follows it, just outside."""
    cells = len(regions.density)
    places = np.concatenate([[-1e-6, 0], (np.arange(cells) + 0.5) / cells, [1, 1 + 1e-6]])
    heights = np.pad(np.pad(regions.density.T, 1, "edge"), 1)
    contours = contour_generator(places, places, heights, line_type="Separate")
    for probability, level in zip(PROBABILITIES[::-1], regions.levels[::-1], strict=True):
        lines = map(np.asarray, contours.lines(level))
        yield probability, [np.vstack([line[:-1:2], line[-1]]) for line in lines]


def _write_intervals(sheet: Sheet, corner: Corner) -> Iterator[pd.DataFrame]:
    for number, axis in enumerate(sheet.axes):
        if not axis.window.periodic:
            quantiles = corner.columns[number].quantiles(_INTERVAL)
            sheet.heading(number, "ln: " * axis.logged + interval_latex(*quantiles))
            values = np.exp(quantiles) if axis.logged else quantiles
            yield pd.DataFrame({"x column": axis.name, "probability": _INTERVAL, "x": values})


def _caption(
    analysis: Analysis, axes: list[ColumnAxis], layers: list[_Layer], compared: bool
) -> str:
    whose = "each group's" if compared else "the"
    caption = f"The diagonal shows {whose} density in each column"
    caption += "." if compared else ", under its median and central 68% interval."
    if any(layer.corner.regions for layer in layers):
        inner, outer = (f"{probability:.0%}" for probability in PROBABILITIES)
        dots = "rows" if analysis.groups and not compared else "rows outside them"
        caption += (
            f" Contours enclose the densest {inner} and {outer} of {whose} weight in each pair "
            f"(not the 39% and 86% of 1σ and 2σ ellipses); dots are a sample of the {dots}."
        )
    if len(axes) > 1 and (few := [one.name for one in layers if not one.corner.regions]):
        which = f" in {listed(few)}" if compared else ""
        caption += f" There are too few distinct rows for contours{which}, so only dots are drawn."
    caption += " Axes stop at bounds and leave out the far tails; a very sharp spike is cut off."
    used, total = sum(len(layer.rows) for layer in layers), len(analysis.dataset.values)
    if any(len(layer.rows) == _MAX_ROWS for layer in layers) and used < total:
        caption += f" It is made from {used:,} of {total:,} rows, drawn by weight."
    return caption + choice_of_columns(analysis, len(axes))
