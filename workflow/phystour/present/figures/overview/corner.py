"""A weighted corner plot, or one panel of it, with contours that hold a stated share of weight."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats
from phystour.core.errors import unknown_name
from phystour.core.numbers import interval_latex
from phystour.core.wording import listed
from phystour.posterior.constraints import QUOTED_LEVEL, Constraints
from phystour.present import palette
from phystour.present.constraint_text import PRIOR_MARK, level_text, quoted_label
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.column_axis import (
    ColumnAxis,
    choice_of_columns,
    column_axes,
    column_axis,
)
from phystour.present.figures.parts.contour_columns import parameters_that_matter
from phystour.present.figures.parts.contour_layers import MAX_ROWS, Layer, contour_layers
from phystour.present.figures.parts.contour_panel import draw_panel
from phystour.present.figures.parts.corner_sheet import Sheet
from phystour.present.figures.parts.points import group_legend
from phystour.present.figures.parts.style import house_style, literal, new_figure, shortened
from phystour.present.naming import named
from phystour.scan.result import Scan
from phystour.settings.constraints import ContourSettings

_MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE = 10, 8
_INTERVAL = (0.16, 0.5, 0.84)
_NUMBERS = ["group", "x column", "y column", "probability", "line", "x", "y"]
_DEFAULTS = ContourSettings()
_OF_A_SCAN = "Dots are points of the scan. Their density is no probability, so none is drawn."


@dataclass(frozen=True)
class _Contents:
    axes: list[ColumnAxis]
    layers: list[Layer]
    dots_seed: int | None
    """None if there are no dots."""
    has_densities: bool


@dataclass(frozen=True)
class _Heading:
    text: str
    probabilities: list[float]
    """The share of the weight below each value."""
    values: list[float]


def draw(analysis: Analysis, settings: ContourSettings = _DEFAULTS) -> Iterator[CaptionedFigure]:
    contents = _contents(analysis, settings)
    axes, layers = contents.axes, contents.layers
    headings = [_headings(analysis, layer, len(layers)) for layer in layers]
    if is_panel := 0 < len(settings.columns) <= 2:
        figure, ((panel,),) = new_figure(3.6, 3.3 if len(axes) == 2 else 2.7)
        panel.spines[:].set_visible(True)
        panel.tick_params(direction="in")
        if len(axes) == 1 and headings[0]:
            texts = [own[0].text for own in headings]
            layers = [replace(layer, note=text) for layer, text in zip(layers, texts, strict=True)]
        draw_panel(panel, axes, layers, settings.markers, contents.dots_seed)
        group_legend(figure, layers[0].groups)
    else:
        groups = None if analysis.dataset.runs else analysis.dataset.groups
        title = literal(shortened(groups.title)) if groups else None
        figure = _corner(contents, headings, settings.markers, title)
    tables = [
        table
        for layer, own in zip(contents.layers, headings, strict=True)
        for table in _numbers(layer, own)
    ]
    numbers = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    name = ("Density", "Contours")[len(axes) - 1] if is_panel else "Corner plot"
    caption = _caption(analysis, contents, settings, is_panel, headings)
    is_posterior = analysis.dataset.kind == "posterior"
    entry = Entry("corner", "constraints" if is_posterior else "data", name, caption)
    yield CaptionedFigure(entry, figure, numbers.reindex(columns=_NUMBERS))


def contour_figure(analysis: Analysis, settings: ContourSettings = _DEFAULTS) -> Figure:
    """As in the report."""
    with house_style():
        return next(draw(analysis, settings)).figure


def plot(
    axes: Axes,
    analysis: Analysis,
    x: str,
    y: str | None = None,
    settings: ContourSettings = _DEFAULTS,
    label: str | None = None,
) -> None:
    """The density of `x`, or its contours with `y`. A second call overlays the first."""
    columns = [x] if y is None else [x, y]
    contents = _contents(analysis, settings.model_copy(update={"columns": columns}))
    layers = [
        replace(layer, name=": ".join(filter(None, (label, layer.name))))
        for layer in contents.layers
    ]
    draw_panel(axes, contents.axes, layers, settings.markers, contents.dots_seed)
    for name, letter in zip(columns, "xy", strict=False):
        if name in settings.limits:
            axes.set(**{f"{letter}lim": settings.limits[name]})


def _contents(analysis: Analysis, settings: ContourSettings) -> _Contents:
    dataset = analysis.dataset
    for name in settings.columns_named():
        if name not in dataset.columns:
            raise unknown_name("column for the contours", name, dataset.columns)
    is_posterior = dataset.kind == "posterior"
    if names := settings.columns or (is_posterior and parameters_that_matter(analysis)):
        axes = [column_axis(analysis, name) for name in names]
    elif dataset.kind == "scan":
        axes = [column_axis(analysis, name) for name in _columns_of_a_scan(analysis)]
    else:
        axes = column_axes(analysis, _MAX_COLUMNS, _COLUMNS_OF_A_WIDE_TABLE)
    axes = [axis.turned_to(*settings.limits.get(axis.name, (None, None))) for axis in axes]
    dots = dataset.kind == "scan" or (not is_posterior if settings.dots is None else settings.dots)
    layers = contour_layers(analysis, axes, settings.levels, dots=dots)
    if settings.dots is None and not all(layer.corner.regions for layer in layers):
        dots = True
    shown = [_framed(axis, number, layers, settings) for number, axis in enumerate(axes)]
    return _Contents(shown, layers, analysis.seed if dots else None, dataset.kind != "scan")


def _columns_of_a_scan(analysis: Analysis) -> list[str]:
    """The parameters, and then the observables that respond most."""
    scan, columns = analysis.optional("scan", Scan) or Scan([]), analysis.dataset.columns
    names = [*scan.parameters, *(one.observable for one in scan.responses), *columns]
    most = _COLUMNS_OF_A_WIDE_TABLE if len(columns) > _MAX_COLUMNS else _MAX_COLUMNS
    return [*dict.fromkeys(names)][:most]


def _framed(
    axis: ColumnAxis, number: int, layers: list[Layer], settings: ContourSettings
) -> ColumnAxis:
    """The densities are made before this, so limits only crop them."""
    if len(layers) > 1:
        axis = axis.around([layer.axes[number].window for layer in layers])
    if axis.name in settings.markers:
        axis = axis.reaching(settings.markers[axis.name])
    return axis.limited(*settings.limits[axis.name]) if axis.name in settings.limits else axis


def _corner(
    contents: _Contents,
    headings: list[list[_Heading]],
    markers: dict[str, float],
    title: str | None,
) -> Figure:
    axes, layers = contents.axes, contents.layers
    sheet = Sheet(
        axes, len(layers) * bool(headings[0]), diagonal=contents.has_densities or not axes[1:]
    )
    if contents.dots_seed is not None:
        for layer in layers:
            _draw_dots(sheet, layer, len(layers), contents.dots_seed)
    for x, y in combinations(range(len(axes)), 2):
        for layer in sorted(layers, key=lambda one: -one.area(x, y)):
            for level, lines in layer.outlines(x, y):
                placed = [_positions(line, axes[x], axes[y]) for line in lines]
                sheet.region(x, y, placed, layer.colour, layer.fill(level, len(layers)))
    colours = [layer.colour if layer.name else palette.INK for layer in layers]
    for number, axis in enumerate(axes):
        for layer in layers:
            if (points := layer.curve(number, axis.window)) is not None:
                line = np.column_stack([axis.position(points[:, 0]), points[:, 1] / 1.08])
                sheet.curve(number, line, layer.colour)
        texts = [own[number].text for own in headings if own]
        sheet.headings(number, list(zip(texts, colours, strict=False)))
        if axis.name in markers and 0 <= (place := axis.place(markers[axis.name])) <= 1:
            sheet.mark(number, place)
    figure = sheet.finish()
    if layers[0].name:
        keys = [
            Patch(facecolor=one.fill(one.levels[0], len(layers)) or "none", edgecolor=one.colour)
            for one in layers
        ]
        sheet.legend(keys, [literal(shortened(layer.name, 44)) for layer in layers], title)
    group_legend(figure, layers[0].groups)
    return figure


def _positions(points: Floats, across: ColumnAxis, up: ColumnAxis) -> Floats:
    return np.column_stack([across.position(points[:, 0]), up.position(points[:, 1])])


def _draw_dots(sheet: Sheet, layer: Layer, layers: int, seed: int) -> None:
    rows, colours = layer.dots(layers, seed)
    is_filled = layer.fill(layer.levels[0], layers) is not None
    for x, y in combinations(range(len(sheet.axes)), 2):
        shown = (colours[:, 3] > 0) & (layer.is_outside(x, y, rows) | (not is_filled))
        sheet.dots(x, y, layer.values[rows[shown]][:, [x, y]], colours[shown], len(rows))


def _headings(analysis: Analysis, layer: Layer, layers: int) -> list[_Heading]:
    """For each column, what the table of constraints says; without one, its quantiles."""
    found = analysis.optional("constraints", Constraints) or Constraints([])
    if constraints := found.runs.get(layer.name):
        return [
            _Heading(quoted_label(one), [0.5], [one.median]) if one else _Heading("fixed", [], [])
            for one in (constraints.get(axis.name) for axis in layer.axes)
        ]
    if layers > 1 or analysis.dataset.kind == "scan":
        return []
    headings = []
    for axis, column in zip(layer.axes, layer.corner.columns, strict=True):
        quantiles = column.quantiles(_INTERVAL)
        if axis.circle:
            quantiles += axis.circle.apply(quantiles[1]) - quantiles[1]
        text = "ln: " * axis.logged + interval_latex(*quantiles)
        values = np.exp(quantiles) if axis.logged else quantiles
        is_whole_circle = axis.window.periodic
        headings.append(
            _Heading("", [], []) if is_whole_circle else _Heading(text, [*_INTERVAL], [*values])
        )
    return headings


def _numbers(layer: Layer, headings: list[_Heading]) -> Iterator[pd.DataFrame]:
    for x, y in layer.corner.regions:
        across, up = layer.axes[x], layer.axes[y]
        for level, lines in layer.outlines(x, y):
            if lines:
                places = _positions(np.concatenate(lines), across, up)
                names = {"group": layer.name, "x column": across.name, "y column": up.name}
                line = np.repeat(np.arange(len(lines)) + 1, list(map(len, lines)))
                points = {"x": across.value(places[:, 0]), "y": up.value(places[:, 1])}
                yield pd.DataFrame(names | {"probability": level, "line": line} | points)
    for axis, heading in zip(layer.axes, headings, strict=False):
        if heading.values:
            numbers = {"probability": heading.probabilities, "x": heading.values}
            yield pd.DataFrame({"group": layer.name, "x column": axis.name} | numbers)


def _caption(
    analysis: Analysis,
    contents: _Contents,
    settings: ContourSettings,
    is_panel: bool,
    headings: list[list[_Heading]],
) -> str:
    dataset, axes, layers = analysis.dataset, contents.axes, contents.layers
    is_posterior = dataset.kind == "posterior"
    whose = "each run's" if dataset.runs else "each group's" if layers[0].name else "the"
    is_scan = dataset.kind == "scan"
    sentences = [_OF_A_SCAN] * is_scan
    if not is_scan and (len(axes) == 1 or not is_panel):
        where = "The curve shows" if is_panel else "The diagonal shows"
        found = analysis.optional("constraints", Constraints)
        quoted = f"median and central {level_text(QUOTED_LEVEL)} interval"
        if found and layers[0].name in found.runs:
            quoted = (
                f"median and {level_text(QUOTED_LEVEL)} interval of highest density, or its limit"
            )
        quoted = f", with its {quoted}" * bool(headings[0])
        sentences.append(f"{where} {whose} density in each column{quoted}.")
        if any(one.text.endswith(PRIOR_MARK) for own in headings for one in own):
            sentences.append(f"{PRIOR_MARK} marks what the prior dominates.")
    if any(layer.corner.regions for layer in layers):
        usual = " (not the 39% and 86% of 1σ and 2σ ellipses)" * (
            settings.levels == _DEFAULTS.levels
        )
        rows = "rows" if layers[0].groups else "rows outside them"
        sentences.append(
            f"Contours enclose the densest {listed(map(level_text, settings.levels))} of {whose} "
            f"{'probability' if is_posterior else 'weight'} in each pair{usual}"
            + f"; dots are a sample of the {rows}" * (contents.dots_seed is not None)
            + "."
        )
    few = [one.name for one in layers if not one.corner.regions]
    if few and len(axes) > 1 and not is_scan:
        which = f" in {listed(few)}" if layers[0].name else ""
        sentences.append(f"There are too few distinct rows for contours{which}.")
    if marked := [axis.name for axis in axes if axis.name in settings.markers]:
        values = (f"{named(name)} = {settings.markers[name]:.12g}" for name in marked)
        sentences.append(f"Dashed lines mark {listed(values)}.")
    if wrapped := [named(axis.name) for axis in axes if axis.wraps]:
        sentences.append(f"The axis of {listed(wrapped)} wraps around the end of its range.")
    if not settings.limits:
        sentences.append("Axes stop at bounds and leave out the far tails.")
    used, total = sum(len(layer.weights) for layer in layers), len(dataset.values)
    if any(len(layer.weights) == MAX_ROWS for layer in layers) and used < total:
        sentences.append(f"It is made from {used:,} of {total:,} rows, drawn by weight.")
    if settings.columns or len(axes) == len(dataset.columns):
        return " ".join(sentences)
    if is_posterior:
        why = (
            f" Of {len(dataset.columns):,} columns, it shows the {len(axes)} of most interest; "
            "nuisance parameters and those that follow from others are left out. "
            "'contours: {columns: […]}' picks your own."
        )
    elif is_scan:
        why = (
            f" Of {len(dataset.columns):,} columns, the parameters come first, and then the "
            "observables that vary most. 'contours: {columns: […]}' picks your own."
        )
    else:
        why = choice_of_columns(analysis, len(axes), "contours: {columns: […]}")
    return " ".join(sentences) + why
