"""Parallel coordinates (Inselberg, 1985), with related columns next to each other."""

from collections.abc import Iterator

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from phystour.analysis.analysis import Analysis
from phystour.core.names import SubsampleMethod
from phystour.core.subsample import subsample
from phystour.prepare.axis_order import axis_order
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.column_axis import (
    ColumnAxis,
    choice_of_columns,
    column_axes,
    values_on,
)
from phystour.present.figures.parts.points import group_legend, point_colours, with_rows
from phystour.present.figures.parts.style import new_figure
from phystour.present.naming import named

_MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE = 14, 12
_MAX_LINES = 300
_OVERSHOOT = 0.03


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    if len(analysis.dataset.columns) < 3:
        return
    axes, sample = column_axes(analysis, _MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE), analysis.sample
    values = values_on(axes, analysis, sample.rows)
    order = axis_order(values, sample.weights)
    axes, values = [axes[number] for number in order], values[:, order]
    codes = analysis.groups.codes[sample.rows] if analysis.groups else None
    rng = np.random.default_rng(analysis.seed)
    method: SubsampleMethod = "uniform" if codes is None else "stratified"
    drawn = subsample(values, sample.weights, _MAX_LINES, rng, method, codes)
    rows = sample.rows[drawn.rows]
    groups = analysis.groups and analysis.groups.take(rows)
    heights = np.column_stack(
        [axis.position(column) for axis, column in zip(axes, values[drawn.rows].T, strict=True)]
    ).clip(-_OVERSHOOT, 1 + _OVERSHOOT)

    colours = point_colours(drawn.weights, groups)
    colours[:, 3] *= np.clip(7 / np.sqrt(len(rows)), 0.35, 1)
    if groups is None:
        colours[:, :3] = colormaps["viridis"](0.9 * heights[:, 0].clip(0, 1))[:, :3]
    spacing = float(np.clip(9 / len(axes), 0.9, 1.7))
    figure, ((canvas,),) = new_figure(spacing * len(axes) + 1.2 * bool(groups), 3.9)
    lines = np.stack(np.broadcast_arrays(np.arange(len(axes)), heights), axis=-1)
    mixed = rng.permutation(len(rows))
    canvas.add_collection(LineCollection(list(lines[mixed]), colors=colours[mixed], linewidths=0.6))
    _draw_axes(canvas, axes, int(spacing / 0.075))
    group_legend(figure, groups)

    table = analysis.dataset.values
    numbers = table.iloc[rows, table.columns.get_indexer([axis.name for axis in axes])]
    numbers = with_rows(numbers, analysis, rows, drawn.weights)
    colouring = groups.title if groups else f"its value of {named(axes[0].name)}"
    caption = (
        f"Each line is a row ({len(rows):,} of {len(table):,}), coloured by {colouring}. "
        f"{'A fainter line weighs less. ' * bool(np.ptp(analysis.dataset.weights))}"
        "Columns that depend on each other are neighbours: lines that "
        "run together mean a positive correlation, and lines that cross at a waist a negative "
        "one. Values in the far tails lie just beyond an axis's end."
    )
    caption += choice_of_columns(analysis, len(axes))
    yield CaptionedFigure(
        Entry("parallel", "data", "Parallel coordinates", caption), figure, numbers
    )


def _draw_axes(canvas: Axes, axes: list[ColumnAxis], letters: int) -> None:
    canvas.set(xlim=(-0.45, len(axes) - 0.55), ylim=(-0.05, 1.05), yticks=[])
    canvas.spines[:].set_visible(False)
    canvas.set_xticks(range(len(axes)), [axis.title(letters) for axis in axes])
    canvas.tick_params(length=0)
    backing = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.6}
    strokes: list[list[tuple[float, float]]] = []
    for number, axis in enumerate(axes):
        strokes.append([(number, 0.0), (number, 1.0)])
        for place, text in zip(*axis.ticks(6), strict=True):
            strokes.append([(number - 0.03, place), (number, place)])
            style = {"fontsize": 7, "bbox": backing, "in_layout": False}
            canvas.text(number - 0.05, place, text, style, ha="right", va="center")
    canvas.add_collection(LineCollection(strokes, colors=palette.INK, linewidths=0.8))
