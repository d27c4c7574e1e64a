"""Each view beside the best pair of plain axes, and the searches' traces."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from phystour.analysis.analysis import Analysis
from phystour.core.arrays import Floats
from phystour.core.dataset import Groups
from phystour.core.wording import p_value_text
from phystour.present import palette
from phystour.present.figures.parts.captioned import CaptionedFigure, Entry
from phystour.present.figures.parts.group_panels import group_panels
from phystour.present.figures.parts.marginal import label_in_given_range
from phystour.present.figures.parts.points import group_legend, scatter, with_rows, zoom_to_bulk
from phystour.present.figures.parts.shapes import (
    as_colours,
    colours_show_parts,
    draw_shape,
    shape_caption,
    shown_parts,
)
from phystour.present.figures.parts.style import column_label, literal, new_figure
from phystour.present.figures.planes import LOADINGS_CAPTION, SQUARE, draw_loadings, shown_columns
from phystour.present.sentences.views import figure_name, title
from phystour.projection.tours.slices import distances_from
from phystour.projection.views import AxisPair, ReportedView, Views

_TRACES_PER_ROW = 4
_SAME_AS_PAIR = 0.01
_FOUND = "Where the search ended"


def draw(analysis: Analysis) -> Iterator[CaptionedFigure]:
    stored = analysis.optional("views", Views)
    if stored is None or not stored.views:
        return
    columns = shown_columns(analysis)
    for view in stored.views:
        if view.is_drawn:
            yield _view(analysis, view, columns)
    of_groups = next((view for view in stored.views if view.groups), None)
    if of_groups and analysis.groups and len(analysis.groups.names) > 2:
        yield _each_group(analysis, of_groups, columns)
    if any(len(view.trace) > 1 for view in stored.views):
        yield _traces(stored.views)


def plot(axes: Axes, analysis: Analysis, view: ReportedView) -> str:
    """Returns a sentence if any rows lie beyond the frame."""
    weights, columns = analysis.sample.weights, shown_columns(analysis)
    xy, colours = columns @ _basis(view), _colours(analysis, view)
    inside = np.arange(len(xy))
    if view.best_pair is None:
        inside = inside[_distances(analysis, view) <= (view.slice_thickness or 0)]
    if len(inside):
        scatter(axes, xy[inside], weights[inside], colours and colours.take(inside))
    axes.set(xlabel="$u$", ylabel="$v$", title=_heading(view), box_aspect=1)
    beyond = zoom_to_bulk(axes, xy, weights)
    if not (view.description and view.description.columns and view.best_pair):
        draw_shape(axes, view)
    elif (placing := _placing(_plain(analysis, view.best_pair, columns)[0], xy)) is not None:
        draw_shape(axes, view, placing)
    else:
        axes.set_title(_FOUND)
    return beyond


def _heading(view: ReportedView) -> str:
    test = "" if view.p_value is None else f" ({p_value_text(view.p_value, view.p_is_bound)})"
    return ("Where the groups differ most" if view.groups else title(view)) + test


def _placing(pair: Floats, xy: Floats) -> Floats | None:
    """The map from a pair of columns to the view, if that is only the pair turned and stretched."""
    origin, scales = pair.mean(axis=0), pair.std(axis=0).clip(min=1e-300)
    standard = (pair - origin) / scales
    slopes = np.linalg.lstsq(standard, xy - xy.mean(axis=0))[0]
    if np.any(np.std(xy - standard @ slopes, axis=0) > _SAME_AS_PAIR * xy.std(axis=0)):
        return None
    slopes /= scales[:, None]
    return np.vstack([slopes, xy.mean(axis=0) - origin @ slopes])


def _colours(analysis: Analysis, view: ReportedView) -> Groups | None:
    if colours_show_parts(analysis, view) and (parts := shown_parts(analysis, view)) is not None:
        return as_colours(parts)
    return analysis.groups and analysis.groups.take(analysis.sample.rows)


def _basis(view: ReportedView) -> Floats:
    return np.array(list(view.basis.values()))


def _distances(analysis: Analysis, view: ReportedView) -> Floats:
    return distances_from(analysis.sample_prepared @ view.space, view.path[-1])


def _view(analysis: Analysis, view: ReportedView, columns: Floats) -> CaptionedFigure:
    weights = analysis.sample.weights
    groups = _colours(analysis, view)
    basis = _basis(view)
    xy = columns @ basis
    figure, [[main, bars, other]] = new_figure(9.6, 3.6, 1, 3, width_ratios=[1, 0.42, 1])
    figure.set_layout_engine("constrained", wspace=0.04, h_pad=0.07)
    is_pair = bool(view.description and view.description.columns)
    if is_pair:
        main, other = other, main
    numbers = with_rows(
        pd.DataFrame(xy, columns=["u", "v"]), analysis, analysis.sample.rows, weights
    )
    if (parts := shown_parts(analysis, view)) is not None:
        numbers["part"] = parts
    if view.best_pair is None:
        scatter(other, xy, weights, groups)
        zoom_to_bulk(other, xy, weights)
        other.set(xlabel="$u$", ylabel="$v$", title="All rows in the same plane", **SQUARE)
        numbers["distance from the plane"] = _distances(analysis, view)
        beside = "The left shows only the rows in a thin slice; the right shows all of them."
    else:
        pair = _draw_pair(other, analysis, view.best_pair, columns, groups)
        numbers = pd.concat([numbers, pair], axis=1)
        kind = "columns" if analysis.preparation.axes_are_columns else "prepared axes"
        kind = "principal components" if analysis.preparation.reduced else kind
        among = "any two" if view.best_pair.among_all else "two of its"
        beside = f"Right: the most that a plot of {among} {kind} shows."
        if view.best_pair.matches:
            beside = f"Right: two {kind} that show about as much, or more."
    beyond = plot(main, analysis, view)
    main.set(**SQUARE)
    draw_loadings(figure, bars, analysis, basis, columns)
    if not colours_show_parts(analysis, view):
        group_legend(figure, groups)
    sums = "two weighted sums of columns, u and v, each taken from its mean"
    caption = f"Left: the rows in {sums}. {LOADINGS_CAPTION} {beside}"
    if is_pair:
        draw_shape(other, view)
        main.set_title(_FOUND)
        other.set_title(_heading(view))
        caption = (
            "Left: the two columns that show it. Right: the view that led the search to them, in "
            f"{sums}. {LOADINGS_CAPTION}"
        )
    caption += shape_caption(analysis, view) + beyond
    return CaptionedFigure(Entry(figure_name(view), "views", title(view), caption), figure, numbers)


def _each_group(analysis: Analysis, view: ReportedView, columns: Floats) -> CaptionedFigure:
    xy, labels = columns @ _basis(view), ["$u$", "$v$"]
    heading = "Each group by itself, where they differ most"
    if view.is_pair and view.best_pair:
        xy, labels = _plain(analysis, view.best_pair, columns)
    return group_panels(analysis, heading, xy, labels)


def _plain(analysis: Analysis, pair: AxisPair, columns: Floats) -> tuple[Floats, list[str]]:
    """A pair of axes in their own units, and their labels."""
    preparation = analysis.preparation
    positions = [preparation.axes.index(name) for name in pair.axes]
    if not preparation.axes_are_columns:
        return analysis.sample_prepared[:, positions], pair.axes
    metadata = {name: analysis.dataset.metadata_of(name) for name in pair.axes}
    labels = [column_label(name, known, log=known.log) for name, known in metadata.items()]
    return columns[:, positions] + preparation.centre[positions], labels


def _draw_pair(
    axes: Axes,
    analysis: Analysis,
    pair: AxisPair,
    columns: Floats,
    groups: Groups | None,
) -> pd.DataFrame:
    (xy, labels), weights = _plain(analysis, pair, columns), analysis.sample.weights
    scatter(axes, xy, weights, groups)
    zoom_to_bulk(axes, xy, weights)
    axes.set(xlabel=labels[0], ylabel=labels[1], title="The best plain plot", **SQUARE)
    axes.locator_params(nbins=5)
    if analysis.preparation.axes_are_columns:
        for axis, name in zip((axes.xaxis, axes.yaxis), pair.axes, strict=True):
            label_in_given_range(axis, analysis.dataset, name)
    return pd.DataFrame(xy, columns=list(map(analysis.preparation.transforms.term, pair.axes)))


def _traces(views: list[ReportedView]) -> CaptionedFigure:
    indexes = list(dict.fromkeys(view.index for view in views))
    across = min(len(indexes), _TRACES_PER_ROW)
    down = -(-len(indexes) // across)
    figure, grid = new_figure(max(4.5, 2.5 * across), 2.5 * down, down, across)
    for axes in grid.flat[len(indexes) :]:
        axes.set_axis_off()
    for view in views:
        axes = grid.flat[indexes.index(view.index)]
        colour = (palette.INK, palette.ACCENT, palette.MUTED)[min(view.rank, 3) - 1]
        label = f"view {view.rank}: {view.agreeing} of {view.starts}"
        axes.plot(view.trace, "o-", ms=3, linewidth=1, color=colour, label=label)
        axes.set(xlabel="Step", ylabel=f"Score: {literal(view.index)}")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    for axes in grid.flat[: len(indexes)]:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), fontsize=7.5, borderaxespad=0.2)
    caption = (
        "Each search turns a plane step by step to raise a score, from many starts. Shown is "
        "the score of the start that won. The legend says how many starts ended near the same "
        "view; when hardly any do, a better one may have been missed, and 'pursue.effort' adds "
        "starts."
    )
    numbers = pd.DataFrame(
        [(view.name, step, value) for view in views for step, value in enumerate(view.trace)],
        columns=["view", "accepted plane", "index"],
    )
    return CaptionedFigure(
        Entry("traces", "views", "Traces of the searches", caption), figure, numbers
    )
